"""Attribute order preferences (Definition 2): "this column matters more than that one"."""

import numbers
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.attributes import Attributes
from linklab.errors import InputError

PreferencesLike = Iterable[Sequence[Any]] | None

# Margins in words, as multiples of the mean weight 1/d, so that they mean the same for any d.
STRENGTHS = {"little": 0.4, "clearly": 1.0, "much": 2.0, "same": -0.1}
# With two or three columns, "much" would otherwise leave the others nothing.
LARGEST_WORDED_MARGIN = 0.75
NEVER_VARY = "Columns that never vary get no weight"


class Preference(NamedTuple):
    more: str
    less: str
    margin: float | str


@dataclass(frozen=True)
class Order:
    """Preferences as inequalities w[more] − w[less] ≥ margin. "same" makes two of them."""

    more: Ints
    less: Ints
    margins: Floats
    source: Ints
    """Which of the given preferences each inequality came from."""

    @classmethod
    def of(cls, preferences: PreferencesLike, attributes: Attributes, alpha: float = 1) -> "Order":
        rows = []
        for index, preference in enumerate(() if preferences is None else preferences):
            try:
                more, less, margin = checked_preference(preference, attributes)
            except InputError as error:
                raise InputError(f"Preference {preference!r} cannot be used: {error}.") from None
            if preference[2] == "same":
                # α is there to sharpen preferences, and would loosen this one.
                rows += [(more, less, margin, index), (less, more, margin, index)]
            else:
                rows.append((more, less, margin / alpha, index))  # Eq. 9
        table = np.array(rows, dtype=np.float64).reshape(-1, 4)
        more_, less_, source = table[:, [0, 1, 3]].astype(np.int64).T
        return cls(more_, less_, table[:, 2], source)

    def __len__(self) -> int:
        return len(self.margins)

    def among(self, kept: Bools) -> "Order":
        """The inequalities between kept attributes, renumbered."""
        used = kept[self.more] & kept[self.less]
        position = np.cumsum(kept) - 1
        more, less = position[self.more[used]], position[self.less[used]]
        return Order(more, less, self.margins[used], self.source[used])

    def shortfalls(self, weights: Floats) -> Floats:
        """ξ for each inequality."""
        return np.asarray(np.maximum(self.margins - weights[self.more] + weights[self.less], 0))

    def slack(self, weights: Floats) -> Floats:
        """ξ for each given preference, with the solver's rounding read as 0."""
        slack = np.bincount(self.source, self.shortfalls(weights)).astype(np.float64)
        return np.where(slack > 1e-7, slack, 0.0)

    def notes(self, attributes: Attributes, varies: Bools) -> list[str]:
        notes = []
        if not varies.all():
            constant = attributes.describe(np.flatnonzero(~varies))
            notes.append(constant_note(constant, len(self.among(varies)) < len(self)))
        if cycle := self._cycle():
            circle = " > ".join(str(attributes.names[index]) for index in cycle)
            notes.append(f"These preferences go in a circle, so not all can hold: {circle}.")
        return notes

    def _cycle(self) -> list[int]:
        """Attributes around a circle whose margins add up to more than 0, if one is found."""
        below: dict[int, dict[int, float]] = {}
        for more, less, margin in zip(
            self.more.tolist(), self.less.tolist(), self.margins, strict=True
        ):
            steps = below.setdefault(more, {})
            steps[less] = max(margin, steps.get(less, margin))
        for start in below:
            paths, seen = deque([[start]]), {start}
            while paths:
                path = paths.popleft()
                for step in below.get(path[-1], ()):
                    if step == start and sum(below[a][b] for a, b in pairwise([*path, step])) > 0:
                        return [*path, step]
                    if step not in seen:
                        seen.add(step)
                        paths.append([*path, step])
        return []


def margin_value(margin: object, n_attributes: int) -> float:
    if isinstance(margin, str) and margin in STRENGTHS:
        return min(STRENGTHS[margin] / n_attributes, LARGEST_WORDED_MARGIN)
    if (
        isinstance(margin, bool)
        or not isinstance(margin, numbers.Real)
        or not abs(float(margin)) <= 1
    ):
        words = ", ".join(map(repr, STRENGTHS))
        raise InputError(
            f"the margin is a number from -1 to 1 (weights sum to 1), or one of {words}"
        )
    return float(margin)


def ranking_margin(n_ranked: int, n_attributes: int) -> float | str:
    """A step between neighbours in a ranking that leaves half the weight free."""
    affordable = 1 / (n_ranked * (n_ranked - 1))
    return (
        "little"
        if margin_value("little", n_attributes) <= affordable
        else float(f"{affordable:.2g}")
    )


def checked_preference(preference: Any, attributes: Attributes) -> tuple[int, int, float]:
    if isinstance(preference, str) or not hasattr(preference, "__len__") or len(preference) != 3:
        raise InputError("write it as (more, less, margin)")
    more, less = attributes.find(preference[0]), attributes.find(preference[1])
    if more == less:
        raise InputError("it compares a column with itself")
    return more, less, margin_value(preference[2], len(attributes))


def constant_note(names: str, have_preferences: bool) -> str:
    ignored = ", and preferences about them are left out" if have_preferences else ""
    return f"{NEVER_VARY}{ignored}: {names}."
