"""Assigning linked rows so that every pair holds. See kernels/hard.py for the graph."""

from collections.abc import Iterator
from itertools import tee

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.cluster.kernels import hard
from linklab.cluster.kernels.tabu import repair
from linklab.cluster.links import Links
from linklab.cluster.satisfy import find_colouring, impossible
from linklab.errors import InfeasibleError

# Steps × groups that one tabu search may take.
REPAIR_WORK = 20_000_000


class Colouring:
    """Finds a valid assignment whenever there is one, and then the cheapest that it can."""

    def __init__(self, links: Links, k: int, search_budget: int, guesses: Iterator[Ints]) -> None:
        """`guesses` lazily yields labels of all rows, which are tried before the complete search."""
        self._links, self._budget, self._guesses = links, search_budget, guesses
        if k == 1 and len(links.foes):
            raise impossible(links, [int(links.foes[0]), int(links.foes_of(links.foes[0])[0])], k)
        n = len(links.sizes)
        self._order, self._parents, parts = (np.empty(n + 1, np.int64) for _ in range(3))
        self._order = self._order[:n]
        n_peeled, n_parts = hard.peel(
            links.foe_starts, links.foes, self._order, self._parents, parts
        )
        self._peeled, self._parts = self._order[:n_peeled], parts[: n_parts + 1]
        self._tolls = np.empty(len(links.foes))
        # Valid colours that took a search to find, kept for the later starts.
        self._known = np.full(n, -1, dtype=np.int64)

    def assign(self, costs: Floats, previous: Ints | None) -> Ints:
        links = self._links
        group_costs = np.add.reduceat(costs, links.starts[:-1])
        colours = self._known.copy() if previous is None else previous[links.starts[:-1]]
        hard.fold_trees(group_costs, self._peeled, self._parents)
        if len(self._parts) > 1:
            colours[self._peeled] = -1
            self._colour_core(group_costs, colours)
        hard.unfold_trees(group_costs, self._peeled, self._parents, colours)
        return colours.repeat(links.sizes)

    def _colour_core(self, costs: Floats, colours: Ints) -> None:
        links, parts = self._links, self._parts
        work = np.full((3, len(colours)), -1, dtype=np.int64)
        graph = links.foe_starts, links.foes
        while (
            p := hard.colour_core(costs, self._order, parts, *graph, colours, work, self._tolls)
        ) >= 0:
            parts = parts[p:]
            part = self._order[parts[0] : parts[1]]
            colours[part] = self._known[part] = self._search(part, costs)

    def _search(self, part: Ints, costs: Floats) -> Ints:
        if costs.shape[1] > 2:
            return find_colouring(self._links, part, costs[part], self._budget, self._repaired)
        # Two colours must alternate along the breadth-first tree, so there is nothing to search.
        side = {-1: 1}
        for group, parent in zip(part.tolist(), self._parents[part].tolist(), strict=True):
            side[group] = 1 - side[parent]
            for foe in self._links.foes_of(group).tolist():
                if side.get(foe) == side[group]:
                    raise impossible(self._links, self._odd_cycle(group, foe), 2)
        return np.array([side[group] for group in part.tolist()], dtype=np.int64)

    def _repaired(self, part: Ints, k: int) -> Ints | None:
        links, rng = self._links, np.random.default_rng(0)
        self._guesses, guesses = tee(self._guesses)
        for labels in guesses:
            colours = np.full(len(links.sizes), -1, dtype=np.int64)
            colours[part] = labels[links.rows[links.starts[part]]]
            draws = rng.integers(2**31, size=min(100 * len(part), REPAIR_WORK // len(part)))
            if repair(part, links.foe_starts, links.foes, k, draws, colours):
                return colours[part]
        return None

    def _odd_cycle(self, a: int, b: int) -> list[int]:
        """The cycle closed by a link between two groups at the same depth."""
        cycle = []
        while a != b:
            cycle += [a, b]
            a, b = int(self._parents[a]), int(self._parents[b])
        return [*cycle, a]


def assign_greedily(links: Links, costs: Floats) -> Ints:
    """The published rule: in row order, the nearest cluster that breaks nothing so far."""
    colours = np.empty(len(links.sizes), dtype=np.int64)
    stuck = hard.colour_greedily(costs[links.starts[:-1]], links.foe_starts, links.foes, colours)
    if stuck >= 0:
        raise InfeasibleError(
            links.members(stuck).tolist(),
            costs.shape[1],
            gave_up="The greedy assignment met a dead end in every start: "
            'use assignment="search" and protocol="ours".',
        )
    return colours.repeat(links.sizes)
