"""Frames of polars and Arrow, and arrays, do what the same pandas frame does."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import linklab
from linklab import Work

X = linklab.load_dataset("iris").X
FRAME = pd.DataFrame(X, columns=list("abcd")).assign(
    id=[f"R{7 * row}q" for row in range(150)],
    size=pd.Categorical(np.where(X[:, 2] > 4, "big", "small")),
    day=pd.date_range("2020-01-01", periods=150),
)
FRAME.loc[3, "a"] = np.nan


def as_polars(frame):
    return pl.from_pandas(frame).with_columns(pl.col("day").cast(pl.Date))


@pytest.mark.parametrize("convert", [as_polars, pa.table, pa.RecordBatch.from_pandas])
def test_names_types_and_clusters_are_those_of_pandas(convert, tmp_path):
    usual, work = Work(FRAME, k=3), Work(data := convert(FRAME), k=3)
    assert work.workspace.state == usual.workspace.state
    assert work.table().columns.tolist() == [*FRAME, "cluster"]
    assert work.table()["cluster"].equals(usual.table()["cluster"])
    assert usual.apply(data)["cluster"].equals(usual.table()["cluster"])
    usual.same(0, 70)
    assert usual.carry_over(convert(FRAME[::-1].reset_index(drop=True))).pairs()["b"][0] == 149
    work.save(tmp_path / "a.linklab")
    assert linklab.load_workspace(tmp_path / "a.linklab").table().equals(work.table())


def test_an_enum_keeps_its_order():
    levels = ["small", "big"]
    data = as_polars(FRAME).with_columns(pl.col("size").cast(pl.String).cast(pl.Enum(levels)))
    assert Work(data, k=3).workspace.state.schema.orders == {"size": levels}


def test_arrays():
    work = Work(X, {0: "shown"}, k=3)
    assert work.table().equals(Work(pd.DataFrame(X), {0: "shown"}, k=3).table())
    assert work.apply(X[:5])["cluster"].equals(work.table()["cluster"][:5])
    records = FRAME[list("bcd")].to_records(index=False)
    assert Work(records, k=3).table().columns.tolist() == [*"bcd", "cluster"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (X[:, 0], "reshape"),
        (X.reshape(150, 2, 2), "reshape"),
        (X.tolist(), "pandas.DataFrame"),
        ({"a": [1, 2]}, "pandas.DataFrame"),
        (FRAME["a"], "to_frame"),
        (pl.Series([1, 2]), "to_frame"),
        (pl.LazyFrame({"a": [1, 2]}), "collect"),
        (pa.chunked_array([[1, 2]]), "not ChunkedArray"),
        (sparse.csr_array(X), "not csr_array"),
        (None, "not NoneType"),
    ],
)
def test_any_other_type_is_refused_with_the_way_out(data, words):
    work = Work(X, k=3)
    for take in Work, work.apply, work.carry_over:
        with pytest.raises(ValueError, match=words):
            take(data)
