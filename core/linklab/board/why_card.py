"""Why the one chosen row is in its cluster. The browser asks on the review's line (assets/web/why.js)."""

from collections.abc import Mapping
from typing import Any

from linklab.board.board import Board, rows_tag
from linklab.board.failures import reason_for
from linklab.results.describe.comparing import readable_cells
from linklab.results.explain.why import explain
from linklab.workspace.workspace import Workspace

NEIGHBOUR_CHARACTERS = 120


def answer(
    board: Board, workspace: Workspace, question: Mapping[str, Any]
) -> dict[str, Any] | None:
    """A host may repeat its last message at every click, so each question is answered once."""
    if question["number"] == board.last_explained:
        return None
    board.last_explained = question["number"]
    try:
        return _reasons(board, workspace, question)
    except Exception as error:
        failed = reason_for(error, "A row's reasons")
        return {"number": question["number"], "row": question["row"], "failed": failed}


def _reasons(
    board: Board, workspace: Workspace, question: Mapping[str, Any]
) -> dict[str, Any] | None:
    analysis, row = board.viewed(workspace).analyse().affordable(), question["row"]
    dataset = analysis.dataset
    if analysis.refusal or question["data"] != rows_tag(dataset) or row not in range(len(dataset)):
        return None
    why, text = explain(analysis, row, dataset.row_name), dataset.column_with("text")

    def described(rows: list[int]) -> list[tuple[int, str, str]]:
        cells = readable_cells(dataset, text, rows) if text else [""] * len(rows)
        return [
            (each, dataset.row_name(each), cell[:NEIGHBOUR_CHARACTERS])
            for each, cell in zip(rows, cells, strict=True)
        ]

    sides = [
        (why.cluster, why.words, why.neighbours),
        (why.runner_up, why.runner_up_words, why.runner_up_neighbours),
    ]
    return {
        "number": question["number"],
        "row": row,
        "name": dataset.row_name(row),
        "confidence": why.confidence if why.placed_by in ("model", "pair") else None,
        "causes": why.causes,
        "sides": [
            {"label": analysis.cluster_numbered(number), "words": words, "near": described(near)}
            for number, words, near in sides
            if number is not None
        ],
        "deciding": [[each.column, *each.cells] for each in why.deciding],
        "odd": [[each.column, *each.cells] for each in why.odd],
        "answers": why.on_answers,
    }
