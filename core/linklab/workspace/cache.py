"""The last result of each step, so that a click recomputes only what it changed."""

from collections.abc import Callable, Hashable
from enum import Enum, auto
from typing import Any, Generic, TypeVar, cast

Value = TypeVar("Value")


class Purpose(Enum):
    """Why a fit was made. Each purpose keeps its own, so that a side question evicts nothing shown."""

    SHOWN = auto()
    TRIAL = auto()
    CHOOSING_K = auto()
    UNGUIDED = auto()
    PAIRS_ONLY = auto()
    PREFERENCES_ONLY = auto()
    BOTH = auto()
    ALTERNATIVE = auto()
    JUDGE = auto()
    SCALED = auto()


class Key(Generic[Value]):
    """One kind of result. Each is a constant of the module that computes it."""


class Cache:
    def __init__(self) -> None:
        self._results: dict[tuple[Key[Any], Hashable], tuple[object, Any]] = {}

    def holds(self, key: Key[Value], inputs: object, part: Hashable = None) -> bool:
        known = self._results.get((key, part))
        return known is not None and known[0] == inputs

    def recall(
        self, key: Key[Value], inputs: object, compute: Callable[[], Value], part: Hashable = None
    ) -> Value:
        """The last result, unless its inputs have changed. Each `part` keeps one of its own."""
        known = self._results.get((key, part))
        if known is None or known[0] != inputs:
            self._results[key, part] = known = inputs, compute()
        return cast(Value, known[1])

    def clear(self) -> None:
        self._results.clear()
