"""Errors that name rows. They keep the positions, so that a front end can use its own names."""

from collections.abc import Callable, Sequence
from typing import Any

RowNamer = Callable[[int], str]


def listed(items: Sequence[Any], name: Callable[[Any], str] = str, most: int = 12) -> str:
    """Join items for a message, cutting a long list short."""
    names = [name(item) for item in items[:most]]
    if len(items) > most:
        return f"{', '.join(names)} and {len(items) - most:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class ContradictionError(ValueError):
    """No clustering can satisfy the pairs: must-links join two rows that a cannot-link parts.

    Attributes
    ----------
    cannot_link : (int, int)
        The cannot-link that is contradicted.
    chain : list of (int, int)
        The shortest run of the given must-links from one of its rows to the other.
    """

    def __init__(self, cannot_link: tuple[int, int], chain: list[tuple[int, int]]) -> None:
        super().__init__(cannot_link, chain)
        self.cannot_link = cannot_link
        self.chain = chain

    def describe(self, name: RowNamer = str) -> str:
        """The message, with each row position passed through `name`."""
        a, b = map(name, self.cannot_link)
        links = listed(self.chain, lambda link: f"({name(link[0])}, {name(link[1])})")
        return (
            f"The pairs contradict each other: cannot-link ({a}, {b}) parts two rows that are "
            f"joined by must-link{'s' * (len(self.chain) > 1)} {links}. "
            "Remove or flip one of these pairs."
        )

    def __str__(self) -> str:
        return self.describe()


class InfeasibleError(ValueError):
    """COPKMeans has no clustering that satisfies every pair.

    Attributes
    ----------
    rows : list of int
        The rows whose pairs are the obstacle.
    n_clusters : int
    gave_up : str or None
        None when it is proven that `n_clusters` is too small. Otherwise a solution may exist,
        and this says why the search ended and how to go on.
    """

    def __init__(self, rows: list[int], n_clusters: int, gave_up: str | None = None) -> None:
        super().__init__(rows, n_clusters, gave_up)
        self.rows = rows
        self.n_clusters = n_clusters
        self.gave_up = gave_up

    def describe(self, name: RowNamer = str) -> str:
        """The message, with each row position passed through `name`."""
        k = self.n_clusters
        clusters = f"{k} cluster{'s' * (k > 1)}"
        rows = f"row{'s' * (len(self.rows) > 1)} {listed(self.rows, name)}"
        if self.gave_up:
            return (
                f"No way was found to fit the pairs of {rows} into {clusters}, "
                f"though one may exist. {self.gave_up}"
            )
        return (
            f"The pairs among {rows} cannot all hold in {clusters}. Ask for at least {k + 1} "
            "clusters, remove one of those pairs, or use PCKMeans, which may break a pair."
        )

    def __str__(self) -> str:
        return self.describe()


class AmbiguousError(ValueError):
    """A file can be read in more than one way. Each choice is a label and the options that settle it."""

    def __init__(self, message: str, choices: dict[str, dict[str, Any]]) -> None:
        super().__init__(message, choices)
        self.question, self.choices = message, choices

    def __str__(self) -> str:
        ways = (
            ", ".join(f"{name}={value!r}" for name, value in o.items())
            for o in self.choices.values()
        )
        return f"{self.question} Pass {' or '.join(ways)}."
