"""Columns that do not mean what they seem to."""

import numpy as np
import pandas as pd
import pytest

from tests.support.tables import read

from linklab.data import wide
from linklab.data.cells.dates import days
from linklab.data.cells.odd_values import gap_codes
from linklab.data.cells.survey_answers import are_choices, scale_of
from linklab.errors import InputError
from linklab.results.describe.column_overview import line_for
from linklab.results.describe.profiles import profiles
from linklab.results.describe.summaries import readable_columns
from linklab.results.export.report import clustering_report
from linklab.workspace.applying.applier import Applier
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.storage.workspace_file import open_workspace, save_workspace
from linklab.workspace.workspace import Workspace

N = 60
AMOUNTS = np.random.default_rng(0).normal(20, 2, N).round(2)
LIKERT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


def table(schema=None, **columns):
    cycled = {name: np.resize(np.array(cells, dtype=object), N) for name, cells in columns.items()}
    return read(pd.DataFrame(cycled | {"x": AMOUNTS}).to_csv(index=False), schema=schema)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*AMOUNTS, -999, -999], [-999]),
        ([*AMOUNTS, -9999], [-9999]),
        ([1, 2, 3, 4, 5] * 9 + [98, 99, 99], [99, 98]),
        ([*range(0, 2000, 50), -200, -200], [-200]),
        ([*AMOUNTS, -999, -999, 9999, 9999], [-999, 9999]),
        ([*AMOUNTS, 450, 450, 450], []),
        ([*range(18, 90), 99, 99], []),
        ([-1, 0, 1, 2, 3] * 9, []),
        ([0] * 20 + [*(AMOUNTS + 1000)], []),
        ([*AMOUNTS, 450], []),
    ],
)
def test_codes_for_no_answer(values, codes):
    found = gap_codes({"a": np.array(values, dtype=float)})
    assert (found["a"].sure if found else []) == codes


def test_a_code_is_a_gap_with_a_note_and_can_be_overruled():
    cells = [*AMOUNTS[:-3], -999, -999, -999]
    data = table(a=cells, b=cells)
    assert data.X.min() > 0
    assert "“a”: -999 lies apart" in data.notes[0]
    assert table({"missing": ["nothing"]}, a=cells).X.min() == -999
    assert table({"missing": ["b=nothing"]}, a=cells, b=cells).X.min(axis=0)[
        :2
    ].round().tolist() == [15, -999]
    assert table({"missing": ["3", "n.k."]}, a=[1, 2, 3, "n.k.", 4]).gaps["a"][:2].tolist() == [
        2,
        3,
    ]
    with pytest.raises(InputError, match="no column “c”"):
        table({"missing": ["c=1"]}, a=cells)


def test_na_among_codes_is_a_code():
    data = table(region=["NA", "EU", "APAC"], smoker=["YES", "NO", "NA"], label=["NA", "EU", "SA"])
    assert data.feature_names[:3] == ["region = APAC", "region = EU", "region = NA"]
    assert (list(data.gaps), data.y[0]) == (["smoker"], "NA")
    assert table({"missing": []}, name=["Na", "Ann"]).gaps == {}
    codes = [a + b for a in "MNO" for b in "ABCDEFGHIJKLMNOPQRST"]
    assert table(iso=codes).find_row("ND") == codes.index("ND")


def test_bookkeeping_is_only_shown_but_the_same_names_elsewhere_are_data():
    times = [f"2024/03/13 9:{i:02}:00 AM PST" for i in range(N)]
    common = {"Start Date": times, "Duration": AMOUNTS, "Latitude": AMOUNTS}
    form = table(**common, **{"IP Address": ["10.0.0.1", "10.0.0.2"], "Timestamp": times})
    assert form.attributes.names == ["x"]
    assert "how a row was recorded" in form.notes[-1]
    assert table(**common).attributes.names == [*common, "x"]
    ids = [1002761 + 331 * i for i in range(N - 2)] + [1021628, 1021628]
    assert table(member=ids).attributes.names == ["x"]


@pytest.mark.parametrize(
    "written",
    [
        "2024/03/13 9:00:00 AM PST",
        "2024/03/13 6:00:00 PM GMT+1",
        "2024-03-13 22:30 IST",
        "2024-03-13T17:00:00Z",
    ],
)
def test_time_zones(written):
    moment = days(pd.Series([written], dtype="str"), day_first=True)[0]
    assert moment == pytest.approx(19795 + 17 / 24, abs=1e-6)


@pytest.mark.parametrize(
    "scale",
    [
        LIKERT,
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["low", "medium", "high"],
        ["Very dissatisfied", "Somewhat dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
        ["Not at all important", "Slightly important", "Very important", "Extremely important"],
        ["Under 18", "18-24", "25-34", "65+"],
        ["1 - Poor", "2", "3", "10 - Great"],
        ["S", "M", "L", "XL"],
    ],
)
def test_scales_are_put_in_order(scale):
    assert scale_of(sorted([*scale, "Don’t know"])) == scale


def test_other_words_are_no_scale():
    assert not any(map(scale_of, (["red", "green", "blue"], ["low", "high"], ["4x4", "2wd", "8v"])))


def test_an_order_is_a_feature_that_can_be_edited():
    cells = [*LIKERT, "Don't know"]
    data = table(q=cells)
    assert data.X[:5, 0].tolist() == [0, 1, 2, 3, 4]
    assert data.is_gap[:6, 0].tolist() == [False] * 5 + [True]
    assert data.X[5, 0] in range(5)
    assert table({"orders": {"Q": LIKERT[::-1]}}, q=cells).X[:5, 0].tolist() == [4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    ("cells", "has_points", "expected"),
    [
        (["1,3", "2", "2,4"], True, True),
        (["1,3", "2", "1,2,4"], False, True),
        (["a;b", "b", "b;c", "a"], False, True),
        (["Bus, Train", "Train", "Bus", "Train, Bike"], False, True),
        (["1,3", "2,5", "4,1", "3,3"], False, False),
        (["12,50", "3,99"], True, False),
        (["1,200", "2,300"], True, False),
        (["Lyon, France", "Nice, France", "Ulm, Germany"], False, False),
    ],
)
def test_several_choices_or_not(cells, has_points, expected):
    assert are_choices(cells, has_decimal_points=has_points) == expected


def test_choices_are_a_set_that_weighs_as_one_column():
    data = table(q=["1,3", "2", "", "3,1"])
    assert data.X[:4, :3].tolist() == [[1, 0, 1], [0, 1, 0], [0, 0, 0], [1, 0, 1]]
    assert data.attributes.names == ["q", "x"]


def test_long_tails_and_wild_values_are_flagged_and_a_log_scale_keeps_the_units():
    spend = np.exp(np.linspace(0, 9, N)).round(1)
    notes = table(spend=spend, income=[*(AMOUNTS[:-1] * 1000).round(), 666666]).notes
    assert "“spend”: a log scale" in notes[0]
    assert "666666 on line 61 is far beyond" in notes[1]
    data = table({"roles": {"spend": "log"}}, spend=spend)
    assert np.corrcoef(data.X[:, 0], np.log(spend))[0, 1] > 0.999
    assert (data.notes, readable_columns(data)[0].values.tolist()) == ((), spend.tolist())


def test_every_role_is_described_saved_and_applied():
    columns = {"q": LIKERT, "ticks": ["a;b", "b", "b;c", "a"], "spend": [*AMOUNTS[:-2], -999, -999]}
    data = table({"roles": {"spend": "log"}}, **columns, region=["NA", "EU", "APAC"])
    work = Workspace(data)
    work.apply(Configure({"method": "cop", "k": 3}))
    overall = profiles(work.analyse()).table.set_index("Column")["All rows"]
    assert (overall["ticks: b"], overall["q"][:8]) == ("75%", "“Neither")
    assert "ticks: b" in clustering_report(work.analyse())
    assert line_for(data, ["spend"])[4:6] == (2, "-999 counts as a gap")
    last_row = read(
        data.table.frame[-3:-2].to_csv(index=False),
        schema={"roles": dict.fromkeys(columns, "shown")},
    )
    applied = Applier.of(open_workspace(save_workspace(work)))(last_row.table)
    assert applied.X.tolist() == data.X[-3:-2].tolist()


def test_the_short_cut_for_wide_tables_changes_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.gamma(2, 3, (30, 120)).round(3)).add_prefix("gene ").astype(object)
    frame["gene 5"], frame["gene 6"] = rng.integers(9, size=30), [f"0{i}" for i in range(30)]
    frame.iloc[3, 7:10] = ["NA", "?", -999]
    text = frame.assign(label=np.arange(30) % 2, zip=np.arange(30) % 3).to_csv(
        index=False, sep="\t"
    )
    quick = read(text)
    assert len(wide.plain_columns(quick.table)) > 110
    monkeypatch.setattr(wide, "WIDE", 1000)
    slow = read(text)
    assert (quick.schema, quick.notes) == (slow.schema, slow.notes)
    assert np.array_equal(quick.X, slow.X)
