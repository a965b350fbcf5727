import numpy as np
import pytest

from tests.support.tables import read
from tests.support.work import locked_rows

import linklab
from linklab.guidance.answers import Example, Pair
from linklab.results.advise import asking, progress
from linklab.results.advise.curves import learning_curves
from linklab.results.advise.doubts import ranked_doubts
from linklab.results.advise.effects import effect_of
from linklab.results.describe.comparing import comparison, rest_of_row
from linklab.workspace.commands.answering import Confirm, Say, Skip
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.commands.regrouping import Lock
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace

IRIS = linklab.load_dataset("iris")


def test_suggested_questions_beat_random_ones():
    work = Workspace(IRIS)
    work.apply(Configure({"method": "auto"}))
    suggested, random = learning_curves(work.analyse(), 25, lambda share: None).values()
    assert suggested[0] == pytest.approx(random[0])
    assert suggested[-1] > random[-1] + 0.03


def test_each_answers_effect_is_counted():
    work = Workspace(IRIS)

    def show():
        work.mark_shown(analysis := work.analyse())
        return analysis, work.shown.movements

    before = show()[0].labels
    work.apply(Say([Pair(0, 120, "must")]))
    after, moved = show()
    assert moved == (np.count_nonzero(before != after.labels),)
    assert len(effect_of(after, Pair(0, 120, "must")).rows) == len(Scores(after).moved_rows) > 0
    work.apply(TryOut([Pair(0, 120, "cannot")]))
    assert show()[1] == ()
    work.apply(Say([Pair(1, 121, "must")]))
    assert len(show()[1]) == 1
    work.apply(Configure({"k": 5}))
    assert show()[1] == ()


@pytest.mark.parametrize("method", ["auto", "mpck"])
def test_which_group_questions_find_and_learn_the_species(method):
    work = Workspace(IRIS)
    work.apply(Configure({"method": method, "k": "auto", "scaling": "standard"}))
    for _ in range(20):
        question = asking.next_row(work.analyse())
        assert question.row not in work.guidance.group_of
        assert all(work.guidance.group_of[row] == name for row, name in question.offers)
        work.apply(Say([Example(question.row, IRIS.y[question.row])]))
    assert sorted(work.analyse().cluster_names) == sorted(set(IRIS.y))
    assert Scores(work.analyse()).accuracy[1].ari > 0.8


def test_skipped_and_locked_rows_are_not_asked_about():
    work = Workspace(IRIS)
    work.apply(Lock(1))
    closed = set(locked_rows(work.guidance.groups[0]))
    for _ in range(5):
        analysis = work.analyse()
        rows = {asking.next_row(analysis).row, asking.random_row(analysis).row}
        assert not closed & rows
        for row in rows:
            work.apply(Skip([row]))
        closed |= rows


def test_an_answer_counts_as_guessed_only_if_the_clusters_gave_it_before():
    work = Workspace(IRIS)
    work.apply(Say([Pair(0, 1, "must")]))
    work.apply(Say([Pair(2, 3, "cannot")]))
    work.apply(Say([Example(7, "Small")]))  # a new name is no test
    work.apply(Say([Example(8, "small")], asked="check"))
    assert (work.state.guesses, len(work.state.spot_checks)) == ((True, False), 1)


def test_the_spot_checks_interval_is_wilsons():
    assert progress.accuracy((True,) * 18 + (False,) * 2) == pytest.approx(
        (0.9, 0.699, 0.972), abs=1e-3
    )


def test_a_wrong_example_is_doubted_until_it_is_confirmed():
    work, wrong = Workspace(IRIS), Example(10, IRIS.y[100])
    work.apply(Say([*(Example(row, IRIS.y[row]) for row in range(0, 150, 7)), wrong]))
    first = ranked_doubts(work.analyse())[0]
    assert (first.answer, first.likelier) == (wrong, IRIS.y[0])
    work.apply(Confirm(wrong))
    assert wrong not in [each.answer for each in ranked_doubts(work.analyse())]


def test_a_question_shows_the_telling_columns_as_the_sheet_has_them():
    lines = [f"{i % 3},{i // 10 * 900 + i}.123456,n{i},{'ab'[i // 10]}" for i in range(20)]
    roles = {"note": "shown", "class": "label"}
    work = Workspace(read("noise,income,note,class\n" + "\n".join(lines), schema={"roles": roles}))
    work.apply(
        Say([Example(0, "Low"), Example(1, "Low"), Example(18, "High"), Example(19, "High")])
    )
    compared = comparison(work.analyse(), [3, 12])
    assert compared[0] == ("income", ["3.123", "912.1"], [False, True], False)
    assert rest_of_row(work.dataset, 3, compared) == [("note", "n3")]
