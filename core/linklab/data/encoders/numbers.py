"""Numbers and dates. Each becomes one feature, with its median in the gaps."""

import numpy as np

from linklab.arrays import LARGEST_VALUE, Floats
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.values import NUMBER_GAPS, SHORT_YEARS, Numbers, days, has_short_year, is_gap
from linklab.errors import Remedy
from linklab.wording import listed


class AmountEncoder(Encoder[Floats]):
    """`read` gives NaN for a gap."""

    last_used: str | None = None
    """The decimal mark or order of dates in the cells last read, if it mattered."""

    def learn(self, values: Floats) -> None:
        present = values[~np.isnan(values)]
        self.names = [self.column]
        self.median = float(np.median(present)) if len(present) else 0.0

    def encode(self, values: Floats, source: Source) -> Block:
        gaps = np.isnan(values)
        source.note_gaps(self.column, gaps, "its median")
        return Block(np.where(gaps, self.median, values)[:, None], self.names, gaps)


class NumberEncoder(AmountEncoder):
    decimal: str | None = None
    """The mark that was settled on. It decides later rows that give no evidence of their own."""

    def read(self, source: Source) -> Floats:
        cells = source.table.frame[self.column]
        if cells.dtype.kind == "f":
            values = cells.to_numpy(np.float64)
            too_large = np.abs(values) > LARGEST_VALUE
            source.check_readable(self.column, too_large, "a usable number")
            return np.where(too_large, np.nan, values)
        numbers = source.table.numbers(self.column)
        source.check_readable(self.column, ~numbers.readable & ~numbers.gaps, "a number")
        self._check_units(source, numbers)
        mark = source.schema.decimal or self._decimal_mark(source, numbers)
        self.decimal, self.last_used = self.decimal or mark, mark
        return numbers.values(mark or ".")

    def _decimal_mark(self, source: Source, numbers: Numbers) -> str | None:
        """From the column, or else from the table. None if nothing in the column depends on it."""
        marks = numbers.evidence
        if not numbers.doubtful.any():
            return marks.pop() if len(marks) == 1 else None
        marks = marks or source.decimal_marks
        if len(marks) == 1:
            return next(iter(marks))
        if self.decimal and not marks:
            return self.decimal

        row = int(numbers.doubtful.argmax())
        written, separator = source.table.frame[self.column].iloc[row], source.table.separator
        point, comma = numbers.with_point[row], numbers.with_comma[row]
        # If every cell has three decimals, the other reading would only change the unit.
        all_alike = "." in written and numbers.doubtful[numbers.readable].all()
        if not marks and (separator == "," or (separator != ";" and all_alike)):
            if "," in written:
                source.notes.append(f"{source.cell(self.column, row)} was read as {point:g}.")
            return "."
        raise source.question(
            self.column,
            row,
            f"could be {point:g} or {comma:g}",
            Remedy(f"It is {point:g}", {"decimal": "."}),
            Remedy(f"It is {comma:g}", {"decimal": ","}),
        )

    def _check_units(self, source: Source, numbers: Numbers) -> None:
        cells = source.table.frame[self.column]
        percent = cells.str.contains("%", regex=False).to_numpy()
        if 2 * percent.sum() > numbers.readable.sum():
            bare = ~percent & (np.abs(numbers.values(".")) > 1)
            source.check_readable(self.column, bare, "a percentage like the rest")
            numbers.with_point[bare] = numbers.with_comma[bare] = np.nan
        signs = [sign for sign in "$€£¥₹" if cells.str.contains(sign, regex=False).any()]
        if len(signs) > 1:
            source.notes.append(
                f"“{self.column}” mixes {listed(signs)}. The amounts were not converted."
            )


class DateEncoder(AmountEncoder):
    """Days since 1970."""

    order: str | None = None
    """The order that was settled on. It decides later rows that give no evidence of their own."""

    def read(self, source: Source) -> Floats:
        text = source.table.text(self.column)
        by_day, by_month = days(text, day_first=True), days(text, day_first=False)
        order = source.schema.dates or self._order(source, by_day, by_month)
        self.order, self.last_used = self.order or order, order
        values = by_month if order == "month-first" else by_day
        source.check_readable(self.column, np.isnan(values) & ~is_gap(text, NUMBER_GAPS), "a date")
        if has_short_year(text).any():
            source.notes.append(f"“{self.column}”: years of two digits were read as {SHORT_YEARS}.")
        return values

    def _order(self, source: Source, by_day: Floats, by_month: Floats) -> str | None:
        """The one under which more cells are dates. None if both give the same."""
        n_day, n_month = (np.count_nonzero(~np.isnan(values)) for values in (by_day, by_month))
        if n_day != n_month:
            return "day-first" if n_day > n_month else "month-first"
        differ = np.abs(by_day - by_month) > 0
        if not differ.any():
            return None
        row = int(differ.argmax())
        if "." in source.table.text(self.column).iloc[row][:3]:
            return "day-first"  # as it always is with points
        if self.order:
            return self.order
        raise source.question(
            self.column,
            row,
            "could have the day or the month first",
            Remedy("Day first", {"dates": "day-first"}),
            Remedy("Month first", {"dates": "month-first"}),
        )
