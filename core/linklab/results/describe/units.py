"""Writing a column's values as its sheet does."""

import datetime
import re
from dataclasses import dataclass

import numpy as np

from linklab.arrays import Floats
from linklab.data.dataset import Dataset
from linklab.data.encoders.categories import OrdinalEncoder
from linklab.data.table import Table, as_text

_SIGNS = "[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|kr|zł"
_SHARE_NAME = r"(?i)(?<![a-z])(share|rate|ratio|fraction|proportion|pct|percent(age)?)(?![a-z])"
_CELLS = 200


@dataclass(frozen=True)
class Unit:
    kind: str = "number"
    """Or "date", "year", "share", "degrees", or "offset" from a row's level."""
    before: str = ""
    after: str = ""
    steps: tuple[str, ...] = ()
    """Of an ordered scale."""

    def __call__(self, value: float) -> str:
        if np.isnan(value):
            return "–"
        if self.steps:
            return f"“{self.steps[min(max(round(value), 0), len(self.steps) - 1)]}”"
        if self.kind == "date":
            return (datetime.date(1970, 1, 1) + datetime.timedelta(days=value)).isoformat()
        if self.kind == "year":
            return f"{value:.0f}"
        if self.kind == "share":
            return f"{_number(100 * value)}%"
        if self.kind == "degrees":
            return f"{value:.2f}°"
        if self.kind == "offset":
            return f"{'+' if value > 0 else ''}{_number(value)}"
        size = _number(abs(value))
        if (self.before or self.after) and abs(value) < 100 and value % 1:
            size = f"{abs(value):.2f}"
        return f"{'-' if value < 0 else ''}{self.before}{size}{self.after}"


def unit_of(dataset: Dataset, column: str, values: Floats) -> Unit:
    if isinstance(encoder := dataset.encoding.by_column[column], OrdinalEncoder):
        return Unit(steps=tuple(encoder.levels))
    if dataset.schema.roles[column] == "date":
        return Unit("date")
    return number_unit(dataset.table, column, values)


def number_unit(table: Table, column: str, values: Floats) -> Unit:
    if not len(real := values[~np.isnan(values)]):
        return Unit()
    cells = " ".join(as_text(table.frame[column].head(_CELLS)))
    excel = table.number_formats.get(column, "")
    # In an Excel format, [$€-407] is a euro sign and [$-409] only a language.
    written = f"{cells} {excel.replace('[$', '[')}"
    is_share = re.search(_SHARE_NAME, column) and 0 <= real.min() <= real.max() <= 1
    if "%" in written or is_share:
        return Unit("share")
    if sign := re.search(_SIGNS, written):
        is_after = re.search(r"[\d#]", written[: sign.start()]) and sign[0] in cells
        return Unit(after=f" {sign[0]}") if is_after else Unit(before=sign[0])
    if 1500 <= real.min() <= real.max() <= 2200 and not (real % 1).any():
        return Unit("year")
    return Unit()


def in_excel_format(value: float, code: str) -> str:
    """As a format such as 0.0% or "€"#,##0.00 shows it. Empty for any other kind of format."""
    # [$€-407] is a euro sign, and _) or * only make room.
    plain = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r"\1", code.partition(";")[0])
    plain = re.sub(r'\[[^\]]*\]|[_*].|["\\]', "", plain)
    found = re.fullmatch(r"([^#0?]*)([#,0]*0)(?:\.(0+)#*)?([^#0?,]*)", plain)
    if not found:
        return ""
    before, whole, decimals, after = found.groups("")
    size = abs(value) * (100 if "%" in before + after else 1)
    width = whole.count("0") + len(decimals) + bool(decimals)
    digits = f"{size:0{width}{',' if ',' in whole else ''}.{len(decimals)}f}"
    return f"{'-' if value < 0 else ''}{before}{digits}{after}".strip()


def _number(value: float) -> str:
    return f"{value:,.0f}" if 99.95 <= abs(value) < 1e15 else f"{value + 0.0:.3g}"
