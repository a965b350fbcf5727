"""What the user can mend. Any other exception is a fault of ours, which the front ends log."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from linklab.wording import count, listed, plural

RowNamer = Callable[[int], str]


class Remedy(NamedTuple):
    """A way out. A page shows `label` on a button; the command line writes `options` as flags."""

    label: str
    options: dict[str, Any]

    @property
    def keywords(self) -> str:
        """For a Python caller."""
        return ", ".join(f"{name}={value!r}" for name, value in self.options.items())


class InputError(ValueError):
    """A problem with the data, a file or an argument.

    Attributes
    ----------
    problem : str
        The cause in plain words, with any way out that is not among the remedies.
    lines, columns : tuple
        Where in a file the problem lies.
    remedies : tuple of Remedy
    """

    def __init__(
        self,
        problem: str,
        *,
        lines: Sequence[int] = (),
        columns: Sequence[str] = (),
        remedies: Sequence[Remedy] = (),
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.lines = tuple(int(line) for line in lines)
        self.columns = tuple(columns)
        self.remedies = tuple(remedies)

    def __str__(self) -> str:
        """For a Python caller, whose remedies are keyword arguments."""
        if not self.remedies:
            return self.problem
        return f"{self.problem} Pass {' or '.join(each.keywords for each in self.remedies)}."


class InputTypeError(InputError, TypeError):
    """Data of the wrong kind, for which scikit-learn's callers expect a TypeError."""


class OptionError(InputError):
    """An option that does not apply. The command line writes its name as a flag."""

    def __init__(self, option: str, reason: str) -> None:
        super().__init__(f"{option} {reason}")
        self.option, self.reason = option, reason
        self.args = option, reason  # what unpickling calls the class with


class LimitError(InputError):
    """The input is sound, but more than this server takes."""


class ContradictionError(InputError):
    """No clustering can satisfy the pairs: must-links join two rows that a cannot-link parts.

    Attributes
    ----------
    cannot_link : (int, int)
        The cannot-link that is contradicted.
    chain : list of (int, int)
        The shortest run of the given must-links from one of its rows to the other.
    """

    def __init__(self, cannot_link: tuple[int, int], chain: list[tuple[int, int]]) -> None:
        self.cannot_link = cannot_link
        self.chain = chain
        super().__init__(self.describe())
        self.args = cannot_link, chain  # what unpickling calls the class with

    def describe(self, name: RowNamer = str) -> str:
        """The message, with each row position passed through `name`."""
        a, b = map(name, self.cannot_link)
        links = listed(self.chain, lambda link: f"({name(link[0])}, {name(link[1])})")
        return (
            f"The pairs contradict each other: cannot-link ({a}, {b}) parts two rows that are "
            f"joined by {plural('must-link', len(self.chain))} {links}. "
            "Remove or flip one of these pairs."
        )


class InfeasibleError(InputError):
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
        self.rows = rows
        self.n_clusters = n_clusters
        self.gave_up = gave_up
        super().__init__(self.describe())
        self.args = rows, n_clusters, gave_up  # what unpickling calls the class with

    def describe(self, name: RowNamer = str) -> str:
        """The message, with each row position passed through `name`."""
        way_out = self.gave_up or (
            f"Ask for at least {self.n_clusters + 1} clusters, remove one of those pairs, "
            "or use PCKMeans, which may break a pair."
        )
        return f"{self.cause(name)} {way_out}"

    def cause(self, name: RowNamer) -> str:
        clusters = count(self.n_clusters, "cluster")
        rows = f"{plural('row', len(self.rows))} {listed(self.rows, name)}"
        if self.gave_up:
            return (
                f"No way was found to fit the pairs of {rows} into {clusters}, "
                "though one may exist."
            )
        return f"The pairs among {rows} cannot all hold in {clusters}."
