"""From a workspace to its results: features, fits and scores, each computed when first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints, as_codes, safe_ratio
from linklab.data.dataset import Dataset
from linklab.data.projection import Projection, project
from linklab.errors import InfeasibleError, InputError, Remedy
from linklab.measures.agreement import Agreement, agreement, renumber_like
from linklab.measures.chance import OverlapPool
from linklab.measures.report import PairReport, PairScorer
from linklab.metric.preferences import Preference
from linklab.pairs.checks import broken_pairs
from linklab.pairs.pair import Pair, as_pair_list
from linklab.workspace.cache import Cache, Key, Purpose
from linklab.workspace.guidance import Guidance
from linklab.workspace.methods import METHODS, Fit, Method, Task
from linklab.workspace.settings import Settings
from linklab.workspace.state import State

# Coherence is estimated past this many (must, cannot) combinations, so that a click stays quick.
LIVE_COMBINATIONS = 250_000


class PairState(NamedTuple):
    pair: Pair
    informative: bool
    broken: bool
    clashes: list[tuple[Pair, float, bool]]
    """(the other pair, overlap, whether that is unusual), largest first."""


FEATURES = Key[Floats]()
PROJECTION = Key[Projection]()
BASELINE = Key[Fit]()
OUTCOME = Key[Fit | InputError]()
SCORER = Key[PairScorer]()
EARLIER_MODELS = Key[dict[str, Any]]()


@dataclass(frozen=True, eq=False)
class Analysis:
    """Reading any of its results changes nothing but the cache."""

    dataset: Dataset
    state: State
    cache: Cache
    last_shown: Ints | None = None
    """The labels whose numbers the clusters are to keep."""
    preview: bool = False
    purpose: Purpose = Purpose.SHOWN

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def guidance(self) -> Guidance:
        return self.state.guidance

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def features_key(self) -> tuple[object, ...]:
        return self.dataset.fingerprint, self.settings.scaling

    @property
    def baseline_key(self) -> tuple[object, ...]:
        """All that a fit depends on, other than the pairs."""
        return self.features_key, self.settings, self.preferences, self.preview

    @cached_property
    def preferences(self) -> tuple[Preference, ...]:
        """Those about columns that are in use."""
        names = set(self.dataset.attributes.names)
        return tuple(each for each in self.guidance.preferences if {each.more, each.less} <= names)

    def variant(
        self, purpose: Purpose, guidance: Guidance | None = None, **changes: Any
    ) -> "Analysis":
        """The same data under other guidance or settings."""
        settings = replace(self.settings, **changes)
        state = replace(self.state, settings=settings, guidance=guidance or self.guidance)
        return replace(self, state=state, purpose=purpose)

    def detached(self) -> "Analysis":
        """Without the cached results, to be sent to another process."""
        return replace(self, cache=Cache())

    @property
    def X(self) -> Floats:
        return self.cache.recall(
            FEATURES, self.features_key, lambda: self.dataset.features(self.settings.scaling)
        )

    @property
    def baseline(self) -> Fit:
        """The same method, with the same seed and no pairs."""
        return self.cache.recall(
            BASELINE, self.baseline_key, lambda: self._fit(*Guidance().links), self.purpose
        )

    @cached_property
    def _outcome(self) -> Fit | InputError:
        if self.preview or not self.guidance.pairs:
            return self.baseline

        def attempt() -> Fit | InputError:
            try:
                return self._fit(*self.guidance.links)
            except InputError as error:
                return error.with_traceback(None)

        inputs = self.baseline_key, self.guidance.pairs
        return self.cache.recall(OUTCOME, inputs, attempt, self.purpose)

    @property
    def infeasible(self) -> InfeasibleError | None:
        return self._outcome if isinstance(self._outcome, InfeasibleError) else None

    @property
    def failure(self) -> InputError | None:
        """Why the method could not use the pairs, if it could not. Its remedies are settings."""
        if self.infeasible:
            k = self.settings.k + 1
            remedies = [
                Remedy(f"Use {k} clusters", {"k": k}),
                Remedy("Let a pair be broken", {"method": "pck"}),
            ]
            return InputError(self.infeasible.cause(self.dataset.row_name), remedies=remedies)
        return self._outcome if isinstance(self._outcome, InputError) else None

    @property
    def fit(self) -> Fit:
        """The clustering with the pairs, or without them if they cannot be met."""
        return self._outcome if isinstance(self._outcome, Fit) else self.baseline

    @cached_property
    def labels(self) -> Ints:
        """The clusters, numbered so that each keeps the number (and colour) that it last had."""
        if self.last_shown is None:
            return self.fit.labels
        return renumber_like(self.fit.labels, self.last_shown)

    @cached_property
    def cluster_names(self) -> list[str]:
        given: list[list[str]] = [[] for _ in range(self.labels.max() + 1)]
        for row, name in self.state.names:
            given[self.labels[row]].append(name)
        return [" / ".join(names) or f"Cluster {h + 1}" for h, names in enumerate(given)]

    @cached_property
    def space(self) -> Floats:
        """The rows under the learned metric."""
        return self.fit.metric.learned_space(self.X) if self.fit.metric else self.X

    @property
    def unscaled_stretch(self) -> Floats | None:
        """What each feature is multiplied by, scaling and learned metric together."""
        if self.fit.metric is None:
            return None
        scaled_by = safe_ratio(self.X.std(axis=0), self.dataset.X.std(axis=0))
        return self.fit.metric.column_weights() * scaled_by

    @cached_property
    def baseline_labels(self) -> Ints:
        """The clusters without pairs, numbered like `labels`."""
        return renumber_like(self.baseline.labels, self.labels)

    @cached_property
    def moved_rows(self) -> Ints:
        """The rows that the pairs put in another cluster."""
        return np.flatnonzero(self.baseline_labels != self.labels)

    @cached_property
    def report(self) -> PairReport:
        return self._scorer().score(*self.guidance.links, LIVE_COMBINATIONS)

    @property
    def n_informative(self) -> int:
        return int(self.report.informative_must.sum() + self.report.informative_cannot.sum())

    @property
    def overlap_counts(self) -> tuple[int, int]:
        """How many (must, cannot) combinations overlap, and how many there are."""
        total = len(self.report.must_link) * len(self.report.cannot_link)
        return round((1 - self.report.coherence) * total) if total else 0, total

    @property
    def exact_report(self) -> PairReport:
        return self._scorer().score(*self.guidance.links)

    def _scorer(self) -> PairScorer:
        dataset, truth = self.dataset, self.dataset.complete_labels

        def scorer() -> PairScorer:
            shared = dataset.is_built_in and truth is not None
            pool = _shared_pool(dataset, self.settings.scaling) if shared else None
            return PairScorer(self.X, self.baseline.labels, truth, pool)

        if self.settings.learned_coherence and self.method.learns_metric:
            return PairScorer(self.space, self.baseline.labels, truth)
        return self.cache.recall(SCORER, self.baseline_key, scorer)

    @cached_property
    def broken(self) -> set[Pair]:
        return self.broken_by(self.fit.labels)

    def broken_by(self, labels: Ints) -> set[Pair]:
        must, cannot = self.guidance.links
        broken_must, broken_cannot = broken_pairs(labels, must, cannot)
        return set(as_pair_list(must[broken_must], cannot[broken_cannot]))

    @cached_property
    def pair_states(self) -> list[PairState]:
        report = self.report
        informative = set(
            as_pair_list(
                report.must_link[report.informative_must],
                report.cannot_link[report.informative_cannot],
            )
        )
        states = {
            pair: PairState(pair, pair in informative, pair in self.broken, [])
            for pair in self.guidance.pairs
        }
        for clash in report.clashes:
            must, cannot = Pair(*clash.must_link, "must"), Pair(*clash.cannot_link, "cannot")
            states[must].clashes.append((cannot, clash.overlap, clash.unusual))
            states[cannot].clashes.append((must, clash.overlap, clash.unusual))
        return list(states.values())

    @cached_property
    def accuracy(self) -> tuple[Agreement, Agreement] | None:
        """Agreement with the true labels, without the pairs and with them."""
        if (truth := self.dataset.label_codes) is None:
            return None
        known = truth >= 0
        before, after = (fit.labels[known] for fit in (self.baseline, self.fit))
        return agreement(truth[known], before), agreement(truth[known], after)

    @property
    def projection(self) -> Projection:
        return self.cache.recall(PROJECTION, self.features_key, lambda: project(self.X))

    @cached_property
    def learned_projection(self) -> Projection:
        """The picture under the learned metric, at unit size so that refits do not jump."""
        points, kept = project(self.space, like=self.projection.points)
        return Projection(points / (points[:, 0].std() or 1), kept)

    def task(self, must: Ints, cannot: Ints) -> Task:
        # An earlier model can be large, so a variant shares the main one wherever it would fit.
        inputs = self.features_key, self.settings.k, self.settings.seed, self.preferences
        fits = self.cache.holds(EARLIER_MODELS, inputs, Purpose.SHOWN)
        purpose = Purpose.SHOWN if fits else self.purpose
        earlier = self.cache.recall(EARLIER_MODELS, inputs, dict, purpose)
        return Task(
            self.X, self.settings, must, cannot, self.preferences, self.dataset.attributes, earlier
        )

    def _fit(self, must: Ints, cannot: Ints) -> Fit:
        if self.preview:
            from scipy.cluster.vq import kmeans, vq

            centres = kmeans(self.X, self.settings.k, iter=10, rng=self.settings.seed)[0]
            fit = Fit(as_codes(vq(self.X, centres)[0]))
        else:
            fit = self.method.fit(self.task(must, cannot))
        return replace(fit, labels=_in_order_of_appearance(fit.labels))


@lru_cache(maxsize=8)
def _shared_pool(dataset: Dataset, scaling: str) -> OverlapPool:
    """For built-in data only: a pool takes 4 MB, which a class of visitors should not each hold."""
    assert dataset.complete_labels is not None
    return OverlapPool(dataset.features(scaling), dataset.complete_labels)


def _in_order_of_appearance(labels: Ints) -> Ints:
    first_rows = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first_rows, labels, np.arange(len(labels)))
    return first_rows.argsort().argsort()[labels]
