"""Whether guidance helped, told without labels: AutoCluster's vote stands in for the truth."""

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Ints, as_codes, safe_ratio
from linklab.auto.automatic import Automatic, matrix_for
from linklab.auto.numerics import ranks_of
from linklab.errors import InputError
from linklab.guidance.checks import PairsLike, as_pairs, check_positions
from linklab.guidance.group_pairs import GroupsLike, as_groups

# `Likeness` looks at a sample of this size, so that its time does not grow with the table.
MOST_ROWS, MOST_COLUMNS, MOST_PAIRS = 1000, 60, 200
# One pair is weak evidence about a whole matrix.
RIDGE = 10.0


def forecast_gain(
    X: ArrayLike,
    before: ArrayLike,
    after: ArrayLike,
    must_link: PairsLike,
    cannot_link: PairsLike,
    judge: Automatic | None = None,
    *,
    groups: GroupsLike = None,
) -> float:
    """The expected change in ARI from the labels `before` to the labels `after`. Ours, in no paper.

    It trusts the guidance, and it cannot judge AutoCluster's own labels, which it always favours.

    Parameters
    ----------
    before, after : array-like of shape (n_rows,)
        Usually one method's labels without the guidance and with it.
    must_link, cannot_link, groups
        As for `AutoCluster.fit`.
    judge : AutoCluster, optional
        It is refitted to the guidance, which is quick if it has `warm_start` and has seen X.
        By default a new one, with as many clusters as the finer of the two labellings.
    """
    check_positions(X, must_link, cannot_link, groups)
    n_rows = len(matrix_for(judge, X))
    old, new = _codes(before, "before", n_rows), _codes(after, "after", n_rows)
    groups = as_groups(groups, n_rows)
    if judge is None:
        k = max(int(old.max()) + 1, int(new.max()) + 1, len(groups))
        judge = Automatic(k, random_state=0)
    elif not isinstance(judge, Automatic):
        raise InputError(f"judge must be an AutoCluster, not {type(judge).__name__}.")
    return StandIn.by(judge, X, must_link, cannot_link, groups).gain(old, new)


class StandIn:
    """What is believed about the true classes. One of these can score any number of labellings."""

    def __init__(self, X: Floats, vote: Floats, must: Ints, cannot: Ints, examples: Ints) -> None:
        """`vote` is (rows, classes), and its rows sum to 1."""
        k = vote.shape[1]
        # From 0, if every row could be of any class, to 1.
        self._sureness = 1.0
        if k > 1:
            purity = np.einsum("ij,ij->", vote, vote) / len(vote)
            self._sureness = float(np.clip((k * purity - 1) / (k - 1), 0, 1))
        # An unsure vote is often of the wrong clustering altogether, so it is flattened further.
        shares = vote**self._sureness
        guided = np.concatenate([must.ravel(), cannot.ravel(), examples])
        shares[guided] = vote[guided]
        self._shares = shares / shares.sum(axis=1, keepdims=True)
        self._likeness = Likeness(X, k, must, cannot) if self._sureness < 1 else None

    @classmethod
    def by(
        cls,
        judge: Automatic,
        X: ArrayLike,
        must_link: PairsLike,
        cannot_link: PairsLike,
        groups: GroupsLike = None,
    ) -> "StandIn":
        """The judge is refitted to the guidance."""
        matrix = matrix_for(judge, X)
        must = as_pairs(must_link, len(matrix), "must_link")
        cannot = as_pairs(cannot_link, len(matrix), "cannot_link")
        named = as_groups(groups, len(matrix))
        # X as given, since the judge's preferences may name its columns.
        judge.fit(X, must_link=must, cannot_link=cannot, groups=named or None)
        examples = np.concatenate([np.empty(0, dtype=np.int64), *named.values()])
        vote = np.asarray(judge.memberships(), dtype=np.float64)
        return cls(matrix, vote, must, cannot, examples)

    def gain(self, before: Ints, after: Ints) -> float:
        return self.ari(after) - self.ari(before)

    def ari(self, labels: Ints) -> float:
        score = expected_ari(self._shares, labels)
        if self._likeness:
            score += (1 - self._sureness) * self._likeness.ari(labels)
        return score


class Likeness:
    """A second opinion that assumes no clusters: rows with like ranks tend to share a class.

    With z a row's standardised ranks, of mean squared length 1, two rows share a class with chance
    1/k + z_i·M·z_j. M starts at I/k, and a ridge regression fits it to the pairs.
    """

    def __init__(self, X: Floats, k: int, must: Ints, cannot: Ints) -> None:
        rng = np.random.default_rng(0)
        self._chance, self._rows = 1 / k, _some(len(X), MOST_ROWS, rng)
        learned = _some(len(must) + len(cannot), MOST_PAIRS, rng)
        pairs, same = np.vstack([must, cannot])[learned], learned < len(must)
        rows = np.union1d(self._rows, pairs)
        Z = _standard_ranks(X[np.ix_(rows, _some(X.shape[1], MOST_COLUMNS, rng))])
        self._Z = Z[np.searchsorted(rows, self._rows)]
        a, b = Z[np.searchsorted(rows, pairs.T)]
        surprise = same - self._chance * (1 + np.einsum("ij,ij->i", a, b))
        gram = (a @ a.T) * (b @ b.T) + (a @ b.T) * (b @ a.T)
        pull = (a.T * np.linalg.solve(gram + RIDGE * np.eye(len(a)), surprise)) @ b
        self._form = self._chance * np.eye(Z.shape[1]) + pull + pull.T

    def ari(self, labels: Ints) -> float:
        """The pairs that the labels join and the truth is expected to, beyond chance, on ARI's scale."""
        labels, n = labels[self._rows], len(self._rows)
        sums = np.zeros((labels.max() + 1, self._Z.shape[1]))
        np.add.at(sums, labels, self._Z)
        with_itself = np.vdot(self._Z @ self._form, self._Z)
        beyond_chance = np.vdot(sums @ self._form, sums) - with_itself
        sizes = np.bincount(labels)
        in_labels, in_truth = sizes @ (sizes - 1), self._chance * n * (n - 1)
        return float(beyond_chance / ((in_truth + in_labels) / 2 - self._chance * in_labels))


def expected_ari(truth: Floats, labels: Ints) -> float:
    """The ARI of the expected pair counts, when each row draws its class from its row of `truth`."""
    table = np.array([np.bincount(labels, shares) for shares in truth.T])
    with_itself = float(np.einsum("ij,ij->", truth, truth))
    # Ordered pairs of two different rows: together in both, in the truth, and in the labels.
    both = float((table**2).sum()) - with_itself
    in_truth = float((table.sum(axis=1) ** 2).sum()) - with_itself
    sizes = np.bincount(labels)
    in_labels = float(sizes @ (sizes - 1))
    by_chance = in_truth * in_labels / max(len(labels) * (len(labels) - 1), 1)
    room = (in_truth + in_labels) / 2 - by_chance
    if room < 1e-9:  # both are one cluster, or both have a cluster a row
        return 1.0
    return (both - by_chance) / room


def _standard_ranks(X: Floats) -> Floats:
    """Centred, with the varying columns alike in spread, and rows of mean squared length 1."""
    ranks = ranks_of(X) - (len(X) + 1) / 2
    spread = ranks.std(axis=0)
    return safe_ratio(ranks, spread * np.sqrt(np.count_nonzero(spread)))


def _some(n: int, most: int, rng: np.random.Generator) -> Ints:
    if n <= most:
        return np.arange(n)
    return np.sort(rng.choice(n, most, replace=False))


def _codes(labels: ArrayLike, name: str, n_rows: int) -> Ints:
    codes = as_codes(labels, name)
    if len(codes) != n_rows:
        raise InputError(f"{name} has {len(codes)} rows, but X has {n_rows}.")
    return codes
