"""What can be told about the columns without guidance."""

import numpy as np
from scipy.stats import rankdata

from linklab.arrays import Bools, Floats, Ints, as_codes, safe_ratio, varying_columns
from linklab.attributes import Attributes
from linklab.guidance.preferences import Order
from linklab.measures.agreement import agreement_of_codes
from linklab.measures.separation import between_and_total

# The weight that is left to a column that has nothing to do with any other.
UNRELATED = 0.25
# A correlation is told from chance from this many standard errors on, and surely from twice as many.
CHANCE = 3.0
# Among more columns than this, one of noise does no harm, and comparing them all is slow.
MOST_COLUMNS = 200
# In log odds, for a clustering that explains all of a column whose preferred weight is 2.
FAVOUR = 50.0


class Columns:
    """For each attribute: its preferred weight, how surely it is no noise, and whether it is a category."""

    def __init__(self, X: Floats, sample: Floats, attributes: Attributes, order: Order) -> None:
        self.is_category = categories(sample, attributes)
        self.related = relatedness(sample, attributes)
        self.related[order.more] = 1
        varies = attributes.any(varying_columns(X))
        self.weights = _preferred_weights(varies, order)
        self.notes = order.notes(attributes, varies) if len(order) else []
        self._levels = {
            each: _levels(sample, attributes, each)
            for each in np.flatnonzero(self.is_category).tolist()
        }
        self._attributes = attributes
        self._sample = sample if len(order) else None

    def favour(self, labels: Ints) -> float:
        """How well a clustering of the sample follows the preferences, in log odds."""
        if self._sample is None:
            return 0.0
        parts = between_and_total(self._sample, as_codes(labels))
        explained = safe_ratio(*map(self._attributes.total, parts))
        return float(FAVOUR * (self.weights - 1).clip(0) @ explained)

    def repeated_by(self, labels: Ints) -> int | None:
        """The one category that the sample's clusters repeat. If several agree, they are a real pattern."""
        if labels.min() == labels.max():
            return None
        alike = [
            a for a, each in self._levels.items() if agreement_of_codes(each, labels).ari >= 0.9
        ]
        return alike[0] if len(alike) == 1 else None


def categories(sample: Floats, attributes: Attributes) -> Bools:
    """Which attributes are categories: their columns hold two values, and perhaps one for gaps."""
    low, high = sample.min(axis=0), sample.max(axis=0)
    between = (sample > low) & (sample < high)
    highest_between = np.where(between, sample, -np.inf).max(axis=0)
    lowest_between = np.where(between, sample, np.inf).min(axis=0)
    in_block = np.bincount(attributes.of_column)[attributes.of_column] > 1
    is_level = np.where(in_block, highest_between <= lowest_between, ~between.any(axis=0))
    return ~attributes.any(~is_level) & attributes.any(varying_columns(sample))


def relatedness(sample: Floats, attributes: Attributes) -> Floats:
    """Per attribute, from UNRELATED to 1: how surely it goes with some other attribute.

    Clusters make columns depend on each other, so one that is independent of all the others is
    more likely noise.
    """
    if sample.shape[1] > MOST_COLUMNS or len(attributes) < 2:
        return np.ones(len(attributes))
    ranks = rankdata(sample, axis=0)
    ranks -= ranks.mean(axis=0)
    # The distance from the middle rank shows a dependence that bends.
    terms = np.hstack([ranks, np.abs(ranks)])
    terms -= terms.mean(axis=0)
    terms = safe_ratio(terms, np.broadcast_to(terms.std(axis=0) - 1e-9, terms.shape))
    owner = np.tile(attributes.of_column, 2)
    errors = np.abs(terms.T @ terms) / len(sample) ** 0.5
    errors[(owner[:, None] == owner) | np.tile(_exclusive(sample), (2, 2))] = 0
    strongest = np.zeros(len(attributes))
    np.maximum.at(strongest, owner, errors.max(axis=1))
    return np.asarray(np.clip(strongest / CHANCE * 2 - 2, UNRELATED, 1))


def _exclusive(sample: Floats) -> Bools:
    """Which pairs of two-valued columns are never set together, as the columns of one category are."""
    is_set = sample > sample.min(axis=0)
    is_flag = (is_set == (sample == sample.max(axis=0))).all(axis=0)
    together = is_set.T.astype(np.float32) @ is_set
    return np.asarray((together == 0) & is_flag & is_flag[:, None])


def _levels(sample: Floats, attributes: Attributes, attribute: int) -> Ints:
    block = sample[:, attributes.of_column == attribute]
    is_set = (block == block.max(axis=0)) & (block > block.min(axis=0))
    return np.where(is_set.any(axis=1), is_set.argmax(axis=1) + 1, 0)


def _preferred_weights(varies: Bools, order: Order) -> Floats:
    """The evenest weights that keep the preferences, by the second paper's programme."""
    weights = np.ones(len(varies))
    if len(order) and varies.any():
        from linklab.metric.combined import best_weights

        weights[varies] = varies.sum() * best_weights(
            weights[varies], None, 1.0, order.among(varies)
        )
    return weights
