"""The stretch of time that a date in a condition stands for."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats
from linklab.data.cells.dates import days_both_ways
from linklab.data.columns import ZONE, Column
from linklab.data.conditions.parsing import cited
from linklab.errors import InputError

DAY = 86_400_000
_MONTH = r"(?i)\d{4}-\d\d|[a-z.]+[ -]\d+"


class Period(NamedTuple):
    """In milliseconds since 1970. The end is not part of it."""

    start: int
    end: int
    is_utc: bool = False
    """Otherwise it goes by the column's own clock."""

    @property
    def is_moment(self) -> bool:
        return self.end - self.start == 1

    def met_by(self, column: Column, sign: str) -> Bools:
        """`is not` gives what `is` gives."""
        times = milliseconds(column.utc_days if self.is_utc else column.days)
        if sign in ("is", "is not"):
            return (times >= self.start) & (times < self.end)
        edge = self.end if sign in (">", "<=") else self.start
        return times >= edge if ">" in sign else times < edge


def milliseconds(n_days: Floats) -> Floats:
    return np.round(n_days * DAY)


def moment_text(time: int) -> str:
    """Such as 2024-01-31 09:30:00."""
    return str(np.datetime64(time, "ms")).replace("T", " ").removesuffix(".000")


def period_of(column: Column, value: str) -> Period:
    """A year, a month, a day or a moment."""
    if re.search(r"\d:\d\d", value):
        start = _start(column, value)
        return Period(start, start + 1, is_utc=bool(re.search(ZONE, value)))
    date = value.removesuffix(" UTC")
    unit = "M" if re.fullmatch(_MONTH, date) else "D"
    if re.fullmatch(r"\d{4}", date):
        unit, start = "Y", _start(column, f"{date}-01-01")
    else:
        start = _start(column, date)
    following = np.datetime64(start, "ms").astype(f"datetime64[{unit}]") + 1
    return Period(start, int(following.astype("datetime64[ms]").astype(int)), date != value)


def _start(column: Column, value: str) -> int:
    cell = pd.Series([value], dtype="str")
    by_day, by_month = (milliseconds(each)[0] for each in days_both_ways(cell))
    if np.isnan(by_day) and np.isnan(by_month):
        raise InputError(
            f"“{column.name}” can only be compared with a date, such as 2024-01-31, "
            f"not {cited(value)}."
        )
    if np.isnan(by_day) or np.isnan(by_month) or by_day == by_month:
        return int(np.fmax(by_day, by_month))
    if column.date_order:
        return int(by_day if column.date_order == "day-first" else by_month)
    if "." in value[:3]:  # with points, the day always comes first
        return int(by_day)
    one, other = (moment_text(int(each))[:10] for each in (by_day, by_month))
    raise InputError(
        f"{cited(value)} could have the day or the month first. Write {one} or {other}."
    )
