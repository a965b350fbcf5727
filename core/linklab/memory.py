"""What a workspace remembers between clicks: each step's last result, and the clusters last shown."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import numpy as np

from linklab.arrays import Ints
from linklab.measures.agreement import renumber_like

Value = TypeVar("Value")


class Memory:
    def __init__(self) -> None:
        self._results: dict[Hashable, tuple[object, Any]] = {}
        self.shown_labels: Ints | None = None
        """−1 for a row whose cluster is not known."""
        self._shown_pairs: tuple[object, ...] = ()

    def holds(self, step: Hashable, inputs: object) -> bool:
        known = self._results.get(step)
        return known is not None and known[0] == inputs

    def recall(self, step: Hashable, inputs: object, compute: Callable[[], Value]) -> Value:
        """The step's last result, unless its inputs have changed."""
        known = self._results.get(step)
        if known is None or known[0] != inputs:
            self._results[step] = known = inputs, compute()
        return cast(Value, known[1])

    def forget_results(self) -> None:
        self._results.clear()

    def numbered(self, labels: Ints) -> Ints:
        """The labels, with each cluster keeping the number (and colour) that it was last shown with."""
        return labels if self.shown_labels is None else renumber_like(labels, self.shown_labels)

    def movements(self, inputs: object) -> dict[int, int]:
        """For the n-th pair, how many rows changed cluster when it was added."""
        return self.recall("movements", inputs, dict)

    def note_shown(self, labels: Ints, pairs: tuple[object, ...], inputs: object) -> None:
        """The movements start anew with other `inputs`, or when pairs change or come in bulk."""
        movements, before, earlier = self.movements(inputs), self.shown_labels, self._shown_pairs
        n_added, n_common = len(pairs) - len(earlier), min(len(pairs), len(earlier))
        if not pairs or n_added > 1 or pairs[:n_common] != earlier[:n_common]:
            movements.clear()
        elif n_added == 1 and before is not None and before.min() >= 0:
            movements[len(pairs)] = int(np.count_nonzero(labels != before))
        self.shown_labels, self._shown_pairs = labels, pairs
