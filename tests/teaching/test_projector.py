"""The projector's screens, without a browser."""

import json
import math
from dataclasses import replace

import pytest

from tests.support.classes import BRIEF, RIGHT, WRONG, link, marked, own_corners
from tests.teaching.test_rooms import CORNERS, answer, opened

import linklab
from linklab.guidance.answers import Pair
from linklab.teaching import pooling
from linklab.teaching.assignment import Assignment
from linklab.teaching.projector import projector as module
from linklab.teaching.projector.projector import QUESTIONS, Projector
from linklab.workspace.workspace import Workspace

SAME, APART = Pair(0, 3, "must"), Pair(0, 3, "cannot")


@pytest.fixture(autouse=True)
def _no_rest(monkeypatch):
    monkeypatch.setattr(module, "REST", 0)


def marks_of(*sets, assignment=CORNERS):
    links = (link(assignment, f"Pupil {n}", each) for n, each in enumerate(sets, 1))
    return dict(enumerate(marked(assignment, *links)[0], 1))


def scored(*changes):
    """Marks of a true set, with other scores."""
    [mark] = marks_of(RIGHT).values()
    return {number: replace(mark, **each) for number, each in enumerate(changes, 1)}


def ask(projector, marks=None, **wish):
    number = projector.show({}, marks)["answered"] + 1
    return projector.show({"line": projector.line, "number": number, **wish}, marks)


def screen(name, marks, assignment=CORNERS):
    return ask(Projector(assignment), marks, screen=name)


def groups(shown):
    return {group["title"]: group["numbers"] for group in shown["groups"]}


def live(*sets):
    room = opened()[-1]
    for number, pairs in enumerate(sets, 1):
        room.join(f"token {number}", f"Pupil {number}")
        if pairs:
            answer(room, f"token {number}", pairs)
    return room, Projector(CORNERS, room)


def test_everyone_is_counted_once_towards_the_goal():
    shown = screen("goal", marks_of(RIGHT, WRONG, [], RIGHT))
    assert (shown["answer"], shown["answers"]) == ("2 of 4 students.", 8)
    assert groups(shown) == {"Met it": [1, 4], "Missed it": [2], "No answers": [3]}
    assert "join" not in shown["screens"]


def test_only_true_sets_within_the_rules_count_as_harming():
    gains = [{"gain": gain} for gain in (-0.2, -0.0004, 0.3)]
    marks = scored(*gains, {"gain": -0.5, "wrong": [SAME]}, {"gain": -0.5, "remark": "Too many."})
    shown = screen("harm", marks)
    assert shown["answer"] == "1 of 3 true sets."
    assert groups(shown) == {"Worse": [1], "No change": [2], "Better": [3]}
    assert "2 students gave no such set" in shown["note"]
    assert "cannot tell" in screen("harm", marks_of(WRONG))["answer"]


def test_twenty_four_sets_read_as_twenty_four_however_many_tie():
    tied = [{"gain": 0.5, "coherence": 1.0}] * 20
    others = (0.0, 0.26), (-0.001, 0.26), (0.101, math.nan), (0.1, 0.0)
    shown = screen("coherence", scored(*tied, *({"gain": g, "coherence": c} for g, c in others)))
    grid = shown["grid"]
    cells = {(grid["rows"][r]["title"], grid["columns"][c]): who for r, c, who in grid["cells"]}
    assert cells == {
        ("up to +0.5", "1"): [*range(1, 21)],
        ("no change", "0.3"): [21],
        ("up to −0.1", "0.3"): [22],
        ("up to +0.2", "none"): [23],
        ("up to +0.1", "0"): [24],
    }
    assert shown["answer"] == "Mean gain: +0.500 for the 20 higher in it, +0.033 for the 3 lower."
    assert "cannot tell" in screen("coherence", scored(*tied))["answer"]


def test_no_set_is_called_harmful_among_equals():
    def titles(marks):
        panels = screen("contrast", marks)["panels"]
        return [(each["title"], each.get("number"), each.get("equals")) for each in panels]

    without = "Without answers", None, None
    assert titles(marks_of(RIGHT, RIGHT, RIGHT)) == [("Helpful", 1, 2), without]
    assert titles(scored({"gain": 0.0}, {"gain": -0.0001})) == [without]
    assert titles(scored({"gain": -0.1})) == [without, ("Harmful", 1, 0)]
    mixed = scored({"gain": -0.5, "wrong": [SAME]}, {"gain": -0.1}, {"gain": 0.1}, {"gain": 0.2})
    assert titles(mixed) == [("Helpful", 4, 0), ("Harmful", 2, 0)]


def test_the_most_even_dispute_comes_first_and_is_drawn_on_its_rows():
    even = Pair(1, 2, "must")
    marks = marks_of([SAME, even], [SAME, even], [SAME, even.flipped()], [APART, even.flipped()])
    first = ask(projector := Projector(CORNERS), marks, screen="dispute")
    assert (first["pair"]["names"], first["pair"]["of"]) == (["2", "3"], 2)
    assert groups(first) == {"Same group": [1, 2], "Different groups": [3, 4]}
    plot = first["pair"]["plot"]
    [grey] = plot["clusters"]
    assert plot["ends"] == grey["points"][1:3]
    second = ask(projector, marks, pair=first["pair"]["next"])
    assert groups(second) == {"Same group": [1, 2, 3], "Different groups": [4]}
    assert "pair" not in screen("dispute", marks_of(RIGHT, RIGHT))


@pytest.mark.parametrize(("data", "part"), [("faces", "pictures"), ("definitions", "texts")])
def test_pictures_and_texts_are_disputed_as_themselves(data, part):
    dataset = linklab.load_dataset(data)
    assignment = Assignment.of(
        Workspace(dataset), replace(BRIEF, label=dataset.column_with("label"))
    )
    marks = {
        number: replace(mark, handin=marks_of([pair])[1].handin)
        for (number, mark), pair in zip(scored({}, {}).items(), (SAME, APART), strict=True)
    }
    pair = screen("dispute", marks, assignment)["pair"]
    assert (pair["names"], "plot" in pair) == (["1", "4"], False)
    assert pair[part][0] != pair[part][1]


def test_the_majority_gives_the_whole_classs_clusters():
    shown = screen("together", marks_of(RIGHT, RIGHT, WRONG))
    assert shown["answer"] == "ARI 1.000. None of 3 students did better alone."
    assert shown["panels"][1]["caption"] == "ARI 1.000, from 3 pairs"


def test_no_screen_holds_a_label_or_a_name_until_she_shows_the_names(tmp_path):
    own = own_corners(tmp_path)
    marks, projector = marks_of(RIGHT, WRONG, assignment=own), Projector(own)
    for name in projector.screens:
        sent = json.dumps(ask(projector, marks, screen=name), allow_nan=False)
        assert not [word for word in ("Pupil", "cellar", "attic") if word in sent]
    assert ask(projector, marks, names=True)["names"] == {1: "Pupil 1", 2: "Pupil 2"}
    for_another = {"line": "another", "number": 99, "names": True}
    assert projector.show(for_another, marks)["names"] is None


@pytest.mark.parametrize("sets", [(), ([], [])])
def test_a_room_without_answers_has_words_and_no_charts(sets):
    _, projector = live(*sets)
    for name in list(QUESTIONS)[2:]:
        shown = ask(projector, screen=name)
        assert shown["answer"] == "Nobody has answered yet."
        assert not shown.keys() & {"groups", "grid", "panels", "pair"}


def test_a_room_keeps_its_numbers_and_loses_its_first_screen_when_it_ends():
    room, projector = live(RIGHT, WRONG, [])
    room.remove(2)
    assert projector.show({})["numbers"] == [1, 3]
    room.end()
    assert groups(projector.show({})) == {"Met it": [1], "Missed it": [], "No answers": [3]}


def test_a_vote_is_opened_once_shows_live_and_the_pair_stays_while_answers_come():
    other = Pair(1, 2, "must")
    room, projector = live([SAME], [APART], [], [])
    assert ask(projector, screen="dispute")["pair"]["rows"] == [0, 3]
    for number, pairs in enumerate([[SAME, other], [APART, other], [other.flipped()]], 1):
        answer(room, f"token {number}", pairs)
    assert [projector.show({})["pair"][key] for key in ("rows", "place")] == [[0, 3], 2]
    ask(projector, vote=[0, 3])
    room.cast("token 3", room.vote.began, "cannot")
    shown = ask(projector, vote=[0, 3])
    assert groups(shown) == {"Same group": [], "Different groups": [3]}
    assert shown["note"].startswith("1 of 4 has voted.")
    room.put_to_vote((7, 8))
    assert projector.show({})["pair"]["rows"] == [7, 8]
    assert not ask(projector, vote=None)["isVoting"]
    ask(projector, vote=[0, 99_999])
    assert room.vote is None


def test_only_the_screen_on_show_is_made_and_only_after_a_change(monkeypatch):
    calls, pool = [], pooling.pool
    monkeypatch.setattr(pooling, "pool", lambda *given: calls.append(1) or pool(*given))
    room, projector = live(RIGHT, WRONG)
    ask(projector, screen="goal")
    ask(projector, screen="together")
    projector.show({})
    assert len(calls) == 1
    monkeypatch.setattr(module, "REST", 1e9)
    answer(room, "token 2", RIGHT)
    assert (projector.show({})["answers"], len(calls)) == (6, 2)
    answer(room, "token 2", RIGHT[:1])
    assert (projector.show({})["answers"], len(calls)) == (6, 2)  # it rests
    room.remove(1)
    assert projector.show({})["answers"] == 1  # but not on her own decisions
