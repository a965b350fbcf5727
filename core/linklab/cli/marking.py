"""`linklab mark`: the Mark tab's table, from files and links."""

import sys
from argparse import Namespace
from pathlib import Path

from linklab.cli.output import check_not_an_input, is_excel_name, write
from linklab.errors import InputError
from linklab.files.delimited.writing import csv_blocks
from linklab.files.tables import read_bytes
from linklab.teaching.assignment import Assignment
from linklab.teaching.collecting import NamedFile, collect_handins
from linklab.teaching.formats import ASSIGNMENT_LINK, open_assignment
from linklab.teaching.marking import Marker, marks_table
from linklab.teaching.ready import READY, ready_assignment


def mark(arguments: Namespace) -> None:
    if is_excel_name(arguments.out):
        raise InputError("Marks are written as CSV. Give --out a .csv name.")
    assignment = _assignment(arguments.assignment, arguments.out)
    marker = Marker(assignment.dataset, assignment.marking_truth(), assignment.brief)
    sources, unread = _sources(arguments.handins, arguments.out)
    pile = collect_handins(sources, assignment)
    marks, failures = marker.mark_all(pile.handins)
    for note in *unread, *pile.notes, *failures:
        print("note:", note, file=sys.stderr)
    if not marks:
        raise InputError("There is no hand-in for this assignment to mark.")
    superseded = pile.superseded({each.handin.name for each in marks}, {})
    write(csv_blocks(marks_table(marks, superseded)), arguments.out)


def _assignment(given: str, out: str | None) -> Assignment:
    if ASSIGNMENT_LINK.search(given):
        return open_assignment(given.encode())
    if given in READY and not Path(given).is_file():
        return ready_assignment(given)
    check_not_an_input(out, [given])
    return open_assignment(read_bytes(given))


def _sources(given: list[str], out: str | None) -> tuple[list[NamedFile], list[str]]:
    """And a note for each file that cannot be read."""
    sources, notes, paths = [], [], []
    for number, each in enumerate(given, 1):
        if "handin=" in each or "://" in each:
            sources.append((f"Link {number}", each.encode()))
        elif Path(each).is_dir():
            paths += sorted(path for path in Path(each).rglob("[!.]*") if path.is_file())
        else:
            paths.append(Path(each))
    check_not_an_input(out, paths)
    for path in paths:
        try:
            sources.append((str(path), read_bytes(path)))
        except InputError as error:
            notes.append(f"{path}: {error.problem}")
        except OSError as error:
            notes.append(f"{path}: {error.strerror}.")
    return sources, notes
