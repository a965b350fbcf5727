"""The best question to ask next.

Keep up to k groups that are known to be distinct. Ask about the least certain row against its likeliest
group first; once all groups but one are ruled out, the last answer is free.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Bools, Floats, Ints, check_count
from linklab.auto.ask.anchors import anchor_questions
from linklab.auto.ask.views import view_of
from linklab.auto.evidence import Evidence
from linklab.auto.numerics import leads_of
from linklab.guidance.checks import PairsLike, as_pairs, check_positions, stacked_pairs
from linklab.guidance.consistent_pairs import ConsistentPairs
from linklab.guidance.group_pairs import GroupsLike, with_groups

# From this many clusters on, presuming groups saves more answers than its mistakes cost.
MANY_CLUSTERS = 5
MOST_ROWS = 5000
# A cluster with this share of the rows holds nearly everything.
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
    check_positions(X, must_link, cannot_link, skipped, groups)
    check_count("n", n, least=0)
    view = view_of(model, X)
    n_rows = len(view.labels)
    pairs, same = stacked_pairs(*with_groups(must_link, cannot_link, groups, n_rows), n_rows)
    unsure = as_pairs(skipped, n_rows, "skipped")
    given = getattr(model, "n_clusters", None) or int(view.labels.max()) + 1
    k = None if isinstance(given, str) else int(given)
    wanted: Iterable[tuple[int, int]] = ()
    if k is None or k >= MANY_CLUSTERS:
        evidence = Evidence.of(n_rows, must_link, cannot_link, groups)
        wanted = anchor_questions(view, evidence, k, unsure)
    # Of a large table, only the rows of the answers and a sample of the others are considered.
    rows = np.arange(n_rows)
    if n_rows > MOST_ROWS:
        rows = np.unique(np.concatenate([view.candidates, pairs.ravel(), unsure.ravel()]))
    asker = _Asker(
        view.memberships(rows),
        k or n_rows,
        rows.searchsorted(pairs),
        same,
        rows.searchsorted(unsure),
    )
    positions = (rows.searchsorted(pair).tolist() for pair in wanted if np.isin(pair, rows).all())
    found = islice(asker.questions(positions), n)
    return [(int(rows[a]), int(rows[b])) for a, b in found]


class _Asker:
    def __init__(
        self, memberships: Floats, k: int, pairs: Ints, same: Bools, skipped: Ints
    ) -> None:
        self._memberships, self._k, self._known = memberships, k, ConsistentPairs()
        for (a, b), is_same in zip(pairs.tolist(), same.tolist(), strict=True):
            self._known.accept(a, b, is_same)
        self._certainty = leads_of(memberships).astype(np.float64)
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

    def questions(self, wanted: Iterable[list[int]]) -> Iterator[tuple[int, int]]:
        """Those of the `wanted` questions whose answer is open, and then its own."""
        for a, b in wanted:
            ends = self._groups[[a, b]].tolist()
            if (key := frozenset(ends)) not in self._asked and self._is_open(*ends):
                self._asked.add(key)
                yield min(a, b), max(a, b)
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
                if self._is_open(a, b):
                    yield a, b

    def _is_open(self, a: int, b: int) -> bool:
        if a == b or b in self._known.foes_of(a):
            return False
        could_meet = set(self._possible_homes(a)) & set(self._possible_homes(b))
        return bool(could_meet) or len(self._known_groups) < self._k

    def _best_known(self, group: int) -> int:
        """Its member with the most pairs: the model is surest of it, and the person has seen it."""
        members = np.flatnonzero(self._groups == group)
        return int(members[(self._n_pairs + self._certainty / 2)[members].argmax()])
