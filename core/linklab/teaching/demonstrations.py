"""The small experiments that lessons 3 and 7 show."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.guidance.answers import Pair, as_pair_list
from linklab.guidance.sampling import sample_pairs
from linklab.measures.coherence import overlap_matrix
from linklab.teaching.lessons import GOOD_ARI, workspace_for
from linklab.teaching.marking import Marker
from linklab.teaching.rehearsal import asked_pairs, random_pairs
from linklab.workspace.commands.other_work import TryOut

COHERENCE_SETS = 300
QUESTIONS = 15
RANDOM_RUNS = 20


class ClusteredSet(NamedTuple):
    pairs: list[Pair]
    overlap: float
    labels: Ints
    ari: float


class CoherenceTrial(NamedTuple):
    points: Floats
    coherent: list[ClusteredSet]
    clashing: list[ClusteredSet]

    @property
    def examples(self) -> tuple[ClusteredSet, ClusteredSet]:
        """Picked to suit the idea: a clashing set that fails, and a coherent one that works."""
        failed = max(self.clashing, key=lambda each: (each.ari < GOOD_ARI, each.overlap))
        return failed, max(self.coherent, key=lambda each: each.ari)

    @property
    def shares_solved(self) -> tuple[float, float]:
        """Of the clashing sets, and of the coherent ones."""
        clashing, coherent = (
            float(np.mean([each.ari >= GOOD_ARI for each in sets]))
            for sets in (self.clashing, self.coherent)
        )
        return clashing, coherent


def coherence_trial() -> CoherenceTrial:
    """Random sets of one true must-link and one true cannot-link, under a learned distance."""
    work = workspace_for("3")
    X, truth = work.dataset.X, work.dataset.complete_labels
    assert truth is not None
    marker, trial = Marker(work.dataset, truth), CoherenceTrial(X, [], [])
    for seed in range(COHERENCE_SETS):
        must, cannot = sample_pairs(truth, n_must=1, n_cannot=1, random_state=seed)
        work.apply(TryOut(pairs := as_pair_list(must, cannot)))
        labels, overlap = work.analyse().labels, float(overlap_matrix(X, must, cannot)[0, 0])
        sets = trial.clashing if overlap else trial.coherent
        sets.append(ClusteredSet(pairs, overlap, labels, marker.ari(labels)))
    return trial


class QuestionTrial(NamedTuple):
    questions: dict[str, list[Pair]]
    """With their true answers, for "random" and for "doubtful"."""
    curves: dict[str, Floats]
    """The ARI before the first of them, and after each."""
    random_ends: Floats
    """The last ARI of other runs of random questions."""


def question_trial() -> QuestionTrial:
    work = workspace_for("7")
    truth = work.dataset.complete_labels
    assert truth is not None
    marker = Marker(work.dataset, truth)
    doubtful = list(islice(asked_pairs(marker, work.state, truth), QUESTIONS))

    def ari(pairs: list[Pair]) -> float:
        work.apply(TryOut(pairs))
        return marker.ari(work.analyse().labels)

    runs = [random_pairs(truth, QUESTIONS, seed) for seed in range(RANDOM_RUNS)]
    ends = np.array([ari(run) for run in runs])
    # The run on show is the middle one, so it is neither lucky nor unlucky.
    typical = runs[np.argsort(ends, kind="stable")[RANDOM_RUNS // 2]]
    shuffled = [typical[i] for i in np.random.default_rng(0).permutation(QUESTIONS)]
    questions = {"random": shuffled, "doubtful": doubtful}
    curves = {
        way: np.array([ari(pairs[:n]) for n in range(QUESTIONS + 1)])
        for way, pairs in questions.items()
    }
    return QuestionTrial(questions, curves, ends)
