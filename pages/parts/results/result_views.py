"""The panels of the Results page."""

from collections.abc import Callable, Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts.board import keeping
from pages.parts.session import browser_store
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads

from linklab.files.delimited.writing import csv_text
from linklab.files.guidance_files import pairs_text, preferences_text
from linklab.results.describe.codebook import codebook_table
from linklab.results.describe.comparing import visible_columns
from linklab.results.export import exports
from linklab.results.export.picture_folders import pictures_in_folders
from linklab.results.export.program import script
from linklab.results.export.report import clustering_report
from linklab.results.export.table_exports import figures_workbook
from linklab.wording import count
from linklab.work import Work
from linklab.workspace.analysis import Analysis
from linklab.workspace.confidence import confidence
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace

SHOWN_ROWS = 500
SHOWN_COLUMNS = 40


def moved(analysis: Analysis) -> None:
    scores = Scores(analysis)
    rows, names = scores.moved_rows, analysis.cluster_names
    if not len(rows):
        st.info("Your answers moved no row. On Explore, add a pair that the clusters get wrong.")
        return
    cut = f"; these are the first {SHOWN_ROWS}" if len(rows) > SHOWN_ROWS else ""
    st.markdown(f"Your answers moved **{count(len(rows), 'row')}**{cut}.")
    rows = rows[:SHOWN_ROWS]
    before = [names[h] if h < len(names) else "(gone)" for h in scores.baseline_labels[rows]]
    row_list(
        analysis,
        rows.tolist(),
        {"Without answers": before, "With answers": [names[h] for h in analysis.labels[rows]]},
    )


def exporting(visitor: Visitor, analysis: Analysis) -> None:
    if analysis.dataset.awaited:
        st.info("These clusters only stand in. They can be exported once the model has finished.")
    else:
        _exports(visitor.workspace, analysis)
    _saving(visitor)


def _exports(workspace: Workspace, analysis: Analysis) -> None:
    dataset, guidance = analysis.dataset, analysis.guidance
    stem = PurePath(dataset.name).stem

    def offer(
        label: str, ending: str, make: Callable[[], str | bytes], *, ready: object = True
    ) -> None:
        downloads.offer(label, stem + ending, make, ready=ready)

    st.markdown("**Your table with a cluster column**")
    with_confidence = st.checkbox("With each row's confidence, and what placed it")
    added = exports.added_columns(analysis, with_confidence=with_confidence)
    downloads.tables(dataset.whole.table, added, dataset.schema, stem)
    if dataset.pictures is not None:
        kind = "original files" if dataset.table.originals else "small working copies"
        st.markdown(f"**Your pictures, in a folder for each cluster**: the {kind}.")
        offer("Pictures (zip)", "-clusters.zip", lambda: pictures_in_folders(analysis))
    st.markdown("**To read, or to do it again**")
    with st.container(horizontal=True):
        chosen = workspace.view.by_columns
        offer("Report (HTML)", "-report.html", lambda: clustering_report(analysis, chosen))
        if dataset.column_with("text"):
            offer("Codebook", "-codebook.xlsx", lambda: figures_workbook(codebook_table(analysis)))
        offer(
            "Python script",
            "-clusters.py",
            lambda: script(workspace, Work.on),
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
            "Confidence": [f"{share:.0%}" for share in confidence(analysis, np.array(rows))]
        }
    table = pd.concat([pd.DataFrame(first), table], axis=1)
    st.dataframe(
        table.set_axis(pd.Index([dataset.row_name(row) for row in rows], name="Row")),
        alt="Rows of the table",
    )
