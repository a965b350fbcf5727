"""Files of pairs (a,b,kind), groups (row,group,about,where,parent) and preferences (more,less,margin)."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar
from unicodedata import normalize

import numpy as np
import pandas as pd

from linklab.data.cells.values import Numbers, folded, levels
from linklab.data.dataset import Dataset, find_column
from linklab.errors import InputError
from linklab.files.columns import SPACE
from linklab.files.decoding import OTHER_ENCODING
from linklab.files.delimited.writing import csv_text, unguarded
from linklab.files.layout.header_line import MOST_TITLE_ROWS
from linklab.files.readers import read_grid
from linklab.files.tables import read_bytes
from linklab.guidance.answers import Example, Pair
from linklab.guidance.groups import (
    NONE_OF_THESE,
    Complete,
    Definition,
    GroupItem,
    Listed,
    Misfits,
    Within,
    tidy_name,
)
from linklab.guidance.pairset import Kind
from linklab.guidance.preferences import Preference, checked_preference
from linklab.limits import check_limit
from linklab.wording import listed, plural

_MUST = "must mustlink ml same samegroup together 1 +1 1.0 yes true"
_CANNOT = "cannot cannotlink cantlink cl different differentgroups diff apart -1 -1.0 no false"
KINDS: dict[str, Kind] = {
    **dict.fromkeys(_MUST.split(), "must"),
    **dict.fromkeys(_CANNOT.split(), "cannot"),
}
MARGINS = {"": "clearly", "alittle": "little", "equal": "same", "aboutthesame": "same"}

ALL_MY_GROUPS = "all my groups"
GROUP_COLUMNS = ("about", "where", "parent", folded(ALL_MY_GROUPS))
# As a codebook calls them.
OTHER_NAMES = {"name": "group", "theme": "group", "description": "about", "condition": "where"}
BAD_LINES_EXPLAINED = 5

Item = TypeVar("Item")


class Imported(NamedTuple, Generic[Item]):
    items: list[Item]
    bad_lines: list[InputError]
    notes: list[str]
    places: dict[Item, str]
    """Where each item first stands, such as "line 3"."""


def read_pairs(content: bytes, dataset: Dataset) -> Imported[Pair]:
    def parse(a: str, b: str, kind: str) -> list[Pair]:
        word = re.sub(r"(?<=[a-z])[-_'’]", "", folded(kind).replace("−", "-").replace(",", "."))
        if word not in KINDS:
            raise InputError(f"“{kind}” is not a kind of pair: write must or cannot.")
        first, second = dataset.find_row(a), dataset.find_row(b)
        if first == second:
            raise InputError(f"Row “{a}” is paired with itself.")
        return [Pair.of(first, second, KINDS[word])]

    return _read(content, ("a", "b", "kind"), parse)


def read_preferences(content: bytes, dataset: Dataset) -> Imported[Preference]:
    def parse(more: str, less: str, margin: str) -> list[Preference]:
        numbers = Numbers(pd.Series([margin], dtype="str"))
        word = folded(margin).removesuffix("more")
        # No margin is above 1, so a comma in one is never a thousands separator.
        value = float(numbers.values("," if "," in margin else ".")[0])
        names = (find_column(dataset.attributes.names, name) for name in (more, less))
        preference = Preference(
            next(names), next(names), MARGINS.get(word, word) if np.isnan(value) else value
        )
        try:
            checked_preference(preference, dataset.attributes)
        except InputError as error:
            raise InputError(f"This cannot be used: {error}.") from None
        return [preference]

    return _read(content, ("more", "less", "margin"), parse)


def pairs_text(pairs: Sequence[Pair], dataset: Dataset) -> str:
    rows = [(dataset.row_name(a), dataset.row_name(b), kind) for a, b, kind in pairs]
    return csv_text(pd.DataFrame(rows, columns=["a", "b", "kind"], dtype="str"))


def preferences_text(preferences: Sequence[Preference]) -> str:
    rows = [(more, less, str(margin)) for more, less, margin in preferences]
    return csv_text(pd.DataFrame(rows, columns=["more", "less", "margin"], dtype="str"))


def read_groups(content: bytes, dataset: Dataset) -> Imported[GroupItem | Within]:
    """A line without a row defines a group, and so does one with `about` or `where`."""
    group_of: dict[tuple[int, str], str] = {}
    parent_of: dict[str, set[str]] = {}
    sizes: Counter[str] = Counter()

    def parse(row_name: str, group: str, *cells: str) -> list[GroupItem | Within]:
        line = _Further(*cells)
        group, parent = (" ".join(normalize("NFC", name).split()) for name in (group, line.parent))
        if not group:
            raise InputError(f"Row “{row_name}” has no group. Name one, or delete the line.")
        items = _defined(tidy_name(group), line, has_row=bool(row_name))
        if row_name:
            row = dataset.find_row(row_name)
            for level, name in ((parent, group), ("", parent))[: 1 + bool(parent)]:
                other = group_of.setdefault((row, level.casefold()), name)
                if other.casefold() != name.casefold():
                    raise InputError(f"Row “{row_name}” is in two groups, “{other}” and “{name}”.")
            items.append(Example(row, tidy_name(group)))
        parent_of.setdefault(group.casefold(), set()).add(parent)
        sizes[parent] += line.n_rows or 0
        return [Within(parent, item) if parent else item for item in items]

    def with_share(each: GroupItem | Within, parent: str = "") -> Any:
        """Until all lines are read, only the count is known."""
        if isinstance(each, Within):
            return Within(each.parent, with_share(each.item, each.parent))
        if isinstance(each, Misfits):
            return each._replace(share=each.share / sizes[parent])
        return each

    further = (*GROUP_COLUMNS, "keywords", "count", "quotes")
    imported = _read(content, ("row", "group"), parse, further)
    _check_parents(parent_of)
    return imported._replace(items=[with_share(each) for each in imported.items])


class _Further(NamedTuple):
    """The cells of a line of a groups file, after its row and its group."""

    about: str
    where: str
    parent: str
    all_my_groups: str
    keywords: str
    size: str
    quotes: str

    @property
    def n_rows(self) -> int | None:
        """Only a codebook that LinkLab wrote has counts."""
        found = re.fullmatch(r"([0-9]{1,9})([.,]0)?", self.size)
        return int(found[1]) if found else None


def _defined(name: str, line: _Further, *, has_row: bool) -> list[GroupItem]:
    if (answer := folded(line.all_my_groups)) not in ("", "yes", "no", "true", "false"):
        raise InputError(f"Under “{ALL_MY_GROUPS}”, write yes or no, not “{line.all_my_groups}”.")
    items: list[GroupItem] = [Complete()] if answer in ("yes", "true") else []
    quotes = tuple(filter(None, map(str.strip, line.quotes.splitlines())))
    if name == NONE_OF_THESE:
        if line.n_rows and not has_row:
            items.append(Misfits(quotes, line.n_rows))
    elif line.n_rows and not (has_row or line.where) and (line.keywords or quotes):
        items += [
            Definition.of(name, line.about),
            Listed(name, line.about or line.keywords, quotes, line.n_rows),
        ]
    elif line.about or line.where:
        items.append(Definition.of(name, line.about, line.where))
    elif line.keywords:  # she wrote these herself, and they are all that says what the theme is
        items.append(Definition.of(name, line.keywords))
    # A codebook also lists clusters that are no themes.
    elif not (has_row or re.fullmatch(r"(Cluster|Part) \d+", name)):
        items.append(Definition.of(name))
    return items


def _check_parents(parent_of: dict[str, set[str]]) -> None:
    """By folded name. An empty parent stands for the top level."""
    for start in sorted(set().union(*parent_of.values()) - {""}):
        chain = [start]
        while "" not in (above := parent_of.get(chain[-1].casefold(), {""})):
            chain.append(min(above))
            if chain[-1].casefold() in map(str.casefold, chain[:-1]):
                names = " in ".join(f"“{name}”" for name in chain)
                raise InputError(
                    f"The parents go round in a circle: {names}. Leave one of them empty."
                )
        if len(chain) > 1:
            raise InputError(
                f"“{start}” is inside “{chain[1]}”, so it cannot be a parent too: groups have two levels."
            )


def groups_text(items: Sequence[GroupItem | Within], dataset: Dataset) -> str:
    """Of the further columns, only those that are needed."""
    placed = [each if isinstance(each, Within) else Within("", each) for each in items]
    complete = {parent for parent, item in placed if isinstance(item, Complete)}
    rows = []
    for parent, item in placed:
        level = parent, "yes" if parent in complete else ""
        if isinstance(item, Example):
            rows.append((dataset.row_name(item.row), item.group, "", "", *level))
        elif isinstance(item, Definition):
            rows.append(("", item.name, item.about or "", item.where or "", *level))
    further = [*GROUP_COLUMNS[:-1], ALL_MY_GROUPS]
    frame = pd.DataFrame(rows, columns=["row", "group", *further], dtype="str")
    return csv_text(frame.drop(columns=[name for name in further if (frame[name] == "").all()]))


def examples_in_column(dataset: Dataset, column: str) -> Imported[Example]:
    """Each filled cell of a column names its row's group."""
    codes, names = levels(dataset.table.text(column))
    if not names:
        raise InputError(f"“{column}” is empty, so it names no group.", columns=[column])
    names = [" ".join(name.split()) for name in names]
    examples = [Example(row, names[codes[row]]) for row in np.flatnonzero(codes >= 0).tolist()]
    return Imported(examples, [], [], {each: dataset.table.place(each.row) for each in examples})


def read_whole(
    read: Callable[[bytes, Dataset], Imported[Item]], path: str | os.PathLike[str], dataset: Dataset
) -> Imported[Item]:
    """The caller cannot be asked about bad lines, so any of them refuses the file."""
    content = read_bytes(path)
    try:
        items, bad_lines, notes, places = read(content, dataset)
    except InputError as error:
        error.problem = f"{path}: {error.problem}"
        raise
    refuse_bad_lines(str(path), bad_lines)
    name = Path(path).name
    places = {item: f"{place} of {name}" for item, place in places.items()}
    return Imported(items, [], [f"{name}: {note}" for note in notes], places)


def refuse_bad_lines(file: str, bad_lines: Sequence[InputError]) -> None:
    if not bad_lines:
        return
    lines = [line for error in bad_lines for line in error.lines]
    problems = [error.problem for error in bad_lines[:BAD_LINES_EXPLAINED]]
    if others := lines[BAD_LINES_EXPLAINED:]:
        problems.append(f"Also bad: {plural('line', len(others))} {listed(others, most=50)}.")
    raise InputError(f"{file}: {' '.join(problems)}", lines=lines)


def _read(
    content: bytes,
    header: tuple[str, ...],
    parse: Callable[..., list[Item]],
    further: tuple[str, ...] = (),
) -> Imported[Item]:
    """Only a header can name `further` columns. With one of them, the first column may be missing."""
    check_limit("bytes in a file", len(content))
    grid = read_grid(content)
    if next(grid.rows(), None) is None:
        raise InputError(f"The file is empty. It should have the columns {','.join(header)}.")

    def rows() -> Iterator[tuple[int, list[str]]]:
        return (
            (line, [unguarded(cell.strip(SPACE)) for cell in cells]) for line, cells in grid.rows()
        )

    start, positions = 0, [*range(len(header)), *[-1] * len(further)]
    for index, (_, cells) in enumerate(islice(rows(), MOST_TITLE_ROWS)):
        names = [folded(cell) for cell in cells]
        if further:
            names = [
                name if OTHER_NAMES.get(name) in names else OTHER_NAMES.get(name, name)
                for name in names
            ]
        is_list = further and set(names) - {""} == {"group"}
        if set(header[1:] if is_list or set(further) & set(names) else header) <= set(names):
            start = index + 1
            positions = [names.index(name) if name in names else -1 for name in header + further]
            break
    # The encoding option is the table's, and this file may have another.
    notes = [note.replace(OTHER_ENCODING, "save it again as UTF-8") for note in grid.notes]
    result: Imported[Item] = Imported([], [], notes, {})
    for count, (line, cells) in enumerate(islice(rows(), start, None), 1):
        check_limit("pairs", count, "Use fewer lines.")
        if cells[0].startswith(("#", "```")) and not any(cells[1:]):
            continue
        try:
            if len(cells) <= max(positions[: len(header)]) or (
                not start and any(cells[len(header) :])
            ):
                raise InputError(f"It should have {len(header)} cells: {', '.join(header)}.")
            for item in parse(*(cells[at] if 0 <= at < len(cells) else "" for at in positions)):
                result.items.append(item)
                result.places.setdefault(item, f"line {line}")
        except InputError as error:
            problem = f"Line {line}: {error.problem}"
            if count == 1 and not start:
                problem += f" A header reads {','.join(header)}."
            result.bad_lines.append(InputError(problem, lines=[line]))
    return result
