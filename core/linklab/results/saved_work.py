"""A workspace file, for use from Python."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from linklab.data import vectors
from linklab.data.encoders.numbers import NumberEncoder
from linklab.data.table import Table
from linklab.files.blocks import table_blocks
from linklab.files.frames import frame_table
from linklab.files.pictures.reading import is_picture_set, picture_files, picture_table
from linklab.files.tables import parse_table, read_bytes
from linklab.files.transposing import names_down_the_side
from linklab.results.applying import Applier
from linklab.results.exports import clustered_table
from linklab.results.table_exports import joined_table
from linklab.workspace.editing import Workspace
from linklab.workspace.rule import Rule
from linklab.workspace.workspace_file import open_workspace


class SavedWork:
    """What `load_workspace` returns."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __repr__(self) -> str:
        dataset = self._workspace.dataset
        return f"<SavedWork on {dataset.table.title!r}: {len(dataset):,} rows>"

    def table(self) -> pd.DataFrame:
        """The columns as they were read, `cluster` (from 1) and, if any has one, `cluster name`."""
        return _typed(clustered_table(self._workspace.analyse()), self._workspace)

    def apply(
        self,
        data: str | os.PathLike[str] | pd.DataFrame,
        *,
        sheet: str | None = None,
        separator: str | None = None,
        encoding: str | None = None,
        header_row: int | None = None,
        header_lines: int | None = None,
        keep_lines: Sequence[int] = (),
        transpose: bool = False,
        short_rows: str = "refuse",
        decimal: str | None = None,
        dates: str | None = None,
        bad_values: str = "refuse",
    ) -> pd.DataFrame:
        """The same for other rows, with `confidence` and `unfamiliar`.

        `data` is a data frame, a table's file, or a folder or archive of pictures. The options are those
        of `read_table`. The result's `attrs["notes"]` lists new categories and filled gaps.
        """
        rule = self._workspace.rule()
        applier = Applier(rule, decimal=decimal, dates=dates, bad_values=bad_values)
        if isinstance(data, pd.DataFrame):
            added = applier(frame_table(data)).added.set_axis(data.index)
            own = data.rename(columns={name: f"{name} (earlier)" for name in added})
            result = pd.concat([own, added], axis=1)
        else:
            blocks = new_rows(
                rule,
                Path(data),
                sheet=sheet,
                separator=separator,
                encoding=encoding,
                header_row=header_row,
                header_lines=header_lines,
                keep_lines=keep_lines,
                transpose=transpose,
                short_rows=short_rows,
            )
            parts = (joined_table(block, applier(block).added) for block in blocks)
            result = _typed(pd.concat(parts, ignore_index=True), self._workspace)
        result.attrs["notes"] = applier.notes
        return result


def load_workspace(path: str | os.PathLike[str]) -> SavedWork:
    """Open a .linklab file. Nothing in it is run."""
    return SavedWork(opened(Path(path)))


def opened(path: Path) -> Workspace:
    """Ready to be used: a model that had not finished when it was saved is run now."""
    workspace = open_workspace(read_bytes(path))
    vectors.fill(workspace.dataset.table, workspace.state.schema)
    workspace.take_vectors()
    return workspace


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


def _typed(frame: pd.DataFrame, workspace: Workspace) -> pd.DataFrame:
    """Columns of plain numbers become numbers. Any other keeps its text, such as “12%” or “007”."""
    dataset = workspace.dataset
    encoders = dataset.encoding.encoders
    with_comma = {e.column for e in encoders if isinstance(e, NumberEncoder) and e.decimal == ","}
    for name, role in dataset.schema.roles.items():
        if role in ("number", "log", "embedding") and name in frame and name not in with_comma:
            with suppress(ValueError):
                frame[name] = pd.to_numeric(frame[name])
    return frame
