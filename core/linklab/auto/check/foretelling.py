"""How well the answers foretell each other."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.automatic import Automatic, fitted_of
from linklab.auto.evidence import Evidence
from linklab.auto.infer.model import infer
from linklab.auto.infer.scores import Scores
from linklab.runtime.progress import Progress

FOLDS = 6
# The weight of the clusters before any answer. They steady what a few pairs have taught.
UNTAUGHT = 0.5


class Foretold(NamedTuple):
    """Of some answers, each predicted by a fit that knew nothing of its row."""

    total: int = 0
    right: int = 0
    by_chance: float = 0.0
    """How many would be right on average if the answers were shuffled."""
    lead: float = 0.0
    """By how many standard deviations the predictions fit the answers better than shuffled ones."""
    contrast: int = 0
    """The answers that are not of the commonest kind. Without any, there is nothing to shuffle."""

    @classmethod
    def of(cls, guessed: Ints, leanings: Floats, said: Ints) -> "Foretold":
        """`leanings` has a line for each answer, and a column for each thing that she could have said."""
        if not len(said):
            return cls()
        n, given = len(said), np.eye(leanings.shape[1])[said]
        counts = given.sum(axis=0)
        leanings, given = leanings - leanings.mean(axis=0), given - given.mean(axis=0)
        # Of a sum of products under all permutations (Hoeffding 1951).
        variance = np.vdot(leanings.T @ leanings, given.T @ given) / max(n - 1, 1)
        lead = np.vdot(leanings, given) / variance**0.5 if variance > 1e-12 else 0.0
        right, by_chance = int((guessed == said).sum()), float(counts[guessed].sum() / n)
        return cls(n, right, by_chance, float(lead), int(n - counts.max()))

    def with_others(self, other: "Foretold") -> "Foretold":
        """The leads are combined by Stouffer's method."""
        contrast = self.contrast + other.contrast
        lead = sum(each.lead * (each.contrast / max(contrast, 1)) ** 0.5 for each in (self, other))
        right, by_chance = self.right + other.right, self.by_chance + other.by_chance
        return Foretold(self.total + other.total, right, by_chance, lead, contrast)


def foretold(
    judge: Automatic, X: Floats, given: Evidence, own: Bools, progress: Progress
) -> Foretold:
    """`judge` has been fitted to X without answers. `own` marks the examples that she gave herself.

    Rows are held out, and not answers, or "not like A" would follow from "like B" whatever the data.
    """
    fitted, examples, pairs = fitted_of(judge), given.examples, given.pairs
    k = None if fitted.k is None else max(fitted.k, examples.n_groups)
    # A group's first example only says what the name stands for.
    is_tested = own.copy()
    is_tested[np.unique(examples.groups, return_index=True)[1]] = False
    about = _newer_ends(pairs, examples.rows)
    rows = np.random.default_rng(0).permutation(np.union1d(about, examples.rows[is_tested]))
    together, in_groups = np.zeros(len(pairs)), np.zeros((len(examples), examples.n_groups + 1))
    for fold in range(min(FOLDS, len(rows))):
        progress(fold / FOLDS)
        held = rows[fold::FOLDS]
        is_held, is_asked = is_tested & np.isin(examples.rows, held), np.isin(about, held)
        others = given.with_pairs(np.isin(pairs, held).sum(axis=1) == 0)
        scores = infer(
            fitted.prepared, X, replace(others, examples=examples.take(~is_held)), k
        ).scores
        together[is_asked] = _together(scores, pairs[is_asked])
        named = scores.memberships(examples.rows[is_held])[:, : examples.n_groups]
        in_groups[is_held] = np.column_stack([named, 1 - named.sum(axis=1)])
    odds = _log_odds(together) + UNTAUGHT * _log_odds(_together(fitted.inferred.scores, pairs))
    guessed, said = (together > 0.5).astype(np.int64), given.same.astype(np.int64)
    of_pairs = Foretold.of(guessed, np.column_stack([-odds, odds]), said)
    tested = in_groups[is_tested]
    return of_pairs.with_others(
        Foretold.of(tested.argmax(axis=1), tested, examples.groups[is_tested])
    )


def _together(scores: Scores, pairs: Ints) -> Floats:
    first, second = map(scores.memberships, pairs.T)
    return np.asarray((first * second).sum(axis=1), dtype=np.float64)


def _log_odds(chances: Floats) -> Floats:
    """Bounded, so that no one answer decides."""
    return np.asarray(np.log((chances + 0.01) / (1.01 - chances)))


def _newer_ends(pairs: Ints, example_rows: Ints) -> Ints:
    """The row that each pair is about: the one of which less is known."""
    _, ends, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    known = counts[ends].reshape(-1, 2) + len(pairs) * np.isin(pairs, example_rows)
    return np.asarray(pairs[np.arange(len(pairs)), known.argmin(axis=1)])
