"""Finding the pairs and examples that are most likely to be mistakes."""

import copy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linklab.arrays import as_matrix
from linklab.auto.cluster import AutoCluster
from linklab.auto.labelling import consistent_pairs
from linklab.auto.vote import credibility, with_own_pairs
from linklab.pairs.checks import PairsLike
from linklab.pairs.groups import GroupsLike

FOLDS = 12


def check_pairs(
    model: Any,
    X: ArrayLike,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
    *,
    groups: GroupsLike = None,
) -> pd.DataFrame:
    """The pairs, the most doubtful first, in columns `a`, `b`, `kind`, `doubt` and `drop`.

    `doubt`, from 0 to 1, is how strongly the data and the other pairs expect the opposite answer. A correct
    pair that is very informative is doubted too. `drop` marks a small set whose removal settles every
    contradiction. `model` gives the number of clusters; an `AutoCluster` also lends its settings and work.
    """
    auto, matrix = _judge(model, X, must_link, cannot_link, groups), as_matrix(X)
    guidance = auto._guidance
    pairs, same = guidance.pairs, guidance.same
    rows, ends = np.unique(pairs, return_inverse=True)
    ends = ends.reshape(-1, 2)
    fold = np.random.default_rng(0).permutation(len(pairs)) % FOLDS
    doubt = np.zeros(len(pairs))
    for held in (fold == index for index in range(min(FOLDS, len(pairs)))):
        memberships = auto.memberships_under(matrix, rows, pairs[~held], same[~held])
        memberships = with_own_pairs(memberships, ends[~held], same[~held])
        doubt[held] = 1 - credibility(memberships, ends[held], same[held])
    kept = consistent_pairs(auto.memberships(), guidance)
    columns = {"a": pairs[:, 0], "b": pairs[:, 1], "kind": np.where(same, "must", "cannot")}
    table = pd.DataFrame(columns | {"doubt": doubt, "drop": ~kept})
    return table.sort_values("doubt", ascending=False, kind="stable", ignore_index=True)


def check_examples(
    model: Any,
    X: ArrayLike,
    groups: GroupsLike,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
) -> pd.DataFrame:
    """The examples, the most doubtful first, in columns `row`, `group`, `doubt` and `likelier`.

    `doubt`, from 0 to 1, is how strongly the other examples expect another group. `likelier` names
    that group, or is None if the example's own is the likeliest.
    """
    auto = _judge(model, X, must_link, cannot_link, groups)
    examples, names = auto._guidance.examples, auto._guidance.names
    shares = auto._prepared.nodes.memberships(auto._scores, auto._prepared.rows.take(examples.rows))
    doubt = 1 - shares[np.arange(len(examples)), examples.groups]
    rivals = [
        auto.names_[h] if h != g else None
        for h, g in zip(shares.argmax(axis=1), examples.groups, strict=True)
    ]
    table = pd.DataFrame(
        {
            "row": examples.rows,
            "group": pd.Series([names[group] for group in examples.groups], dtype=object),
            "doubt": doubt,
            "likelier": pd.Series(rivals, dtype=object),
        }
    )
    return table.sort_values("doubt", ascending=False, kind="stable", ignore_index=True)


def _judge(
    model: Any, X: ArrayLike, must_link: PairsLike, cannot_link: PairsLike, groups: GroupsLike
) -> AutoCluster:
    own = isinstance(model, AutoCluster)
    auto = copy.copy(model) if own else AutoCluster(model.n_clusters, random_state=0)
    auto.set_params(warm_start=True)
    return auto.fit(X, must_link=must_link, cannot_link=cannot_link, groups=groups)
