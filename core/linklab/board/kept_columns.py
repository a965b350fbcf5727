"""What the dialog of kept clusters is sent. Its other end is assets/web/keeping.js."""

from itertools import count
from typing import Any

from linklab import wording
from linklab.workspace.analysis import Analysis


def keeping(analysis: Analysis) -> dict[str, Any]:
    kept = [each.name for each in analysis.state.kept]
    return {"kept": kept, "suggested": _free_name(analysis, kept)}


def _free_name(analysis: Analysis, kept: list[str]) -> str:
    """An exported table that is opened again has the earlier names as columns of its own."""
    taken = {name.casefold() for name in (*analysis.dataset.table.columns, *kept)}
    plain = wording.count(analysis.clusters.n_real, "cluster")
    names = (plain if number == 1 else f"{plain} ({number})" for number in count(1))
    return next(name for name in names if name not in taken)
