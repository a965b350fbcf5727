"""The best question to ask next.

Keep up to k groups that are known to be distinct. Ask about the least certain row against its likeliest
group first; once all groups but one are ruled out, the last answer is free.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Bools, Floats, Ints, as_codes, as_matrix, check_count
from linklab.auto.bending import softmax
from linklab.measures.separation import cluster_means
from linklab.pairs.checks import PairsLike, as_pairs, stacked_pairs
from linklab.pairs.consistent import Ledger

LOPSIDED = 0.85
# The surest row of all is often an outlier, which a person cannot compare with. So an anchor is any
# among this share of its cluster's surest rows.
SURE_ENOUGH = 0.25


def suggest_pairs(
    model: Any,
    X: ArrayLike,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
    n: int = 1,
    *,
    skipped: PairsLike = None,
) -> list[tuple[int, int]]:
    """Up to `n` pairs of rows that are worth asking about, the best first; none when nothing is left.

    No pair is answered, skipped, or implied by the answers and the number of clusters.

    Parameters
    ----------
    model : clusterer
        Fitted to X, best with these pairs. Any with `labels_` serves, and `AutoCluster` serves best.
    skipped : pairs, optional
        Those that the person was not sure about.
    """
    check_count("n", n, least=0)
    matrix = as_matrix(X)
    if len(getattr(model, "labels_", ())) != len(matrix):
        raise ValueError("Fit the clusterer to this X before asking it for pairs.")
    shares = model._shares if hasattr(model, "_shares") else _shares_from_distances(model, matrix)
    pairs, same = stacked_pairs(must_link, cannot_link, len(matrix))
    asker = _Asker(
        shares,
        getattr(model, "n_clusters", shares.shape[1]),
        pairs,
        same,
        as_pairs(skipped, len(matrix), "skipped"),
    )
    return list(islice(asker.questions(), n))


def _shares_from_distances(model: Any, X: Floats) -> Floats:
    Z = model._rescale(X) if hasattr(model, "_rescale") else X
    Z, labels = Z - Z.mean(axis=0), as_codes(model.labels_)
    centres = cluster_means(Z, labels)
    squares = (Z**2).sum(axis=1) - 2 * centres @ Z.T + (centres**2).sum(axis=1, keepdims=True)
    return softmax(-squares / (squares.min(axis=0).mean() or 1)).T


class _Asker:
    def __init__(self, shares: Floats, k: int, pairs: Ints, same: Bools, skipped: Ints) -> None:
        self._shares, self._k, self._ledger = shares, k, Ledger()
        for (a, b), is_same in zip(pairs.tolist(), same.tolist(), strict=True):
            self._ledger.accept(a, b, is_same)
        ranked = np.sort(shares, axis=1)
        runner_up = ranked[:, -2:-1].sum(axis=1)  # 0 with one cluster
        self._certainty = ranked[:, -1] - runner_up
        self._groups, linked = np.arange(len(shares)), np.unique(pairs).tolist()
        while True:
            self._groups[linked] = [self._ledger.group_of(row) for row in linked]
            groups = np.unique(self._groups[linked]).tolist()
            self._anchors = self._distinct_groups(groups)
            if not self._merge_by_elimination(groups):
                break
        # Asked of one group's member, a question counts as asked of the whole group.
        self._asked = {
            frozenset(ends) for ends in self._groups[np.vstack([pairs, skipped])].tolist()
        }
        self._n_pairs = np.bincount(pairs.ravel(), minlength=len(shares))
        self._unsure = np.bincount(self._groups[skipped].ravel(), minlength=len(shares))

    def questions(self) -> Iterator[tuple[int, int]]:
        leaders = np.flatnonzero(self._groups == np.arange(len(self._groups)))
        if self._k < 2:
            return
        if not self._anchors:
            doubt = self._levelled(-self._certainty) + self._unsure
            self._anchors = [int(leaders[doubt[leaders].argmin()])]
        ranked = leaders[np.argsort(self._priority()[leaders], kind="stable")].tolist()
        # One question for each row first, since its answer may settle the row's others.
        best = ((row, other) for row in ranked for other in self._open_anchors(row)[:1])
        further = ((row, other) for row in ranked for other in self._open_anchors(row))
        for a, b in chain(best, further, self._among_unplaced(ranked)):
            if (key := frozenset((a, b))) not in self._asked:
                self._asked.add(key)
                first, second = sorted((a, self._best_known(b)))
                yield first, second

    def _distinct_groups(self, groups: list[int]) -> list[int]:
        """The most groups that are all parted from each other, grown greedily from a few starts."""
        foes = self._ledger.foes_of
        sizes = np.bincount(self._groups, minlength=len(self._groups))
        groups.sort(key=lambda group: (-len(foes(group)) - sizes[group], -self._certainty[group]))
        best: list[int] = []
        for start in groups[:5]:
            found = [start]
            for group in groups:
                if len(found) < self._k and all(group in foes(other) for other in found):
                    found.append(group)
            best = max(best, found, key=len)
        return best

    def _merge_by_elimination(self, groups: list[int]) -> bool:
        """Join the groups that have only one place left. That may settle others, so say if any were."""
        if self._k == 2:  # whatever differs from the same group is alike
            foes = [list(self._ledger.foes_of(group)) for group in groups]
            joins = [(each[0], other) for each in foes for other in each[1:]]
        else:
            placed = (
                group for group in groups if group not in self._anchors and self._is_placed(group)
            )
            joins = [
                (group, anchor) for group in placed for anchor in self._possible_anchors(group)
            ]
        return sum(self._ledger.accept(a, b, True) for a, b in joins) > 0

    def _priority(self) -> Floats:
        """Lower comes first."""
        priority = self._certainty.copy()
        # Asking only along the border of a tiny cluster can confirm it for ever. So while one cluster
        # holds nearly everything, every third question goes to any row.
        n_asked, sizes = int(self._n_pairs.sum()) // 2, np.bincount(self._shares.argmax(axis=1))
        if n_asked % 3 == 2 and sizes.max() > LOPSIDED * sizes.sum():
            priority = np.random.default_rng(n_asked).random(len(priority))
        if len(self._anchors) < self._k:  # look for a missing group where it is likeliest to be
            covered = self._shares[self._anchors].argmax(axis=1)
            if len(set(covered)) < self._k:
                priority = self._levelled(self._shares[:, np.unique(covered)].sum(axis=1))
        begun = list({foe for anchor in self._anchors for foe in self._ledger.foes_of(anchor)})
        priority[begun] -= 1
        return np.asarray(priority + 2 * self._unsure)

    def _levelled(self, doubt: Floats) -> Floats:
        clusters = self._shares.argmax(axis=1)
        alike = doubt[clusters == clusters[doubt.argmin()]]
        return np.asarray(np.maximum(doubt, np.quantile(alike, SURE_ENOUGH)))

    def _possible_anchors(self, group: int) -> list[int]:
        if group in self._anchors:
            return [group]
        return [anchor for anchor in self._anchors if anchor not in self._ledger.foes_of(group)]

    def _is_placed(self, group: int) -> bool:
        return group in self._anchors or (
            len(self._anchors) == self._k and len(self._possible_anchors(group)) <= 1
        )

    def _open_anchors(self, group: int) -> list[int]:
        if self._is_placed(group):
            return []
        left = [
            a for a in self._possible_anchors(group) if frozenset((group, a)) not in self._asked
        ]
        return sorted(left, key=lambda anchor: -self._shares[anchor] @ self._shares[group])

    def _among_unplaced(self, ranked: list[int]) -> Iterator[tuple[int, int]]:
        unplaced = [group for group in ranked if not self._is_placed(group)]
        for index, a in enumerate(unplaced):
            for b in unplaced[:index]:
                could_meet = set(self._possible_anchors(a)) & set(self._possible_anchors(b))
                if b not in self._ledger.foes_of(a) and (
                    could_meet or len(self._anchors) < self._k
                ):
                    yield a, b

    def _best_known(self, group: int) -> int:
        """Its member with the most pairs: the model is surest of it, and the person has seen it."""
        members = np.flatnonzero(self._groups == group)
        return int(members[(self._n_pairs + self._certainty / 2)[members].argmax()])
