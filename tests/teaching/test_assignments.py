import io
import json
import zipfile
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support.classes import BRIEF, RIGHT, corners, link, marked, own_corners

import linklab
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.preferences import Preference
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import (
    assignment_code,
    assignment_file,
    assignment_from_code,
    open_assignment,
    saved_answers,
    saved_assignment,
)
from linklab.teaching.marking import Marker
from linklab.teaching.ready import OFFERED, ready_assignment
from linklab.teaching.rehearsal import asked_pairs, giveaways, rehearse
from linklab.workspace.commands.answering import AddTruePairs, Say
from linklab.workspace.commands.configuring import Configure, may_configure
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.commands.preferring import Prefer
from linklab.workspace.commands.putting import Put
from linklab.workspace.commands.regrouping import Lock, Merge, Rename, Split
from linklab.workspace.settings import Settings
from linklab.workspace.storage.stored import inflated, packed
from linklab.workspace.terms import LOCKS
from linklab.workspace.workspace import Workspace

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize("key", OFFERED)
def test_each_ready_assignment_needs_answers_and_can_be_solved(key):
    assignment = ready_assignment(key)
    questions = asked_pairs(Marker(assignment.dataset, None), assignment.start, assignment.truth)
    work = assignment.workspace()
    work.apply(Say(list(islice(questions, assignment.brief.most_answers))))
    (idle, solved), _ = marked(
        assignment, link(assignment, "A", []), link(assignment, "B", work.guidance.answers)
    )
    assert (idle.goal_met, solved.goal_met, solved.wrong) == (False, True, [])
    assert solved.ari == assignment.ari(work.analyse().labels)
    assert rehearse(assignment).warning == ""


def test_an_assignment_that_is_no_longer_offered_is_still_marked():
    moons = ready_assignment("moons")
    assert "moons" not in OFFERED
    assert np.array_equal(moons.dataset.X, linklab.load_dataset("moons").X)
    (mark,), problems = marked(moons, link(moons, "A", []))
    assert mark.goal_met
    assert not problems


def test_the_rehearsal_warns_of_a_goal_out_of_reach():
    assert "Right answers miss the goal" in rehearse(corners("cop")).warning


def test_the_rehearsal_warns_of_a_goal_that_needs_no_answer():
    work = Workspace(linklab.load_dataset("iris"))
    work.apply(Configure({"method": "cop"}))
    assignment = Assignment.of(work, replace(BRIEF, least_ari=0.7))
    assert "met without any answer" in rehearse(assignment).warning


def test_every_setting_that_moves_a_row_belongs_to_a_lock():
    covered = {name for names in LOCKS.values() for name in names}
    assert {field.name for field in fields(Settings)} - covered == {"learned_coherence"}


REFUSED = {
    "method": (lambda work: work.apply(Configure({"method": "auto"})), "locks the method"),
    "seed": (lambda work: work.apply(Configure({"seed": 1})), "locks the method"),
    "k": (lambda work: work.apply(Configure({"k": 4})), "locks the number"),
    "scaling": (lambda work: work.apply(Configure({"scaling": "range"})), "locks the columns"),
    "preference": (
        lambda work: work.apply(Prefer([Preference("y", "x", "much")])),
        "locks the col",
    ),
    "too many": (lambda work: work.apply(Put([10, 11], "Top")), "allows 4 answers"),
    "true pairs": (lambda work: work.apply(AddTruePairs(1)), "does not give away"),
    "a trial": (lambda work: work.apply(TryOut(RIGHT[:1])), "only your own answers"),
    "rename": (lambda w: w.apply(Rename(1, "Top")), "cannot be edited"),
    "split": (lambda w: w.apply(Split(1, 2)), "cannot be edited"),
    "merge": (lambda w: w.apply(Merge(1, 2)), "cannot be edited"),
    "lock": (lambda w: w.apply(Lock(1)), "cannot be edited"),
    "move": (lambda work: work.apply(Put([9], 1, similar=False)), "cannot be edited"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_there_is_no_way_round_the_terms(case):
    act, words = REFUSED[case]
    work = corners(hidden=("true pairs",)).workspace()
    work.apply(Say(RIGHT))
    before = work.state
    with pytest.raises(InputError, match=words):
        act(work)
    assert work.state == before


def test_what_is_not_locked_can_change_but_the_labels_never_become_a_column():
    work = corners(locked=("k",), hidden=()).workspace()
    work.apply(Configure({"method": "cop", "scaling": "range"}))
    work.apply(AddTruePairs(1))
    assert len(work.guidance.pairs) == 1
    assert may_configure(work, {"method": "auto"})
    assert not may_configure(work, {"k": 3})
    schema = work.state.schema
    with pytest.raises(InputError, match="true labels stay"):
        work.apply(Configure(schema=replace(schema, roles=schema.roles | {"class": "category"})))
    with pytest.raises(InputError, match="too few for 3 groups"):
        work.apply(Say([Example(row, str(row)) for row in (50, 51, 52)]))


def test_a_link_gives_back_the_assignment_without_the_teachers_answers():
    work = Workspace(linklab.load_dataset("iris", roles={"sepal width": "shown"}))
    work.apply(Configure({"method": "combined", "seed": 4}))
    work.apply(Say(RIGHT))
    work.apply(Prefer([Preference("petal width", "sepal length", "much")]))
    made = Assignment.of(work, BRIEF)
    read = assignment_from_code(assignment_code(made))
    assert (read.id, read.brief, read.start, read.view) == (made.id, BRIEF, made.start, made.view)
    assert (read.start.guidance.n_answers, len(read.start.guidance.preferences)) == (0, 1)
    assert read.dataset.key != work.dataset.key
    assert "class" not in read.dataset.table.columns
    assert read.truth.tolist() == work.dataset.label_codes.tolist()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"version": 2}, "newer LinkLab"),
        ({"format": "hand-in"}, "it is no assignment"),
        ({"id": "../iris"}, "no ID"),
        ({"most_answers": 10**9}, "number of answers"),
        ({"task": ["a list"]}, "damaged"),
        ({"title": "\ud800"}, "damaged"),
        ({"label": "x"}, "names no groups"),
        ({"data": "/etc/passwd"}, "no built-in data"),
    ],
)
def test_a_damaged_link_is_refused(changes, words):
    record = json.loads(inflated(assignment_code(corners())))
    with pytest.raises(InputError, match=words):
        assignment_from_code(packed(record | changes))


def test_hidden_labels_are_in_no_part_of_the_students_file(tmp_path):
    made = own_corners(tmp_path)
    content = assignment_file(made, for_marking=False)
    archive = zipfile.ZipFile(io.BytesIO(content))
    assert not [n for n in archive.namelist() if b"attic" in archive.read(n)]
    assert "labels" not in json.loads(archive.read("assignment.json"))
    assert list(pd.read_parquet(io.BytesIO(archive.read("table.parquet")))) == ["x", "y"]

    students = open_assignment(content)
    with pytest.raises(InputError, match="Use your copy for marking"):
        students.marking_truth()
    copy = open_assignment(assignment_file(made, for_marking=True))
    assert marked(copy, link(students, "A", RIGHT))[0][0].ari == 1


def test_the_paths_of_pictures_do_not_tell_hidden_labels():
    work = Workspace(linklab.load_dataset("faces"))
    assignment = Assignment.of(work, replace(BRIEF, label="person"))
    assert assignment.dataset.ids[:2] == ["1", "2"]
    assert giveaways(assignment) == [
        "The rows are sorted by label, so their numbers tell the groups."
    ]


def test_a_column_that_repeats_the_labels_is_pointed_out(tmp_path):
    assert giveaways(own_corners(tmp_path)) == []
    frame = pd.read_csv(tmp_path / "own.csv")
    frame.assign(floor=frame["class"].str[0]).to_csv(tmp_path / "own.csv", index=False)
    [found] = giveaways(Assignment.of(Workspace(linklab.read_table(tmp_path / "own.csv")), BRIEF))
    assert "“floor” tells the labels" in found


@pytest.mark.parametrize(
    ("assignment", "handin"),
    [
        ("assignment-1-link.txt", "handin-1.txt"),
        ("assignment-1-marking.linklab", "handin-1-own-data.txt"),
    ],
)
def test_version_1_still_opens_and_is_marked(assignment, handin):
    opened = open_assignment((SAMPLES / assignment).read_bytes())
    [mark], notes = marked(opened, (SAMPLES / handin).read_text())
    assert (opened.brief, opened.start.settings.method, notes) == (BRIEF, "mpck", [])
    assert (mark.handin.name, mark.handin.lessons, mark.goal_met) == ("Zoë", ("1", "3"), True)
    assert mark.guidance.answers == [*RIGHT, Example(1, "Bottom")]


def test_ids_that_spell_the_labels_are_pointed_out(tmp_path):
    own_corners(tmp_path)
    frame = pd.read_csv(tmp_path / "own.csv")
    frame["id"] = [f"{label}-W{row:03}" for row, label in enumerate(frame["class"])]
    [found] = giveaways(Assignment.of(linklab.Work(frame).workspace, BRIEF))
    assert "Part of each “id” tells the label" in found


@pytest.mark.parametrize("is_own_data", [False, True])
def test_work_saved_during_an_assignment_opens_with_its_task_and_terms(is_own_data, tmp_path):
    set_by_teacher = own_corners(tmp_path) if is_own_data else corners()
    given = set_by_teacher
    if is_own_data:
        given = open_assignment(assignment_file(given, for_marking=False))
    work = given.workspace()
    work.apply(Say(RIGHT))
    content = saved_assignment(given, work)
    again = open_assignment(content)
    opened = saved_answers(content, again)
    assert (again.id, again.brief, again.start) == (given.id, given.brief, given.start)
    assert opened.guidance.answers == RIGHT
    assert (again.truth is None) == is_own_data
    with pytest.raises(ValueError, match="assignment"):
        opened.apply(Configure({"k": 3}))
