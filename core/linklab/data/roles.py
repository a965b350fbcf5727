"""What each column is for, and a first guess."""

import re
from itertools import chain, repeat

import numpy as np
import pandas as pd

from linklab.data.encoding import ENCODERS
from linklab.data.table import Table, as_text
from linklab.data.values import NUMBER_GAPS, Numbers, Text, is_gap, levels, looks_like_date, matches

ROLES = {
    "number": "Number",
    "category": "Category",
    "date": "Date",
    "id": "ID",
    "label": "True label",
    "shown": "Shown only",
    "ignored": "Ignored",
}
FEATURE_ROLES = tuple(ENCODERS)
SAMPLE = 2000
MOST_LEVELS = 100
# Once the gaps of an emptier column are filled, its few values look like outliers and make a cluster.
LEAST_FILLED = 0.25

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
    if table.pictures is not None:
        return dict(zip(table.columns, chain(["id", "label"], repeat("shown")), strict=False))
    roles = {name: _guess(table, name, index == 0) for index, name in enumerate(table.columns)}
    if not table.has_header and (label := _unnamed_label(table, roles)):
        roles[label] = "label"
    if table.declared_categories[-1:] == (table.columns[-1],) and "label" not in roles.values():
        roles[table.columns[-1]] = "label"  # Weka's convention
    features = [name for name in roles if roles[name] in FEATURE_ROLES]
    if len(sparse := [name for name in features if is_mostly_empty(table, name)]) < len(features):
        roles |= dict.fromkeys(sparse, "shown")
    for role in "id", "label":
        holders = [name for name in roles if roles[name] == role]
        holders.sort(key=lambda name: not re.fullmatch(_ID_NAME, _words(name)))
        roles |= dict.fromkeys(holders[1:], "shown")
    return roles


def is_mostly_empty(table: Table, name: str) -> bool:
    column = table.frame[name]
    gaps = column.isna() if column.dtype.kind == "f" else is_gap(column)
    if column.dtype.kind != "f" and (unknown := is_gap(column, NUMBER_GAPS)).mean() > 0.5:
        # Among words, “none” is an answer. Among numbers and dates, it is a gap.
        gaps = unknown if matches(column[~unknown].head(SAMPLE), r".*\d.*").all() else gaps
    return bool(1 - gaps.mean() < LEAST_FILLED)


def describe_columns(table: Table) -> pd.DataFrame:
    rows = []
    for name in table.columns:
        column = table.frame[name]
        filled = column.dropna() if column.dtype.kind == "f" else column[~is_gap(column)]
        distinct = filled.drop_duplicates()
        examples = " | ".join(as_text(distinct.head(4)).str.slice(0, 30))
        rows.append((name, len(column) - len(filled), len(distinct), examples))
    return pd.DataFrame(rows, columns=["Column", "Gaps", "Different values", "For example"])


def _guess(table: Table, name: str, is_first: bool) -> str:
    column, words = table.frame[name], _words(name)
    filled = column.dropna() if column.dtype.kind == "f" else column[~is_gap(column, NUMBER_GAPS)]
    if filled.empty:
        return "ignored"
    if words in _LABEL_NAMES and filled.nunique() <= min(MOST_LEVELS, max(len(filled) / 2, 5)):
        return "label"
    if name in table.declared_categories:
        return "category"
    if words in ("cluster", "cluster name"):  # an earlier result must not steer the next
        return "shown"
    sample = as_text(filled.iloc[:: 1 + len(filled) // SAMPLE])
    if looks_like_date(sample).mean() > 0.5:
        return "date"
    numeric = Numbers(sample).readable.mean() > 0.5
    digits = matches(sample, r"\d+").all()
    unique = len(filled) == len(column) and filled.is_unique
    whole = matches(sample, r"\d+(?:\.0)?").all()
    is_flag = not unique and sample.nunique() <= 2  # such as “Smoker yes/no”
    named_as_id = re.fullmatch(_ID_NAME, words) and (whole or not numeric) and not is_flag
    if re.fullmatch(_CONTACT_NAME, words) and sample.str.len().mean() > 6:
        return "shown"
    if numeric and not (digits or named_as_id):
        return "number"

    lengths = sample.str.len()
    too_long_for_an_amount = (10 if is_first else 13) <= lengths.min() == lengths.max()
    is_code = digits and (matches(sample, r"0\d+").any() or too_long_for_an_amount)
    if unique and (named_as_id or (is_code and len(column) > 5)):
        return "id"
    if re.fullmatch(_CODE_NAME, words):
        is_code = True
    elif named_as_id and words != "subject":  # which may be a school subject
        return "shown"
    if digits and not (is_code or named_as_id):
        unnamed = re.fullmatch(r"column \d+", name)
        counts_up = (
            unique
            and len(column) >= 10
            and (np.diff(Numbers(as_text(filled)).with_point) == 1).all()
        )
        return (
            "id"
            if unique and is_first and (counts_up or (unnamed and len(column) >= 20))
            else "number"
        )
    n_levels = len(levels(as_text(filled))[1])
    if (
        n_levels <= min(MOST_LEVELS, max(len(filled) / 2, 2))
        and not _is_prose(sample)
        and not unique
    ):
        return "category"
    return "id" if unique and is_first and not _is_prose(sample) else "shown"


def _unnamed_label(table: Table, roles: dict[str, str]) -> str | None:
    """In the UCI layout the class is the only text, or a few values in sorted blocks at one end."""
    names = [name for name in roles if roles[name] != "id"]
    categories = [name for name in names if roles[name] == "category"]
    for name in names[-1:] + names[:1]:
        codes = levels(table.text(name))[0]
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
