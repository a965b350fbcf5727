"""Choosing among sets of pairs: by the utility paper's two measures (section 4.2), or by our forecast."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Ints, as_codes, as_matrix
from linklab.errors import ContradictionError, InputError, RowNamer
from linklab.experiments.trials import trial_pairs
from linklab.guidance.checks import PairsLike, as_pairs, check_positions
from linklab.guidance.pairset import PairSet
from linklab.measures.coherence import EXACT_COMBINATIONS, measure_overlaps
from linklab.measures.informativeness import informativeness

# (must_link, cannot_link) -> the expected gain. It raises InputError for a set that cannot be used.
Forecast = Callable[[Ints, Ints], float]


def rank_pair_sets(
    X: ArrayLike,
    unconstrained_labels: ArrayLike,
    sets: Sequence[tuple[PairsLike, PairsLike]],
    *,
    forecast: Forecast | None = None,
    row_name: RowNamer = str,
) -> pd.DataFrame:
    """Rank (must_link, cannot_link) sets, the most promising first. The index is the position in `sets`.

    `score` is the mean of a set's percentiles among the candidates in informativeness and in coherence.
    Undefined coherence ranks lowest. Equal coherence, which is the rule in many dimensions, is settled
    by `mean_overlap`. Mistaken pairs are informative too: rank only sets you trust.

    With `forecast`, a function of the two kinds of pair such as one that calls `forecast_gain`, there
    is a column of that name, and `score` is the percentile in it.

    A set that contradicts itself comes last, with no score. `problem` says why, naming rows by `row_name`.
    """
    check_positions(X, sets)
    matrix, labels = as_matrix(X), as_codes(unconstrained_labels, "unconstrained_labels")
    if len(labels) != len(matrix):
        raise InputError(f"unconstrained_labels has {len(labels)} rows, but X has {len(matrix)}.")
    rows, problems = [], []
    for must_link, cannot_link in sets:
        must = as_pairs(must_link, len(matrix), "must_link")
        cannot = as_pairs(cannot_link, len(matrix), "cannot_link")
        gain, problem = np.nan, ""
        try:
            PairSet(len(matrix), must, cannot)
            if forecast:
                gain = forecast(must, cannot)
        except ContradictionError as error:
            problem = error.describe(row_name)
        except InputError as error:
            problem = error.problem
        rows.append((*_measures(matrix, labels, must, cannot), gain))
        problems.append(problem)
    columns = ["informativeness", "coherence", "mean_overlap", "forecast"]
    table = pd.DataFrame(rows, columns=columns, dtype=float)
    usable = table[np.array(problems, dtype=str) == ""]
    if forecast:
        table["score"] = usable["forecast"].rank(pct=True)
    else:
        table = table.drop(columns="forecast")
        table["score"] = _by_both_measures(usable)
    table["problem"] = problems
    return table.sort_values("score", ascending=False, kind="stable")


def _measures(X: Floats, labels: Ints, must: Ints, cannot: Ints) -> tuple[float, float, float]:
    overlaps = measure_overlaps(X, must, cannot, EXACT_COMBINATIONS)
    return informativeness(labels, must, cannot), overlaps.coherence, overlaps.mean_overlap


def _by_both_measures(table: pd.DataFrame) -> "pd.Series[float]":
    agreeing = (table["coherence"] - 1e-9 * table["mean_overlap"]).rank(pct=True).fillna(0)
    return (table["informativeness"].fillna(0).rank(pct=True) + agreeing) / 2


def random_like(
    labels: Ints, links: tuple[Ints, Ints], size: int, n_sets: int
) -> list[tuple[Ints, Ints]]:
    """Random sets that agree with `labels`, with the mix of kinds that `links` has, if any."""
    total = len(links[0]) + len(links[1])
    n_must = round(size * len(links[0]) / (total or 1))
    sizes = {"must": n_must, "cannot": size - n_must} if total else {"pairs": size}
    return [trial_pairs(labels, sizes, seed) for seed in range(n_sets)]
