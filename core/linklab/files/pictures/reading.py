"""A set of picture files as a table: their paths, any labels, and pixels of one size."""

import io
import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from linklab.data.dataset import Dataset
from linklab.data.picture_features import Pixels
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.pictures import cmu
from linklab.files.pictures.sources import Files, archive_files, folder_files, is_clutter
from linklab.files.tables import read_bytes
from linklab.limits import check_limit, limit
from linklab.wording import count, listed

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "PPM", "BMP", "GIF")
ENDINGS = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".pgm", ".ppm", ".bmp", ".gif")
# Values in one picture: enough for the paper's 128 × 120 faces, or 96 × 96 in colour.
MOST_VALUES = {1: 128 * 128, 3: 3 * 96 * 96}
_GREY_MODES = ("1", "L", "LA", "I", "I;16", "I;16B", "I;16L", "F")
_ORIENTATION = 0x0112


def read_images(
    path: str | os.PathLike[str],
    *,
    features: str | None = None,
    roles: dict[str, str] | None = None,
) -> Dataset:
    """Read a folder or archive of pictures. Relative paths are the IDs, and subfolders the labels.

    Parameters
    ----------
    features : "pixels", "eigenfaces" or "descriptor", optional
        By default, the descriptor for colour pictures, and otherwise pixels if they are few.
    roles : dict, optional
        For the CMU faces, `{"sunglasses": "label"}` or the same for "pose" or "expression".
    """
    path = Path(path)
    files = folder_files(path) if path.is_dir() else archive_files(read_bytes(path))
    return Dataset.of(
        picture_table(files, path.resolve().name), Schema(roles or {}, features=features)
    )


def picture_table(files: Files, title: str) -> Table:
    files = _below_common_folder(
        {name: read for name, read in files.items() if not is_clutter(name)}
    )
    notes = []
    if faces := cmu.choose(list(files)):
        notes.append("These are the CMU faces: the largest copy of each is used, and no .bad file.")
        files = {name: files[name] for name in faces}
    check_limit("pictures", sum(name.lower().endswith(ENDINGS) for name in files), "Use a sample.")
    shapes = {
        name: shape for name in sorted(files, key=_natural) if (shape := _shape(name, files[name]))
    }
    check_limit("pictures", len(shapes), "Use a sample.")
    pictures: dict[str, Any] = {}
    if shapes:
        size, channels = _working_size(list(shapes.values()), notes)
        decoded = ((name, _decode(files[name], size, channels)) for name in shapes)
        pictures = {name: pixels for name, pixels in decoded if pixels is not None}
    if skipped := sorted(set(files) - set(pictures)):
        notes.append(f"Skipped as damaged or not pictures: {listed(skipped, most=50)}.")
    if len(pictures) < 2:
        found = f"Found only {count(len(pictures), 'readable picture')}, and two are the least."
        raise InputError(" ".join([found, "Use JPEG, PNG, WebP, TIFF or PGM.", *notes[-1:]]))

    pixels = _in_8_bits(list(pictures.values()))
    if channels > 1 and not np.ptp(pixels, axis=3).any():
        pixels = pixels[..., :1].copy()
    columns = {"path": list(pictures)}
    folders = ["/".join(PurePosixPath(name).parts[:-1]) for name in pictures]
    if faces:
        columns |= cmu.labels(list(pictures))
    elif any(folders):
        columns["folder"] = folders
    lines = np.arange(1, len(pixels) + 1)
    return Table(
        title, pd.DataFrame(columns, dtype="str"), lines, notes=tuple(notes), pictures=pixels
    )


def _below_common_folder(files: Files) -> Files:
    levels = zip(*(PurePosixPath(name).parts[:-1] for name in files), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    # A name in an unknown encoding must not break everything that shows it.
    names = (
        "/".join(PurePosixPath(name).parts[shared:]).encode(errors="replace").decode()
        for name in files
    )
    return dict(zip(names, files.values(), strict=True))


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _open(content: bytes) -> Image.Image:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return Image.open(io.BytesIO(content), formats=FORMATS)


def _plain_pgm(content: bytes) -> Image.Image | None:
    """A PGM in text, as the full-size CMU faces are. Pillow reads these a pixel at a time."""
    if not (header := re.match(rb"P2\s+(\d+)\s+(\d+)\s+(\d+)\s", content)) or b"#" in content:
        return None
    width, height, top = map(int, header.groups())
    values = np.fromstring(content[header.end() :], np.int64, sep=" ")
    if top > 255 or len(values) != width * height or not 0 <= values.min() <= values.max() <= top:
        return None
    return Image.fromarray((values / top * 255).round().astype(np.uint8).reshape(height, width))


def _shape(name: str, read: Callable[[], bytes]) -> tuple[int, int, int] | None:
    """(width, height, channels) as shown, from the header alone."""
    try:
        image = _open(read())
        width, height = image.size
    except Image.DecompressionBombError:
        width, height = limit("pixels in a picture"), 2
    except Exception:  # decoders fail in any way on a damaged file
        return None
    check_limit("pixels in a picture", width * height, f"Shrink or remove {name}.")
    with suppress(Exception):
        if image.format == "JPEG" and image.getexif().get(_ORIENTATION, 1) > 4:
            width, height = height, width
    return width, height, 1 if image.mode in _GREY_MODES else 3


def _working_size(
    shapes: list[tuple[int, int, int]], notes: list[str]
) -> tuple[tuple[int, int], int]:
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


def _in_8_bits(pictures: list[Any]) -> Pixels:
    """Deep pictures share one scale: the fewest bits that hold them all, as cameras often use 10 or 12."""
    brightest = max((each.max() for each in pictures if each.dtype != np.uint8), default=0)
    top = 1 if brightest <= 1 else 2 ** max(8, int(brightest).bit_length()) - 1
    return np.stack(
        [
            each if each.dtype == np.uint8 else (each * (255 / top)).round().astype(np.uint8)
            for each in pictures
        ]
    )


def _decode(read: Callable[[], bytes], size: tuple[int, int], channels: int) -> Any:
    """Bytes, or floats for a picture of more than 8 bits; None if it is damaged."""
    try:
        content = read()
        image = _plain_pgm(content) or _open(content)
        image.draft(None, (2 * max(size),) * 2)
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith(("I", "F")):  # converting would clip these at 255
            deep = np.nan_to_num(
                np.asarray(ImageOps.fit(image.convert("F"), size, Image.Resampling.BOX))
            )
            return deep.clip(0)[..., None].repeat(channels, axis=2)
        if image.has_transparency_data:
            image = Image.alpha_composite(
                Image.new("RGBA", image.size, "white"), image.convert("RGBA")
            )
        image = image.convert("L" if channels == 1 else "RGB")
        return np.asarray(ImageOps.fit(image, size)).reshape(size[1], size[0], channels)
    except Exception:
        return None
