"""Results as data frames, for a Python caller."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linklab.data.cells.values import matches
from linklab.data.dataset import Dataset
from linklab.data.encoders.numbers import NumberEncoder
from linklab.data.row_labels import RowLabels
from linklab.files.frames import frame_table
from linklab.files.other_frames import FrameLike, as_frame
from linklab.measures.report import PairReport
from linklab.results.export.exports import added_columns
from linklab.results.export.table_exports import earlier_names, joined_table
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.applier import Applier
from linklab.workspace.applying.new_rows import new_blocks
from linklab.workspace.workspace import Workspace


def clustered_frame(analysis: Analysis, *, with_confidence: bool = False) -> pd.DataFrame:
    """The frame that the work was made from, or else the table as it was read, with the clusters."""
    table = analysis.dataset.whole.table
    added = added_columns(analysis, with_confidence=with_confidence)
    if table.source_frame is not None:
        return _with_columns(table.source_frame, added)
    return _typed(joined_table(table, added), analysis.dataset)


def applied_frame(
    workspace: Workspace,
    data: str | os.PathLike[str] | FrameLike,
    conventions: dict[str, Any],
    file_options: dict[str, Any],
) -> pd.DataFrame:
    if not isinstance(data, str | os.PathLike):
        data = as_frame(data)
    applier = Applier.of(workspace, **conventions)
    if isinstance(data, pd.DataFrame):
        result = _with_columns(data, applier(frame_table(data)).added)
    else:
        blocks = new_blocks(applier, Path(data), **file_options)
        parts = (joined_table(block, applier(block).added) for block in blocks)
        result = _typed(pd.concat(parts, ignore_index=True), workspace.dataset)
    result.attrs["notes"] = applier.notes
    return result


def labelled_report(report: PairReport, labels: RowLabels) -> PairReport:
    """With each row's label in place of its position."""

    def link(pair: tuple[int, int]) -> tuple[Any, Any]:
        a, b = labels.labels(pair)
        return a, b

    clashes = [
        clash._replace(must_link=link(clash.must_link), cannot_link=link(clash.cannot_link))
        for clash in report.clashes
    ]
    must, cannot = labels.pairs(report.must_link), labels.pairs(report.cannot_link)
    return replace(report, must_link=must, cannot_link=cannot, clashes=clashes)


def _with_columns(own: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    renamed = earlier_names(own.columns.get_level_values(0), added.columns)
    return own.rename(columns=renamed).assign(**{str(name): added[name].array for name in added})


def _typed(frame: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Columns of plain numbers become numbers. Any other keeps its text, such as “12%” or “007”."""
    encoders = dataset.encoding.encoders
    with_comma = {e.column for e in encoders if isinstance(e, NumberEncoder) and e.decimal == ","}
    for name, role in dataset.schema.roles.items():
        if role in ("number", "log", "embedding") and name in frame and name not in with_comma:
            with suppress(ValueError):
                frame[name] = _as_numbers(frame[name])
    return frame


def _as_numbers(column: "pd.Series[Any]") -> Any:
    """As `pd.to_numeric`, which takes ten times as long."""
    if column.dtype.kind == "f":
        return column
    cells = pa.array(column)
    values = np.array(pc.cast(pc.if_else(pc.equal(cells, ""), None, cells), pa.float64()))
    if np.isfinite(values).all() and not (values % 1).any() and matches(cells, r"-?\d{1,18}").all():
        return np.array(pc.cast(cells, pa.int64()))
    return values
