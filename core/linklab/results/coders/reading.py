"""A coding that comes back as a file: the filled sheet, a groups file, or saved work."""

import math
import re
from itertools import islice
from typing import NamedTuple

from linklab.data.cells.values import folded
from linklab.data.dataset import Dataset
from linklab.data.table import cell_as_text
from linklab.errors import InputError
from linklab.files.decoding import OTHER_ENCODING
from linklab.files.delimited.writing import unguarded
from linklab.files.grid import Row
from linklab.files.layout.header_line import MOST_TITLE_ROWS
from linklab.files.readers import read_grid
from linklab.limits import check_limit
from linklab.results.coders.codings import Coding, add_answer, coding_in_work
from linklab.results.coders.sample import GROUP, PICTURE, ROW, heading
from linklab.wording import count
from linklab.workspace.storage.workspace_file import is_workspace_name, open_workspace

ROWS_CHECKED = 50
# A spreadsheet rewrites dates, so those prove nothing.
ROLES_CHECKED = "number", "log", "category", "text"


class Header(NamedTuple):
    n_lines: int
    names: list[str]
    """Folded."""
    row: int
    group: int


def coding_in_file(name: str, content: bytes, dataset: Dataset) -> Coding:
    """An empty group is no answer. A part of a group counts as that group."""
    check_limit("bytes in a file", len(content))
    if is_workspace_name(name):
        work = open_workspace(content)
        return coding_in_work(work.guidance, work.dataset, dataset)
    grid, whole = read_grid(content), dataset.whole
    header = _header(list(islice(grid.rows(), MOST_TITLE_ROWS)), whole)
    coding = Coding(notes=[n.replace(OTHER_ENCODING, "save it again as UTF-8") for n in grid.notes])
    n_empty, checked = 0, dict[int, list[str]]()
    for line, cells in islice(grid.rows(), header.n_lines, None):
        cells = [unguarded(cell.strip()) for cell in cells] + [""] * len(header.names)
        row, group = cells[header.row], cells[header.group]
        if "parent" in header.names:
            group = cells[header.names.index("parent")] or group
        if not row:  # it defines a group, or is a remark
            continue
        if not group:
            n_empty += 1
            continue
        try:
            position = _position(whole, row, by_number=header.names[header.row] == PICTURE)
            add_answer(coding, position, group, f"“{row}”")
        except InputError as error:
            coding.bad_lines.append(InputError(f"Line {line}: {error.problem}", lines=[line]))
            continue
        if len(checked) < ROWS_CHECKED:
            checked[position] = cells
    if not coding.groups:
        if coding.bad_lines:
            raise InputError(f"No line could be used. {coding.bad_lines[0].problem}")
        raise InputError(f"No row has a group yet. Fill in the column “{GROUP}”, and save it.")
    _check_cells(whole, header, checked)
    if n_empty:
        coding.notes.append(f"The sheet leaves {count(n_empty, 'row')} without a group.")
    return coding


def _header(top: list[Row], whole: Dataset) -> Header:
    row_names = [ROW, folded(whole.column_with("id") or ROW)]
    if whole.table.pictures is not None:
        row_names.insert(0, PICTURE)
    for index, (_, cells) in enumerate(top):
        names = [folded(cell) for cell in cells]
        rows = [names.index(name) for name in row_names if name in names]
        groups = [names.index(name) for name in (GROUP, "theme", "name") if name in names]
        if rows and (groups or len(names) == 2):
            return Header(index + 1, names, rows[0], groups[0] if groups else 1 - rows[0])
    if top and all(len(cells) == 2 for _, cells in top):  # a groups file needs no header
        return Header(0, [ROW, GROUP], 0, 1)
    raise InputError(
        f"It needs the columns “{row_names[0]}” and “{GROUP}”, as the sample's sheet has them. "
        "Write those names above the two columns."
    )


def _position(whole: Dataset, name: str, *, by_number: bool) -> int:
    if not by_number:
        return whole.find_row(name)
    found = re.fullmatch(r"(\d{1,9})(\.0|\.png)?", name)
    if not (found and 1 <= int(found[1]) <= len(whole)):
        raise InputError(f"There is no picture “{name}”: they run from 1 to {len(whole):,}.")
    return int(found[1]) - 1


def _check_cells(whole: Dataset, header: Header, lines: dict[int, list[str]]) -> None:
    """Row numbers fit any table, so the sheet's other cells must show that it is of this one."""
    are_alike = []
    for column, role in whole.schema.roles.items():
        if role in ROLES_CHECKED and (name := folded(heading(column))) in header.names:
            own, at = whole.table.frame[column].array, header.names.index(name)
            are_alike += [_alike(cell_as_text(own[row]), cells[at]) for row, cells in lines.items()]
    if sum(are_alike) < len(are_alike) / 2:
        raise InputError(
            f"Its cells are not those of these rows of “{whole.table.title}”. It is of another "
            "table, or only some of its columns were sorted. If it is right all the same, delete "
            f"all its columns but “{ROW}” and “{GROUP}”."
        )


def _alike(own: str, theirs: str) -> bool:
    """Forgives a spreadsheet's rounding and decimal comma, and letters that an encoding has lost."""
    try:
        first, second = (float(cell.replace(",", ".")) for cell in (own, theirs))
    except ValueError:
        return re.findall("[a-z0-9]", own.lower()) == re.findall("[a-z0-9]", theirs.lower())
    return math.isclose(first, second, rel_tol=0.01, abs_tol=0.005)
