"""The frame shared by the four k-means variants: checks, restarts and the fitted attributes."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin
from sklearn.exceptions import ConvergenceWarning

from linklab.arrays import (
    Floats,
    Ints,
    Seed,
    as_generator,
    as_matrix,
    cheapest,
    check_choice,
    check_cluster_count,
    check_count,
)
from linklab.cluster.authors import AuthorsProtocol, Rules
from linklab.cluster.kernels.centres import weighted_distances
from linklab.cluster.links import Links
from linklab.cluster.lloyd import Run
from linklab.cluster.starts import initial_centres
from linklab.errors import InfeasibleError, InputError
from linklab.estimators.base import Estimator, centred
from linklab.estimators.offers import LearnsSpace
from linklab.guidance.checks import PairsLike
from linklab.guidance.pairset import PairSet

# Makes one run from the given centres, which it may overwrite.
Runner = Callable[[Floats], Run]

PROTOCOLS = ("ours", "authors")


class PairKMeans(ClusterMixin, Estimator):  # type: ignore[misc]
    n_clusters: int
    init: str | ArrayLike
    n_init: int
    max_iter: int
    random_state: Seed
    protocol: str = "ours"

    def _fit(self, X: Floats, must_link: PairsLike, cannot_link: PairsLike) -> None:
        check_count("n_init", self.n_init)
        check_count("max_iter", self.max_iter)
        check_choice("protocol", self.protocol, PROTOCOLS)
        matrix, mean = centred(X)
        check_cluster_count(self.n_clusters, len(matrix))
        links = Links.of(PairSet(len(matrix), must_link, cannot_link))
        if self.protocol == "authors":
            best = self._authors_run(matrix, mean, links)
        else:
            best = self._best_run(self._runner(matrix, links), self._starts(matrix, mean, links))

        used = np.bincount(best.labels, minlength=self.n_clusters) > 0
        self.labels_: Ints = best.labels if used.all() else (used.cumsum() - 1)[best.labels]
        self.cluster_centers_: Floats = best.centres[used] + mean
        self.inertia_, self.objective_, self.n_iter_ = best.inertia, best.objective, best.n_iter
        self._learned = best.metric
        self._adopt(best)
        distinct = len({centre.tobytes() for centre in self.cluster_centers_})
        if used.all() and distinct < self.n_clusters:  # rings share a centre, but are distinct
            distinct = len(np.unique(matrix, axis=0))
        if self.protocol == "authors" and not used.all():
            self.notes_.append(
                f"Only {used.sum()} of the {self.n_clusters} clusters got rows. "
                "The authors' protocol does not refill an empty cluster."
            )
        elif distinct < self.n_clusters:
            self.notes_.append(
                f"Only {distinct} of the {self.n_clusters} clusters are distinct: the rows repeat, "
                "or must-links join them into fewer groups. Ask for fewer clusters."
            )
            warnings.warn(self.notes_[-1], ConvergenceWarning, stacklevel=3)

    def predict(self, X: ArrayLike) -> Ints:
        """The nearest cluster of each row, under the learned metric if there is one.

        Pairs play no part here, so a linked training row may get another label than in `labels_`.
        """
        matrix, centres = self._validated(X, fitting=False), self.cluster_centers_
        matrix = np.array(matrix, order="C")
        if self._learned is not None:
            return cheapest(self._learned.costs(matrix, centres))
        costs = np.empty((len(matrix), len(centres)))
        weighted_distances(matrix, centres, np.ones_like(centres), costs)
        return cheapest(costs)

    def _runner(self, X: Floats, links: Links) -> Runner:
        """Check the method's own parameters and prepare what all the starts share."""
        raise NotImplementedError

    def _authors_rules(self) -> Rules:
        """Check the method's own parameters and say how its authors ran it."""
        raise NotImplementedError

    def _authors_run(self, X: Floats, mean: Floats, links: Links) -> Run:
        authors = AuthorsProtocol(X, mean, links, self._authors_rules(), self.max_iter)
        if not isinstance(self.init, str):
            return self._best_run(authors.run, self._starts(X, mean, links))
        rng = as_generator(self.random_state)
        starts = [authors.start(self.n_clusters, rng) for _ in range(self.n_init)]
        return self._best_run(authors.run, starts)

    def _adopt(self, run: Run) -> None:
        """Set the method's own attributes from the best run."""

    def _starts(self, X: Floats, mean: Floats, links: Links) -> list[Floats]:
        if not isinstance(self.init, str):
            centres = as_matrix(self.init)
            if centres.shape != (shape := (self.n_clusters, X.shape[1])):
                raise InputError(f"init must have shape {shape}, not {centres.shape}.")
            return [np.subtract(centres, mean, order="C")]
        check_choice("init", self.init, ("groups", "k-means++", "random"))
        rng = as_generator(self.random_state)
        # The groups would give the same start every time.
        later = "k-means++" if self.init == "groups" else self.init
        inits = [self.init] + [later] * (self.n_init - 1)
        return [initial_centres(X, self.n_clusters, init, links, rng) for init in inits]

    @staticmethod
    def _best_run(runner: Runner, starts: list[Floats]) -> Run:
        best, failure = None, None
        for centres in starts:
            try:
                run = runner(centres)
            except InfeasibleError as error:
                if error.gave_up is None:
                    raise
                failure = error
                continue
            # Equal partitions differ by rounding, which must not decide how they are numbered.
            if best is None or run.objective < best.objective - 1e-10 * abs(best.objective):
                best = run
        if best is None:
            raise failure  # type: ignore[misc]
        return best


class LearningKMeans(LearnsSpace, PairKMeans):
    """A variant whose runs end with a metric."""

    def learned_space(self, X: Floats) -> Floats:
        assert self._learned is not None
        return self._learned.common_space(X)

    def column_weights(self) -> Floats:
        assert self._learned is not None
        return np.asarray(np.sqrt(self._learned.diagonals().mean(axis=0)))
