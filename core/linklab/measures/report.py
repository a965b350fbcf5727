"""Both measures of a set of pairs, with the detail behind them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Bools, Floats, Ints, as_codes, as_matrix
from linklab.errors import InputError
from linklab.guidance.checks import PairsLike, as_pairs, broken_pairs, check_positions
from linklab.measures.chance import OverlapPool, RandomSets, error_rates, random_informativeness
from linklab.measures.coherence import EXACT_COMBINATIONS, measure_overlaps

MAX_CLASHES = 1000


class Clash(NamedTuple):
    """A must-link and a cannot-link that overlap, by a share of their lengths from 0 to 1."""

    must_link: tuple[int, int]
    cannot_link: tuple[int, int]
    overlap: float
    unusual: bool


@dataclass(frozen=True)
class PairReport:
    """The result of `score_pairs`.

    Attributes
    ----------
    must_link, cannot_link : ndarray of shape (m, 2)
        The distinct pairs, lower row first.
    informative_must, informative_cannot : ndarray of bool
        For each, whether the clustering without pairs gets it wrong.
    informativeness, coherence : float
        Eq. 1 and Eq. 3; NaN where undefined.
    mean_overlap : float
        LinkLab's graded companion to coherence: the mean share by which a must-link and a
        cannot-link overlap. Unlike coherence, it stays readable in many dimensions.
    is_estimate : bool
        Whether coherence, `mean_overlap` and `clashes` come from a sample of the pairs.
    clashes : list of Clash
        The largest overlaps (at most 1,000), largest first.
    random_sets : RandomSets
    """

    must_link: Ints
    cannot_link: Ints
    informative_must: Bools
    informative_cannot: Bools
    informativeness: float
    coherence: float
    mean_overlap: float
    is_estimate: bool
    clashes: list[Clash]
    random_sets: RandomSets


def score_pairs(
    X: ArrayLike,
    unconstrained_labels: ArrayLike,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
    *,
    true_labels: ArrayLike | None = None,
) -> PairReport:
    """Informativeness and coherence, pair by pair and beside 200 random sets of the same size.

    With `true_labels`, the random sets are true pairs. Without, informativeness is compared with
    pairs picked blindly, and coherence with pairs that agree with `unconstrained_labels`.
    """
    check_positions(X, must_link, cannot_link)
    matrix = as_matrix(X)
    labels = as_codes(unconstrained_labels, "unconstrained_labels")
    truth = None if true_labels is None else as_codes(true_labels, "true_labels")
    for name, values in ("unconstrained_labels", labels), ("true_labels", truth):
        if values is not None and len(values) != len(matrix):
            raise InputError(f"{name} has {len(values)} rows, but X has {len(matrix)}.")
    return PairScorer(matrix, labels, truth).score(
        as_pairs(must_link, len(matrix), "must_link"),
        as_pairs(cannot_link, len(matrix), "cannot_link"),
    )


class PairScorer:
    """Scores one set of pairs after another, doing only once what does not depend on them."""

    def __init__(
        self,
        X: Floats,
        unconstrained: Ints,
        true_labels: Ints | None,
        pool: OverlapPool | None = None,
    ) -> None:
        self._X = X
        self._unconstrained = unconstrained
        self._error_rates = error_rates(unconstrained, true_labels)
        self._pool = pool or OverlapPool(X, unconstrained if true_labels is None else true_labels)

    def score(
        self, must: Ints, cannot: Ints, max_combinations: int = EXACT_COMBINATIONS
    ) -> PairReport:
        informative = broken_pairs(self._unconstrained, must, cannot)
        sizes = len(must), len(cannot)
        chance = self._pool.random_sets(*sizes, random_informativeness(self._error_rates, *sizes))
        overlaps = measure_overlaps(self._X, must, cannot, max_combinations, MAX_CLASHES)
        bar = chance.unusual_overlap + 1e-9
        return PairReport(
            must,
            cannot,
            *informative,
            informativeness=float(np.concatenate(informative).mean()) if any(sizes) else np.nan,
            coherence=overlaps.coherence,
            mean_overlap=overlaps.mean_overlap,
            is_estimate=overlaps.is_estimate,
            clashes=[
                Clash(tuple(must[i].tolist()), tuple(cannot[j].tolist()), size, size > bar)
                for i, j, size in overlaps.clashes
            ],
            random_sets=chance,
        )
