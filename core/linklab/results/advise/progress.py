"""What can truthfully be said about how far the answers have brought the clustering."""

from typing import NamedTuple

from linklab.wording import count
from linklab.workspace.analysis import Analysis

SPOT_CHECK_ROWS = 20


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
