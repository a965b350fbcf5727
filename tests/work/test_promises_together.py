"""Each promise beside the others, and the same on every front."""

import sqlite3
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from tests.support.board import Tab

import linklab
from linklab import Work
from linklab.files import blocks
from linklab.results.advise.resampling import stabilities
from linklab.results.describe.glances import glances
from linklab.results.describe.profiles import profiles

METHODS = ["auto", "cop", "mpck", "xing"]


@cache
def wine():
    data = linklab.load_dataset("wine")
    return pd.DataFrame(data.X, columns=data.feature_names)


def rows_of(work, name):
    table = work.table()
    return table.index[table["cluster name"] == name].tolist()


def number_at(work, row):
    return int(work.table()["cluster"][row])


def all_named(method="auto"):
    work = Work(wine(), k=3, method=method)
    for number, name in enumerate("ABC", 1):
        work.rename(number, name)
    return work


def tab_beside(work):
    return Tab(work.workspace.dataset, **vars(work.workspace.settings))


@pytest.mark.parametrize("method", METHODS)
def test_a_lock_on_placed_rows_outlasts_a_new_seed(method):
    work, chosen = Work(wine(), k=3, method=method), list(range(0, 178, 5))
    work.put(chosen, "VIP", similar=False)
    work.lock("VIP")
    work.configure(seed=1)
    assert rows_of(work, "VIP") == chosen


def test_a_lock_remembers_rows_that_were_left_out():
    work = all_named()
    work.lock("A")
    members = rows_of(work, "A")
    work.exclude(members[:20])
    assert rows_of(work, "A") == members[20:]
    work.include()
    assert rows_of(work, "A") == members


@pytest.mark.parametrize("method", METHODS)
def test_rows_that_are_put_in_none_alone_go_alone(method):
    work = Work(wine(), k=3, method=method)
    work.put([1, 5, 9], None, similar=False)
    assert rows_of(work, "None of these") == [1, 5, 9]
    work.configure(seed=2)
    assert rows_of(work, "None of these") == [1, 5, 9]


def test_the_least_size_holds_beside_none_of_these_and_through_saving(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.lognormal(sigma=0.7, size=(145, 3)), columns=list("xyz"))
    work = Work(frame, k=4, min_size=30)
    work.answer(frame["z"].idxmax(), None)
    cluster = work.table()["cluster"]
    assert cluster[cluster > 0].value_counts().min() >= 30
    work.save(tmp_path / "work.linklab")
    assert linklab.load_workspace(tmp_path / "work.linklab").table()["cluster"].equals(cluster)


def test_the_least_size_holds_beside_rows_that_are_kept_together():
    frame = wine().assign(cask=[f"K{row % 89}" for row in range(178)])
    table = Work(frame, {"cask": "together"}, k=5, min_size=30).table()
    assert table["cluster"].value_counts().min() >= 30
    assert table.groupby("cask")["cluster"].nunique().max() == 1


def test_a_size_that_sets_of_rows_cannot_make_is_not_blamed_on_answers():
    frame = wine().assign(cask=["big"] * 150 + [f"K{row}" for row in range(28)])
    notes = " ".join(Work(frame, {"cask": "together"}, k=2, min_size=30).notes)
    assert "cannot reach the least size, since the rows that a column keeps together" in notes
    assert "answers" not in notes


@pytest.mark.parametrize("method", METHODS)
def test_a_pair_that_agrees_with_named_clusters_moves_no_row(method):
    work = all_named(method)
    before = work.table()
    work.different(rows_of(work, "A")[3], rows_of(work, "B")[3])
    work.same(*rows_of(work, "C")[:2])
    assert work.table().equals(before)


def test_applying_keeps_exceptions_locks_and_rows_left_out_by_their_ids():
    frame = wine().assign(id=[f"W{row}x" for row in range(178)])
    work = Work(frame, {"id": "id"}, k=3)
    work.lock(number_at(work, 170))
    locked = rows_of(work, work.table()["cluster name"][170])
    work.add_group("Rich", where="proline > 1400")
    work.put([70, 71], "Rich", similar=False)
    work.exclude([2])
    later = frame.copy()
    later.loc[locked, wine().columns] = wine().loc[0].to_numpy()
    assert work.apply(later)["cluster"].equals(work.table()["cluster"])


def test_a_streamed_file_parts_no_rows_that_are_kept_together(tmp_path):
    def homes(n_rows):
        X = make_blobs(n_rows, 2, centers=3, random_state=1)[0]
        return pd.DataFrame(X, columns=["x", "y"]).assign(
            home=[f"H{row % (n_rows // 2)}" for row in range(n_rows)]
        )

    work, later = Work(homes(300), {"home": "together"}, k=3), homes(150_000)
    later.to_csv(path := tmp_path / "later.csv", index=False)
    assert path.stat().st_size > blocks.WHOLE_BYTES
    streamed = work.apply(path)
    assert streamed.groupby("home")["cluster"].nunique().max() == 1
    assert streamed["cluster"].tolist() == work.apply(later)["cluster"].tolist()


def test_both_fronts_refuse_a_pair_that_cannot_be_met_and_name_the_way_out():
    work = Work(wine(), k=2, method="cop")
    tab = tab_beside(work)
    for a, b in (0, 1), (1, 2):
        work.different(a, b)
        tab.send("add", pairs=[[a, b, "cannot"]])
    with pytest.raises(ValueError, match="k=3"):
        work.different(0, 2)
    state = tab.send("add", pairs=[[0, 2, "cannot"]])
    assert tab.workspace.state == work.workspace.state
    tab.send("accept", option=next(each for each in state["proposal"]["options"] if "3" in each))
    assert len(set(tab.numbers()[:3])) == len(tab.pairs()) == 3


def test_both_fronts_refuse_fewer_clusters_than_groups():
    work = all_named()
    tab = tab_beside(work)
    for style, name in enumerate("ABC"):
        tab.send("rename", style=style, name=name)
    with pytest.raises(ValueError, match="less than the 3 groups"):
        work.configure(k=2)
    assert "less than the 3 groups" in tab.send("count", k=2)["notice"]


def test_only_an_answer_to_a_question_counts_as_asked():
    work = Work(wine(), k=3)
    [row] = work.ask()
    work.answer((row + 1) % 178, "A")
    assert not work.workspace.state.was_asked
    work.answer(row, "B")
    assert work.workspace.state.was_asked


def test_answers_are_listed_confirmed_and_taken_back():
    work = Work(wine().set_axis(range(500, 678)), k=3)
    work.same(500, 677)
    work.answer(560, "A")
    assert work.pairs()[["a", "b", "kind"]].to_numpy().tolist() == [[500, 677, "must"]]
    assert work.examples()[["row", "group"]].to_numpy().tolist() == [[560, "A"]]
    work.confirm(677, 500)
    assert number_at(work, 500) == number_at(work, 677)
    work.forget(677, 500)
    work.forget(560)
    assert len(work.pairs()) == len(work.examples()) == 0
    with pytest.raises(ValueError, match="no pair of the rows 500 and 501"):
        work.forget(500, 501)


def test_work_is_carried_over_by_id():
    frame = wine().assign(id=[f"W{row}x" for row in range(178)])
    work = Work(frame, {"id": "id"}, k=3)
    work.different(4, 9)
    work.same(0, 20)
    later = work.carry_over(frame[:1:-1])
    assert later.pairs()[["a", "b", "kind"]].to_numpy().tolist() == [[9, 4, "cannot"]]
    assert "W0x" in " ".join(later.notes)


def test_the_board_asks_before_a_setting_moves_rows_between_groups_and_work_tells():
    work = all_named("pck")
    tab = tab_beside(work)
    for style, name in enumerate("ABC"):
        tab.send("rename", style=style, name=name)
    before, numbers = work.table()["cluster name"], tab.numbers()
    work.configure(scaling="none")
    ways = pd.crosstab(before, work.table()["cluster name"]).stack()
    ways = ways[[old != new for old, new in ways.index]]
    (old, new), most = ways.idxmax(), ways.max()
    assert f"That moved {ways.sum()} rows: {most} from “{old}” to “{new}”" in work.notes[0]

    proposal = tab.send("configure", settings={"scaling": "none"})["proposal"]
    assert f"{most} from “{old}” to “{new}”" in proposal["details"]
    tab.send("dismiss")
    assert tab.numbers() == numbers
    tab.send("configure", settings={"scaling": "none"})
    tab.send("accept", option=proposal["options"][0])
    assert tab.workspace.state == work.workspace.state


@pytest.mark.parametrize("method", ["auto", "pck"])
def test_naming_changes_no_figure(method):
    def figures():
        scores = work.scores()
        return (
            stabilities(work.analysis(), lambda *_: None),
            scores.informativeness,
            scores.coherence,
        )

    work = Work(wine(), k=4, method=method)
    work.same(0, 70)
    work.different(1, 20)
    before = figures()
    work.rename(2, "Mine")
    assert figures() == before


def test_a_merge_keeps_the_typed_name():
    work = all_named()
    work.split("A")
    work.merge("A", into="A 2")
    assert sorted(set(work.table()["cluster name"])) == ["A", "B", "C"]


def test_deleting_and_unlocking_say_what_goes():
    work = Work(wine(), k=3)
    work.add_group("Rich", where="proline > 1000")
    work.unlock("Rich")
    assert "its condition, proline > 1000, is gone" in work.notes[0]
    work.undo()
    work.split("Rich", nested=True)
    work.remove_group("Rich")
    assert "its condition (proline > 1000) and its parts" in work.notes[0]


def test_a_row_can_be_sent_out_from_inside_a_group():
    work = all_named()
    work.split("A", nested=True)
    first, *others = rows_of(work, "A")
    work.inside("A").not_in(first)
    assert rows_of(work, "A") == others
    work.configure(seed=4)
    assert first not in rows_of(work, "A")


@pytest.mark.parametrize("name", ["2", "Cluster 2"])
def test_no_two_clusters_get_one_label(name):

    work = Work(wine(), k=3)
    work.rename(1, name)
    assert (
        work.table()["cluster name"].nunique() == work.apply(wine())["cluster name"].nunique() == 3
    )
    wine().to_sql("wines", database := sqlite3.connect(":memory:"))
    labels = database.execute(f"SELECT DISTINCT {work.sql('sqlite', 8)} FROM wines").fetchall()
    assert len(labels) == 3


def test_new_groups_take_the_lowest_numbers_and_colours_of_their_own():
    tab = tab_beside(Work(wine(), k=30))
    edges = np.quantile(wine()["proline"], np.linspace(0, 1, 11)) + np.arange(11) / 100 - 0.01
    groups = [
        {"name": f"T{j}", "where": f"proline > {edges[j]:.2f} and proline <= {edges[j + 1]:.2f}"}
        for j in range(10)
    ]
    state = tab.send("define", groups=groups, complete=True)
    assert sorted(set(tab.numbers())) == list(range(1, 11))
    assert len({state["palette"]["colours"][str(style)] for style in range(10)}) == 10


def test_a_card_and_a_profile_give_the_same_share():
    rng = np.random.default_rng(0)
    is_far = rng.random(10_000) < 0.5
    sex = np.where(rng.random(10_000) < np.where(is_far, 0.8, 0.2), "M", "F")
    work = Work(pd.DataFrame({"x": rng.normal(9 * is_far), "sex": sex}), k=1)
    work.add_group("Far", where="x > 4.5")
    analysis = work.analysis()
    far, share = analysis.clusters.label_of("Far"), np.mean(sex[rows_of(work, "Far")] == "M")
    assert f"sex: M ({share:.0%})" in glances(analysis, analysis.labels)[far].traits
    assert f"“M” ({share:.0%}," in " ".join(profiles(analysis).clusters[far].traits)
