"""The panels of the Results page."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from pages.parts.board import keeping
from pages.parts.session import browser_store, jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads, figures
from pages.parts.widgets.inputs import refusable
from pages.parts.widgets.text import plain, plain_table

from linklab.files.delimited.writing import csv_text
from linklab.files.guidance_files import pairs_text, preferences_text
from linklab.results.advise import quality
from linklab.results.advise.confidence import confidence
from linklab.results.describe.comparing import visible_columns
from linklab.results.export import exports
from linklab.results.export.picture_folders import pictures_in_folders
from linklab.results.export.report import clustering_report
from linklab.results.export.script import script
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.memory_needs import is_quick
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.scores import Scores

SHOWN_ROWS = 500
SHOWN_COLUMNS = 40
SCORES = {
    "informativeness": "Informativeness",
    "satisfied": "Pairs satisfied",
    "silhouette": "Silhouette",
    "ari": "ARI",
    "rand": "Rand",
    "nmi": "NMI",
    "pairwise_f": "Pairwise F",
    "held_out": "Held-out pairs",
    "stability": "Stability",
}


def moved(analysis: Analysis) -> None:
    scores = Scores(analysis)
    rows, names = scores.moved_rows, analysis.cluster_names
    if not len(rows):
        reason = (
            "Your pairs moved no row." if analysis.guidance.n_answers else "There are no pairs yet."
        )
        st.info(f"{reason} Add pairs on Explore that the clustering gets wrong.")
        return
    cut = f"; these are the first {SHOWN_ROWS}" if len(rows) > SHOWN_ROWS else ""
    st.markdown(f"Your pairs moved **{count(len(rows), 'row')}**{cut}.")
    rows = rows[:SHOWN_ROWS]
    before = [names[h] if h < len(names) else "(gone)" for h in scores.baseline_labels[rows]]
    row_list(
        analysis,
        rows.tolist(),
        {"Without pairs": before, "With pairs": [names[h] for h in analysis.labels[rows]]},
    )


def _judged(visitor: Visitor, analysis: Analysis) -> dict[str, quality.MethodResult] | None:
    """None while that is going on in the background."""
    if is_quick(analysis.X.shape, len(analysis.clusters)):
        bar = st.empty()
        results = quality.judge_all(analysis, lambda share: bar.progress(share, "Comparing"))
        bar.empty()
        return results
    # Without the method, or taking the advice would start it all again.
    inputs = analysis.features_key, replace(analysis.settings, method=""), analysis.guidance
    work, need = partial(quality.judge_all, analysis.detached()), analysis.job_bytes(METHODS)
    return jobs.computed(
        visitor, "methods", inputs, work, "Comparing the methods", need, lane="long"
    )


def methods(visitor: Visitor, analysis: Analysis) -> None:
    if (results := _judged(visitor, analysis)) is None:
        return
    table = pd.DataFrame(
        {METHODS[name].full_title: result.scores for name, result in results.items()}
    ).T
    table = table[[score for score in SCORES if score in table]].rename(columns=SCORES)
    cells = table.map(lambda value: "–" if math.isnan(value) else f"{value:.2f}")
    plain_table(cells.reset_index(names="Method"), "Each method's scores")
    st.caption(
        "Informativeness: the share of your pairs that the method gets wrong without them. "
        "Pairs satisfied: the share that hold with them. "
        "Silhouette: how far apart the clusters are, up to 1. "
        + (
            "ARI, Rand, NMI and pairwise F: how well they match the true labels; 1 is perfect."
            if analysis.dataset.labels
            else "Held-out pairs: the share of your pairs that a method gets right when it has seen only the "
            "others. Stability: how alike its results are for four seeds; 1 is identical."
        )
    )
    with st.grid():
        for name, result in results.items():
            with st.container(border=True):
                method, in_use = METHODS[name], name == analysis.settings.method
                st.markdown(f"**{method.title}**  \n:small[{method.estimator}]")
                if result.failure:
                    st.warning(plain(result.failure.problem))
                    continue
                figures.show(
                    figures.clusters(analysis.projection.points, result.row_styles),
                    f"Clusters by {method.estimator}",
                    130,
                )
                use = refusable(partial(visitor.workspace.configure, method=name))
                st.button(
                    "In use" if in_use else "Use this",
                    key=f"use {name}",
                    on_click=use,
                    disabled=in_use,
                )


def exporting(visitor: Visitor, analysis: Analysis) -> None:
    if analysis.dataset.awaited:
        st.info("These clusters only stand in. They can be exported once the model has finished.")
    else:
        _exports(analysis)
    _saving(visitor)


def _exports(analysis: Analysis) -> None:
    dataset, guidance = analysis.dataset, analysis.guidance
    stem = PurePath(dataset.name).stem

    def offer(
        label: str, ending: str, make: Callable[[], str | bytes], *, ready: object = True
    ) -> None:
        downloads.offer(label, stem + ending, make, ready=ready)

    st.markdown("**Your table with a cluster column**")
    downloads.tables(dataset.whole.table, exports.cluster_columns(analysis), dataset.schema, stem)
    if dataset.pictures is not None:
        kind = "original files" if dataset.table.originals else "small working copies"
        st.markdown(f"**Your pictures, in a folder for each cluster**: the {kind}.")
        offer("Pictures (zip)", "-clusters.zip", lambda: pictures_in_folders(analysis))
    st.markdown("**To read, or to do it again**")
    with st.container(horizontal=True):
        offer("Report (HTML)", "-report.html", lambda: clustering_report(analysis))
        offer(
            "Python script",
            "-clusters.py",
            lambda: script(analysis),
            ready=not analysis.failure,
        )
        offer(
            "Pairs", "-pairs.csv", lambda: pairs_text(guidance.pairs, dataset), ready=guidance.pairs
        )
        offer(
            "Groups",
            "-groups.csv",
            lambda: exports.groups_file(analysis),
            ready=guidance.groups,
        )
        offer(
            "Preferences",
            "-preferences.csv",
            lambda: preferences_text(guidance.preferences),
            ready=guidance.preferences,
        )
        offer("Column weights", "-weights.csv", lambda: csv_text(exports.weights_table(analysis)))


def _saving(visitor: Visitor) -> None:
    st.markdown(
        "**To go on later**: one file with the data and all your work. Open it on the Data page."
    )
    keeping.save_button(visitor, "Save the workspace")
    if not visitor.workspace.dataset.is_built_in:
        return
    st.markdown("**To share**: this link opens the same data, settings, pairs and groups.")
    if link := browser_store.share_link(visitor.workspace):
        st.code(link, language=None, wrap_lines=True)
    else:
        st.info("This work is too large for a link. Share the saved workspace instead.")


def row_list(analysis: Analysis, rows: Sequence[int], first: dict[str, list[str]]) -> None:
    dataset = analysis.dataset
    columns = [name for name in visible_columns(dataset) if name not in first]
    table = dataset.table.frame[columns[:SHOWN_COLUMNS]].iloc[list(rows)].reset_index(drop=True)
    if "Confidence" not in columns:
        first = first | {
            "Confidence": [f"{share:.0%}" for share in confidence(analysis)[list(rows)]]
        }
    table = pd.concat([pd.DataFrame(first), table], axis=1)
    st.dataframe(
        table.set_axis(pd.Index([dataset.row_name(row) for row in rows], name="Row")),
        alt="Rows of the table",
    )
