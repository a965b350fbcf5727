"""The quadratic programme behind both CombinedMetric (Eq. 7 to 9) and PreferenceKMeans (Eq. 4)."""

import warnings

import numpy as np

from linklab.arrays import Floats
from linklab.errors import InputError
from linklab.guidance.preferences import Order

# Against an objective near 1, a higher price for slack changes nothing but the conditioning.
HIGHEST_PRICE = 1e6


def solve_weights(
    quadratic: Floats,
    linear: Floats,
    price: float,
    order: Order,
    spread: Floats | None = None,
) -> Floats:
    """Minimise quadratic·w² + linear·w + price·Σξ over the simplex, with spread·w ≥ 1 if given.

    The caller scales the objective to about 1.
    """
    weights = _on_simplex(quadratic, linear)
    is_spread = spread is None or spread @ weights >= 1
    if is_spread and not (price and order.shortfalls(weights).any()):
        return weights
    return _by_solver(quadratic, linear, price, order, spread)


def _on_simplex(quadratic: Floats, linear: Floats) -> Floats:
    """The exact minimum without the other constraints: all weights above 0 have one slope."""
    give, costs = 1 / (2 * quadratic), linear - linear.min()
    cheapest = np.argsort(costs)
    slopes = (1 + np.cumsum((costs * give)[cheapest])) / np.cumsum(give[cheapest])
    weights = np.maximum(slopes.min() - costs, 0) * give
    return np.asarray(weights / weights.sum())


def _by_solver(
    quadratic: Floats, linear: Floats, price: float, order: Order, spread: Floats | None
) -> Floats:
    """The variables are scaled: a tiny weight on a column in huge units matters as much as any."""
    import cvxpy as cp

    unit = np.minimum(1 / np.sqrt(quadratic), 1)
    u = cp.Variable(len(unit), nonneg=True)
    objective = cp.sum_squares(cp.multiply(np.sqrt(quadratic) * unit, u)) + (linear * unit) @ u
    constraints = [unit @ u == 1]
    if spread is not None:
        largest = (spread * unit).max()
        constraints.append((spread * unit / largest) @ u >= 1 / largest)
    if len(order) and price:
        gaps = cp.multiply(unit[order.more], u[order.more])
        gaps -= cp.multiply(unit[order.less], u[order.less])
        objective += min(price, HIGHEST_PRICE) * cp.sum(cp.pos(order.margins - gaps))
    problem = cp.Problem(cp.Minimize(objective), constraints)
    for solver, options in ("CLARABEL", {"tol_gap_abs": 1e-11, "tol_gap_rel": 1e-11}), ("SCS", {}):
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Solution may be inaccurate")
                problem.solve(solver=solver, **options)
        except cp.SolverError:
            continue
        # A solver that stops at its limit on steps also leaves values, which solve nothing.
        if u.value is not None and problem.status in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
            weights = np.maximum(u.value, 0) * unit
            if abs(weights.sum() - 1) < 1e-3:
                return np.asarray(weights / weights.sum())
    raise InputError(
        "The solver found no weights for these pairs and preferences. "
        "Scale the columns to a similar size, or lower λ, and try again."
    )
