"""Polars and Arrow frames, and NumPy arrays, as pandas frames."""

from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from linklab.errors import InputError, InputTypeError


class ArrowStream(Protocol):
    """Arrow's interface between libraries, which polars, pyarrow and DuckDB all offer."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


FrameLike = pd.DataFrame | ArrowStream | NDArray[Any]


def as_frame(data: object) -> pd.DataFrame:
    """Columns keep their names. Those of a plain array are numbered from 0."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, np.ndarray):
        if data.ndim != (1 if data.dtype.names else 2):
            raise InputError(
                f"The array has the shape {data.shape}. Give it a row for each item and a column for "
                "each value, as with array.reshape(len(array), -1)."
            )
        return _from_array(data)
    if hasattr(data, "to_frame"):
        raise _refusal(data, " For one column, pass data.to_frame().")
    if hasattr(data, "collect"):
        raise _refusal(data, " Pass data.collect().")
    if not hasattr(data, "__arrow_c_stream__"):
        is_plain = isinstance(data, list | tuple | dict)
        raise _refusal(data, " Pass pandas.DataFrame(data)." if is_plain else "")
    try:
        frame: pd.DataFrame = pa.table(data).to_pandas(date_as_object=False)
    except pa.ArrowException as error:
        raise _refusal(data, f" Arrow could not make a table of it: {error}") from None
    return frame


def _from_array(array: NDArray[Any]) -> pd.DataFrame:
    try:
        return pd.DataFrame(array)
    except (ValueError, NotImplementedError) as error:
        raise InputError(f"The array is no table ({error}). Give each cell one value.") from None


def _refusal(data: object, advice: str) -> InputTypeError:
    return InputTypeError(
        "The data must be a data frame (pandas, polars or Arrow), a NumPy array or a path, "
        f"not {type(data).__name__}.{advice}"
    )
