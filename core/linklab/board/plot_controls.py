"""What the plot's own controls are sent, and the change of view that comes back."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from linklab.arrays import Floats
from linklab.board.board import Board
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.results.describe.axes import axis_names, chosen_axes
from linklab.results.describe.parting import hides_clusters
from linklab.results.describe.shading import colouring_columns
from linklab.results.describe.views import Picture, kind_of, kinds_for
from linklab.results.export.figure import figure_of
from linklab.workspace.analysis import Analysis
from linklab.workspace.kept import shown_data
from linklab.workspace.settings import LINKS, MEASURES, VIEWS, View

FIGURE = "figure"


def chosen(analysis: Analysis, view: View, flat: Picture, has_map: bool) -> dict[str, Any]:
    """The view as it is drawn, which differs from the stored one where that cannot be had."""
    dataset, kind = shown_data(analysis), kind_of(analysis, view)
    # Columns are her own choice, and a map that is on its way cannot be judged.
    is_judged = kind in ("pca", "learned") or has_map
    return {
        "kind": kind,
        "kinds": [[each, VIEWS[each]] for each in kinds_for(analysis)],
        "columns": chosen_axes(dataset, view.columns) if kind == "columns" else None,
        "colourBy": view.colour_by if view.colour_by in dataset.table.frame else None,
        "measure": view.measure,
        "showsTruth": view.show_truth if dataset.labels else None,
        "hidesClusters": is_judged and hides_clusters(analysis, flat.points, flat.key),
    }


def choices(dataset: Dataset | None) -> dict[str, Any]:
    """The menus. They can hold thousands of columns, so they are sent once."""
    return {
        "axes": axis_names(dataset) if dataset else [],
        "colours": colouring_columns(dataset) if dataset else [],
        "measures": list(MEASURES.items()),
        "links": list(LINKS.items()),
    }


def changed_view(view: View, changes: Mapping[str, Any]) -> View:
    if unknown := changes.keys() - asdict(view).keys():
        raise InputError(f"A view has no “{min(unknown)}”.")
    columns = tuple(map(str, changes.get("columns", view.columns)))
    return replace(view, **{**changes, "columns": columns})


def asked_figure(
    board: Board, analysis: Analysis, view: View | None, mapped: Floats | None
) -> dict[str, Any] | None:
    """An update can be lost, so it is sent until the browser takes its request back."""
    if board.request != FIGURE or view is None:
        return None
    drawn = json.loads(figure_of(analysis, view, mapped).to_json())
    return {"data": drawn["data"], "layout": drawn["layout"]}
