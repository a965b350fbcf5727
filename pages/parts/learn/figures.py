"""The figures of the lessons and of a class."""

from collections.abc import Mapping, Sequence
from typing import Any

from pages.parts.widgets.figures import axes, clusters

from linklab.arrays import Floats, Ints
from linklab.guidance.answers import Answer, Example, Pair
from linklab.results.describe.palette import COLOURS, SYMBOLS, Figure
from linklab.teaching.lessons import Shadows

MUST = "#666666"
CANNOT = "#d5500a"
FEW_LINKS = 20


def shadows(shapes: Shadows) -> Figure:
    def line(ends: Any, name: str = "", mode: str = "lines", **style: Any) -> dict[str, Any]:
        x, y = zip(*ends, strict=True)
        return {
            "x": x,
            "y": y,
            "mode": mode,
            "line": style,
            "name": name,
            "showlegend": bool(name),
            "marker": {"size": 12},
        }

    faint: dict[str, Any] = {"color": "#999", "width": 1, "dash": "dot"}
    traces = [
        line(ends, "" if i else "Shadow", color="rgba(230,159,0,0.55)", width=18)
        for i, ends in enumerate(shapes.covered)
    ]
    for link, feet, own in (
        (shapes.cannot, shapes.on_must, shapes.must),
        (shapes.must, shapes.on_cannot, shapes.cannot),
    ):
        traces += [line([end, foot, own[0]], **faint) for end, foot in zip(link, feet, strict=True)]
    traces.append(line(shapes.must, "Must-link", "lines+markers", color=COLOURS[0], width=3))
    traces.append(
        line(shapes.cannot, "Cannot-link", "lines+markers", color=CANNOT, width=3, dash="dash")
    )
    hidden = {"visible": False, "fixedrange": True}
    layout = {
        "xaxis": {**hidden, "range": [-4, 4]},
        "yaxis": {**hidden, "range": [-1.3, 3.3], "scaleanchor": "x"},
        "legend": {"orientation": "h"},
        "hovermode": False,
    }
    return {"data": traces, "layout": layout}


def among_random(gains: Floats, own: float) -> Figure:
    layout = axes("Change in ARI", "Sets")
    layout["yaxis"] |= {"type": "log", "dtick": 1}
    mark = {
        "type": "line",
        "x0": own,
        "x1": own,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": {"color": CANNOT},
    }
    layout["shapes"] = [mark]
    layout["annotations"] = [
        {"x": own, "y": 1, "yref": "paper", "text": "yours", "showarrow": False, "xanchor": "left"}
    ]
    return {
        "data": [{"type": "histogram", "x": gains, "nbinsx": 30, "marker": {"color": COLOURS[0]}}],
        "layout": layout,
    }


def with_links(points: Floats, labels: Ints, answers: Sequence[Answer]) -> Figure:
    """A small picture of a clustering, and of the answers that led to it."""
    figure = clusters(points, labels)
    for kind, style in ("must", {"color": MUST}), ("cannot", {"color": CANNOT, "dash": "dash"}):
        pairs = [each for each in answers if isinstance(each, Pair) and each.kind == kind]
        # None lifts the pen between two links.
        x, y = ([v for a, b, _ in pairs for v in (axis[a], axis[b], None)] for axis in points.T)
        width = 3 if len(answers) <= FEW_LINKS else 1
        figure["data"].append({"x": x, "y": y, "mode": "lines", "line": style | {"width": width}})
    x, y = points[[each.row for each in answers if isinstance(each, Example)]].T
    ring = {"symbol": "circle-open", "size": 15, "color": MUST, "line": {"width": 2}}
    figure["data"].append({"x": x, "y": y, "mode": "markers", "marker": ring})
    figure["layout"]["hovermode"] = False
    return figure


def curves(series: Mapping[str, Floats], n_questions: int) -> Figure:
    traces = [
        {
            "y": values,
            "name": name,
            "mode": "lines+markers",
            "line": {"color": COLOURS[index]},
            "marker": {"symbol": SYMBOLS[index]},
        }
        for index, (name, values) in enumerate(series.items())
    ]
    layout = axes("Questions answered", "ARI", range=[-0.5, n_questions + 0.5])
    layout |= {"legend": {"orientation": "h", "y": 1, "yanchor": "bottom"}, "showlegend": True}
    return {"data": traces, "layout": layout}
