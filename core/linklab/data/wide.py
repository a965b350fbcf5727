"""Reading all the plain columns of a wide table at once. One by one, thousands would take minutes."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linklab.arrays import LARGEST_VALUE, Floats
from linklab.data.cells.values import matches
from linklab.data.table import Table

WIDE = 100
# No leading zero and not too long, so no code; empty or NA for a gap.
_PLAIN = r"-?(?:0|[1-9]\d{0,11})(?:\.\d+)?(?:[eE][+-]?\d\d?)?"
_GAP = "|NA|NaN|nan"
_THOUSANDS = r"-?[1-9]\d{0,2}\.\d{3}"

_known: WeakKeyDictionary[Table, dict[str, Floats]] = WeakKeyDictionary()
_nearly_empty: WeakKeyDictionary[Table, dict[str, None]] = WeakKeyDictionary()


def plain_columns(table: Table) -> dict[str, Floats]:
    """The values of each column that is mostly filled, and only with plain numbers."""
    if len(table.columns) < WIDE:
        return {}
    if table not in _known:
        _known[table] = _plain_columns(table)
    return _known[table]


def nearly_empty_columns(table: Table) -> dict[str, None]:
    """Those of a wide and long table that have one or two filled cells, in their order."""
    if len(table.columns) < WIDE or len(table) < WIDE:
        return {}
    if table not in _nearly_empty:
        _nearly_empty[table] = {
            name: None for name, cells in table.arrays.items() if 0 < _n_filled(cells) <= 2
        }
    return _nearly_empty[table]


def _n_filled(cells: Any) -> int:
    if isinstance(cells, np.ndarray):
        return int(np.count_nonzero(~np.isnan(cells)))
    return int(pc.sum(pc.not_equal(cells, "")).as_py() or 0)


def _plain_columns(table: Table) -> dict[str, Floats]:
    skipped = nearly_empty_columns(table)
    columns = {name: cells for name, cells in table.arrays.items() if name not in skipped}
    found = {name: cells for name, cells in columns.items() if isinstance(cells, np.ndarray)}
    texts = {name: cells for name, cells in columns.items() if name not in found}
    if texts:
        parts = [c for each in texts.values() for c in getattr(each, "chunks", [each])]
        cells, shape = pa.chunked_array(parts).combine_chunks(), (len(texts), len(table))
        is_number = matches(cells, _PLAIN)
        values = pc.cast(pc.if_else(is_number, cells, None), pa.float64()).fill_null(np.nan)
        is_plain = (is_number | matches(cells, _GAP)).reshape(shape).all(axis=1)
        # 1.234 could be a thousand, unless another cell has a point that could not.
        is_doubtful = matches(cells, _THOUSANDS).reshape(shape)
        proves = np.asarray(pc.match_substring(cells, ".")).reshape(shape) & ~is_doubtful
        is_plain &= proves.any(axis=1) | ~is_doubtful.any(axis=1)
        named = zip(texts, np.asarray(values).reshape(shape), is_plain, strict=True)
        found |= {name: column for name, column, plain in named if plain}
    return {
        name: values
        for name, values in found.items()
        if 2 * np.count_nonzero(np.abs(values) <= LARGEST_VALUE) > len(values)
        and not (np.abs(values) > LARGEST_VALUE).any()
    }
