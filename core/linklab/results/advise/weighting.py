"""What the Columns page asks of an analysis: comparisons, the λ curve and alternatives."""

from dataclasses import dataclass, replace
from typing import NamedTuple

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
from linklab.workspace.fitting.cache import Key, Purpose
from linklab.workspace.moves import Moves

LAM_FACTORS = (0.0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 10.0, 100.0)
STAND_IN_CORRELATION = 0.7
# Each costs a fit without it, so only the newest preferences are tried one by one.
MOST_TRIED = 3
NOW, WITHOUT = "Now", "Without your preferences"

IDLE = Key[dict[Preference, str]]()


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


class Bars(NamedTuple):
    are_weights: bool
    """Otherwise they are dependences."""
    series: dict[str, Floats]


def bars(analysis: Analysis) -> Bars:
    """The part that each column plays, as the page draws it and the export lists it."""
    ways = {NOW: analysis}
    if analysis.preferences and analysis.method.takes_preferences:
        ways = {WITHOUT: four_ways(analysis)["Answers only"], **ways}
    weights = {name: w for name, way in ways.items() if (w := column_weights(way)) is not None}
    if NOW in weights:
        return Bars(True, weights)
    return Bars(False, {name: dependence(analysis, way.labels) for name, way in ways.items()})


def idle_preferences(analysis: Analysis) -> dict[Preference, str]:
    """Those that have not done what she asked, each with a sentence on why."""
    if not (analysis.preferences and analysis.method.takes_preferences):
        return {}
    return analysis.cache.recall(IDLE, analysis.key, lambda: _idle(analysis), analysis.purpose)


def unmet_preferences(analysis: Analysis) -> list[str]:
    return list(dict.fromkeys(idle_preferences(analysis).values()))


def _idle(analysis: Analysis) -> dict[Preference, str]:
    preferences, attributes = analysis.preferences, analysis.dataset.attributes
    without_any = four_ways(analysis)["Answers only"]
    before, now = parts_played(without_any), parts_played(analysis)
    found = {}
    for each in preferences:
        without = without_any
        if len(preferences) > 1 and each in preferences[-MOST_TRIED:]:
            others = tuple(other for other in analysis.guidance.preferences if other != each)
            without = analysis.variant(
                Purpose.TRIAL, replace(analysis.guidance, preferences=others)
            )
        more, less, margin = each
        parts, j = parts_played(without), attributes.find(more)
        if margin != "same" and now[j] <= before[j] + 1e-3:
            found[each] = (
                f"Preferring “{more}” has not raised its part: {_why(analysis, each, before)}."
            )
        elif np.allclose(now, parts, rtol=0, atol=1e-6):
            subject = f"Preferring “{more}” to “{less}”"
            if margin == "same":
                subject = f"Weighing “{more}” and “{less}” alike"
            why = _why_unused(analysis, each) or "the result is the same without it"
            found[each] = f"{subject} has changed nothing: {why}."
    return found


def _why_unused(analysis: Analysis, preference: Preference) -> str | None:
    attributes = analysis.dataset.attributes
    varies = attributes.any(varying_columns(analysis.dataset.X))
    for name in preference[:2]:
        if name in dict(analysis.settings.avoided):
            return f"you also rely less on “{name}”"
        if not varies[attributes.find(name)]:
            return f"“{name}” never varies"
    return None


def _why(analysis: Analysis, preference: Preference, parts: Floats) -> str:
    """`parts` are those that the columns play without any preference."""
    (more, less, _), guidance = preference, analysis.guidance
    attributes = analysis.dataset.attributes
    if why := _why_unused(analysis, preference):
        return why
    if any(each.less == more and each.margin != "same" for each in analysis.preferences):
        return "you prefer another column to it"
    if parts[attributes.find(more)] >= parts[attributes.find(less)]:
        return "it already played the larger part"
    if guidance.n_answers or guidance.groups:
        return "your answers and groups hold the clusters where they are"
    return "the rows do not fall into groups along it. Try a stronger preference, or more clusters"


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
