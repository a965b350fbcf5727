"""The table's confidence, frozen for new rows. Its fields are a stored format."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from linklab.arrays import Floats, Ints
from linklab.workspace.analysis import Analysis
from linklab.workspace.confidence import chances, confidence

RIDGE = 0.1
# Log odds beyond this chance differ in nothing that she would see.
SUREST = 0.998


@dataclass(frozen=True, eq=False)
class Sureness:
    odds_slopes: Floats
    """(the classifier's terms, the rule's clusters): they give each cluster's log odds."""
    thousandths: NDArray[np.uint16]
    """The confidence of each row of the work."""

    @classmethod
    def fit(cls, analysis: Analysis, rows: Ints, terms: Floats, numbers: list[int]) -> "Sureness":
        """A ridge regression of the model's own chances for these rows on their terms."""
        own = confidence(analysis)
        found = np.zeros((len(rows), len(numbers)))
        found[:, [*map(numbers.index, analysis.clusters.numbers)]] = chances(analysis).of_rows(rows)
        if 0 in numbers:  # misfits have no place to learn, so a new one is as sure as the old ones
            misfits = own[analysis.row_styles < 0]
            found[:, numbers.index(0)] = misfits.mean() if len(misfits) else 1
        penalty = RIDGE * np.diag(np.arange(terms.shape[1]) > 0)
        odds = logit(found.clip(1 - SUREST, SUREST))
        slopes = np.linalg.solve(terms.T @ terms + penalty, terms.T @ odds)
        return cls(slopes, (1000 * own.round(3)).round().astype(np.uint16))
