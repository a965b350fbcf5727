import io
from pathlib import Path

import pandas as pd
import pytest

import linklab
from linklab.cli import main
from linklab.workspace.settings import View


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [f"{['Köln', 'Bonn'][i % 2]};{i % 2 * 8 + i % 3},5" for i in range(12)]
    Path("t.csv").write_text("\n".join(["town;size", *rows]), encoding="utf-8")
    assert main(["cluster", "t.csv", "--k", "2", "--save", "w.linklab"]) == 0
    return capsys.readouterr().out


def test_each_choice_prints_what_work_gives(capsys):
    work = linklab.load_workspace("w.linklab")
    assert main(["describe", "w.linklab", "--by", "size"]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="cluster")
    pd.testing.assert_frame_equal(printed, work.profile("size"), check_dtype=False)
    assert main(["describe", "w.linklab", "--sql", "mysql"]) == 0
    out, err = capsys.readouterr()
    assert out == work.sql("mysql") + "\n"
    assert "100% of all 12 rows" in err
    assert main(["describe", "w.linklab", "--codebook", "--out", "c.xlsx"]) == 0
    assert pd.read_excel("c.xlsx", engine="calamine")["count"].tolist() == [6, 6]
    assert main(["describe", "w.linklab", "--out", "r.html"]) == 0
    assert "<h2>Method</h2>" in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("w.linklab --by colour", "colour"),
        ("t.csv --codebook", "ends in .linklab"),
        ("w.linklab --leaves 3", "Add --sql"),
        ("w.linklab --unquoted-names", "Add --sql"),
        ("w.linklab --sql --unquoted-names", "Name a dialect"),
        ("w.linklab --sql --out r.xlsx", "Only a table"),
        ("w.linklab --sql --out w.linklab", "would destroy"),
    ],
)
def test_refusals(arguments, message, capsys):
    assert main(["describe", *arguments.split()]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", ["cluster t.csv", "cluster w.linklab", "apply w.linklab t.csv"])
def test_for_excel_keeps_her_separator_and_marks_the_encoding(command, saved):
    assert saved.splitlines()[1] == 'Köln,"0,5",1'
    assert main([*command.split(), "--for-excel", "--out", "o.csv"]) == 0
    header, first, *_ = Path("o.csv").read_text(encoding="utf-8").splitlines()
    assert header.startswith("\ufefftown;size;cluster")
    assert first.startswith("Köln;0,5;1")


def test_figures_for_excel_have_her_decimal_comma(capsys):
    assert main(["describe", "w.linklab", "--by", "size", "--for-excel"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("1;6;1,5;1,5;9;0,13")


def test_our_own_decimals_follow_hers(capsys):
    Path("new.csv").write_text("town;size\nKöln;5,5\nBonn;4,5\n", encoding="utf-8")
    assert main(["apply", "w.linklab", "new.csv", "--for-excel"]) == 0
    out = capsys.readouterr().out
    assert "." not in out
    assert ";0," in out


def test_the_report_has_the_columns_that_were_saved_for_it(tmp_path):
    work = linklab.Work("iris", k=3)
    work.workspace.view = View(by_columns=("petal width",))
    work.save(saved := tmp_path / "chosen.linklab")
    assert main(["describe", str(saved), "--out", str(report := tmp_path / "r.html")]) == 0
    assert "By petal width" in report.read_text("utf-8")
