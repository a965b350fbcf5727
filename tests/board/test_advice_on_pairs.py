"""What the notes say and offer about her pairs, on the board and in Work."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.support.board import Tab

import linklab
from linklab.results.advise.doubts import ranked_doubts
from linklab.workspace.terms import Terms

IRIS = linklab.load_dataset("iris")


def all_different(*rows):
    return [[a, b, "cannot"] for a, b in combinations(rows, 2)]


def note_with(tab, words):
    return next((note for note in tab.state["notes"] if words in note["text"]), None)


def press(tab, note, label):
    return tab.send(**dict(note["actions"])[label])


def assign(tab, *locked):
    start = replace(tab.workspace.state, guidance=type(tab.workspace.guidance)())
    tab.workspace.bind(Terms(start, locked, 100, offers_true_pairs=False))
    tab.draw()


@pytest.mark.parametrize(
    ("pairs", "least"),
    [
        (all_different(0, 30, 60, 90, 120), 5),
        # No three of a ring of five all differ, and yet two clusters are too few.
        ([[a, a + 30, "cannot"] for a in (0, 30, 60, 90)] + [[0, 120, "cannot"]], 3),
        # Two tangles can share the further cluster.
        (all_different(0, 60, 120) + all_different(1, 61, 121), 3),
        ([*all_different(0, 60), *all_different(60, 120), [1, 120, "cannot"], [0, 1, "must"]], 3),
    ],
)
def test_too_few_clusters_name_the_pairs_and_offer_the_least_number(pairs, least):
    tab = Tab(IRIS, k=2)
    tab.send("add", pairs=pairs)
    broken = [entry["pair"] for entry in tab.state["pairs"] if entry["broken"]]
    note = note_with(tab, f"cannot hold with 2 clusters. Your pairs need {least}.")
    assert broken
    assert all(f"({a + 1}, {b + 1})" in note["text"] for a, b, _ in broken)

    press(tab, note, f"Use {least} clusters")
    assert (tab.workspace.settings.k, len(tab.pairs())) == (least, len(pairs))
    assert not any(entry["broken"] for entry in tab.state["pairs"])
    assert note_with(tab, "cannot hold") is None


def test_work_gives_the_number_beside_a_lock():
    work = linklab.Work("iris", k=2)
    work.lock(int(work.table()["cluster"][0]))
    for a, b, _ in all_different(60, 100, 140):
        work.different(a, b)
    ending = "in the 1 cluster that can take other rows. Your pairs need 4. Pass k=4."
    assert [note for note in work.notes if note.endswith(ending)]
    work.configure(k=4)
    assert work.pairs()["holds"].all()


def test_inside_a_group_the_number_is_that_of_its_parts():
    tab = Tab(IRIS, k=2)
    tab.send("rename", style=tab.numbers()[100] - 1, name="Large")
    tab.send("split", style=tab.numbers()[100] - 1, parts=2, nested=True)
    tab.send("open", name="Large")
    tab.send("add", pairs=all_different(10, 40, 80))
    press(tab, note_with(tab, "cannot hold"), "Use 3 clusters")
    assert (tab.workspace.settings.k, len(tab.state["clusters"])) == (2, 3)


def test_no_number_is_offered_if_it_is_locked_or_would_not_help():
    tab = Tab(IRIS, k=2)
    tab.send("add", pairs=all_different(0, 60, 120))
    assign(tab, "k")
    assert note_with(tab, "cannot hold")["actions"] == []

    tab = Tab(IRIS, k=2)
    tab.send("add", pairs=[[1, "Small"], [121, "Large"], *all_different(0, 60, 120)])
    tab.send("define", groups=[], complete=True)
    assert note_with(tab, "cannot hold in your groups alone")["actions"] == []


def linked(*sets):
    """Must-links to each set's first row, and cannot-links between those."""
    must = [[rows[0], row, "must"] for rows in sets for row in rows[1:]]
    return must + all_different(*(rows[0] for rows in sets))


def work_with(pairs, **settings):
    work = linklab.Work("iris", **settings)
    for a, b, kind in pairs:
        (work.same if kind == "must" else work.different)(a, b)
    return work


SPECIES = [list(range(8)), list(range(60, 68)), [100, 102, 103, 104, 105, 107, 109]]
MISTAKE = [20, 100, "must"]


def test_a_doubted_pair_holds_is_named_and_can_be_confirmed_on_both_fronts():
    tab, work = Tab(IRIS, k=3), work_with([*linked(*SPECIES), MISTAKE], k=3)
    tab.send("add", pairs=[*linked(*SPECIES), MISTAKE])
    assert [entry["pair"] for entry in tab.state["pairs"] if entry["doubted"]] == [MISTAKE]
    assert np.flatnonzero(np.array(tab.numbers()[:50]) == tab.numbers()[100]).tolist() == [20]
    first = ranked_doubts(work.analysis())[0]
    assert (list(first.answer), first.is_unlearned) == (MISTAKE, True)
    assert "1 pair, (20, 100), goes against your other answers." in work.notes[0]
    assert work.pairs()["doubt"].iloc[-1] > 0.9

    press(tab, note_with(tab, "1 pair, (21, 101), goes against"), "This is right")
    work.confirm(20, 100)
    assert tab.workspace.guidance == work.workspace.guidance
    assert not any(entry["doubted"] for entry in tab.state["pairs"])
    assert note_with(tab, "goes against") is None
    assert (work.notes, work.pairs()["doubt"].iloc[-1]) == ([], 0)


def test_doubted_examples_are_named_and_confirmed_in_the_same_way():
    tab = Tab(IRIS, k=3)
    examples = [[row, name] for rows, name in zip(SPECIES, "ABC", strict=True) for row in rows]
    tab.send("add", pairs=[*examples, [20, "C"]])
    press(tab, note_with(tab, "1 example, row 21 in “C”, goes against"), "This is right")
    assert tab.workspace.guidance.confirmed == ((20, "C"),)
    assert note_with(tab, "goes against") is None


def test_confirming_an_answer_that_has_gone_is_no_step():
    tab = Tab(IRIS, k=3)
    before = tab.workspace.state
    tab.send("confirm", pairs=[MISTAKE])
    assert tab.workspace.state is before


def offered_sets(tab):
    note = note_with(tab, "You have linked")
    return note["actions"][0][1]["sets"] if note else []


def name_sets(tab, *names):
    return tab.send("name sets", rows=[each["rows"][0] for each in offered_sets(tab)], names=names)


@pytest.mark.parametrize("method", ["auto", "cop", "mpck"])
def test_naming_linked_sets_is_one_step_on_both_fronts_and_keeps_the_pairs(method):
    pairs, names = linked(*SPECIES), ["Small", "Middle", "Large"]
    tab, work = Tab(IRIS, k=3, method=method), work_with(pairs, k=3, method=method)
    tab.send("add", pairs=pairs)
    before, sets = tab.workspace.state, work.linked_sets()
    assert sorted(sets) == SPECIES
    offered = sorted((each["rows"], each["size"]) for each in offered_sets(tab))
    assert offered == [(rows[:6], len(rows)) for rows in SPECIES]

    name_of = {rows[0]: name for rows, name in zip(SPECIES, names, strict=True)}
    name_sets(tab, *(name_of[each["rows"][0]] for each in offered_sets(tab)))
    work.name_sets([name_of[rows[0]] for rows in sets])
    for guidance in tab.workspace.guidance, work.workspace.guidance:
        assert [list(guidance.group(name).examples) for name in names] == SPECIES
        assert guidance.pairs == before.guidance.pairs
    assert set(work.table()["cluster name"][:50]) == {"Small"}
    assert offered_sets(tab) == work.linked_sets() == []
    tab.send("undo")
    assert tab.workspace.state == before


@pytest.mark.parametrize(
    "pairs",
    [
        [pair for pair in linked(*SPECIES) if pair[2] == "must"],
        linked([0, 1], [60, 61], [100, 102]),
        linked([0, 1, 2, 3], [60]),
    ],
    ids=["not kept apart", "only pairs", "one set"],
)
def test_other_pairs_do_not_look_like_groups(pairs):
    work = work_with(pairs, k=3)
    assert work.linked_sets() == []
    with pytest.raises(ValueError, match="No linked sets look like groups"):
        work.name_sets(["A"])


def test_a_row_that_is_in_a_set_only_by_elimination_is_no_example():
    work = work_with([*linked([0, 1, 2], [60, 61, 62]), [0, 120, "cannot"]], k=2)
    work.name_sets(["A", "B"])
    assert sorted(work.examples()["row"]) == [0, 1, 2, 60, 61, 62]


def test_a_skipped_set_is_offered_again_and_one_in_a_named_cluster_is_not():
    tab = Tab(IRIS, k=3)
    tab.send("add", pairs=linked(*SPECIES))
    tab.send("rename", style=tab.numbers()[0] - 1, name="Small")
    first, second = offered_sets(tab)
    assert {first["rows"][0], second["rows"][0]} == {60, 100}
    name_sets(tab, "Other", " ")
    assert [each["rows"] for each in offered_sets(tab)] == [second["rows"]]
    assert note_with(tab, "look like a further group")["actions"][0][0] == "Name it…"


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        (["A", "a"], "only one can be called “a”"),
        (["small", "B"], "already a group “Small”"),
        (["none of these", "B"], "is an answer"),
        (["", None], "Name at least one set"),
        (["A"], "a name for each set: 2, not 1"),
        ("AB", "must list a text or None"),
        ([1, 2], "must list a text or None"),
    ],
)
def test_names_that_will_not_do_change_nothing(names, problem):
    work = work_with(linked(*SPECIES), k=3)
    work.answer(0, "Small")
    before = work.workspace.state
    with pytest.raises(ValueError, match=problem):
        work.name_sets(names)
    assert work.workspace.state is before


def test_an_assignment_does_not_offer_to_spend_answers_on_names():
    tab = Tab(IRIS, k=3)
    tab.send("add", pairs=linked(*SPECIES))
    assert len(offered_sets(tab)) == 3
    assign(tab)
    assert offered_sets(tab) == []
