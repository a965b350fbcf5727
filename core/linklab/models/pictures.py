"""Photographs as vectors that lie close where they show the same kind of thing."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageOps

from linklab.models.catalogue import MODELS
from linklab.models.dinov2 import Dinov2
from linklab.models.fetching import Progress, fetch, no_progress
from linklab.models.layers import Floats32, unit_length


def embed_pictures(
    pictures: Iterable[Image.Image], count: int, progress: Progress = no_progress
) -> Floats32:
    """A row of unit length for the central square of each of `count` upright RGB pictures.

    They are taken one at a time. The "content" model is downloaded if it is not at hand.
    """
    model = MODELS["content"]
    paths, progress = fetch("content", progress)
    network = Dinov2(paths["model.safetensors"], model.side)
    vectors = np.empty((count, model.width), dtype=np.float32)
    for row, picture in zip(range(count), pictures, strict=True):
        square = ImageOps.fit(picture, (model.side, model.side), Image.Resampling.BICUBIC)
        vectors[row] = unit_length(network.encode(np.asarray(square, dtype=np.float32) / 255))
        progress((row + 1) / count)
    return vectors
