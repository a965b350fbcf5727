"""Numbers that are not what they seem: codes for “no answer”, wild values and long tails."""

import re

import numpy as np

from linklab.arrays import Floats, Ints

MOST_CODES = 3
MANY_VALUES = 10
_CODE = re.compile(r"-?(9+[6-8]?|88+|77+)(\.9+|\.25)?|-[1-9]0{0,2}|-1000")
# A wild value lies beyond the next by this many times the range of the rest.
WILD_GAP = 3
WILD_ROWS = 2
FEWEST_ROWS = 20
# The top of a long tail is this many times further above the median than its bottom is below.
TAIL = 8


def gap_codes(values: Floats) -> list[float]:
    """Values at either end that lie far from the rest, such as −999, or 98 and 99."""
    distinct, counts = np.unique(values, return_counts=True)
    # A code at one end hides one at the other, so the low end is looked at again.
    codes: list[float] = []
    for step in 1, -1, 1:
        left = ~np.isin(distinct, codes) if codes else slice(None)
        codes += _codes_at_start(distinct[left][::step], counts[left][::step])
    return codes


def _codes_at_start(ordered: Floats, counts: Ints) -> list[float]:
    for n in range(min(MOST_CODES, len(ordered) - 3), 0, -1):
        end: list[float] = ordered[:n].tolist()
        rest = ordered[n:]
        gap, width = abs(rest[0] - end[-1]), abs(rest[-1] - rest[0])
        are_alike = all(_CODE.fullmatch(f"{value:.10g}") for value in end)
        is_repeated = counts[:n].max() > 1
        has_nines = (
            len(rest) >= 4
            and counts.sum() >= FEWEST_ROWS
            and all("99" in str(value) for value in end)
        )
        if are_alike and gap > width and (is_repeated or has_nines):
            return end
        # The only negative number among amounts, as where −1 or −200 marks a failed reading.
        is_lone_negative = end[-1] < 0 <= rest[0] and end[-1] % 1 == 0 and (n == 1 or are_alike)
        if is_lone_negative and is_repeated and len(rest) >= MANY_VALUES:
            return end
        # Zero is left alone: it is far more often a real "none".
        is_far = gap > WILD_GAP * width and len(rest) >= MANY_VALUES
        if n == 1 and is_far and end[0] and 3 <= counts[0] < counts.sum() / 2:
            return end
    return []


def wild_rows(values: Floats) -> list[int]:
    """The one or two rows whose value dwarfs all others, if there are any. NaN is a gap."""
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    if len(order) < FEWEST_ROWS:
        return []
    for rows in order, order[::-1]:
        for n in range(WILD_ROWS, 0, -1):
            last_wild, nearest, farthest = values[rows[[n - 1, n, -1]]]
            if abs(last_wild - nearest) > WILD_GAP * abs(nearest - farthest) > 0:
                return [int(row) for row in rows[:n]]
    return []


def has_long_tail(values: Floats) -> bool:
    """Whether a few large amounts would decide the clusters, and a log scale would not let them."""
    positive = values[values > 0]
    if len(positive) < FEWEST_ROWS or (values < 0).any():
        return False
    low, median, high = np.quantile(positive, [0.03, 0.5, 0.97])
    return bool(high - median > TAIL * (median - low) and high > TAIL * median)
