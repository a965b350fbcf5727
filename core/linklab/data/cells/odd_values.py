"""Numbers that are not what they seem: codes for “no answer”, wild values and long tails."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats, Ints

MOST_CODES = 3
MANY_VALUES = 10
# A positive value that this share of the rows have is more likely a price or a limit than a code.
COMMON = 0.2
# Rows go with another column if their ranks lead by this many standard deviations, and beyond chance.
LEAST_LEAD, STANDARD_ERRORS = 0.8, 3.0
MOST_COMPARED = 30
_CODE = re.compile(r"-?(9+[6-8]?|88+|77+)(\.9+|\.25)?|-[1-9]0{0,2}|-1000")
# A wild value lies beyond the next by this many times the range of the rest.
WILD_GAP = 3
WILD_ROWS = 2
FEWEST_ROWS = 20
# The top of a long tail is this many times further above the median than its bottom is below.
TAIL = 8


class Suspect(NamedTuple):
    """Values at one end of a column that may stand for “no answer”."""

    values: tuple[float, ...]
    look_like_codes: bool
    stand_apart: bool


class Codes(NamedTuple):
    sure: list[float]
    doubtful: list[float]
    """They stay as typed, and the other reading is offered."""


def gap_codes(amounts: dict[str, Floats], others: Iterable[Floats] = ()) -> dict[str, Codes]:
    """For each column that has a suspect value. NaN is a gap, and `others` are further columns.

    A code recurs across the columns, or is unrelated to them. A real value goes with them.
    """
    suspects = {name: found for name, values in amounts.items() if (found := _suspects(values))}
    codes, others = {}, list(islice(others, MOST_COMPARED if suspects else 0))
    n_columns = Counter(v for found in suspects.values() for each in found for v in each.values)
    for name, found in suspects.items():
        sure: list[float] = []
        doubtful: list[float] = []
        for suspect in found:
            has_it = np.isin(amounts[name], suspect.values)
            # Where the same code fills a whole row, that must not pass for a relation.
            rest = (
                np.where(np.isin(values, suspect.values), np.nan, values)
                if other in suspects
                else values
                for other, values in amounts.items()
                if other != name
            )
            is_impossible = (
                max(suspect.values) <= -99 and suspect.look_like_codes and suspect.stand_apart
            )
            is_related = any(
                _differ(each, has_it) for each in islice(chain(rest, others), MOST_COMPARED)
            )
            recurs = any(n_columns[value] > 1 for value in suspect.values)
            is_telling = suspect.stand_apart and (has_it.mean() < COMMON or max(suspect.values) < 0)
            if is_impossible or (
                not is_related and suspect.look_like_codes and (recurs or is_telling)
            ):
                sure += suspect.values
            elif suspect.look_like_codes or not is_related:
                doubtful += suspect.values
        codes[name] = Codes(sure, doubtful)
    return codes


def _suspects(values: Floats) -> list[Suspect]:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    found: list[Suspect] = []
    # One at one end hides one at the other, so the low end is looked at again.
    for step in 1, -1, 1:
        left = (
            ~np.isin(distinct, [v for each in found for v in each.values]) if found else slice(None)
        )
        if suspect := _suspect_at_start(distinct[left][::step], counts[left][::step]):
            found.append(suspect)
    return found


def _suspect_at_start(ordered: Floats, counts: Ints) -> Suspect | None:
    for n in range(min(MOST_CODES, len(ordered) - 3), 0, -1):
        end, rest = tuple(ordered[:n].tolist()), ordered[n:]
        gap, width = abs(rest[0] - end[-1]), abs(rest[-1] - rest[0])
        are_alike = all(_CODE.fullmatch(f"{value:.10g}") for value in end)
        is_repeated = counts[:n].max() > 1
        has_nines = (
            len(rest) >= 4 and counts.sum() >= FEWEST_ROWS and all("99" in str(v) for v in end)
        )
        if are_alike and gap > width and (is_repeated or has_nines):
            return Suspect(end, True, True)
        if len(rest) < MANY_VALUES or not is_repeated:
            continue
        # The only negative numbers among amounts, as where −1 or −200 marks a failed reading.
        is_lone_negative = end[-1] < 0 <= rest[0] and end[-1] % 1 == 0 and (n == 1 or are_alike)
        stands_apart = gap > 3 * np.median(np.diff(rest[:MANY_VALUES]))
        if is_lone_negative and (stands_apart or n == 1):
            return Suspect(end, True, bool(stands_apart))
        # Zero is left alone: it is far more often a real "none".
        if n == 1 and gap > WILD_GAP * width and end[0] and 3 <= counts[0] < counts.sum() / 2:
            return Suspect(end, False, True)
    return None


def _differ(values: Floats, is_marked: Bools) -> bool:
    """Whether the marked rows rank clearly higher or lower in another column."""
    known = ~np.isnan(values)
    ranks, is_marked = pd.Series(values[known]).rank().to_numpy(), is_marked[known]
    if not 0 < is_marked.sum() < len(ranks) or not ranks.std():
        return False
    lead = abs(ranks[is_marked].mean() - ranks[~is_marked].mean()) / ranks.std()
    error = np.sqrt(1 / is_marked.sum() + 1 / (~is_marked).sum())
    return bool(lead > max(LEAST_LEAD, STANDARD_ERRORS * error))


def wild_rows(values: Floats) -> list[int]:
    """The one or two rows whose value dwarfs all others, if there are any. NaN is a gap."""
    ordered = np.sort(values[~np.isnan(values)])
    if len(ordered) < FEWEST_ROWS:
        return []
    for step in 1, -1:
        for n in range(WILD_ROWS, 0, -1):
            last_wild, nearest, farthest = ordered[::step][[n - 1, n, -1]]
            if abs(last_wild - nearest) > WILD_GAP * abs(nearest - farthest) > 0:
                rows = np.flatnonzero(step * values <= step * last_wild)
                return [int(row) for row in rows[np.argsort(values[rows])[::step]]]
    return []


def has_long_tail(values: Floats) -> bool:
    """Whether a few large amounts would decide the clusters, and a log scale would not let them."""
    positive = values[values > 0]
    if len(positive) < FEWEST_ROWS or (values < 0).any():
        return False
    low, median, high = np.quantile(positive, [0.03, 0.5, 0.97])
    return bool(high - median > TAIL * (median - low) and high > TAIL * median)
