"""A random sample of rows for someone to code, with nothing that gives an answer away."""

import io
import re
import zipfile

import numpy as np
import pandas as pd

from linklab.arrays import Ints, check_count
from linklab.data.cells.values import folded
from linklab.data.dataset import Dataset
from linklab.data.encoders.encoding import FEATURE_ROLES
from linklab.files.guidance_files import GROUP_COLUMNS, OTHER_NAMES
from linklab.results.describe.thumbnails import as_png
from linklab.workspace.workspace import Workspace

ROW, PICTURE, GROUP = "row", "picture", "group"
# A groups file would take a column of one of these names for its own.
RESERVED = {ROW, PICTURE, GROUP, "keywords", *GROUP_COLUMNS, *OTHER_NAMES}
EXPORTED = re.compile(r"((sub)?cluster(name)?|placedby)(\(\w+\))*")
UNNAMED = re.compile(r"cluster\d+")


def sample_rows(dataset: Dataset, n: int, seed: int = 0) -> Ints:
    """The start of one shuffle of the whole table, so a larger sample begins with the smaller one."""
    check_count("n", n)
    check_count("seed", seed, least=0)
    rows = dataset.rows_at[np.random.default_rng(seed).permutation(len(dataset.whole))]
    return np.asarray(rows[rows >= 0][:n])


def sample_sheet(workspace: Workspace, rows: Ints) -> pd.DataFrame:
    """Each row's name, an empty group, and its cells."""
    dataset = workspace.dataset
    if dataset.table.pictures is not None:  # a path names its folder, which may be the true label
        names = {PICTURE: [_picture_number(dataset, row) for row in rows]}
    else:
        names = {ROW: [dataset.row_name(row) for row in rows]}
    sheet = pd.DataFrame(names | {GROUP: [None] * len(rows)}, dtype="str")
    cells = dataset.table.frame.iloc[rows].reset_index(drop=True)
    cells = cells[_blind_columns(workspace, cells)]
    return pd.concat([sheet, cells.rename(columns=heading)], axis=1)


def heading(column: str) -> str:
    """What the sheet calls a column of the table."""
    return f"{column} (data)" if folded(column) in RESERVED else column


def sample_pictures(dataset: Dataset, rows: Ints) -> bytes:
    """A zip of the working copies, each under the number that it has in the sheet."""
    assert dataset.table.pictures is not None
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for row in rows:
            picture = as_png(dataset.table.pictures[row])
            archive.writestr(f"{_picture_number(dataset, row)}.png", picture)
    return output.getvalue()


def _picture_number(dataset: Dataset, row: int) -> str:
    return str(dataset.positions[row] + 1)


def _blind_columns(workspace: Workspace, cells: pd.DataFrame) -> list[str]:
    """Those that are clustered on. One that is only shown may be an earlier coding, or an outcome."""
    dataset = workspace.dataset
    if dataset.table.pictures is not None:
        return []
    roles = set(FEATURE_ROLES) - {"embedding"}
    if dataset.schema.columns_with("embedding"):  # nobody can read that, but only what is beside it
        roles.add("shown")
    groups = {folded(group.name) for group in workspace.guidance.groups}
    return [
        name
        for name in dataset.table.columns
        if dataset.schema.roles[name] in roles and not _holds_clusters(name, cells[name], groups)
    ]


def _holds_clusters(name: str, cells: "pd.Series[str]", groups: set[str]) -> bool:
    """Her table may be an earlier export, or have the column that her groups were made from."""
    if EXPORTED.fullmatch(folded(name)):
        return True
    values = {folded(cell) for cell in cells.unique() if isinstance(cell, str) and cell}
    return bool(values) and all(value in groups or UNNAMED.fullmatch(value) for value in values)
