"""The last result of each step, so that a click recomputes only what it changed."""

import threading
import time
import weakref
from collections.abc import Callable, Hashable
from enum import Enum, auto
from functools import partial
from typing import Any, Generic, TypeVar, cast

from linklab.runtime.budget import BUDGET
from linklab.runtime.memory import array_bytes

Value = TypeVar("Value")

SMALL_BYTES = 100_000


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

    def __init__(self, lean: Callable[[Value], Value] | None = None) -> None:
        self.lean = lean
        """For a result that is slow to make: gives the part of it that is worth its memory."""


class _Entry:
    def __init__(self, inputs: object, *, is_shared: bool = False) -> None:
        self.inputs, self.is_shared, self.is_made = inputs, is_shared, False
        self.value: Any = None
        self._making = threading.RLock()

    def make(self, compute: Callable[[], object]) -> None:
        """Of a class that asks at the same moment, one computes and the rest wait."""
        with self._making:
            if not self.is_made:
                self.value, self.is_made = compute(), True


# An entry lasts for as long as some cache holds it.
_shared: weakref.WeakValueDictionary[Hashable, _Entry] = weakref.WeakValueDictionary()
_sharing = threading.Lock()


class Cache:
    """The server's budget may clear it at any moment, from any thread."""

    def __init__(self) -> None:
        self._entries: dict[tuple[Key[Any], Hashable], _Entry] = {}
        self.last_used, self.is_lean = 0.0, True

    def has(self, key: Key[Value], part: Hashable = None) -> bool:
        """Whatever its inputs."""
        return (key, part) in self._entries

    def holds(self, key: Key[Value], inputs: object, part: Hashable = None) -> bool:
        entry = self._entries.get((key, part))
        return entry is not None and entry.inputs == inputs

    def recall(
        self,
        key: Key[Value],
        inputs: object,
        compute: Callable[[], Value],
        part: Hashable = None,
        *,
        shared: bool = False,
    ) -> Value:
        """The last result, unless its inputs have changed. Each `part` keeps one of its own.

        A `shared` result may come from another cache. Its inputs must be hashable.
        """
        self.last_used = time.monotonic()
        entry = self._entries.get((key, part))
        if entry is None or entry.inputs != inputs:
            self._entries.pop((key, part), None)  # or the old and the new would be held at once
            entry = _Entry(inputs, is_shared=shared)
            if shared:
                with _sharing:
                    entry = _shared.setdefault((key, inputs), entry)
            entry.make(compute)
            self._entries[key, part], self.is_lean = entry, False
            BUDGET.watch(self)
        return cast(Value, entry.value)

    def spare_bytes(self) -> int:
        return array_bytes([entry.value for entry in list(self._entries.values())])

    def shrink(self) -> None:
        """Drop what is large, hers alone, and quick to make again."""
        kept, self.is_lean = {}, True
        for (key, part), entry in list(self._entries.items()):
            if entry.is_shared or (not key.lean and array_bytes(entry.value) < SMALL_BYTES):
                kept[key, part] = entry
            elif key.lean:
                kept[key, part] = lean = _Entry(entry.inputs)
                lean.make(partial(key.lean, entry.value))
        self._entries = kept

    def clear(self) -> None:
        self._entries = {}


class SideCache(Cache):
    """For another thread. It reads what `main` holds, and never writes there."""

    def __init__(self) -> None:
        super().__init__()
        self._main: Callable[[], Cache | None] = lambda: None

    def follow(self, main: Cache) -> None:
        """Weakly, so that the results of data that was closed can go."""
        if main is not self._main():
            self.clear()
            self._main = weakref.ref(main)

    def lent(self, key: Key[Value], inputs: object, part: Hashable = None) -> Value | None:
        main = self._main()
        entry = main and main._entries.get((key, part))
        return cast(Value, entry.value) if entry and entry.inputs == inputs else None

    def recall(
        self,
        key: Key[Value],
        inputs: object,
        compute: Callable[[], Value],
        part: Hashable = None,
        *,
        shared: bool = False,
    ) -> Value:
        if (value := self.lent(key, inputs, part)) is not None:
            return value
        return super().recall(key, inputs, compute, part, shared=shared)
