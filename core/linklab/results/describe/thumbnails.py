"""Pictures for pages and reports, as data addresses."""

import base64
import io
import math
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from linklab.arrays import Floats, Ints
from linklab.data.dataset import Dataset
from linklab.data.pictures.decoding import upright_rgb
from linklab.data.pictures.features import Pixels
from linklab.files.pictures.originals import original

THUMBNAIL_SIDE = 96
SPRITE_PIXELS = 12_000_000
# An enlarged picture is decoded with this shorter side at least, and sent within this square.
ENLARGED_SIDE = 720
ENLARGED_BOX = 1600
# How alike the edges of aligned pictures are, at the least.
LEAST_LIKENESS = 0.03
LIKENESS_SAMPLE = 300
LIKENESS_SIDE = 30


class Enlarged(NamedTuple):
    row: int
    url: str
    note: str


def data_url(pixels: Any, *, lossless: bool = False) -> str:
    image = _image(pixels)
    if not lossless:
        image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return _encoded(image, lossless or max(image.size) < 24)


def as_png(pixels: Any) -> bytes:
    _image(pixels).save(output := io.BytesIO(), "png")
    return output.getvalue()


def enlarged(dataset: Dataset, row: int) -> Enlarged:
    """The whole picture from its file if that is at hand, or else the working copy."""
    assert dataset.pictures is not None
    if content := original(dataset.table, row):
        with suppress(Exception):  # decoders fail in any way, and the working copy will do
            image = upright_rgb(content, ENLARGED_SIDE)
            image.thumbnail((ENLARGED_BOX, ENLARGED_BOX))
            is_small = max(image.size) <= 2 * THUMBNAIL_SIDE
            return Enlarged(row, _encoded(image, is_small), "From the original file.")
    note = "This is the small working copy. Open the pictures on the Data page to see originals."
    url = data_url(dataset.pictures[row], lossless=True)
    return Enlarged(row, url, "" if dataset.is_built_in else note)


def sprite(pixels: Pixels) -> dict[str, Any]:
    """All the pictures in one, row by row: the browser loads that far sooner than hundreds."""
    n, height, width, _ = pixels.shape
    factor = min(
        1, THUMBNAIL_SIDE / max(width, height), (SPRITE_PIXELS / (n * width * height)) ** 0.5
    )
    size = max(1, round(width * factor)), max(1, round(height * factor))
    across = math.ceil(n**0.5)
    down = math.ceil(n / across)
    sheet = Image.new(_image(pixels[0]).mode, (across * size[0], down * size[1]))
    for index, picture in enumerate(pixels):
        sheet.paste(
            _image(picture).resize(size), (index % across * size[0], index // across * size[1])
        )
    coarse = max(size) < 24
    return {
        "url": _encoded(sheet, coarse),
        "across": across,
        "down": down,
        "shape": width / height,
        "coarse": coarse,
    }


def are_aligned(pixels: Pixels) -> bool:
    """Whether the pictures have their edges in the same places, so that a mean of them shows something."""
    return edge_likeness(pixels) >= LEAST_LIKENESS


def edge_likeness(pixels: Pixels) -> float:
    """The mean correlation of two pictures' edges. Brightness would not do: most skies are at the top."""
    sample = pixels[:: math.ceil(len(pixels) / LIKENESS_SAMPLE)]
    # Seen coarsely, edges that are a few pixels apart still meet.
    factor = max(1, min(pixels.shape[1:3]) // LIKENESS_SIDE)
    grey = np.array([_image(each).convert("L").reduce(factor) for each in sample], np.float32)
    n = len(grey)
    steps = [np.diff(grey, axis=axis).reshape(n, -1) for axis in (1, 2)]
    edges = np.hstack([step - step.mean(axis=1, keepdims=True) for step in steps])
    edges /= np.linalg.norm(edges, axis=1, keepdims=True).clip(min=1)
    # The square of the sum holds the product of every pair, and of each picture with itself.
    return float(((edges.sum(axis=0) ** 2).sum() - (edges**2).sum()) / max(1, n * (n - 1)))


def mean_picture(pixels: Pixels, labels: Ints, cluster: int) -> Floats:
    return np.asarray(pixels[labels == cluster].mean(axis=0))


def heat_over_mean(pixels: Pixels, weights: Floats) -> Floats:
    """The mean picture, darkened, glowing where the weights are high."""
    low, high = np.quantile(weights, [0.02, 0.98])
    heat = np.clip((weights - low) / (high - low or 1), 0, 1)[..., None] ** 1.5
    grey = pixels.mean(axis=(0, 3))[..., None]
    return np.asarray(0.6 * grey * (1 - heat) + heat * np.array([255, 190, 40]))


def _image(pixels: Any) -> Image.Image:
    rounded = np.round(pixels).astype(np.uint8)
    return Image.fromarray(rounded[..., 0] if rounded.shape[2] == 1 else rounded)


def _encoded(image: Image.Image, lossless: bool) -> str:
    kind = "png" if lossless else "jpeg"
    image.save(output := io.BytesIO(), kind, quality=85)
    return f"data:image/{kind};base64,{base64.b64encode(output.getvalue()).decode()}"
