"""How good a workspace's answers are, and what they did."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.caching import cached_property
from linklab.guidance.answers import Pair, as_pair_list
from linklab.guidance.checks import broken_pairs
from linklab.measures.agreement import Agreement, agreement_of_codes, renumber_like
from linklab.measures.chance import OverlapPool
from linklab.measures.report import PairReport, PairScorer
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

# Coherence is estimated past this many (must, cannot) combinations, so that a click stays quick.
LIVE_COMBINATIONS = 250_000

SCORER = Key[PairScorer]()
TRUE_POOL = Key[OverlapPool]()


class PairState(NamedTuple):
    pair: Pair
    informative: bool
    broken: bool
    clashes: list[tuple[Pair, float, bool]]
    """(the other pair, overlap, whether that is unusual), largest first."""


@dataclass(frozen=True, eq=False)
class Scores:
    analysis: Analysis

    @cached_property
    def baseline_labels(self) -> Ints:
        """The clusters without guidance, numbered like those with it."""
        return renumber_like(self.analysis.unguided_labels, self.analysis.labels)

    @cached_property
    def moved_rows(self) -> Ints:
        """The rows that the guidance put in another cluster."""
        return np.flatnonzero(self.baseline_labels != self.analysis.labels)

    @cached_property
    def report(self) -> PairReport:
        return self._scorer().score(*self.analysis.guidance.scored_links, LIVE_COMBINATIONS)

    @property
    def exact_report(self) -> PairReport:
        return self._scorer().score(*self.analysis.guidance.scored_links)

    @property
    def space(self) -> Floats:
        """The rows, as coherence measures them."""
        return self.analysis.space if self._is_learned else self.analysis.X

    @property
    def _is_learned(self) -> bool:
        return self.analysis.settings.learned_coherence and self.analysis.method.learns_metric

    @property
    def n_informative(self) -> int:
        return int(self.report.informative_must.sum() + self.report.informative_cannot.sum())

    @property
    def n_satisfied(self) -> int:
        """Of the scored pairs."""
        guidance = self.analysis.guidance
        broken = broken_pairs(self.analysis.labels, *guidance.scored_links)
        return guidance.n_scored - int(np.concatenate(broken).sum())

    @property
    def overlap_counts(self) -> tuple[int, int]:
        """How many (must, cannot) combinations overlap, and how many there are."""
        total = len(self.report.must_link) * len(self.report.cannot_link)
        return round((1 - self.report.coherence) * total) if total else 0, total

    def broken_by(self, labels: Ints) -> set[Pair]:
        """Of the person's own pairs."""
        must, cannot = self.analysis.guidance.links
        broken_must, broken_cannot = broken_pairs(labels, must, cannot)
        return set(as_pair_list(must[broken_must], cannot[broken_cannot]))

    @cached_property
    def pair_states(self) -> list[PairState]:
        informative = self.broken_by(self.analysis.unguided_labels)
        broken = self.broken_by(self.analysis.labels)
        states = {
            pair: PairState(pair, pair in informative, pair in broken, [])
            for pair in self.analysis.guidance.pairs
        }
        for clash in self.report.clashes if states else ():
            must, cannot = Pair(*clash.must_link, "must"), Pair(*clash.cannot_link, "cannot")
            for pair, other in (must, cannot), (cannot, must):
                if pair in states:
                    states[pair].clashes.append((other, clash.overlap, clash.unusual))
        return list(states.values())

    @cached_property
    def accuracy(self) -> tuple[Agreement, Agreement] | None:
        """Agreement with the true labels, without the guidance and with it."""
        if (truth := self.analysis.dataset.label_codes) is None:
            return None
        known = truth >= 0
        before, after = self.analysis.unguided_labels[known], self.analysis.labels[known]
        return agreement_of_codes(truth[known], before), agreement_of_codes(truth[known], after)

    def _scorer(self) -> PairScorer:
        analysis = self.analysis
        dataset, truth = analysis.dataset, analysis.dataset.complete_labels

        def scorer() -> PairScorer:
            pool = None
            if truth is not None:
                draw = partial(OverlapPool, analysis.X, truth)
                pool = analysis.cache.recall(
                    TRUE_POOL, analysis.features_key, draw, shared=dataset.is_shared
                )
            return PairScorer(analysis.X, analysis.unguided_labels, truth, pool)

        if self._is_learned:
            return PairScorer(self.space, analysis.unguided_labels, truth)
        return analysis.cache.recall(
            SCORER, analysis.baseline_key, scorer, shared=dataset.is_shared
        )
