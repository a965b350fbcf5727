"""Finding the table in a grid of cells: past any title, under its header, above any footer."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa

from linklab.data.table import LeftOut, Table
from linklab.errors import InputError, Remedy
from linklab.files.chunks import CHUNK_CELLS, Chunk, chunks_of, joined
from linklab.files.columns import Column, check_shape, table_of, text_cells
from linklab.files.delimited.baskets import basket_separator, basket_table
from linklab.files.delimited.one_column import ONE_COLUMN, text_table
from linklab.files.delimited.quick_rows import QuickReader
from linklab.files.delimited.reading import TextGrid
from linklab.files.delimited.writing import unguarded, without_guards
from linklab.files.grid import SAMPLE_ROWS, Grid, Row
from linklab.files.layout import footer_rules, header_rules
from linklab.files.layout.footer_rules import MOST_FOOTER_LINES, TO_KEEP
from linklab.files.layout.header_line import (
    MOST_TITLE_ROWS,
    classify,
    find_header,
    has_row_names,
    padded,
)
from linklab.files.layout.header_rules import Header
from linklab.files.layout.inner_totals import without_inner_totals
from linklab.limits import limit
from linklab.wording import count, listed, plural

LINES_KEPT_BELOW = 10
_REMARK = re.compile(r"(#|//)\s|(source|notes?|total|exported|generated|end of)\b", re.IGNORECASE)


def table_from(grid: Grid, title: str, options: dict[str, Any]) -> Table:
    if not options.get("header_row") and (separator := basket_separator(grid)):
        return basket_table(grid, separator, title, options)
    if is_one_column(grid):
        header_row = options.get("header_row")
        return text_table(grid.rows(), title, header_row, list(grid.notes), options=options)
    layout = Layout(grid, title, options)
    layout.check_size()
    return without_inner_totals(layout.table(list(layout.chunks())))


def is_one_column(grid: Grid) -> bool:
    used: set[int] = set()
    for _, cells in islice(grid.rows(), SAMPLE_ROWS):
        used.update(islice((j for j, cell in enumerate(cells) if cell.strip()), 2))
        if len(used) > 1:
            return False
    return len(used) == 1


class Layout:
    """Where the table is. Its top is told from a sample, and its end once the rows have been read."""

    def __init__(self, grid: Grid, title: str, options: dict[str, Any]) -> None:
        self.grid, self.title, self.options = grid, title, options
        self.keep = set(options.get("keep_lines", ()))
        sample = _sample(grid)
        self.header = header = self._header(sample)
        self.has_header = header.stop > header.start
        self.first_line = sample[header.start][0]
        self.body = sample[header.stop :]
        self.header_lines = [cells for _, cells in sample[header.start : header.stop]]

        widths = Counter(len(cells) for _, cells in self.body or sample[header.start :])
        usual = widths.most_common(1)[0][0]
        self.width = max(map(len, self.header_lines), default=usual)
        self.names = header.names(self.width, grid.merged) if self.has_header else []
        self.roles = header.roles(self.width)
        if usual == self.width + 1 and has_row_names(self.body, usual):
            self.names, self.roles, self.width = ["", *self.names], [None, *self.roles], usual
        if self.width < 2:
            raise InputError(ONE_COLUMN)
        self.titles = [line for line, _ in sample[: header.start]]
        self.remarks: set[int] = set()
        self.footer: dict[int, footer_rules.FooterRule] = {}
        self.doubts: list[str] = []

    def _header(self, sample: list[Row]) -> Header:
        cells, header_row = classify(sample), self.options.get("header_row")
        # UCI's .data files have no header.
        expect_none = self.title.lower().endswith(".data")
        found, has_header = find_header(sample, cells, header_row, expect_none)
        if not has_header:
            return Header(sample, found, found)
        look_up = header_row is None
        header = header_rules.whole_header(
            sample, cells, found, self.grid.merged, self.keep, look_up
        )
        if n_lines := self.options.get("header_lines"):
            start = header.start if n_lines > 1 else found
            stop = min(start + n_lines, len(sample))
            rules = {i: header.rules.get(i, header_rules.GIVEN) for i in range(start + 1, stop)}
            return Header(sample, start, stop, rules)
        if self.options.get("transpose"):  # a line of words may be the samples' classes
            return Header(sample, found, found + 1)
        return header

    def check_size(self) -> None:
        most = min(limit("rows"), limit("cells") // self.width)
        n_rows, n_above = 0, self.header.stop
        if self.grid.most_rows > most:
            n_rows = sum(1 for _ in islice(self.grid.rows(), n_above, n_above + most + 1))
        if self.options.get("transpose"):
            check_shape(self.width, n_rows)
        else:
            check_shape(n_rows, self.width)

    def chunks(self) -> Iterator[Chunk]:
        """The rows of data, some at a time."""
        last: deque[Row] = deque()
        is_in_memory = self.grid.most_rows > 0
        held: list[Chunk] = []
        previous = None
        # One behind, so that the last chunk comes when the notes on the footer are known.
        for chunk in self._all_but_last(last):
            if previous:
                yield previous
            previous = chunk
            if is_in_memory:
                held.append(chunk)
        if last:
            end = footer_rules.End(
                [row for row in self.body if row[0] not in self.remarks],
                list(last),
                self.width,
                lambda: held if is_in_memory else self._all_but_last(deque()),
            )
            self.footer = footer_rules.footer(end, self.keep)
            self.doubts = footer_rules.doubts(end, len(self.footer), self.keep)
        rest = [self._checked(row) for row in last if row[0] not in self.footer]
        final = [*filter(None, [previous]), *chunks_of(iter(rest), self.width)]
        if not final:
            raise InputError(
                f"There is a header on line {self.first_line}, but no rows below it.",
                lines=[self.first_line],
            )
        yield joined(final, self.width)

    def _all_but_last(self, last: deque[Row]) -> Iterator[Chunk]:
        """The rows that could be a footer are put in `last`."""
        quick: Iterator[Chunk] = iter(())
        rows: Iterator[Row] = islice(self.grid.rows(), self.header.stop, None)
        if (
            isinstance(self.grid, TextGrid)
            and not 0 < self.grid.most_rows <= SAMPLE_ROWS
            and self.body
        ):
            # More than a footer's worth is left over, since some of it may be remarks.
            first_line, n_last = self.body[0][0], 3 * MOST_FOOTER_LINES
            reader = QuickReader(self.grid.delimited, first_line, self.width, self.header_lines)
            quick, rows = reader.chunks(n_last), reader.rest()

        def leaving() -> Iterator[Row]:
            for row in rows:
                if self._is_remark(row[1]) and row[0] not in self.keep:
                    self.remarks.add(row[0])
                    continue
                last.append(row)
                if len(last) > MOST_FOOTER_LINES:
                    yield self._checked(last.popleft())

        return chain(quick, chunks_of(leaving(), self.width))

    def _is_remark(self, cells: list[str]) -> bool:
        """The header again, or a line of prose. With its separators, that may be a row with only a name."""
        # Text that was copied from a chat or a wiki often has its fences still around it.
        if cells in self.header_lines or cells[0].startswith("```"):
            return True
        if self.width <= 2 or any(cells[1:]):
            return False
        text = cells[0].strip()
        is_short = len(cells) < self.width and self.options.get("short_rows") != "fill"
        return bool(_REMARK.match(text)) or (is_short and " " in text)

    def _checked(self, row: Row) -> Row:
        line, cells = row
        if len(cells) == self.width:
            return row
        if any(map(str.strip, cells[self.width :])):
            raise InputError(
                f"Line {line} has {len(cells)} cells, but the table has {count(self.width, 'column')}. "
                "Put quotes around cells that contain the separator, or name the right header line.",
                lines=[line],
            )
        needed = max(
            (j + 1 for j, name in enumerate(self.names) if name.strip()), default=self.width
        )
        if len(cells) < needed and self.options.get("short_rows") != "fill":
            raise InputError(
                f"Line {line} has only {len(cells)} of {needed} cells. "
                "The file may be cut short, or empty cells may have been left off the end.",
                lines=[line],
                remedies=[Remedy("Treat the missing cells as gaps", {"short_rows": "fill"})],
            )
        return line, padded(cells, self.width)

    def table(self, chunks: Sequence[Chunk]) -> Table:
        columns, names = [], self.names or [""] * self.width
        if self.grid.separator:  # such as our own export
            chunks = [chunk._replace(cells=without_guards(chunk.cells)) for chunk in chunks]
            names = list(map(unguarded, names))
        for j, name in enumerate(names):
            parts = pa.chunked_array([chunk.column(j) for chunk in chunks], pa.large_string())
            columns.append(Column(name, text_cells(parts), self.roles[j]))
        return table_of(
            self.title,
            columns,
            self.notes(),
            np.concatenate([chunk.lines for chunk in chunks]),
            has_header=self.has_header,
            separator=self.grid.separator,
            options=self.options,
            left_out=self._left_out(),
        )

    def _left_out(self) -> LeftOut:
        sample, start, stop = self.header.sample, self.header.start, self.header.stop
        lower = [
            sample[i][0] for i, rule in self.header.rules.items() if rule in header_rules.BELOW
        ]
        top = sample[start : stop + LINES_KEPT_BELOW] if stop - start > 1 else []
        return LeftOut(
            lines=tuple(sorted([*lower, *self.remarks, *self.footer])),
            n_at_end=len(self.footer),
            n_header_lines=stop - start,
            top=tuple(cells for _, cells in top),
        )

    def notes(self) -> list[str]:
        """On the rows that have been read so far."""
        notes = list(self.grid.notes)
        if not self.has_header:
            notes.append(
                f"No header was found, so line {self.first_line} is the first row of data."
            )
        if skipped := sorted([*self.titles, *self.remarks]):
            way_out = TO_KEEP if self.remarks else "To start higher up, set the header line."
            notes.append(
                f"Left out {_lines(skipped)}: a title, a note or the header again. {way_out}"
            )
        reasons = []
        for index, rule in sorted(self.header.rules.items()):
            if rule is not header_rules.GIVEN:
                reasons.append(
                    f"Line {self.header.sample[index][0]} is part of the header: {rule.reason}."
                )
        if reasons:
            has_groups = header_rules.ABOVE in self.header.rules.values()
            way_out = "For a header of one line, set the header lines option to 1."
            notes.append(" ".join([*reasons, way_out if has_groups else TO_KEEP]))
        by_reason: dict[str, list[int]] = {}
        for line, why in self.footer.items():
            by_reason.setdefault(why.reason, []).append(line)
        if reasons := [f"Left out {_lines(lines)}: {why}." for why, lines in by_reason.items()]:
            notes.append(" ".join([*reasons, TO_KEEP]))
        return notes + self.doubts


def _sample(grid: Grid) -> list[Row]:
    """A very wide table is judged on fewer rows, but on enough to get past the titles."""
    sample: list[Row] = []
    n_cells = 0
    for row in islice(grid.rows(), SAMPLE_ROWS):
        check_shape(0, len(row[1]) - 1)
        sample.append(row)
        n_cells += len(row[1])
        if n_cells > CHUNK_CELLS and len(sample) >= MOST_TITLE_ROWS + 10:
            break
    if not sample:
        raise InputError("The file is empty.")
    return sample


def _lines(numbers: list[int]) -> str:
    return f"{plural('line', len(numbers))} {listed(numbers)}"
