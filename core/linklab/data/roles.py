"""What each column is for, and a first guess."""

import re
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd

from linklab.data.encoding import FEATURE_ROLES
from linklab.data.table import Table, as_text
from linklab.data.values import NUMBER_GAPS, Numbers, Text, is_gap, levels, looks_like_date, matches
from linklab.data.words import are_sentences

ROLES = {
    "number": "Number",
    "category": "Category",
    "date": "Date",
    "text": "Text",
    "embedding": "Embedding",
    "id": "ID",
    "label": "True label",
    "shown": "Shown only",
    "ignored": "Ignored",
}
SAMPLE = 2000
MOST_LEVELS = 100
FEWEST_DIMENSIONS = 100
# Once the gaps of an emptier column are filled, its few values look like outliers and make a cluster.
LEAST_FILLED = 0.25

# These match a column's name as `_words` gives it: “CustomerID” is “customer id”.
_WHO = "customer|account|order|case|serial|row|record|sample|patient|invoice|subject|respondent"
_ID_NAME = (
    r"(.* )?(id|uuid|guid|key|nr|no|code|ref|sku)|id( .*)?|[psu]id|#|row|index|identifier|unnamed 0"
)
_ID_NAME += rf"|({_WHO}) ?(number|id)|subject|respondent|participant"
_CONTACT_NAME = r"(.* )?(phone|telephone|mobile|fax|tel)( number)?"
_CODE_NAME = r"(.* )?(zip|postcode|zipcode|code)"
_LABEL_NAMES = {
    "class",
    "label",
    "target",
    "species",
    "truth",
    "true label",
    "true class",
    "ground truth",
}


def guess_roles(table: Table) -> dict[str, str]:
    if table.pictures is not None:  # the path, then the folder or the CMU labels
        return dict(zip(table.columns, chain(["id", "label"], repeat("shown")), strict=False))
    embedding = {name for name, role in table.declared.items() if role == "embedding"}
    embedding = embedding or _embedding_columns(table)
    roles = {
        name: "embedding" if name in embedding else _guess(table, name, index == 0)
        for index, name in enumerate(table.columns)
    }
    if not table.has_header and (label := _unnamed_label(table, roles)):
        roles[label] = "label"
    features = [name for name in roles if roles[name] in FEATURE_ROLES]
    sparse = [name for name in features if is_mostly_empty(table, name)]
    if len(sparse) < len(features):  # something must be left to cluster on
        roles |= dict.fromkeys(sparse, "shown")
    if not features and (texts := text_columns(table, roles)):
        roles[texts[0]] = "text"
    # There is one ID and one label at most. A name that says “ID” wins, and then the leftmost.
    for role in "id", "label":
        holders = [name for name in roles if roles[name] == role]
        holders.sort(key=lambda name: not re.fullmatch(_ID_NAME, _words(name)))
        roles |= dict.fromkeys(holders[1:], "shown")
    return roles


def text_columns(table: Table, roles: dict[str, str]) -> list[str]:
    """Those that hold sentences and are not clustered on, the longest first."""
    unused = [name for name, role in roles.items() if role in ("shown", "id")]
    samples = {name: table.text(name).iloc[:: 1 + len(table) // 200] for name in unused}
    least_words = 2 if len(roles) == 1 else 3
    found = [name for name in unused if are_sentences(samples[name].tolist(), least_words)]
    return sorted(found, key=lambda name: -samples[name].str.len().mean())


def _embedding_columns(table: Table) -> set[str]:
    """Very many columns, named by a count, that hold signed fractions of like spread."""
    by_stem: dict[str, list[str]] = {}
    for name in table.columns:
        if (stem := name.rstrip("0123456789")) != name:
            by_stem.setdefault(stem, []).append(name)
    names = max(by_stem.values(), key=len, default=[])
    if len(names) < FEWEST_DIMENSIONS:
        return set()
    some = names[:: len(names) // FEWEST_DIMENSIONS]
    values = np.array([Numbers(as_text(table.frame[n].head(200))).values(".") for n in some])
    values = values[:, ~np.isnan(values).any(axis=0)]
    if not values.size or (values < 0).mean() < 0.2 or (values % 1 == 0).mean() > 0.5:
        return set()
    low, high = np.quantile(values.std(axis=1), [0.1, 0.9])
    return set(names) if high <= 3 * low else set()


def is_mostly_empty(table: Table, name: str) -> bool:
    column = table.frame[name]
    gaps = column.isna() if column.dtype.kind == "f" else is_gap(column)
    if column.dtype.kind != "f" and (unknown := is_gap(column, NUMBER_GAPS)).mean() > 0.5:
        # Among words, “none” is an answer. Among numbers and dates, it is a gap.
        gaps = unknown if matches(column[~unknown].head(SAMPLE), r".*\d.*").all() else gaps
    return bool(1 - gaps.mean() < LEAST_FILLED)


def describe_columns(table: Table, names: list[str]) -> pd.DataFrame:
    rows = []
    for name in names:
        column = table.frame[name]
        filled = column.dropna() if column.dtype.kind == "f" else column[~is_gap(column)]
        distinct = filled.drop_duplicates()
        examples = " | ".join(as_text(distinct.head(4)).str.slice(0, 30))
        rows.append((name, len(column) - len(filled), len(distinct), examples))
    return pd.DataFrame(rows, columns=["Column", "Gaps", "Different values", "For example"])


class _Column:
    """What the guesses go by. `filled` has no gaps, and `sample` is text spread evenly over it."""

    def __init__(self, name: str, filled: "pd.Series[Any]", n_rows: int, is_first: bool) -> None:
        self.name = name
        self.words = _words(name)
        self.filled = filled
        self.n_rows = n_rows
        self.is_first = is_first
        self.sample = as_text(filled.iloc[:: 1 + len(filled) // SAMPLE])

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


def _guess(table: Table, name: str, is_first: bool) -> str:
    cells = table.frame[name]
    filled = cells.dropna() if cells.dtype.kind == "f" else cells[~is_gap(cells, NUMBER_GAPS)]
    if filled.empty:
        return "ignored"
    column = _Column(name, filled, len(cells), is_first)
    # A “target” with many different values is a measurement, not a class.
    if column.words in _LABEL_NAMES and filled.nunique() <= _most_levels(column, at_least=5):
        return "label"
    if name in table.declared:
        return table.declared[name]
    if column.words in ("cluster", "cluster name"):  # an earlier result must not steer the next
        return "shown"
    if looks_like_date(column.sample).mean() > 0.5:
        return "date"
    # Phone numbers read as amounts. Short values under such a name are counts or answers.
    if re.fullmatch(_CONTACT_NAME, column.words) and column.sample.str.len().mean() > 6:
        return "shown"
    if table.holds_times(name):
        return "number"
    return _amount_or_name(column)


def _amount_or_name(column: _Column) -> str:
    """Digits can measure a thing or name it, and only a measure should count as a distance."""
    named_as_id = _is_named_as_id(column)
    if column.is_numeric and not column.is_digits and not named_as_id:
        return "number"  # signs, decimals and units belong to amounts
    is_code = _looks_like_code(column)
    # In a handful of rows, codes are all different by chance.
    if column.is_unique and (named_as_id or (is_code and column.n_rows > 5)):
        return "id"
    if re.fullmatch(_CODE_NAME, column.words):  # postcodes that repeat can be categories
        return _role_of_text(column)
    if named_as_id and column.words != "subject":  # which may be a school subject
        return "shown"  # an ID that repeats or has gaps cannot name the rows
    if column.is_digits and not is_code and not named_as_id:
        return "id" if _numbers_the_rows(column) else "number"
    return _role_of_text(column)


def _is_named_as_id(column: _Column) -> bool:
    if not re.fullmatch(_ID_NAME, column.words):
        return False
    if not column.is_unique and column.sample.nunique() <= 2:  # such as “Smoker yes/no”
        return False
    # A “price index” has fractions. An ID that was stored as a float has only “.0”.
    is_whole = bool(matches(column.sample, r"\d+(?:\.0)?").all())
    return is_whole or not column.is_numeric


def _looks_like_code(column: _Column) -> bool:
    """Amounts have no leading zeros, and long ones are seldom all of one length."""
    if not column.is_digits:
        return False
    if matches(column.sample, r"0\d+").any():
        return True
    # IDs tend to come first. Elsewhere, ten digits may well be a revenue.
    too_long_for_an_amount = 10 if column.is_first else 13
    lengths = column.sample.str.len()
    return bool(too_long_for_an_amount <= lengths.min() == lengths.max())


def _numbers_the_rows(column: _Column) -> bool:
    """Whether whole numbers are IDs though no name says so. A short table may look so by chance."""
    if not (column.is_first and column.is_unique):
        return False
    if re.fullmatch(r"column \d+", column.name) and column.n_rows >= 20:
        return True
    if column.n_rows < 10:
        return False
    steps = np.diff(Numbers(as_text(column.filled)).with_point)
    return bool((steps == 1).all())


def _role_of_text(column: _Column) -> str:
    if _is_prose(column.sample):
        return "shown"
    if column.is_unique:
        return "id" if column.is_first else "shown"
    n_levels = len(levels(as_text(column.filled))[1])
    return "category" if n_levels <= _most_levels(column, at_least=2) else "shown"


def _most_levels(column: _Column, at_least: int) -> float:
    """Levels group rows only if they hold two each on average. A tiny table is allowed a few."""
    return min(MOST_LEVELS, max(len(column.filled) / 2, at_least))


def _unnamed_label(table: Table, roles: dict[str, str]) -> str | None:
    """In the UCI layout the class is the only text, or a few values in sorted blocks at one end."""
    names = [name for name in roles if roles[name] != "id"]
    categories = [name for name in names if roles[name] == "category"]
    for name in names[-1:] + names[:1]:
        codes = levels(table.text(name))[0]
        # In blocks, the value changes just once for each new level.
        in_blocks = (
            np.count_nonzero(np.diff(codes)) == codes.max() and 0 < codes.max() < len(codes) / 10
        )
        if len(names) > 2 and (categories == [name] or (in_blocks and not categories)):
            return name
    return None


def _is_prose(sample: Text) -> bool:
    return bool(sample.str.len().mean() > 40)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))).lower()
