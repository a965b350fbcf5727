"""Reading numbers, dates and categories as people write them. Columns are handled whole."""

import re
import unicodedata
import warnings
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linklab.arrays import LARGEST_VALUE, Bools, Floats, Ints

if TYPE_CHECKING:
    Text = pd.Series[str]
else:
    Text = pd.Series

GAPS = {
    "",
    "na",
    "n/a",
    "n.a.",
    "n.a",
    "nan",
    "null",
    "?",
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "..",
    "\\n",
}
GAPS |= {"missing", "<na>", "nat", "#n/a", "#na", "#null!", "#div/0!", "#value!", "#ref!", "#num!"}
GAPS |= {"#name?", "#spill!", "#calc!", "#getting_data"}
# Among words these can be real answers, so they are gaps only among numbers and dates.
NUMBER_GAPS = GAPS | {"none", "nil", "unknown", "not available", "tbd", "nd", "n.d."}
_SHOUTED = {"YES", "NO", "TRUE", "FALSE", "LOW", "HIGH", "MALE", "PASS", "FAIL", "ON", "OFF"}

_SPACES = " \u00a0\u202f\u2009'’"
_CURRENCY = (
    "(?:US|R|A|C|CA|AU|NZ|HK)?[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr|zł"
)
_WITH_POINT = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
_WITH_COMMA = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:[eE][+-]?\d+)?"

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_NAMED_DAY = rf"(?:[a-z]{{3,9}},? )?(?:{_DAY}[ -]{_MONTH}|{_MONTH} {_DAY}),?"
# “Mar-24” is how Excel writes a month. “Mar 24” could be a month or a day, so it is no date.
_BEFORE_YEAR = rf"(?:\d\d?[./-]\d\d?[./-]|{_NAMED_DAY}[ -]|{_MONTH}-)"
_TIME = r"(?:,?[ t]\d\d?:\d\d.{0,24})?"
_DATE = (
    r"(?:\d{4}[./-]\d\d?[./-]\d\d?|\d{4}-\d\d"
    rf"|{_BEFORE_YEAR}(?:\d\d){{1,2}}|{_MONTH} \d{{4}}){_TIME}"
)
_ZONED = re.compile(r"(.*) ([A-Z]{3,5})(?:([+-])(\d\d?):?(\d\d)?)?$")
# Hours ahead of UTC.
_ZONES: dict[str, float] = {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6}
_ZONES |= {"CDT": -5, "EST": -5, "EDT": -4, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2}
_ZONES |= {"EET": 2, "EEST": 3, "MSK": 3, "IST": 5.5, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10}
_ZONES |= {"AEDT": 11, "NZST": 12, "NZDT": 13, "HST": -10, "AKST": -9, "AKDT": -8}
SHORT_YEARS = "1950 to 2049"
_CENTURIES = {"19": "[5-9]", "20": "[0-4]"}
# What is taken out of a number, or rewritten, before it is read.
_TRIMMINGS = [
    ("[−–]", "-"),
    *[(rf"(\d)[{_SPACES}](\d{{3}})", r"\1\2")] * 2,  # twice, because the matches overlap
    (rf"[{_SPACES}]*(?:{_CURRENCY}|%)[{_SPACES}]*|^'", ""),
    (r"^\(([^()]*)\)$|^([^-]*)-$", r"-\1\2"),  # as in accounts
]
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def is_gap(text: Text, spellings: set[str] = GAPS) -> Bools:
    return np.asarray(pc.is_in(pc.utf8_lower(pa.array(text)), pa.array(list(spellings))))


def matches(text: Any, pattern: str) -> Bools:
    """Whole cells. Straight to Arrow: pandas would parse the pattern in Python, for each column."""
    cells = pa.array(text) if isinstance(text, pd.Series) else text
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$").fill_null(False))


class Numbers:
    """A column's values under both conventions; NaN where a cell is no number under one."""

    def __init__(self, text: Text) -> None:
        self.gaps = is_gap(text, NUMBER_GAPS)
        cells = pc.if_else(self.gaps, None, pa.array(text))
        with suppress(ValueError):  # the usual column has plain numbers only
            self.with_point = self.with_comma = _finite(cells)
            if pc.any(pc.match_substring(cells, ".")).as_py():
                self.with_comma = _read(cells, _WITH_COMMA, thousands=".")
            return
        if matches(cells, ".*[０-９].*").any():
            cells = pa.array(text.str.translate(_FULL_WIDTH))
        unit = np.where(matches(cells, ".*%.*"), 100, 1)
        for pattern, replacement in _TRIMMINGS:
            cells = pc.replace_substring_regex(cells, pattern, replacement)
        self.with_point = _read(cells, _WITH_POINT, thousands=",") / unit
        self.with_comma = _read(cells, _WITH_COMMA, thousands=".") / unit

    @property
    def readable(self) -> Bools:
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma))

    @property
    def doubtful(self) -> Bools:
        """Cells such as 1,234, which are a number either way, but not the same one."""
        return np.asarray(np.abs(self.with_point - self.with_comma) > 0)

    @property
    def evidence(self) -> set[str]:
        """The decimal marks that some cell proves."""
        point, comma = ~np.isnan(self.with_point), ~np.isnan(self.with_comma)
        return {
            mark for mark, proof in ((".", point & ~comma), (",", comma & ~point)) if proof.any()
        }

    def values(self, decimal: str) -> Floats:
        if decimal == ".":
            return np.where(np.isnan(self.with_point), self.with_comma, self.with_point)
        return np.where(np.isnan(self.with_comma), self.with_point, self.with_comma)


def plain_decimals(column: "pd.Series[Any]") -> Floats | None:
    """Its values, if every cell is a bare number and an early one proves the decimal point."""
    if (
        column.dtype.kind == "f"
        or not matches(column.head(1000), r"-?(0\.\d+|\d+\.(\d\d?|\d{4,}))").any()
    ):
        return None
    with suppress(ValueError):
        values = _finite(pa.array(column))
        return None if np.isnan(values).any() else values
    return None


def looks_like_date(text: Text) -> Bools:
    return matches(text, f"(?i){_DATE}")


def has_short_year(text: Text) -> Bools:
    return matches(text, rf"(?i){_BEFORE_YEAR}\d\d{_TIME}")


def days(text: Text, *, day_first: bool) -> Floats:
    """Days since 1970; NaN for what is no date in this order of day and month."""
    codes, distinct = pd.factorize(text.where(looks_like_date(text), ""))
    written = pd.Series(distinct, dtype="str")
    written = _with_offsets(written)
    # As year-month-day, so that the parser cannot quietly swap a day and a month that do not fit.
    order = r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4"
    for century, decades in _CENTURIES.items():
        short = rf"(?i)^({_BEFORE_YEAR})({decades}\d{_TIME})$"
        written = written.str.replace(short, rf"\g<1>{century}\2", regex=True)
    written = written.str.replace(r"^(\d\d?)[./-](\d\d?)[./-](\d{4})(.*)", order, regex=True)
    moments = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True)
    rest = moments.isna() & ~written.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)-")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        others = pd.to_datetime(written.where(rest), format="mixed", errors="coerce", utc=True)
    epoch, day = pd.Timestamp(0, tz="UTC").as_unit("s"), pd.Timedelta(days=1).as_unit("s")
    return np.asarray(
        ((moments - epoch) / day).fillna((others - epoch) / day).to_numpy(float)[codes]
    )


def _with_offsets(written: Text) -> Text:
    """The parser refuses “PST”, and takes “GMT+1” for an hour behind. An unknown zone counts as UTC."""

    def offset(match: re.Match[str]) -> str:
        time, name, sign, whole, minutes = match.groups()
        if sign:
            return f"{time} {sign}{int(whole):02}:{minutes or '00'}"
        ahead = _ZONES.get(name, 0)
        return f"{time} {'-' if ahead < 0 else '+'}{int(abs(ahead)):02}:{int(ahead % 1 * 60):02}"

    is_zoned = matches(written, r".*:\d\d.* [A-Z]{3,5}(?:[+-][\d:]+)?")
    if not is_zoned.any():
        return written
    return written.mask(is_zoned, written[is_zoned].str.replace(_ZONED, offset, regex=True))


def hours(text: Text) -> Floats:
    """From h:mm or h:mm:ss; NaN for anything else."""
    parts = text.str.extract(r"^(-?)(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?$")
    whole, minutes, seconds = (parts[group].astype(float) for group in (1, 2, 3))
    size = (3600 * whole + 60 * minutes + seconds.fillna(0)) / 3600
    return np.where(parts[0] == "-", -size, size)


def are_codes(spellings: Collection[str]) -> bool:
    """Whether “NA” and “ND” would be two codes among others, such as EU, APAC and LATAM."""
    others = [each for each in spellings if each.lower() not in NUMBER_GAPS]
    codes = [each for each in others if re.fullmatch("[A-Z]{2,5}", each) and each not in _SHOUTED]
    return len(codes) >= max(2, 0.8 * len(others))


def gap_keys(spellings: Collection[str]) -> set[str]:
    """What marks a gap in a column of words that has these values."""
    gaps = GAPS - {"-", "--"} if "+" in spellings else GAPS
    return gaps - {"na"} if "NA" in spellings and are_codes(spellings) else gaps


def levels(text: Text, gaps: Collection[str] | None = None) -> tuple[Ints, list[str]]:
    """Codes (−1 for a gap) and names. Case, spacing and a final point make no difference."""
    spelling, spellings = pd.factorize(text)
    keys = [level_key(name) for name in spellings]
    # Sorted by key, so that the features do not depend on the spelling or the order of the rows.
    gaps = gap_keys(spellings.tolist()) if gaps is None else gaps
    code_of = {key: code for code, key in enumerate(sorted(set(keys) - set(gaps)))}
    names: dict[str, str] = {}
    for index in np.argsort(-np.bincount(spelling), kind="stable"):
        names.setdefault(keys[index], spellings[index])
    codes = np.array([code_of.get(key, -1) for key in keys], dtype=np.int64)
    return codes[spelling], [names[key] for key in code_of]


def level_key(name: str) -> str:
    return re.sub(r"(?<=\w\w)\.$", "", folded(name))


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", re.sub(r"\s+", "", name)).casefold()


def _read(cells: Any, pattern: str, thousands: str) -> Floats:
    ungrouped = pc.replace_substring(
        pc.if_else(matches(cells, pattern), cells, None), thousands, ""
    )
    return _finite(pc.replace_substring(ungrouped, ",", "."))


def _finite(cells: Any) -> Floats:
    values = np.asarray(pc.cast(cells, pa.float64()).fill_null(np.nan))
    return np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)
