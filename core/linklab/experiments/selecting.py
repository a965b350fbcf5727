"""Choosing among sets of pairs by the two measures (the utility paper, section 4.2)."""

from collections.abc import Sequence

import pandas as pd
from numpy.typing import ArrayLike

from linklab.arrays import Ints, as_codes, as_matrix
from linklab.errors import InputError
from linklab.experiments.trials import trial_pairs
from linklab.measures.coherence import EXACT_COMBINATIONS, measure_overlaps
from linklab.measures.informativeness import informativeness
from linklab.pairs.checks import PairsLike, as_pairs


def rank_pair_sets(
    X: ArrayLike, unconstrained_labels: ArrayLike, sets: Sequence[tuple[PairsLike, PairsLike]]
) -> pd.DataFrame:
    """Rank (must_link, cannot_link) sets, the most promising first. The index is the position in `sets`.

    `score` is the mean of a set's percentiles among the candidates in informativeness and in coherence.
    Undefined coherence counts as 1, as in the paper. Equal coherence, which is the rule in many
    dimensions, is settled by `mean_overlap`. Mistaken pairs are informative too: rank only sets you trust.
    """
    matrix, labels = as_matrix(X), as_codes(unconstrained_labels, "unconstrained_labels")
    if len(labels) != len(matrix):
        raise InputError(f"unconstrained_labels has {len(labels)} rows, but X has {len(matrix)}.")
    rows = []
    for must_link, cannot_link in sets:
        pairs = (
            as_pairs(must_link, len(matrix), "must_link"),
            as_pairs(cannot_link, len(matrix), "cannot_link"),
        )
        overlaps = measure_overlaps(matrix, *pairs, EXACT_COMBINATIONS)
        rows.append((informativeness(labels, *pairs), overlaps.coherence, overlaps.mean_overlap))
    table = pd.DataFrame(
        rows, columns=["informativeness", "coherence", "mean_overlap"], dtype=float
    )
    agreeing = table["coherence"].fillna(1) - 1e-9 * table["mean_overlap"].fillna(0)
    table["score"] = (
        table["informativeness"].fillna(0).rank(pct=True) + agreeing.rank(pct=True)
    ) / 2
    return table.sort_values("score", ascending=False, kind="stable")


def random_like(
    labels: Ints, links: tuple[Ints, Ints], size: int, n_sets: int
) -> list[tuple[Ints, Ints]]:
    """Random sets that agree with `labels`, with the mix of kinds that `links` has, if any."""
    total = len(links[0]) + len(links[1])
    n_must = round(size * len(links[0]) / (total or 1))
    sizes = {"must": n_must, "cannot": size - n_must} if total else {"pairs": size}
    return [trial_pairs(labels, sizes, seed) for seed in range(n_sets)]
