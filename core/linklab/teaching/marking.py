"""Marks, computed from the answers alone. One cache serves the class, so each hand-in costs one fit."""

import copy
import logging
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linklab.arrays import Ints
from linklab.data import vectors
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.guidance.answers import Answer, Example
from linklab.guidance.guidance import Guidance
from linklab.measures.agreement import agreement_of_codes
from linklab.measures.coherence import EXACT_COMBINATIONS, measure_overlaps
from linklab.measures.informativeness import informativeness
from linklab.teaching.assignment import Brief
from linklab.teaching.handin import HandIn, Unmarked
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Cache
from linklab.workspace.judging import judge
from linklab.workspace.state import State
from linklab.workspace.workspace import Workspace

SCORES = ["informativeness", "coherence", "forecast", "ARI"]
COUNTS = ["answers used", "wrong answers", "lessons done"]
COLUMNS = ["name", *COUNTS[:2], *SCORES, "goal met", "lessons done", "remark", "counts"]


@dataclass(frozen=True, eq=False)
class Mark:
    """What is undefined, or needs labels that there are not, is NaN or None."""

    handin: HandIn
    labels: Ints
    wrong: list[Answer] | None
    informativeness: float
    coherence: float
    forecast: float
    ari: float
    gain: float
    """The change in ARI from the same settings without answers."""
    goal_met: bool | None
    remark: str

    @property
    def guidance(self) -> Guidance:
        return self.handin.state.guidance


Line = Mark | Unmarked


class Marker:
    def __init__(self, dataset: Dataset, truth: Ints | None, brief: Brief | None = None) -> None:
        self.dataset, self.truth, self.brief = dataset, truth, brief
        self._cache = Cache()
        self._marks: list[Mark] = []

    def analyse(self, state: State) -> Analysis:
        vectors.fill(self.dataset.table, state.schema)
        workspace = Workspace(self.dataset, state)
        workspace.cache = self._cache
        return workspace.analyse()

    def ari(self, labels: Ints) -> float:
        if self.truth is None:
            return math.nan
        known = self.truth >= 0
        return agreement_of_codes(self.truth[known], labels[known]).ari

    def mark_all(self, handins: Sequence[HandIn]) -> tuple[list[Mark], list[str]]:
        """The marks, and why any hand-in has none."""
        lines = self.mark_lines(handins)
        marks = [line for line in lines if isinstance(line, Mark)]
        return marks, [line.note for line in lines if isinstance(line, Unmarked)]

    def mark_lines(self, given: Sequence[HandIn | Unmarked]) -> list[Line]:
        """One for each, in order. The marks of the last call are not computed again."""
        lines = [each if isinstance(each, Unmarked) else self._line(each) for each in given]
        self._marks = [line for line in lines if isinstance(line, Mark)]
        return lines

    def _line(self, handin: HandIn) -> Line:
        known = next((mark for mark in self._marks if mark.handin == handin), None)
        try:
            return known or self.mark(handin)
        except InputError as error:
            reason = error.problem
        except Exception:  # what is unlocked can hold anything, and the others must be marked
            logging.getLogger("linklab").exception("A hand-in could not be marked")
            reason = "Ask for it again."
        return Unmarked(handin.name, f"The work of {handin.name} could not be marked. {reason}")

    def mark(self, handin: HandIn) -> Mark:
        analysis = self.analyse(handin.state)
        return replace(self.mark_fitted(handin, analysis), forecast=_forecast(analysis))

    def mark_fitted(self, handin: HandIn, analysis: Analysis) -> Mark:
        """From the server's own analysis of it. It has no forecast, which would take another fit."""
        guidance, before = analysis.guidance, analysis.unguided_labels
        must, cannot = guidance.scored_links
        ari, remark, goal_met = self.ari(analysis.labels), "", None
        if analysis.failure:
            remark = f"The method could not use the answers. {analysis.failure.problem}"
        if self.brief:
            if guidance.n_answers > self.brief.most_answers:
                remark = f"More answers than the {self.brief.most_answers} allowed."
            goal_met = self.brief.is_reached_by(ari) and not remark
        return Mark(
            handin,
            analysis.labels,
            None if self.truth is None else wrong_answers(guidance, self.truth),
            informativeness(before, must, cannot),
            measure_overlaps(analysis.X, must, cannot, EXACT_COMBINATIONS, 0).coherence,
            math.nan,
            ari,
            ari - self.ari(before),
            goal_met,
            remark,
        )


def _forecast(analysis: Analysis) -> float:
    from linklab.auto.check.forecast import forecast_gain

    if analysis.method.knows_groups:  # Automatic cannot judge itself
        return math.nan
    return forecast_gain(
        analysis.X,
        analysis.unguided_labels,
        analysis.labels,
        *analysis.guidance.links,
        judge=copy.copy(judge(analysis)),  # the cached one stays as it is, and warm, for the next
        groups=analysis.example_rows,
    )


def wrong_answers(guidance: Guidance, truth: Ints) -> list[Answer]:
    """Names are free, so each group is read as the label that suits the student best, one to one."""
    from scipy.optimize import linear_sum_assignment

    wrong: list[Answer] = []
    for pair in guidance.pairs:
        first, second = truth[pair.a], truth[pair.b]
        if min(first, second) >= 0 and (first == second) != (pair.kind == "must"):
            wrong.append(pair)
    known = [[row for row in group.given if truth[row] >= 0] for group in guidance.groups]
    if not known:
        return wrong
    votes = np.array([np.bincount(truth[rows], minlength=truth.max() + 1) for rows in known])
    groups, labels = linear_sum_assignment(votes, maximize=True)
    meant = dict(zip(groups.tolist(), labels.tolist(), strict=True))
    for index, (group, rows) in enumerate(zip(guidance.groups, known, strict=True)):
        wrong += [Example(row, group.name) for row in rows if truth[row] != meant.get(index)]
    return wrong


def marks_table(lines: Sequence[Line], superseded: Collection[str] = ()) -> pd.DataFrame:
    """`superseded` names the hand-ins for which another of the same person counts."""
    table = pd.DataFrame([_cells(line, superseded) for line in lines], columns=COLUMNS)
    table[COUNTS] = table[COUNTS].astype("Int64")
    table[SCORES] = table[SCORES].astype(float).round(3) + 0.0  # adding 0 turns −0 into 0
    return table


def _cells(line: Line, superseded: Collection[str]) -> dict[str, object]:
    if isinstance(line, Unmarked):
        remark = f"Not marked. {line.note}"
        return {"name": line.name, "goal met": "", "remark": remark, "counts": "no"}
    words = {True: "yes", False: "no", None: ""}
    return {
        "name": line.handin.name,
        "answers used": line.guidance.n_answers,
        "wrong answers": None if line.wrong is None else len(line.wrong),
        "informativeness": line.informativeness,
        "coherence": line.coherence,
        "forecast": line.forecast,
        "ARI": line.ari,
        "goal met": words[line.goal_met],
        "lessons done": len(line.handin.lessons),
        "remark": line.remark,
        "counts": words[line.handin.name not in superseded],
    }
