"""Conditions of version 3 and before, rewritten so that they keep their rows.

There a date was a day in UTC, a month was its first day, `is` ignored the time, and 01/02/2024 was
never asked about. What that changes depends on the column, so this waits until the data is at hand.
"""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

from linklab.data.cells.dates import days
from linklab.data.columns import Column, Columns, columns_of
from linklab.data.conditions.parsing import Comparison, Condition, Joined, parsed
from linklab.data.conditions.periods import DAY, Period, milliseconds, moment_text, period_of
from linklab.data.conditions.writing import written
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.workspace.storage.migrations import EARLIER_DATES, Record
from linklab.workspace.storage.records import schema_in


def with_present_conditions(record: Record, dataset: Dataset) -> Record:
    if not record.get(EARLIER_DATES):
        return record

    @cache
    def columns() -> Columns:
        """On its own table, the work's roles and order of dates say how the cells were read."""
        is_own = record["data"] == dataset.key
        whole = (dataset.with_schema(schema_in(record)) if is_own else dataset).whole
        return columns_of(whole.table, whole.encoding)

    def text(where: str) -> str:
        try:
            old = parsed(where, dataset.table.columns)
        except InputError:  # whoever uses it says so
            return where
        new = _present(old, columns())
        return where if new == old else written(new)

    def state(old: Record) -> Record:
        groups = [g | {"where": text(g["where"])} if g.get("where") else g for g in old["groups"]]
        inner = {key: list(map(state, old[key])) for key in ("nested", "replaced") if key in old}
        return old | inner | {"groups": groups}

    def rule(old: Record) -> Record:
        conditions = {h: text(where) for h, where in old.get("conditions", {}).items()}
        inner = {h: rule(each) for h, each in old.get("inner", {}).items()}
        return old | {"conditions": conditions, "inner": inner}

    present = state(record) | {EARLIER_DATES: False}
    if record.get("rule"):
        present["rule"] = rule(record["rule"])
    return present


def _present(condition: Condition, columns: Columns) -> Condition:
    if isinstance(condition, Joined):
        return Joined(condition.word, tuple(_present(part, columns) for part in condition.parts))
    column = columns(condition.column)
    if "contain" in condition.sign or "empty" in condition.sign or column.kind != "date":
        return condition
    return condition._replace(value=_present_date(column, condition))


def _present_date(column: Column, comparison: Comparison) -> str:
    cell = pd.Series([comparison.value], dtype="str")
    time = milliseconds(days(cell, day_first=column.is_day_first))[0]
    if np.isnan(time):
        return comparison.value
    start, is_utc = int(time), bool(np.nan_to_num(column.offsets).any())
    if comparison.sign in ("is", "is not") or start % DAY == 0:
        start -= start % DAY
        meant, value = Period(start, start + DAY, is_utc), moment_text(start)[:10]
    else:
        meant, value = Period(start, start + 1, is_utc), moment_text(start)
    with suppress(InputError):
        now = period_of(column, comparison.value)
        # A month and its first day begin together.
        has_same_end = now.end == meant.end or comparison.sign in (">=", "<")
        if now.start == meant.start and has_same_end and (now.is_utc or not is_utc):
            return comparison.value
    return f"{value} UTC" if is_utc else value
