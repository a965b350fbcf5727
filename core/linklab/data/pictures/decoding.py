"""One picture file as pixels: upright, and decoded no larger than it is needed."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin

from linklab.data.pictures.depth import in_8_bits
from linklab.errors import InputError
from linklab.limits import limit
from linklab.runtime.budget import BUDGET

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "PPM", "BMP", "GIF", "AVIF", "HEIF")
# The formats of phones take little memory for each pixel, so any host reads a phone's 50 megapixels.
PHONE_FORMATS = ("JPEG", "MPO", "HEIF")
PHONE_PIXELS = 52_000_000
_GREY_MODES = ("1", "L", "LA", "I", "I;16", "I;16B", "I;16L", "F")
_QUARTER_TURNS = (5, 6, 7, 8)
_STRIP_ROWS = 32
# From this size on, a picture is converted in strips, so that it is held only once.
_LARGE_PIXELS = 4_000_000
_DECODED_BYTES = 5
_GROUND = "linklab ground"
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
    image = _drafted(content, 2 * max(size))
    with BUDGET.reserve(_DECODED_BYTES * image.width * image.height, "This picture"):
        image = _upright(image, content, 2 * max(size))
        if image.mode == "F":
            deep = np.asarray(ImageOps.fit(image, size, Image.Resampling.BOX))
            return deep[..., None].repeat(channels, axis=2)
        fitted = _fitted(image, size, "L" if channels == 1 else "RGB")
    return np.asarray(fitted).reshape(size[1], size[0], channels)


def _fitted(image: Image.Image, size: tuple[int, int], mode: str) -> Image.Image:
    """`ImageOps.fit` of the opaque picture. Pillow scales across and then down, so strips give the same."""
    width, height = image.size
    if width * height < _LARGE_PIXELS or height > 100 * width:  # it takes such a one down first
        return ImageOps.fit(_opaque(image, mode), size)
    ratio = size[0] / size[1]
    kept_width, kept_height = float(width), float(height)
    if width / height > ratio:
        kept_width = ratio * height
    elif width / height < ratio:
        kept_height = width / ratio
    left, top = (width - kept_width) / 2, (height - kept_height) / 2
    narrow = Image.new(mode, (size[0], height))
    for row, strip in _strips(image, 8 * _STRIP_ROWS, mode):
        box = left, 0, left + kept_width, strip.height
        narrow.paste(strip.resize((size[0], strip.height), Image.Resampling.BICUBIC, box), (0, row))
    return narrow.resize(size, Image.Resampling.BICUBIC, (0, top, size[0], top + kept_height))


def _strips(image: Image.Image, rows: int, mode: str) -> Iterator[tuple[int, Image.Image]]:
    for top in range(0, image.height, rows):
        yield top, _opaque(image.crop((0, top, image.width, min(top + rows, image.height))), mode)


def _opaque(image: Image.Image, mode: str) -> Image.Image:
    if image.has_transparency_data:
        ground = Image.new("RGBA", image.size, image.info.get(_GROUND, "white"))
        image = Image.alpha_composite(ground, _converted(image, "RGBA"))
    return _converted(image, mode)


def upright_rgb(content: bytes, side: int) -> Image.Image:
    """The whole picture in 8-bit RGB, with its shorter side from `side` to under twice that.

    A smaller picture keeps its size. A deep picture is scaled by its own range.
    """
    image = _upright(_drafted(content, side), content, side)
    factor = max(min(image.size) // side, 1)
    if image.mode == "F":
        return Image.fromarray(in_8_bits([np.asarray(image.reduce(factor))])[0]).convert("RGB")
    reduced = Image.new("RGB", (-(-image.width // factor), -(-image.height // factor)))
    for top, strip in _strips(image, _STRIP_ROWS * factor, "RGB"):
        reduced.paste(strip.reduce(factor), (0, top // factor))
    return reduced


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


def _drafted(content: bytes, side: int) -> Image.Image:
    """Not decoded yet, but reduced towards `side`: a JPEG by up to eight, a HEIC to its own preview."""
    image = _open(content)
    image.draft(None, (side, side))
    _check_size(image)
    return image


def _upright(image: Image.Image, content: bytes, side: int) -> Image.Image:
    """Decoded, and in mode F if it is deep."""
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
    if image.has_transparency_data and _is_white_shape(image):
        image.info[_GROUND] = "black"
    return image


def _is_white_shape(image: Image.Image) -> bool:
    """Whether it would vanish on white. The strips that are cut from it keep its `info`."""
    few = image.resize((64, 64), Image.Resampling.NEAREST).convert("RGBA")
    pixels = np.asarray(few).reshape(-1, 4)
    shown = pixels[pixels[:, 3] > 64, :3]
    return bool(0 < len(shown) < len(pixels) and np.mean(shown.min(axis=1) > 215) > 0.9)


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
        mode = "F" if heif.mode.startswith("I") else heif.mode  # Pillow cannot reduce 16 bits
        reduced = Image.new(mode, (width // factor, height // factor))
        for top in range(0, height, _STRIP_ROWS * factor):
            rows = min(_STRIP_ROWS * factor, height - top)
            part = data[top * stride : (top + rows) * stride]
            strip = Image.frombytes(heif.mode, (width, rows), part, "raw", heif.mode, stride)
            reduced.paste(_converted(strip, mode).reduce(factor), (0, top // factor))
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
