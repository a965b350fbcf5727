"""The plot as a Plotly figure that is fit to print."""

from dataclasses import replace
from html import escape
from textwrap import wrap
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.data.dataset import Dataset, find_column
from linklab.data.maps.projection import drawn_rows
from linklab.errors import InputError
from linklab.results.describe.axes import axis_names, chosen_axes
from linklab.results.describe.keywords import keywords, suggested_name
from linklab.results.describe.palette import colours_for, symbol_of
from linklab.results.describe.shading import colouring_columns, shading_for, true_labels
from linklab.results.describe.ticks import Ticks
from linklab.results.describe.views import Picture, map_now, picture
from linklab.wording import listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.kept import shown_data
from linklab.workspace.settings import MEASURES, View

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Trace = dict[str, Any]

WIDTH, HEIGHT = 860, 560
LEGEND_LINE = 21
INK, CANNOT = "#222222", "#d5500a"
MOST_PAIRS = 2000
LONGEST_NAME = 40
NOTE_WIDTH = 120
# Equal units keep distances honest, unless that would flatten the picture this much.
MOST_FLATTENING = 3
# Before one of our colourings, if a column of hers has its name.
OURS = "linklab:"


class Marks(NamedTuple):
    """What tells the points apart: their colours, or their symbols."""

    title: str
    codes: Ints
    names: list[str]
    looks: list[str]


def figure(
    analysis: Analysis,
    view: View,
    x: str | None = None,
    y: str | None = None,
    colour: str | None = None,
) -> "Figure":
    """What is not given is as in `view`.

    `x` and `y` are columns. `colour` is a column, "cluster", "confidence" or "placed by". A column
    of one of those names comes first, and "linklab:confidence" is then ours.
    """
    dataset = shown_data(analysis)
    if x is not None or y is not None:
        across, up = (None if name is None else _axis(dataset, name) for name in (x, y))
        spare = [name for name in chosen_axes(dataset, view.columns) if name not in (across, up)]
        spare = spare or [str(across or up)]
        view = replace(view, kind="columns", columns=(across or spare[0], up or spare[-1]))
    if colour is not None:
        view = _coloured(view, dataset, colour)
    return figure_of(analysis, view, map_now(analysis, view))


def _axis(dataset: Dataset, name: str) -> str:
    possible = axis_names(dataset)
    if name in possible:
        return name
    if (column := find_column(dataset.table.columns, name)) not in possible:
        raise InputError(f"“{column}” cannot be an axis. These can: {listed(possible, most=30)}.")
    return column


def _coloured(view: View, dataset: Dataset, colour: str) -> View:
    ours = str(colour).removeprefix(OURS)
    if colour not in dataset.table.columns and ours in ("cluster", *MEASURES):
        return replace(view, colour_by=None, measure=None if ours == "cluster" else ours)
    try:
        column = find_column(dataset.table.columns, colour)
    except InputError as error:
        others = "The colour can also be “cluster”, “confidence” or “placed by”."
        raise InputError(f"{error.problem} {others}") from None
    if column not in colouring_columns(dataset):
        raise InputError(
            f"“{column}” names the rows or stands for their content, so it gives no colours."
        )
    return replace(view, colour_by=column, measure=None)


def figure_of(analysis: Analysis, view: View, mapped: Floats | None) -> "Figure":
    """With the map given, if that is the view."""
    from plotly.graph_objects import Figure

    flat, n_rows = picture(analysis, view, mapped), len(analysis.dataset)
    pairs, same = analysis.guidance.stacked
    notes = [flat.caveat]
    if view.links == "hidden":
        pairs, same = pairs[:0], same[:0]
    elif len(pairs) > MOST_PAIRS:
        notes.append(f"A sample of {MOST_PAIRS:,} of the {len(pairs):,} pairs is drawn.")
        some = drawn_rows(len(pairs), MOST_PAIRS)
        pairs, same = pairs[some], same[some]
    rows = np.union1d(drawn_rows(n_rows), pairs.ravel())
    if len(rows) < n_rows:
        notes.append(f"A sample of {len(rows):,} of the {n_rows:,} rows is drawn. Sizes count all.")
    traces = [
        *_points(analysis, view, flat.points, rows),
        *_links(flat.points, pairs, same, view.links == "faded"),
    ]
    n_lines = sum(each["showlegend"] + ("legendgrouptitle" in each) for each in traces)
    layout = _layout(flat, " ".join(notes).strip(), n_lines, has_units=mapped is None)
    return Figure(traces, layout)


def literal(text: str, most: int | None = None) -> str:
    """Plotly reads some HTML tags, %{…} as a template and $…$ as TeX."""
    if most and len(text) > most:
        text = f"{text[: most - 1]}…"
    return escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def _points(analysis: Analysis, view: View, points: Floats, rows: Ints) -> list[Trace]:
    """A trace for each colour and symbol. Where those tell different things, each has its own legend."""
    styles, names = analysis.styles.tolist(), _cluster_names(analysis)
    palette, labels = colours_for(styles), analysis.labels[rows]
    colours = Marks("", labels, names, [palette[style] for style in styles])
    symbols = Marks("", labels, names, [symbol_of(style) for style in styles])
    if shaded := shading_for(analysis, view, rows):
        shades = [literal(name) for name in shaded.names]
        colours = Marks(shaded.title, np.array(shaded.codes), shades, shaded.colours)
    if truth := true_labels(analysis.dataset, view, rows):
        classes = [literal(name, LONGEST_NAME) for name in truth[0]]
        symbols = Marks("True label", truth[1], classes, list(map(symbol_of, range(len(classes)))))

    size = 3.5 if len(rows) > 5000 else 5.5 if len(rows) > 500 else 8
    rim = {"width": 0 if len(rows) > 5000 else 0.5, "color": "white"}
    traces, codes = [], colours.codes * len(symbols.names) + symbols.codes
    for code in np.unique(codes).tolist():
        colour, symbol = divmod(code, len(symbols.names))
        marker = {"color": colours.looks[colour], "symbol": symbols.looks[symbol]}
        x, y = points[rows[codes == code]].T
        traces.append(
            _trace(x, y, colours.names[colour], marker=marker | {"size": size, "line": rim})
            | {"showlegend": False, "opacity": 0.85, "legendgroup": f"colour {colour}"}
        )
    if not shaded and not truth:
        # From the names and not the traces, since a sample may miss a small cluster.
        looks = zip(names, colours.looks, symbols.looks, strict=True)
        return traces + [
            _key(*look) | {"legendgroup": f"colour {h}"} for h, look in enumerate(looks)
        ]
    by_colour = [_key(*each, "square") for each in zip(colours.names, colours.looks, strict=True)]
    by_symbol = [_key(n, "#666666", s) for n, s in zip(symbols.names, symbols.looks, strict=True)]
    for group, keys, marks in ("colours", by_colour, colours), ("symbols", by_symbol, symbols):
        title = literal(marks.title or f"{analysis.noun}s", LONGEST_NAME)
        keys[0]["legendgrouptitle"] = {"text": f"<b>{title}</b>"}
        traces += [key | {"legendgroup": group} for key in keys]
    return traces


def _cluster_names(analysis: Analysis) -> list[str]:
    """With their sizes. An unnamed cluster of texts has its keywords, as on the board."""
    names, sizes = [], np.bincount(analysis.labels).tolist()
    for h, words in enumerate(keywords(analysis, analysis.labels)):
        name = analysis.cluster_names[h]
        if words and not analysis.clusters.names[h]:
            name = f"{name}: {suggested_name(words)}"
        names.append(f"{literal(name, LONGEST_NAME)} (n = {sizes[h]:,})")
    return names


def _trace(x: Any, y: Any, name: str, mode: str = "markers", **more: Any) -> Trace:
    """Not WebGL, which would put a bitmap into an SVG."""
    trace = {"type": "scatter", "mode": mode, "x": x, "y": y, "name": name, "showlegend": True}
    return trace | {"hoverinfo": "name", "hoverlabel": {"namelength": -1}} | more


def _key(name: str, colour: str, symbol: str) -> Trace:
    """An entry of the legend, large enough to read however small the points are."""
    return _trace([None], [None], name, marker={"color": colour, "symbol": symbol, "size": 10})


def _links(points: Floats, pairs: Ints, same: Bools, is_faded: bool) -> list[Trace]:
    traces = []
    kinds = (same, "Must-link", INK, "solid"), (~same, "Cannot-link", CANNOT, "dash")
    for is_kind, name, colour, dash in kinds:
        if not len(ends := pairs[is_kind]):
            continue
        # A gap after each pair lifts the pen.
        path = np.full((len(ends), 3, 2), np.nan)
        path[:, :2] = points[ends]
        x, y = path.reshape(-1, 2).T
        line = {"color": colour, "dash": dash, "width": 0.8 if len(pairs) > 60 else 1.4}
        trace = _trace(x, y, f"{name} ({len(ends):,})", "lines", line=line, hoverinfo="skip")
        traces.append(trace | {"opacity": 0.25 if is_faded else 0.85, "legendgroup": name})
    return traces


def _layout(flat: Picture, note: str, legend_lines: int, has_units: bool) -> dict[str, Any]:
    across, up = (_axis_layout(flat, side, has_units) for side in (0, 1))
    spans = np.array([np.ptp(values) for values in flat.points.T])
    if flat.equal and spans.max() < MOST_FLATTENING * spans.min():
        up["scaleanchor"] = "x"
    lines = wrap(note, NOTE_WIDTH)
    above = {
        "text": "<br>".join(lines),
        "font": {"size": 12, "color": "#555555"},
        "align": "left",
        "showarrow": False,
        **{"x": 0, "xref": "paper", "xanchor": "left"},
        **{"y": 1, "yref": "paper", "yanchor": "bottom", "yshift": 4},
    }
    return {
        "template": "none",
        "width": WIDTH,
        "height": max(HEIGHT, LEGEND_LINE * legend_lines + 140),
        "margin": {"l": 60, "r": 20, "t": 20 + 16 * len(lines), "b": 55},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 14, "color": INK},
        "xaxis": across,
        "yaxis": up,
        "showlegend": True,
        "legend": {"font": {"size": 13}, "tracegroupgap": 2},
        "annotations": [above] if note else [],
    }


def _axis_layout(flat: Picture, side: int, has_units: bool) -> dict[str, Any]:
    axis = {
        "title": {"text": literal(flat.axes[side], 2 * LONGEST_NAME), "standoff": 10},
        "type": "linear",
        "showline": True,
        "linecolor": INK,
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "ticks": "outside" if has_units else "",
        "showticklabels": has_units,
    }
    if ticks := flat.ticks[side]:
        places, texts = zip(*_with_room(ticks), strict=True)
        axis |= {"tickvals": places, "ticktext": [literal(text, LONGEST_NAME) for text in texts]}
    return axis


def _with_room(ticks: Ticks) -> list[tuple[float, str]]:
    """The finest set that fits across the page. Levels have only one, and are all named."""
    fitting = [each for each in ticks if sum(len(text) + 3 for _, text in each) <= 64]
    return fitting[-1] if fitting else ticks[0]
