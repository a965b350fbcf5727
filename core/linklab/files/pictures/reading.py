"""A set of picture files as a table: their paths, any labels, and pixels of one size."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

import numpy as np
import pandas as pd

from linklab.data.dataset import Dataset
from linklab.data.pictures.decoding import Shape, TooLargeError, shape_of, working_copy
from linklab.data.pictures.depth import in_8_bits
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.documents import are_documents, documents_table
from linklab.files.pictures import cmu
from linklab.files.pictures.names import (
    below_common_folder,
    is_archive,
    is_clutter,
    is_picture,
    natural_order,
)
from linklab.files.pictures.sources import Files, files_at
from linklab.limits import check_limit, limit
from linklab.runtime.budget import BusyError, OverBudgetError
from linklab.wording import count, listed

# Values in one picture: enough for the paper's 128 × 120 faces, or 96 × 96 in colour.
MOST_VALUES = {1: 128 * 128, 3: 3 * 96 * 96}

Result = TypeVar("Result")


def read_images(
    path: str | os.PathLike[str],
    *,
    features: str | None = None,
    roles: dict[str, str] | None = None,
) -> Dataset:
    """Read a folder or archive of pictures. Relative paths are the IDs, and subfolders the labels.

    Parameters
    ----------
    features : "pixels", "eigenfaces", "descriptor" or "content", optional
        By default, the descriptor for colour pictures, and otherwise pixels if they are few.
    roles : dict, optional
        For the CMU faces, `{"sunglasses": "label"}` or the same for "pose" or "expression".
    """
    path = Path(path)
    if path.is_file() and is_picture(path.name):
        raise InputError(
            f"{path.name} is one picture, and clustering needs several. "
            "Give the folder that holds your pictures, or a zip of them."
        )
    table = picture_table(files_at(path), path.resolve().name)
    return Dataset.finished(table, Schema(roles or {}, features=features))


def is_picture_set(path: Path) -> bool:
    return path.is_dir() or is_archive(path.name) or (path.exists() and is_picture(path.name))


def files_table(files: Files, title: str, like: Sequence[int] | None = None) -> Table:
    """Of pictures, or of text files."""
    return (
        documents_table(files, title) if are_documents(files) else picture_table(files, title, like)
    )


def picture_table(files: Files, title: str, like: Sequence[int] | None = None) -> Table:
    """`like` is the (height, width, channels) of earlier pictures that these must match."""
    files = {name: read for name, read in files.items() if not is_clutter(name)}
    files = dict(zip(below_common_folder(files), files.values(), strict=True))
    notes = []
    if faces := cmu.choose(list(files)):
        notes.append("These are the CMU faces: the largest copy of each is used, and no .bad file.")
        files = {name: files[name] for name in faces}
    check_limit("pictures", sum(map(is_picture, files)), "Use a sample.")
    files = {name: files[name] for name in sorted(files, key=natural_order)}

    too_large: list[str] = []
    shapes = _read_each(files, shape_of, too_large)
    check_limit("pictures", len(shapes), "Use a sample.")
    pictures = {}
    if shapes:
        if like:
            size, channels = (like[1], like[0]), like[2]
        else:
            size, channels = _working_size(list(shapes.values()), notes)
        decode = partial(working_copy, size=size, channels=channels)
        pictures = _read_each({name: files[name] for name in shapes}, decode, too_large)
    skipped = _skipped(sorted(set(files) - set(pictures) - set(too_large)), too_large)
    if len(pictures) < (1 if like else 2):
        found = f"Found only {count(len(pictures), 'readable picture')}, and two are the least."
        raise InputError(
            " ".join([found, "Use JPEG, HEIC, AVIF, PNG, WebP, TIFF or PGM.", *skipped])
        )

    pixels = in_8_bits(list(pictures.values()))
    if channels > 1 and not like and not np.ptp(pixels, axis=3).any():
        pixels = pixels[..., :1].copy()
    return Table(
        title,
        _frame(list(pictures), are_faces=bool(faces)),
        np.arange(1, len(pixels) + 1),
        notes=(*notes, *skipped),
        pictures=pixels,
        originals=tuple(files[name] for name in pictures),
    )


def _read_each(
    files: Files, decode: Callable[[bytes], Result], too_large: list[str]
) -> dict[str, Result]:
    """Leaves out the files that cannot be read, and adds to `too_large`."""
    results = {}
    for name, read in files.items():
        try:
            results[name] = decode(read())
        except BusyError:
            raise  # leaving the picture out would make another set of these same files
        except (TooLargeError, OverBudgetError, MemoryError):
            too_large.append(name)
        except Exception:  # decoders fail in any way on a damaged file
            continue
    return results


def _skipped(unreadable: list[str], too_large: list[str]) -> list[str]:
    notes = []
    if too_large:
        notes.append(
            f"Skipped as too large for this server: {listed(too_large, most=50)}. "
            "Save such pictures smaller, or as JPEG."
        )
    if unreadable:
        notes.append(f"Skipped as damaged or not pictures: {listed(unreadable, most=50)}.")
    return notes


def _frame(paths: list[str], *, are_faces: bool) -> pd.DataFrame:
    columns = {"path": paths}
    folders = ["/".join(PurePosixPath(path).parts[:-1]) for path in paths]
    if are_faces:
        columns |= cmu.labels(paths)
    elif any(folders):
        columns["folder"] = folders
    return pd.DataFrame(columns, dtype="str")


def _working_size(shapes: list[Shape], notes: list[str]) -> tuple[tuple[int, int], int]:
    width, height, _ = np.median(shapes, axis=0)
    channels = max(shape[2] for shape in shapes)
    values = min(MOST_VALUES[channels], limit("cells") // len(shapes))
    factor = min(1, (values / (width * height * channels)) ** 0.5)
    size = max(2, int(width * factor)), max(2, int(height * factor))
    if any(shape[:2] != size for shape in shapes):
        why = ""
        if factor < 1 and values < MOST_VALUES[channels]:
            why = " to stay within the limit on cells"
        notes.append(
            f"The pictures were scaled to {size[0]} × {size[1]}{why}, cropping the edges where need be."
        )
    return size, channels
