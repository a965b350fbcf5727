"""All that takes further fits to say about her answers. It is found one short step at a time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from linklab.data.maps.projection import drawn_rows
from linklab.guidance.answers import Answer, Example
from linklab.results.advise.checking import Check, check
from linklab.results.advise.doubts import Doubt, ranked_doubts
from linklab.results.advise.effects import effect_of
from linklab.results.advise.next_step import NextStep, next_step
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.memory_needs import fit_bytes

# Unasked, effects are found for the newest pairs and the most doubted answers, and for so long.
NEWEST = 40
MOST_DOUBTED = 5
UNASKED_SECONDS = 5.0
MOST_RINGED = 1000
# Larger tables are reviewed only if she asks. Under a paper's method, the judge doubles their memory.
MOST_ROWS = 100_000
MOST_ROWS_FOR_A_JUDGE = 20_000

Step = Callable[[Progress], None]


class ShownEffect(NamedTuple):
    n_moved: int
    ringed: list[int]
    """Some of those rows, if they are many."""
    ari_gain: float | None


@dataclass
class Review:
    """Of one state. It holds no fit. One thread fills it in while others read it."""

    check: Check | None = None
    step: NextStep | None = None
    doubts: list[Doubt] | None = None
    effects: dict[Answer, ShownEffect] = field(default_factory=dict)
    seconds: float = 0.0
    """Of processor time, spent on effects."""

    @property
    def doubted_examples(self) -> list[Doubt]:
        found = [each for each in self.doubts or () if isinstance(each.answer, Example)]
        return found[:MOST_DOUBTED]

    def next_piece(self, analysis: Analysis, wanted: Sequence[Answer] = ()) -> Step | None:
        """What to do now, if anything. The `wanted` answers and the last pair come before others."""
        if self.check is None:
            return partial(self._find_check, analysis)
        if self.step is None:
            return partial(self._find_step, analysis, self.check)
        if answer := self._first_unknown([*wanted, *analysis.guidance.pairs[-1:]]):
            return partial(self._find_effect, analysis, answer)
        if self.doubts is None:
            return partial(self._find_doubts, analysis)
        doubted = [each.answer for each in self.doubts[:MOST_DOUBTED] + self.doubted_examples]
        answer = self._first_unknown([*analysis.guidance.pairs[-NEWEST:][::-1], *doubted])
        if answer and self.seconds < UNASKED_SECONDS:
            return partial(self._find_effect, analysis, answer)
        return None

    def _first_unknown(self, answers: Sequence[Answer]) -> Answer | None:
        return next((answer for answer in answers if answer not in self.effects), None)

    def _find_check(self, analysis: Analysis, progress: Progress) -> None:
        self.check = check(analysis, progress)

    def _find_step(self, analysis: Analysis, found: Check, _: Progress) -> None:
        self.step = next_step(analysis, found)

    def _find_doubts(self, analysis: Analysis, progress: Progress) -> None:
        self.doubts = ranked_doubts(analysis, progress)

    def _find_effect(self, analysis: Analysis, answer: Answer, _: Progress) -> None:
        began = time.thread_time()
        rows, gain = effect_of(analysis, answer)
        self.seconds += time.thread_time() - began
        drawn = np.intersect1d(rows, drawn_rows(len(analysis.dataset)))
        ringed = drawn[:: 1 + len(drawn) // MOST_RINGED].tolist()
        # A new dict, since a reader may be going through the old one.
        self.effects = self.effects | {answer: ShownEffect(len(rows), ringed, gain)}


def is_costly(analysis: Analysis) -> bool:
    most = MOST_ROWS if analysis.method.knows_groups else MOST_ROWS_FOR_A_JUDGE
    return len(analysis.dataset) > most


def review_bytes(analysis: Analysis) -> int:
    """The peak of its costliest fit. The judge is cheap once she or a classmate has it."""
    shape, settings = analysis.dataset.X.shape, analysis.settings
    is_warm = "AutoCluster" in analysis.earlier_models
    judge = fit_bytes(shape, replace(settings, method="auto"), is_warm=is_warm)
    n_linked = len(analysis.guidance.answered_rows)
    return max(judge, fit_bytes(shape, settings, n_linked, is_warm=is_warm))
