"""One memory budget for the server. Until the server starts it, it refuses nothing.

What is in use is measured, and what work is about to need is estimated. To make room, results that
can be computed again are dropped, those that are quick to make first. Nothing else ever is.
"""

import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import Protocol, runtime_checkable

from linklab.errors import LimitError, Remedy
from linklab.runtime import memory
from linklab.runtime.memory import MB

# The rest is for what no estimate covers: pages, messages and small fits.
PLANNED_SHARE = 0.92
SMALL_BYTES = 8 * MB
AMPLE_BYTES = 200 * MB
IDLE_SERVER_BYTES = 370 * MB
LONG_WORK_SECONDS = 4.0
PATIENCE_SECONDS = 120.0
# Work that has ended holds its results for about this long, while its page is drawn.
DRAWING_SECONDS = 1.0
AT_WORK_SECONDS = 60.0


class OverBudgetError(LimitError):
    """Its remedies are settings."""


class BusyError(OverBudgetError):
    """It would fit, were the server not so full."""


class Holder(Protocol):
    """Of something that can be made again."""

    @property
    def last_used(self) -> float: ...

    def spare_bytes(self) -> int: ...

    def clear(self) -> None: ...


@runtime_checkable
class Shrinks(Protocol):
    """A holder that can let go of its cheaper part alone."""

    @property
    def is_lean(self) -> bool: ...

    def shrink(self) -> None: ...


class Budget:
    def __init__(self, measure: Callable[[], int] = memory.server_bytes) -> None:
        self.total: int | None = None
        self.gauges = [measure]
        """Each says what one process takes."""
        self._holders: weakref.WeakSet[Holder] = weakref.WeakSet()
        self._watching = threading.Lock()
        self._claims: dict[int, int] = {}
        """By thread."""
        self._last_end = 0, 0.0
        """The thread whose claim ended last, and when."""
        self._changed = threading.Condition()

    def watch(self, holder: Holder) -> None:
        if self.total is not None:
            with self._watching:
                self._holders.add(holder)

    def could_hold(self, need: int) -> bool:
        """Whether it would fit if nobody else were here."""
        if self.total is None or need <= SMALL_BYTES:
            return True
        return need <= PLANNED_SHARE * self.total - IDLE_SERVER_BYTES

    def is_ample(self, need: int) -> bool:
        """For work that can be left out: whether it would leave room for work that cannot."""
        return self.total is None or need <= SMALL_BYTES or self._fits(need + AMPLE_BYTES)

    def check(self, need: int, what: str, advice: str, remedies: Sequence[Remedy] = ()) -> None:
        if not self.could_hold(need):
            raise OverBudgetError(
                f"{what} would need about {need // MB:,} MB of memory, which is more than this "
                f"server has to spare. {advice}",
                remedies=remedies,
            )

    @contextmanager
    def reserve(
        self,
        need: int,
        what: str,
        advice: str = "Use a sample or fewer columns.",
        remedies: Sequence[Remedy] = (),
        patience: float = PATIENCE_SECONDS,
        *,
        can_wait: bool = False,
    ) -> Iterator[None]:
        """Around work that needs so many more bytes. It waits only if waiting can make room.

        What `can_wait` in a queue takes no slow result from anyone who is at work.
        """
        thread = threading.get_ident()
        outer = self._claims.get(thread, 0)
        if self.total is None or need <= max(SMALL_BYTES, outer):
            yield
            return
        self.check(need, what, advice, remedies)
        # Two threads that each waited with a claim in hand would wait for each other.
        if not self._claim(thread, need, 0 if outer else patience, can_wait):
            raise BusyError(
                f"{what} needs about {need // MB:,} MB of memory, and the server is too full just "
                f"now. Try again in a minute. {advice}",
                remedies=remedies,
            )
        try:
            yield
        finally:
            with self._changed:
                self._claims[thread] = outer
                if not outer:
                    del self._claims[thread]
                    self._last_end = thread, time.monotonic()
                self._changed.notify_all()

    def tidy(self) -> None:
        """Small work claims nothing, but what it leaves behind adds up."""
        with self._changed:
            if self.total is not None and not self._claims:
                self._make_room(0)

    def _claim(self, thread: int, need: int, patience: float, can_wait: bool) -> bool:
        deadline = time.monotonic() + patience
        with self._changed:
            while True:
                others = sum(self._claims.values()) - self._claims.get(thread, 0)
                if self._fits(need + others) or (not others and self._make_room(need, can_wait)):
                    break
                # Waiting for other work to end is cheaper than making anyone compute much again.
                resting = [each for each in self._by_age() if not _is_in_use(each)]
                if others and not can_wait and self._shrink(need + others, resting):
                    break
                left = deadline - time.monotonic()
                if not others:
                    whose, when = self._last_end
                    if left <= 0 or whose == thread or time.monotonic() > when + DRAWING_SECONDS:
                        return False
                    self._changed.wait(DRAWING_SECONDS)
                    continue
                if left > 0 and self._changed.wait(min(left, LONG_WORK_SECONDS)):
                    continue
                # Nothing has ended for a while, and one long fit must not hold up the class.
                if self._make_room(need + others, can_wait):
                    break
                if left <= 0:
                    return False
            self._claims[thread] = need
            return True

    def _shortfall(self, need: int) -> float:
        assert self.total is not None
        return sum(gauge() for gauge in self.gauges) + need - PLANNED_SHARE * self.total

    def _fits(self, need: int) -> bool:
        return self._shortfall(need) <= 0

    def _by_age(self) -> list[Holder]:
        with self._watching:
            return sorted(self._holders, key=lambda holder: holder.last_used)

    def _make_room(self, need: int, can_wait: bool = False) -> bool:
        if self._fits(need) or self._fits_after_all(need):
            return True
        holders = self._by_age()
        spared = [each for each in holders if can_wait and _is_at_work(each)]
        offered = (each for each in holders if not (each in spared and _is_lean(each)))
        totals = accumulate(each.spare_bytes() for each in offered)
        shortfall = self._shortfall(need)
        if need and not any(total >= shortfall for total in totals):
            return False  # a hopeless request must not cost everyone their results
        return (
            self._clear(need, [each for each in holders if not _is_at_work(each)])
            or self._shrink(need, holders)
            or self._clear(need, _by_next_use([each for each in holders if each not in spared]))
        )

    def _shrink(self, need: int, holders: list[Holder]) -> bool:
        for holder in holders:
            if isinstance(holder, Shrinks) and not holder.is_lean:
                holder.shrink()
                if self._fits_after_all(need):
                    return True
        return False

    def _clear(self, need: int, holders: list[Holder]) -> bool:
        for holder in holders:
            if holder.spare_bytes():
                holder.clear()
                if self._fits_after_all(need):
                    return True
        return False

    def _fits_after_all(self, need: int) -> bool:
        memory.hand_back()
        return self._fits(need)


def _is_at_work(holder: Holder) -> bool:
    return time.monotonic() - holder.last_used < AT_WORK_SECONDS


def _is_in_use(holder: Holder) -> bool:
    return time.monotonic() - holder.last_used < DRAWING_SECONDS


def _is_lean(holder: Holder) -> bool:
    return isinstance(holder, Shrinks) and holder.is_lean


def _by_next_use(holders: list[Holder]) -> list[Holder]:
    """The last used first, but for those that are in use this moment.

    People at work take turns, so whoever has waited longest is the next to click. Dropping her results
    would have each click drop those of the next.
    """
    return sorted(holders, key=lambda each: (_is_in_use(each), -each.last_used))


BUDGET = Budget()
