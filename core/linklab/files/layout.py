"""Finding the table in a grid of cells: past any title, under its header, above any footer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from linklab.arrays import Ints
from linklab.data.table import Table, as_text
from linklab.data.values import NUMBER_GAPS, Numbers, is_gap, looks_like_date
from linklab.data.words import are_sentences
from linklab.errors import InputError, Remedy
from linklab.files.grids import SAMPLE_ROWS, Grid, Row
from linklab.files.one_column import ONE_COLUMN, text_table
from linklab.limits import check_limit, limit
from linklab.wording import listed, plural

MOST_TITLE_ROWS = 20
CHUNK_CELLS = 200_000
_TOTAL = re.compile(
    r"\s*((grand |sub-?)?totals?|sum|average|mean|median)( ?\(.*\))?:?\s*", re.IGNORECASE
)
SPACE = " \t\r\n\u00a0\u202f\u200b\u3000\ufeff"


def table_from(
    grid: Grid, title: str, header_row: int | None, short_rows: str, **about: Any
) -> Table:
    if is_one_column(grid):
        return text_table(grid.rows(), title, header_row, list(grid.notes), **about)
    layout = Layout(grid, title, header_row, short_rows)
    layout.check_size()
    lines, chunks = zip(*layout.chunks(), strict=True)
    return layout.table(np.concatenate(lines), chunks, **about)


def is_one_column(grid: Grid) -> bool:
    sample = islice(grid.rows(), SAMPLE_ROWS)
    return len({j for _, cells in sample for j, cell in enumerate(cells) if cell.strip()}) == 1


class Layout:
    """Where the table is, as told from the top of the grid."""

    def __init__(self, grid: Grid, title: str, header_row: int | None, short_rows: str) -> None:
        self.grid, self.title, self.short_rows = grid, title, short_rows
        sample = list(islice(grid.rows(), SAMPLE_ROWS))
        if not sample:
            raise InputError("The file is empty.")
        # UCI's .data files have no header.
        n_titles, self.has_header = _find_header(
            sample, header_row, title.lower().endswith(".data")
        )
        self.first_line, first = sample[n_titles]
        self.n_above = n_titles + self.has_header
        body = sample[self.n_above :]
        usual = (
            Counter(len(cells) for _, cells in body).most_common(1)[0][0] if body else len(first)
        )
        self.header = first if self.has_header else []
        if self.has_header and usual == len(first) + 1 and _has_row_names(body, usual):
            self.header = ["", *first]
        self.skipped = [line for line, _ in sample[:n_titles]]
        if self.has_header and _gives_units(body):
            self.skipped.append(body[0][0])
            self.n_above += 1
        self.width = len(self.header) or usual
        if self.width < 2:
            raise InputError(ONE_COLUMN)

    def check_size(self) -> None:
        most = min(limit("rows"), limit("cells") // self.width)
        if self.grid.most_rows > most:
            n_rows = sum(1 for _ in islice(self.grid.rows(), self.n_above, self.n_above + most + 1))
            check_limit("rows", n_rows)
            check_limit("cells", n_rows * self.width)

    def chunks(self) -> Iterator[tuple[Ints, list[Any]]]:
        """Some rows at a time: their line numbers, and an Arrow array for each column."""
        below = islice(self.grid.rows(), self.n_above, None)
        rows = _data_rows(below, self.header, self.width, self.short_rows, self.skipped)
        size = 1 + CHUNK_CELLS // self.width
        if not (chunk := list(islice(rows, size))):
            raise InputError(
                f"There is a header on line {self.first_line}, but no rows below it.",
                lines=[self.first_line],
            )
        while chunk:
            columns = zip(*(cells for _, cells in chunk), strict=True)
            lines = np.array([line for line, _ in chunk])
            yield lines, [pa.array(cells, pa.large_string()) for cells in columns]
            chunk = list(islice(rows, size))

    def table(self, lines: Ints, chunks: Sequence[list[Any]], **about: Any) -> Table:
        columns = (
            pd.Series(pa.chunked_array(parts), dtype="str").str.strip(SPACE)
            for parts in zip(*chunks, strict=True)
        )
        notes = self.notes()
        frame = tidy(list(zip(self.header or [""] * self.width, columns, strict=True)), notes)
        separator = self.grid.separator
        return Table(
            self.title, frame, lines, self.has_header, separator, notes=tuple(notes), **about
        )

    def notes(self) -> list[str]:
        """On the rows that have been read so far."""
        notes = list(self.grid.notes)
        if not self.has_header:
            notes.append(
                f"No header was found, so line {self.first_line} is the first row of data."
            )
        if self.skipped:
            notes.append(
                f"Left out {plural('line', len(self.skipped))} {listed(self.skipped)}: "
                "a title, units, a note, a total or the header again."
            )
        return notes


def tidy(columns: list[tuple[str, Any]], notes: list[str]) -> pd.DataFrame:
    """Drop blank columns that have no name, and give every other one a name of its own."""
    kept: dict[str, Any] = {}
    given = [" ".join(name.strip(SPACE).split()) for name, _ in columns]
    for name, (_, column) in zip(given, columns, strict=True):
        if not name and (column == "").all():
            continue
        wanted = unique = name or f"column {len(kept) + 1}"
        copy = 1
        while unique in kept or (unique != name and unique in given):
            copy += 1
            unique = f"{wanted} ({copy})"
        if name and unique != name:
            notes.append(f"A second column “{name}” is now called “{unique}”.")
        kept[unique] = column
    if len(kept) < 2 and not any(
        are_sentences(as_text(c.head(200)).tolist(), 2) for c in kept.values()
    ):
        raise InputError(ONE_COLUMN)
    return pd.DataFrame(kept, copy=False)


class _Cells(NamedTuple):
    """The top of a grid as a rectangle. A cell is a value (a number or a date), a word or a gap."""

    text: NDArray[Any]
    is_value: NDArray[np.bool_]
    is_word: NDArray[np.bool_]
    numeric: NDArray[np.bool_]
    """For each column, whether it has more values than words."""
    n_filled: NDArray[np.int_]
    substantial: NDArray[np.bool_]
    """For each row, whether it is too full to be a title."""


def _find_header(sample: list[Row], header_row: int | None, expect_none: bool) -> tuple[int, bool]:
    """How many rows are titles, and whether the next one is a header."""
    if header_row == 0:
        return 0, False
    if header_row is not None:
        return _index_of_line(sample, header_row), True
    cells = _classify(sample)
    if not cells.numeric.any():
        first = int(cells.substantial.argmax())
        return first, not expect_none and not _recurs_below(cells, first)

    # The surest sign of a header is a word on top of a column of numbers.
    first = _first_data_row(cells)
    header = _header_above(cells, first, sample)
    if header is not None:
        return header, True
    # A header can pass for data, when most of its names are numbers such as years.
    columns = cells.text[:, cells.numeric]
    if cells.is_word[first, cells.numeric].any() or _are_names(
        columns[first], columns[first + 1 :]
    ):
        return first, True
    return _start_without_header(cells, first), False


def _index_of_line(sample: list[Row], header_row: int) -> int:
    lines = [line for line, _ in sample]
    if header_row not in lines:
        raise InputError(
            f"Line {header_row} is blank or too far down to be the header.", lines=[header_row]
        )
    return lines.index(header_row)


def _classify(sample: list[Row]) -> _Cells:
    width = max(len(cells) for _, cells in sample)
    # A very wide table is judged on fewer rows, but on enough to get past the titles.
    sample = sample[: max(MOST_TITLE_ROWS + 10, CHUNK_CELLS // width)]
    flat = [cell for _, cells in sample for cell in cells + [""] * (width - len(cells))]
    text = pd.Series(flat, dtype="str").str.strip(SPACE)
    # The lower rows are clear of titles, so they show what each column holds.
    lower = slice(min(len(sample) // 2, MOST_TITLE_ROWS), None)
    is_number = Numbers(text).readable.reshape(-1, width)
    is_date = looks_like_date(text).reshape(-1, width)
    # A date above numbers is their name, so it is a value only in a column of dates.
    holds_dates = is_date[lower].sum(axis=0) >= is_number[lower].sum(axis=0)
    is_value = is_number | (is_date & holds_dates)
    is_word = ~is_value & ~is_gap(text, NUMBER_GAPS).reshape(-1, width)
    numeric = is_value[lower].sum(axis=0) > is_word[lower].sum(axis=0)

    cells = text.to_numpy().reshape(-1, width)
    n_filled = (cells != "").sum(axis=1)
    substantial = (n_filled > np.median(n_filled[lower]) / 2) & (n_filled > 1)
    return _Cells(cells, is_value, is_word, numeric, n_filled, substantial)


def _first_data_row(cells: _Cells) -> int:
    """The first full row with mostly values in the numeric columns, or 0 if none is near the top."""
    n_values = cells.is_value[:, cells.numeric].sum(axis=1)
    n_words = cells.is_word[:, cells.numeric].sum(axis=1)
    is_data = cells.substantial & (n_values > n_words)
    return int(is_data[: MOST_TITLE_ROWS + 1].argmax())


def _header_above(cells: _Cells, first_data: int, sample: list[Row]) -> int | None:
    """The fullest row with words over the numbers. Of equals the first, since units come second."""
    has_names = cells.is_word[:first_data, cells.numeric].any(axis=1)
    if not has_names.any():
        return None
    best = int(np.where(has_names, cells.n_filled[:first_data], 0).argmax())
    # A header that leaves most names blank still has as many separators as the data.
    as_wide_as_data = len(sample[best][1]) == len(sample[first_data][1])
    if cells.substantial[best] or as_wide_as_data:
        return best
    return None


def _start_without_header(cells: _Cells, first_data: int) -> int:
    """Titles have words. A sparse row of data that stands above must not be taken for one."""
    has_values = cells.is_value[:first_data, cells.numeric].any(axis=1)
    is_sparse_data = has_values & ~cells.is_word[:first_data].any(axis=1)
    if is_sparse_data.any():
        return int(is_sparse_data.argmax())
    return first_data


def _recurs_below(cells: _Cells, row: int) -> bool:
    """In a table of words only, this tells data from a header: a name is not among its values."""
    names = cells.text[row]
    recurs = ((cells.text[row + 1 :] == names) & (names != "")).any(axis=0)
    return bool(recurs.mean() > 0.5)


def _gives_units(body: list[Row]) -> bool:
    """Whether the first row has something like "cm" or "-" over most numbers, and nothing else."""
    rows = [cells for _, cells in body[:11] if len(cells) == len(body[0][1])]
    if len(rows) < 3:
        return False
    text = pd.Series([cell.strip(SPACE) for cells in rows for cell in cells], dtype="str")
    readable = Numbers(text).readable.reshape(len(rows), -1)
    numeric, first = readable[1:].mean(axis=0) > 0.5, text[: len(rows[0])]
    is_unit = (~is_gap(first, NUMBER_GAPS - {"-", "–"})) & ~readable[0]
    alone = not readable[0].any() and not is_unit[~numeric & (first != "-").to_numpy()].any()
    return bool(alone and 2 * is_unit[numeric].sum() > numeric.sum() > 1)


def _has_row_names(body: list[Row], width: int) -> bool:
    """R writes a first column of row names, and leaves it out of the header."""
    last_is_used = any(cells[-1].strip() for _, cells in body if len(cells) == width)
    return last_is_used and len({cells[0] for _, cells in body}) == len(body)


def _are_names(first: Any, below: Any) -> bool:
    """Whether a first row of numbers names the columns: years, or even steps that no other row has."""

    def steps(cells: Any) -> set[int]:
        whole = all(cell.isascii() and cell.isdigit() and len(cell) <= 4 for cell in cells)
        return {int(b) - int(a) for a, b in pairwise(cells)} if whole else set()

    def is_even(cells: Any) -> bool:
        return len(cells) > 2 and len(steps(cells)) == 1 and steps(cells) != {0}

    def is_years(cells: Any) -> bool:
        return (
            bool(steps(cells))
            and 0 not in steps(cells)
            and all(1900 <= int(cell) <= 2100 for cell in cells)
        )

    return any(test(first) and not any(map(test, below[:5])) for test in (is_even, is_years))


def _data_rows(
    rows: Iterator[Row], header: list[str], width: int, short_rows: str, skipped: list[int]
) -> Iterator[Row]:
    needed = max((index + 1 for index, name in enumerate(header) if name.strip()), default=width)
    totals: list[Row] = []
    for line, cells in rows:
        if cells == header or (width > 2 and not any(cells[1:]) and _is_remark(cells, width)):
            skipped.append(line)
            continue
        if len(cells) > width and any(map(str.strip, cells[width:])):
            raise InputError(
                f"Line {line} has {len(cells)} cells, but the table has {width} columns. "
                "Put quotes around cells that contain the separator, or name the right header line.",
                lines=[line],
            )
        if len(cells) < needed and short_rows != "fill":
            raise InputError(
                f"Line {line} has only {len(cells)} of {needed} cells. "
                "The file may be cut short, or empty cells may have been left off the end.",
                lines=[line],
                remedies=[Remedy("Treat the missing cells as gaps", {"short_rows": "fill"})],
            )
        row = line, cells if len(cells) == width else (cells + [""] * width)[:width]
        if _TOTAL.fullmatch(next(filter(None, cells))):
            totals.append(row)
            continue
        if totals:  # rows follow, so those were data after all
            yield from totals
            totals = []
        yield row
    skipped += [line for line, _ in totals]


def _is_remark(cells: list[str], width: int) -> bool:
    """A line of prose on its own. With the separators in place it may be a row with only a name."""
    text = cells[0].strip()
    if re.match(r"(#|//)\s|(source|notes?|total|exported|generated|end of)\b", text, re.IGNORECASE):
        return True
    return len(cells) < width and " " in text
