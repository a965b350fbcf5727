"""Finding the table in a grid of cells: past any title, under its header, above any footer."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from linklab.data.table import Table
from linklab.data.values import NUMBER_GAPS, Numbers, is_gap, looks_like_date
from linklab.errors import InputError, Remedy
from linklab.files.grids import SAMPLE_ROWS, Grid, Row
from linklab.limits import check_limit, limit
from linklab.wording import listed

MOST_TITLE_ROWS = 20
CHUNK_CELLS = 200_000
_TOTAL = re.compile(
    r"\s*((grand |sub-?)?totals?|sum|average|mean|median)( ?\(.*\))?:?\s*", re.IGNORECASE
)
SPACE = " \t\r\n\u00a0\u202f\u200b\u3000\ufeff"


def table_from(
    grid: Grid, title: str, header_row: int | None, short_rows: str, **about: Any
) -> Table:
    sample = list(islice(grid.rows(), SAMPLE_ROWS))
    if not sample:
        raise InputError("The file is empty.")
    n_titles, has_header = _find_header(sample, header_row, title.lower().endswith(".data"))
    first_line, first = sample[n_titles]
    body = sample[n_titles + has_header :]
    usual = Counter(len(cells) for _, cells in body).most_common(1)[0][0] if body else len(first)
    header = first if has_header else []
    if has_header and usual == len(first) + 1 and _has_row_names(body, usual):
        header = ["", *first]
    n_above = n_titles + has_header
    skipped = [line for line, _ in sample[:n_titles]]
    if has_header and _gives_units(body):
        skipped.append(body[0][0])
        n_above += 1
    width = len(header) or usual
    if width < 2:
        raise InputError(ONE_COLUMN)
    if grid.most_rows > limit("rows") or grid.most_rows * width > limit("cells"):
        most = min(limit("rows"), limit("cells") // width) + 1
        n_rows = sum(1 for _ in islice(grid.rows(), n_above, n_above + most))
        check_limit("rows", n_rows)
        check_limit("cells", n_rows * width)

    rows = _data_rows(islice(grid.rows(), n_above, None), header, width, short_rows, skipped)
    lines, chunks = [], []
    while chunk := list(islice(rows, 1 + CHUNK_CELLS // width)):
        lines.append([line for line, _ in chunk])
        chunks.append(
            [
                pa.array(cells, pa.large_string())
                for cells in zip(*(c for _, c in chunk), strict=True)
            ]
        )
    if not chunks:
        raise InputError(f"There is a header on line {first_line}, but no rows below it.")
    columns = [
        pd.Series(pa.chunked_array(parts), dtype="str") for parts in zip(*chunks, strict=True)
    ]

    notes = list(grid.notes)
    if not has_header:
        notes.append(f"No header was found, so line {first_line} is the first row of data.")
    if skipped:
        plural = "s" * (len(skipped) > 1)
        notes.append(
            f"Left out line{plural} {listed(skipped)}: a title, units, a note, a total or the header again."
        )
    named = zip(header or [""] * width, columns, strict=True)
    frame = tidy([(name, column.str.strip(SPACE)) for name, column in named], notes)
    return Table(
        title, frame, np.concatenate(lines), has_header, grid.separator, notes=tuple(notes), **about
    )


ONE_COLUMN = (
    "Only one column was found, and a table needs at least two. "
    "If there are more, name the separator between them."
)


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
    if len(kept) < 2:
        raise InputError(ONE_COLUMN)
    return pd.DataFrame(kept, copy=False)


def _find_header(sample: list[Row], header_row: int | None, expect_none: bool) -> tuple[int, bool]:
    """How many rows are titles, and whether the next one is a header."""
    if header_row:
        if header_row not in (lines := [line for line, _ in sample]):
            raise InputError(f"Line {header_row} is blank or too far down to be the header.")
        return lines.index(header_row), True
    if header_row == 0:
        return 0, False
    width = max(len(cells) for _, cells in sample)
    sample = sample[: max(MOST_TITLE_ROWS + 10, CHUNK_CELLS // width)]
    flat = [cell for _, cells in sample for cell in cells + [""] * (width - len(cells))]
    text = pd.Series(flat, dtype="str").str.strip(SPACE)
    lower = slice(min(len(sample) // 2, MOST_TITLE_ROWS), None)
    is_number, is_date = (
        found.reshape(-1, width) for found in (Numbers(text).readable, looks_like_date(text))
    )
    # A date above numbers is their name.
    is_value = is_number | (is_date & (is_date[lower].sum(axis=0) >= is_number[lower].sum(axis=0)))
    is_word = ~is_value & ~is_gap(text, NUMBER_GAPS).reshape(-1, width)
    cells = text.to_numpy().reshape(-1, width)
    filled = (cells != "").sum(axis=1)

    numeric = is_value[lower].sum(axis=0) > is_word[lower].sum(axis=0)
    substantial = (filled > np.median(filled[lower]) / 2) & (filled > 1)
    is_data = substantial & (is_value[:, numeric].sum(axis=1) > is_word[:, numeric].sum(axis=1))
    first_data = int(is_data[: MOST_TITLE_ROWS + 1].argmax())
    above = np.where(is_word[:first_data, numeric].any(axis=1), filled[:first_data], 0)
    if above.any():
        best = int(above.argmax())
        if substantial[best] or len(sample[best][1]) == len(sample[first_data][1]):
            return best, True

    first = first_data if numeric.any() else int(substantial.argmax())
    names = cells[first]
    if is_word[first, numeric].any() or _are_names(names[numeric], cells[first + 1 :, numeric]):
        return first, True
    if numeric.any():
        # Titles hold words only. A sparse row of data that stands above must not be taken for one.
        sparse = is_value[:first, numeric].any(axis=1) & ~is_word[:first].any(axis=1)
        return int(sparse.argmax()) if sparse.any() else first, False
    recurs = ((cells[first + 1 :] == names) & (names != "")).any(axis=0)
    return first, not expect_none and recurs.mean() <= 0.5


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
                "Put quotes around cells that contain the separator, or name the right header line."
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
