"""Undo and redo."""

from collections.abc import Iterable
from typing import NamedTuple

from linklab.workspace.state import State

MOST_STEPS = 200
# With very many answers, fewer steps are kept.
MOST_ANSWERS_HELD = 1_000_000
REPLACED_KEPT = 5


class Step(NamedTuple):
    state: State
    was_replaced: bool
    """A trial, a link or a file took its place, and not an edit."""


class History:
    def __init__(self, replaced: Iterable[State] = ()) -> None:
        self._past = [Step(state, was_replaced=True) for state in replaced]
        self._future: list[Step] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def replaced(self) -> list[State]:
        """The latest work that was replaced, oldest first. Of all steps, only these outlive a refresh."""
        states = [state for state, was_replaced in self._past if was_replaced]
        return [state for state in states if state.says_anything][-REPLACED_KEPT:]

    def record(self, state: State, *, was_replaced: bool = False) -> None:
        room = MOST_ANSWERS_HELD // (state.guidance.n_answers + 1)
        kept = max(1, min(MOST_STEPS - 1, room))
        self._past = [*self._past[-kept:], Step(state, was_replaced)]
        self._future = []

    def undo(self, present: State) -> State:
        return _move(self._past, self._future, present)

    def redo(self, present: State) -> State:
        return _move(self._future, self._past, present)


def _move(source: list[Step], target: list[Step], present: State) -> State:
    if not source:
        return present
    step = source.pop()
    target.append(Step(present, step.was_replaced))
    return step.state
