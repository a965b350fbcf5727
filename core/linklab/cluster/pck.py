"""PCKMeans (Basu, Banerjee and Mooney, 2004)."""

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Seed, check_number
from linklab.cluster.authors import Rules
from linklab.cluster.base import PairKMeans, Runner
from linklab.cluster.links import Links
from linklab.cluster.lloyd import Run, run_lloyd
from linklab.cluster.penalties import Penalties, typical_price


class PCKMeans(PairKMeans):
    """K-means that may break a pair at a price: Σ‖x − μ‖² + w · (broken pairs, after closure).

    Parameters
    ----------
    n_clusters : int
    weight : float or None
        The price w, in squared units of X. None takes the mean squared distance of a row from
        the mean of X, so that the result does not depend on the units. The papers use 1.
        In the authors' protocol it weighs `MPCKMeans`' penalties instead, and None takes 1.
    init, n_init, max_iter, random_state, protocol
        As for `COPKMeans`.

    Attributes
    ----------
    labels_, cluster_centers_, n_iter_, inertia_, objective_, notes_
    weight_ : float
        The price that was used.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        weight: float | None = None,
        init: str | ArrayLike = "groups",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Seed = None,
        protocol: str = "ours",
    ) -> None:
        self.n_clusters = n_clusters
        self.weight = weight
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.protocol = protocol

    def _authors_rules(self) -> Rules:
        weight = 1.0 if self.weight is None else self.weight
        check_number("weight", weight)
        self.weight_ = float(weight)
        return Rules(start="groups", pairs="penalised", weight=self.weight_)

    def _runner(self, X: Floats, links: Links) -> Runner:
        if self.weight is None:
            self.weight_ = typical_price(X)
        else:
            check_number("weight", self.weight)
            self.weight_ = float(self.weight)
        w, k, n_linked = self.weight_, self.n_clusters, len(links.rows)
        penalties = Penalties.flat(links, k, w)
        # At a price of 1 the energy is a whole number: broken cannot-links less held must-links.
        counter = Penalties.flat(links, k, 1.0)
        n_must = int(links.sizes @ (links.sizes - 1)) // 2

        def run(centres: Floats) -> Run:
            result = run_lloyd(X, centres, links, penalties.assign, self.max_iter)
            balance = counter.energy(np.zeros((n_linked, k)), result.labels[links.rows])
            result.objective += w * (n_must + balance)
            return result

        return run
