"""One sentence on what the guidance did, and the best next step. The true labels play no part."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from linklab.results.advise import progress
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.answering import GUESSES_KEPT
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.fitting.memory_needs import fit_bytes
from linklab.workspace.judging import doubted_answers
from linklab.workspace.scores import Scores

# A change of the forecast ARI that is worth a word.
NOTABLE = 0.02
# One column outweighs the rest from this share of the variance on.
LOPSIDED = 0.7
FEWEST_TESTS = 5
WELL_GUESSED = 0.9
# If it foresees most answers but not nearly all, the others stand out. Below that, the rows are just hard.
MOSTLY_GUESSED = 0.65, 0.8
# A second method would double the memory that a larger table takes.
MOST_JUDGED_ROWS = 20_000


class NextStep(NamedTuple):
    label: str
    action: str
    """One of "configure" (with settings), "ask" (with a kind of question) and "check"."""
    details: Any = None


class Verdict(NamedTuple):
    sentence: str
    step: NextStep
    reason: str = ""
    """Why to take the step. It is not for someone who has."""


SWITCH = NextStep("Switch to Automatic", "configure", {"method": "auto"})
SCALE = NextStep("Equal spread", "configure", {"scaling": "standard"})
ASK = NextStep("Ask me", "ask")
SPOT_CHECK = NextStep("Spot check", "ask", "check")
CHECK = NextStep("Show which", "check")
ASKING_PAYS = "Its own questions teach it more."


def needs_judge(analysis: Analysis) -> bool:
    """Whether `verdict` will fit AutoCluster, which can take a second."""
    return not analysis.method.knows_groups and len(analysis.dataset) <= MOST_JUDGED_ROWS


def judge_bytes(analysis: Analysis) -> int:
    """The memory that the judge would need to begin. It is 0 once she or a classmate has it."""
    if "AutoCluster" in analysis.earlier_models:
        return 0
    return fit_bytes(analysis.X.shape, replace(analysis.settings, method="auto"))


def verdict(analysis: Analysis, *, may_judge: bool = True) -> Verdict:
    scores = Scores(analysis)
    rows = count(len(scores.moved_rows), "row")
    # Work that was carried over, imported or edited has moved nothing before her eyes.
    moved = f"Without your guidance, {rows} would be in another cluster"
    if analysis.state.guesses and not analysis.start:
        moved = f"Your answers moved {rows}"
    if analysis.method.knows_groups:
        return _by_tests(analysis, scores, moved)
    if may_judge and needs_judge(analysis):
        return _by_forecast(analysis, scores, moved)
    return Verdict(f"{moved}. Automatic usually learns more from answers.", SWITCH)


def _by_tests(analysis: Analysis, scores: Scores, moved: str) -> Verdict:
    """AutoCluster cannot judge itself, but each answer tested it before it learned from that."""
    if scores.broken_by(analysis.labels):  # a note names them, and says why
        return Verdict("Not all of your pairs can hold. Some may be mistakes.", CHECK)
    if progress.unlearned(analysis):
        return Verdict("Your answers hold, but no pattern in the data explains them yet.", CHECK)
    guesses = analysis.state.guesses
    if len(guesses) < FEWEST_TESTS:
        if not len(scores.moved_rows):
            return Verdict("Nothing moved: it had that right already.", ASK, ASKING_PAYS)
        return Verdict(f"{moved}. A few more answers will show whether it is learning.", ASK)
    if _has_lasting_surprises(guesses, analysis.guidance.n_answers):
        surprises = f"{guesses.count(False)} of the last {len(guesses)} answers surprised it"
        return Verdict(f"{surprises}. Those rows may be hard, or some answers wrong.", CHECK)
    is_done = np.mean(guesses[-2 * FEWEST_TESTS :]) >= WELL_GUESSED and analysis.guidance.group_of
    return Verdict(f"{moved}.", SPOT_CHECK if is_done else ASK)


def _has_lasting_surprises(guesses: tuple[bool, ...], n_answers: int) -> bool:
    """The first answers do not count: while it is still learning, right ones surprise it too."""
    if len(guesses) < GUESSES_KEPT or n_answers < 2 * GUESSES_KEPT:
        return False
    low, high = MOSTLY_GUESSED
    return bool(low <= np.mean(guesses) <= high)


def _by_forecast(analysis: Analysis, scores: Scores, moved: str) -> Verdict:
    from linklab.auto.check.forecast import StandIn

    judge = analysis.variant(Purpose.JUDGE, method="auto")
    examples = np.array([row for rows in analysis.example_rows.values() for row in rows], np.int64)
    vote = np.asarray(judge.fit.model.memberships(), dtype=np.float64)
    truth = StandIn(analysis.X, vote, *analysis.guidance.links, examples)
    now = truth.ari(analysis.labels)
    gain = now - truth.ari(analysis.unguided_labels)
    if _is_lopsided(analysis):
        scaled = analysis.variant(Purpose.SCALED, scaling="standard").detached()
        if not scaled.failure and truth.ari(scaled.labels) > now + NOTABLE:
            return Verdict("One column outweighs the rest, whatever you answer.", SCALE)
    if gain < -NOTABLE:
        if progress.unlearned(judge) or doubted_answers(judge):
            return Verdict(
                "These answers probably made it worse, and some look like mistakes.", CHECK
            )
        return Verdict(
            "These answers probably made it worse: this method handles them badly.", SWITCH
        )
    is_behind = truth.ari(judge.labels) > now + NOTABLE
    if gain > NOTABLE:
        return Verdict(f"{moved}. That probably helped.", SWITCH if is_behind else ASK)
    if not scores.n_informative:
        return Verdict("The method had all that right already.", ASK, ASKING_PAYS)
    if np.isin(scores.moved_rows, list(analysis.guidance.answered_rows)).all():
        what = "Only the rows that you clicked moved" if len(scores.moved_rows) else "Nothing moved"
        return Verdict(f"{what}. Automatic would learn from your answers.", SWITCH)
    return Verdict(f"{moved}. That probably made little difference.", SWITCH if is_behind else ASK)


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
