"""The best next step, given the verdict on her answers. The true labels play no part."""

from typing import Any, NamedTuple

import numpy as np

from linklab.results.advise.checking import Check
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.scores import Scores

# A change of the forecast ARI that is worth a word.
NOTABLE = 0.02
# One column outweighs the rest from this share of the variance on.
LOPSIDED = 0.7
# From this share of examples predicted, random rows tell her more than further hard ones.
WELL_PREDICTED = 0.9


class NextStep(NamedTuple):
    label: str
    action: str
    """One of "configure" (with settings), "ask" (with a kind of question) and "review"."""
    details: Any = None
    reason: str = ""
    """It says nothing on whether the answers are good. That is the verdict's to say."""


SCALE = NextStep(
    "Equal spread",
    "configure",
    {"scaling": "standard"},
    "One column outweighs the rest, whatever you answer.",
)
ASK = NextStep("Ask me", "ask")
SPOT_CHECK = NextStep("Spot check", "ask", "check")
REVIEW = NextStep(
    "Show the most doubted", "review", None, "Some may be wrong, or the data may not show it."
)


def next_step(analysis: Analysis, check: Check) -> NextStep:
    if check.verdict == "no pattern":
        return REVIEW
    if not analysis.method.knows_groups:
        return SCALE if _is_lopsided(analysis) and _would_gain_by_scaling(analysis) else ASK
    if Scores(analysis).broken_by(analysis.labels):  # a note names them, and says why
        return REVIEW._replace(reason="Not all of your pairs can hold.")
    is_done = check.verdict == "pattern" and check.predicted >= WELL_PREDICTED * check.total
    return SPOT_CHECK if is_done and analysis.guidance.group_of else ASK


def _would_gain_by_scaling(analysis: Analysis) -> bool:
    """AutoCluster's vote stands in for the truth. So it cannot judge a switch to that method."""
    from linklab.auto.check.forecast import StandIn

    judge = analysis.variant(Purpose.JUDGE, method="auto")
    examples = np.array([row for rows in analysis.example_rows.values() for row in rows], np.int64)
    vote = np.asarray(judge.fit.model.memberships(), dtype=np.float64)
    truth = StandIn(analysis.X, vote, *analysis.guidance.links, examples)
    scaled = analysis.variant(Purpose.SCALED, scaling="standard").detached()
    return not scaled.failure and truth.ari(scaled.labels) > truth.ari(analysis.labels) + NOTABLE


def _is_lopsided(analysis: Analysis) -> bool:
    dataset = analysis.dataset
    if (
        analysis.settings.scaling != "none"
        or len(dataset.attributes) < 2
        or dataset.pictures is not None
    ):
        return False
    variances = dataset.attributes.total(analysis.X.var(axis=0))
    return bool(variances.max() > LOPSIDED * variances.sum())
