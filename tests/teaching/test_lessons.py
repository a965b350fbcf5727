from pathlib import Path

from linklab.teaching import demonstrations
from linklab.teaching.lessons import GOOD_ARI
from linklab.teaching.notebook import Notebook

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
