"""A small file that would swell is refused before it is held, or costs only what it holds."""

import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.support.tables import read

from linklab.errors import LimitError
from linklab.files.tables import parse_table

ROOT = Path(__file__).parents[2]


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.01")
    monkeypatch.setattr("linklab.files.tables.decode", None)
    monkeypatch.setattr("linklab.files.tables.read_grid", None)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (b"a," * 2_000_000, "in a line"),
        (b"1,2\n" * 50_000, "rows"),
        ((b"1," * 400 + b"1\n") * 5000, "cells"),
        (b"[" + b'{"a":1,"b":2},' * 400_000, "cells"),
        (b"\0" * 11_000_000, "unpacked"),
    ],
    ids=["line", "rows", "cells", "json", "bytes"],
)
def test_a_packed_text_past_a_limit_is_never_decoded(small_limits, text, limit):
    with pytest.raises(LimitError, match=limit):
        parse_table(gzip.compress(text, 1), "t.csv.gz")


def test_line_breaks_in_quotes_and_blank_lines_are_no_rows(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.01")
    text = "n,remark\n" + "".join(f'{n},"one\ntwo\nthree"\n\n' for n in range(9000))
    assert len(parse_table(text.encode(), "t.csv")) == 9000


def test_one_long_repeated_text_in_parquet_is_refused_as_too_large():
    repeated = pa.DictionaryArray.from_arrays([0] * 4000, ["x" * 500_000])
    parquet.write_table(
        pa.table({"a": repeated, "b": range(4000)}), file := io.BytesIO(), store_schema=False
    )
    with pytest.raises(LimitError, match="unpacked"):
        parse_table(file.getvalue(), "t.parquet")


def test_records_with_a_key_each():
    records = [{"a": n % 7, "b": n % 5, f"key {n}": n} for n in range(200)]
    data = read(json.dumps(records), "t.json")
    assert (data.attributes.names, data.table.text("key 9")[9]) == (["a", "b"], "9")


@pytest.mark.parametrize("address", ["Z1048576", "XFD40", "XFD1048576"])
def test_a_stray_cell_is_left_out_and_named(address):
    book = openpyxl.Workbook()
    for row in [["a", "b"], *([n % 7, n * 1.5] for n in range(60))]:
        book.active.append(row)
    book.active[address] = "oops"
    book.save(file := io.BytesIO())
    table = parse_table(file.getvalue(), "t.xlsx")
    assert table.frame.shape == (60, 2)
    assert any(address in note for note in table.notes)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_damaged_files_are_read_or_refused():
    command = [sys.executable, "-m", "tests.files.fuzzing", "25", "0"]
    env = os.environ | {"PYTHONPATH": str(ROOT / "core")}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
