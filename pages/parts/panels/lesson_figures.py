"""The lessons' own figures."""

from typing import Any

from pages.parts.widgets.figures import Figure, axes

from linklab.arrays import Floats
from linklab.results.palette import COLOURS
from linklab.teaching.lessons import Shadows

CANNOT = "#d5500a"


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
