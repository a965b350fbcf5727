"""What can be told about the columns without guidance."""

import numpy as np
from scipy.stats import rankdata

from linklab.arrays import Bools, Floats, Ints, safe_ratio, varying_columns
from linklab.attributes import Attributes
from linklab.measures.agreement import agreement_of_codes

# The weight that is left to a column that has nothing to do with any other.
UNRELATED = 0.25
# A correlation is told from chance from this many standard errors on, and surely from twice as many.
CHANCE = 3.0
# Among more columns than this, one of noise does no harm, and comparing them all is slow.
MOST_COLUMNS = 200
# From this ARI with a category on, the clusters repeat it.
REPEATS = 0.9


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


def levels_of(sample: Floats, attributes: Attributes, is_category: Bools) -> dict[int, Ints]:
    """For each category, every row's level."""
    levels = {}
    for attribute in np.flatnonzero(is_category).tolist():
        block = sample[:, attributes.of_column == attribute]
        is_set = block == block.max(axis=0)
        is_set &= block > block.min(axis=0)
        levels[attribute] = np.where(is_set.any(axis=1), is_set.argmax(axis=1) + 1, 0)
    return levels


def repeated_column(labels: Ints, levels: dict[int, Ints]) -> int | None:
    """The one category that the clusters repeat. If several agree, they are a real pattern."""
    if labels.min() == labels.max():
        return None
    alike = [a for a, each in levels.items() if agreement_of_codes(each, labels).ari >= REPEATS]
    return alike[0] if len(alike) == 1 else None
