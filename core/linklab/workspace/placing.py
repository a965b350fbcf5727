"""What put each row in its cluster: the model, or something that she said."""

import numpy as np

from linklab.arrays import Ints
from linklab.guidance.settling import holds
from linklab.measures.agreement import renumber_like
from linklab.workspace.analysis import Analysis

PLACERS = ("model", "pair", "condition", "lock", "hand", "example")
"""Where several apply, the later one is named."""
BY_MODEL = PLACERS.index("model")


def placers(analysis: Analysis) -> Ints:
    """For each row, a place in PLACERS."""
    found = np.full(len(analysis.labels), BY_MODEL)
    found[_moved_by_pairs(analysis)] = PLACERS.index("pair")
    groups = analysis.guidance.groups
    closing = np.array([PLACERS.index("condition" if g.where else "lock") for g in groups], int)
    is_member = analysis.members >= 0
    found[is_member] = closing[analysis.members[is_member]]
    for group in groups:
        found[list(group.placed)] = PLACERS.index("hand")
        found[list(group.examples)] = PLACERS.index("example")
    return found


def _moved_by_pairs(analysis: Analysis) -> Ints:
    """A pair that only agrees with where its rows were has not placed them."""
    pairs, same = analysis.guidance.stacked
    rows = np.unique(pairs[holds(analysis.labels, pairs, same)])
    if not len(rows):
        return rows
    before = analysis.start.labels if analysis.start else analysis.unguided_labels
    return np.asarray(rows[renumber_like(before, analysis.labels)[rows] != analysis.labels[rows]])
