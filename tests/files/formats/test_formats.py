"""ARFF, Parquet, gzip, JSON, SPSS and Stata, and tables with their samples in columns."""

import gzip
import io
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.support.surveys import SCALE, as_csv
from tests.support.tables import CLEAN, read, workbook

import linklab
from linklab.cli import main
from linklab.errors import InputError
from linklab.files.pictures.reading import is_picture_set
from linklab.files.tables import parse_table


def cells(content, name="t", **options):
    content = content.encode() if isinstance(content, str) else content
    return parse_table(content, name, **options).frame.astype(object).fillna("").to_numpy().tolist()


ARFF = """% A comment
@RELATION 'a b'
@attribute\t'dose, mg'\tINTEGER % in the morning
@attribute note string
@attribute kind { 'a b', c ,"50%"}
@DATA
"""


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("2.7\tx\tc", [2.7, "x", "c"]),
        ("1, 'it\\'s, 5%' , 'a b' % checked, twice", [1, "it's, 5%", "a b"]),
        ("?,'?',?", ["", "?", ""]),
        ("1,x,'50%',{0.5}", [1, "x", "50%"]),
        ("1,two words,c", [1, "two words", "c"]),
        ("{1 x}", [0, "x", "a b"]),
        ("{0 3, 2 c}, {2}", [3, "", "c"]),
        ("{}", [0, "", "a b"]),
    ],
)
def test_arff_rows(line, row):
    assert cells(ARFF + line) == [row]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,x", "2 values for 3"),
        ("x,x,c", "numeric"),
        ("1,x,d", "not among"),
        ("{7 1}", "position 7"),
    ],
)
def test_a_bad_arff_row_is_named(line, message):
    with pytest.raises(InputError, match=f"{message}.*line 8"):
        cells(f"{ARFF}1,x,c\n{line}\n")


def test_arff_weights_are_noted_and_the_last_category_is_the_class():
    table = parse_table(f"{ARFF}1,x,c,{{5}}\n2,y,c\n".encode(), "t.arff")
    assert table.declared == {"kind": "label"}
    assert "weight to 1 row" in table.notes[0]


@pytest.mark.parametrize(
    ("pattern", "written", "meant"),
    [
        ("yy-MM-dd", "15-03-01", "2015-03-01"),
        ("dd/MM/yyyy", "01/02/2024", "2024-02-01"),
        ("yyyyMMddHHmm", "202402011730", "2024-02-01 17:30"),
        ("yy-MM-dd HH:mm:ss z", "98-01-01 10:00:00 +0100", "1998-01-01 09:00"),
        ("EEE MMM d HH:mm:ss z yyyy", "Thu Feb 1 10:00:00 GMT+01:00 2024", "2024-02-01 09:00"),
        ("d MMMM yyyy 'at' h:mm a", "1 March 2024 at 12:15 AM", "2024-03-01 00:15"),
        ("yyyy-MM-dd'T'HH:mm:ss", "2024-03-01T06:00:00", "2024-03-01 06:00"),
        ("yyyy", "1999", "1999-01-01"),
    ],
)
def test_arff_dates_follow_their_declared_format(pattern, written, meant):
    head = f'@relation r\n@attribute day date "{pattern}"\n@attribute x real\n@data\n'
    data = read(f'{head}"{written}",1\n"{written}",2\n')
    days = (pd.Timestamp(meant) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    assert data.X[0, 0] == pytest.approx(days, abs=1e-6)


FRAME = pd.DataFrame({"x": [1.5, 2.5, 4.0, 8.0], "y": [3.0, 1.5, 2.0, 7.5]})


@pytest.mark.parametrize(
    ("index", "roles"),
    [
        (pd.Index([9, 2, 5, 4]), ["shown"]),
        (pd.Index([9, 2, 5, 4], name="plot"), ["id"]),
        (pd.Index(list("abcd")), ["id"]),
        (pd.MultiIndex.from_product([[1, 2], [3.5, 4.5]], names=["a", "b"]), ["shown", "shown"]),
    ],
)
def test_pandas_index_is_no_feature(index, roles):
    data = read(FRAME.set_axis(index).to_parquet())
    assert list(data.schema.roles.values()) == ["number", "number", *roles]


def test_parquet_keeps_long_ids_orders_and_time_zones():
    ids = [12345678901234567890 + i for i in range(4)]
    frame = FRAME.assign(
        id=[Decimal(f"{each}.00") for each in ids],
        size=pd.Categorical(list("SLMS"), list("SML"), ordered=True),
        day=pd.date_range("1970-01-02", periods=4, tz="Asia/Kolkata", unit="ns"),
        utc=pd.date_range("1970-01-02", periods=4, tz="UTC"),
    )
    data = read(frame.to_parquet())
    assert data.ids == list(map(str, ids))
    assert data.table.declared_orders == {"size": ["S", "M", "L"]}
    assert data.X[0, -2:] == pytest.approx([1 - 5.5 / 24, 1])


def test_gzip(tmp_path, monkeypatch):
    (path := tmp_path / "t.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert not is_picture_set(path)
    assert linklab.read_table(path).key == read(CLEAN).key
    assert cells(gzip.compress(b"a,x\nb,y\n"), "t.data.gz") == [["a", "x"], ["b", "y"]]
    with pytest.raises(InputError, match="cut short"):
        cells(path.read_bytes()[:-9])
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.0001")
    with pytest.raises(InputError, match="MB unpacked"):
        cells(gzip.compress(b"1,2\n" * 100_000))


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=form) for form in ("records", "columns", "index", "split")),
        FRAME.to_json(orient="records", lines=True),
        json.dumps(FRAME.to_dict("list")),
        json.dumps({"count": 4, "results": FRAME.to_dict("records")}, indent=1),
    ],
    ids=range(7),
)
def test_json_in_its_usual_forms(text):
    data = read(text, "t.txt")
    assert (data.feature_names, data.X.tolist()) == (["x", "y"], FRAME.to_numpy().tolist())


def test_json_values():
    text = '{"id": 12345678901234567890, "at": {"x": 1.234}, "tags": ["a", "b"]}\n{"id": 2, "ok": true}'
    assert parse_table(text.encode(), "t").columns == ["id", "at.x", "tags", "ok"]
    assert cells(text) == [["12345678901234567890", 1.234, "a;b", ""], ["2", "", "", "true"]]
    for bad, message in (text[:-3], "Line 2 is not valid JSON"), ("[1, 2]", "holds no table"):
        with pytest.raises(InputError, match=message):
            cells(bad, "t.json")


CODED = pd.DataFrame(
    {
        "q": [1.0, 5, 3, 9, 2],
        "town": [1.0, 2, 3, 1, 2],
        "ends": [1.0, 4, 7, 2, 3],
        "age": [30.0, -9, 41, 52, 63],
    }
)
LABELS = {
    "q": dict(enumerate(SCALE, 1)) | {9: "No answer"},
    "town": {1: "Ulm", 2: "Bonn", 3: "Kiel"},
    "ends": {1: "Not at all", 7: "Very"},
}


@pytest.mark.parametrize("form", ["sav", "zsav", "dta"])
def test_value_labels_and_declared_gaps(form, tmp_path):
    path = tmp_path / f"t.{form}"
    if form == "dta":
        frame = CODED.astype(object).replace({9.0: "a", -9.0: "b"})
        labels = LABELS | {"q": dict(enumerate(SCALE, 1)) | {"a": "No answer"}}
        gaps = {"q": ["a"], "age": ["b"]}
        pyreadstat.write_dta(frame, path, variable_value_labels=labels, missing_user_values=gaps)
    else:
        pyreadstat.write_sav(
            CODED,
            path,
            compress=form == "zsav",
            variable_value_labels=LABELS,
            missing_ranges={"q": [9], "age": [{"lo": -9, "hi": -1}]},
            variable_measure={"q": "ordinal", "town": "nominal"},
        )
    data = linklab.read_table(path)
    assert list(data.schema.roles.values()) == ["ordinal", "category", "number", "number"]
    assert data.table.frame["q"].tolist() == [SCALE[0], SCALE[4], SCALE[2], "", SCALE[1]]
    assert data.table.declared_orders["q"] == SCALE
    assert np.isnan(data.table.frame["age"][1])
    assert "“q” (1 cell) and “age” (1 cell)" in data.notes[0]
    with pytest.raises(InputError, match="file cannot be read"):
        cells(path.read_bytes()[:300])


@pytest.mark.parametrize("version", [114, 118])
def test_stata_as_pandas_writes_it(version):
    frame = pd.DataFrame(
        {"x": np.float32([19.89]), "day": pd.to_datetime(["2024-02-01"]), "s": ["é"]}
    )
    frame.to_stata(
        output := io.BytesIO(), write_index=False, version=version, convert_dates={"day": "td"}
    )
    assert cells(output.getvalue()) == [[19.89, "2024-02-01", "é"]]


MICE = [f"mouse_{j}" for j in range(6)]
GENES = [[f"g{i}", *(i + 10.5 * (j % 2) + j / 8 for j in range(6))] for i in range(12)]


@pytest.mark.parametrize(
    "content",
    [
        as_csv([MICE, *GENES], delimiter="\t"),
        as_csv([["gene", *MICE], *GENES]),
        as_csv([["nm", *MICE], *([400 + i, *row[1:]] for i, row in enumerate(GENES))]),
        workbook(data=[["gene", *MICE], *GENES]),
        pd.DataFrame(GENES, columns=["gene", *MICE]).to_parquet(),
    ],
    ids=range(5),
)
def test_samples_in_columns(content):
    assert "transpose" in " ".join(read(content).notes)
    data = read(content, transpose=True)
    assert (data.ids, data.X.tolist()) == (MICE, np.array([row[1:] for row in GENES]).T.tolist())


def test_a_line_of_classes_becomes_a_column_and_an_ordinary_table_gets_no_hint():
    data = read(as_csv([["gene", *MICE], ["class", *["ill", "well"] * 3], *GENES]), transpose=True)
    assert data.y.tolist() == ["ill", "well"] * 3
    assert not read(as_csv([["name", *(f"q{j}" for j in range(6))], *GENES])).notes


@pytest.mark.parametrize("flags", [[], ["--transpose"]])
def test_transposed_work_is_applied(flags, tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text(as_csv([["gene", *MICE], *GENES]))
    work = str(tmp_path / "w.linklab")
    assert (
        main(["cluster", str(path), "--transpose", "--k", "2", "--method", "cop", "--save", work])
        == 0
    )
    first = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert main(["apply", work, str(path), *flags]) == 0
    again = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert (again["sample"].tolist(), again["cluster"].tolist()) == (
        MICE,
        first["cluster"].tolist(),
    )


def test_the_limit_on_columns(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.0002")
    with pytest.raises(InputError, match="limit of 10 columns"):
        cells(as_csv([list("abcdefghijk"), range(11), range(11)]))
    with pytest.raises(InputError, match="limit of 10 columns"):
        cells(as_csv([["gene", *MICE], *GENES]), transpose=True)


def test_a_picture_is_no_table():
    with pytest.raises(InputError, match="read_images"):
        linklab.read_table("photo.jpg")
