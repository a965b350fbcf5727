"""Whether a row's reasons are the model's own, and what exploring a result costs against a pair.

python benchmarks/explaining.py
"""

from collections.abc import Callable
from itertools import count

import numpy as np
import pandas as pd
from common import SHARED_DATA, median_seconds, print_table, seconds
from sklearn.datasets import make_blobs

import linklab
from linklab.board.row_table import Query, page_of


def moved_shares(frame: pd.DataFrame, k: int) -> tuple[float, float]:
    """The rows that `apply` puts elsewhere once the named columns, or as many others, are changed."""
    work, rng = linklab.Work(frame, k=k), np.random.default_rng(0)
    clusters, rows = work.table()["cluster"], rng.permutation(len(frame))[:60]
    usual = frame.groupby(clusters).median()
    named, others = frame.iloc[rows].copy(), frame.iloc[rows].copy()
    for row in rows:
        why = work.explain(row)
        columns = why.columns.index
        rest = rng.permutation(frame.columns.drop(columns))[: len(columns)]
        named.loc[row, columns] = usual.loc[why.runner_up, columns]
        others.loc[row, rest] = usual.loc[why.runner_up, rest]
    moved = (work.apply(each)["cluster"] != clusters[rows] for each in (named, others))
    return next(moved).mean(), next(moved).mean()


def costs(n_rows: int) -> dict[str, str]:
    X = make_blobs(n_rows, 12, centers=5, cluster_std=6, random_state=3)[0]
    work, fresh = linklab.Work(pd.DataFrame(X).add_prefix("x"), k=5), count()
    pair = median_seconds(lambda: work.same(next(fresh), next(fresh)))

    def sorted_page(column: str) -> object:
        return page_of(work.analysis(), Query(sort="column", column=column, descending=True))

    def after_a_pair(action: Callable[[], object]) -> float:
        work.same(next(fresh), next(fresh))
        return seconds(action)

    actions: dict[str, Callable[[], object]] = {
        "`explain`": lambda: work.explain(n_rows - 1),
        "`table(confidence=True)`": lambda: work.table(confidence=True),
        "`keep_as`": lambda: work.keep_as("before"),
        "the table, sorted by a new column": lambda: sorted_page(f"x{next(fresh) % 12}"),
        "the table, sorted as before": lambda: sorted_page("x0"),
    }
    found = {"a pair": f"{1000 * pair:.0f}"}
    for name, action in actions.items():
        taken = np.median([after_a_pair(action) for _ in range(3)])
        found[name] = f"{1000 * taken:.0f} ({taken / pair:.1f}×)"
    return found


if __name__ == "__main__":
    shares = []
    for path in sorted(SHARED_DATA.glob("frames/*.csv")):
        table = pd.read_csv(path)
        numbers = table.drop(columns="class").select_dtypes("number").dropna(axis=1).astype(float)
        if numbers.shape[1] >= 8:
            shares.append(moved_shares(numbers, table["class"].nunique()))
    print_table(
        ["tables", "the named columns", "as many others"],
        [[len(shares), *(f"{share:.0%}" for share in np.mean(shares, axis=0))]],
    )
    sizes = {n: costs(n) for n in (2000, 200_000, 1_000_000)}
    print_table(
        ["ms", *(f"{n:,} × 12" for n in sizes)],
        ([name, *(each[name] for each in sizes.values())] for name in sizes[2000]),
    )
