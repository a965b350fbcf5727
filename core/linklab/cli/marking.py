"""`linklab mark`: the Mark tab's table, from files and links."""

import sys
from argparse import Namespace
from pathlib import Path

from linklab.cli.output import check_not_an_input, is_excel_name, write
from linklab.errors import InputError
from linklab.files.delimited.writing import csv_blocks
from linklab.files.tables import read_bytes
from linklab.teaching.assignment import Assignment
from linklab.teaching.collecting import Entry, handin_entries
from linklab.teaching.formats import ASSIGNMENT_LINK, open_assignment
from linklab.teaching.marksheet import Choices, Marksheet
from linklab.teaching.ready import READY, ready_assignment


def mark(arguments: Namespace) -> None:
    if is_excel_name(arguments.out):
        raise InputError("Marks are written as CSV. Give --out a .csv name.")
    assignment = _assignment(arguments.assignment, arguments.out)
    sheet = Marksheet(assignment)
    sheet.update(_entries(arguments.handins, arguments.out), Choices())
    for note in sheet.notes:
        print("note:", note, file=sys.stderr)
    if not sheet.marks:
        raise InputError("There is no hand-in for this assignment to mark.")
    write(csv_blocks(sheet.table()), arguments.out)


def _assignment(given: str, out: str | None) -> Assignment:
    if ASSIGNMENT_LINK.search(given):
        return open_assignment(given.encode())
    if given in READY and not Path(given).is_file():
        return ready_assignment(given)
    check_not_an_input(out, [given])
    return open_assignment(read_bytes(given))


def _entries(given: list[str], out: str | None) -> list[Entry]:
    """In the order given, and a folder's files by name."""
    entries = []
    for number, each in enumerate(given, 1):
        if "handin=" in each or "://" in each:
            entries += handin_entries([(f"Link {number}", each.encode())])
            continue
        paths = [Path(each)]
        if Path(each).is_dir():
            paths = sorted(path for path in Path(each).rglob("[!.]*") if path.is_file())
        check_not_an_input(out, paths)
        for path in paths:
            entries += _in_file(path)
    return entries


def _in_file(path: Path) -> list[Entry]:
    try:
        content = read_bytes(path)
    except InputError as error:
        return [Entry(str(path), "", problem=error.problem)]
    except OSError as error:
        return [Entry(str(path), "", problem=f"{error.strerror}.")]
    return handin_entries([(str(path), content)])
