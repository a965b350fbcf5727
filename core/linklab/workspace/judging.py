"""AutoCluster as a second opinion, whatever the method."""

from typing import Any

from linklab.guidance.answers import Answer, Example, Pair
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose


def doubted_answers(analysis: Analysis) -> list[Answer]:
    """Those that hold on show, but that the method did not learn from."""
    guidance, fit = analysis.guidance, analysis.fit
    rows = [row for row in map(int, fit.doubted) if row in guidance.group_of]
    doubted: list[Answer] = [Example(row, guidance.group_of[row]) for row in rows]
    if ends := {(min(pair), max(pair)) for pair in fit.doubted_pairs}:
        labels = analysis.labels
        doubted += [
            pair
            for pair in guidance.pairs
            if pair[:2] in ends and (labels[pair.a] == labels[pair.b]) == (pair.kind == "must")
        ]
    return doubted


def pair_doubts(analysis: Analysis, progress: Progress = lambda _: None) -> dict[Answer, float]:
    """From 0 to 1, the most doubtful first."""
    from linklab.auto.check.answers import check_pairs

    if not analysis.guidance.pairs:
        return {}
    table = check_pairs(
        judge(analysis),
        analysis.X,
        *analysis.guidance.links,
        groups=analysis.example_rows,
        progress=progress,
    )
    return {Pair(a, b, kind): doubt for a, b, kind, doubt, _ in table.itertuples(index=False)}


def judge(analysis: Analysis) -> Any:
    """An AutoCluster that is prepared for the data, whatever the method."""
    return analysis.variant(Purpose.TRIAL, method="auto").baseline.model
