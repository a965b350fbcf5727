"""Which rows are none of these: unlike every group, and not like the other oddities.

So no row is judged by its likeness to a misfit. The answers only set how odd a row must be. See
"None of these" in docs/methods.md.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from linklab.arrays import Floats, Ints
from linklab.auto.numerics import nearest_of
from linklab.workspace.fitting.neighbours import Neighbours

NEIGHBOURS = 5
MOST_EXAMPLES = 500
# The prior of the log odds: at the mean, and per standard deviation of each of the two measures.
PRIOR = np.array([-4.5, 1.8, 0.4])
PRIOR_SPREAD = np.array([1.5, 0.7, 0.5])
STEPS = 25


def oddness(X: Floats) -> Floats:
    """How far each row is from its nearest rows, in standard deviations from the usual."""
    return _standard(np.sqrt(Neighbours.of(X, NEIGHBOURS).squares).mean(axis=1))


def misfit_odds(X: Floats, odd: Floats, misfits: Sequence[int], members: Sequence[int]) -> Floats:
    """Each row's log odds, by a logistic regression on its oddness and its distance to the members."""
    terms = np.column_stack(
        [np.ones(len(X)), odd, _distances(X, np.array(members, dtype=np.int64))]
    )
    seen, said = terms[[*misfits, *members]], np.arange(len(misfits) + len(members)) < len(misfits)
    weights = PRIOR.copy()
    for _ in range(STEPS):
        chances = expit(seen @ weights)
        slope = seen.T @ (said - chances) - (weights - PRIOR) / PRIOR_SPREAD**2
        # With a bound in place of the curvature, no step can overshoot.
        weights += np.linalg.solve(seen.T @ seen / 4 + np.diag(PRIOR_SPREAD**-2.0), slope)
    return np.asarray(terms @ np.maximum(weights, [-np.inf, 0, 0]))


def _distances(X: Floats, members: Ints) -> Floats:
    """To the nearest member other than the row itself."""
    members = members[:: 1 + len(members) // MOST_EXAMPLES]
    if len(members) < 2:
        return np.zeros(len(X))
    points = np.subtract(X, X[members].mean(axis=0), dtype=np.float32)
    squares = nearest_of(points, points[members], 2)[1]
    squares[members, 0] = squares[members, 1]
    return _standard(np.sqrt(squares[:, 0]))


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() or 1), dtype=np.float64)
