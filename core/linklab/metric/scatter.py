"""Making the spread within must-links safe to divide by. Only what is singular is changed."""

import numpy as np

from linklab.arrays import Floats, varying_columns

# Below this share of the largest variance, a direction is rounding error.
NEGLIGIBLE = 1e-12
# A singular scatter matrix gets this share of its mean eigenvalue added.
RIDGE = 0.1


def without_zeros(scatter: Floats, variances: Floats) -> tuple[Floats, list[int]]:
    """Give a column in which no must-link differs half of one random pair's squared difference.

    That is its variance; less if another column is tighter still.
    Returns the scatter and the columns that were raised. Some column must have a scatter.
    """
    relative = scatter / variances
    zero = relative <= relative.max() * NEGLIGIBLE**2
    return np.where(zero, variances * min(relative[~zero].min(), 1), scatter), np.flatnonzero(
        zero
    ).tolist()


def _regularised(n_directions: int) -> str:
    return (
        f"The must-links do not vary in all {n_directions} directions of the data, so their "
        "covariance was regularised. More must-links would help."
    )


def low_rank_whitener(X: Floats, residuals: Floats, notes: list[str]) -> Floats | None:
    """`whitener` up to a rotation, for fewer residuals than columns. None unless X has full rank.

    Outside the residuals' span the scatter is the ridge alone, so nothing of d × d is decomposed.
    """
    (n, d), unit = X.shape, X.std(axis=0)
    if not len(residuals) < d < n or not varying_columns(X).all():
        return None
    gram = X.T @ X / np.outer(unit, unit)
    # The trace is at least the largest variance, so no direction that passes is negligible.
    if not is_positive_definite(gram - NEGLIGIBLE * np.trace(gram) * np.eye(d)):
        return None
    _, strengths, directions = np.linalg.svd(residuals / unit, full_matrices=False)
    ridge = RIDGE * (strengths**2).sum() / d
    change = (strengths**2 + ridge) ** -0.5 - ridge**-0.5
    notes.append(_regularised(d))
    return np.asarray(
        (np.eye(d) * ridge**-0.5 + (directions.T * change) @ directions) / unit[:, None]
    )


def is_positive_definite(symmetric: Floats) -> bool:
    try:
        np.linalg.cholesky(symmetric)
    except np.linalg.LinAlgError:
        return False
    return True


def whitener(X: Floats, residuals: Floats, notes: list[str]) -> Floats:
    """W, of shape (d, rank of X), for which residuals·W has the identity as its scatter.

    X is centred. Directions in which it does not vary at all are dropped.
    """
    varies = varying_columns(X)
    unit = np.where(varies, X.std(axis=0), np.inf)
    standard = X / unit
    if X.shape[1] <= len(X):
        variances, axes = np.linalg.eigh(standard.T @ standard)
        span = axes[:, variances > NEGLIGIBLE * variances[-1]]
    else:
        variances, axes = np.linalg.eigh(standard @ standard.T)
        kept = variances > NEGLIGIBLE * variances[-1]
        span = standard.T @ (axes[:, kept] / np.sqrt(variances[kept]))
    if span.shape[1] < min(X.shape[1], len(X) - 1):
        notes.append("Some columns are constant or follow from others, so they add no direction.")
    span = span / unit[:, None]
    inside = residuals @ span
    spread, axes = np.linalg.eigh(inside.T @ inside)
    if spread[0] <= NEGLIGIBLE * spread[-1]:
        notes.append(_regularised(len(spread)))
        spread = spread + RIDGE * spread.mean()
    return np.asarray(span @ (axes / np.sqrt(spread)))
