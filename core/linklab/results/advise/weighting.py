"""What the Columns page asks of an analysis: comparisons, the λ curve and alternatives."""

from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Floats, Ints, safe_ratio, varying_columns
from linklab.data.avoiding import column_values
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.guidance.settling import holds
from linklab.measures.agreement import agreement
from linklab.measures.separation import between_and_total
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.configuring import relying_less
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.moves import Moves

LAM_FACTORS = (0.0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 10.0, 100.0)
STAND_IN_CORRELATION = 0.7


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
        task = replace(trial.task(*trial.guidance.links), groups=trial.fitted_groups)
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
    dataset = analysis.dataset
    sums = between_and_total(dataset.X, labels, dataset.is_gap)
    return safe_ratio(*map(dataset.attributes.total, sums))


def parts_played(analysis: Analysis) -> Floats:
    """Each attribute's weight, or under a method that learns none, its dependence."""
    weights = column_weights(analysis)
    return dependence(analysis, analysis.labels) if weights is None else weights


def unmet_preferences(analysis: Analysis) -> list[str]:
    """For each preferred column whose part has not risen, why."""
    preferences = [each for each in analysis.preferences if each.margin != "same"]
    if not (preferences and analysis.method.takes_preferences):
        return []
    attributes, guidance = analysis.dataset.attributes, analysis.guidance
    before, now = parts_played(four_ways(analysis)["Answers only"]), parts_played(analysis)
    notes = []
    for name in dict.fromkeys(each.more for each in preferences):
        j = attributes.find(name)
        if now[j] > before[j] + 1e-3:
            continue
        if name in dict(analysis.settings.avoided):
            why = "you also rely less on it"
        elif any(each.less == name for each in preferences):
            why = "you prefer another column to it"
        elif all(
            before[j] >= before[attributes.find(p.less)] for p in preferences if p.more == name
        ):
            why = "it already played the larger part"
        elif guidance.n_answers or guidance.groups:
            why = "your answers and groups hold the clusters where they are"
        else:
            why = "the rows do not fall into groups along it. Try a stronger preference, or more clusters"
        notes.append(f"Preferring “{name}” has not raised its part: {why}.")
    return notes


@dataclass(frozen=True)
class Alternative:
    result: Analysis
    follows: dict[str, tuple[float, float]]
    """For each avoided column: its dependence before and after."""
    others: tuple[float, float]
    """The same, averaged over the other columns."""
    similarity: float
    """ARI between the old clusters and the new."""
    warnings: list[str]


def alternative(analysis: Analysis, avoided: list[str], trace: bool | None = None) -> Alternative:
    """The same method, answers and number of clusters, relying less on those columns."""
    settings, dataset = relying_less(analysis, avoided, trace), analysis.dataset
    result = analysis.variant(Purpose.ALTERNATIVE, **settings)
    ways = analysis.labels, result.labels

    def follows(name: str) -> tuple[float, float]:
        sums = [between_and_total(column_values(dataset, name), labels) for labels in ways]
        before, after = (float(between.sum() / (total.sum() or 1)) for between, total in sums)
        return before, after

    shares = {name: follows(name) for name in avoided}
    is_other = ~np.isin(dataset.attributes.names, avoided)
    before, after = (float(dependence(analysis, labels)[is_other].mean()) for labels in ways)
    warnings = [
        _missed(analysis, name, dict(settings["avoided"])[name])
        for name, (old, new) in shares.items()
        if new > max(0.9 * old, 0.05)
    ]
    pairs = analysis.guidance.stacked
    if n_broken := int((holds(ways[0], *pairs) & ~holds(ways[1], *pairs)).sum()):
        warnings.append(f"This would break {count(n_broken, 'pair')} of yours.")
    if moves := Moves.between(analysis, result.clusters):
        warnings.append(f"Your groups would get new borders. This moves {moves}.")
    return Alternative(result, shares, (before, after), agreement(*ways).ari, warnings)


def _missed(analysis: Analysis, name: str, is_traced: bool) -> str:
    aim = f"The clusters would follow “{name}” about as much as now."
    if is_traced:
        has_answers = analysis.guidance.groups or analysis.guidance.pairs
        return f"{aim} Your answers may hold them there." if has_answers else aim
    X, attributes = analysis.dataset.X, analysis.dataset.attributes
    standard = (X - X.mean(axis=0)) / np.where(varying_columns(X), X.std(axis=0), np.inf)
    own = np.array(attributes.names)[attributes.of_column] == name
    correlation = np.abs(standard[:, own].T @ standard).max(axis=0, initial=0) / len(X)
    close = attributes.of_column[(correlation > STAND_IN_CORRELATION) & ~own]
    stand_ins = listed([attributes.names[j] for j in np.unique(close)], most=5) or "other columns"
    return f"{aim} Much the same information is in {stand_ins}, so take out its trace too."
