"""The next question for a workspace, and what to show with it."""

import numpy as np

from linklab.arrays import Floats, safe_ratio
from linklab.data.table import as_text
from linklab.pairs.checks import as_pairs, stacked_pairs
from linklab.workspace.analysis import Analysis
from linklab.workspace.cache import Key
from linklab.workspace.shown import Shown

COLUMNS_COMPARED = 30
# In standard deviations: two rows differ notably in a column from here on.
NOTABLE_GAP = 1.0
RECENT_ANSWERS = 20
SETTLED_ANSWERS, SETTLED_SHARE = 8, 0.01

VARIANCES = Key[Floats]()


def next_question(analysis: Analysis) -> tuple[int, int] | None:
    from linklab.auto.questions import best_pairs, memberships_by_distance

    memberships = analysis.fit.memberships
    if memberships is None:
        memberships = memberships_by_distance(analysis.space, analysis.fit.labels)
    guidance, n_rows = analysis.guidance, len(analysis.dataset)
    pairs, same = stacked_pairs(*guidance.links, n_rows)
    skipped = as_pairs(guidance.skipped, n_rows, "skipped")
    found = best_pairs(memberships, analysis.settings.k, pairs, same, skipped, n=1)
    return found[0] if found else None


def comparison(analysis: Analysis, a: int, b: int) -> list[tuple[str, str, str, bool]]:
    """(column, a's value, b's value, whether they differ notably), the largest differences first."""
    dataset = analysis.dataset
    if dataset.pictures is not None:
        return []
    total = dataset.attributes.total
    variances = analysis.cache.recall(
        VARIANCES, dataset.fingerprint, lambda: total(dataset.X.var(axis=0))
    )
    gaps = np.sqrt(safe_ratio(total((dataset.X[a] - dataset.X[b]) ** 2), variances))
    shown = [(name, False) for name, role in dataset.schema.roles.items() if role == "shown"][:1]
    largest = np.argsort(-gaps, kind="stable")[: COLUMNS_COMPARED - len(shown)]
    shown += [(dataset.attributes.names[j], bool(gaps[j] >= NOTABLE_GAP)) for j in largest]
    cells = {name: as_text(dataset.table.frame[name].iloc[[a, b]]).tolist() for name, _ in shown}
    return [(name, cells[name][0], cells[name][1], differs) for name, differs in shown]


def movement(shown: Shown) -> tuple[list[int], bool]:
    """The rows that each recent answer moved, and whether the clustering has settled."""
    if shown.labels is None:
        return [], False
    recent = range(len(shown.pairs) - RECENT_ANSWERS + 1, len(shown.pairs) + 1)
    moved = [shown.movements[n] for n in recent if n in shown.movements]
    # The row that was asked about may well move, which says nothing about the rest.
    calm = max(moved[-SETTLED_ANSWERS:], default=0) <= max(1, SETTLED_SHARE * len(shown.labels))
    return moved, len(moved) >= SETTLED_ANSWERS and calm
