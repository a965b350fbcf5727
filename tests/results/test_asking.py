import numpy as np
import pytest

import linklab
from linklab.pairs.pair import Pair
from linklab.results.asking import movement
from linklab.results.curves import learning_curves
from linklab.results.doubts import doubtful_pairs
from linklab.workspace.editing import Workspace

IRIS = linklab.load_dataset("iris")


def test_suggested_questions_beat_random_ones():
    work = Workspace(IRIS)
    work.configure(method="auto")
    suggested, random = learning_curves(work.analyse(), 25, lambda share: None).values()
    assert suggested[0] == pytest.approx(random[0])
    assert suggested[-1] > random[-1] + 0.03


def test_each_answers_effect_is_counted():
    work = Workspace(IRIS)

    def show():
        work.mark_shown(analysis := work.analyse())
        return analysis, movement(work.shown)

    before = show()[0].labels
    work.add_pairs([Pair(0, 120, "must")])
    after, moved = show()
    assert moved == ([np.count_nonzero(before != after.labels)], False)
    assert doubtful_pairs(after, 1)[0].rows_moved == len(after.moved_rows) > 0
    work.try_out([Pair(0, 120, "cannot")])
    assert show()[1] == ([], False)
    work.add_pairs([Pair(1, 121, "must")])
    assert len(show()[1][0]) == 1
    work.configure(k=5)
    assert show()[1] == ([], False)
