"""MPCKMeans and MKMeans (Bilenko, Basu and Mooney, 2004). The objective is in learning.py."""

from typing import ClassVar

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from linklab.arrays import Floats, Seed, check_choice, check_number
from linklab.cluster.authors import Rules
from linklab.cluster.base import LearningKMeans, Runner
from linklab.cluster.learning import MetricLearning
from linklab.cluster.links import Links
from linklab.cluster.metrics import MetricSpace
from linklab.errors import InputError


class MetricKMeans(LearningKMeans):
    _penalise_assignment: ClassVar[bool]

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        diagonal: bool = True,
        per_cluster: bool = False,
        weight: float = 1.0,
        init: str | ArrayLike = "groups",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Seed = None,
        protocol: str = "ours",
    ) -> None:
        self.n_clusters = n_clusters
        self.diagonal = diagonal
        self.per_cluster = per_cluster
        self.weight = weight
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.protocol = protocol

    @property
    def metric_(self) -> Floats:
        """The learned A: its diagonal (d,) or all of it (d, d); one per cluster if asked for."""
        check_is_fitted(self)
        assert self._learned is not None
        matrices = self._learned.matrices()
        return matrices if self.per_cluster else matrices[0]

    def _authors_rules(self) -> Rules:
        if self.per_cluster or not self.diagonal:
            raise InputError(
                "The authors' protocol learns one weight per column, for all clusters. "
                'Use diagonal=True and per_cluster=False, or protocol="ours".'
            )
        check_number("weight", self.weight)
        weight = float(self.weight)
        if self._penalise_assignment:
            return Rules(start="groups", pairs="penalised", learns_metric=True, weight=weight)
        return Rules(start="mean", pairs="ignored", learns_metric=True, weight=weight)

    def _runner(self, X: Floats, links: Links) -> Runner:
        check_choice("diagonal", self.diagonal, (True, False))
        check_choice("per_cluster", self.per_cluster, (True, False))
        check_number("weight", self.weight)
        return MetricLearning(
            MetricSpace(X, diagonal=self.diagonal),
            links,
            weight=float(self.weight),
            per_cluster=self.per_cluster,
            penalise_assignment=self._penalise_assignment,
            max_iter=self.max_iter,
        ).run


class MPCKMeans(MetricKMeans):
    """K-means that learns a distance from the clusters and pairs, and pays for broken pairs.

    Parameters
    ----------
    n_clusters : int
    diagonal : bool
        One weight per column, or a full matrix that also undoes correlation.
    per_cluster : bool
        One metric for each cluster instead of one for all.
    weight : float
        How much a broken pair counts against one row's distance. It has no units.
    init, n_init, max_iter, random_state, protocol
        As for `COPKMeans`. The authors' protocol has one diagonal metric.

    Attributes
    ----------
    labels_, cluster_centers_, n_iter_, objective_, notes_, metric_
    inertia_ : float
        The sum of squared Euclidean distances to the centres.
    """

    _penalise_assignment = True


class MKMeans(MetricKMeans):
    """K-means that learns a distance as `MPCKMeans` does, but assigns rows by distance alone.

    Parameters and attributes are those of `MPCKMeans`.
    """

    _penalise_assignment = False
