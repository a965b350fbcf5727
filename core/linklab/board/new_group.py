"""What the dialog of a new group is sent: the columns to choose from, and a condition's live count."""

from typing import Any

import numpy as np

from linklab.data.columns import Column
from linklab.data.conditions import parsing
from linklab.data.conditions.meeting import check_values
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.fitting.members import columns_in, rows_meeting

MOST_COLUMNS = 200
MOST_LEVELS = 40

COLUMNS = Key[list[dict[str, Any]]]()


def defining(analysis: Analysis, where: str) -> dict[str, Any]:
    dataset = analysis.dataset
    columns = analysis.cache.recall(COLUMNS, dataset.fingerprint, lambda: _columns(dataset))
    found = {"columns": columns, "where": where, "isGood": False, "words": ""}
    try:
        return found | (
            {"isGood": True, "words": _counted(analysis, where)} if where.strip() else {}
        )
    except InputError as error:
        return found | {"words": error.problem}


def _counted(analysis: Analysis, where: str) -> str:
    dataset, columns = analysis.dataset, columns_in(analysis.dataset, analysis.cache)
    check_values(where, dataset.table.columns, columns)
    met = rows_meeting(where, dataset, analysis.cache)
    words = f"{met.sum():,} of {count(len(met), 'row')} ({met.mean():.0%})."
    named = map(columns, parsing.columns_in(where, dataset.table.columns))
    has_gap = np.any([column.gaps[dataset.positions] for column in named], axis=0)
    if n_gaps := int((has_gap & ~met).sum()):
        words += f" Not counted: {count(n_gaps, 'row')} with a gap, which meets only “is empty”."
    return words


def _columns(dataset: Dataset) -> list[dict[str, Any]]:
    whole, found = dataset.whole, []
    names = [name for name, role in dataset.schema.roles.items() if role != "embedding"]
    names.sort(key=lambda name: dataset.schema.roles[name] == "id")
    for name in names[:MOST_COLUMNS]:
        column, levels = Column(name, whole.table, whole.encoding), []
        if column.kind == "ordered":
            levels = column.order
        elif column.kind == "words" and dataset.schema.roles[name] not in ("id", "text"):
            codes, known = column.levels
            levels = [known[j] for j in np.argsort(-np.bincount(codes[codes >= 0]))[:MOST_LEVELS]]
        found.append({"name": name, "kind": column.kind, "levels": levels})
    return found
