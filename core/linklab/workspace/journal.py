"""Her steps as the calls of `Work` that would take them, for `code()`. Writing one down fits nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linklab.data.dataset import Dataset
from linklab.workspace.state import State

# Nobody reads a longer program. Past these, the journal begins again.
MOST_CALLS = 1000
MOST_ROWS = 20_000


@dataclass(frozen=True)
class Rows:
    """An argument that names rows, by their positions in the whole table."""

    positions: tuple[int, ...]
    is_single: bool = False
    """It is written as a label, and not as a list."""
    values: tuple[object, ...] = ()
    """With these, it is written as a dict."""

    @classmethod
    def of(cls, dataset: Dataset, rows: Sequence[int], values: Iterable[object] = ()) -> "Rows":
        return cls(tuple(dataset.positions[list(rows)].tolist()), values=tuple(values))

    @classmethod
    def each(cls, dataset: Dataset, rows: Sequence[Any]) -> tuple["Rows", ...]:
        return tuple(cls((int(dataset.positions[row]),), is_single=True) for row in rows)


@dataclass(frozen=True)
class OfferWith:
    """An argument that is the position of the offer with these settings."""

    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[object, ...] = ()
    keywords: Mapping[str, object] = field(default_factory=dict)
    inside: str | None = None
    """The group whose parts it is about."""

    @property
    def n_rows(self) -> int:
        return sum(len(each.positions) for each in self.arguments if isinstance(each, Rows))


Calls = Sequence[Call] | None
"""None where `Work` has no such step."""


class Journal(NamedTuple):
    """The calls since the last state to which no known calls lead."""

    start: State
    anchors: Sequence[int | None]
    """What numbers the clusters of that state."""
    calls: tuple[Call, ...] = ()
    n_rows: int = 0

    def followed_by(self, calls: Calls) -> "Journal | None":
        if calls is None:
            return None
        n_rows = self.n_rows + sum(call.n_rows for call in calls)
        if n_rows > MOST_ROWS or len(self.calls) + len(calls) > MOST_CALLS:
            return None
        return self._replace(calls=(*self.calls, *calls), n_rows=n_rows)
