"""What can be told about the columns without guidance."""

import numpy as np

from linklab.arrays import Bools, Floats, Ints, as_codes, safe_ratio, varying_columns
from linklab.attributes import Attributes
from linklab.auto.numerics import ranks_of
from linklab.guidance.preferences import Order
from linklab.measures.separation import between_and_total
from linklab.shares import shares_of

# The weight that is left to a column that has nothing to do with any other.
UNRELATED = 0.15
# Among so few rows no dependence would show, and every column keeps its weight.
TOO_FEW_ROWS = 20
# The weight of a category beside an amount. Its levels are apart by nature, not for being groups.
CATEGORY = 0.7
# From this correlation on, a column only repeats another in other units.
COPY = 0.999
FEW_VALUES = 12
# A level is rare below this share of the rows.
RARE = 0.1
# A correlation is told from chance from this many standard errors on, and surely from so many.
CHANCE = 3.0
SURE = 5.0
# Among more columns than this, one of noise does no harm, and comparing them all is slow.
MOST_COLUMNS = 200
# In log odds, for a clustering that explains all of a column whose preferred weight is 2.
FAVOUR = 50.0


class Columns:
    """For each attribute: its preferred weight and its share, and how it is to be lightened."""

    def __init__(self, X: Floats, sample: Floats, attributes: Attributes, order: Order) -> None:
        self.is_category = categories(sample, attributes)
        self.is_smooth = smooth_attributes(sample, attributes)
        self.related, self.is_own = relatedness(sample, attributes)
        self.shares = shares_of(sample, attributes)
        # Principal components are uncorrelated by design, and a text is there because she chose it.
        self.related[self.shares != 1] = self.related[order.more] = 1
        self.is_own[order.more] = True
        as_category = np.where(self.is_category, CATEGORY * _commonness(sample, attributes), 1)
        self.unguided = self.related * self.is_own * as_category
        self.unguided[order.more] = 1
        varies = attributes.any(varying_columns(X))
        self.weights = _preferred_weights(varies, order)
        self.notes = order.notes(attributes, varies) if len(order) else []
        self.attributes = attributes
        self.has_preferences = len(order) > 0
        self._sample = sample if len(order) else None

    def favour(self, labels: Ints) -> float:
        """How well a clustering of the sample follows the preferences, in log odds."""
        if self._sample is None:
            return 0.0
        parts = between_and_total(self._sample, as_codes(labels))
        explained = safe_ratio(*map(self.attributes.total, parts))
        return float(FAVOUR * (self.weights - 1).clip(0) @ explained)


def categories(sample: Floats, attributes: Attributes) -> Bools:
    """Which attributes are categories: their columns hold two values, and perhaps one for gaps."""
    low, high = sample.min(axis=0), sample.max(axis=0)
    between = (sample > low) & (sample < high)
    highest_between = np.where(between, sample, -np.inf).max(axis=0)
    lowest_between = np.where(between, sample, np.inf).min(axis=0)
    in_block = np.bincount(attributes.of_column)[attributes.of_column] > 1
    is_level = np.where(in_block, highest_between <= lowest_between, ~between.any(axis=0))
    return ~attributes.any(~is_level) & attributes.any(varying_columns(sample))


def smooth_attributes(sample: Floats, attributes: Attributes) -> Bools:
    """Those with many different values. The space between a few levels or counts is empty by nature."""
    n_values = 1 + np.count_nonzero(np.diff(np.sort(sample, axis=0), axis=0), axis=0)
    return attributes.any(n_values > min(FEW_VALUES, len(sample) / 2))


def relatedness(sample: Floats, attributes: Attributes) -> tuple[Floats, Bools]:
    """Per attribute: how surely it shows groups, from UNRELATED to 1, and that it repeats no earlier one.

    Clusters make columns depend on each other, or give one several modes. Any other is more likely noise.
    """
    is_own = np.ones(len(attributes), dtype=bool)
    if sample.shape[1] > MOST_COLUMNS or len(attributes) < 2:
        return np.ones(len(attributes)), is_own
    ranks = ranks_of(sample)
    ranks -= ranks.mean(axis=0)
    # The distance from the middle rank shows a dependence that bends.
    terms, of_column = _standardised(np.hstack([ranks, np.abs(ranks)])), attributes.of_column
    is_single = np.bincount(of_column)[of_column] == 1
    z_scores = _standardised(sample)
    is_copy = (np.abs(z_scores.T @ z_scores) > COPY * len(sample)) & is_single & is_single[:, None]
    is_own[of_column] = ~np.tril(is_copy, -1).any(axis=1)
    errors = np.abs(terms.T @ terms) / len(sample) ** 0.5
    errors[np.tile((of_column[:, None] == of_column) | _exclusive(sample) | is_copy, (2, 2))] = 0
    strongest = np.zeros(len(attributes))
    np.maximum.at(strongest, np.tile(of_column, 2), errors.max(axis=1))
    for column in np.flatnonzero(is_single & (strongest[of_column] < SURE)):
        strongest[of_column[column]] = max(strongest[of_column[column]], _valley(sample[:, column]))
    least = np.clip(TOO_FEW_ROWS / len(sample), UNRELATED, 1)
    return np.clip((strongest - CHANCE) / (SURE - CHANCE), least, 1), is_own


def _standardised(columns: Floats) -> Floats:
    spreads = np.where(varying_columns(columns), columns.std(axis=0), np.inf)
    return np.asarray((columns - columns.mean(axis=0)) / spreads)


def unrounded(sample: Floats) -> Floats:
    """Each value spread over its column's usual step, so that no room is left between whole numbers."""
    gaps = np.diff(np.sort(sample, axis=0), axis=0)
    steps = np.array([np.median(each[each > 0]) if each.any() else 0 for each in gaps.T])
    return np.asarray(sample + steps * (np.random.default_rng(0).random(sample.shape) - 0.5))


def _valley(values: Floats) -> float:
    """In standard errors, how much emptier some stretch of a column is than one on each side of it."""
    low, high = np.quantile(values, [0.02, 0.98])
    if len(np.unique(values.clip(low, high))) <= FEW_VALUES:
        return 0.0
    spread, deepest = unrounded(values[:, None]), 0.0
    for n_bins in 6, 12, 24:
        # The root of a count has a standard error of a half.
        roots = np.sqrt(np.histogram(spread, n_bins, (low, high))[0] + 0.25)
        before, after = np.maximum.accumulate(roots), np.maximum.accumulate(roots[::-1])[::-1]
        deepest = max(deepest, 2**0.5 * float((np.minimum(before, after) - roots).max()))
    return deepest


def _commonness(sample: Floats, attributes: Attributes) -> Floats:
    """Below 1 for a category that nearly all rows share. As z-scores, its few others would be a cluster."""
    spreads = attributes.total(safe_ratio(sample.var(axis=0), np.ptp(sample, axis=0) ** 2))
    return np.asarray(np.sqrt(np.minimum(spreads / (RARE * (1 - RARE)), 1)))


def _exclusive(sample: Floats) -> Bools:
    """Which pairs of two-valued columns are never set together, as the columns of one category are."""
    is_set = sample > sample.min(axis=0)
    is_flag = (is_set == (sample == sample.max(axis=0))).all(axis=0)
    together = is_set.T.astype(np.float32) @ is_set
    return np.asarray((together == 0) & is_flag & is_flag[:, None])


def _preferred_weights(varies: Bools, order: Order) -> Floats:
    """The evenest weights that keep the preferences, by the second paper's programme."""
    weights = np.ones(len(varies))
    if len(order) and varies.any():
        from linklab.metric.combined import best_weights

        weights[varies] = varies.sum() * best_weights(
            weights[varies], None, 1.0, order.among(varies)
        )
    return weights
