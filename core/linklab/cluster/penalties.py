"""Assigning linked rows when breaking a pair has a price. See kernels/soft.py for the energy."""

import numpy as np

from linklab.arrays import Floats, Ints, cheapest
from linklab.cluster.kernels.soft import MAX_SWEEPS, iterate_modes
from linklab.cluster.links import Links


def typical_price(X: Floats) -> float:
    """The mean squared length of the centred rows. If they are all alike, any price serves."""
    return float(np.einsum("ij,ij->", X, X)) / len(X) or 1.0


class Penalties:
    def __init__(self, links: Links, Z: Floats, reward: float, price: Floats) -> None:
        self._terms = (Z, reward, price, *links.graph)
        n, width = len(links.rows), Z.shape[2] + 2
        self._work = np.empty((n, width)), np.empty(n, np.int64), np.empty((3, len(price), width))

    @classmethod
    def flat(cls, links: Links, k: int, price: float) -> "Penalties":
        """The same price for every broken pair."""
        return cls(
            links, np.empty((1, len(links.rows), 0)), price, np.full(k, price, dtype=np.float64)
        )

    def assign(self, costs: Floats, previous: Ints | None) -> Ints:
        """Iterated conditional modes from the cheapest clusters, and from the previous ones.

        The first start lets the two ends of a cannot-link trade places; the second guarantees
        that the objective does not rise.
        """
        fresh = cheapest(costs)
        energy = iterate_modes(costs, *self._terms, MAX_SWEEPS, fresh, *self._work)
        if previous is None or (fresh == previous).all():
            return fresh
        kept = iterate_modes(costs, *self._terms, MAX_SWEEPS, previous, *self._work)
        return fresh if energy < kept - 1e-12 * abs(kept) else previous

    def energy(self, costs: Floats, labels: Ints) -> float:
        return iterate_modes(costs, *self._terms, 0, labels, *self._work)
