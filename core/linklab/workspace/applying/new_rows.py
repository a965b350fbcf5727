"""Reading the rows that a rule is to be applied to. The saved work shows what to expect of them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from linklab.data.cells.values import folded
from linklab.data.table import Table
from linklab.errors import InputError, LimitError
from linklab.files.blocks import long_table
from linklab.files.decoding import decode
from linklab.files.delimited import baskets
from linklab.files.delimited.one_column import text_table, whole_lines
from linklab.files.delimited.reading import text_grid
from linklab.files.layout.transposing import names_down_the_side
from linklab.files.pictures.reading import files_table, is_picture_set
from linklab.files.pictures.sources import files_at
from linklab.files.tables import given_options, parse_table, read_bytes
from linklab.workspace.applying.applier import Applier
from linklab.workspace.applying.rule import Rule


def new_blocks(applier: Applier, path: Path, **options: Any) -> Iterator[Table]:
    """A long file is gone through twice, so that all of it decides how each block is read."""
    rule = applier.rule
    long = None if is_picture_set(path) else long_table(path, **options)
    if long is None or names_down_the_side(long.first_block(), rule.encoding.schema.roles):
        return iter([new_table_at(rule, path, **options)])
    applier.study(long.survey())
    applier.join_across(long.blocks)
    return long.blocks()


def new_table_at(rule: Rule, path: Path, **options: Any) -> Table:
    if is_picture_set(path):
        return files_table(files_at(path), path.name, rule.picture_shape)
    return new_table(rule, read_bytes(path), path.name, **options)


def new_table(rule: Rule, content: bytes, name: str, **options: Any) -> Table:
    by_line = _line_reader(rule, name, given_options(options))
    try:
        table = parse_table(content, name, **options)
    except LimitError:
        raise
    except InputError:
        if by_line is None or not content.strip():
            raise
        return by_line(content)
    if not options.get("transpose") and names_down_the_side(table, rule.encoding.schema.roles):
        return parse_table(content, name, **options | {"transpose": True})
    has_columns = set(map(folded, rule.encoding.columns)) <= set(map(folded, table.columns))
    # A few sentences that each have a comma pass for a table.
    is_split = name.lower().endswith(".txt") or not table.has_header or not rule.only_text
    return by_line(content) if by_line and is_split and not has_columns else table


def _line_reader(rule: Rule, name: str, options: dict[str, Any]) -> Callable[[bytes], Table] | None:
    """For work on a text or a basket to a line, which a few lines alone might not show."""

    def texts(content: bytes) -> Table:
        text, notes = decode(content, options.get("encoding"))
        return text_table(whole_lines(text), name, options.get("header_row"), notes, is_known=True)

    def items(content: bytes) -> Table:
        separator = max(",;\t|", key=lambda each: content.count(each.encode()))
        grid = text_grid(content, separator, options.get("encoding"))
        return baskets.basket_table(grid, separator, name, options)

    if not name.lower().endswith((".txt", ".csv")) or "separator" in options:
        return None
    if rule.encoding.schema.roles == {baskets.COLUMN: "set"}:
        return items
    # A broken table must be refused, and not be read as a text to a line.
    is_plain = name.lower().endswith(".txt") or len(rule.encoding.schema.roles) == 1
    return texts if rule.only_text and is_plain else None
