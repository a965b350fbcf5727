"""What the Attributes page asks of an analysis: comparisons, the λ curve and alternatives."""

from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Bools, Floats, Ints, safe_ratio, varying_columns
from linklab.errors import InputError
from linklab.measures.agreement import agreement
from linklab.measures.separation import between_and_total
from linklab.metric.preferences import Preference
from linklab.pairs.pair import as_pair_list
from linklab.pairs.sampling import draw
from linklab.workspace.analysis import Analysis
from linklab.workspace.cache import Purpose
from linklab.workspace.consistency import compatible
from linklab.workspace.guidance import Guidance

LAM_FACTORS = (0.0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 10.0, 100.0)
STAND_IN_CORRELATION = 0.7


def with_both(analysis: Analysis) -> Analysis:
    return analysis.variant(Purpose.BOTH, method="combined")


def four_ways(analysis: Analysis) -> dict[str, Analysis]:
    """CombinedMetric and k-means with neither kind of guidance, with each, and with both."""
    guidance = analysis.guidance
    parts = {
        "Plain k-means": (Purpose.UNGUIDED, Guidance()),
        "Pairs only": (Purpose.PAIRS_ONLY, replace(guidance, preferences=())),
        "Preferences only": (Purpose.PREFERENCES_ONLY, Guidance(preferences=guidance.preferences)),
    }
    ways = {name: analysis.variant(*part, method="combined") for name, part in parts.items()}
    return ways | {"Both": with_both(analysis)}


def slack_curve(analysis: Analysis) -> list[tuple[float, float, float]]:
    """The paper's Table 1: (multiple of the default λ, λ, total slack)."""
    from linklab.metric.combined import CombinedMetric

    curve = []
    for factor in LAM_FACTORS:
        trial = analysis.variant(Purpose.TRIAL, method="combined", lam_factor=factor)
        task = trial.guided_task(trial.steering)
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


def alternative(analysis: Analysis, avoided: list[str], margin: str) -> Alternative:
    """The paper's motivating case: pairs from today's clusters, preferences against columns."""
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
    against = [Preference(other, name, margin) for name in avoided for other in others]
    result = analysis.variant(
        Purpose.ALTERNATIVE, guidance.with_preferences(against), method="combined"
    )

    before, after = (dependence(analysis, each) for each in (labels, result.labels))
    is_avoided = np.isin(attributes.names, avoided)
    return Alternative(
        result,
        {name: (before[attributes.find(name)], after[attributes.find(name)]) for name in avoided},
        (before[~is_avoided].mean(), after[~is_avoided].mean()),
        agreement(labels, result.labels).ari,
        _stand_ins(analysis, is_avoided[attributes.of_column]),
    )


def _stand_ins(analysis: Analysis, avoided: Bools) -> list[str]:
    X, attributes = analysis.X, analysis.dataset.attributes
    standard = (X - X.mean(axis=0)) / np.where(varying_columns(X), X.std(axis=0), np.inf)
    correlation = np.abs(standard[:, avoided].T @ standard).max(axis=0) / len(X)
    close = np.flatnonzero((correlation > STAND_IN_CORRELATION) & ~avoided)
    return list(dict.fromkeys(attributes.names[j] for j in attributes.of_column[close]))
