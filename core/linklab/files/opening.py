"""A data set from whatever a caller has: a frame, a file, a folder of pictures or a built-in name."""

import inspect
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from linklab.data.builtin import BUILT_IN, load_dataset
from linklab.data.dataset import Dataset, complete_roles
from linklab.errors import InputError, InputTypeError, OptionError
from linklab.files.documents import are_documents
from linklab.files.frames import column_name
from linklab.files.other_frames import FrameLike, as_frame
from linklab.files.pictures.reading import is_picture_set, read_images
from linklab.files.pictures.sources import files_at
from linklab.files.tables import read_table

DataLike = FrameLike | Dataset | str | os.PathLike[str]


def open_data(data: DataLike, roles: dict[Any, str] | None = None, **options: Any) -> Dataset:
    """The options are those of `read_table` and `read_images`. One that does not apply is refused."""
    features = options.pop("features", None)
    options = _given(options)
    if isinstance(data, Dataset):
        if options or features:
            raise OptionError(
                next(iter(options), "features"),
                "is for reading data, and this data set has been read.",
            )
        return with_roles(data, roles or {})
    if not isinstance(data, str | os.PathLike):
        return _table(as_frame(data), roles, features, options)
    if Path(data).exists() and not is_picture_set(Path(data)):
        return _table(data, roles, features, options)
    is_pictures = is_picture_set(Path(data))
    if is_pictures and Path(data).exists() and are_documents(files_at(Path(data))):
        return _table(data, roles, features, options)
    if not is_pictures and str(data).lower() not in BUILT_IN:
        raise InputError(
            f"There is no file “{data}”. The built-in names are {', '.join(BUILT_IN)}."
        )
    if options:
        raise OptionError(next(iter(options)), "is for table files only. Leave it out.")
    read = read_images if is_pictures else load_dataset
    return read(str(data), roles=roles, features=features)


def with_roles(dataset: Dataset, roles: dict[Any, str]) -> Dataset:
    """The other columns keep theirs."""
    chosen = {column_name(name): role for name, role in roles.items()}
    changed = complete_roles(dataset.whole.table, chosen, dataset.schema.roles)
    return dataset.with_schema(replace(dataset.schema, roles=changed))


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """Those that are not at their defaults."""
    known = inspect.signature(read_table).parameters
    for name in options:
        if name not in known:
            raise InputTypeError(f"There is no option “{name}”.")
    return {
        name: value
        for name, value in options.items()
        if value is not None and not np.array_equal(value, known[name].default)
    }


def _table(
    data: Any, roles: dict[Any, str] | None, features: str | None, options: dict[str, Any]
) -> Dataset:
    if features:
        raise OptionError("features", "is for pictures, and this is a table. Leave it out.")
    dataset = read_table(data, roles=roles, **options)
    if "text" in options and not dataset.column_with("text"):
        raise OptionError("text", "is for texts, and no column is one. Give one the role “text”.")
    return dataset
