"""AutoCluster as a second opinion, whatever the method."""

from typing import Any

from linklab.guidance.answers import Answer, Pair
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose


def pair_doubts(analysis: Analysis) -> dict[Answer, float]:
    """From 0 to 1, the most doubtful first."""
    from linklab.auto.check.answers import check_pairs

    if not analysis.guidance.pairs:
        return {}
    table = check_pairs(
        judge(analysis), analysis.X, *analysis.guidance.links, groups=analysis.example_rows
    )
    return {Pair(a, b, kind): doubt for a, b, kind, doubt, _ in table.itertuples(index=False)}


def judge(analysis: Analysis) -> Any:
    """An AutoCluster that is prepared for the data, whatever the method."""
    return analysis.variant(Purpose.TRIAL, method="auto").baseline.model
