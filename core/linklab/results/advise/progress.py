"""What can truthfully be said about how far the answers have brought the clustering."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import cheapest
from linklab.guidance.answers import Example, Pair
from linklab.wording import count
from linklab.workspace.analysis import Analysis

SPOT_CHECK_ROWS = 20
RECENT_ANSWERS = 20
FEWEST_ANSWERS = 8
# Below this share, the answers hold only because they are enforced.
LEARNED_SHARE = 0.75


class Estimate(NamedTuple):
    share: float
    low: float
    high: float


def accuracy(checks: tuple[bool, ...]) -> Estimate:
    """The share that was right, with Wilson's 95% interval."""
    from scipy.stats import binomtest

    interval = binomtest(sum(checks), len(checks)).proportion_ci(method="wilson")
    return Estimate(sum(checks) / len(checks), float(interval.low), float(interval.high))


def spot_check_words(analysis: Analysis) -> str:
    if not (checks := analysis.state.spot_checks):
        return ""
    _, low, high = accuracy(checks)
    return (
        f"{sum(checks)} of {count(len(checks), 'random row')} had been in the right group. "
        f"Of all the rows, {low:.0%} to {high:.0%} are likely to be (95% interval)."
    )


def unlearned(analysis: Analysis) -> tuple[int, int] | None:
    """If the answers are not being learned: how many recent ones the method's rule gives, out of how many.

    The rule is what it would apply to a new row, for which nothing is enforced.
    """
    guidance = analysis.guidance
    examples = [
        Example(row, group.name) for group in guidance.groups for row in group.examples[-5:]
    ]
    pairs, examples = guidance.pairs[-RECENT_ANSWERS:], examples[-RECENT_ANSWERS:]
    if len(pairs) + len(examples) < FEWEST_ANSWERS or analysis.failure:
        return None
    rows = np.unique([*(row for pair in pairs for row in pair[:2]), *(e.row for e in examples)])
    if analysis.fit.sureness is None:
        ruled = cheapest(analysis.fit_costs(rows))
    else:
        ruled = analysis.fit.model.predict(analysis.X[rows])
    label, names = (
        dict(zip(rows.tolist(), ruled.tolist(), strict=True)),
        analysis.fit.clusters.names,
    )

    def holds(pair: Pair) -> bool:
        return bool(label[pair.a] == label[pair.b]) == (pair.kind == "must")

    n_given = sum(map(holds, pairs)) + sum(names[label[row]] == group for row, group in examples)
    total = len(pairs) + len(examples)
    return (n_given, total) if n_given < LEARNED_SHARE * total else None
