"""What the Columns page asks of an analysis: comparisons, the λ curve and alternatives."""

from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Bools, Floats, Ints, safe_ratio, varying_columns
from linklab.errors import InputError
from linklab.guidance.answers import as_pair_list
from linklab.guidance.contradictions import compatible
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.guidance.sampling import draw
from linklab.measures.agreement import agreement
from linklab.measures.separation import between_and_total
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key, Purpose

LAM_FACTORS = (0.0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 10.0, 100.0)
STAND_IN_CORRELATION = 0.7
# Margins against an avoided column, each with a multiple of the default λ.
PRESSURES = [
    (margin, factor) for margin in ("little", "clearly", "much") for factor in (1.0, 100.0)
]

ALTERNATIVES = Key[list[Analysis]]()


def weighing_method(analysis: Analysis) -> str:
    """The method in use if it takes preferences, and otherwise the second paper's."""
    return analysis.settings.method if analysis.method.takes_preferences else "combined"


def four_ways(analysis: Analysis) -> dict[str, Analysis]:
    """With neither kind of guidance, with each, and with both."""
    guidance, method = analysis.guidance, weighing_method(analysis)
    parts = {
        "Neither": (Purpose.UNGUIDED, Guidance()),
        "Answers only": (Purpose.PAIRS_ONLY, replace(guidance, preferences=())),
        "Preferences only": (Purpose.PREFERENCES_ONLY, Guidance(preferences=guidance.preferences)),
        "Both": (Purpose.SHOWN if analysis.method.takes_preferences else Purpose.BOTH, guidance),
    }
    return {name: analysis.variant(*part, method=method) for name, part in parts.items()}


def column_weights(analysis: Analysis) -> Floats | None:
    """What each column is multiplied by, as a share of the sum. None if the method learns no distance."""
    if analysis.fit.metric is None:
        return None
    attributes = analysis.dataset.attributes
    weights = attributes.total(analysis.fit.metric.column_weights()) / np.bincount(
        attributes.of_column
    )
    return np.asarray(weights / (weights.sum() or 1))


def slack_of(analysis: Analysis) -> dict[Preference, float]:
    """How far each preference is missed, for a method that says so."""
    slack = getattr(analysis.fit.model, "slack_", None)
    return {} if slack is None else dict(zip(analysis.preferences, slack, strict=True))


def slack_curve(analysis: Analysis) -> list[tuple[float, float, float]]:
    """The paper's Table 1: (multiple of the default λ, λ, total slack)."""
    from linklab.metric.combined import CombinedMetric

    curve = []
    for factor in LAM_FACTORS:
        trial = analysis.variant(Purpose.TRIAL, method="combined", lam_factor=factor)
        task = trial.guided_task(trial.group_rows)
        model = CombinedMetric(**trial.method.parameters(task))
        model.fit(analysis.X, **trial.method.guidance(task))
        curve.append((factor, model.lam_, float(model.slack_.sum())))
    return curve


def units_differ(analysis: Analysis) -> bool:
    """Whether the columns' sizes would say more than their weights."""
    deviations = np.sqrt(analysis.dataset.attributes.total(analysis.X.var(axis=0)))
    return bool(deviations.max() > 10 * np.median(deviations))


def dependence(analysis: Analysis, labels: Ints) -> Floats:
    """For each attribute, the share of its variance that the clusters explain."""
    total = analysis.dataset.attributes.total
    return safe_ratio(*map(total, between_and_total(analysis.X, labels)))


@dataclass(frozen=True)
class Alternative:
    result: Analysis
    follows: dict[str, tuple[float, float]]
    """For each avoided column: its dependence before and after."""
    others: tuple[float, float]
    """The same, averaged over the other columns."""
    similarity: float
    """ARI between the old clusters and the new."""
    stand_ins: list[str]
    """Other columns that carry much of the same information."""
    overruled: list[Preference]
    """The person's own preferences that say the opposite. Keeping the alternative removes them."""


def alternative(analysis: Analysis, avoided: list[str], *, least: bool) -> Alternative:
    """The paper's motivating case: pairs from today's clusters, preferences against columns.

    A larger margin does not always lower a column's part, so several are tried. With `least`, the
    result is the one that follows the columns least; otherwise, the one nearest to half as much as now.
    """
    attributes, labels, n = analysis.dataset.attributes, analysis.labels, len(analysis.X)
    others = [name for name in attributes.names if name not in avoided]
    if not others:
        raise InputError("Leave at least one column to rely on.")
    rng = np.random.default_rng(analysis.settings.seed)
    # The paper's 5% and 6% of the rows, within what is steady and can still be looked through.
    must, cannot = (
        draw(labels, kind, int(np.clip(share * n, 10, 100)), rng, cap=True)
        for kind, share in (("must", 0.05), ("cannot", 0.06))
    )
    drawn = as_pair_list(must, cannot)
    guidance = analysis.guidance.with_answers(compatible(analysis.guidance, drawn))
    overruled = [
        each
        for each in guidance.preferences
        if (each.more in avoided and each.less in others)
        or (each.margin == "same" and each.less in avoided and each.more in others)
    ]
    guidance = replace(
        guidance, preferences=tuple(p for p in guidance.preferences if p not in overruled)
    )

    def candidates() -> list[Analysis]:
        found = []
        for margin, factor in PRESSURES:
            against = [Preference(other, name, margin) for name in avoided for other in others]
            wanted = guidance.with_preferences(against)
            found.append(
                analysis.variant(Purpose.ALTERNATIVE, wanted, method="combined", lam_factor=factor)
            )
        return found

    tried = analysis.cache.recall(ALTERNATIVES, (analysis.key, avoided), candidates)
    is_avoided, before = np.isin(attributes.names, avoided), dependence(analysis, labels)
    shares = np.array([dependence(analysis, each.labels)[is_avoided].mean() for each in tried])
    aim = 0 if least else before[is_avoided].mean() / 2
    result = tried[int(np.abs(shares - aim).argmin())]
    after = dependence(analysis, result.labels)
    return Alternative(
        result,
        {name: (before[attributes.find(name)], after[attributes.find(name)]) for name in avoided},
        (before[~is_avoided].mean(), after[~is_avoided].mean()),
        agreement(labels, result.labels).ari,
        _stand_ins(analysis, is_avoided[attributes.of_column]),
        overruled,
    )


def _stand_ins(analysis: Analysis, avoided: Bools) -> list[str]:
    X, attributes = analysis.X, analysis.dataset.attributes
    standard = (X - X.mean(axis=0)) / np.where(varying_columns(X), X.std(axis=0), np.inf)
    correlation = np.abs(standard[:, avoided].T @ standard).max(axis=0) / len(X)
    close = np.flatnonzero((correlation > STAND_IN_CORRELATION) & ~avoided)
    return list(dict.fromkeys(attributes.names[j] for j in attributes.of_column[close]))
