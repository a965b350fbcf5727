"""How well three measures of a set of 25 true pairs foretell its gain in ARI, without the labels.

python benchmarks/forecast.py [--sets 100] [--starts 10] [--data tables|other]
"""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from auto_data import FIRST_SEED, Labelled, other_tables, raw_tables
from common import median_seconds, print_table

import linklab
from linklab.experiments.foresight import MEASURES, auc, rank_correlation

METHODS = {"COP": linklab.COPKMeans, "PCK": linklab.PCKMeans, "MPCK": linklab.MPCKMeans}
MOST_ROWS, N_PAIRS = 500, 25


def cut(data: Labelled) -> Labelled:
    X, y = data
    rows = np.sort(np.random.default_rng(FIRST_SEED).permutation(len(X))[:MOST_ROWS])
    return X[rows], y[rows]


def trials(X: np.ndarray, y: np.ndarray, n_sets: int, n_starts: int) -> Iterator[dict[str, object]]:
    k = len(np.unique(y))
    judge = linklab.AutoCluster(k, warm_start=True, random_state=FIRST_SEED)
    for seed in range(FIRST_SEED, FIRST_SEED + n_sets):
        must, cannot = linklab.sample_pairs(y, N_PAIRS, random_state=seed)
        coherence = np.nan_to_num(linklab.coherence(X, must, cannot), nan=1)
        for name, method in METHODS.items():
            model = method(k, n_init=n_starts, random_state=seed)
            before = model.fit(X).labels_
            after = model.fit(X, must_link=must, cannot_link=cannot).labels_
            yield {
                "method": name,
                "gain": linklab.agreement(y, after).ari - linklab.agreement(y, before).ari,
                "informativeness": linklab.informativeness(before, must, cannot),
                "coherence": coherence,
                "forecast": linklab.forecast_gain(X, before, after, must, cannot, judge),
            }


def cost(X: np.ndarray, y: np.ndarray) -> float:
    """A forecast's time, in warm fits of its judge."""
    must, cannot = linklab.sample_pairs(y, N_PAIRS, random_state=FIRST_SEED)
    judge = linklab.AutoCluster(len(np.unique(y)), warm_start=True, random_state=FIRST_SEED)
    before = judge.fit(X).labels_
    forecast = median_seconds(partial(linklab.forecast_gain, X, before, y, must, cannot, judge))
    return forecast / median_seconds(partial(judge.fit, X, must_link=must, cannot_link=cannot))


def within_cells(rows: pd.DataFrame) -> list[str]:
    """Each score within one table and method, averaged over those for which it is defined."""
    cells = [cell for _, cell in rows.groupby(["table", "method"])]
    means = [
        pd.Series([score(cell[measure], cell["gain"]) for cell in cells]).mean()
        for score in (rank_correlation, auc)
        for measure in MEASURES
    ]
    return [f"{mean:.3f}" for mean in means]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=100)
    parser.add_argument("--starts", type=int, default=10)
    parser.add_argument("--data", choices=["tables", "other"], default="tables")
    arguments = parser.parse_args()
    whole = raw_tables() if arguments.data == "tables" else other_tables()
    data = {name: cut(each) for name, each in whole.items()}
    rows = pd.DataFrame(
        trial | {"table": name}
        for name, (X, y) in data.items()
        for trial in trials(X, y, arguments.sets, arguments.starts)
    )
    header = [f"{score}: {measure}" for score in ("Spearman", "AUC") for measure in MEASURES]
    lines = [[name, *within_cells(its)] for name, its in rows.groupby("table")]
    print_table(["", *header], [*lines, ["mean", *within_cells(rows)]])
    pooled = ", ".join(f"{each} {auc(rows[each], rows['gain']):.3f}" for each in MEASURES)
    print(f"\nAUC over all sets together: {pooled}.")
    print(
        f"The forecast is off by {(rows['forecast'] - rows['gain']).abs().mean():.3f} on average,"
    )
    print(f"and a forecast of no change by {rows['gain'].abs().mean():.3f}.")
    print(
        f"It takes the time of {np.median([cost(*each) for each in data.values()]):.1f} warm fits."
    )


if __name__ == "__main__":
    main()
