"""Exports, reports and descriptions."""

import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tables import HOSTILE, read
from tests.support.work import exported_workbook, name_cluster

import linklab
from linklab.files.delimited.writing import csv_blocks, csv_text
from linklab.guidance.answers import Example, Pair
from linklab.guidance.preferences import Preference
from linklab.results.advise import quality
from linklab.results.describe.profiles import profiles
from linklab.results.export import exports
from linklab.results.export.program import script
from linklab.results.export.report import clustering_report
from linklab.results.export.table_exports import table_csv
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.preferring import Prefer
from linklab.workspace.commands.regrouping import Lock
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.shown import Shown
from linklab.workspace.workspace import Workspace

IRIS = linklab.load_dataset("iris")


def test_users_text_stays_text():
    work = Workspace(read(HOSTILE))
    work.apply(Say([Pair(0, 1, "must")]))
    name_cluster(work, 0, "=<img src=x>")
    analysis = work.analyse()
    table = pd.read_csv(
        io.StringIO(table_csv(analysis.dataset.table, exports.added_columns(analysis)))
    )
    assert table.columns[1] == "'=cmd()"
    assert table["id"].str.startswith("'").all()
    assert (table["cluster name"][0], table["<b>x</b>"][3]) == ("'=<img src=x>", -9)
    sheet = openpyxl.load_workbook(io.BytesIO(exported_workbook(analysis))).active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert [cell.value for cell in sheet[5]][:3] == ["@A3()", 3, -9]
    report = clustering_report(analysis)
    assert "=&lt;img src=x&gt;" in report
    assert not any(tag in report for tag in ("<script", "<img", "<b>x", "http://", "https://"))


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
    work.apply(Configure({"method": method, "seed": 3, "lam_factor": 0.3}))
    work.shown = Shown.from_anchors([11, 5, 0], len(data))
    work.apply(Say([Pair(0, 9, "must"), Pair(1, 2, "cannot")]))
    work.apply(Prefer([Preference(*data.attributes.names[:2], "much")]))
    for edit in (
        lambda: None,
        lambda: name_cluster(work, 4, "'''; import os"),
        lambda: work.apply(Say([Example(3, "A"), Example(7, "A"), Example(6, "B")])),
        lambda: work.apply(Lock(int(work.analyse().numbers[0]))),
        lambda: work.apply(Configure({"k": "auto"})),
    ):
        edit()
        analysis = work.analyse()
        exec(script(work, linklab.Work.on), {})
        printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
        assert printed["cluster"].tolist() == analysis.numbers[analysis.labels].tolist()


def test_clusters_are_described_and_names_follow_them():
    work = Workspace(IRIS)
    analysis = work.analyse()
    setosa = profiles(analysis).clusters[0]
    assert (setosa.size, setosa.typical[0]) == (50, 7)
    assert setosa.traits[0] == "much lower petal length (median 1.5, against 4.35 overall)"
    name_cluster(work, setosa.typical[0], "Small")
    work.apply(Configure({"k": 2, "method": "mpck", "seed": 5}))
    assert work.analyse().cluster_names[work.analyse().labels[20]] == "Small"


def test_without_labels_methods_are_judged_on_held_out_pairs_and_seeds():
    work = Workspace(linklab.load_dataset("corners", roles={"class": "ignored"}))
    work.apply(Configure({"k": 2}))
    truth = linklab.load_dataset("corners").y
    must, cannot = linklab.sample_pairs(truth, 20, random_state=0)
    work.apply(
        Say(
            [Pair(*p, "must") for p in must.tolist()]
            + [Pair(*p, "cannot") for p in cannot.tolist()]
        )
    )
    blind, learning = (
        quality.judge(work.analyse(), name).scores for name in ("preference", "xing")
    )
    assert (learning["held_out"], learning["stability"]) == (1, 1)
    assert blind["held_out"] == pytest.approx(blind["satisfied"])
    assert blind["held_out"] < 0.8


def test_percentages_and_semicolons_come_back_as_they_were_written():
    work = Workspace(read("size;rebate\n" + "1;10%\n" * 4 + "2;30%\n" * 4))
    work.apply(Configure({"k": 2}))
    analysis = work.analyse()
    assert "lower rebate (median 10%, against 20% overall)" in " ".join(
        profiles(analysis).clusters[0].traits
    )
    text = table_csv(work.dataset.table, exports.cluster_columns(analysis))
    assert text.startswith("size;rebate;cluster\n1;10%;1\n")


@given(st.lists(st.text('ab ,;"\n', max_size=4), min_size=1, max_size=6), st.sampled_from(",;"))
def test_csv_is_written_as_pandas_writes_it(texts, separator):
    frame = pd.DataFrame({'a,"b"': texts, "n": range(-2, len(texts) - 2), "x": -0.5, "is": True})
    for part in frame, frame.iloc[:, :1], frame[:0]:
        expected = part.to_csv(sep=separator, index=False, lineterminator="\n")
        assert csv_text(part, separator) == expected


def test_a_long_table_is_written_in_blocks_that_end_with_a_row(monkeypatch):
    monkeypatch.setattr("linklab.files.delimited.writing.BLOCK_CELLS", 1)
    frame = pd.DataFrame({"n": range(1250), "town": pd.array(["Köln", "a\nb"] * 625, dtype="str")})
    blocks = list(csv_blocks(frame))
    assert len(blocks) == 4  # the header, 500, 500 and 250 rows
    assert b"".join(blocks).decode() == frame.to_csv(index=False, lineterminator="\n")
