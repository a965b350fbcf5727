"""The rules that guess a column's role. The first that speaks decides, and the user can overrule it."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats
from linklab.caching import cached_property
from linklab.data.cells.dates import are_dates, looks_like_date, looks_like_time
from linklab.data.cells.survey_answers import are_choices, scale_of, sounds_like_a_step
from linklab.data.cells.values import NUMBER_GAPS, Numbers, Text, are_codes, is_gap, levels, matches
from linklab.data.cells.worded_numbers import WordedNumbers
from linklab.data.roles import forms, postal_codes
from linklab.data.table import Table, as_text
from linklab.data.wide import plain_columns

SAMPLE = 2000
MOST_LEVELS = 100
# A closed question has no more answers than this, apart from what a few wrote in.
MOST_ANSWERS = 15

# These match a column's name as `words_in` gives it: “CustomerID” is “customer id”.
_WHO = "customer|account|order|case|serial|row|record|sample|patient|invoice|subject|respondent"
ID_NAME = re.compile(
    r"(.* )?(id|uuid|guid|sku)|id( .*)?|[psu]id|identifier|unnamed 0|index level \d+"
    rf"|({_WHO}) ?(number|no|nr|id)|respondent|participant"
)
# These can also name a measure: nitric oxide, a musical key, an amount paid.
_MAYBE_ID_NAME = re.compile(r"(.* )?(key|nr|no|code|ref|index)|.*id|#|row|row ?names?|subject")
_CONTACT_NAME = re.compile(r"(.* )?(phone|telephone|mobile|fax|tel)( number)?")
_AMOUNT_NAME = re.compile(
    r"revenue|sales|turnover|income|profit|price|cost|amount|value|budget|gross|total|balance|assets"
    r"|\bcap\b|gdp|population|volume|size|bytes|views|\bcount\b|time|date|epoch|\b(usd|eur|gbp|ts)\b"
)
_MEASURE_NAME = re.compile(
    r"salar|wage|\bpay|\brent|\bfee|spen[dt]|loan|limit|weight|height|length|distance|mile|capacity"
    r"|altitude|elevation|pressure|score|\b(day|pop|km|kg|sum|mean|median)s?\b|number of"
)
_CODE_NAME = re.compile(r"(.* )?(zip|postcode|zipcode|code)")
_LABEL_NAME = re.compile(r"class|label|target|species|truth|true (label|class)|ground truth")
_IP_ADDRESS = r"(\d{1,3}\.){3}\d{1,3}|([0-9a-fA-F]{0,4}:){3,7}[0-9a-fA-F]{0,4}"
_TICKS = {
    "x",
    "1",
    "1.0",
    "y",
    "yes",
    "true",
    "ja",
    "oui",
    "checked",
    "selected",
    "✓",
    "✔",
    "☑",
    "✅",
    "•",
}


class Guess(NamedTuple):
    role: str
    reason: str
    is_surprising: bool = False
    """Whether it gets a note."""
    otherwise: str | None = None
    """Another plausible role, which is offered."""


CLOSED_ANSWERS = Guess("category", "a few long answers recur in it")


class TableFacts:
    """What the rules know of the whole table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.words = {name: forms.code_in(name) or words_in(name) for name in table.columns}

    @cached_property
    def is_form(self) -> bool:
        """Whether it is a survey tool's export."""
        return bool(self._leading) or forms.is_named_as_form(self.table, self.words)

    @cached_property
    def _leading(self) -> list[str]:
        return forms.leading_columns(self.table)

    @cached_property
    def forms_own(self) -> set[str]:
        """The columns that the cells show to be the survey tool's, whatever their names."""
        if not self.is_form:
            return set()
        return {*self._leading, *forms.moments_of_one_sitting(self.table)}

    @cached_property
    def has_decimal_points(self) -> bool:
        some = self.table.frame.iloc[:200, :200]
        return any(
            matches(as_text(cells), r"-?\d+\.(\d\d?|\d{4,})").any() for _, cells in some.items()
        )


class ColumnFacts:
    """`filled` has no gaps, and `sample` is text spread evenly over it."""

    def __init__(self, facts: TableFacts, name: str) -> None:
        self.facts, self.table, self.name = facts, facts.table, name
        self.words, self.n_rows = facts.words[name], len(facts.table)
        self.is_first = name == facts.table.columns[0]

    @cached_property
    def filled(self) -> Text:
        cells = self.table.frame[self.name]
        if cells.dtype.kind == "f":
            return cells.dropna()
        if not (gaps := is_gap(cells, NUMBER_GAPS)).any():
            return cells
        may_be_codes = is_gap(cells[gaps], {"na", "nd"}).any()
        if may_be_codes and are_codes(cells.head(SAMPLE).unique().tolist()):
            gaps = is_gap(cells, NUMBER_GAPS - {"na", "nd"})
        return cells[~gaps]

    @cached_property
    def sample(self) -> Text:
        return as_text(self.filled.iloc[:: 1 + len(self.filled) // SAMPLE])

    @cached_property
    def levels(self) -> list[str]:
        """Or those of the sample, if even they are far too many for a category."""
        if self.sample.nunique() > 10 * MOST_LEVELS:
            return list(self.sample.unique())
        return levels(self.table.text(self.name))[1]

    @cached_property
    def is_unique(self) -> bool:
        """Whether it could name the rows, which also takes having no gap."""
        return len(self.filled) == self.n_rows and self.filled.is_unique

    @cached_property
    def is_numeric(self) -> bool:
        # A majority is enough: the stray text is asked about later, with its line.
        return bool(Numbers(self.sample).readable.mean() > 0.5)

    @cached_property
    def is_digits(self) -> bool:
        return bool(matches(self.sample, r"\d+").all())

    @cached_property
    def is_named_as_id(self) -> bool:
        """And its cells bear that out."""
        is_sure = bool(ID_NAME.fullmatch(self.words))
        if not (is_sure or _MAYBE_ID_NAME.fullmatch(self.words)):
            return False
        if not self.is_unique and self.sample.nunique() <= 2:  # such as “Smoker yes/no”
            return False
        if not self.is_numeric:
            return is_sure or self.is_unique
        # A “price index” has fractions. An ID that was stored as a float has only “.0”.
        return bool(matches(self.sample, r"\d+(?:\.0)?").all()) and (is_sure or self._counts_things)

    @property
    def _counts_things(self) -> bool:
        """Whether whole numbers are in order, or all different and either long or too close for chance."""
        values = Numbers(self.sample).with_point
        if (np.diff(values) >= 0).all() or self.is_code:
            return True
        if len(np.unique(values)) < 0.95 * len(values):
            return False
        return bool(values.min() >= 1000 or len(values) ** 2 > 6 * np.ptp(values))

    @cached_property
    def is_code(self) -> bool:
        """Amounts have no leading zeros, and long ones are seldom all of one length."""
        if not self.is_digits:
            return False
        if matches(self.sample, r"0\d+").any():
            return True
        # IDs tend to come first. Elsewhere, ten digits may well be a revenue.
        lengths = self.sample.str.len()
        return bool((10 if self.is_first else 13) <= lengths.min() == lengths.max())

    @property
    def is_serial(self) -> bool:
        """Amounts that large differ in length, or are round, or are named as amounts."""
        lengths = self.sample.str.len()
        if not (self.is_unique and self.n_rows >= 20 and 8 <= lengths.min() == lengths.max()):
            return False
        values = Numbers(self.sample).with_point
        return bool(np.mean(values % 100 == 0) < 0.5) and not _AMOUNT_NAME.search(self.words)

    def most_levels(self, at_least: int) -> float:
        """Levels group rows only if they hold two each on average. A tiny table is allowed a few."""
        return min(MOST_LEVELS, max(len(self.filled) / 2, at_least))


def _plain_number(column: ColumnFacts) -> Guess | None:
    """Only a short cut, which spares most columns of amounts the other rules."""
    names: tuple[re.Pattern[str], ...] = (
        ID_NAME,
        _MAYBE_ID_NAME,
        _CONTACT_NAME,
        _LABEL_NAME,
        _CODE_NAME,
    )
    names += forms.FORM_DATE_NAME, forms.FORM_NAME, forms.FORM_NAME_TOO
    names += postal_codes.POSTAL_NAME, postal_codes.MAYBE_POSTAL_NAME
    if (
        column.is_first
        or column.name in column.table.declared
        or column.name in column.table.word_columns
        or column.name in column.facts.forms_own
    ):
        return None
    values = plain_columns(column.table).get(column.name)
    if values is None and (values := _fractions(column)) is None:
        return None
    if np.nanmin(values) >= 10_000 and np.nanmax(values) < 100_000:  # as postal codes are
        return None
    if any(name.fullmatch(column.words) for name in names) or _earlier_result(column):
        return None
    return Guess("number", "it holds numbers")


def _fractions(column: ColumnFacts) -> Floats | None:
    """Its values, if it is a data frame's column of floats with several different fractions."""
    cells = column.table.frame[column.name]
    if cells.dtype.kind != "f":
        return None
    values = cells.to_numpy(np.float64)
    some = values[:SAMPLE][np.isfinite(values[:SAMPLE])]
    return values if len(np.unique(some[some % 1 > 0])) > 1 else None


def _empty(column: ColumnFacts) -> Guess | None:
    return Guess("ignored", "it is empty") if column.filled.empty else None


def _true_label(column: ColumnFacts) -> Guess | None:
    # A “target” with many different values is a measurement, not a class.
    if _LABEL_NAME.fullmatch(column.words) and column.filled.nunique() <= column.most_levels(5):
        return Guess("label", "its name says so")
    return None


def _bookkeeping(column: ColumnFacts) -> Guess | None:
    words = column.words
    is_moment = bool(forms.FORM_DATE_NAME.fullmatch(words)) and (
        looks_like_date(column.sample).any() or matches(column.sample, r"\d{10,}(\.\d+)?").all()
    )
    is_forms_own = column.name in column.facts.forms_own or (
        bool(forms.FORM_NAME.fullmatch(words) or forms.FORM_NAME_TOO.fullmatch(words))
        and column.facts.is_form
    )
    if is_moment or is_forms_own or ("ip" in words and matches(column.sample, _IP_ADDRESS).any()):
        return Guess("shown", "it says how a row was recorded, not what it holds", True)
    return None


def _declared(column: ColumnFacts) -> Guess | None:
    role = column.table.declared.get(column.name)
    return Guess(role, "the file says so") if role else None


def _earlier_result(column: ColumnFacts) -> Guess | None:
    ours = r"(cluster|cluster name|unfamiliar|placed by)( \d+| earlier)*"
    is_ours = re.fullmatch(ours, column.words) is not None
    if column.words.startswith("placed by"):  # an order, too, is placed by someone
        is_ours &= "confidence" in column.table.columns
    if column.words == "confidence":
        is_ours = not {"unfamiliar", "placed by"}.isdisjoint(column.table.columns)
    if is_ours:
        return Guess("shown", "an earlier result must not steer the next")
    return None


def _typed_as_words(column: ColumnFacts) -> Guess | None:
    if column.name not in column.table.word_columns:
        return None
    if found := _identifier(column):
        return found
    found = _words(column)
    if column.is_numeric:
        return Guess(found.role, "its type in the data frame is not a number's", True)
    return found


def _postal_code(column: ColumnFacts) -> Guess | None:
    words, cells = column.words, column.sample
    is_sure = postal_codes.are_named_so(words, cells) and not _MEASURE_NAME.search(words)
    if not is_sure and not matches(cells.head(20), r"\d{5}.*").any():
        return None
    is_sure = (is_sure and not _AMOUNT_NAME.search(words.removeprefix("cap"))) or (
        postal_codes.are_written_so(cells)
    )
    is_amount = _AMOUNT_NAME.search(words) or _MEASURE_NAME.search(words)
    if not is_sure and (is_amount or not postal_codes.recur_as_codes(cells)):
        return None
    if found := _identifier(column):
        return found
    reason = "its digits look like postal codes, which are no amounts"
    return Guess(_words(column).role, reason, True, None if is_sure else "number")


def _date(column: ColumnFacts) -> Guess | None:
    return Guess("date", "it holds dates") if are_dates(column.sample) else None


def _phone_number(column: ColumnFacts) -> Guess | None:
    if not _CONTACT_NAME.fullmatch(column.words):
        return None
    # Amounts have decimals or a currency, or are shorter, or differ more in length.
    lengths = column.sample.str.count(r"\d")
    is_written_so = matches(
        column.sample, r"[+(0][\d ()./x+-]+|\d+[ .-]\d+[ .x-][\d .x-]+|\d{3}-\d{4,}"
    )
    is_bare = matches(column.sample, r"\d{7,}") & (lengths >= lengths.max() - 1)
    if ((is_written_so & (lengths > 6)) | is_bare).mean() > 0.8:
        return Guess("shown", "phone numbers are no amounts", True)
    return None


def _tick_box(column: ColumnFacts) -> Guess | None:
    """With its one value filled into the blanks, it would say nothing."""
    share = len(column.filled) / column.n_rows
    if share == 1 or column.sample.str.lower().nunique() > 1 or len(column.levels) > 1:
        return None
    if (column.table.text(column.name) == "").sum() + len(column.filled) < column.n_rows:
        return None  # it marks its gaps in another way
    value = column.sample.iloc[0]
    is_tick = value.lower() in _TICKS or (
        words_in(value) and column.words.endswith(words_in(value))
    )
    if is_tick or (0.25 <= share <= 0.8 and column.n_rows >= 20):
        return Guess("set", "it is ticked or blank, and a blank means no", True)
    return None


def _time(column: ColumnFacts) -> Guess | None:
    if column.table.holds_times(column.name) or looks_like_time(column.sample).all():
        return Guess("number", "it holds times")
    return None


def _several_choices(column: ColumnFacts) -> Guess | None:
    if not matches(column.sample, ".*[,;|].*").any():
        return None
    cells = column.sample.unique().tolist()
    if are_choices(cells, has_decimal_points=column.facts.has_decimal_points):
        return Guess("set", "its cells list choices, as in “1,3” or “a;b”", True)
    return None


def _worded_number(column: ColumnFacts) -> Guess | None:
    """All of its cells must read so, or a table that opened without this rule would be refused."""
    if column.is_digits or column.is_named_as_id or not matches(column.sample, r"(?s).*\d.*").any():
        return None
    if column.is_numeric and Numbers(column.sample).readable.all():
        return None
    found = WordedNumbers(column.sample)
    if not found.unread.any() and len(column.sample) < len(column.filled):
        found = WordedNumbers(column.filled)
    unit, is_whole = found.wording.unit, not found.unread.any()
    has_amounts = found.is_read.sum() > 1 and (found.is_read & ~found.is_bound).any()
    if unit and has_amounts and not matches(found.written, r"0\d+").any():
        if is_whole and found.share_in(unit) >= 0.9:
            return Guess("number", f"it holds amounts in {unit}")
        reason = f"most of its cells are amounts in {unit}, but not all"
        return _scale(column) or Guess(_words(column).role, reason, True, "number")
    if is_whole and not unit and found.is_read.any():
        # Where every step has words, the numbers may only be codes, as in “North (1)”.
        is_graded = any(map(sounds_like_a_step, found.labels)) and not _scale(column)
        if found.is_bare.any() or is_graded:
            return Guess("number", "it holds numbers, some with words round them")
    if column.is_numeric:
        return _scale(column)
    if found.is_bound.any() and found.is_bare.any() and found.unread[found.codes].mean() < 0.5:
        reason = "most of its cells are numbers or bounds, but not all"
        return _scale(column) or Guess(_words(column).role, reason, True, "number")
    return None


def _amount(column: ColumnFacts) -> Guess | None:
    if column.is_numeric and not column.is_digits and not column.is_named_as_id:
        return Guess("number", "signs, decimals and units belong to amounts")
    return None


def _identifier(column: ColumnFacts) -> Guess | None:
    # In a handful of rows, codes are all different by chance.
    if column.is_unique and (column.is_named_as_id or (column.is_code and column.n_rows > 5)):
        return Guess("id", "it names each row")
    # Postcodes that repeat can be categories.
    if column.is_named_as_id and not _CODE_NAME.fullmatch(column.words):
        otherwise = "category" if len(column.levels) <= column.most_levels(2) else None
        return Guess(
            "shown", "an ID that repeats or has gaps cannot name the rows", True, otherwise
        )
    return None


def _whole_number(column: ColumnFacts) -> Guess | None:
    """Digits can measure a thing or name it, and only a measure should count as a distance."""
    if (
        not column.is_digits
        or column.is_code
        or column.is_named_as_id
        or _CODE_NAME.fullmatch(column.words)
    ):
        return None
    if column.is_serial:
        return Guess("id", "its numbers are long, of one length and all different", True, "number")
    if not (column.is_first and _numbers_the_rows(column)):
        may_be_id = _MAYBE_ID_NAME.fullmatch(column.words) and column.sample.nunique() > 2
        return Guess("number", "it holds numbers", otherwise="shown" if may_be_id else None)
    if column.is_unique:
        return Guess("id", "it numbers the rows")
    return Guess("shown", "it looks like an ID, but a few values repeat", True)


def _scale(column: ColumnFacts) -> Guess | None:
    if not column.is_unique and (order := scale_of(column.levels)):
        return Guess("ordinal", f"its answers run from “{order[0]}” to “{order[-1]}”", True)
    return None


def _are_closed_answers(column: ColumnFacts) -> bool:
    """Whether a few cells recur through nearly all of it."""
    sizes = column.sample.value_counts().head(MOST_ANSWERS)
    sizes = sizes[sizes >= 3]
    if len(sizes) < 2 or sizes.sum() < max(0.9 * len(column.sample), 4 * len(sizes)):
        return False
    return len(column.levels) <= column.most_levels(2)


def _words(column: ColumnFacts) -> Guess:
    if column.sample.str.len().mean() > 40:
        if _are_closed_answers(column):
            return CLOSED_ANSWERS
        return Guess("shown", "it holds long texts")
    if column.is_unique:
        return Guess("id" if column.is_first else "shown", "no two rows have the same value")
    otherwise = "date" if matches(column.sample, r"\d\d?\.\d\d?\.\d\d").all() else None
    if len(column.levels) <= column.most_levels(2):
        return Guess("category", "it has few different values", otherwise=otherwise)
    return Guess("shown", "it has too many different values for a category", otherwise=otherwise)


RULES: list[Callable[[ColumnFacts], Guess | None]] = [
    _plain_number,
    _empty,
    _true_label,
    _bookkeeping,
    _declared,
    _earlier_result,
    _tick_box,
    _typed_as_words,
    _postal_code,
    _date,
    _phone_number,
    _time,
    _several_choices,
    _worded_number,
    _amount,
    _identifier,
    _whole_number,
    _scale,
    _words,
]


def guess(column: ColumnFacts) -> Guess:
    return next(filter(None, (rule(column) for rule in RULES)))


def _numbers_the_rows(column: ColumnFacts) -> bool:
    """Whether whole numbers are IDs though no name says so. A short table may look so by chance."""
    if column.n_rows < 10 or column.filled.nunique() < 0.85 * column.n_rows:
        return False
    values = Numbers(as_text(column.filled)).with_point
    steps, is_long = np.diff(values), np.nanmin(values) >= 10_000
    if re.fullmatch(r"column \d+", column.name) and column.n_rows >= 20:
        return column.is_unique or bool(is_long)
    is_counting = np.isin(steps, (0, 1)).all()
    # A table may be sorted by an amount, but that would range more widely.
    is_serial = values[0] >= 1e5 and (steps >= 0).all() and values[-1] < 1.5 * values[0]
    return bool(is_counting or is_serial)


def words_in(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))).lower()
