"""Reading numbers and categories as people write them. Columns are handled whole."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import compress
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
GAPS |= {"#name?", "#spill!", "#calc!", "#getting_data", "#error!"}
# Among words these can be real answers, so they are gaps only among numbers and dates.
NUMBER_GAPS = GAPS | {"none", "nil", "unknown", "not available", "tbd", "nd", "n.d."}
_SHOUTED = {
    "YES",
    "NO",
    "TRUE",
    "FALSE",
    "LOW",
    "HIGH",
    "MALE",
    "PASS",
    "FAIL",
    "ON",
    "OFF",
    "Y",
    "M",
}

_SPACES = " \u00a0\u202f\u2009'’"
_CURRENCY = (
    "(?:US|R|A|C|CA|AU|NZ|HK)?[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr|zł"
)
_WITH_POINT = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
_WITH_COMMA = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:[eE][+-]?\d+)?"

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
            self.with_comma = _as_thousands(cells, self.with_point)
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
    """Its values, if every cell is a bare number or a gap, and an early one proves the decimal point."""
    if (
        column.dtype.kind == "f"
        or not matches(column.head(1000), r"-?(0\.\d+|\d+\.(\d\d?|\d{4,}))").any()
    ):
        return None
    gaps = is_gap(column, NUMBER_GAPS)
    with suppress(ValueError):
        values = _finite(pc.if_else(gaps, None, pa.array(column)))
        return None if (np.isnan(values) & ~gaps).any() else values
    return None


def are_codes(spellings: Collection[str]) -> bool:
    """Whether “NA” and “ND” would be two codes among others, such as EU, APAC and LATAM."""
    others = [each for each in spellings if each.lower() not in NUMBER_GAPS]
    # “Na” among “K” and “Mg” is written as they are, and not as a gap is.
    pattern = "[A-Z][a-z]?" if "Na" in spellings and "NA" not in spellings else "[A-Z]{2,5}"
    codes = [
        each for each in others if re.fullmatch(pattern, each) and each.upper() not in _SHOUTED
    ]
    return len(codes) >= max(2, 0.8 * len(others))


def gap_keys(spellings: Collection[str]) -> set[str]:
    """What marks a gap in a column of words that has these values."""
    gaps = GAPS - {"-", "--"} if "+" in spellings else GAPS
    return gaps - {"na"} if {"NA", "Na"} & set(spellings) and are_codes(spellings) else gaps


def levels(text: Text, gaps: Collection[str] | None = None) -> tuple[Ints, list[str]]:
    """Codes (−1 for a gap) and names. Spacing, a final point and, as a rule, case make no difference."""
    return merged(*spellings_of(text, gaps))


def spellings_of(text: Text, gaps: Collection[str] | None = None) -> tuple[Ints, list[str]]:
    """Codes (−1 for a gap), and each different cell as it is written."""
    codes, written = pd.factorize(text)
    spellings = written.tolist()
    gaps = gap_keys(spellings) if gaps is None else gaps
    is_filled = np.array([level_key(name) not in gaps for name in spellings], dtype=bool)
    return np.where(is_filled, is_filled.cumsum() - 1, -1)[codes], list(
        compress(spellings, is_filled)
    )


def merged(codes: Ints, spellings: list[str]) -> tuple[Ints, list[str]]:
    """Each level goes by its commonest spelling."""
    loose = [level_key(name) for name in spellings]
    is_one_word = len(set(loose)) == 1
    exact = {
        key for key, name in zip(loose, spellings, strict=True) if _case_matters(name, is_one_word)
    }
    keys = [
        (key, name.strip() if key in exact else "")
        for key, name in zip(loose, spellings, strict=True)
    ]
    # Sorted by key, so that the features do not depend on the spelling or the order of the rows.
    code_of = {key: code for code, key in enumerate(sorted(set(keys)))}
    names: dict[tuple[str, str], str] = {}
    for index in np.argsort(-np.bincount(codes[codes >= 0], minlength=len(keys)), kind="stable"):
        names.setdefault(keys[index], spellings[index])
    return np.array([*map(code_of.get, keys), -1], dtype=np.int64)[codes], [
        names[key] for key in code_of
    ]


def _case_matters(name: str, is_one_word: bool) -> bool:
    """As in the genotypes Aa and AaBb, in the unit mW, or where nothing else tells the rows apart."""
    if len(name) > 12 or not name.isalpha():
        return False
    is_genotype = name.lower()[::2] == name.lower()[1::2] and not (name.islower() or name.isupper())
    is_unit = len(name) <= 3 and name[0].islower() and not name.islower() and name[1].isupper()
    return (
        is_genotype
        or is_unit
        or (is_one_word and len(name) == 2 and name.lower() not in ("no", "ok", "ja"))
    )


def positions_among(known: Sequence[str], spellings: Sequence[str]) -> Ints:
    """−1 for a spelling that is no known level, and once more at the end for a gap's code to pick."""
    loose = {level_key(level): position for position, level in enumerate(known)}
    exact = {level.strip(): position for position, level in enumerate(known)}
    found = (exact.get(name.strip(), loose.get(level_key(name), -1)) for name in spellings)
    return np.array([*found, -1], dtype=np.int64)


def level_key(name: str) -> str:
    return re.sub(r"(?<=\w\w)\.$", "", folded(name))


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", re.sub(r"\s+", "", name)).casefold()


def _read(cells: Any, pattern: str, thousands: str) -> Floats:
    ungrouped = pc.replace_substring(
        pc.if_else(matches(cells, pattern), cells, None), thousands, ""
    )
    return _finite(pc.replace_substring(ungrouped, ",", "."))


def _as_thousands(cells: Any, values: Floats) -> Floats:
    """Bare numbers, if a point parted the thousands. Only one with three more digits can do that."""
    point = np.asarray(pc.find_substring(cells, ".").fill_null(-1))
    found = np.where(point < 0, values, np.nan)
    is_long = (point >= 0) & (np.asarray(pc.binary_length(cells).fill_null(0)) > point + 3)
    if is_long.any():
        found[is_long] = _read(cells.filter(is_long), _WITH_COMMA, thousands=".")
    return found


def _finite(cells: Any) -> Floats:
    values = np.asarray(pc.cast(cells, pa.float64()).fill_null(np.nan))
    return np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)
