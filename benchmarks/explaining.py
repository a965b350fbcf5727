"""Whether a row's reasons are the model's own.

python benchmarks/explaining.py
"""

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table

import linklab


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
