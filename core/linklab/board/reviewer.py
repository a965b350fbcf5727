"""Reviews her answers in a thread, for as long as the browser keeps asking and nobody is clicking."""

import logging
import secrets
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Literal

from linklab.guidance.answers import Answer
from linklab.results.advise.review import Review, is_costly, review_bytes
from linklab.runtime.budget import BUDGET, OverBudgetError
from linklab.runtime.turns import TURNS
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import SideCache

# Then the thread goes to the next visitor. It also ends the work for a tab that has closed.
SPELL_SECONDS = 2.0

Status = Literal["working", "busy", "on demand", "failed", "done"]

_thread = ThreadPoolExecutor(1, "review")


class _GaveWayError(Exception):
    pass


class Reviewer:
    """Of one board. Between spells it holds no analysis, so the budget can free all that is large."""

    def __init__(self) -> None:
        self.tag = ""
        """Names what `review` is about. The browser shows a review only beside clusters of its tag."""
        self.review = Review()
        self._about: object = None
        self._cache = SideCache()
        self._spell: Future[None] | None = None
        self._stop = threading.Event()
        self._wanted: Sequence[Answer] = ()
        self._failed: Review | None = None
        self._is_busy = self._is_asked_for = False

    def turn_to(self, analysis: Analysis) -> None:
        """What was found about other answers or settings is forgotten."""
        state = analysis.state
        about = analysis.dataset.key, analysis.features_key, state.cluster_inputs, state.guesses
        if about != self._about:
            self.pause()
            self._about, self.tag, self.review = about, secrets.token_hex(6), Review()
            self._wanted, self._is_asked_for = (), False

    def pause(self) -> None:
        """A click has the processor to itself from the end of the fit under way."""
        self._stop.set()
        if self._spell:
            self._spell.cancel()

    def give_up(self) -> None:
        """Until there are other answers or settings."""
        self.pause()
        self._failed = self.review

    def status(self, analysis: Analysis) -> Status:
        if self._failed is self.review:
            return "failed"
        if is_costly(analysis) and not self._is_asked_for:
            return "on demand"
        if not self.review.next_piece(analysis, self._wanted):
            return "done"
        return "busy" if self._is_busy or TURNS.is_crowded else "working"

    def go_on(self, analysis: Analysis, wanted: Sequence[Answer], *, insists: bool) -> None:
        """It returns at once. The analysis is the one that it has turned to."""
        self._wanted, self._is_asked_for = wanted, self._is_asked_for or insists
        if self.status(analysis) not in ("working", "busy"):
            return
        if self._spell and not self._spell.done():
            self._is_busy = not self._spell.running()
            return
        self._cache.follow(analysis.cache)
        aside = replace(analysis, cache=self._cache)
        self._is_busy = (
            TURNS.has_line or TURNS.is_crowded or not BUDGET.is_ample(review_bytes(aside))
        )
        if not self._is_busy:
            self._stop = threading.Event()
            self._spell = _thread.submit(self._work, aside, self.review, self._stop)

    def _work(self, analysis: Analysis, review: Review, stop: threading.Event) -> None:
        def give_way(_: float) -> None:
            TURNS.wait_for_a_lull()
            if stop.is_set() or TURNS.has_line or TURNS.is_crowded:
                raise _GaveWayError

        began = time.monotonic()
        try:
            while piece := review.next_piece(analysis, self._wanted):
                give_way(0)
                piece(give_way)
                if time.monotonic() > began + SPELL_SECONDS:
                    return
        except (_GaveWayError, OverBudgetError):
            return  # the browser's next question takes it up again
        except Exception:
            logging.getLogger(__name__).exception("The answers could not be reviewed")
            self._failed = review
