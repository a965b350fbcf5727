"""Whether asking well pays: the true labels answer suggested questions, and random ones."""

from collections.abc import Callable, Iterator

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.errors import InputError
from linklab.guidance.answers import Pair
from linklab.guidance.guidance import Guidance
from linklab.guidance.sampling import draw
from linklab.measures.agreement import agreement
from linklab.results.advise.asking import next_pair
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose

RANDOM_RUNS = 3

Asker = Callable[[Analysis], tuple[int, int] | None]


def learning_curves(analysis: Analysis, n_questions: int, progress: Progress) -> dict[str, Floats]:
    """The ARI after each answer. For random questions it is the mean of three runs."""
    truth = analysis.dataset.complete_labels
    if truth is None:
        raise InputError("This needs a true label in every row.")
    askers = [_at_random(truth, n_questions, seed) for seed in range(1, RANDOM_RUNS + 1)]
    scores = np.empty((1 + RANDOM_RUNS, n_questions + 1))
    for run, ask in enumerate([next_pair, *askers]):
        curve = _curve(analysis, truth, ask)
        for asked in range(n_questions + 1):
            progress((run + asked / (n_questions + 1)) / len(scores))
            scores[run, asked] = next(curve)
    return {"Suggested questions": scores[0], "Random questions": scores[1:].mean(axis=0)}


def _curve(analysis: Analysis, truth: Ints, ask: Asker) -> Iterator[float]:
    guidance = Guidance(preferences=analysis.guidance.preferences)
    while True:
        result = analysis.variant(Purpose.TRIAL, guidance)
        yield agreement(truth, result.labels).ari
        if question := ask(result):
            a, b = question
            guidance = guidance.with_answers(
                [Pair(a, b, "must" if truth[a] == truth[b] else "cannot")]
            )


def _at_random(truth: Ints, n_questions: int, seed: int) -> Asker:
    pairs = draw(truth, "pairs", n_questions, np.random.default_rng(seed), cap=True).tolist()
    return lambda _: pairs.pop() if pairs else None
