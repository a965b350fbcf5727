"""What the answers imply, whatever their form: rows that must-links join are examples of one group."""

from dataclasses import replace

import numpy as np

from linklab.auto.evidence import Evidence, Examples
from linklab.guidance.linked_sets import LinkedSets

# Sets count as groups once so many must-links have made them, if they hold most of the linked rows.
# Otherwise they are chance meetings of scattered pairs.
FOUNDING_LINKS = 4


def implied(evidence: Evidence, k: int | None) -> Evidence:
    """The same knowledge, with as much of it as examples as can be. A group that pairs found has no name."""
    edits = evidence.edits
    if not len(evidence.pairs) or edits.accepted is not None or len(edits.facts.rows):
        return evidence
    given = evidence.examples
    sets = LinkedSets(given.by_group(), evidence.pairs, evidence.same, k)
    if not sets.are_consistent:
        return evidence
    groups = [sets.rows[key] for key in sets.distinct]
    n_rows = sum(map(len, groups))
    if n_rows - len(groups) < FOUNDING_LINKS or 2 * n_rows < sum(map(len, sets.rows.values())):
        groups = groups[: given.n_groups]
    rows = np.array([row for each in groups for row in each], dtype=np.int64)
    confirmed = np.append(given.rows[given.confirmed], evidence.pairs[evidence.confirmed_pairs])
    of_row = np.repeat(np.arange(len(groups)), [len(each) for each in groups])
    return replace(
        evidence.with_pairs(np.isin(evidence.pairs, rows).sum(axis=1) < 2),
        names=evidence.names + [None] * (len(groups) - given.n_groups),
        examples=Examples(rows, of_row, np.isin(rows, confirmed)),
    )
