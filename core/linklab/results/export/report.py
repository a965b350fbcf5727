"""Self-contained HTML reports: no script, nothing fetched, and all text escaped."""

import math
from functools import cache
from typing import Any

import jinja2
import numpy as np

from linklab.data.scaling import SCALINGS
from linklab.paths import ASSETS
from linklab.results.advise.quality import silhouette
from linklab.results.advise.resampling import UNSTABLE, stabilities
from linklab.results.describe.findings import findings
from linklab.results.describe.palette import colour_of, glyph_of
from linklab.results.describe.profiles import profiles
from linklab.results.describe.short_rules import short_rules
from linklab.results.describe.thumbnails import are_aligned, data_url, mean_picture
from linklab.results.export.exports import weights_table
from linklab.workspace.analysis import Analysis
from linklab.workspace.scores import Scores

PLOT_POINTS = 1500
PLOT_SIZE = 720, 360
LISTED_PAIRS = 200


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def clustering_report(analysis: Analysis) -> str:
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
        scores=scores,
        dataset=dataset,
        scaling=SCALINGS[analysis.settings.scaling],
        silhouette=silhouette(analysis.X, analysis.labels),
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
        weights=weights_table(analysis).nlargest(20, "weight").to_numpy(),
    )


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS / "reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters["score"] = lambda value, digits=2: (
        "–" if math.isnan(value) else f"{value:.{digits}f}"
    )
    templates.globals["colour"] = colour_of
    templates.globals["glyph"] = glyph_of
    return templates
