"""Numbers and dates. Each becomes one feature. Its median stands in a gap until that is filled."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from linklab.arrays import LARGEST_VALUE, Bools, Floats
from linklab.data.cells.dates import days_both_ways, doubtful_zones, first_year_of
from linklab.data.cells.values import NUMBER_GAPS, Numbers, is_gap
from linklab.data.cells.worded_numbers import WordedNumbers, Wording
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.evidence import day_lead
from linklab.data.encoders.remarks import Kind
from linklab.errors import Remedy
from linklab.wording import listed


class AmountEncoder(Encoder[Floats]):
    """`read` gives NaN for a gap."""

    def learn(self, values: Floats) -> None:
        present = np.sort(values[~np.isnan(values)])  # far less to set up than np.median
        n, self.names = len(present), [self.column]
        self.median = float(present[(n - 1) // 2] + present[n // 2]) / 2 if n else 0.0

    def encode(self, values: Floats, source: Source) -> Block:
        gaps = np.isnan(values)
        return Block(np.where(gaps, self.median, values)[:, None], self.names, gaps)


class NumberEncoder(AmountEncoder):
    decimal: str | None = None
    """The mark that was settled on. It decides later rows that give no evidence of their own."""
    codes: Sequence[float] = ()
    """The numbers that mark a gap."""
    is_guessing: bool = False
    reads_words: bool = False
    """Those round a number. A rule that an earlier release saved does not."""
    written_unit: str = ""
    is_scale: bool = False

    def __init__(self, column: str) -> None:
        super().__init__(column)
        self.reads_words = True

    def learn(self, values: Floats) -> None:
        super().learn(self._real(values))

    def encode(self, values: Floats, source: Source) -> Block:
        if self.is_guessing and self.codes:
            written = listed([f"{code:.10g}" for code in self.codes])
            text = (
                f"“{self.column}”: {written} lies apart from the other values, and was taken as a code "
                "for “no answer”."
            )
            source.note(Kind.CODE, self.column, text, written)
        return super().encode(self._real(values), source)

    def real_values(self, source: Source) -> Floats:
        """With NaN for a code too."""
        return self._real(self.read(source))

    def _real(self, values: Floats) -> Floats:
        return np.where(np.isin(values, self.codes), np.nan, values) if self.codes else values

    def read(self, source: Source) -> Floats:
        codes = source.schema.codes_for(self.column)
        self.is_guessing = codes is None
        if codes:
            as_numbers = Numbers(pd.Series(codes, dtype="str")).values(".")
            self.codes = as_numbers[~np.isnan(as_numbers)].tolist()
        if (plain := source.plain_numbers(self.column)) is not None:
            if (plain % 1 > 0).any():
                self.decimal = self.decimal or "."
            return plain
        cells = source.table.frame[self.column]
        if cells.dtype.kind == "f":
            values = cells.to_numpy(np.float64)
            too_large = np.abs(values) > LARGEST_VALUE
            source.check_readable(self.column, too_large, "a usable number")
            return np.where(too_large, np.nan, values)
        numbers = source.table.numbers(self.column)
        is_code, worded = source.is_code(self.column), None
        if self._may_have_words(source, ~numbers.readable & ~numbers.gaps & ~is_code):
            worded = self._worded(source)
            numbers = worded.fill(numbers, skipped=is_code)
        bad = ~numbers.readable & ~numbers.gaps & ~is_code
        kind = f"an amount in {self.written_unit}" if self.written_unit else "a number"
        source.check_readable(self.column, bad, kind)
        self._check_units(source, numbers)
        mark = source.schema.decimal or self._decimal_mark(source, numbers)
        self.decimal = self.decimal or mark
        values = numbers.values(mark or ".")
        if worded:
            self._note_words(source, worded, values)
        return values

    def _may_have_words(self, source: Source, unread: Bools) -> bool:
        if not self.reads_words or source.table.holds_times(self.column):
            return False
        return self.is_scale or bool(unread.any())

    def _worded(self, source: Source) -> WordedNumbers:
        """The unit is settled on the first table, since a later one's “2 m” is not 2 cm."""
        text = source.table.text(self.column)
        if hasattr(self, "median"):
            return WordedNumbers(text, Wording(self.written_unit, self.is_scale))
        worded = WordedNumbers(text)
        self.written_unit, self.is_scale = worded.wording
        return worded

    def _note_words(self, source: Source, worded: WordedNumbers, values: Floats) -> None:
        name, text = self.column, source.table.text(self.column)
        if unit := worded.wording.unit:
            source.note(Kind.UNIT, name, f"“{name}”: read as amounts in {unit}.", unit)
        source.worded_values[name] = []
        for kind, chosen in (Kind.BOUND, worded.is_bound), (Kind.STEPS, worded.is_label):
            rows = [row for row in worded.first_rows(chosen) if not np.isnan(values[row])]
            rows.sort(key=lambda row: values[row])
            source.worded_values[name] += values[rows].tolist()
            if rows:
                ends = dict.fromkeys([rows[0], rows[-1]])
                read = listed([f"“{text.iloc[row][:40]}” as {values[row]:.10g}" for row in ends])
                more = ", and the others likewise" if len(rows) > 2 else ""
                source.note(kind, name, f"“{name}”: read {read}{more}.", read)

    def _decimal_mark(self, source: Source, numbers: Numbers) -> str | None:
        """From the column, or else from the table. None if nothing in the column depends on it."""
        marks = numbers.evidence | source.evidence.marks.get(self.column, set())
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
                text = f"{source.cell(self.column, row)} was read as {point:g}."
                source.note(Kind.DECIMAL, self.column, text)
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
            text = f"“{self.column}” mixes {listed(signs)}. The amounts were not converted."
            source.note(Kind.CURRENCIES, self.column, text, listed(signs))


class LogEncoder(NumberEncoder):
    """asinh(x / unit): the logarithm for all but the smallest amounts, and it takes 0 and debts too."""

    def learn(self, values: Floats) -> None:
        super().learn(values)
        sizes = np.abs(self._real(values))
        sizes = sizes[sizes > 0]
        self.unit = float(np.quantile(sizes, 0.05)) / 4 if len(sizes) else 1.0

    def encode(self, values: Floats, source: Source) -> Block:
        block = super().encode(values, source)
        return block._replace(values=np.arcsinh(block.values / self.unit))


class DateEncoder(AmountEncoder):
    """Days since 1970."""

    order: str | None = None
    """The order that was settled on. It decides later rows that give no evidence of their own."""
    first_year: int = 1950
    """Of the hundred in which years of two digits lie."""

    def read(self, source: Source) -> Floats:
        text = source.table.text(self.column)
        if not hasattr(self, "median") and (first := first_year_of(text)):
            self.first_year = first
            years = f"years of two digits were read as {first} to {first + 99}"
            source.note(Kind.DATES, self.column, f"“{self.column}”: {years}.", years)
        by_day, by_month = days_both_ways(text, self.first_year)
        order = source.schema.dates or self._order(source, by_day, by_month)
        self.order = self.order or order
        values = by_month if order == "month-first" else by_day
        is_code = source.is_code(self.column)
        values = np.where(is_code, np.nan, values)
        bad = np.isnan(values) & ~is_gap(text, NUMBER_GAPS) & ~is_code
        source.check_readable(self.column, bad, "a date")
        if zones := doubtful_zones(text):
            advice = "For another zone, write its offset, as in +08:00."
            note = f"“{self.column}”: {listed(zones)}. {advice}"
            source.note(Kind.DATES, self.column, note, listed(zones))
        return values

    def _order(self, source: Source, by_day: Floats, by_month: Floats) -> str | None:
        """The one under which more cells are dates. None if both give the same."""
        if lead := source.evidence.day_leads.get(self.column, day_lead(by_day, by_month)):
            return "day-first" if lead > 0 else "month-first"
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
