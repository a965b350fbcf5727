"""How many clusters the pairs suggest, where she has not said."""

import math

from scipy.special import betaln, logsumexp

from linklab.arrays import Bools, Ints
from linklab.auto.prepare.counting import COUNTS
from linklab.auto.prepare.prepared import Prepared

# In log odds, for twice or half the number that the table suggests by itself.
DOUBLING = 1.5
# Beforehand, as if so many answers had agreed with the clusters for each one that had not.
AGREEING = 8.0
# The search turns back from a number that is this far behind, in log odds.
BEHIND = 2.0


def likeliest_count(prepared: Prepared, pairs: Ints, same: Bools) -> int:
    """The one whose clusterings tell the answers best."""
    natural = prepared.natural_k
    if not len(pairs):
        return natural
    nodes = prepared.rows.nearest[pairs, 0]

    def merit_of(k: int) -> float:
        labels = prepared.variants(k)[:, nodes]
        together = labels[..., 0] == labels[..., 1]
        fit = sum(
            betaln(AGREEING + (side & agrees).sum(axis=1), 1 + (side & ~agrees).sum(axis=1))
            for side, agrees in ((together, same), (~together, ~same))
        )
        return float(
            logsumexp(fit) - math.log(len(labels)) - DOUBLING * abs(math.log2(k / natural))
        )

    merits = {natural: merit_of(natural)}
    more = [k for k in COUNTS if natural < k <= len(prepared.nodes) // 2]
    for counts in more, [k for k in COUNTS[::-1] if k < natural]:
        for k in counts:
            merits[k] = merit_of(k)
            if merits[k] < max(merits.values()) - BEHIND:
                break
    return max(merits, key=merits.__getitem__)
