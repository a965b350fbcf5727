"""COP-KMeans (Wagstaff, Cardie, Rogers and Schrödl, 2001)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Ints, Seed, check_choice, check_count
from linklab.cluster.authors import Rules
from linklab.cluster.base import PairKMeans, Runner
from linklab.cluster.colouring import Colouring, assign_greedily
from linklab.cluster.links import Links
from linklab.cluster.lloyd import Assign, run_lloyd
from linklab.cluster.penalties import Penalties, typical_price
from linklab.cluster.starts import initial_centres

GUESS_STARTS = 10
GUESS_PRICES = (1, 100)


class COPKMeans(PairKMeans):
    """K-means in which every pair holds.

    Parameters
    ----------
    n_clusters : int
    assignment : "search" or "greedy"
        "search" (ours) satisfies the pairs whenever that is possible. "greedy" is the published
        rule, which can meet a dead end although a solution exists.
    search_budget : int
        Dead ends that the complete search may meet, in each start and connected set of
        cannot-links, before it gives up. Ordinary pair sets never need that search.
    init : "k-means++", "groups", "random" or array of shape (n_clusters, n_features)
        "groups" makes the first start from the must-link groups and the rest by k-means++.
    n_init : int
        Starts; the one with the lowest `objective_` is kept. An array `init` is run once.
    max_iter : int
    random_state : int, RandomState, Generator or None
    protocol : "ours" or "authors"
        "authors" runs the method as the constraint-set utility paper did, with `n_init=1`. It has
        its own start and assignment, so a named `init` and `assignment` play no part, and it may
        leave clusters empty. See docs/methods.md.

    Attributes
    ----------
    labels_, cluster_centers_, n_iter_
    inertia_, objective_ : float
        Both are the sum of squared distances to the centres.
    notes_ : list of str
        Anything that the user should know about this fit, in plain words.

    Raises
    ------
    InfeasibleError
        From `fit`, if `n_clusters` is too small for the cannot-links or the search gives up.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        assignment: str = "search",
        search_budget: int = 50_000,
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Seed = None,
        protocol: str = "ours",
    ) -> None:
        self.n_clusters = n_clusters
        self.assignment = assignment
        self.search_budget = search_budget
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.protocol = protocol

    def _authors_rules(self) -> Rules:
        return Rules(start="rows", pairs="obeyed")

    def _runner(self, X: Floats, links: Links) -> Runner:
        check_choice("assignment", self.assignment, ("search", "greedy"))
        check_count("search_budget", self.search_budget)
        assign: Assign = (
            Colouring(
                links, self.n_clusters, self.search_budget, _guesses(X, self.n_clusters, links)
            ).assign
            if self.assignment == "search"
            else lambda costs, _: assign_greedily(links, costs)
        )
        return lambda centres: run_lloyd(
            X, centres, links, assign, self.max_iter, split_groups=False
        )


def _guesses(X: Floats, k: int, links: Links) -> Iterator[Ints]:
    """Clusterings under a rising price for broken pairs.

    Many true cannot-links make a graph that is hard to colour blindly, but easy once the centres
    have found the real groups.
    """
    rng = np.random.default_rng(0)
    spread = typical_price(X)
    for _ in range(GUESS_STARTS):
        centres = initial_centres(X, k, "k-means++", links, rng)
        for price in GUESS_PRICES:
            run = run_lloyd(X, centres, links, Penalties.flat(links, k, price * spread).assign, 30)
        yield run.labels
