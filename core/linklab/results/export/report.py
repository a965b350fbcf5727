"""Self-contained HTML reports: no script, nothing fetched, and all text escaped."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from linklab.errors import InputError
from linklab.results.advise.progress import spot_check_words
from linklab.results.advise.resampling import UNSTABLE, stabilities
from linklab.results.advise.weighting import parts_played
from linklab.results.describe.by_column import by_column, countable_columns
from linklab.results.describe.codebook import codes
from linklab.results.describe.column_words import bar_lengths, caption, readable_table
from linklab.results.describe.findings import findings
from linklab.results.describe.glances import glances
from linklab.results.describe.palette import colours_for
from linklab.results.describe.profiles import profiles
from linklab.results.describe.thumbnails import are_aligned, data_url, mean_picture
from linklab.results.export.methods import methods_paragraph
from linklab.results.export.templates import render
from linklab.results.rule.finding import ruled_columns, tree_rule
from linklab.results.rule.short_rules import short_rules
from linklab.results.rule.showing import rule_picture, segments, standing
from linklab.workspace.analysis import Analysis
from linklab.workspace.nesting import insides
from linklab.workspace.notes import fit_notes
from linklab.workspace.scores import Scores

PLOT_POINTS = 1500
PLOT_SIZE = 720, 360
LISTED_PAIRS = 200


def clustering_report(analysis: Analysis, by: Sequence[str] | None = None) -> str:
    """`by` is as for `shown_columns`."""
    dataset, pictures = analysis.dataset, analysis.dataset.pictures
    points, kept = analysis.projection
    pixels = (points - points.min(axis=0)) / np.where(
        np.ptp(points, axis=0), np.ptp(points, axis=0), 1
    )
    pixels = (np.array([10, PLOT_SIZE[1] + 10]) + pixels * PLOT_SIZE * [1, -1]).round(1)
    row_styles = analysis.row_styles
    drawn = np.random.default_rng(0).permutation(len(dataset))[:PLOT_POINTS]
    scores, found = Scores(analysis), profiles(analysis)
    states = scores.pair_states[:LISTED_PAIRS]
    has_means = pictures is not None and are_aligned(pictures)
    return render(
        "clustering.html",
        analysis=analysis,
        colours=colours_for(analysis.styles),
        notes=[*dataset.notes, *(note.text for note in fit_notes(analysis))],
        scores=scores,
        dataset=dataset,
        methods=methods_paragraph(analysis),
        profiles=found,
        rules=short_rules(analysis, found),
        stabilities=stabilities(analysis, lambda share: None),
        unstable=UNSTABLE,
        dots=[(*pixels[row], row_styles[row]) for row in drawn],
        links=[(*pixels[state.pair.a], *pixels[state.pair.b], state.pair.kind) for state in states],
        variance_kept=kept,
        states=states,
        findings=findings(analysis, dataset.row_name),
        text_column=dataset.column_with("text"),
        picture=None if pictures is None else lambda row: data_url(pictures[row]),
        means=[
            data_url(mean_picture(pictures, analysis.labels, h))
            for h in range(len(analysis.cluster_names))
            if pictures is not None and has_means
        ],
        weights=pd.Series(parts_played(analysis), dataset.attributes.names).nlargest(20).items(),
        glances=glances(analysis, analysis.labels),
        by_columns=[_by(analysis, name) for name in shown_columns(analysis, by)],
        parts=insides(analysis),
        codes=codes(analysis) if dataset.column_with("text") else [],
        tree=_tree(analysis),
        spot_check=spot_check_words(analysis),
    )


def shown_columns(analysis: Analysis, chosen: Sequence[str] | None) -> list[str]:
    """The columns to show the clusters by: those of her choice that still can be, or else the first."""
    names = countable_columns(analysis)
    return names[:1] if chosen is None else [name for name in chosen if name in names]


def _by(analysis: Analysis, name: str) -> dict[str, Any]:
    try:
        found = by_column(analysis, name)
    except InputError as error:
        return {"name": name, "caption": error.problem, "table": pd.DataFrame(), "bars": None}
    return {
        "name": found.name,
        "caption": caption(analysis, found),
        "table": readable_table(found, analysis.cluster_names),
        "bars": bar_lengths(found),
    }


def _tree(analysis: Analysis) -> dict[str, Any] | None:
    dataset = analysis.dataset
    if not ruled_columns(analysis) or dataset.column_with("text") or len(dataset.encoding.compared):
        return None
    rule = tree_rule(analysis)
    return {
        "standing": standing(analysis, rule),
        "picture": rule_picture(analysis, rule),
        "segments": segments(analysis, rule),
    }
