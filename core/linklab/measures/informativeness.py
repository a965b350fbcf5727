"""Informativeness (Davidson, Wagstaff and Basu, section 3.1)."""

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import as_codes
from linklab.guidance.checks import PairsLike, as_pairs, broken_pairs, check_positions


def informativeness(
    unconstrained_labels: ArrayLike, must_link: PairsLike = None, cannot_link: PairsLike = None
) -> float:
    """Eq. 1: the share of the pairs that a clustering made without them gets wrong.

    Pairs count as given, not by their closure. NaN when there are none. This is not a measure
    of quality: a mistaken pair is usually informative too.
    """
    check_positions(unconstrained_labels, must_link, cannot_link)
    labels = as_codes(unconstrained_labels, "unconstrained_labels")
    must = as_pairs(must_link, len(labels), "must_link")
    cannot = as_pairs(cannot_link, len(labels), "cannot_link")
    wrong = np.concatenate(broken_pairs(labels, must, cannot))
    return float(wrong.mean()) if len(wrong) else float("nan")
