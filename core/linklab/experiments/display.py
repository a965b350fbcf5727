"""The tables and Plotly figures of a reproduction. The page and the report show the same ones."""

import math
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linklab.experiments.foresight import MEASURES, rank_correlation
from linklab.experiments.summary import Reproduction, groups
from linklab.results.describe.palette import COLOURS, SYMBOLS, Figure
from linklab.results.export.templates import render
from linklab.workspace.fitting.methods import METHODS

TITLES = {
    "utility": {
        "1": "Accuracy without and with 25 true pairs (%)",
        "2": "How often true pairs made it worse (%)",
        "3": "The two measures, over sets of 3 pairs",
        "4": "Coherent sets, within a start: informative or not (Rand, %)",
        "5": "Uninformative sets, within a start: coherent or not (Rand, %)",
        "6": "Keeping the more coherent half of the sets (Rand, %)",
        "forecast": "Which measure foretells the gain in ARI (ours, not in the paper)",
    },
    "faces": {"4.3": "Faces with one must-link and one cannot-link (%)"},
    "preferences": {
        "F1": "Rand index",
        "F2": "NMI",
        "F3": "Pairwise F",
        "8": "The combined method at the default λ",
        "1": "Slack against λ on Iris",
        "3": "Paired t-tests against the combined method: Rand",
        "4": "The same for NMI",
        "5": "The same for pairwise F",
        "6": "The same over all data sets",
        "7": "The same over the learning curves",
        **dict.fromkeys(["F4", "F5", "F6", "F7"], "Learning curve"),
        "F8": "10% random pairs, with no fixed ratio",
        "F9": "Rand index against λ",
        "F10": "Solve time against columns",
        "F11": "Solve time against preferences",
    },
}
_ACROSS = {
    "1": "λ, on the paper's scale",
    "F9": "λ, as a multiple of the default",
    "F10": "Columns",
    "F11": "Preferences",
}
_WORDS = {
    "kmeans": "k-means",
    "rand": "Rand",
    "ari": "ARI",
    "nmi": "NMI",
    "f": "F",
    "auc": "AUC of",
    "spearman": "rank correlation of",
    "forecast": "our forecast",
    "lowest": "(worst of all trials)",
    "highest": "(best of all trials)",
    "constrained": "with pairs",
    "unconstrained": "without pairs",
}
_PATTERNS = ["", "/", ".", "x", "-"]
MOST_POINTS = 1000
MEASURE_TITLES = {
    "informativeness": "Informativeness",
    "coherence": "Coherence",
    "forecast": "Forecast gain in ARI (ours)",
}


class Section(NamedTuple):
    title: str
    table: pd.DataFrame
    figure: Figure | None


def sections(result: Reproduction) -> Iterator[tuple[str, Section]]:
    for table, title in (
        TITLES[result.name] | {"failed": "Failed trials, which no mean includes"}
    ).items():
        rows = result.summary[result.summary["table"] == table]
        if rows.empty:
            continue
        figure = None
        if rows["quantity"].str.contains("_at_").all():
            figure = _curves(rows, _ACROSS.get(table, "Pairs, as a percentage of the rows"))
        elif table.startswith("F"):
            figure = _bars(rows[rows["quantity"] == rows["quantity"].iloc[0]])
        yield table, Section(_heading(table, title), _wide(rows), figure)


def _heading(table: str, title: str) -> str:
    if table in ("forecast", "failed"):
        return title
    if table.startswith("F"):
        return f"Figure {table.removeprefix('F')}. {title}"
    if "." in table:
        return f"Section {table}. {title}"
    return f"Table {table}. {title}"


def gains(trials: pd.DataFrame) -> pd.DataFrame:
    """The trials with the larger sets that did not fail, each with its gain in Rand points.

    As in the paper, undefined coherence counts as 1.
    """
    rows = trials[(trials["part"] != "3_pairs") & (trials["error"] == "")]
    gain = 100 * (rows["rand"] - rows["rand_unconstrained"])
    return rows.assign(gain=gain, coherence=rows["coherence"].fillna(1))


def verdict(rows: pd.DataFrame) -> str:
    better, worse = (rows["gain"] > 0).sum(), (rows["gain"] < 0).sum()
    return f"Of the {len(rows):,} clusterings drawn, true pairs made {better:,} better and {worse:,} worse."


def foretelling(rows: pd.DataFrame, measure: str) -> str:
    """How well the measure ranks the sets of one method, on average over the methods."""
    known = rows.dropna(subset=measure)
    each = [rank_correlation(its[measure], its["gain"]) for _, its in groups(known, "method")]
    if np.isnan(each).all():
        return "The gain does not vary, so there is nothing to foretell."
    return f"Rank correlation with the gain: {np.nanmean(each):+.2f}"


def spread_of_gains(rows: pd.DataFrame) -> Figure:
    traces = [
        {
            "type": "box",
            "x": _floats(each["gain"]),
            "name": escape(_title(method)),
            "marker": {"color": _colour(i), "size": 3},
            "boxmean": True,
        }
        for i, ((method,), each) in enumerate(groups(rows, "method"))
    ]
    across = {
        "title": {"text": "Gain in Rand index, % points"},
        "zerolinecolor": "#888",
    }
    return {
        "data": traces,
        "layout": {"xaxis": across, "yaxis": {"autorange": "reversed"}, "showlegend": False},
    }


def gain_against(rows: pd.DataFrame, measure: str) -> Figure:
    """Each point carries its row's index in the trials. `rows` come from `gains`."""
    traces = []
    for i, ((method,), each) in enumerate(groups(rows, "method")):
        each = each.head(MOST_POINTS)
        marker = {
            "color": _colour(i),
            "symbol": SYMBOLS[i % len(SYMBOLS)],
            "size": 8 if len(each) < 200 else 5,
            "opacity": 0.7,
        }
        points = {
            "x": _floats(each[measure]),
            "y": _floats(each["gain"]),
            "customdata": each.index.tolist(),
        }
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": escape(_title(method)),
                "marker": marker,
                **points,
            }
        )
    layout = _layout(MEASURE_TITLES[measure], "Gain in Rand index, % points")
    if measure != "forecast" and rows[measure].nunique() == 1:  # Plotly would go from −1 to 1
        layout["xaxis"]["range"] = [-0.05, 1.05]
    return {"data": traces, "layout": layout}


def html_report(result: Reproduction) -> str:
    from plotly.offline import get_plotlyjs

    parts = [
        (each.title, each.table, [each.figure] if each.figure else [])
        for _, each in sections(result)
    ]
    if result.name != "preferences":
        for (dataset,), rows in groups(gains(result.trials), "dataset"):
            figures = [
                spread_of_gains(rows),
                *(gain_against(rows, m) for m in MEASURES),
            ]
            parts.append((f"Gain and loss, set by set: {dataset}", pd.DataFrame(), figures))
    return render("reproduction.html", result=result, parts=parts, plotly=get_plotlyjs())


def _wide(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each data set and quantity, and a column for each method."""
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for row in rows.to_dict("records"):
        if row["table"] == "failed":
            text = f"{row['measured']:.0f} of {row['n']:,}"
        else:
            text = _number(row["measured"], row["quantity"])
            if not math.isnan(row["high"]):
                text += f" ± {_number((row['high'] - row['low']) / 2, row['quantity'], row['measured'])}"
            if not math.isnan(row["published"]):
                text += f" (paper {row['published']:g})"
        line = cells.setdefault((row["dataset"], _in_words(row["quantity"])), {})
        line[_title(row["method"])] = text
    table = pd.DataFrame(
        [{"data": key[0], "quantity": key[1], **each} for key, each in cells.items()]
    )
    return table.fillna("")


def _title(method: str) -> str:
    return METHODS[method].estimator if method in METHODS else _WORDS.get(method, method)


def _in_words(quantity: str) -> str:
    return " ".join(_WORDS.get(word, word) for word in quantity.split("_"))


def _number(value: float, quantity: str, size: float | None = None) -> str:
    size = abs(value if size is None else size)
    if math.isnan(value):
        return "–"
    if quantity.startswith("p_") or size >= 1000:
        return f"{value:.2g}"
    if quantity.startswith(("gain", "difference", "auc", "spearman")):
        return f"{value:z.2f}"
    return f"{value:.1f}" if size > 1 or quantity.startswith("percent") else f"{value:.3f}"


def _bars(rows: pd.DataFrame) -> Figure:
    traces = [
        {
            "type": "bar",
            "x": each["dataset"].map(escape).tolist(),
            **_measured(each, _title(method)),
            "marker": {"color": _colour(i), "pattern": {"shape": _PATTERNS[i % len(_PATTERNS)]}},
        }
        for i, ((method,), each) in enumerate(groups(rows, "method"))
    ]
    return {"data": traces, "layout": _layout("", _in_words(rows["quantity"].iloc[0]))}


def _curves(rows: pd.DataFrame, across: str) -> Figure:
    traces, several = [], rows["dataset"].nunique() > 1
    for i, ((dataset, method), each) in enumerate(groups(rows, "dataset", "method")):
        x = [quantity.rpartition("_")[2] for quantity in each["quantity"]]
        marker = {"color": _colour(i), "symbol": SYMBOLS[i % len(SYMBOLS)], "size": 8}
        name = dataset if several else f"{_title(method)}, {dataset}"
        traces.append(
            {
                "type": "scatter",
                "x": x,
                "mode": "lines+markers",
                "marker": marker,
                **_measured(each, name),
            }
        )
        if each["published"].notna().all():
            line = {"dash": "dot", "color": "#888"}
            traces.append(
                {
                    "type": "scatter",
                    "x": x,
                    "y": _floats(each["published"]),
                    "name": "paper",
                    "line": line,
                }
            )
    layout = _layout(across, _in_words(rows["quantity"].iloc[0].partition("_at_")[0]))
    layout["xaxis"]["type"] = "category"
    return {"data": traces, "layout": layout}


def _measured(rows: pd.DataFrame, name: str) -> dict[str, Any]:
    margin = {"array": _floats((rows["high"] - rows["low"]) / 2), "thickness": 1, "color": "#888"}
    return {"name": escape(name), "y": _floats(rows["measured"]), "error_y": margin}


def _layout(across: str, up: str) -> dict[str, Any]:
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    return {
        "xaxis": {"title": {"text": across}},
        "yaxis": {"title": {"text": up}},
        "legend": legend,
        "showlegend": True,
    }


def _floats(values: Any) -> list[float | None]:
    return [None if np.isnan(value) else round(value, 5) for value in values.tolist()]


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]
