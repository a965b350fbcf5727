"""Marks for an axis whose positions are not its values: dates, and amounts on a log scale."""

import numpy as np

from linklab.arrays import Floats

# A position on the axis, and what is written there.
Tick = tuple[float, str]
# Several sets, from the coarsest to the finest. Whoever draws takes the finest that has room.
Ticks = list[list[Tick]]

MOST_TICKS = 400
# Each as NumPy's unit, and how many of them.
PERIODS = (
    *(("Y", years) for years in (500, 100, 20, 10, 5, 2, 1)),
    *(("M", 6), ("M", 3), ("M", 1), ("D", 14), ("D", 7), ("D", 2), ("D", 1)),
    *(("h", 6), ("h", 1), ("m", 10), ("m", 1)),
)
SECONDS_A_DAY = 86_400


def date_ticks(low: float, high: float) -> Ticks:
    """For days since 1970."""
    ends = np.array([np.floor(low * SECONDS_A_DAY), np.ceil(high * SECONDS_A_DAY)], np.int64)
    found = []
    for unit, step in PERIODS:
        first, last = ends.astype("M8[s]").astype(f"M8[{unit}]").astype(np.int64).tolist()
        if last - first > step * MOST_TICKS or (unit in "hm" and low % 1 == high % 1 == 0):
            break
        start = first - (first + 1970 * (unit == "Y")) % step
        times = np.arange(start, last + step + 1, step).astype(f"M8[{unit}]")
        days = times.astype("M8[s]").astype(np.int64) / SECONDS_A_DAY
        texts = np.datetime_as_string(times.astype("M8[m]") if unit == "h" else times).tolist()
        found.append(_within(days, [text.replace("T", " ") for text in texts], low, high))
    return [each for each in found if each]


def log_ticks(low: float, high: float, unit: float) -> Ticks:
    """For positions asinh(amount / unit). Below a few units that is no longer a logarithm."""
    largest = max(unit * np.sinh(max(abs(low), abs(high))), 4 * unit)
    powers = np.arange(np.floor(np.log10(unit)), np.ceil(np.log10(largest)) + 1)
    found = []
    for stride, digits in (6, [1]), (3, [1]), (2, [1]), (1, [1]), (1, [1, 2, 5]), (1, range(1, 10)):
        sizes = np.outer(10 ** powers[powers % stride == 0], list(digits)).ravel()
        sizes = sizes[sizes >= (unit if low > 0 else 2 * unit)]
        amounts = np.concatenate([-sizes[::-1], [0], sizes])
        texts = [f"{amount:,.10g}" for amount in amounts]
        found.append(_within(np.arcsinh(amounts / unit), texts, low, high))
    return [each for each in found if 0 < len(each) <= MOST_TICKS]


def _within(places: Floats, texts: list[str], low: float, high: float) -> list[Tick]:
    reach = (high - low) / 20 + 1e-9
    ticks = zip(places.tolist(), texts, strict=True)
    return [(place, text) for place, text in ticks if low - reach <= place <= high + reach]
