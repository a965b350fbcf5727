"""A consistent set of pairs and what it implies. The closure is held as groups, not listed."""

from collections.abc import Iterator
from itertools import combinations, pairwise, product
from typing import Literal

import numpy as np

from linklab.arrays import Ints, check_count
from linklab.caching import cached_property
from linklab.errors import ContradictionError
from linklab.guidance.checks import PairsLike, as_pairs

Kind = Literal["must", "cannot"]


class PairSet:
    """Must-links and cannot-links over `n_rows` rows, with their transitive closure.

    Repeats and reversed pairs count once.

    Attributes
    ----------
    must_link, cannot_link : ndarray of shape (m, 2)
        The distinct pairs as given, lower row first.
    groups : ndarray of shape (n_rows,)
        For each row, the lowest row that must-links join it to (itself if none).

    Raises
    ------
    ContradictionError
        If a chain of must-links joins the two rows of a cannot-link.
    """

    def __init__(self, n_rows: int, must_link: PairsLike = None, cannot_link: PairsLike = None):
        check_count("n_rows", n_rows)
        self.n_rows = n_rows
        self.must_link = as_pairs(must_link, n_rows, "must_link")
        self.cannot_link = as_pairs(cannot_link, n_rows, "cannot_link")
        self.groups = must_link_groups(n_rows, self.must_link)
        ends = self.groups[self.cannot_link]
        contradicted = ends[:, 0] == ends[:, 1]
        if contradicted.any():
            raise _shortest_contradiction(self.must_link, self.cannot_link[contradicted])

    def __len__(self) -> int:
        return len(self.must_link) + len(self.cannot_link)

    def __repr__(self) -> str:
        return f"<PairSet: {len(self.must_link)} must, {len(self.cannot_link)} cannot>"

    def relation(self, a: int, b: int) -> Kind | None:
        """What the pairs say or imply about two rows: "must", "cannot", or None if nothing."""
        first, second = sorted(self.groups[as_pairs([(a, b)], self.n_rows, "The")[0]].tolist())
        if first == second:
            return "must"
        return "cannot" if (first, second) in self._parted_groups else None

    def closure(self) -> Iterator[tuple[int, int, Kind]]:
        """Yield every given or implied pair. A group of s rows alone has s(s − 1)/2."""
        members: dict[int, list[int]] = {}
        for row in np.union1d(self.must_link, self.cannot_link).tolist():
            members.setdefault(int(self.groups[row]), []).append(row)
        for rows in members.values():
            for a, b in combinations(rows, 2):
                yield a, b, "must"
        for first, second in sorted(self._parted_groups):
            for a, b in product(members[first], members[second]):
                yield min(a, b), max(a, b), "cannot"

    @cached_property
    def _parted_groups(self) -> set[tuple[int, int]]:
        return {(min(a, b), max(a, b)) for a, b in self.groups[self.cannot_link].tolist()}


def must_link_groups(n_rows: int, must_link: Ints) -> Ints:
    """Each row's lowest fellow member, by union-find over the linked rows alone.

    SciPy's connected_components would cost more than a whole fit of a small table.
    """
    parent: dict[int, int] = {}
    for a, b in must_link.tolist():
        a, b = root_of(parent, a), root_of(parent, b)
        parent[max(a, b)] = min(a, b)
    groups = np.arange(n_rows, dtype=np.int64)
    groups[list(parent)] = [root_of(parent, row) for row in parent]
    return groups


def root_of(parent: dict[int, int], row: int) -> int:
    """Union-find's search, which halves the path as it goes. A row with no parent is a root."""
    while (above := parent.get(row, row)) != row:
        parent[row] = higher = parent.get(above, above)
        row = higher
    return row


def _shortest_contradiction(must_link: Ints, contradicted: Ints) -> ContradictionError:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    rows = np.unique(must_link)
    edges = np.searchsorted(rows, np.vstack([must_link, must_link[:, ::-1]])).astype(np.int32)
    graph = csr_array((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(len(rows),) * 2)
    ends = np.searchsorted(rows, contradicted)
    path: list[int] = []
    for source in np.unique(ends[:, 0]):
        # Only a strictly shorter chain is of interest, so the searches shrink as they go.
        limit = len(path) - 2 if path else np.inf
        if limit == 0:
            break
        steps, previous = dijkstra(graph, indices=source, limit=limit, return_predecessors=True)
        targets = ends[ends[:, 0] == source, 1]
        target = targets[steps[targets].argmin()]
        if np.isfinite(steps[target]):
            path = [target]
            while path[-1] != source:
                path.append(previous[path[-1]])
    chain = rows[path[::-1]].tolist()
    return ContradictionError((chain[0], chain[-1]), list(pairwise(chain)))
