from pathlib import Path

import numpy as np

from tests.support.board import Tab
from tests.support.classes import BRIEF

import linklab
from linklab.board.controls import status
from linklab.data.maps.projection import project
from linklab.guidance.answers import Pair
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.teaching import demonstrations, lessons
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import (
    assignment_file,
    assignment_from_recipe,
    assignment_recipe,
    open_assignment,
)
from linklab.teaching.lessons import GOOD_ARI
from linklab.teaching.notebook import Notebook
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.workspace import Change

SAMPLES = Path(__file__).parents[1] / "samples"


def test_lesson_3_shows_an_effect_and_is_right_that_coherence_promises_nothing():
    trial = demonstrations.coherence_trial()
    clashing, coherent = trial.examples
    assert clashing.overlap > coherent.overlap == 0
    assert clashing.ari < 0.1 < GOOD_ARI < coherent.ari
    assert all(0.1 < share < 0.9 for share in trial.shares_solved)


def test_lesson_7s_doubtful_questions_beat_most_random_runs():
    trial = demonstrations.question_trial()
    assert (trial.random_ends < trial.curves["doubtful"][-1]).mean() >= 0.9


def test_the_notebook_joins_what_two_tabs_reached_and_survives_damage():
    notebook = Notebook({("1", 1)})
    notebook.take_in("not a notebook")
    assert notebook.lessons_done == ()
    notebook.take_in((SAMPLES / "notebook-1.txt").read_text().strip())
    assert notebook.lessons_done == ("1", "2")
    assert notebook.assignments == {"0123456789": ("Halves", "code")}
    (again := Notebook()).take_in(notebook.packed())
    assert again == notebook


def lesson_tab(number):
    tab = Tab(linklab.load_dataset("corners"))
    tab.workspace = lessons.workspace_for(number)
    tab.draw()
    return tab


def test_lesson_1_rings_the_points_that_the_pairs_moved_in_each_round():
    workspace = lessons.workspace_for("1")
    plain = lessons.iterations(analysis := workspace.analyse())
    assert not any(len(lessons.moved_by_pairs(analysis, plain, n)) for n in range(len(plain)))
    end = plain[-1].labels
    a, b = (int(np.flatnonzero(end == cluster)[0]) for cluster in (0, 1))
    workspace.apply(TryOut([Pair.of(a, b, "must")]))
    steps = lessons.iterations(analysis := workspace.analyse())
    moved = lessons.moved_by_pairs(analysis, steps, len(steps) - 1)
    assert moved.tolist() == np.flatnonzero(steps[-1].labels != end).tolist()
    assert len({a, b} & set(moved)) == 1
    assert not len(lessons.moved_by_pairs(analysis, steps, 0))


def test_lesson_4_never_says_of_an_added_pair_that_it_was_not():
    tab = lesson_tab("4")
    tab.type_pair("a", "b")
    tab.type_pair("b", "c")
    refused = tab.type_pair("a", "c", "cannot")
    assert refused["conflict"]
    assert not refused["notice"]
    assert "last answer was added" in tab.type_pair("a", "e", "cannot")["notice"]
    tab.board.notice = "", ""  # as at the end of a page's run
    assert "last answer was added" in tab.draw()["notice"]
    assert not tab.type_pair("a", "c", "cannot")["notice"]
    tab.send("undo")
    assert tab.type_pair("a", "e", "cannot")["conflict"] is None


def test_a_refusal_shows_only_in_the_work_that_it_is_about():
    tab, other = lesson_tab("1"), lessons.workspace_for("7")
    tab.type_pair(1, 2)
    tab.type_pair(2, 3)
    other.apply(Change(tab.workspace.state))
    assert tab.type_pair(1, 3, "cannot")["conflict"]
    assert tab.type_pair(5, 5)["notice"]
    shown = status(tab.board, other)
    assert (shown["conflict"], shown["notice"]) == (None, "")


def test_lesson_5_is_right_that_few_pairs_harm_more_often_and_that_many_help():
    for size in 1, 5:
        gains = lessons.random_gains(size, 200)[0]
        assert (gains < 0).sum() > (gains > 0).sum()
    assert (lessons.random_gains(25, 100)[0] > 0).mean() > 0.6
    words = lessons.gains_in_words(np.array([-0.2, -0.1, 0, 0, 0, 0.1]), 1, -0.1)
    assert "2 do harm, 3 change nothing and 1 helps. 1 does more harm" in words


def test_lesson_6s_learned_view_leaves_the_bands_lying():
    analysis = lessons.workspace_for("6").analyse()
    preferring = Guidance(preferences=(Preference("y", "x", "much"),))
    across, up = analysis.variant(Purpose.SHOWN, preferring).learned_projection.points.T
    x, y = analysis.X.T
    assert np.corrcoef(up, y)[0, 1] > 0.99
    assert np.corrcoef(across, x)[0, 1] > 0.9


def test_no_stretching_turns_a_projection():
    noise = np.random.default_rng(0).normal(size=(500, 3))
    X = np.linalg.qr(noise - noise.mean(axis=0))[0] * [3, 1, 0.1]  # uncorrelated columns
    before = project(X).points
    for stretch in [1, 1, 1], [1, 3, 1], [1, 9, 1], [-1, 30, 1]:
        after = project(X * stretch, like=before).points
        assert min(np.corrcoef(after[:, j], before[:, j])[0, 1] for j in (0, 1)) > 0.999


def test_an_assignment_on_her_table_takes_k_from_the_labels_and_an_earlier_one_keeps_its_own():
    work = linklab.Work(linklab.load_dataset("iris").table.frame, {"class": "label"}).workspace
    assert work.settings.k == "auto"
    assert Assignment.of(work, BRIEF).workspace().settings.k == 3
    earlier = Assignment.of(work, BRIEF, "0123456789")
    for again in (
        open_assignment(assignment_file(earlier, for_marking=True)),
        assignment_from_recipe(
            assignment_recipe(earlier), linklab.load_dataset, [], [work.dataset]
        ),
    ):
        assert (again.id, again.start.settings.k) == ("0123456789", "auto")
    work.apply(Configure({"k": 4}))
    assert Assignment.of(work, BRIEF).start.settings.k == 4
