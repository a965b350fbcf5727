"""Assignments and hand-ins, as a teacher and her students would make them."""

from dataclasses import replace

import linklab
from linklab.guidance.answers import Pair
from linklab.teaching.assignment import Assignment, Brief
from linklab.teaching.collecting import collect_handins
from linklab.teaching.handin import HandIn, handin_code
from linklab.teaching.marking import Marker
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.workspace import Workspace

# On corners: along the bottom, along the top, and top from bottom.
RIGHT = [Pair(0, 3, "must"), Pair(2, 5, "must"), Pair(0, 5, "cannot")]
WRONG = [Pair(0, 5, "must"), Pair(0, 3, "cannot")]
BRIEF = Brief("Halves", "Part top from bottom.", "class", 0.95, 4)


def corners(method="mpck", **changes):
    work = Workspace(linklab.load_dataset("corners"))
    work.apply(Configure({"method": method, "k": 2}))
    return Assignment.of(work, replace(BRIEF, **changes))


def own_corners(folder, **changes):
    """The same rows as a file of the teacher's, whose labels are words that can be searched for."""
    frame = linklab.load_dataset("corners").table.frame
    frame["class"] = frame["class"].map({"A": "cellar", "B": "attic"})
    frame.to_csv(folder / "own.csv", index=False)
    work = Workspace(linklab.read_table(folder / "own.csv", roles={"class": "label"}))
    work.apply(Configure({"method": "mpck", "k": 2, "scaling": "none"}))
    return Assignment.of(work, replace(BRIEF, **changes))


def link(assignment, name, answers, lessons=(), **settings):
    """It passes over the terms, as a student with an editor could."""
    start = assignment.start
    state = replace(
        start,
        guidance=start.guidance.with_answers(answers),
        settings=replace(start.settings, **settings),
    )
    code = handin_code(assignment, HandIn(name, state, lessons))
    return f"https://example.org/learn?handin={code}"


def marked(assignment, *lines):
    pile = collect_handins([("form", "\n".join(lines).encode())], assignment)
    marker = Marker(assignment.dataset, assignment.marking_truth(), assignment.brief)
    marks, failures = marker.mark_all(pile.handins)
    return marks, pile.notes + failures
