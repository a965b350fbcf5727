"""SPSS and Stata files, whose values may be codes with labels."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd

from linklab.data.table import as_text
from linklab.errors import InputError
from linklab.files.columns import Column, check_shape
from linklab.limits import check_limit, limit
from linklab.wording import count, listed

# Stata does not say whether codes have an order, so the labels must.
_DEGREE = re.compile(
    r"agree|satisf|likely|important|never|rarely|sometimes|often|always|poor|good|\d"
    r"|\b(low|high|small|large|very|less|more|somewhat|slightly|mild|severe)\b",
    re.IGNORECASE,
)
# For each kind of format: the moment that it counts from, a unit, and how many of those it counts in.
_EPOCHS: dict[str, tuple[str, Any, int]] = {
    r"([AESJ]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR)[\d.]*": ("1582-10-14", "s", 1),
    r"%-?t?d.*": ("1960-01-01", "D", 1),
    r"%-?t[cC].*": ("1960-01-01", "ms", 1),
    r"%-?tm.*": ("1960-01", "M", 1),
    r"%-?tq.*": ("1960-01", "M", 3),
    r"%-?th.*": ("1960-01", "M", 6),
}


def is_spss(content: bytes) -> bool:
    return content.startswith((b"$FL2", b"$FL3"))


def is_stata(content: bytes) -> bool:
    # Before version 13: the format's number, the byte order, and a 1.
    return bool(re.match(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", content))


def labelled_columns(content: bytes, encoding: str | None, notes: list[str]) -> list[Column]:
    frame, about = _read(content, encoding)
    columns, with_gaps = [], []
    for name, values in frame.items():
        is_missing = _declared_missing(values, about.missing_ranges.get(name, ()))
        if about.missing_user_values.get(name):  # Stata's .a to .z
            is_missing = values.isin(about.missing_user_values[name])
        if is_missing.any():
            with_gaps.append(f"“{name}” ({count(int(is_missing.sum()), 'cell')})")
        values = _as_moments(values.mask(is_missing), about.original_variable_types.get(name) or "")
        cells = _cells(values, about.readstat_variable_types[name])
        labels = about.variable_value_labels.get(name, {})
        columns.append(_labelled(str(name), cells, labels, about.variable_measure.get(name)))
    if with_gaps:
        notes.append(f"Values that the file declares missing are gaps: {listed(with_gaps)}.")
    return columns


def _read(content: bytes, encoding: str | None) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    kind = "SPSS" if is_spss(content) else "Stata"
    read: Any = pyreadstat.read_sav if is_spss(content) else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, encoding=encoding)
        check_shape(about.number_rows or 0, about.number_columns)
        row_bytes = max(sum(about.variable_storage_width.values()), 1)
        check_limit("bytes unpacked", (about.number_rows or 0) * row_bytes)
        # A file need not say how many rows it has.
        most = min(
            limit("cells") // max(about.number_columns, 1), limit("bytes unpacked") // row_bytes
        )
        frame, about = read(
            io.BytesIO(content),
            encoding=encoding,
            user_missing=True,
            disable_datetime_conversion=True,
            row_limit=min(most, limit("rows")) + 1,
        )
    except InputError:
        raise
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
    ) as error:
        raise InputError(
            f"This {kind} file cannot be read ({error}). If it is whole, set the encoding option to "
            "the one it was saved in, or save it again."
        ) from None
    check_shape(*frame.shape)
    check_limit("bytes unpacked", len(frame) * row_bytes)
    return frame, about


def _declared_missing(values: "pd.Series[Any]", ranges: Any) -> "pd.Series[bool]":
    is_missing = pd.Series(False, index=values.index)
    for each in ranges:
        if values.dtype.kind == "f":
            is_missing |= values.between(each["lo"], each["hi"])
        else:
            is_missing |= values == each["lo"]
    return is_missing


def _as_moments(values: "pd.Series[Any]", layout: str) -> "pd.Series[Any]":
    """Dates and durations as text. The reader's own conversion wraps at 24 hours, and knows few formats."""
    if re.fullmatch(r"[DM]?TIME[\d.]*", layout):
        return values.map(_clock_text, na_action="ignore")
    for pattern, (origin, unit, step) in _EPOCHS.items():
        if re.fullmatch(pattern, layout):
            counts = pd.to_numeric(values).to_numpy(float) * step
            counts = np.where(np.abs(counts) < 1e15, counts, np.nan)
            moments = np.datetime64(origin, unit) + np.floor(counts).astype(f"timedelta64[{unit}]")
            has_time = unit in ("s", "ms") and re.search("TIME|HMS|%-?t[cC]", layout)
            text = pd.Series(
                np.datetime_as_string(moments, "s" if has_time else "D"), index=values.index
            )
            return text.str.replace("T", " ").mask(np.isnan(counts))
    return values


def _clock_text(seconds: float) -> str:
    whole, fraction = divmod(abs(seconds), 1)
    text = f"{'-' * (seconds < 0)}{whole // 3600:02.0f}:{whole // 60 % 60:02.0f}:{whole % 60:02.0f}"
    return text + f"{fraction:.6f}"[1:] * (fraction > 0)


def _cells(values: "pd.Series[Any]", stored_as: str) -> "pd.Series[Any]":
    kind = pd.api.types.infer_dtype(values)
    if kind not in ("floating", "integer", "mixed-integer-float"):
        return values.astype("str").fillna("").str.strip()
    if stored_as == "float":  # or 19.89 becomes 19.889999389648438
        return pd.Series(values.to_numpy(np.float32).astype(str).astype(np.float64))
    return values.astype(np.float64)


def _labelled(
    name: str, cells: "pd.Series[Any]", labels: dict[Any, str], measure: str | None
) -> Column:
    is_number = cells.dtype.kind == "f"
    codes = sorted(cells.dropna().unique() if is_number else set(cells) - {""}) if labels else []
    used = [code for code in codes if code in labels]
    # A scale that names only its ends, or an age with “90 or older”, stays a number.
    if not used or (
        is_number
        and len(used) < len(codes)
        and (measure != "nominal" or 2 * len(used) <= len(codes))
    ):
        return Column(name, cells)
    text = cells.map(labels).astype("str").str.strip().fillna(as_text(cells))
    order = []
    if is_number:
        # An answer that nobody gave still has its place between the others.
        steps = sorted(c for c in labels if not isinstance(c, str) and codes[0] <= c <= codes[-1])
        order = list(dict.fromkeys(labels[code].strip() for code in steps))
    has_degrees = 2 * sum(bool(_DEGREE.search(label)) for label in order) >= len(order)
    is_ordered = measure in ("ordinal", "scale") or (measure != "nominal" and has_degrees)
    # Even an unordered category keeps the order of its codes, in case the user makes it ordinal.
    role = "ordinal" if is_ordered and len(order) > 2 else "category"
    return Column(name, text, role, order if len(used) == len(codes) else [])
