"""Finding the pairs and examples that are most likely to be mistakes."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.linalg import inv

from linklab.arrays import Floats
from linklab.auto.automatic import Automatic, Fitted, fitted_of, matrix_for
from linklab.auto.infer.correction import Lesson
from linklab.auto.infer.kernel import held_out
from linklab.auto.infer.linked import Linked, credibility
from linklab.auto.infer.model import infer
from linklab.auto.infer.scores import SHARPNESS
from linklab.auto.numerics import one_hot, softmax
from linklab.guidance.checks import PairsLike, check_positions
from linklab.guidance.group_pairs import GroupsLike, as_groups
from linklab.runtime.progress import Progress

# Each fold costs a fit, so the pairs are held out in this many lots and not one by one.
FOLDS = 12


def check_pairs(
    model: Any,
    X: ArrayLike,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
    *,
    groups: GroupsLike = None,
    progress: Progress = lambda _: None,
) -> pd.DataFrame:
    """The pairs, the most doubtful first, in columns `a`, `b`, `kind`, `doubt` and `drop`.

    `doubt`, from 0 to 1, is how strongly the data and the other pairs expect the opposite answer. A correct
    pair that is very informative is doubted too. `drop` marks a small set whose removal settles every
    contradiction. `model` gives the number of clusters; an `AutoCluster` also lends its settings and work.
    `progress` is called with the share that is done.
    """
    check_positions(X, must_link, cannot_link, groups)
    judge = _judge(model, X, must_link, cannot_link, groups)
    fitted, matrix = fitted_of(judge), matrix_for(judge, X)
    evidence, rows = fitted.evidence, fitted.linked.rows
    pairs, same = evidence.pairs, evidence.same
    fold = np.random.default_rng(0).permutation(len(pairs)) % FOLDS
    doubt = np.zeros(len(pairs))
    for index in range(min(FOLDS, len(pairs))):
        progress(index / FOLDS)
        held = fold == index
        others = evidence.with_pairs(~held)
        scores = infer(fitted.prepared, matrix, others, fitted.k).scores
        memberships, linked = (
            scores.memberships(rows),
            Linked.of(others, scores.memberships),
        )
        memberships[rows.searchsorted(linked.rows)] = linked.memberships
        doubt[held] = 1 - credibility(memberships, rows.searchsorted(pairs[held]), same[held])
    kept = fitted.linked.consistent
    columns = {"a": pairs[:, 0], "b": pairs[:, 1], "kind": np.where(same, "must", "cannot")}
    return _most_doubtful_first(columns | {"doubt": doubt, "drop": ~kept})


def check_examples(
    model: Any,
    X: ArrayLike,
    groups: GroupsLike,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
) -> pd.DataFrame:
    """The examples, the most doubtful first, in columns `row`, `group`, `doubt` and `likelier`.

    `doubt`, from 0 to 1, is how strongly the other examples expect another group. `likelier` names
    that group, or is None if the example's own is the likeliest. A group's only example has no doubt.
    """
    judge = _judge(model, X, must_link, cannot_link, groups)
    fitted = fitted_of(judge)
    names, own = fitted.evidence.names, fitted.evidence.examples.groups
    doubt, best = np.zeros(len(own)), own
    if len(names) > 1:
        shares = softmax(SHARPNESS * _held_out_scores(fitted, matrix_for(judge, X)))
        is_alone = np.bincount(own)[own] == 1
        doubt = np.where(is_alone, 0, 1 - shares[np.arange(len(own)), own])
        best = np.where(is_alone, own, shares.argmax(axis=1))
    likelier = [None if a == b else names[a] for a, b in zip(best, own, strict=True)]
    return _most_doubtful_first(
        {
            "row": fitted.evidence.examples.rows,
            "group": pd.Series([names[group] for group in own], dtype=object),
            "doubt": doubt,
            "likelier": pd.Series(likelier, dtype=object),
        }
    )


def _held_out_scores(fitted: Fitted, X: Floats) -> Floats:
    """(examples, groups): each by the trusted others alone, under the same kernel."""
    every = fitted.evidence.examples
    trusted, described, kernel, _ = Lesson.of(fitted.prepared, X, every)
    inverse, said = inv(kernel.among(described)), one_hot(trusted.groups, every.n_groups)
    scores = kernel.spread(inverse @ said, described, fitted.prepared.describe(X, every.rows))
    _, at, among_trusted = np.intersect1d(every.rows, trusted.rows, return_indices=True)
    scores[at] = held_out(inverse, said.astype(np.float64))[among_trusted]
    return scores.astype(np.float64)


def _most_doubtful_first(columns: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    return table.sort_values("doubt", ascending=False, kind="stable", ignore_index=True)


def _judge(
    model: Any, X: ArrayLike, must_link: PairsLike, cannot_link: PairsLike, groups: GroupsLike
) -> Automatic:
    """An AutoCluster fitted to this guidance. The model is left as it was."""
    judge = model if isinstance(model, Automatic) else Automatic(random_state=0)
    k = getattr(model, "n_clusters", None)
    if k is None:
        k = len(np.unique(model.labels_)) if hasattr(model, "labels_") else "auto"
    if groups is not None and not isinstance(k, str):
        k = max(k, len(as_groups(groups, len(matrix_for(model, X)))))
    judge = judge.with_parameters(n_clusters=k, warm_start=True)
    return judge.fit(X, must_link=must_link, cannot_link=cannot_link, groups=groups)
