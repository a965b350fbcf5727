"""What each edit of the clusters promises, under every method and after any earlier edits."""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from tests.support.tables import read
from tests.support.work import name_cluster, number_at, refreshed

import linklab
from linklab.errors import InputError
from linklab.guidance.answers import Example, Pair
from linklab.results.advise.proposals import move_proposal, split_proposal
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.conflicts import ConflictError
from linklab.workspace.commands.putting import Move, Put
from linklab.workspace.commands.regrouping import Lock, Merge, Rename, Split
from linklab.workspace.fitting.cache import Cache
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.workspace import Change, Workspace

N_ROWS = 120
ROWS = st.integers(0, N_ROWS - 1)
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["must", "cannot", "put", "name", "split", "merge", "move"]), ROWS, ROWS
    ),
    max_size=3,
)
CACHE = Cache()


def for_every_method(test):
    drawn = given(k=st.sampled_from([4, "auto"]), steps=STEPS, a=ROWS, b=ROWS)(test)
    return pytest.mark.parametrize("method", METHODS)(settings(max_examples=8)(drawn))


@cache
def blobs():
    X = make_blobs(N_ROWS, 3, centers=4, cluster_std=2.0, random_state=3)[0]
    return read(pd.DataFrame(X, columns=list("xyz")).to_csv(index=False))


def unless_it_contradicts(edit):
    try:
        return edit()
    except ConflictError:
        reject()


def act(work, kind, a, b):
    first, second = number_at(work, a), number_at(work, b)
    with suppress(InputError):
        if kind == "put":
            work.apply(Put([a], f"G{b % 3}"))
        elif kind == "name":
            name_cluster(work, a, f"N{b}")
        elif kind == "split":
            work.apply(Split(first, 2))
        elif kind == "merge":
            work.apply(Merge(first, second))
        elif kind == "move":
            work.apply(Put([a], number_at(work, b), similar=False))
        elif a != b:
            work.apply(Say([Pair.of(a, b, kind)]))


def after(method, k, steps):
    work = Workspace(blobs())
    work.cache = CACHE  # for speed, and so that a result that hung on earlier fits would show
    work.apply(Configure({"method": method, "k": k}))
    for step in steps:
        act(work, *step)
    return work


def parts(labels):
    return {frozenset(np.flatnonzero(labels == h).tolist()) for h in np.unique(labels)}


def members(work, name):
    analysis = work.analyse()
    return set(np.flatnonzero(analysis.labels == analysis.clusters.label_of(name)).tolist())


def make(work, command):
    """Make an edit, and check that it is one step which a refresh keeps. Returns the labels."""
    before = work.state
    work.apply(command)
    analysis = work.analyse()
    again = refreshed(work).analyse()
    assert parts(again.labels) == parts(analysis.labels)
    assert set(again.clusters.names) == set(analysis.clusters.names)
    if work.state != before:
        work.undo()
        assert work.state == before
        work.redo()
    return analysis.labels


@for_every_method
def test_rename_moves_no_row(method, k, steps, a, b):
    work = after(method, k, steps)
    old = work.analyse().labels
    assert parts(make(work, Rename(number_at(work, a), f"New {b}"))) == parts(old)
    assert a in members(work, f"New {b}")


@for_every_method
def test_split_touches_no_row_outside(method, k, steps, a, b):
    work, n_parts = after(method, k, steps), 2 + b % 3
    old = work.analyse().labels
    assume((old == old[a]).sum() > 10)
    proposal = split_proposal(work, number_at(work, a), n_parts)
    assert parts(work.analyse().labels) == parts(old)
    new = parts(make(work, proposal.options["Split"]))
    [whole] = parts(old) - new
    assert a in whole
    assert len(new - parts(old)) == len(proposal.details) == n_parts


@for_every_method
def test_merge_joins_exactly_the_two(method, k, steps, a, b):
    work = after(method, k, steps)
    old = work.analyse().labels
    others = np.flatnonzero(old != old[a])
    assume(len(others))
    into = int(old[others[b % len(others)]])
    new = make(work, Merge(number_at(work, a), int(work.analyse().numbers[into])))
    assert parts(new) == parts(np.where(old == old[a], into, old))


@for_every_method
def test_a_lock_holds_through_later_answers_and_settings(method, k, steps, a, b):
    work = after(method, k, steps[:1])
    old = work.analyse().labels
    assert parts(make(work, Lock(number_at(work, a)))) == parts(old)
    locked = frozenset(np.flatnonzero(old == old[a]).tolist())
    for step in [*steps[1:], ("must", a, b), ("put", b, a)]:
        act(work, *step)
        assert locked in parts(work.analyse().labels)
    work.apply(Configure({"seed": 1, "k": 6}))
    assert locked in parts(work.analyse().labels)


@for_every_method
def test_move_takes_only_this_row_or_as_many_as_it_says(method, k, steps, a, b):
    work = after(method, k, steps)
    old = work.analyse().labels
    assume(old[a] != old[b])
    proposal = unless_it_contradicts(
        lambda: move_proposal(work, Move(work, [a], number_at(work, b)), 5)
    )
    assume(len(proposal.options) == 2 and not work.guidance.pairs)
    (title, together), (_, alone) = proposal.options.items()
    expected = old.copy()
    expected[a] = old[b]
    assert parts(make(work, alone)) == parts(expected)
    new = make(work, together)
    joined = (new == new[a]) & (expected != old[b])
    assert title == "With 5 similar rows"
    assert np.flatnonzero(joined).tolist() == proposal.ringed


@for_every_method
def test_putting_rows_in_a_group_leaves_the_other_clusters_alone(method, k, steps, a, b):
    work = after(method, k, steps)
    old = work.analyse().labels
    move = unless_it_contradicts(lambda: Move(work, sorted({a, b}), "G0"))
    new = make(work, Change(move.state(move.following.n_usual)))
    assert {a, b} <= members(work, "G0")
    outside = new != new[a]
    table = pd.crosstab(old[outside], new[outside]).to_numpy()
    strays = table.sum() - table.max(axis=1, initial=0).sum()
    assert strays < 0.02 * N_ROWS
    assert (table.sum(axis=0) - table.max(axis=0, initial=0)).sum() < 0.02 * N_ROWS


@for_every_method
def test_each_name_has_a_cluster_of_its_own_with_its_examples(method, k, steps, a, b):
    work = after(method, k, [*steps, ("put", a, b)])
    work.apply(Configure({"seed": 2}))
    for each in work, refreshed(work):
        names = [name for name in each.analyse().clusters.names if name]
        assert sorted(names) == sorted(group.name for group in each.guidance.groups)
        assert all(set(g.given) <= members(each, g.name) for g in each.guidance.groups)
    assert parts(work.analyse().labels) == parts(refreshed(work).analyse().labels)


@pytest.mark.parametrize("method", METHODS)
def test_a_merge_and_a_split_outlast_the_next_answer(method):
    work = Workspace(linklab.load_dataset("corners"))
    work.apply(Configure({"method": method, "k": 4}))
    work.apply(Merge(1, 2))
    work.apply(Split(4, 2))
    edited = work.analyse().labels
    work.apply(Say([Pair.of(*np.flatnonzero(edited == 0)[:2].tolist(), "must")]))
    assert not work.state.base.is_current
    assert linklab.agreement(edited, work.analyse().labels).ari == 1


def test_groups_raise_k_and_contradict_pairs_with_the_shortest_chain():
    work = Workspace(linklab.load_dataset("iris"))
    work.apply(Say([Example(row, f"G{row % 5}") for row in range(10)]))
    assert work.settings.k == 5
    work.apply(Say([Pair(0, 20, "must")]))
    with pytest.raises(ConflictError) as refused:
        work.apply(Say([Pair(6, 20, "must")]))
    conflict = refused.value.conflict
    assert set(conflict.chain) == {(0, 20, "must"), (6, 20, "must"), (0, "G0"), (6, "G1")}
    work.apply(Say.instead_of(Example(6, "G1"), conflict))
    assert work.guidance.group("g1").examples == (1,)


def test_two_clusters_cannot_take_one_name():
    work = Workspace(linklab.load_dataset("iris"))
    name_cluster(work, 0, "Small")
    with pytest.raises(InputError, match="already a group “small”"):
        name_cluster(work, 100, "small")
