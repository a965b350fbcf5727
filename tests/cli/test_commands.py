import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

from tests.support.tables import CLEAN
from tests.support.texts import MESSAGES

import linklab
from linklab.cli import commands, main

MANUAL = (Path(__file__).parents[2] / "docs/command-line.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "t.csv": CLEAN,
        "ids.csv": "a,b,kind\n007,010,must\n8,9,cannot\n",
        "rows.csv": "a,b,kind\n1,2,must\n51,101,must\n60,61,cannot\n",
        "groups.csv": "row,group\n8,Small\n20,Small\n70,Medium\n90,Medium\n110,Large\n125,Large\n",
        "twice.csv": "row,group\n1,Small\n1,Large\n",
        "zero.csv": "a,b,kind\n0,1,must\n",
        "triangle.csv": "1,2,cl\n2,3,cl\n1,3,cl\n",
        "contradiction.csv": "1,2,ml\n2,3,ml\n1,3,cl\n",
        "unclear.csv": "a;b\n1,234;1\n950;2\n",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def test_cluster_prints_the_input_and_a_cluster(capsys):
    assert main(["cluster", "t.csv", "--k", "2", "--pairs", "ids.csv", "--ignore", "joined"]) == 0
    out, err = capsys.readouterr()
    assert [line.rsplit(",", 1)[0] for line in out.splitlines()] == CLEAN.splitlines()
    cluster = pd.read_csv(io.StringIO(out))["cluster"]
    assert (cluster[0] == cluster[3], cluster[1] + cluster[2]) == (True, 3)
    assert "1 gap: 1 in “income”" in err


@pytest.mark.parametrize("method", ["auto", "pck"])
def test_groups_name_the_clusters_without_a_k(method, capsys):
    assert main(["cluster", "iris", "--groups", "groups.csv", "--method", method]) == 0
    out, err = capsys.readouterr()
    names = pd.read_csv(io.StringIO(out))["cluster name"]
    assert names[[7, 69, 109]].tolist() == ["Small", "Medium", "Large"]
    assert (
        names[:50].drop(41) == "Small"
    ).all()  # that flower's sepal is as narrow as a medium one's
    assert "Chose 3 clusters" in err


def test_score_gives_the_librarys_numbers(capsys):
    assert (
        main(["score", "iris", "--k=3", "--pairs=rows.csv", "--method=pck", "--seed=2", "--json"])
        == 0
    )
    scores = json.loads(capsys.readouterr().out)
    X, pairs = linklab.load_dataset("iris").X, ([(0, 1), (50, 100)], [(59, 60)])
    plain = linklab.PCKMeans(3, random_state=2).fit_predict(X)
    assert scores["informativeness"] == linklab.informativeness(plain, *pairs)
    assert scores["coherence"] == linklab.coherence(X, *pairs)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing.csv --k 2", "There is no file “nothing.csv”"),
        ("iris --k 2 --pairs nothing.csv", "nothing.csv: No such file"),
        ("iris --k 2 --pairs zero.csv", "Line 2: There is no row “0”: rows are numbered from 1"),
        ("iris --k 2 --pairs triangle.csv --method cop", "rows 1, 2 and 3 cannot all hold"),
        ("iris --k 2 --pairs triangle.csv --method cop", "Add --k 3 or --method pck."),
        ("iris --k 2 --pairs contradiction.csv", "must-links (1, 2) and (2, 3)"),
        ("iris --k 2 --pairs contradiction.csv", "of contradiction.csv, (1, 3, cannot)"),
        ("iris --groups twice.csv", "Line 3: Row “1” is in two groups, “Small” and “Large”"),
        ("iris --groups groups.csv --k 2", "--k is less than the 3 groups"),
        ("t.csv --k 7", "more than the 6 rows"),
        ("t.csv --k 2 --id town", "no column “town”"),
        ("t.csv --k 2 --id city", "line 3 repeats “Köln”"),
        ("unclear.csv --k 2", "Add --decimal . or --decimal ,"),
    ],
)
def test_an_error_is_one_line_and_leaves_the_output_alone(arguments, message, capsys):
    Path("out.csv").write_text("earlier")
    before = set(Path().iterdir())
    assert main(["cluster", *arguments.split(), "--out", "out.csv"]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert (Path("out.csv").read_text(), set(Path().iterdir())) == ("earlier", before)


@pytest.mark.parametrize("command", re.findall(r"^linklab (.*)", MANUAL, re.MULTILINE))
def test_the_manuals_examples_run(command, capsys):
    pd.read_csv("t.csv").drop(columns="id").to_excel("customers.xlsx", index=False)
    Path("pairs.csv").write_text("a,b,kind\n1,2,must\n3,4,cannot\n")
    Path("groups.csv").write_text("row,group\n1,Regulars\n3,Lapsed\n")
    Path("messages.txt").write_text("\n".join(text.replace("\n", " ") for text in MESSAGES))
    words = command.split()
    if words[0] in ("apply", "describe"):
        assert main(["cluster", "customers.xlsx", "--save", words[1]]) == 0
        Path("december.csv").write_text(CLEAN, encoding="utf-8")
    assert main(words) == 0
    assert (
        Path(words[words.index("--out") + 1]).exists()
        if "--out" in words
        else capsys.readouterr().out
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("cluster t.csv --k 2 --features pixels", "--features is for pictures"),
        ("cluster iris --k 2 --header-row 0", "--header-row is for table files"),
        ("score iris --k 2 --pairs rows.csv --out s.xlsx", "text or JSON"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(command, message, capsys):
    assert main(command.split()) == 1
    assert message in capsys.readouterr().err


def test_a_shortened_flag_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["cluster", "iris", "--k", "2", "--me", "cop"])
    assert "unrecognized arguments: --me" in capsys.readouterr().err


def test_a_fault_of_ours_is_logged_and_not_blamed_on_the_user(monkeypatch, capsys, caplog):
    monkeypatch.setattr(commands, "added_columns", lambda _, **__: int("inner"))
    assert main(["cluster", "iris", "--k", "2", "--method", "cop"]) == 1
    assert "a fault in LinkLab" in capsys.readouterr().err
    assert "ValueError: invalid literal" in caplog.text
