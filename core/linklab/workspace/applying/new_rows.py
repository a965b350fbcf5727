"""Reading the rows that a rule is to be applied to."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from linklab.data.table import Table
from linklab.files.blocks import table_blocks
from linklab.files.layout.transposing import names_down_the_side
from linklab.files.pictures.reading import is_picture_set, picture_files, picture_table
from linklab.files.tables import parse_table, read_bytes
from linklab.workspace.applying.rule import Rule


def new_rows(rule: Rule, path: Path, *, whole: bool = False, **options: Any) -> Iterator[Table]:
    if is_picture_set(path):
        return iter([picture_table(picture_files(path), path.name, rule.picture_shape)])
    if whole:
        blocks: Iterator[Table] = iter([parse_table(read_bytes(path), path.name, **options)])
    else:
        blocks = table_blocks(path, **options)
    first = next(blocks)
    if not options.get("transpose") and names_down_the_side(first, rule.encoding.schema.roles):
        return new_rows(rule, path, whole=True, **options | {"transpose": True})
    return chain([first], blocks)
