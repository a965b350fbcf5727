"""Files that hold one text to a line or cell."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from linklab.data.cells.words import are_sentences, are_single_words
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.limits import check_limit, limit

ONE_COLUMN = (
    "Only one column was found, and it holds no sentences. "
    "If there are more, name the separator between them."
)
_RECORD = re.compile(r'(?:"((?:[^"]|"")*+)"[ \t]*(?=[\r\n]|\Z)|([^\r\n]*))(\r\n|\r|\n|\Z)')
# In a table, at least this share of the rows have one number of cells.
REGULAR = 0.9


def is_prose(lines: list[str], separator: str) -> bool:
    """Whether the separator only turns up inside sentences."""
    sample = "".join(lines)
    if not are_sentences([cells[0] for _, cells in whole_lines(sample)], least_words=2):
        return False
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    widths = Counter(len(cells) for cells in rows if any(cells))
    if separator == " ":
        return "\t" not in sample and (len(widths) > 1 or not re.search(r"\s-?\d", sample))
    width, n_rows = widths.most_common(1)[0]
    if width > 1 and n_rows >= REGULAR * widths.total():
        return False
    if separator in "\t|":
        return width == 1
    # Punctuation has a space after it, and a separator seldom does.
    unquoted = re.sub(r'"[^"]*"', "", sample)
    n_marks, n_spaced = unquoted.count(separator), unquoted.count(f"{separator} ")
    return width == 1 or 2 * n_spaced >= n_marks


def whole_lines(text: str) -> Iterator[tuple[int, list[str]]]:
    """Quotes count as CSV's only where they enclose a whole text. Any others are the writer's own."""
    line = 1
    for match in _RECORD.finditer(text):
        quoted, plain, _ = match.groups()
        cell = plain if quoted is None else quoted.replace('""', '"')
        if cell.strip():
            yield line, [cell]
        line += len(re.findall(r"\r\n|\r|\n", match[0]))


def text_table(
    rows: Iterator[tuple[int, list[str]]],
    title: str,
    header_row: int | None,
    notes: list[str],
    *,
    is_known: bool = False,
    **about: Any,
) -> Table:
    """With `is_known`, the lines are texts whatever they look like."""
    found = [(line, "".join(cells).strip()) for line, cells in islice(rows, limit("rows") + 2)]
    if header_row:
        found = [(line, cell) for line, cell in found if line >= header_row]
    some = [cell for _, cell in found[1:200]]
    is_word_list = are_single_words(some)
    if not (is_word_list or is_known or are_sentences(some, least_words=2)):
        raise InputError(ONE_COLUMN)
    line, first = found[0]
    is_name = not are_sentences([first], least_words=2)
    if header_row is not None:
        has_header = header_row > 0
    elif title.lower().endswith(".txt") and (is_word_list or len(found) == 1):
        has_header = len(found) > 1 and first.lower() in ("text", "word", "words", "name")
    elif is_name or title.lower().endswith(".txt") or len(found) == 1:
        has_header = is_name and first.isidentifier() and len(found) > 1
    else:  # a survey's question, most likely
        has_header = True
        notes.append(
            f"Line {line}, “{first[:60]}”, was taken as the column's name. "
            "If it is one of the texts, set the header line to 0."
        )
    name = "text"
    if has_header:
        name, found = " ".join(first.split()), found[1:]
    check_limit("rows", len(found))
    frame = pd.DataFrame({name: [re.sub(r"\r\n?", "\n", cell) for _, cell in found]}, dtype="str")
    lines = np.array([line for line, _ in found])
    about["declared"] = {name: "text"} if is_word_list else {}
    return Table(title, frame, lines, has_header, notes=tuple(notes), **about)
