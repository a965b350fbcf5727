"""Notes on single columns, gathered by their kind so that a wide table has as few as a narrow one."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from linklab.wording import listed

MOST_APART = 2
MOST_NAMED = 5


class Kind(Enum):
    """The weightiest first. Each value heads the note that stands for many columns."""

    UNREADABLE = "Cells that could not be read count as gaps"
    CODE = "Numbers that lie apart from the other values were taken as codes for “no answer”"
    NOT_USED = "Shown but not clustered on"
    UNORDERED = (
        "Shared answers are taken as unordered, until they get the role ordinal and an order"
    )
    CURRENCIES = "Currencies are mixed, and were not converted"
    TAIL = "A log scale would help"
    WILD = "Single values are far beyond all others; correct any slip, or leave it out"
    BOUND = "Bounds were read as values at their end of the column"
    NO_LABEL = "Some cells count as no label"
    TEXT = "Some texts were not taken whole"
    GAPS = "There are gaps"
    COMPARED = "Rows are not compared by their values"
    EMBEDDING = "Columns are taken as one embedding"
    DECIMAL = "A comma was taken to part thousands"
    DATES = "Dates were in doubt"
    ADVICE = "Another role may suit better"
    ROLE = "Roles were told from the cells"
    CYCLE = "Columns go round"
    UNIT = "Numbers were read without their unit"
    STEPS = "Each answer was read as its number"
    SPELLING = "Spellings that differ only in case, spacing or a final point were joined"


class Remark(NamedTuple):
    kind: Kind
    column: str
    text: str
    """The note, if it stands alone."""
    brief: str = ""
    """What is kept of it among many."""


def gathered(remarks: Iterable[Remark]) -> list[str]:
    by_kind: dict[Kind, dict[str, list[Remark]]] = {kind: {} for kind in Kind}
    for remark in remarks:
        by_kind[remark.kind].setdefault(remark.text, []).append(remark)
    notes: list[str] = []
    for kind, by_text in by_kind.items():
        if len(by_text) <= MOST_APART:
            notes += by_text
        else:
            notes.append(_as_one(kind, [each for alike in by_text.values() for each in alike]))
    return notes


def _as_one(kind: Kind, remarks: list[Remark]) -> str:
    by_brief: dict[str, list[str]] = {}
    for remark in remarks:
        by_brief.setdefault(remark.brief, []).append(f"“{remark.column[:60]}”")
    parts = [
        f"{listed(columns, most=MOST_NAMED)} ({brief})" if brief else listed(columns)
        for brief, columns in by_brief.items()
    ]
    if n_more := sum(map(len, list(by_brief.values())[MOST_NAMED:])):
        parts[MOST_NAMED:] = [f"and {n_more:,} more"]
    return f"{kind.value}: {'; '.join(parts)}."
