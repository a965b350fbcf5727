"""The clusters follow from what she said, with every method and after any mix of steps."""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from tests.support.work import locked_rows

import linklab
from linklab import Work
from linklab.results.advise.weighting import alternative, dependence, unmet_preferences

METHODS = ["auto", "cop", "mpck", "rca"]
N_ROWS = 40
ROW = st.integers(0, N_ROWS - 1)
KINDS = [
    *["same", "different", "answer"] * 2,
    *["put", "put alone", "put some", "rename", "split", "merge", "lock", "unlock"],
    *["prefer", "rely less", "k", "undo"],
]


@cache
def blobs(n_rows=N_ROWS):
    X = make_blobs(n_rows, 3, centers=3, cluster_std=2.5, random_state=3)[0]
    return pd.DataFrame(X, columns=list("xyz"))


def iris():
    data = linklab.load_dataset("iris")
    return pd.DataFrame(data.X, columns=data.feature_names)


def take(work, kind, a, b):
    first, second = work.table()["cluster"][[a, b]].tolist()
    name, column = f"G{b % 3}", "xyz"[a % 3]
    {
        "same": lambda: work.same(a, b),
        "different": lambda: work.different(a, b),
        "answer": lambda: work.answer(a, name),
        "put": lambda: work.put([a], name),
        "put alone": lambda: work.put([a], second, similar=False),
        "put some": lambda: work.put([a], name, similar=1 + b // 4),
        "rename": lambda: work.rename(first, f"N{b}"),
        "split": lambda: work.split(first),
        "merge": lambda: work.merge(first, second),
        "lock": lambda: work.lock(first),
        "unlock": lambda: work.unlock(first),
        "prefer": lambda: work.prefer(column, "xyz"[b % 3]),
        "rely less": lambda: work.rely_less(column),
        "k": lambda: work.configure(k=["auto", 2, 4, 6][b % 4]),
        "undo": work.undo,
    }[kind]()


def can_all_hold(guidance, n_clusters):
    """By a plain search over the rows of the pairs."""
    names = [group.name for group in guidance.groups]
    fixed = {row: names.index(name) for row, name in guidance.group_of.items()}
    fixed |= {row: h for h, group in enumerate(guidance.groups) for row in locked_rows(group)}
    open_ones = [h for h in range(n_clusters) if h >= len(names) or not guidance.groups[h].lock]
    rows = list(dict.fromkeys(row for pair in guidance.pairs for row in pair[:2]))

    def search(labels):
        known = [p for p in guidance.pairs if p.a in labels and p.b in labels]
        if any((labels[a] == labels[b]) != (kind == "must") for a, b, kind in known):
            return False
        if len(labels) == len(rows):
            return True
        row = rows[len(labels)]
        return any(search(labels | {row: h}) for h in ([fixed[row]] if row in fixed else open_ones))

    return search({})


def check(work, method):
    table, guidance = work.table(), work.workspace.guidance
    for group in guidance.groups:
        assert set(table["cluster name"][list(group.given)]) <= {group.name}
        if group.lock:
            assert table.index[table["cluster name"] == group.name].tolist() == locked_rows(group)
    cluster = table["cluster"]
    broken = [p for p in guidance.pairs if (cluster[p.a] == cluster[p.b]) != (p.kind == "must")]
    if broken and method in ("auto", "cop"):
        assert not can_all_hold(guidance, cluster.nunique())


@pytest.mark.parametrize("method", ["auto", "cop", "pck"])
@settings(max_examples=12, deadline=None)
@given(
    st.sampled_from(["auto", 3]),
    st.lists(st.tuples(st.sampled_from(KINDS), ROW, ROW), min_size=4, max_size=12),
)
def test_examples_locks_and_pairs_hold_and_undo_restores(method, k, steps):
    work = Work(blobs(), k=k, method=method)
    for kind, a, b in steps:
        before, state = work.table(), work.workspace.state
        with suppress(ValueError):
            take(work, kind, a, b)
        check(work, method)
        if kind != "undo" and work.workspace.state != state:
            after = work.table()
            work.undo()
            pd.testing.assert_frame_equal(work.table(), before)
            work.redo()
            pd.testing.assert_frame_equal(work.table(), after)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_rows", [300, 6000])
def test_after_a_split_answers_that_agree_move_no_row(method, n_rows):
    work = Work(blobs(n_rows), k=2, method=method)
    work.split(1, 3)
    work.rename(2, "Other")
    edited = work.table()["cluster name"]
    for row in range(5):
        work.answer(row, edited[row])
        (work.same if edited[row] == edited[row + 9] else work.different)(row, row + 9)
        assert work.table()["cluster name"].equals(edited)


def test_after_a_split_answers_that_disagree_take_their_neighbours_along():
    frame = blobs(600)
    work = Work(frame, k=2)
    work.split(1)
    edited = work.table()["cluster name"]
    rows = frame[edited == "Group A"]
    near = ((rows - rows.iloc[0]) ** 2).sum(axis=1).sort_values().index
    for row in near[:3]:
        work.answer(row, "Group B")
    now = work.table()["cluster name"]
    assert (now[near[3:13]] == "Group B").mean() >= 0.5
    assert now[edited == "Cluster 2"].eq("Cluster 2").all()


@pytest.mark.parametrize("method", METHODS)
def test_the_number_of_rows_that_she_put_in_lasts(method, tmp_path):
    frame = blobs(600)
    work, top = Work(frame, method=method), frame["x"].nlargest(5).index
    work.put(top, "Top", similar=42)
    chosen = work.table()["cluster name"] == "Top"
    assert (chosen.sum(), chosen[top].all()) == (42, True)
    work.save(tmp_path / "work.linklab")
    work = linklab.load_workspace(tmp_path / "work.linklab")
    work.different(top[0], frame["x"].idxmin())
    assert (work.table()["cluster name"] == "Top").equals(chosen)
    with pytest.raises(ValueError, match="must be from 5 to 600, not 3"):
        Work(frame, method=method).put(top, "Top", similar=3)


def test_five_top_spenders_bring_the_big_spenders(reference):
    work = Work(reference / "pitfalls/shop-nov.xlsx")
    work.put(work.rows(["C00018", "C00053", "C00147", "C00242", "C00252"]), "Premium")
    truth = pd.read_csv(reference / "pitfalls/shop-nov-truth.csv")["segment"]
    premium = truth[work.table()["cluster name"] == "Premium"]
    assert len(premium) > 100
    assert (premium == "Prem").mean() > 0.95


@pytest.mark.parametrize("method", METHODS)
def test_the_part_with_her_examples_keeps_the_name(method):
    frame = pd.DataFrame({"x": [*np.linspace(0, 1, 40), *np.linspace(9, 10, 8)]})
    work = Work(frame, k=1, method=method)
    work.put([45, 46], "Mine", similar=48)
    work.split("Mine")
    assert work.table()["cluster name"].tolist() == ["Mine 2"] * 40 + ["Mine"] * 8


@pytest.mark.parametrize("method", ["auto", "cop"])
def test_beside_a_lock_a_cannot_link_opens_a_cluster(method):
    work = Work(iris(), method=method)
    work.lock(int(work.table()["cluster"][0]))
    work.different(100, 111)
    cluster = work.table()["cluster"]
    assert cluster[100] != cluster[111]
    assert np.flatnonzero(cluster == cluster[0]).tolist() == list(range(50))
    assert cluster.value_counts().min() > 30


@pytest.mark.parametrize("method", ["auto", "cop"])
def test_a_pair_that_a_lock_leaves_no_room_for_is_announced(method):
    work = Work(iris(), k=2, method=method)
    work.lock(int(work.table()["cluster"][0]))
    work.different(100, 111)
    assert "(100, 111), cannot hold in the 1 cluster that can take other rows" in " ".join(
        work.notes
    )


@pytest.mark.parametrize("more", ["alcohol", "ash", "magnesium", "proline"])
def test_a_preference_raises_the_columns_part(more):
    work = Work("wine", k=3)

    def part():
        analysis = work.analysis()
        return dependence(analysis, analysis.labels)[analysis.dataset.attributes.find(more)]

    before = part()
    work.prefer(more, "flavanoids")
    assert part() > before
    assert unmet_preferences(work.analysis()) == []


def test_a_preference_that_cannot_act_says_why():
    work = Work(iris(), k=2)
    work.lock(1)
    work.prefer("sepal width", "petal length")
    assert "has not raised its part: your answers and groups hold" in " ".join(work.notes)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("role", ["shown", "category"])
def test_relying_less_on_a_batch_uncovers_what_it_hid(method, role):
    rng = np.random.default_rng(0)
    batch, kind = rng.integers(2, size=(2, 300))
    values = rng.normal(size=(300, 6)) + np.outer(batch, [8] * 6) + np.outer(kind, [3, -3] * 3)
    frame = pd.DataFrame(values).add_prefix("x").assign(batch=np.array(["A", "B"])[batch])
    work = Work(frame, {"batch": role}, k=2, method=method)
    before = work.table()["cluster"]
    assert linklab.agreement(batch, before).ari > 0.9
    work.rely_less("batch")
    assert linklab.agreement(kind, work.table()["cluster"]).ari > 0.9
    assert (work.workspace.settings.method, work.workspace.settings.scaling) == (method, "standard")
    work.rely_again("batch")
    assert linklab.agreement(before, work.table()["cluster"]).ari == 1


def test_relying_less_on_proline_keeps_the_wines():
    work = Work("wine", k=3)
    found = alternative(work.analysis(), ["proline"])
    assert (found.follows["proline"][1] < found.follows["proline"][0], found.warnings) == (True, [])
    assert linklab.agreement(linklab.load_dataset("wine").y, found.result.labels).ari > 0.75


def test_relying_less_warns_when_other_columns_stand_in():
    (warning,) = alternative(Work(iris(), k=3).analysis(), ["petal length"]).warnings
    assert "Much the same information is in sepal length and petal width" in warning
