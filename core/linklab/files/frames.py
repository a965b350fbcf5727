"""A data frame as a table."""

import numpy as np
import pandas as pd

from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.columns import Column, table_of


def frame_table(frame: pd.DataFrame) -> Table:
    """An index with a name counts as a column, since IDs are often kept there."""
    if frame.empty:
        raise InputError("The data frame has no rows.")
    if frame.index.name is not None and frame.index.name not in frame:
        frame = frame.reset_index()
    columns: list[Column] = []
    for name, column in frame.reset_index(drop=True).items():
        if column.dtype.kind == "f":
            columns.append(Column(str(name), column.astype(np.float64)))
        else:
            columns.append(Column(str(name), column.astype("str").fillna("").str.strip()))
    return table_of("The data frame", columns, [])
