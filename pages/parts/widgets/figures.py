"""Plotly figures that are only looked at. The clickable plot is in assets/web."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from linklab.arrays import Floats, Ints
from linklab.data.maps.projection import drawn_rows
from linklab.results.describe.palette import COLOURS, Figure, colours_for, symbol_of

SMALL_PLOT_POINTS = 800
MOST_BARS = 20
MOST_FLATTENING = 2
DIVERGING = [[0, "#4a9fd8"], [0.5, "#f4f4f2"], [1, "#e69f00"]]
LEVEL_COLOURS = [
    *("#334f7d", "#a8c5e8", "#7d5a33", "#e3c9a0", "#4f6b4a", "#bcd6b0"),
    *("#6e456e", "#d9b8d9", "#555555", "#c4c4c4", "#8c3b3b", "#eab5b0"),
]
LEGEND_ON_TOP = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}


def show(figure: Figure, alt: str, height: int = 260, **options: Any) -> Any:
    layout = {"margin": {"l": 4, "r": 4, "t": 8, "b": 4}, "height": height, **figure["layout"]}
    config = {"displayModeBar": False, "showSendToCloud": False}
    figure = {**figure, "layout": layout}
    return st.plotly_chart(figure, config=config, alt=alt, key=options.pop("key", alt), **options)


def literal(text: object) -> str:
    """Plotly reads some HTML tags, and %{…} in hover text."""
    return escape(str(text), quote=False).replace("%{", "%\u2060{")


def clusters(points: Floats, labels: Ints) -> Figure:
    """A small picture of a clustering, with equal units on both axes unless that would flatten it."""
    rows = drawn_rows(len(labels), most=SMALL_PLOT_POINTS)
    colours, points, labels = colours_for(np.unique(labels)), points[rows], labels[rows]
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": points[labels == h, 0],
            "y": points[labels == h, 1],
            "hoverinfo": "skip",
            "marker": {
                "size": 6 if len(rows) < 400 else 4,
                "opacity": 0.85,
                "color": colours[h],
                "symbol": symbol_of(h),
            },
        }
        for h in np.unique(labels)
    ]
    hidden = {"visible": False, "fixedrange": True}
    across, up = np.ptp(points, axis=0)
    equal = {"scaleanchor": "x"} if across < MOST_FLATTENING * up else {}
    layout = {"xaxis": hidden, "yaxis": hidden | equal, "showlegend": False}
    return {"data": traces, "layout": layout}


def weight_bars(names: Sequence[str], series: Mapping[str, Floats], measure: str) -> Figure:
    """Horizontal bars for the last series, and a tick for each earlier one."""
    *earlier, (title, weights) = series.items()
    shown = np.arange(len(names)) if len(names) <= MOST_BARS else np.argsort(-weights)[:MOST_BARS]
    y = [literal(names[j]) for j in shown]
    bars = {"type": "bar", "orientation": "h", "x": weights[shown], "y": y, "name": title}
    traces = [{**bars, "marker": {"color": COLOURS[0]}, "hovertemplate": "%{x:.3f}"}]
    for name, values in earlier:
        marker = {"symbol": "diamond", "size": 10, "color": COLOURS[1]}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": values[shown],
                "y": y,
                "name": name,
                "marker": marker,
            }
        )
    layout = {
        "xaxis": {
            "title": {"text": measure, "standoff": 8},
            "automargin": True,
            "rangemode": "tozero",
            "fixedrange": True,
        },
        "yaxis": {"autorange": "reversed", "type": "category", "fixedrange": True, "dtick": 1},
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "showlegend": bool(earlier),
    }
    return {"data": traces, "layout": layout}


def slack_against_lam(curve: Sequence[tuple[float, float, float]], chosen: float) -> Figure:
    line = {
        "type": "scatter",
        "x": [f"{lam:.3g}<br>({factor:g}×)" for factor, lam, _ in curve],
        "y": [slack for *_, slack in curve],
        "line": {"color": COLOURS[0]},
        "mode": "lines+markers",
        "cliponaxis": False,
        "marker": {"size": [16 if factor == chosen else 6 for factor, *_ in curve]},
        "hovertemplate": "%{y:.4f}<extra></extra>",
    }
    layout = {
        "xaxis": {"type": "category", "title": {"text": "λ (and its multiple of the default)"}},
        "yaxis": {"title": {"text": "Total miss (slack ξ)"}, "rangemode": "tozero"},
        "dragmode": False,
    }
    return {"data": [line], "layout": layout}


def heat_map(values: Floats, rows: Sequence[str], columns: Sequence[str]) -> Figure:
    cells = {
        "type": "heatmap",
        "z": values,
        "zmin": -2,
        "zmax": 2,
        "colorscale": DIVERGING,
        "showscale": False,
        "text": [[f"{z:+.1f}" if z else "0" for z in line] for line in values],
        "texttemplate": "%{text}",
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    layout = axes("", "")
    for axis, names in ("xaxis", columns), ("yaxis", rows):
        ticks = [literal(name if len(name) <= 26 else f"{name[:25]}…") for name in names]
        layout[axis] |= {
            "tickvals": list(range(len(names))),
            "ticktext": ticks,
            "showgrid": False,
            "zeroline": False,
        }
    layout["yaxis"]["autorange"] = "reversed"
    # Slanted labels seem to belong to the next column.
    layout["xaxis"] |= {"side": "top", "tickangle": 0 if len(columns) <= 7 else -90}
    if len(columns) <= 7:
        layout["xaxis"]["ticktext"] = [
            "<br>".join(map(literal, wrap(name[:30], 10))) for name in columns
        ]
    return {"data": [cells], "layout": layout}


def boxes(
    spreads: Sequence[Floats], names: Sequence[str], styles: Ints, unit: Callable[[float], str]
) -> Figure:
    parts = "lowerfence", "q1", "median", "q3", "upperfence"
    traces = [
        {
            "type": "box",
            "orientation": "h",
            "y": [h],
            "hoverinfo": "skip",
            "marker": {"color": colours_for(styles)[styles[h]]},
            **{part: [value] for part, value in zip(parts, spread, strict=True)},
        }
        for h, spread in enumerate(spreads)
    ]
    ticks = np.linspace(np.nanmin(spreads), np.nanmax(spreads), 5)
    layout = axes("", "", tickvals=ticks, ticktext=[literal(unit(tick)) for tick in ticks])
    return _a_line_each(traces, layout, names)


def rate_bars(rates: pd.DataFrame, names: Sequence[str], styles: Ints) -> Figure:
    interval = {"array": rates["high"] - rates["rate"], "arrayminus": rates["rate"] - rates["low"]}
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": rates["rate"],
        "error_x": {"type": "data", "symmetric": False, "color": "#888", **interval},
        "marker": {"color": [colours_for(styles)[style] for style in styles]},
        "hovertemplate": "%{x:.1%}<extra></extra>",
    }
    return _a_line_each([bars], axes("", "", tickformat=".0%"), names)


def divided_bars(shares: pd.DataFrame, names: Sequence[str]) -> Figure:
    """Its colours are not the clusters', which they would be taken for."""
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": shares[level],
            "name": literal(str(level)[:26]),
            "marker": {"color": LEVEL_COLOURS[index % len(LEVEL_COLOURS)]},
            "hovertemplate": "%{x:.1%}",
        }
        for index, level in enumerate(shares)
    ]
    figure = _a_line_each(traces, axes("", "", tickformat=".0%"), names)
    figure["layout"] |= {"barmode": "stack", "showlegend": True, "legend": LEGEND_ON_TOP}
    return figure


def shares_over_time(shares: pd.DataFrame, names: Sequence[str], styles: Ints) -> Figure:
    traces = [
        {
            "type": "bar",
            "x": list(shares),
            "y": row,
            "name": literal(name[:26]),
            "marker": {"color": colours_for(styles)[style]},
            "hovertemplate": "%{x}: %{y:.1%}",
        }
        for row, name, style in zip(shares.to_numpy(), names, styles, strict=True)
    ]
    layout = axes("", "", type="category", nticks=8)
    layout["yaxis"]["tickformat"] = ".0%"
    return {"data": traces, "layout": layout | {"barmode": "stack", "legend": LEGEND_ON_TOP}}


def _a_line_each(traces: list[Any], layout: dict[str, Any], names: Sequence[str]) -> Figure:
    layout["yaxis"] |= {
        "autorange": "reversed",
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name[:26]) for name in names],
        "zeroline": False,
    }
    return {"data": traces, "layout": layout | {"showlegend": False}}


def axes(across: str, up: str, **x_options: Any) -> dict[str, Any]:
    return {
        "xaxis": {"title": {"text": across}, "fixedrange": True, **x_options},
        "yaxis": {"title": {"text": up}, "fixedrange": True},
    }
