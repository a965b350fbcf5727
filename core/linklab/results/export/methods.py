"""A paragraph for a paper's methods. It tells of the work as it stands, not of steps taken back."""

import math
from collections.abc import Iterator

import numpy as np

from linklab import __version__
from linklab.guidance.groups import NONE_OF_THESE
from linklab.results.advise.progress import spot_check_words
from linklab.results.advise.quality import SILHOUETTE_ROWS, silhouette
from linklab.results.export.methods_data import on_data, quoted, was
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.nesting import insides
from linklab.workspace.scores import Scores

UTILITY = (
    "Davidson, Wagstaff and Basu, "
    "“Measuring Constraint-Set Utility for Partitional Clustering Algorithms”"
)
BILENKO = "Bilenko, Basu and Mooney, 2004"
# Our copy of that paper has no title page: see docs/methods.md.
PREFERENCES = (
    "“Clustering with Instance and Attribute Level Side Information”, "
    "attributed to Wang, Wu and Li, 2010"
)
DESCRIPTIONS = {
    "auto": "AutoCluster, LinkLab's own semi-supervised method, which chooses the final scaling, "
    "the weights of the features and the clusters' shape itself",
    "cop": "COPKMeans, a k-means that keeps every pair (Wagstaff et al., 2001)",
    "pck": f"PCKMeans, a k-means with a penalty for each broken pair ({BILENKO})",
    "mk": f"MKMeans, a k-means that learns its metric ({BILENKO})",
    "mpck": f"MPCKMeans, a k-means that learns its metric and penalises broken pairs ({BILENKO})",
    "xing": f"k-means after Xing's metric learning (as described in {PREFERENCES})",
    "rca": f"k-means after relevant component analysis, RCA (as described in {PREFERENCES})",
    "preference": f"PreferenceKMeans, a k-means that weighs the columns by preferences ({PREFERENCES})",
    "combined": f"k-means after CombinedMetric, which learns from pairs and preferences ({PREFERENCES})",
}


def methods_paragraph(analysis: Analysis, group: str | None = None) -> str:
    """`group` is the one whose parts these are."""
    sentences = [
        *on_data(analysis, group),
        *_method(analysis),
        *_answers(analysis),
        *_edits(analysis),
        *_result(analysis),
        *_scores(analysis),
        f"All figures are from LinkLab {__version__}.",
    ]
    return " ".join(sentences)


def _method(analysis: Analysis) -> Iterator[str]:
    method, settings = analysis.method, analysis.settings
    yield f"The method was {DESCRIPTIONS[settings.method]}, with the random seed {settings.seed}."
    if settings.authors_protocol and method.has_authors_protocol:
        yield f"It was run by the protocol of {UTILITY}."
    else:
        if settings.as_published and not method.knows_groups:
            yield "It was run from one start, as published."
        if method.metric_shapes:
            shape = "diagonal" if settings.metric_shape.startswith("diagonal") else "full"
            is_each = "cluster" in settings.metric_shape and len(method.metric_shapes) > 2
            yield f"The metric was {shape}{', with one for each cluster' if is_each else ''}."
    if method.takes_strength:
        yield f"α was {settings.alpha:g}, and λ was {settings.lam_factor:g} times its default."
    yield _count(analysis)
    if settings.min_size:
        least = settings.least_rows(len(analysis.dataset))
        yield f"We asked for at least {count(least, 'row')} in each unnamed cluster."


def _count(analysis: Analysis) -> str:
    k, guidance, base = analysis.settings.k, analysis.guidance, analysis.state.base
    if guidance.is_complete and guidance.real_groups:
        return "We allowed no clusters other than our own groups."
    if base and base.is_accepted and base.is_chosen:
        return (
            "We started from a clustering that we had chosen, and so from its number of clusters."
        )
    if k == "auto":
        before = ", before our edits" if analysis.state.is_accepted else ""
        return f"AutoCluster chose the number of clusters{before}."
    after = ", counting any that our edits added or removed" if analysis.state.is_accepted else ""
    return f"We set the number of clusters to {k}{after}."


def _answers(analysis: Analysis) -> Iterator[str]:
    guidance, method = analysis.guidance, analysis.method
    must, cannot = map(len, guidance.links)
    with_examples = [group for group in guidance.real_groups if group.examples]
    none = guidance.group(NONE_OF_THESE)
    given = {
        count(must, "must-link pair"): must,
        count(cannot, "cannot-link pair"): cannot,
        f"{count(sum(len(group.examples) for group in with_examples), 'example')} of "
        f"{count(len(with_examples), 'group')}": with_examples,
        f"{count(len(none.given) if none else 0, 'row')} marked as fitting no group": none,
        f"{count(len(analysis.preferences), 'preference')} between columns": analysis.preferences,
    }
    if not (parts := [words for words, has in given.items() if has]):
        yield "We gave no pairs or examples."
        return
    yield f"We gave {listed(parts)}."
    if analysis.state.was_asked:
        yield "At least one answer was to a question that LinkLab chose."
    if analysis.failure:
        yield "The method could not use the answers, so it was fitted without them."
    elif guidance.pairs and not method.takes_pairs:
        yield "This method does not learn from pairs."
    if analysis.preferences and not method.takes_preferences:
        yield "This method does not use the preferences."


def _edits(analysis: Analysis) -> Iterator[str]:
    groups = analysis.guidance.real_groups
    for words, names in {
        "We described {} in words.": [g.name for g in groups if g.about],
        "We began {} from a name alone.": [g.name for g in groups if g.about == ""],
        "We named {} after seeing the clusters.": [
            g.name for g in groups if g.origin == "named" and g.is_typed
        ],
        "We edited or fixed the members of {} by hand.": [
            g.name for g in groups if g.origin == "shaped" and not g.is_closed
        ],
        "We locked the members of {}.": [g.name for g in groups if g.lock],
    }.items():
        if names:
            yield words.format(quoted(names))
    for group in groups:
        if group.where:
            yield f"“{group.name}” was defined by the condition {' '.join(group.where.split())}."
    if n_placed := sum(len(group.placed) for group in groups):
        yield f"We pinned {count(n_placed, 'row')} to a group, with no similar rows following."
    if n_outside := len({row for group in groups for row in group.outsiders}):
        yield f"We kept {count(n_outside, 'row')} out of a group."
    for label, inner in insides(analysis).items():
        n_answers = inner.guidance.n_answers
        guided = f", with {count(n_answers, 'further answer')}" if n_answers else ""
        name = analysis.cluster_names[label]
        yield f"We divided “{name}” into {count(len(inner.clusters), 'part')}{guided}."


def _result(analysis: Analysis) -> Iterator[str]:
    sizes, is_real = np.bincount(analysis.labels), analysis.numbers > 0
    real = sizes[is_real]
    if len(real):
        span = f"{real.min():,} to " if real.min() < real.max() else ""
        yield f"The result has {count(len(real), 'cluster')} of {span}{count(real.max(), 'row')}."
    if n_misfits := int(sizes[~is_real].sum()):
        yield f"Besides, {count(n_misfits, 'row')} {was(n_misfits)} set apart as fitting no group."


def _scores(analysis: Analysis) -> Iterator[str]:
    scores, guidance = Scores(analysis), analysis.guidance
    if not math.isnan(mean := silhouette(analysis.X, analysis.labels)):
        is_sampled = len(analysis.dataset) > SILHOUETTE_ROWS
        sample = f", on a sample of {SILHOUETTE_ROWS:,} rows" if is_sampled else ""
        yield f"The mean silhouette is {mean:.2f}{sample}."
    if n_pairs := guidance.n_scored:
        report = scores.report
        implied = ", counting those that the groups imply" if n_pairs > len(guidance.pairs) else ""
        yield f"The clusters satisfy {scores.n_satisfied:,} of {count(n_pairs, 'pair')}{implied}."
        measures = f"informativeness is {report.informativeness:.2f}"
        if not math.isnan(report.coherence):
            estimated = "an estimated " if report.is_estimate else ""
            learned = " under the learned metric" if scores.space is not analysis.X else ""
            measures += f" and their coherence{learned} {estimated}{report.coherence:.2f}"
        yield f"The pairs' {measures} ({UTILITY})."
    if scores.accuracy:
        before, after = scores.accuracy
        unguided = f" ({before.ari:.3f} without our answers)" if guidance.n_answers else ""
        yield (
            f"Against the true labels in “{analysis.dataset.column_with('label')}”, the Rand index is "
            f"{after.rand:.3f} and the adjusted Rand index {after.ari:.3f}{unguided}."
        )
    if checked := spot_check_words(analysis):
        yield f"In a spot check, {checked}"
