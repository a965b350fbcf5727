"""What each step of Work does, and that the other fronts do the same."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from tests.support.board import Tab

import linklab
from linklab import Work
from linklab.cli import main

IRIS = linklab.load_dataset("iris")
FRAME = pd.DataFrame(IRIS.X, columns=IRIS.feature_names, index=np.arange(150) + 1000)


@pytest.fixture
def work():
    return Work(FRAME, k=4, method="cop")


def members(work):
    table = work.table()
    return {number: frozenset(rows) for number, rows in table.groupby("cluster").groups.items()}


def test_pairs_hold_and_are_scored_as_the_library_would(work):
    plain = work.table()["cluster"]
    work.same(1052, 1120)
    work.different(1003, 1001)
    table, report = work.table(), work.scores()
    assert table["cluster"][1052] == table["cluster"][1120]
    assert table["cluster"][1001] != table["cluster"][1003]
    X = linklab.read_table(FRAME).features("standard")
    expected = linklab.score_pairs(X, plain, [(52, 120)], [(1, 3)])
    assert (report.informativeness, report.coherence) == (
        expected.informativeness,
        expected.coherence,
    )
    assert (report.must_link.tolist(), report.cannot_link.tolist()) == (
        [[1052, 1120]],
        [[1001, 1003]],
    )


def test_a_cluster_keeps_its_number_through_edits_undo_saving_and_applying(work, tmp_path):
    first = members(work)
    large, small = (pick([1, 2, 3], key=lambda number: len(first[number])) for pick in (max, min))
    work.merge(large, into=small)
    merged = {n: rows for n, rows in first.items() if n != large} | {
        small: first[small] | first[large]
    }
    assert members(work) == merged
    assert "Cluster 4" in set(work.table()["cluster name"])
    work.save(tmp_path / "w.linklab")
    again = linklab.load_workspace(tmp_path / "w.linklab")
    assert members(again) == merged
    assert again.apply(FRAME)["cluster"].equals(work.table()["cluster"])
    work.undo()
    assert members(work) == first
    work.redo()
    work.split(4, 2)
    assert members(work)[4] | members(work)[large] == first[4]


def test_another_k_numbers_the_clusters_from_1_to_k(work):
    work.merge(1, into=4)
    work.configure(k=2)
    assert sorted(members(work)) == [1, 2]


def test_the_numbers_do_not_depend_on_whether_anyone_looked():
    tables = []
    for look in repr, id:
        work = Work(FRAME, k=5, method="cop")
        for a, b in (1000, 1100), (1050, 1140), (1001, 1060):
            work.same(a, b)
            look(work)
        tables.append(work.table())
    assert_frame_equal(*tables)


def test_put_takes_similar_rows_or_only_these():
    work = Work(FRAME, k=3)
    work.put(FRAME["petal length"] < 1.2, "Small")
    names = work.table()["cluster name"]
    assert names.index[names == "Small"].tolist() == list(range(1000, 1050))
    work.put(1100, "small", similar=False)
    assert (work.table()["cluster name"] != names).to_numpy().nonzero()[0].tolist() == [100]


def test_a_cluster_goes_by_its_name_or_its_number(work):
    first = members(work)
    work.rename("Cluster 2", "Mine")
    work.lock("mine")
    work.put(min(first[1]), 3, similar=False)
    assert members(work)[2] == first[2]
    assert min(first[1]) in members(work)[3]
    work.unlock(2)
    work.answer(min(first[4]), "Mine")
    assert min(first[4]) in members(work)[2]


def test_asking_and_answering_finds_the_species():
    work, species = Work(FRAME), pd.Series(IRIS.y, FRAME.index)
    for _ in range(15):
        [row] = work.ask()
        work.answer(row, species[row])
    assert (work.table()["cluster name"] == species).mean() > 0.9
    rows, pairs = work.ask(3), work.ask_pairs(2)
    assert (len(set(rows)), len(set(pairs))) == (3, 2)
    work.skip(rows[0])
    work.skip(*pairs[0])
    assert rows[0] not in work.ask(3)
    assert pairs[0] not in work.ask_pairs(2)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (lambda w: w.different(1000, 1002), r"cannot-link \(1000, 1002\).*\(1000, 1001\)"),
        (lambda w: w.different(1060, 1120), "rows 1000, 1060 and 1120 cannot all hold.*k=3"),
        (lambda w: w.answer(1002, "B"), "row 1000 in “A”"),
        (lambda w: w.same(1005, 1005), "two different rows"),
        (lambda w: w.put([1005, 5], "A"), "no row 5"),
        (lambda w: w.put([], "A"), "no rows"),
        (lambda w: w.rename(7, "C"), "no cluster 7"),
        (lambda w: w.merge("Z", 1), "no cluster 'Z'"),
        (lambda w: w.split("A", 1), "at least 2"),
        (lambda w: w.prefer("petal", "sepal width"), "no column “petal”"),
        (lambda w: w.prefer("petal width", "sepal width", "lots"), "'clearly'"),
        (lambda w: w.configure(k=151), "more than the 150 rows"),
        (lambda w: w.configure(method="best"), "'auto'"),
        (lambda w: w.save("work.csv"), r"\.linklab"),
        (lambda w: w.redo(), "nothing to redo"),
    ],
)
def test_a_refused_step_raises_and_changes_nothing(step, words):
    work = Work(FRAME, k=2, method="cop")
    work.same(1000, 1001)
    work.same(1001, 1002)
    work.different(1000, 1060)
    work.different(1000, 1120)
    work.answer(1000, "A")
    table, shown = work.table(), repr(work)
    with pytest.raises(ValueError, match=words):
        step(work)
    assert_frame_equal(work.table(), table)
    assert repr(work) == shown
    work.undo()
    assert "cluster name" not in work.table()


def test_a_contradiction_carries_the_labels(work):
    work.same(1007, 1008)
    with pytest.raises(linklab.ContradictionError) as refused:
        work.different(1007, 1008)
    assert (refused.value.cannot_link, refused.value.chain) == ((1007, 1008), [(1007, 1008)])


def test_settings_and_roles_change_as_one_step(work):
    before = work.table()
    work.configure(k=np.int64(2), roles={"sepal width": "shown"})
    assert work.table()["cluster"].nunique() == 2
    assert "Not clustered on: sepal width (Shown only)." in work.notes
    work.undo()
    assert_frame_equal(work.table(), before)


def test_it_shows_its_clusters_scores_and_notes_with_names_as_text():
    work = Work(FRAME.assign(note=[f"n{i}" for i in range(150)]), k=3)
    work.put([1000, 1001], "<b>Small</b>")
    work.different(1060, 1120)
    text, page = repr(work), work._repr_html_()
    score = f"Informativeness {work.scores().informativeness:.2f}"
    for shown in text, page:
        assert all(part in shown for part in ("150 rows in 3 clusters", score, *work.notes))
    assert "<b>Small</b>    50  much lower petal" in text
    assert "&lt;b&gt;Small" in page


def test_the_board_the_command_and_work_agree(tmp_path):
    work, tab = Work("iris", k=3), Tab(IRIS)
    work.same(52, 120)
    tab.send("add", pairs=[[52, 120, "must"]])
    (pairs := tmp_path / "pairs.csv").write_text("a,b,kind\n53,121,must\n")
    main(["cluster", "iris", "--k", "3", "--pairs", str(pairs), "--out", str(tmp_path / "o.csv")])
    printed = pd.read_csv(tmp_path / "o.csv")["cluster"]
    assert linklab.agreement(printed, work.table()["cluster"]).ari == 1

    work.merge(1, into=3)
    tab.send("merge", other=0, style=2)
    work.put([70], "Odd")
    tab.send("put", rows=[70], name="Odd")
    tab.send("accept", option=tab.state["proposal"]["options"][0])
    assert tab.workspace.state == work.workspace.state
    assert tab.numbers() == work.table()["cluster"].tolist()
