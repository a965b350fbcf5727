"""Figure 2 of Davidson, Wagstaff and Basu: one link, and the shadow that another casts on it.

Two links seldom lie in one plane. They are seen in the plane that their two directions span, which
keeps both lengths, the angle and both shadows. Only the gap between them, at a right angle to
both, is lost.
"""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.measures.coherence import Projection, project_links

# Below this squared sine, the angle between two links is rounding error.
PARALLEL = 1e-12


class Shadows(NamedTuple):
    """Links a over links b, where each b runs along the x-axis from 0 to its length."""

    length: Floats
    """Of each b."""
    ends: Floats
    """By a, b and the end of a: its x and y. The shadow lies between the two values of x."""
    covered: Floats
    """By a and b: the share of b that is in the shadow."""


def cast_shadows(X: Floats, must: Ints, cannot: Ints) -> tuple[Shadows, Shadows]:
    """The must-links over the cannot-links, and the cannot-links over the must-links."""
    on_cannot, on_must = project_links(X, must, cannot)
    origin = X[must[0, 0]]
    must_ends, cannot_ends = X[must.T] - origin, X[cannot.T] - origin
    return _laid_flat(must_ends, cannot_ends, on_cannot), _laid_flat(
        cannot_ends, must_ends, on_must
    )


def _laid_flat(a: Floats, b: Floats, projection: Projection) -> Shadows:
    (a1, a2), (b1, b2) = a, b
    length = np.linalg.norm(b2 - b1, axis=1)
    x1, x2 = projection.first * length, projection.second * length
    # With v = a2 − a1 and w = a1 − b1, y runs along what is left of v without its part along b.
    v = a2 - a1
    v_v = (v**2).sum(axis=1, keepdims=True)
    w_v = (a1 * v).sum(axis=1, keepdims=True) - v @ b1.T
    w_w = (a1**2).sum(axis=1, keepdims=True) - 2 * a1 @ b1.T + (b1**2).sum(axis=1)
    squared_rise = v_v - (x2 - x1) ** 2
    is_slanted = squared_rise > PARALLEL * v_v
    rise = np.sqrt(np.where(is_slanted, squared_rise, 0))
    # Parallel links do lie in one plane, so there y is the distance between their lines.
    y1 = np.sqrt(np.maximum(w_w - x1**2, 0))
    np.divide(w_v - x1 * (x2 - x1), rise, out=y1, where=is_slanted)
    y2 = y1 + rise
    up = np.where(y1 + y2 < 0, -1, 1)  # mostly above b, as in the paper
    ends = np.stack([x1, up * y1, x2, up * y2], axis=-1).reshape(*x1.shape, 2, 2)
    return Shadows(length, ends, projection.covered)
