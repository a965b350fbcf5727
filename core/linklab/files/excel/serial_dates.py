"""Excel keeps dates and times as counts of days, and a cell that loses its format shows the count."""

import datetime

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats
from linklab.data.cells.dates import looks_like_date
from linklab.data.cells.styles import CellStyles, CellType
from linklab.data.cells.values import Text, is_gap, matches
from linklab.files.excel.cell_text import cell_text, replaced
from linklab.wording import count

DAY_ZERO = datetime.datetime(1899, 12, 30)
# Excel counts a 29 February 1900, so its earlier days are one off.
FIRST_TRUE_DAY = 61
_DAYS_TO_1904 = 1462
# 1910 to 2099. A year, a count or a code for "no answer" is below these, or above.
_LIKELY_DAYS = 3654, 73050
_NO_ANSWER = 9999


def with_one_kind_of_time(
    text: Text, styles: CellStyles, counts_from_1904: bool
) -> tuple[Text, str | None]:
    """Bare counts among dates or times become what their neighbours are. Updates `styles`."""
    is_clock = styles.are(CellType.TIME, CellType.DURATION)
    if is_clock.any() and 2 * is_clock.sum() > (~is_gap(text)).sum():
        return _as_times(text, styles, is_clock), "times and durations are counted in hours."
    is_date = styles.are(CellType.DATE)
    is_written = styles.are(CellType.TEXT) & (text != "").to_numpy()
    if is_written.any() and styles.are(CellType.NUMBER).any():
        is_date |= is_written & looks_like_date(text)
    if not is_date.any():
        return text, None

    is_count = matches(text, r"\d+(?:\.\d+)?")
    days = text.where(is_count).astype(float).to_numpy() + _DAYS_TO_1904 * counts_from_1904
    is_serial = (days >= _LIKELY_DAYS[0]) & (days <= _LIKELY_DAYS[1]) & (days != _NO_ANSWER)
    # One date among a column of amounts is the odd one out, and is asked about later.
    if 2 * is_serial.sum() <= is_count.sum() or not _are_near(days[is_serial], text[is_date]):
        return text, None
    example = text[is_serial].iloc[0]
    text = replaced(text, is_serial, [cell_text(DAY_ZERO + _span(day)) for day in days[is_serial]])
    _restyle(styles, is_serial, CellType.DATE, like=is_date)
    return text, (
        f"{count(int(is_serial.sum()), 'number')} among the dates, such as {example}, "
        f"read as Excel's count of days ({text[is_serial].iloc[0]})."
    )


def serial_days(dates: Text) -> Floats:
    """From ISO dates. NaN for what is none."""
    moments = pd.to_datetime(dates, format="ISO8601", errors="coerce", utc=True)
    since = moments.dt.tz_localize(None) - DAY_ZERO
    return np.asarray((since / pd.Timedelta(days=1)).to_numpy(float))


def _are_near(days: Floats, dates: Text) -> bool:
    """Whether the counts could belong with the dates: most are within 20 years of one end."""
    known = serial_days(dates)
    known = known[~np.isnan(known)]
    if not len(known):  # the dates are written in some local way
        return len(dates) > 1
    margin = 20 * 365
    return bool(known.min() - margin <= np.median(days) <= known.max() + margin)


def _as_times(text: Text, styles: CellStyles, is_clock: Bools) -> Text:
    days = np.full(len(text), np.nan)
    # Under a format without [h], 26 hours come as two o'clock on the first day of 1900.
    overflows = styles.are(CellType.DATE) & text.str.match("1899-12|1900-0[12]").to_numpy()
    days[overflows] = serial_days(text[overflows]) - 1
    # Only a fraction is surely days: 8 among times is more likely hours, and is asked about later.
    is_fraction = styles.are(CellType.NUMBER) & matches(text, r"0(?:\.\d+)?")
    days[is_fraction] = text[is_fraction].astype(float)
    changed = overflows | is_fraction
    if not changed.any():
        return text
    _restyle(styles, changed, CellType.DURATION, like=is_clock)
    return replaced(text, changed, [cell_text(_span(day)) for day in days[changed]])


def _span(days: float) -> datetime.timedelta:
    return datetime.timedelta(seconds=round(days * 86_400))


def _restyle(styles: CellStyles, cells: Bools, kind: CellType, like: Bools) -> None:
    styles.types[cells] = kind
    styles.format_codes[cells] = np.bincount(styles.format_codes[like]).argmax()
