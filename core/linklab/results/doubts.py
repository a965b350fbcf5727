"""The pairs that are most likely to be slips, and what hangs on each."""

from typing import NamedTuple

from linklab.measures.agreement import renumber_like
from linklab.pairs.pair import Pair
from linklab.workspace.analysis import Analysis
from linklab.workspace.cache import Key, Purpose
from linklab.workspace.conflicts import checked_pairs


class Doubt(NamedTuple):
    pair: Pair
    doubt: float
    rows_moved: int
    """If it were removed."""


DOUBTS = Key[list[Doubt]]()


def doubtful_pairs(analysis: Analysis, most: int) -> list[Doubt]:
    def compute() -> list[Doubt]:
        found, labels = [], analysis.fit.labels
        for a, b, kind, doubt, _ in checked_pairs(analysis).head(most).itertuples(index=False):
            pair = Pair(a, b, kind)
            without = analysis.variant(Purpose.TRIAL, analysis.guidance.with_pairs(remove=[pair]))
            moved = renumber_like(without.fit.labels, labels) != labels
            found.append(Doubt(pair, doubt, int(moved.sum())))
        return found

    inputs = analysis.features_key, analysis.settings, analysis.guidance, most
    return analysis.cache.recall(DOUBTS, inputs, compute)
