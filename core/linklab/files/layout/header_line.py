"""Finding the line that names the columns, below any titles."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linklab.data.cells.dates import looks_like_date
from linklab.data.cells.values import NUMBER_GAPS, Numbers, is_gap
from linklab.errors import InputError
from linklab.files.columns import SPACE
from linklab.files.grid import Row

MOST_TITLE_ROWS = 20
# A wider table is judged by its first columns.
COLUMNS_JUDGED = 250


class Cells(NamedTuple):
    """The top of a grid as a rectangle. A cell is a value (a number or a date), a word or a gap."""

    text: NDArray[Any]
    is_value: NDArray[np.bool_]
    is_word: NDArray[np.bool_]
    numeric: NDArray[np.bool_]
    """For each column, whether it has more values than words."""
    holds_dates: NDArray[np.bool_]
    """For each column, whether its values are dates rather than numbers."""
    n_filled: NDArray[np.int_]
    substantial: NDArray[np.bool_]
    """For each row, whether it is too full to be a title."""


def find_header(
    sample: list[Row], cells: Cells, header_row: int | None, expect_none: bool
) -> tuple[int, bool]:
    """How many rows are titles, and whether the next one is a header."""
    if header_row == 0:
        return 0, False
    if header_row is not None:
        return _index_of_line(sample, header_row), True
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


def classify(sample: list[Row]) -> Cells:
    width = min(max(len(cells) for _, cells in sample), COLUMNS_JUDGED)
    flat = [cell for _, cells in sample for cell in padded(cells, width)]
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
    return Cells(cells, is_value, is_word, numeric, holds_dates, n_filled, substantial)


def _first_data_row(cells: Cells) -> int:
    """The first full row with mostly values in the numeric columns, or 0 if none is near the top."""
    n_values = cells.is_value[:, cells.numeric].sum(axis=1)
    n_words = cells.is_word[:, cells.numeric].sum(axis=1)
    is_data = cells.substantial & (n_values > n_words)
    # A title block may have a line or two of numbers. A fuller line of names then follows.
    is_names = (n_words == cells.numeric.sum()) & (cells.n_filled == cells.n_filled.max())
    for row in np.flatnonzero(is_names[:-1] & is_data[1:])[:1].tolist():
        above = cells.n_filled[:row][is_data[:row]]
        if row < MOST_TITLE_ROWS and len(above) <= 2 and (above < cells.n_filled[row]).all():
            is_data[:row] = False
    return int(is_data[: MOST_TITLE_ROWS + 1].argmax())


def _header_above(cells: Cells, first_data: int, sample: list[Row]) -> int | None:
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


def _start_without_header(cells: Cells, first_data: int) -> int:
    """Titles have words. A sparse row of data that stands above must not be taken for one."""
    has_values = cells.is_value[:first_data, cells.numeric].any(axis=1)
    is_sparse_data = has_values & ~cells.is_word[:first_data].any(axis=1)
    if is_sparse_data.any():
        return int(is_sparse_data.argmax())
    return first_data


def _recurs_below(cells: Cells, row: int) -> bool:
    """In a table of words only, this tells data from a header: a name is not among its values."""
    names = cells.text[row]
    recurs = ((cells.text[row + 1 :] == names) & (names != "")).any(axis=0)
    return bool(recurs.mean() > 0.5)


def has_row_names(body: list[Row], width: int) -> bool:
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


def padded(cells: list[str], width: int) -> list[str]:
    """Cut or filled up to that many cells."""
    if len(cells) == width:
        return cells
    return cells[:width] + [""] * (width - len(cells))
