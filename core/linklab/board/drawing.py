"""What is drawn: the rows, their clusters, the pairs and the groups."""

from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.board.cluster_cards import DrawnClusters, cluster_cards, group_cards
from linklab.board.failures import Failures
from linklab.board.plot_controls import choices, chosen
from linklab.board.updates import LargePart, Update
from linklab.data.dataset import BY_LABEL, Dataset
from linklab.data.maps.projection import drawn_rows, rounded
from linklab.data.table import as_text
from linklab.results.describe.axes import chosen_axes, column_of
from linklab.results.describe.comparing import as_shown, telling_first, visible_columns
from linklab.results.describe.palette import GLYPHS, NONE, SYMBOLS, colours_for
from linklab.results.describe.shading import shading_for, true_labels
from linklab.results.describe.thumbnails import sprite
from linklab.results.describe.views import Picture, picture
from linklab.workspace.analysis import Analysis
from linklab.workspace.judging import doubted_answers
from linklab.workspace.kept import shown_data
from linklab.workspace.scores import Scores
from linklab.workspace.settings import View

MAX_LISTED = 2000
# More rings than this around moved rows would hide the clusters.
MAX_RINGED = 150
HOVER_COLUMNS = 8
# Of each cell, and of the texts of all drawn rows together.
HOVER_CHARACTERS = 80
HOVER_TEXT = 6_000_000
CLASHES_SHOWN = 3
FIRST_LETTER = ord("A")
CELLS, COLOURS = "The rows' cells", "Those colours"


def drawing(
    scores: Scores,
    state: dict[str, Any],
    view: View | None,
    instead: DrawnClusters | None = None,
    mapped: Floats | None = None,
) -> Update:
    """With no view, the rows are shown as a grid of pictures instead of a plot."""
    analysis = scores.analysis
    dataset, pictures = analysis.dataset, analysis.dataset.pictures
    drawn = instead or DrawnClusters.of(analysis.clusters, analysis.noun)
    rows = drawn_rows(len(dataset))
    labels, shown = drawn.labels[rows], shown_data(analysis)
    is_compared = (state.get("outcome") or {}).get("isWithout")
    failed, moved = Failures(state.get("failed", {})), rows[:0]
    if is_compared or not instead:
        moved = failed.either("The scores", lambda: scores.moved_rows, lambda: rows[:0])
    unguided = failed.either("The scores", lambda: analysis.unguided_labels[rows], lambda: labels)
    most_clashes = 0 if state.get("hidesClashes") or analysis.state.was_asked else CLASHES_SHOWN
    state = {
        **state,
        "failed": failed,
        "palette": {
            "colours": colours_for(drawn.styles),
            "symbols": SYMBOLS,
            "glyphs": list(GLYPHS),
            "none": NONE,
        },
        "clusters": cluster_cards(analysis, drawn, failed),
        "moved": moved.tolist() if len(moved) <= MAX_RINGED else [],
        "marked": analysis.infeasible.rows[:MAX_LISTED]
        if analysis.infeasible
        else state.get("marked", []),
        "pairs": failed.either(
            "The scores", lambda: _pairs(scores, most_clashes), lambda: _bare_pairs(analysis)
        ),
        "pairCount": len(analysis.guidance.pairs),
        "groups": group_cards(analysis),
        "examples": list(analysis.guidance.group_of)[-MAX_LISTED:],
    }
    parts: dict[str, LargePart] = {
        "rows": failed.large(
            CELLS, (shown.fingerprint, lambda: _hover(analysis, rows)), lambda: _named(shown, rows)
        ),
        "labels": (hash(labels.tobytes()), lambda: _as_letters(labels)),
        "unguided": (hash(unguided.tobytes()), lambda: _as_letters(unguided)),
        "pictures": (
            (dataset.key, dataset.schema.left_out),
            lambda: None if pictures is None else sprite(pictures),
        ),
    }
    if view:
        flat = failed.either(
            "This view", lambda: picture(analysis, view, mapped), lambda: _in_file_order(dataset)
        )
        note = flat.note
        if len(rows) < len(dataset):
            note += f" A sample of {len(rows):,} of the {len(dataset):,} rows is drawn."
            state["outside"] = {
                row: [
                    *flat.points[row].tolist(),
                    dataset.row_name(row),
                    int(drawn.labels[row]),
                ]
                for row in np.setdiff1d(_mentioned_rows(state), rows).tolist()
            }
        state["view"] = {
            "frame": flat.frame,
            "axes": flat.axes,
            "equal": flat.equal,
            "note": note,
            "isMap": mapped is not None,
            "links": view.links,
        }
        if state.get("hasTools"):
            state["view"]["chosen"] = failed.attempt(
                "The plot's controls", lambda: chosen(analysis, view, flat, mapped is not None)
            )
            parts["choices"] = failed.large(
                "The plot's controls",
                (shown.fingerprint, lambda: choices(shown)),
                lambda: choices(None),
            )
        parts["onAxes"] = failed.large(CELLS, _on_axes(shown, rows, view), list)
        parts["ticks"] = flat.frame, lambda: flat.ticks
        parts["points"] = (dataset.fingerprint, flat.key), lambda: rounded(flat.points[rows])
        truth = (dataset.fingerprint, view.show_truth), lambda: _truth(dataset, rows, view)
        shading = failed.attempt(COLOURS, lambda: _shading(analysis, rows, view))
        parts["truth"] = failed.large(COLOURS, truth, lambda: None)
        parts["shading"] = failed.large(COLOURS, shading or (None, lambda: None), lambda: None)
    return Update(state, parts)


def _in_file_order(dataset: Dataset) -> Picture:
    """In place of a view that failed, so that she can still pick rows, and choose another."""
    lines, places = np.divmod(np.arange(len(dataset)), int(len(dataset) ** 0.5) + 1)
    points, frame = np.column_stack([places, -lines]).astype(float), f"{dataset.key} in order"
    return Picture(
        points, ["", ""], "The rows are drawn in the order of the file.", False, frame, frame
    )


def _as_letters(labels: Ints) -> str:
    """A character a row is far quicker to send than a list of numbers. board.js reads them back."""
    return (labels + FIRST_LETTER).astype("<u4").tobytes().decode("utf-32-le")


def _mentioned_rows(state: dict[str, Any]) -> Ints:
    """Those that must be drawn and named, even outside the sample."""
    answers = [entry["pair"] for entry in state["pairs"]] + (state["conflict"] or {}).get(
        "chain", []
    )
    rows = [row for answer in answers for row in answer[:-1]]
    rows += [*state["examples"], *state["marked"], *(state.get("asking") or {}).get("rows", ())]
    return np.array(rows, dtype=np.int64)


def _pairs(scores: Scores, most_clashes: int) -> list[dict[str, Any]]:
    doubted = set(doubted_answers(scores.analysis))
    return [
        {
            "pair": state.pair,
            "informative": state.informative,
            "broken": state.broken and not scores.analysis.refusal,
            "doubted": state.pair in doubted,
            "clashes": [
                [other, round(overlap, 3), unusual]
                for other, overlap, unusual in state.clashes[:most_clashes]
            ],
        }
        for state in scores.pair_states[-MAX_LISTED:]
    ]


def _bare_pairs(analysis: Analysis) -> list[dict[str, Any]]:
    return [{"pair": pair, "clashes": []} for pair in analysis.guidance.pairs[-MAX_LISTED:]]


def _named(dataset: Dataset, rows: Ints) -> dict[str, Any]:
    has_names = dataset.ids or dataset.part_of or BY_LABEL.get()
    names = [dataset.row_name(row) for row in rows] if has_names else None
    return {
        "rows": rows.tolist(),
        "names": names,
        "columns": [],
        "cells": [],
        "texts": [],
        "more": 0,
    }


def _hover(analysis: Analysis, rows: Ints) -> dict[str, Any]:
    dataset = shown_data(analysis)
    visible = visible_columns(dataset)
    if len(visible) > HOVER_COLUMNS:
        visible = telling_first(analysis, visible)
    columns = visible[:HOVER_COLUMNS]
    return _named(dataset, rows) | {
        "columns": columns,
        "cells": [_cells(dataset, name, rows) for name in columns],
        "texts": [dataset.schema.roles[name] == "text" for name in columns],
        "more": len(visible) - len(columns),
    }


def _on_axes(dataset: Dataset, rows: Ints, view: View) -> LargePart:
    """Their cells lead the tooltip. They are a part of their own, so that other axes resend little."""
    names = []
    if view.kind == "columns":
        drawn = (column_of(dataset, name) for name in chosen_axes(dataset, view.columns))
        names = [name for name in dict.fromkeys(drawn) if name in visible_columns(dataset)]
    return (dataset.fingerprint, names), lambda: [[n, _cells(dataset, n, rows)] for n in names]


def _cells(dataset: Dataset, name: str, rows: Ints) -> list[str]:
    most = HOVER_TEXT // len(rows) if dataset.schema.roles[name] == "text" else HOVER_CHARACTERS
    text = as_text(dataset.table.frame[name].iloc[rows])
    if name in dataset.table.number_formats:
        codes, distinct = text.factorize()
        shown = pd.array([as_shown(dataset, name, cell) for cell in distinct], dtype="str")
        text = pd.Series(shown[codes])
    return text.mask(text.str.len() > most, text.str.slice(0, most) + "…").tolist()


def _shading(analysis: Analysis, rows: Ints, view: View) -> LargePart:
    def make() -> dict[str, Any] | None:
        found = shading_for(analysis, view, rows)
        return found and found._asdict()

    if not view.measure:
        return (shown_data(analysis).fingerprint, view.colour_by), make
    # A measure follows the answers, but many of those leave every row in its band.
    made = make()
    return made and (hash(tuple(made["codes"])), made["names"]), lambda: made


def _truth(dataset: Dataset, rows: Ints, view: View) -> dict[str, Any] | None:
    found = true_labels(dataset, view, rows)
    return found and {"names": found[0], "codes": found[1].tolist()}
