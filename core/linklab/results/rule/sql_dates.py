"""Tests on a column of dates in SQL. A day begins at the column's own midnight."""

import numpy as np
import pandas as pd

from linklab.data.columns import Column
from linklab.data.conditions.periods import DAY, milliseconds, moment_text, period_of
from linklab.results.rule.dialects import Database
from linklab.results.rule.sql_logic import Sql, all_of, any_of

MINUTE = 60_000


def has_zone(column: Column) -> bool:
    return not np.isnan(column.offsets).all()


def has_several_zones(column: Column) -> bool:
    """Summer time changes the offset twice a year. Any more, and the rows are from several places."""
    is_dated = ~column.gaps & ~np.isnan(column.offsets)
    if not is_dated.any() or isinstance(column.frame_type, pd.DatetimeTZDtype):
        return False
    days, offsets = column.utc_days[is_dated], column.offsets[is_dated]
    n_changes = np.count_nonzero(np.diff(offsets[np.argsort(days)]))
    return bool(np.ptp(offsets) > 60 or n_changes > 2 * (np.ptp(days) // 365 + 1))


def date_test(column: Column, sign: str, value: str, database: Database) -> Sql:
    period, name = period_of(column, value), database.name(column.own_name)

    def compared(sign: str, time: int) -> str:
        text = moment_text(time)
        if has_zone(column):
            instant = _instant(column, time, period.is_utc, database)
            return f"{database.zoned.format(name)} {sign} {instant}"
        is_day = time % DAY == 0 and not period.is_moment
        if database.dialect is None:
            return f"{name} {sign} '{text[:10] if is_day else text}'"
        if is_day:
            return f"{database.cast(name, 'date')} {sign} {database.day(text[:10])}"
        return f"{database.as_clock(name)} {sign} {database.clock(text)}"

    if period.is_moment:
        return compared({"is": "=", "is not": "<>"}.get(sign, sign), period.start)
    if sign == "is":
        return all_of(compared(">=", period.start), compared("<", period.end))
    if sign == "is not":
        return any_of(compared("<", period.start), compared(">=", period.end))
    edge = period.end if sign in (">", "<=") else period.start
    return compared(">=" if ">" in sign else "<", edge)


def _instant(column: Column, time: int, is_utc: bool, database: Database) -> str:
    """In the column's own offset, so that it also sorts rightly among dates that are kept as text."""
    ahead = _offset_at(column, time, is_utc)
    utc = time if is_utc else time - ahead * MINUTE
    return database.instant.format(
        clock=moment_text(utc + ahead * MINUTE),
        offset=f"{'-' if ahead < 0 else '+'}{abs(ahead) // 60:02}:{abs(ahead) % 60:02}",
        utc=moment_text(utc),
    )


def _offset_at(column: Column, time: int, is_utc: bool) -> int:
    """In minutes. Cells name only their offsets, so there the nearest row tells."""
    if isinstance(column.frame_type, pd.DatetimeTZDtype):
        moment, zone = pd.Timestamp(np.datetime64(time, "ms")), column.frame_type.tz
        if is_utc:
            moment = moment.tz_localize("UTC").tz_convert(zone)
        else:
            moment = moment.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
        return round(pd.Timedelta(moment.utcoffset() or 0).total_seconds() / 60)
    distances = np.abs(milliseconds(column.utc_days if is_utc else column.days) - time)
    distances[np.isnan(distances) | np.isnan(column.offsets)] = np.inf
    return int(np.nan_to_num(column.offsets[distances.argmin()]))
