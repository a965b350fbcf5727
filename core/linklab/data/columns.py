"""Any column's values in its own units, whether or not it is clustered on."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats, Ints
from linklab.caching import cached_property
from linklab.data.cells.dates import days, days_both_ways, looks_like_date
from linklab.data.cells.values import (
    NUMBER_GAPS,
    Numbers,
    Text,
    is_gap,
    levels,
    matches,
    positions_among,
)
from linklab.data.encoders.base import Source
from linklab.data.encoders.categories import LevelsEncoder, OrdinalEncoder, SetEncoder
from linklab.data.encoders.encoding import Encoding
from linklab.data.encoders.evidence import FileEvidence, day_lead
from linklab.data.encoders.numbers import DateEncoder, NumberEncoder
from linklab.data.table import Table

SAMPLE = 2000
MINUTES_A_DAY = 1440
# What may follow a time: Z, +01:00, CET or GMT+1.
ZONE = r"\s*(?:Z|(?:[A-Z]{3,5})?[+-]\d\d?(?::?\d\d)?|[A-Z]{3,5})$"


@dataclass(frozen=True, eq=False)
class Column:
    """A column that is clustered on is read as its encoder reads it, with no gap filled in."""

    name: str
    table: Table
    encoding: Encoding
    evidence: FileEvidence | None = None
    """If the table is a block of a longer file."""

    @cached_property
    def text(self) -> Text:
        return self.table.text(self.name)

    @property
    def _encoder(self) -> object:
        return self.encoding.by_column.get(self.name)

    @cached_property
    def kind(self) -> str:
        """One of "number", "date", "ordered" and "words"."""
        kinds = {NumberEncoder: "number", DateEncoder: "date", OrdinalEncoder: "ordered"}
        for encoder, kind in kinds.items():
            if isinstance(self._encoder, encoder):
                return kind
        if self.table.frame[self.name].dtype.kind == "f":
            return "number"
        some = self.text.iloc[:: 1 + len(self.text) // SAMPLE]
        filled = some[~is_gap(some, NUMBER_GAPS)]
        if 2 * Numbers(filled).readable.sum() > len(filled):
            return "number"
        return "date" if 2 * looks_like_date(filled).sum() > len(filled) else "words"

    @cached_property
    def _numbers(self) -> Numbers:
        return self.table.numbers(self.name)

    @cached_property
    def decimal(self) -> str:
        if isinstance(self._encoder, NumberEncoder):
            return self._encoder.decimal or "."
        if self.table.frame[self.name].dtype.kind == "f":
            return "."
        return self.encoding.schema.decimal or ("," if self._decimal_marks == {","} else ".")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """What its own cells prove, or else the other columns."""
        numbers = self._numbers
        return numbers.evidence or (self._source.decimal_marks if numbers.doubtful.any() else set())

    def check_unambiguous(self) -> None:
        """Ask what clustering on it would have asked."""
        if self._encoder or self.table.frame[self.name].dtype.kind == "f":
            return
        source = Source(self.table, replace(self.encoding.schema, bad_values="gap"), self.evidence)
        if self.kind == "number" and self._numbers.doubtful.any():
            NumberEncoder(self.name).read(source)
        elif self.kind == "date" and self._frame_dates is None and not self._day_lead:
            DateEncoder(self.name).read(source)

    @cached_property
    def in_frame(self) -> "pd.Series[Any] | None":
        """As it is in the data frame that the table was made from, under its label there."""
        source = self.table.source_frame
        if source is None:
            return None
        place = self.table.columns.index(self.name)
        if place < source.shape[1]:  # the usual case, which a wide table needs to be quick
            label = source.columns[place]
            if isinstance(label, tuple) or str(label).split() == self.name.split():
                return source.iloc[:, place]
        # By place, since labels may repeat and are tidied. A blank column without one was dropped.
        places = [
            j
            for j, label in enumerate(source.columns.tolist())
            if str(label).strip() or source.iloc[:, j].dropna().astype("str").str.strip().any()
        ]
        return source.iloc[:, places[place]] if place < len(places) else None

    @cached_property
    def is_repeat(self) -> bool:
        """Whether an earlier column had the very same name."""
        earlier = self.table.columns[: self.table.columns.index(self.name)]
        stem = self.name.rpartition(" (")[0]  # reading has numbered it
        alike = (replace(self, name=name) for name in earlier if stem and name.startswith(stem))
        return any(each._written_name == self._written_name for each in alike)

    @property
    def own_name(self) -> str:
        """Its name before it was tidied, which is what a database calls it."""
        return self.name if self.is_repeat else self._written_name

    @property
    def _written_name(self) -> str:
        in_file = self.table.written_names.get(self.name)
        label = in_file if self.in_frame is None else self.in_frame.name
        return label if isinstance(label, str) and label.strip() else self.name

    @property
    def frame_type(self) -> Any:
        """Its type in the data frame that the table was made from, or else object."""
        return np.dtype(object) if self.in_frame is None else self.in_frame.dtype

    @property
    def _frame_dates(self) -> Floats | None:
        """In UTC, if they have a zone."""
        if self.in_frame is None:
            return None
        if isinstance(self.frame_type, pd.DatetimeTZDtype):
            return _since_1970(self.in_frame.dt.tz_convert(None))
        is_dates = pd.api.types.is_datetime64_dtype(self.frame_type)
        return _since_1970(self.in_frame) if is_dates else None

    @cached_property
    def _day_lead(self) -> int:
        """Above 0 if its cells, or else the other columns of dates, have the day first."""
        own = day_lead(*days_both_ways(self.text))
        orders = [each.order for each in self.encoding.encoders if isinstance(each, DateEncoder)]
        return own or orders.count("day-first") - orders.count("month-first")

    @cached_property
    def numbers(self) -> Floats:
        """NaN for a gap, and for a cell that is no number."""
        if isinstance(self._encoder, NumberEncoder):
            return copy.copy(self._encoder).real_values(self._source)
        cells = self.table.frame[self.name]
        is_plain = cells.dtype.kind == "f"
        values = cells.to_numpy(np.float64) if is_plain else self._numbers.values(self.decimal)
        return np.where(self._source.is_code(self.name), np.nan, values)

    @property
    def codes(self) -> list[float]:
        """The numbers that stand for a gap in it."""
        written = self.table.numbers(self.name, np.flatnonzero(self.gaps)).values(self.decimal)
        return sorted(set(written[~np.isnan(written)].tolist()))

    @property
    def _given_order(self) -> str | None:
        order = self._encoder.order if isinstance(self._encoder, DateEncoder) else None
        return order or self.encoding.schema.dates

    @cached_property
    def is_day_first(self) -> bool:
        if order := self._given_order:
            return order == "day-first"
        return self._day_lead >= 0

    @cached_property
    def date_order(self) -> str | None:
        """If she has said whether the day or the month is first, or its own cells show it."""
        if order := self._given_order:
            return order
        if not matches(self.text, r"\d\d?[./-]\d.*").any() or not self._day_lead:
            return None
        return "day-first" if self._day_lead > 0 else "month-first"

    @cached_property
    def days(self) -> Floats:
        """Since 1970 by its own clock, so that midnight in Berlin begins a day. NaN for no date."""
        ahead = np.nan_to_num(self.offsets)
        if not ahead.any():
            return self.utc_days
        # Rounded to the millisecond, or midnight might come out a hair before its day.
        return np.round((self.utc_days * MINUTES_A_DAY + ahead) * 60_000) / (MINUTES_A_DAY * 60_000)

    @cached_property
    def offsets(self) -> Floats:
        """How many minutes each cell is ahead of UTC. NaN if it names no zone."""
        found = np.full(len(self.table), np.nan)
        if self.in_frame is not None and isinstance(self.frame_type, pd.DatetimeTZDtype):
            found = _since_1970(self.in_frame.dt.tz_localize(None)) - self.utc_days
        elif (is_zoned := matches(self.text, rf".*\d:\d\d.*{ZONE}")).any():
            zoned, day_first = self.text[is_zoned], self.is_day_first
            clock = days(zoned.str.replace(ZONE, "", regex=True), day_first=day_first)
            found[is_zoned] = clock - days(zoned, day_first=day_first)
        return np.asarray(np.round(found * MINUTES_A_DAY))

    @cached_property
    def utc_days(self) -> Floats:
        """A cell that names no zone counts as UTC."""
        if isinstance(self._encoder, DateEncoder):
            return copy.copy(self._encoder).read(self._source)
        if (typed := self._frame_dates) is not None:
            return typed
        return days(self.text, day_first=self.is_day_first)

    @cached_property
    def levels(self) -> tuple[Ints, list[str]]:
        """Codes, with −1 for a gap, and names."""
        return levels(self.text, self.gap_keys)

    @cached_property
    def gap_keys(self) -> set[str]:
        """What marks a gap among words."""
        known = self._encoder.gap_keys if isinstance(self._encoder, LevelsEncoder) else None
        return set(known or self.encoding.schema.gap_keys(self.name, self.text))

    @property
    def order(self) -> list[str]:
        """Of ordered answers, from low to high."""
        return self._encoder.levels if isinstance(self._encoder, OrdinalEncoder) else []

    @property
    def choice_mark(self) -> str | None:
        """What parts the choices in a cell, if it can hold several."""
        return self._encoder.mark if isinstance(self._encoder, SetEncoder) else None

    @cached_property
    def values(self) -> Floats:
        """What `<` compares: numbers, days, or places in the order."""
        if self.kind == "ordered":
            places = positions_among(self.order, self.levels[1])[self.levels[0]]
            return np.where(places < 0, np.nan, places)
        return self.days if self.kind == "date" else self.numbers

    @property
    def role(self) -> str:
        return self.encoding.schema.roles.get(self.name, "ignored")

    @cached_property
    def gaps(self) -> Bools:
        return np.isnan(self.values) if self.kind in ("number", "date") else self.levels[0] < 0

    @property
    def _source(self) -> Source:
        return Source(self.table, self.encoding.schema, self.evidence)


def _since_1970(dates: "pd.Series[Any]") -> Floats:
    return np.asarray((dates.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D"))


Columns = Callable[[str], Column]


def columns_of(table: Table, encoding: Encoding, evidence: FileEvidence | None = None) -> Columns:
    """By name. Each is read once."""
    return cache(lambda name: Column(name, table, encoding, evidence))
