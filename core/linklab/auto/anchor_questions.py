"""Pair questions for many clusters: a well-chosen row, against the anchors that it is likeliest to join."""

from collections.abc import Iterator

import numpy as np

from linklab.arrays import Ints
from linklab.auto.anchors import Part, alike_anchors, find_anchors, likeness
from linklab.auto.evidence import Evidence
from linklab.auto.row_questions import best_rows
from linklab.auto.views import ModelView

# Two anchors that are this alike are asked about, since they may be one.
SUSPECT = 0.25


def anchor_questions(
    view: ModelView, guidance: Evidence, k: int | None, skipped: Ints
) -> Iterator[tuple[int, int]]:
    """The best first. Some may be settled or skipped already."""
    found = find_anchors(guidance, k, view.describe)
    if found is None:
        return
    anchors = found.anchors
    if len(found.open) <= len(anchors):  # or they are scattered pairs, and not unfinished questions
        for part in found.open:
            if not np.isin(part.rows, skipped).any():
                yield from _against_likeliest(view, part, anchors)
    for alike, first, second in alike_anchors(anchors):
        if alike < SUSPECT:
            break
        yield _typical_rows(view, anchors[first], anchors[second])
    known = np.union1d(guidance.examples.rows, guidance.pairs)
    for row in best_rows(view, known, np.setdiff1d(skipped, known)):
        part = Part([row], {row}, set(), view.describe(np.array([row]))[0])
        if anchors:
            yield from _against_likeliest(view, part, anchors)
        else:
            anchors = [part]


def _against_likeliest(
    view: ModelView, part: Part, anchors: list[Part]
) -> Iterator[tuple[int, int]]:
    possible = [anchor for anchor in anchors if part.may_join(anchor)]
    if possible:
        own = view.memberships[part.rows].mean(axis=0)
        shared = np.array([view.memberships[each.rows].mean(axis=0) @ own for each in possible])
        best = (np.log(shared + 1e-9) + likeness([part], possible)[0]).argmax()
        yield _typical_rows(view, part, possible[best])


def _typical_rows(view: ModelView, part: Part, other: Part) -> tuple[int, int]:
    """The most typical row of each, which a person can best compare."""
    a, b = (
        each.rows[int((view.describe(np.array(each.rows)) @ each.total).argmax())]
        for each in (part, other)
    )
    return a, b
