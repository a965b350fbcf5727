"""How well a measure of a set of pairs foretells the set's true gain."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata

MEASURES = ("informativeness", "coherence", "forecast")
# A set helps or hurts if it changes the ARI by more than this.
CLEAR_CHANGE = 0.02


def rank_correlation(measure: ArrayLike, gain: ArrayLike) -> float:
    """Spearman's. NaN if the gain never varies; a measure that never varies tells nothing, and gets 0."""
    # Rounding, or the order of a sum would rank equal results.
    ranks = [rankdata(np.round(np.asarray(each, dtype=float), 12)) for each in (measure, gain)]
    if len(ranks[1]) < 2 or np.ptp(ranks[1]) == 0:
        return np.nan
    if np.ptp(ranks[0]) == 0:
        return 0.0
    return float(np.corrcoef(ranks[0], ranks[1])[0, 1])


def auc(measure: ArrayLike, gain: ArrayLike) -> float:
    """The chance that a set that helped scores above one that hurt. NaN without both kinds."""
    values, gains = np.asarray(measure, dtype=float), np.asarray(gain, dtype=float)
    helped, hurt = values[gains > CLEAR_CHANGE], values[gains < -CLEAR_CHANGE]
    if not (len(helped) and len(hurt)):
        return np.nan
    rank_sum = rankdata(np.concatenate([helped, hurt]))[: len(helped)].sum()
    return float((rank_sum - len(helped) * (len(helped) + 1) / 2) / (len(helped) * len(hurt)))
