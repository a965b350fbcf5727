"""Whether her answers follow a pattern in the data. The true labels play no part."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.judging import judge

# In standard deviations above shuffled answers: a pattern from the first, and none below the second.
PATTERN = 1.85
NO_PATTERN = 0.5
# Answers that she picked for looking wrong are the hardest, and true ones lead by this much less.
HARDER = 3.1
# She picks them so if the clusters on show foresaw less than this share. Chance would foresee more.
FORESEEN = 0.3
# It takes so many answers to tell, and more to tell that there is no pattern.
FEWEST = 6
FEWEST_TO_WARN = 15
# So many of them must differ from the commonest answer.
LEAST_CONTRAST = 2

Kind = Literal["pattern", "no pattern", "too early"]


@dataclass(frozen=True)
class Check:
    verdict: Kind
    predicted: int
    """How many answers the others predict."""
    by_chance: int
    total: int
    """How many could be tested. A group's first example cannot."""
    is_one_sided: bool = False
    """Nearly all the answers are of one kind, so guessing that would do as well."""
    are_corrections: bool = False

    def __str__(self) -> str:
        if self.total < FEWEST:
            return "It takes a few more answers to tell whether they follow a pattern."
        if self.is_one_sided:
            return "Nearly all your answers are of one kind. It takes some of another to test them."
        sentence = (
            f"Your other answers predict {self.predicted:,} of these {self.total:,}; "
            f"guessing would get {self.by_chance:,}"
        )
        if self.are_corrections and self.verdict == "too early":
            return f"{sentence}, but corrections are the hardest to predict."
        return f"{sentence}."


CHECK = Key[Check]()


def check(analysis: Analysis, progress: Progress = lambda _: None) -> Check:
    """AutoCluster is the judge under every method. It costs a few of its warm fits."""
    inputs = analysis.features_key, analysis.state.cluster_inputs, analysis.state.guesses
    return analysis.cache.recall(CHECK, inputs, lambda: _checked(analysis, progress))


def _checked(analysis: Analysis, progress: Progress) -> Check:
    from linklab.auto.check.foretelling import foretold
    from linklab.auto.evidence import Evidence

    guidance, X = analysis.guidance, analysis.X
    if guidance.n_answers < FEWEST:
        return Check("too early", 0, 0, 0)
    given = Evidence.of(len(X), *guidance.links, analysis.example_rows)
    own = np.isin(given.examples.rows, [row for g in guidance.real_groups for row in g.examples])
    found = foretold(judge(analysis), X, given, own, progress)
    guesses = analysis.state.guesses
    are_corrections = len(guesses) >= FEWEST and np.mean(guesses) < FORESEEN
    is_one_sided = found.contrast < LEAST_CONTRAST
    verdict: Kind = "too early"
    if found.total >= FEWEST and not is_one_sided:
        if found.lead > PATTERN:
            verdict = "pattern"
        elif found.total >= FEWEST_TO_WARN and found.lead < NO_PATTERN - HARDER * are_corrections:
            verdict = "no pattern"
    counts = found.right, round(found.by_chance), found.total
    return Check(verdict, *counts, is_one_sided, bool(are_corrections))
