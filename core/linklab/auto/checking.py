"""Finding the pairs that are most likely to be mistakes."""

import copy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linklab.arrays import as_matrix
from linklab.auto.cluster import AutoCluster
from linklab.auto.vote import credibility, with_own_pairs
from linklab.pairs.checks import PairsLike, stacked_pairs
from linklab.pairs.consistent import consistent_subset

FOLDS = 12


def check_pairs(
    model: Any, X: ArrayLike, must_link: PairsLike = None, cannot_link: PairsLike = None
) -> pd.DataFrame:
    """The pairs, the most doubtful first, in columns `a`, `b`, `kind`, `doubt` and `drop`.

    `doubt`, from 0 to 1, is how strongly the data and the other pairs expect the opposite answer. A correct
    pair that is very informative is doubted too. `drop` marks a small set whose removal settles every
    contradiction. `model` gives the number of clusters; an `AutoCluster` also lends its settings and work.
    """
    own = isinstance(model, AutoCluster)
    auto = copy.copy(model) if own else AutoCluster(model.n_clusters, random_state=0)
    matrix = as_matrix(X)
    pairs, same = stacked_pairs(must_link, cannot_link, len(matrix))
    auto.set_params(warm_start=True).fit(X, must_link=pairs[same], cannot_link=pairs[~same])
    rows, ends = np.unique(pairs, return_inverse=True)
    ends = ends.reshape(-1, 2)
    fold = np.random.default_rng(0).permutation(len(pairs)) % FOLDS
    doubt = np.zeros(len(pairs))
    for held in (fold == index for index in range(min(FOLDS, len(pairs)))):
        memberships = auto.memberships_under(matrix, rows, pairs[~held], same[~held])
        memberships = with_own_pairs(memberships, ends[~held], same[~held])
        doubt[held] = 1 - credibility(memberships, ends[held], same[held])
    trust = credibility(auto.memberships(), pairs, same)
    kept = consistent_subset(len(matrix), pairs, same, trust)
    columns = {"a": pairs[:, 0], "b": pairs[:, 1], "kind": np.where(same, "must", "cannot")}
    table = pd.DataFrame(columns | {"doubt": doubt, "drop": ~kept})
    return table.sort_values("doubt", ascending=False, kind="stable", ignore_index=True)
