"""Marking thirty hand-ins, from the pasted text to the table, against fitting their thirty sets.

python benchmarks/marking.py
"""

from dataclasses import replace

from common import median_seconds, print_table

import linklab
from linklab.teaching.assignment import Assignment, Brief
from linklab.teaching.collecting import collect_handins
from linklab.teaching.handin import HandIn, handin_code
from linklab.teaching.marking import Marker, marks_table
from linklab.teaching.rehearsal import random_pairs
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.workspace import Change, Workspace

STUDENTS, ANSWERS = 30, 10


def compare(data: str, method: str) -> list[str]:
    work = Workspace(linklab.load_dataset(data))
    work.apply(Configure({"method": method}))
    assignment = Assignment.of(work, Brief("Benchmark", "Find them.", "class", 0.9, ANSWERS))
    start, truth = assignment.start, assignment.marking_truth()
    states = [
        replace(start, guidance=start.guidance.with_answers(random_pairs(truth, ANSWERS, seed)))
        for seed in range(STUDENTS)
    ]
    codes = [handin_code(assignment, HandIn(str(n), state)) for n, state in enumerate(states)]
    text = "\n".join(f"https://example.org/learn?handin={code}" for code in codes).encode()

    def mark() -> None:
        marker = Marker(assignment.dataset, truth, assignment.brief)
        marks, _ = marker.mark_all(collect_handins([("form", text)], assignment).handins)
        assert len(marks_table(marks)) == STUDENTS

    def fit() -> None:
        """In one workspace, so that Automatic starts warm here too."""
        workspace = assignment.workspace()
        for state in states:
            workspace.apply(Change(state))
            assert workspace.analyse().fit

    marking, fitting = median_seconds(mark, 5), median_seconds(fit, 5)
    return [
        data,
        method,
        f"{1000 * marking:,.0f}",
        f"{1000 * fitting:,.0f}",
        f"{marking / fitting:.1f}×",
    ]


if __name__ == "__main__":
    cases = [("iris", "auto"), ("iris", "mpck"), ("iris", "cop"), ("digits", "auto")]
    header = ["data", "method", "marking, ms", "thirty fits, ms", "ratio"]
    print_table(header, (compare(*case) for case in cases))
