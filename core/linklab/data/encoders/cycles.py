"""Hours, weekdays, months and angles, whose last value lies next to their first."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linklab.arrays import Floats
from linklab.data.cells.dates import looks_like_time
from linklab.data.cells.values import NUMBER_GAPS, Numbers, Text, is_gap
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.remarks import Kind

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_NAMED_PERIODS = {
    r"\b(hour|hr|hod)\b": 24,
    r"weekday|day of (the )?week|\bdow\b": 7,
    r"\bmonth\b": 12,
    r"angle|direction|\bdir\b|bearing|azimuth|heading|\bhue\b": 360,
}
# A column fills its cycle if its values span this share of it.
FILLED = 0.7


def cycle_of(words: str, text: Text) -> float | None:
    """The period, if the cells, with the words of the column's name, suggest one."""
    text = text[~is_gap(text, NUMBER_GAPS)]
    if text.empty:
        return None
    if names := _names_among(text):
        return len(names)
    if looks_like_time(text).mean() > 0.5:
        whole = text.str.extract(r"^(\d+)")[0].astype(float)
        return 24 if whole.max() <= 24 and whole.nunique() > 11 else None
    for pattern, period in _NAMED_PERIODS.items():
        if re.search(pattern, words) and np.isfinite(values := Numbers(text).values(".")).any():
            low, high = np.nanmin(values), np.nanmax(values)
            return period if FILLED * period <= high - low <= period else None
    return None


def _names_among(text: Text) -> tuple[str, ...]:
    for names in _WEEKDAYS, _MONTHS:
        if np.isfinite(_places(text, names)).mean() > 0.5:
            return names
    return ()


def _places(text: Text, names: tuple[str, ...]) -> Floats:
    """From 1. A name may be cut to three letters or more."""
    place_of = {
        name[:n]: place for place, name in enumerate(names, 1) for n in range(3, len(name) + 1)
    }
    found = pc.index_in(pa.array(text.str.lower().str.rstrip(".")), pa.array(list(place_of)))
    return np.array([*place_of.values(), np.nan]).take(np.asarray(found.fill_null(-1)))


class CyclicEncoder(Encoder[Floats]):
    """A point on a circle. The average of the points stands in a gap until that is filled."""

    def read(self, source: Source) -> Floats:
        text = source.table.text(self.column)
        values = source.table.numbers(self.column).values(source.schema.decimal or ".")
        for names in _WEEKDAYS, _MONTHS:
            values = np.where(np.isnan(values), _places(text, names), values)
        is_code = source.is_code(self.column)
        bad = np.isnan(values) & ~is_gap(text, NUMBER_GAPS) & ~is_code
        source.check_readable(self.column, bad, "an hour, a weekday, a month or an angle")
        values = np.where(is_code, np.nan, values)
        if not hasattr(self, "period"):
            filled = text[~np.isnan(values)]
            self.steps = list(_names_among(filled)) if len(filled) else []
            words = " ".join(re.findall("[a-z]+", self.column.lower()))
            self.period = (cycle_of(words, filled) if len(filled) else 1) or _least_period(
                values, filled
            )
            words = f"{self.period:.4g} is the same as 0"
            source.note(Kind.CYCLE, self.column, f"“{self.column}” goes round: {words}.", words)
        return values

    def learn(self, values: Floats) -> None:
        self.names = [f"{self.column} (cosine)", f"{self.column} (sine)"]
        points = self._points(values[~np.isnan(values)])
        self.average = points.sum(axis=0) / max(len(points), 1)

    def encode(self, values: Floats, source: Source) -> Block:
        gaps = np.isnan(values)
        return Block(np.where(gaps[:, None], self.average, self._points(values)), self.names, gaps)

    def value_at(self, point: Floats) -> str:
        """In the direction of a point, such as a cluster's mean."""
        value = np.arctan2(point[1], point[0]) / (2 * np.pi) * self.period
        if self.steps:
            return str(self.steps[(round(value) - 1) % len(self.steps)]).title()
        return f"{round(value, 1) % self.period:.3g}"

    def _points(self, values: Floats) -> Floats:
        angles = 2 * np.pi * values / self.period
        return np.column_stack([np.cos(angles), np.sin(angles)])


def _least_period(values: Floats, text: Text) -> float:
    """The shortest usual cycle that holds them."""
    if looks_like_time(text).any():
        return 24
    span = np.nanmax(values) - np.nanmin(values)
    usual = (
        (7, 12, 24, 53, 60, 360, 366)
        if (np.nan_to_num(values) % 1 == 0).all()
        else (2 * np.pi, 24, 360)
    )
    return float(
        next(
            (period for period in usual if span < period and np.nanmax(values) <= period), span + 1
        )
    )
