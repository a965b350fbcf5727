"""From delimited text to rows of text cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile, islice
from pathlib import Path

from linklab.errors import InputError
from linklab.files.decoding import decode, encoding_of_file, file_pieces
from linklab.files.delimited.one_column import is_prose, whole_lines
from linklab.files.grid import SAMPLE_ROWS, Grid, Row

# In order of preference: a comma also turns up inside numbers, and a space inside anything.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Spaces"}
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
PIECE_CHARACTERS = 2_000_000
_SAMPLE_CHARACTERS = 400_000
_NUMBERS_WITH_SPACES = re.compile(r"(?!\d{1,3}( \d{3})+([.,]\d+)?$)[-+.\deE?]+( +[-+.\deE?]+)+")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[;,\t]*(\r\n|\r|\n)', re.IGNORECASE)

csv.field_size_limit(10_000_000)


@dataclass
class Delimited:
    text: Callable[[], Iterator[str]]
    """Yields it anew on each call, in pieces that end with a line."""
    separator: str
    first_line: int

    def pieces(self, line: int) -> Iterator[str]:
        """From where that line begins."""
        n_above = line - self.first_line
        for piece in self.text():
            above = list(islice(_lines(piece), n_above))
            n_above -= len(above)
            yield piece[sum(map(len, above)) :]

    def rows(self) -> Iterator[Row]:
        return rows_in(self.text(), self.separator, self.first_line)


@dataclass
class TextGrid(Grid):
    """Its `most_rows` is 0 if the text is read from the disk as it goes."""

    delimited: Delimited = field(kw_only=True)


def rows_in(pieces: Iterable[str], separator: str, first_line: int) -> Iterator[Row]:
    return _delimited((line for piece in pieces for line in _lines(piece)), separator, first_line)


def text_grid(content: bytes, separator: str | None = None, encoding: str | None = None) -> Grid:
    text, notes = decode(content, encoding)
    first_line = 1
    if hint := _SEPARATOR_HINT.match(text):
        text, separator, first_line = text[hint.end() :], separator or hint[1], 2
    most_rows = max(text.count("\n"), text.count("\r")) + 1
    top = _sample_lines(text)
    if not separator:
        separator = _sniff(top)
        if is_prose(top, separator):
            return Grid(lambda: whole_lines(text), most_rows, "", notes, top=top)
    separator = _SEPARATOR_NAMES.get(separator, separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"The separator must be one character, “tab” or “space”, not “{separator}”."
        )
    delimited = Delimited(partial(_pieces, text.rstrip("\x1a")), separator, first_line)
    return TextGrid(delimited.rows, most_rows, separator, notes, top=top, delimited=delimited)


def file_grid(path: Path, separator: str | None, encoding: str | None) -> Grid | None:
    """Reads from the disk as it goes. None if the file has a text to a line, and no separator."""
    encoding, notes = (encoding, []) if encoding else encoding_of_file(path)
    top = "".join(islice(_lines(next(file_pieces(path, encoding, PIECE_CHARACTERS))), SAMPLE_ROWS))
    sampled = text_grid(top.encode(), separator, "utf-8")
    if not sampled.separator:
        return None
    hint = _SEPARATOR_HINT.match(top)

    def text() -> Iterator[str]:
        pieces = file_pieces(path, encoding, PIECE_CHARACTERS)
        yield next(pieces)[hint.end() if hint else 0 :]
        yield from pieces

    delimited = Delimited(text, sampled.separator, 2 if hint else 1)
    return TextGrid(
        delimited.rows, 0, sampled.separator, notes, top=sampled.top, delimited=delimited
    )


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        stop = text.find("\n", start + PIECE_CHARACTERS) + 1 or len(text)
        yield text[start:stop]
        start = stop


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def _sample_lines(text: str) -> list[str]:
    """Of very long lines, a few are enough."""
    lines: list[str] = []
    size = 0
    for line in islice(_lines(text), SAMPLE_ROWS):
        lines.append(line[: 5 * _SAMPLE_CHARACTERS])
        size += min(len(line), _SAMPLE_CHARACTERS // 5)
        if size >= _SAMPLE_CHARACTERS:
            break
    return lines


def _spaced(line: str) -> str:
    """Where spaces part the cells, so do tabs."""
    return line.strip().replace("\t", " ") + "\n"


def _delimited(lines: Iterator[str], separator: str, first_line: int) -> Iterator[Row]:
    if separator == " ":
        lines = map(_spaced, lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            last = first_line + reader.line_num - 1
            # A stray quote swallows the rows after it into one cell, without any error.
            if last > line or (cells and cells[-1].endswith(("\n", "\r"))):
                _check_quotes(cells, separator, line)
            if any(map(str.strip, cells)):
                yield line, cells
            line = last + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} cannot be read ({error}). Look for a stray quote.", lines=[line]
        ) from None


def _check_quotes(cells: list[str], separator: str, line: int) -> None:
    def is_row(part: str, *, is_closed: bool) -> bool:
        # Inside a quote that is closed, a comma with a space after it is punctuation.
        punctuation = part.count(f"{separator} ") if is_closed else 0
        return part.count(separator) - punctuation >= max(len(cells) - 1, 1)

    for cell in cells:
        inner, is_closed = cell.splitlines()[1:], not cell.endswith(("\n", "\r"))
        if inner and all(is_row(part, is_closed=is_closed) for part in inner[:-1] or inner):
            raise InputError(
                f"Line {line} opens a quote that takes in the rows after it. Close or remove it.",
                lines=[line],
            )


def _sniff(lines: list[str]) -> str:
    """The separator that gives most rows the same number of cells, and more than one."""

    def regularity(separator: str) -> float:
        if not any(separator in line for line in lines):
            return 0
        widths = _widths(lines, separator)
        split = [width for width in widths if width > 1]
        if 2 * len(split) <= len(widths):
            return 0
        # The count of rows that are split at all lets a ragged table beat an accidental pattern.
        score = max(Counter(split).values()) + len(split)
        return score / (3 if separator == " " else 1)

    best = max(SEPARATORS, key=regularity)
    return " " if best == "\t" and _spaces_part_cells_too(lines) else best


def _widths(lines: list[str], separator: str) -> list[int]:
    sample = map(_spaced, lines) if separator == " " else lines
    rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
    return [len(cells) for cells in rows if any(cells)]


def _spaces_part_cells_too(lines: list[str]) -> bool:
    """Whether any run of spaces and tabs gives a regular table, where single tabs do not."""
    table = list(dropwhile(lambda line: "\t" not in line, lines))
    if not any(" " in line or "\t\t" in line for line in table):
        return False
    if len(set(_widths(table, " "))) != 1:
        return False
    if len(set(_widths([line.strip() for line in table], "\t"))) > 1:
        return True
    cells = (cell.strip() for line in table for cell in line.split("\t"))
    return 2 * sum(bool(_NUMBERS_WITH_SPACES.fullmatch(cell)) for cell in cells) > len(table)
