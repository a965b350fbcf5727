"""Undo and redo. A refresh keeps only the steps that hold something the present state lacks."""

import secrets
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from linklab.workspace.journal import Journal
from linklab.workspace.state import State

MOST_STEPS = 200
# With very many answers, fewer steps are kept.
MOST_ANSWERS_HELD = 1_000_000
REPLACED_KEPT = 5


class UndoStep(NamedTuple):
    state: State
    anchors: Sequence[int | None] = ()
    """If the state was shown, what gives its clusters the same numbers and colours again."""
    journal: Journal | None = None
    was_replaced: bool = False
    """A trial, a link or a file took its place, and not an edit."""
    took_away: bool = False
    """The edit after it removed something."""


class History:
    def __init__(self, replaced: Iterable[State] = ()) -> None:
        self._past = [UndoStep(state, was_replaced=True) for state in replaced]
        self._future: list[UndoStep] = []
        self.elsewhere: State | None = None
        """Other work on this data that a second tab has open. The tabs share one store."""
        self.branch = ""
        """It changes when other work replaces this, lest a second tab take that for an edit."""
        self._last_trial: State | None = None

    def __copy__(self) -> "History":
        other = History()
        vars(other).update(vars(self), _past=list(self._past), _future=list(self._future))
        return other

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def lasting(self) -> list[State]:
        """What is to outlive a refresh, with the first for Undo last."""
        states = [step.state for step in self._past[:-1] if step.was_replaced]
        states += [self.elsewhere] if self.elsewhere else []
        states += [step.state for step in self._past[-1:] if step.was_replaced or step.took_away]
        states += self._other_work_ahead()
        return [state for state in states if state.says_anything][-REPLACED_KEPT:]

    def record(self, left: UndoStep) -> None:
        room = MOST_ANSWERS_HELD // (left.state.guidance.n_answers + 1)
        kept = max(1, min(MOST_STEPS - 1, room))
        old, recent = self._past[:-kept], self._past[-kept:]
        old = [step for step in old if step.was_replaced][-REPLACED_KEPT:]
        # A new edit ends Redo, but not the work on a link or file that was undone.
        ahead = [
            UndoStep(each, was_replaced=True)
            for each in self._other_work_ahead()
            if each.says_anything
        ]
        self._past = [*old, *recent, *ahead, left]
        self._future = []

    def record_trial(self, left: UndoStep, trial: State) -> None:
        """However many trials are looked at in a row, one undo leads back to the person's own work."""
        if left.state is not self._last_trial:
            self.record(left._replace(was_replaced=True))
        self._last_trial = trial
        self.start_branch()

    def start_branch(self) -> None:
        self.branch = secrets.token_hex(4)

    def undo(self, present: UndoStep) -> UndoStep:
        return _move(self._past, self._future, present)

    def redo(self, present: UndoStep) -> UndoStep:
        return _move(self._future, self._past, present)

    def _other_work_ahead(self) -> list[State]:
        """The latest state of each piece of work that Redo leads to, other than the present one."""
        latest: list[State] = []
        for step in reversed(self._future):
            if step.was_replaced:
                latest.append(step.state)
            elif latest:
                latest[-1] = step.state
        return latest


def _move(source: list[UndoStep], target: list[UndoStep], present: UndoStep) -> UndoStep:
    if not source:
        return present
    step = source.pop()
    target.append(
        step._replace(state=present.state, anchors=present.anchors, journal=present.journal)
    )
    return step
