"""Photographs as vectors that lie close where they show the same kind of thing."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageOps

from linklab.models.catalogue import MODELS
from linklab.models.dinov2 import Dinov2
from linklab.models.fetching import fetch, no_progress
from linklab.models.layers import Floats32, unit_length
from linklab.runtime.progress import Progress

PICTURES_IN_A_BATCH = 4


def embed_pictures(
    pictures: Iterable[Image.Image], count: int, progress: Progress = no_progress
) -> Floats32:
    """A row of unit length for the central square of each of `count` upright RGB pictures.

    Each is shrunk as it comes. The "content" model is downloaded if it is not at hand.
    """
    model = MODELS["content"]
    paths, progress = fetch("content", progress)
    network = Dinov2(paths["model.safetensors"], model.side)
    vectors = np.empty((count, model.width), dtype=np.float32)
    batch = []
    for done, picture in zip(range(1, count + 1), pictures, strict=True):
        batch.append(ImageOps.fit(picture, (model.side, model.side), Image.Resampling.BICUBIC))
        if len(batch) == PICTURES_IN_A_BATCH or done == count:
            pixels = np.array(batch, dtype=np.float32)
            pixels /= 255
            vectors[done - len(batch) : done] = unit_length(network.encode(pixels))
            batch.clear()
            progress(done / count)
    return vectors
