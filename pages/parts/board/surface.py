"""The board: the plot in which pairs are clicked, its tools and the list of pairs."""

from typing import Any

import numpy as np

from pages.parts.board.views import picture, view_columns
from pages.parts.session import bridge
from pages.parts.session.events import apply_events
from pages.parts.session.visitor import Visitor

from linklab.arrays import Ints
from linklab.cli import warmup
from linklab.data.dataset import Dataset
from linklab.data.projection import drawn_rows, rounded
from linklab.data.roles import FEATURE_ROLES
from linklab.data.table import as_text
from linklab.results import asking
from linklab.results.palette import COLOURS, GLYPHS, SYMBOLS
from linklab.results.thumbnails import sprite
from linklab.workspace.analysis import Analysis
from linklab.workspace.editing import Workspace
from linklab.workspace.settings import View
from linklab.workspace.shown import Shown

KEY = "board"
MAX_LISTED = 2000
# More rings than this around moved rows would hide the clusters.
MAX_RINGED = 150
HOVER_COLUMNS = 8
CLASHES_SHOWN = 3


def receive(
    visitor: Visitor, workspace: Workspace | None = None
) -> tuple[Analysis, dict[str, Any]]:
    """Apply the browser's events. Returns the results, and the state that goes with just those."""
    message = bridge.message_from(KEY)
    with visitor.lock:
        apply_events(visitor, message)
        workspace = workspace or visitor.workspace
        conflict = workspace.conflict
        return workspace.analyse(preview=not warmup.is_done()), {
            "data": workspace.dataset.key,
            "session": visitor.session if visitor.restored else None,
            "acknowledged": visitor.last_event,
            "notice": visitor.notice,
            "canUndo": workspace.history.can_undo,
            "canRedo": workspace.history.can_redo,
            "conflict": conflict
            and {
                "chain": conflict.chain[-MAX_LISTED:],
                "wanted": sorted(set(conflict.wanted) & set(conflict.chain)),
            },
        }


def show(
    analysis: Analysis, state: dict[str, Any], view: View | None, labels: Ints | None = None
) -> None:
    """With no view, the rows are shown as a grid of pictures instead of a plot.

    `labels` are drawn in place of the analysis's own.
    """
    dataset, pictures = analysis.dataset, analysis.dataset.pictures
    linked = [row for pair in analysis.guidance.pairs[-MAX_LISTED:] for row in pair[:2]]
    asked = (state.get("asking") or {}).get("rows") or ()
    rows = drawn_rows(len(dataset), [*linked, *asked])
    rows_key = dataset.fingerprint, hash(rows.tobytes())
    moved = analysis.moved_rows if labels is None else rows[:0]
    labels = analysis.labels if labels is None else labels
    sizes, labels = np.bincount(labels).tolist(), labels[rows]
    shown = view or View()
    parts: dict[str, bridge.Part] = {
        "rows": (
            (rows_key, shown.kind == "columns", shown.columns),
            lambda: _hover(dataset, rows, shown),
        ),
        "labels": (hash(labels.tobytes()), labels.tolist),
        "pictures": (dataset.key, lambda: None if pictures is None else sprite(pictures)),
    }
    if view:
        drawing = picture(analysis, view)
        note = drawing.note
        if len(rows) < len(dataset):
            note += f" A sample of {len(rows):,} of the {len(dataset):,} rows is drawn."
        state = state | {
            "view": {
                "frame": drawing.frame,
                "axes": drawing.axes,
                "equal": drawing.equal,
                "note": note,
            }
        }
        parts["points"] = (rows_key, drawing.key), lambda: rounded(drawing.points[rows])
        parts["truth"] = (rows_key, view.show_truth), lambda: _truth(dataset, rows, view)
    data = {
        **state,
        "palette": {"colours": COLOURS, "symbols": SYMBOLS, "glyphs": list(GLYPHS)},
        "clusters": [
            {"name": analysis.cluster_names[h], "size": size} for h, size in enumerate(sizes)
        ],
        "moved": moved.tolist() if len(moved) <= MAX_RINGED else [],
        "marked": analysis.infeasible.rows[:MAX_LISTED] if analysis.infeasible else [],
        "pairs": _pairs(analysis),
        "pairCount": len(analysis.guidance.pairs),
        "hasTruth": dataset.labels is not None,
    }
    bridge.mount("board.js", KEY, data, parts)


def question(analysis: Analysis, shown: Shown) -> dict[str, Any] | None:
    if analysis.preview:
        return None
    rows = asking.next_question(analysis)
    moved, settled = asking.movement(shown)
    card: dict[str, Any] = {"rows": rows, "moved": moved, "settled": settled}
    if rows:
        card |= {
            "names": [analysis.dataset.row_name(row) for row in rows],
            "columns": asking.comparison(analysis, *rows),
        }
    return card


def _pairs(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {
            "pair": state.pair,
            "informative": state.informative,
            "broken": state.broken and not analysis.preview,
            "clashes": [
                [other, round(overlap, 3), unusual]
                for other, overlap, unusual in state.clashes[:CLASHES_SHOWN]
            ],
        }
        for state in analysis.pair_states[-MAX_LISTED:]
    ]


def _hover(dataset: Dataset, rows: Ints, view: View) -> dict[str, Any]:
    roles = dataset.schema.roles
    drawn = []
    if view.kind == "columns":
        drawn = [dataset.column_groups[j] for j in view_columns(dataset, view)]
    visible = [name for role in (["shown"], FEATURE_ROLES) for name in roles if roles[name] in role]
    # A picture says it all, and its other columns may give the label away.
    if dataset.pictures is not None:
        drawn = visible = []
    columns = list(dict.fromkeys([*drawn, *visible]))[:HOVER_COLUMNS]
    cells = (as_text(dataset.table.frame[name].iloc[rows]).str.slice(0, 80) for name in columns)
    return {
        "rows": rows.tolist(),
        "names": dataset.ids and [dataset.ids[row] for row in rows],
        "columns": columns,
        "cells": [column.tolist() for column in cells],
        "more": len(visible) - len(columns),
    }


def _truth(dataset: Dataset, rows: Ints, view: View) -> dict[str, Any] | None:
    if not view.show_truth or dataset.y is None:
        return None
    names, codes = np.unique(dataset.y[rows], return_inverse=True)
    return {"names": [name or "(no label)" for name in names.tolist()], "codes": codes.tolist()}
