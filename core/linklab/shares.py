"""Where an equal spread for each column would be unfair: principal components, texts and embeddings."""

import numpy as np

from linklab.arrays import Floats, Ints, steady_sample, varying_columns
from linklab.attributes import Attributes

SAMPLE_ROWS = 1500
FEWEST_COMPONENTS = 3
# The limits leave room for components that were rounded, or found on more rows than are here.
MOST_OFFSET = 1.0
MOST_RATIO = 1.3
LEAST_FALL, LEAST_STEADINESS = 1.5, 0.85
MOST_CORRELATION = 0.2
# A vector's strongest direction has this many times the variance of the other columns' strongest.
VECTOR_LEAD = 2.0


def shares_of(X: Floats, attributes: Attributes) -> Floats:
    """For each attribute, the spread that it should have where an ordinary column has 1."""
    shares = np.ones(len(attributes))
    if len(attributes) == 1:
        return shares
    X = X[steady_sample(X, SAMPLE_ROWS)]
    spreads, of_column = X.std(axis=0), attributes.of_column
    for run in component_runs(X, attributes):
        shares[of_column[run]] = spreads[run] / np.sqrt(np.mean(spreads[run] ** 2))

    blocks = np.flatnonzero(np.bincount(of_column) > 3)  # a cycle has two features, a place three
    vectors = [each for each in blocks if _is_a_vector(X[:, of_column == each])]
    is_other = ~np.isin(of_column, vectors) & varying_columns(X)
    if vectors and is_other.any():
        units = np.sqrt(attributes.total(spreads**2)) + 1e-300
        z_scores = (X - X.mean(axis=0)) / units[of_column]
        others = _strongest((z_scores * shares[of_column])[:, is_other])
        for each in vectors:
            shares[each] = VECTOR_LEAD**0.5 * others / _strongest(z_scores[:, of_column == each])
    return shares


def component_runs(X: Floats, attributes: Attributes) -> list[Ints]:
    """Neighbouring columns that lie around zero, narrow from one to the next, and are uncorrelated."""
    is_single = np.bincount(attributes.of_column)[attributes.of_column] == 1
    columns = np.flatnonzero(is_single & varying_columns(X))
    if len(columns) < FEWEST_COMPONENTS:
        return []
    spreads, offsets = X.std(axis=0)[columns], np.abs(X.mean(axis=0))[columns]
    fits = (offsets <= MOST_OFFSET * spreads) & (X.min(axis=0) * X.max(axis=0) < 0)[columns]
    before, after = spreads[:-1], spreads[1:]
    goes_on = fits[:-1] & fits[1:] & (after < MOST_RATIO * before)
    runs = np.split(columns, np.flatnonzero(~goes_on) + 1)
    # Among many other columns, a short run may be chance.
    shortest = np.clip(len(columns) / 4, FEWEST_COMPONENTS, 10)
    return [run for run in runs if len(run) >= shortest and _are_components(X[:, run])]


def _are_components(block: Floats) -> bool:
    spreads = block.std(axis=0)
    if spreads[0] <= LEAST_FALL * spreads[-1]:
        return False
    steadiness = -np.corrcoef(np.log(spreads), np.log1p(np.arange(len(spreads))))[0, 1]
    correlations = np.asarray(np.corrcoef(block[:, :100].T))
    between = correlations[np.triu_indices(len(correlations), 1)]
    usual = np.sqrt(np.mean(between**2))
    is_exact = usual < 0.1 / len(block) ** 0.5  # far less than independent columns would show
    is_gradual = steadiness > LEAST_STEADINESS and (spreads[1:] > spreads[:-1] / 10).all()
    return bool(is_exact or (is_gradual and usual < MOST_CORRELATION))


def _is_a_vector(block: Floats) -> bool:
    """A category's features have two values, and perhaps one for gaps."""
    return len(np.unique(block[:, block.var(axis=0).argmax()])) > 3


def _strongest(centred: Floats) -> float:
    """The length of the first principal component."""
    from sklearn.utils.extmath import randomized_svd

    return float(randomized_svd(centred, 1, n_iter=3, random_state=0)[1][0])
