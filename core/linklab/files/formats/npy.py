"""NumPy's .npy files."""

import io

import numpy as np
import pandas as pd

from linklab.errors import InputError
from linklab.files.columns import check_shape


def array_frame(content: bytes) -> pd.DataFrame:
    try:
        values = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError, MemoryError):
        raise InputError("The .npy file is damaged, or holds objects. Save numbers only.") from None
    if values.ndim != 2 or values.dtype.kind not in "biuf" or not values.size:
        raise InputError(
            f"The array has the shape {values.shape} and the type {values.dtype}. "
            "Save one of numbers, with a row for each item."
        )
    check_shape(*values.shape)
    return pd.DataFrame(values.astype(np.float64)).rename(columns=lambda j: f"dimension {j + 1}")
