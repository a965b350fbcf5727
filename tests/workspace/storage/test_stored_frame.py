"""Her frame comes back from a workspace file with the cells and the types that it had."""

import datetime
import io
import json
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import linklab
from linklab.workspace.storage.stored_frame import read_frame, write_frame

SAMPLES = Path(__file__).parents[2] / "samples"
SMALL, WORDS = st.integers(0, 100), st.text(max_size=4)
REAL = st.floats(allow_nan=False, width=16)
MOMENTS = st.integers(0, 2 * 10**9).map(lambda n: pd.Timestamp(n, unit="s").to_pydatetime())
SPANS = SMALL.map(lambda n: datetime.timedelta(hours=n))
MONEY = st.decimals(-999, 999, places=2)
FLOORS = st.fixed_dictionaries({"floor": SMALL})
ARROW = {
    pa.int8(): SMALL,
    pa.uint64(): st.integers(0, 2**64 - 1),
    pa.float32(): REAL,
    pa.bool_(): st.booleans(),
    pa.null(): st.none(),
    pa.string(): WORDS,
    pa.large_string(): WORDS,
    pa.binary(): st.binary(max_size=3),
    pa.decimal128(6, 2): MONEY,
    pa.decimal256(50, 2): MONEY,
    pa.date32(): MOMENTS.map(datetime.datetime.date),
    pa.date64(): MOMENTS.map(datetime.datetime.date),
    pa.time32("s"): MOMENTS.map(datetime.datetime.time),
    pa.timestamp("s", "Europe/Berlin"): MOMENTS,
    pa.timestamp("ns"): MOMENTS,
    pa.duration("s"): SPANS,
    pa.dictionary(pa.int8(), pa.string(), ordered=True): WORDS,
    pa.dictionary(pa.int32(), pa.int64()): SMALL,
    pa.list_(pa.string()): st.lists(WORDS, max_size=2),
    pa.large_list(pa.timestamp("s")): st.lists(MOMENTS, max_size=2),
    pa.struct([("floor", pa.int64())]): FLOORS,
    pa.list_(pa.struct([("floor", pa.int8())])): st.lists(FLOORS, max_size=2),
    pa.map_(pa.string(), pa.int64()): st.lists(st.tuples(WORDS, SMALL), max_size=1),
}
WITH_GAPS = [
    *((pd.ArrowDtype(kind), cells) for kind, cells in ARROW.items()),
    *((name, REAL) for name in ("float16", "float32", "float64", "Float32", "Sparse[float]")),
    *((name, WORDS) for name in ("str", "string[python]", "string[pyarrow]", "category")),
    *((name, SMALL) for name in ("Int8", "Int64", "category")),
    ("UInt64", st.integers(0, 2**64 - 1)),
    ("boolean", st.booleans()),
    *((f"datetime64[{unit}]", MOMENTS) for unit in ("s", "us", "ns", "s, UTC", "ms, UTC+05:30")),
    ("datetime64[ns, Asia/Tokyo]", MOMENTS),
    *((f"timedelta64[{unit}]", SPANS) for unit in ("s", "ns")),
    ("period[M]", MOMENTS),
    ("interval[float64, right]", SMALL.map(lambda n: pd.Interval(n, n + 0.5))),
    *((object, cells) for cells in (WORDS, SMALL, MONEY, st.dates(), st.binary(max_size=3))),
    (object, SMALL | WORDS | st.lists(SMALL, max_size=2) | FLOORS),
]
TYPES = [
    *((dtype, cells | st.none()) for dtype, cells in WITH_GAPS),
    *((name, SMALL) for name in ("int8", "uint64", "Sparse[int]")),
    ("bool", st.booleans()),
    ("complex128", st.builds(complex, REAL, REAL)),
]


def saved_and_read(frame):
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        record = json.loads(json.dumps(write_frame(archive, frame)))
        return read_frame(archive, record, len(frame))


@pytest.mark.parametrize(("dtype", "cells"), TYPES, ids=[str(dtype) for dtype, _ in TYPES])
@settings(max_examples=6)
@given(data=st.data())
def test_every_type_comes_back(dtype, cells, data):
    values = data.draw(st.lists(cells, min_size=1, max_size=5))
    if isinstance(dtype, pd.ArrowDtype):
        values = pd.arrays.ArrowExtensionArray(pa.array(values, dtype.pyarrow_dtype))
    frame = pd.DataFrame({"own": pd.Series(values, dtype=dtype)})
    again = saved_and_read(frame)
    assert again["own"].dtype == frame["own"].dtype
    assert_frame_equal(again, frame, check_exact=True)


def arrow_frame():
    def twelve(values, kind):
        return pd.arrays.ArrowExtensionArray(pa.array(values * 6, kind))

    return pd.DataFrame(
        {
            "spend": twelve([1.5, 90.5], pa.float64()),
            "town": twelve(["Köln", "Ulm"], pa.dictionary(pa.int8(), pa.string())),
            "tags": twelve([["a", "b"], []], pa.list_(pa.string())),
            "home": twelve([{"floor": 1}, None], pa.struct([("floor", pa.int64())])),
            "price": twelve([Decimal("1.50"), Decimal("9.25")], pa.decimal128(6, 2)),
            "word": twelve(["x", "y"], pa.string()),
        }
    )


def test_work_on_a_frame_of_arrow_columns_opens_again(tmp_path):
    frame = arrow_frame().set_axis(pd.Index(np.arange(12) * 2, dtype="int64[pyarrow]"))
    work = linklab.Work(frame, k=2)
    work.save(tmp_path / "w.linklab")
    assert_frame_equal(linklab.load_workspace(tmp_path / "w.linklab").table(), work.table())


def test_such_work_opens_as_version_3_saved_it():
    work = linklab.load_workspace(SAMPLES / "v3-arrow.linklab")
    assert_frame_equal(work.table().drop(columns="cluster"), arrow_frame())
    assert work.table()["cluster"].tolist() == [1, 2] * 6
    assert work.scores().must_link.tolist() == [[0, 2]]


@pytest.mark.parametrize(
    ("cells", "dtype"),
    [
        ([b"K\xf6ln", b"K\xfcln"], object),
        ([b"K\xf6ln", b"K\xfcln"], "binary[pyarrow]"),
        ([b"K\xf6ln", b"K\xfcln"], "category"),
        (["K\udcf6ln", "K\udcfcln"], object),
    ],
)
def test_cells_that_are_not_utf_8_stay_apart_and_come_back(cells, dtype, tmp_path):
    frame = pd.DataFrame({"town": pd.Series(cells * 6, dtype=dtype)})
    linklab.Work(frame, k=2).save(tmp_path / "w.linklab")
    table = linklab.load_workspace(tmp_path / "w.linklab").table()
    assert table["town"].tolist() == cells * 6
    assert table["cluster"].tolist() == [1, 2] * 6
