"""What one answer does: the clusters are found again without it, as if she had deleted it."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.guidance.answers import Answer
from linklab.measures.agreement import agreement_of_codes, renumber_like
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose


class Effect(NamedTuple):
    rows: Ints
    """Those that would be in another cluster without it."""
    ari_gain: float | None
    """The ARI with it, less that without it. None without true labels."""


def effect_of(analysis: Analysis, answer: Answer) -> Effect:
    """It costs one fit."""
    others = analysis.guidance.with_answers(remove=[answer])
    labels, without = analysis.labels, analysis.variant(Purpose.TRIAL, others).labels
    rows = np.flatnonzero(renumber_like(without, labels) != labels)
    if (truth := analysis.dataset.label_codes) is None:
        return Effect(rows, None)
    known = truth >= 0
    now, then = (agreement_of_codes(truth[known], each[known]).ari for each in (labels, without))
    return Effect(rows, float(now - then) if len(rows) else 0.0)
