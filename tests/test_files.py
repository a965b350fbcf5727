"""Pairs files, saved work and exports."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.test_reading import CLEAN, read

import linklab
from linklab.files import guidance, state
from linklab.files.spreadsheets import csv_text
from linklab.files.workspace_file import open_workspace, save_workspace
from linklab.guidance import Pair, Preference
from linklab.methods import METHODS
from linklab.results import exports, quality
from linklab.results.profiles import profiles
from linklab.results.report import clustering_report
from linklab.workspace import Workspace

SAMPLES = Path(__file__).parent / "samples"
IRIS = linklab.load_dataset("iris")
HOSTILE = "id,=cmd(),<b>x</b>,kind\n" + "".join(
    f"{start}A{i}(),{i % 5},-{i * i},<script>{i % 2}\n" for i, start in enumerate("=+-@" * 3)
)


def test_pairs_in_any_spelling_with_bad_lines_listed():
    text = "Kind;A;B\nML;1;2\nsame;3;2\n1;4;5\nCannot-Link;1;60\n-1;2;61\n\nmust;0;1\neh;1;9\ncl;7;7\nml;1"
    pairs, bad_lines = guidance.read_pairs(text.encode(), IRIS)
    assert [pair.kind for pair in pairs] == ["must"] * 3 + ["cannot"] * 2
    assert pairs[1] == (1, 2, "must")
    assert [line[:7] for line in bad_lines] == ["Line 8:", "Line 9:", "Line 10", "Line 11"]
    assert "numbered from 1" in bad_lines[0]


def test_pairs_and_preferences_survive_export():
    data = read(HOSTILE)
    pairs = [Pair(0, 1, "must"), Pair(2, 3, "cannot")]
    preferences = [Preference("=cmd()", "kind", 0.125), Preference("kind", "<b>x</b>", "same")]
    assert guidance.read_pairs(guidance.pairs_text(pairs, data).encode(), data) == (pairs, [])
    assert guidance.read_preferences(guidance.preferences_text(preferences).encode(), data) == (
        preferences,
        [],
    )


def test_a_partly_filled_label_column_implies_all_that_it_says():
    data = read("x,y,class\n1,1,a\n2,5,\n3,2,B\n4,1,A\n5,9,b\n6,4,c\n")
    work = Workspace(data)
    work.import_pairs(guidance.pairs_from_column(data, "class"))
    implied = list(linklab.PairSet(6, *work.guidance.links).closure())
    assert len(implied) == 10
    assert [pair[:2] for pair in implied if pair[2] == "must"] == [(0, 3), (2, 4)]
    assert work.analyse().accuracy[1].ari == 1


def test_version_1_of_each_format_still_opens():
    work = open_workspace((SAMPLES / "v1.linklab").read_bytes())
    assert work.dataset.ids == ["007", "008", "009", "010", "011", "012"]
    assert work.dataset.key == read(CLEAN).key
    assert work.guidance.pairs == ((0, 1, "must"), (0, 5, "cannot"))
    assert work.guidance.preferences == (("income", "city", "much"),)
    assert (work.settings.method, work.dataset.meaning.roles["joined"]) == ("mpck", "shown")
    assert "Regulars" in work.analyse().cluster_names
    for name, reader, expected in (
        ("pairs", guidance.read_pairs, work.guidance.pairs),
        ("preferences", guidance.read_preferences, work.guidance.preferences),
    ):
        assert reader((SAMPLES / f"v1-{name}.csv").read_bytes(), work.dataset) == (
            list(expected),
            [],
        )
    shared = state.restore(state.unpacked((SAMPLES / "v1-link.txt").read_text().strip(), ""), IRIS)
    assert (shared.guidance.pairs, shared.settings.k, shared.view.show_truth) == (
        ((3, 77, "must"),),
        4,
        True,
    )


@settings(max_examples=25)
@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=6), min_size=8, max_size=8
    ),
    st.lists(st.floats(-1e9, 1e9) | st.just(np.nan), min_size=8, max_size=8),
    st.lists(st.tuples(st.integers(0, 3), st.integers(4, 7), st.sampled_from(["must", "cannot"]))),
    st.sampled_from(list(METHODS)),
    st.text(max_size=9),
)
def test_saving_and_opening_changes_nothing(texts, numbers, pairs, method, name):
    frame = pd.DataFrame({"text": texts, "x": numbers, "y": np.arange(8.0) ** 2})
    work = Workspace(read(frame.to_parquet(), meaning={"roles": {"text": "shown", "x": "number"}}))
    work.configure(method=method, k=2, seed=len(pairs))
    for pair in pairs:
        work.add_pairs([Pair(*pair)])
    work.add_preferences([Preference("x", "y", 0.1)])
    work.name_cluster(work.analyse().labels, 0, name)
    opened = open_workspace(save_workspace(work))
    assert state.state_of(opened) == state.state_of(work)
    assert exports.clustered_table(opened.analyse()).equals(exports.clustered_table(work.analyse()))


def edited_sample(**changes):
    source = zipfile.ZipFile(SAMPLES / "v1.linklab")
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            content = source.read(name)
            archive.writestr(
                name, json.dumps(json.loads(content) | changes) if "json" in name else content
            )
    return output.getvalue()


@pytest.mark.parametrize(
    "changes",
    [
        {"pairs": [[0, 99, "must"]]},
        {"pairs": [[0, 1, "must"], [0, 1, "cannot"]]},
        {"pairs": [[0, 1]]},
        {"settings": {"method": "os.system"}},
        {"settings": {"k": 99}},
        {"names": [[-1, "x"]]},
        {"data": "other"},
        {"built_in": True, "data": "../../etc/passwd"},
        {"meaning": None},
    ],
)
def test_a_damaged_workspace_is_refused(changes):
    with pytest.raises(ValueError, match=r"damaged or incomplete.*not opened"):
        open_workspace(edited_sample(**changes))


def test_a_newer_or_cut_workspace_is_refused():
    with pytest.raises(ValueError, match="newer LinkLab"):
        open_workspace(edited_sample(version=2))
    with pytest.raises(ValueError, match="damaged"):
        open_workspace(edited_sample()[:-40])
    with pytest.raises(ValueError, match="The link is damaged"):
        state.unpacked(state.packed(state.state_of(Workspace(IRIS)))[:-8], "The link")


def test_users_text_stays_text():
    work = Workspace(read(HOSTILE))
    work.add_pairs([Pair(0, 1, "must")])
    work.name_cluster(work.analyse().labels, 0, "=<img src=x>")
    analysis = work.analyse()
    table = pd.read_csv(io.StringIO(csv_text(exports.clustered_table(analysis))))
    assert table.columns[1] == "'=cmd()"
    assert table["id"].str.startswith("'").all()
    assert (table["cluster name"][0], table["<b>x</b>"][3]) == ("'=<img src=x>", -9)
    sheet = openpyxl.load_workbook(io.BytesIO(exports.clustered_workbook(analysis))).active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert [cell.value for cell in sheet[5]][:3] == ["@A3()", 3, -9]
    report = clustering_report(analysis)
    assert "=&lt;img src=x&gt;" in report
    assert not any(tag in report for tag in ("<script", "<img", "<b>", "http://", "https://"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("source", ["wine", "file"])
def test_the_script_gives_the_same_labels(method, source, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("it's.csv").write_text("Title\n" + HOSTILE)
    data = (
        linklab.read_table("it's.csv", header_row=2)
        if source == "file"
        else linklab.load_dataset(source)
    )
    work = Workspace(data)
    work.configure(method=method, seed=3, lam_factor=0.3)
    work.anchors = [11, 5, 0]
    work.add_pairs([Pair(0, 9, "must"), Pair(1, 2, "cannot")])
    work.add_preferences([Preference(*data.attributes.names[:2], "much")])
    analysis = work.analyse()
    exec(exports.script(analysis), {})
    assert capsys.readouterr().out.split() == [str(label + 1) for label in analysis.labels]


def test_clusters_are_described_and_names_follow_them():
    work = Workspace(IRIS)
    analysis = work.analyse()
    setosa = profiles(analysis).clusters[0]
    assert (setosa.size, setosa.typical[0]) == (50, 7)
    assert setosa.traits[0] == "much lower petal length (1.46, against 3.76 overall)"
    work.name_cluster(analysis.labels, setosa.typical[0], "Small")
    work.configure(k=2, method="mpck", seed=5)
    assert work.analyse().cluster_names[work.analyse().labels[20]] == "Small"


def test_without_labels_methods_are_judged_on_held_out_pairs_and_seeds():
    work = Workspace(linklab.load_dataset("corners", roles={"class": "ignored"}))
    work.configure(k=2)
    truth = linklab.load_dataset("corners").y
    must, cannot = linklab.sample_pairs(truth, 20, random_state=0)
    work.add_pairs(
        [Pair(*p, "must") for p in must.tolist()] + [Pair(*p, "cannot") for p in cannot.tolist()]
    )
    blind, learning = (
        quality.judge(work.analyse(), name).scores for name in ("preference", "xing")
    )
    assert (learning["held_out"], learning["stability"]) == (1, 1)
    assert blind["held_out"] == pytest.approx(blind["satisfied"])
    assert blind["held_out"] < 0.8
    scores = quality.silhouette_by_k(work.analyse(), 8)
    assert max(scores, key=scores.get) == 4


def test_version_1_of_replaced_work_still_opens():
    text = (SAMPLES / "v1-replaced.txt").read_text().strip()
    work = state.restore(state.unpacked(text, ""), IRIS)
    assert (work.guidance.pairs, work.settings.k) == (((2, 90, "cannot"),), 4)
    work.undo()
    assert (work.guidance.pairs, work.guidance.skipped) == (((0, 1, "must"),), ((5, 6),))
    assert work.settings.k == 3


def test_work_that_trials_replaced_is_one_undo_away_after_a_refresh():
    work = Workspace(IRIS)
    work.add_pairs([Pair(0, 1, "must")])
    own = state.state_of(work)
    for row in range(10, 20):
        work.try_out([Pair(2, row, "cannot")], k=4, seed=row)
    assert "replaced" not in state.state_of(work)
    refreshed = state.restore(state.unpacked(state.for_browser(work), ""), IRIS)
    assert state.state_of(refreshed) == state.state_of(work)
    refreshed.undo()
    assert state.state_of(refreshed) == own


def test_percentages_and_semicolons_come_back_as_they_were_written():
    work = Workspace(read("size;rebate\n" + "1;10%\n" * 4 + "2;30%\n" * 4))
    work.configure(k=2)
    analysis = work.analyse()
    assert "lower rebate (10%, against 20% overall)" in " ".join(
        profiles(analysis).clusters[0].traits
    )
    assert exports.clustered_csv(analysis).startswith("size;rebate;cluster\n1;10%;1\n")
