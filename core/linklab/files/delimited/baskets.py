"""Files that list the items of one basket to a line."""

import csv
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np

from linklab.data.table import Table
from linklab.files.columns import Column, check_shape, named_table, strings
from linklab.files.grid import Grid
from linklab.limits import limit

COLUMN = "items"
FEWEST_BASKETS = 12


def basket_separator(grid: Grid) -> str | None:
    """None unless the lines differ in length, and the same few items turn up in any place."""
    if len(grid.top) < FEWEST_BASKETS or len(grid.top[-1]) > 10_000:
        return None
    separator = max(",;\t|", key=lambda each: sum(each in line for line in grid.top))
    lines = (line.replace("\r", "") for line in grid.top)
    baskets = list(filter(None, map(_trimmed, csv.reader(lines, delimiter=separator))))
    if not baskets or max(Counter(map(len, baskets)).values()) > 0.6 * len(baskets):
        return None
    counts = Counter(item for items in baskets for item in items)
    has_header = len(baskets[0]) > 1 and all(counts[item] == 1 for item in baskets[0])
    if has_header or counts[""] or 2 * len(counts) > counts.total():
        return None
    n_words = sum(n for item, n in counts.items() if any(map(str.isalpha, item)) and len(item) < 50)
    n_distinct = sum(len(set(items)) for items in baskets)
    first, later = (
        {items[0] for items in baskets},
        {item for items in baskets for item in items[1:]},
    )
    is_shuffled = 2 * len(first & later) >= len(first)
    return separator if is_shuffled and min(n_words, n_distinct) > 0.95 * counts.total() else None


def basket_table(grid: Grid, separator: str, title: str, options: dict[str, Any]) -> Table:
    found = []
    for line, cells in islice(grid.rows(), limit("rows") + 2):
        if grid.separator != separator:
            cells = next(
                csv.reader([" ".join(grid.separator.join(cells).splitlines())], delimiter=separator)
            )
        found.append((line, ";".join(item.replace(";", ",") for item in _trimmed(cells))))
    has_header = found[0][1].lower() in ("item", "items", "basket", "products")
    lines, baskets = zip(*found[has_header:], strict=True)
    check_shape(len(lines), 1)
    notes = [
        *grid.notes,
        "Each line was read as a set of items, such as a basket. For a table, set the header line.",
    ]
    column = Column(COLUMN, strings(list(baskets)), "set")
    return named_table(
        title, [column], notes, np.array(lines), has_header=has_header, options=options
    )


def _trimmed(cells: list[str]) -> list[str]:
    """A spreadsheet fills the short lines up."""
    items = [cell.strip() for cell in cells]
    while items and not items[-1]:
        items.pop()
    return items
