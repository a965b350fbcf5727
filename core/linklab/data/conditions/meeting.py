"""Which rows meet a condition.

A comparison with a gap is neither true nor false, as in SQL. So a gap meets neither `Income > 5` nor
`not Income > 5`, but only `Income is empty`.
"""

import operator
import re
from functools import reduce

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats
from linklab.data.cells.survey_answers import choices_in
from linklab.data.cells.values import Numbers, level_key, positions_among
from linklab.data.columns import Column, Columns
from linklab.data.conditions.parsing import Comparison, Condition, cited, comparisons, parsed
from linklab.data.conditions.periods import period_of
from linklab.errors import InputError
from linklab.wording import listed

OPERATORS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
UNKNOWN = 0.5


def meeting_in(condition: Condition, column: Columns) -> Bools:
    return np.asarray(_truth(condition, column) == 1)


def check_values(text: str, names: list[str], columns: Columns) -> None:
    """When a condition is written, a value that the column does not have is most likely a slip."""
    for each in comparisons(parsed(text, names)):
        column = columns(each.column)
        if each.sign in ("is", "is not") and column.kind in ("words", "ordered"):
            if _equal(column, each.value).any():
                continue
            known = listed([f"“{name[:40]}”" for name in column.levels[1]])
            raise InputError(f"“{each.column}” has no value {cited(each.value)}. It has {known}.")


def threshold(column: Column, value: str) -> float:
    """In the units of the column's `values`. A date is a period, which has two."""
    if column.kind == "ordered":
        found = float(positions_among(column.order, [value])[0])
        if found < 0:
            raise InputError(f"{cited(value)} is not among the answers {listed(column.order)}.")
    else:
        # Only a short cut, for the hundreds of tests that a search for rules tries.
        if column.decimal == "." and re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]+)?", value):
            found = float(value)
        else:
            found = Numbers(pd.Series([value], dtype="str")).values(column.decimal)[0]
        if str(column.frame_type).lower() == "float32":  # its 0.1 is a little more than ours
            found = float(np.float32(found))
    if np.isnan(found):
        raise InputError(f"“{column.name}” can only be compared with a number, not {cited(value)}.")
    return float(found)


def _truth(condition: Condition, column: Columns) -> Floats:
    """Kleene's logic: 1, 0, or UNKNOWN."""
    if isinstance(condition, Comparison):
        return _compared(column(condition.column), condition.sign, condition.value)
    parts = [_truth(part, column) for part in condition.parts]
    if condition.word == "not":
        return 1 - parts[0]
    return reduce(np.minimum if condition.word == "and" else np.maximum, parts)


def _compared(column: Column, sign: str, value: str) -> Floats:
    gaps = column.gaps
    if sign.endswith("empty"):
        return np.asarray(1.0 * (gaps == (sign == "is empty")))
    if sign in OPERATORS:
        if column.kind == "words" and not gaps.all():
            raise InputError(
                f"“{column.name}” holds words, which have no order. Use “is” or “contains”."
            )
        if gaps.all():
            return np.full(len(gaps), UNKNOWN)
        gaps = np.isnan(column.values)
        if column.kind == "date":
            met = period_of(column, value).met_by(column, sign)
        else:
            met = OPERATORS[sign](column.values, threshold(column, value))
    elif "contain" in sign:
        met = column.text.str.contains(value, case=False, regex=False).to_numpy()
    else:
        met = _equal(column, value)
    return np.where(gaps, UNKNOWN, met != ("not" in sign))


def _equal(column: Column, value: str) -> Bools:
    if column.kind == "number":
        return np.asarray(column.values == threshold(column, value))
    if column.kind == "date":
        return period_of(column, value).met_by(column, "is")
    codes, names = column.levels
    if mark := column.choice_mark:
        has = [level_key(value) in map(level_key, choices_in(name, mark)) for name in names]
        return np.asarray(np.array([*has, False])[codes])
    return np.asarray((codes >= 0) & (codes == positions_among(names, [value])[0]))
