"""The best question to ask next.

Keep up to k groups that are known to be distinct. Ask about the least certain row against its likeliest
group first; once all groups but one are ruled out, the last answer is free.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Bools, Floats, Ints, as_codes, as_matrix, check_count, squared_distances
from linklab.auto.bending import softmax
from linklab.auto.cluster import AutoCluster
from linklab.errors import InputError
from linklab.estimators.offers import HasMemberships, LearnsSpace
from linklab.measures.separation import cluster_means
from linklab.pairs.checks import PairsLike, as_pairs, stacked_pairs
from linklab.pairs.consistent import ConsistentPairs
from linklab.pairs.groups import GroupsLike, with_groups

LOPSIDED = 0.85
# The surest row of all is often an outlier, which a person cannot compare with. So a known group
# starts from any among this share of its cluster's surest rows.
SURE_ENOUGH = 0.25


def suggest_pairs(
    model: Any,
    X: ArrayLike,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
    n: int = 1,
    *,
    skipped: PairsLike = None,
    groups: GroupsLike = None,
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
    memberships = memberships_of(model, X)
    n_rows = len(memberships)
    pairs, same = stacked_pairs(*with_groups(must_link, cannot_link, groups, n_rows), n_rows)
    unsure = as_pairs(skipped, n_rows, "skipped")
    k = getattr(model, "n_clusters", None) or memberships.shape[1]
    return best_pairs(memberships, n_rows if k == "auto" else k, pairs, same, unsure, n)


def memberships_of(model: Any, X: ArrayLike) -> Floats:
    is_known = isinstance(model, AutoCluster) and model.was_prepared_for(X)
    matrix = np.asarray(X) if is_known else as_matrix(X)
    if len(getattr(model, "labels_", ())) != len(matrix):
        raise InputError("Fit the clusterer to this X before asking it for questions.")
    if isinstance(model, HasMemberships):
        return model.memberships()
    space = model.learned_space(matrix) if isinstance(model, LearnsSpace) else matrix
    return memberships_by_distance(space, as_codes(model.labels_))


def best_pairs(
    memberships: Floats, k: int, pairs: Ints, same: Bools, skipped: Ints, n: int
) -> list[tuple[int, int]]:
    return list(islice(_Asker(memberships, k, pairs, same, skipped).questions(), n))


def memberships_by_distance(Z: Floats, labels: Ints) -> Floats:
    Z = Z - Z.mean(axis=0)
    squares = squared_distances(cluster_means(Z, labels), Z)
    return softmax(-squares / (squares.min(axis=0).mean() or 1)).T


class _Asker:
    def __init__(
        self, memberships: Floats, k: int, pairs: Ints, same: Bools, skipped: Ints
    ) -> None:
        self._memberships, self._k, self._known = memberships, k, ConsistentPairs()
        for (a, b), is_same in zip(pairs.tolist(), same.tolist(), strict=True):
            self._known.accept(a, b, is_same)
        ranked = np.sort(memberships, axis=1)
        runner_up = ranked[:, -2:-1].sum(axis=1)  # 0 with one cluster
        self._certainty = ranked[:, -1] - runner_up
        self._groups, linked = np.arange(len(memberships)), np.unique(pairs).tolist()
        while True:
            self._groups[linked] = [self._known.group_of(row) for row in linked]
            groups = np.unique(self._groups[linked]).tolist()
            self._known_groups = self._distinct_groups(groups)
            if not self._merge_by_elimination(groups):
                break
        # Asked of one group's member, a question counts as asked of the whole group.
        self._asked = {
            frozenset(ends) for ends in self._groups[np.vstack([pairs, skipped])].tolist()
        }
        self._n_pairs = np.bincount(pairs.ravel(), minlength=len(memberships))
        self._unsure = np.bincount(self._groups[skipped].ravel(), minlength=len(memberships))

    def questions(self) -> Iterator[tuple[int, int]]:
        leaders = np.flatnonzero(self._groups == np.arange(len(self._groups)))
        if self._k < 2:
            return
        if not self._known_groups:
            doubt = self._levelled(-self._certainty) + self._unsure
            self._known_groups = [int(leaders[doubt[leaders].argmin()])]
        ranked = leaders[np.argsort(self._priority()[leaders], kind="stable")].tolist()
        # One question for each row first, since its answer may settle the row's others.
        best = ((row, other) for row in ranked for other in self._homes_to_ask(row)[:1])
        further = ((row, other) for row in ranked for other in self._homes_to_ask(row))
        for a, b in chain(best, further, self._among_unplaced(ranked)):
            if (key := frozenset((a, b))) not in self._asked:
                self._asked.add(key)
                first, second = sorted((a, self._best_known(b)))
                yield first, second

    def _distinct_groups(self, groups: list[int]) -> list[int]:
        """The most groups that are all parted from each other, grown greedily from a few starts."""
        foes = self._known.foes_of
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
            foes = [list(self._known.foes_of(group)) for group in groups]
            joins = [(each[0], other) for each in foes for other in each[1:]]
        else:
            placed = (
                group
                for group in groups
                if group not in self._known_groups and self._is_placed(group)
            )
            joins = [(group, home) for group in placed for home in self._possible_homes(group)]
        return sum(self._known.accept(a, b, True) for a, b in joins) > 0

    def _priority(self) -> Floats:
        """Lower comes first."""
        priority = self._certainty.copy()
        # Asking only along the border of a tiny cluster can confirm it for ever. So while one cluster
        # holds nearly everything, every third question goes to any row.
        n_asked, sizes = (
            int(self._n_pairs.sum()) // 2,
            np.bincount(self._memberships.argmax(axis=1)),
        )
        if n_asked % 3 == 2 and sizes.max() > LOPSIDED * sizes.sum():
            priority = np.random.default_rng(n_asked).random(len(priority))
        if (
            len(self._known_groups) < self._k
        ):  # look for a missing group where it is likeliest to be
            covered = self._memberships[self._known_groups].argmax(axis=1)
            if len(set(covered)) < self._k:
                priority = self._levelled(self._memberships[:, np.unique(covered)].sum(axis=1))
        begun = list({foe for home in self._known_groups for foe in self._known.foes_of(home)})
        priority[begun] -= 1
        return np.asarray(priority + 2 * self._unsure)

    def _levelled(self, doubt: Floats) -> Floats:
        clusters = self._memberships.argmax(axis=1)
        alike = doubt[clusters == clusters[doubt.argmin()]]
        return np.asarray(np.maximum(doubt, np.quantile(alike, SURE_ENOUGH)))

    def _possible_homes(self, group: int) -> list[int]:
        if group in self._known_groups:
            return [group]
        return [home for home in self._known_groups if home not in self._known.foes_of(group)]

    def _is_placed(self, group: int) -> bool:
        return group in self._known_groups or (
            len(self._known_groups) == self._k and len(self._possible_homes(group)) <= 1
        )

    def _homes_to_ask(self, group: int) -> list[int]:
        if self._is_placed(group):
            return []
        left = [a for a in self._possible_homes(group) if frozenset((group, a)) not in self._asked]
        return sorted(left, key=lambda home: -self._memberships[home] @ self._memberships[group])

    def _among_unplaced(self, ranked: list[int]) -> Iterator[tuple[int, int]]:
        unplaced = [group for group in ranked if not self._is_placed(group)]
        for index, a in enumerate(unplaced):
            for b in unplaced[:index]:
                could_meet = set(self._possible_homes(a)) & set(self._possible_homes(b))
                if b not in self._known.foes_of(a) and (
                    could_meet or len(self._known_groups) < self._k
                ):
                    yield a, b

    def _best_known(self, group: int) -> int:
        """Its member with the most pairs: the model is surest of it, and the person has seen it."""
        members = np.flatnonzero(self._groups == group)
        return int(members[(self._n_pairs + self._certainty / 2)[members].argmax()])
