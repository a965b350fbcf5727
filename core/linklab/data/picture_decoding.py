"""One picture file as pixels: upright, and decoded no larger than it is needed."""

import io
import re
import threading
import warnings
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin

from linklab.data.picture_depth import in_8_bits
from linklab.errors import InputError
from linklab.limits import limit

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "PPM", "BMP", "GIF", "HEIF")
# The formats of phones take little memory for each pixel, so any host reads a phone's 50 megapixels.
PHONE_FORMATS, PHONE_PIXELS = ("JPEG", "MPO", "HEIF"), 52_000_000
_GREY_MODES = ("1", "L", "LA", "I", "I;16", "I;16B", "I;16L", "F")
_QUARTER_TURNS = (5, 6, 7, 8)
_STRIP_ROWS = 32
# A large HEIC is unpacked whole before it can be reduced, so visitors take turns.
_unpacking = threading.Lock()


class TooLargeError(InputError):
    def __init__(self) -> None:
        super().__init__("The picture has too many pixels. Save it smaller, or as a JPEG.")


class Shape(NamedTuple):
    width: int
    height: int
    channels: int


def shape_of(content: bytes) -> Shape:
    """As the picture is shown, from its header. Decoders fail in any way on a damaged file."""
    image = _open(content)
    width, height = image.size
    if _is_sideways(image, content):
        width, height = height, width
    return Shape(width, height, 1 if image.mode in _GREY_MODES else 3)


def working_copy(content: bytes, size: tuple[int, int], channels: int) -> Any:
    """Cropped and scaled to `size`: bytes, or floats for a picture of more than 8 bits.

    These values are part of a table's fingerprint, so the steps must stay as they are.
    """
    image = _upright(content, 2 * max(size))
    if image.mode == "F":
        deep = np.asarray(ImageOps.fit(image, size, Image.Resampling.BOX))
        return deep[..., None].repeat(channels, axis=2)
    image = _converted(image, "L" if channels == 1 else "RGB")
    return np.asarray(ImageOps.fit(image, size)).reshape(size[1], size[0], channels)


def upright_rgb(content: bytes, side: int) -> Image.Image:
    """The whole picture in 8-bit RGB, with its shorter side from `side` to under twice that.

    A smaller picture keeps its size. A deep picture is scaled by its own range.
    """
    image = _upright(content, side)
    if image.mode not in ("L", "F"):
        image = _converted(image, "RGB")
    if (factor := min(image.size) // side) > 1:
        image = image.reduce(factor)
    if image.mode == "F":
        image = Image.fromarray(in_8_bits([np.asarray(image)])[0])
    return image.convert("RGB")


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener()


def _open(content: bytes) -> Image.Image:
    _register_heif()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            image = Image.open(io.BytesIO(content), formats=FORMATS)
        except Image.DecompressionBombError:
            raise TooLargeError from None
    # A JPEG is reduced as it is read, unless it is progressive.
    if image.format not in ("JPEG", "MPO") or image.info.get("progressive"):
        _check_size(image)
    return image


def _check_size(image: Image.Image) -> None:
    most = limit("pixels in a picture")
    if image.format in PHONE_FORMATS:
        most = max(most, PHONE_PIXELS)
    if image.width * image.height > most:
        raise TooLargeError


def _is_sideways(image: Image.Image, content: bytes) -> bool:
    if image.format == "TIFF":  # Pillow has turned its size already
        return False
    # Pillow decodes a whole PNG to look for EXIF, which few have.
    if image.format == "PNG" and not re.search(rb"eXIf|type exif|adobe\.xmp", content):
        return False
    with suppress(Exception):
        return image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS
    return False


def _upright(content: bytes, side: int) -> Image.Image:
    """Opaque, in mode F if it is deep, and reduced towards `side` if its format allows."""
    image = _open(content)
    image.draft(None, (side, side))
    _check_size(image)
    if image.format == "PPM":
        image = _plain_pgm(content) or image
    elif image.format == "HEIF" and min(image.size) >= 4 * side:
        image = _reduced_heif(content, side)
    is_signed = _has_signed_bytes(image)
    ImageOps.exif_transpose(image, in_place=True)
    if is_signed:
        return Image.fromarray(np.asarray(image).view(np.int8).astype(np.float32))
    if image.mode.startswith(("I", "F")):  # converting to bytes would clip these at 255
        return _converted(image, "F")
    if image.has_transparency_data:
        return Image.alpha_composite(
            Image.new("RGBA", image.size, "white"), _converted(image, "RGBA")
        )
    return image


def _converted(image: Image.Image, mode: str) -> Image.Image:
    """Without the copy that Pillow makes when there is nothing to convert."""
    return image if image.mode == mode else image.convert(mode)


def _has_signed_bytes(image: Image.Image) -> bool:
    """Pillow takes these for unsigned."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile) or image.mode != "L":
        return False
    return image.tag_v2.get(TiffImagePlugin.SAMPLEFORMAT) == (2,)


def _reduced_heif(content: bytes, side: int) -> Image.Image:
    """Reduced strip by strip from the decoder's own buffer, which Pillow would first copy whole."""
    import pillow_heif

    with _unpacking:
        heif = pillow_heif.open_heif(io.BytesIO(content), remove_stride=False)
        data, stride, (width, height) = memoryview(heif.data), heif.stride, heif.size
        factor = min(width, height) // side
        reduced = Image.new(heif.mode, (width // factor, height // factor))
        for top in range(0, height, _STRIP_ROWS * factor):
            rows = min(_STRIP_ROWS * factor, height - top)
            part = data[top * stride : (top + rows) * stride]
            strip = Image.frombytes(heif.mode, (width, rows), part, "raw", heif.mode, stride)
            reduced.paste(strip.reduce(factor), (0, top // factor))
        return reduced


def _plain_pgm(content: bytes) -> Image.Image | None:
    """A PGM in text, as the full-size CMU faces are. Pillow reads these a pixel at a time."""
    if not (header := re.match(rb"P2\s+(\d+)\s+(\d+)\s+(\d+)\s", content)) or b"#" in content:
        return None
    width, height, top = map(int, header.groups())
    values = np.fromstring(content[header.end() :], np.int64, sep=" ")
    if top > 255 or len(values) != width * height or not 0 <= values.min() <= values.max() <= top:
        return None
    return Image.fromarray((values / top * 255).round().astype(np.uint8).reshape(height, width))
