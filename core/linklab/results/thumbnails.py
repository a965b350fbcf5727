"""Pictures for pages and reports, as data addresses."""

import base64
import io
import math
from typing import Any

import numpy as np
from PIL import Image

from linklab.arrays import Floats, Ints
from linklab.data.picture_features import Pixels

THUMBNAIL_SIDE = 96
SPRITE_PIXELS = 12_000_000


def data_url(pixels: Any, *, lossless: bool = False) -> str:
    image = _image(pixels)
    if not lossless:
        image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return _encoded(image, lossless or max(image.size) < 24)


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
