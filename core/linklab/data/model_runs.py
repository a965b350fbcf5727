"""Running a pretrained model. The process that does this has no memory to spare for pandas."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image

from linklab.arrays import Vectors
from linklab.data.pictures.decoding import upright_rgb
from linklab.models.catalogue import MODELS
from linklab.runtime.progress import Progress


def fetch_model(model: str, progress: Progress) -> bool:
    from linklab.models.fetching import DOWNLOAD_SHARE, fetch

    fetch(model, lambda share: progress(min(1, share / DOWNLOAD_SHARE)))
    return True


def text_vectors(model: str, texts: list[str], progress: Progress) -> Vectors:
    """An empty text gets zeros."""
    from linklab.models.texts import embed_texts

    position = {text: index for index, text in enumerate(dict.fromkeys(["", *texts]))}
    vectors = np.zeros((len(position), MODELS[model].width), dtype=np.float16)
    if distinct := list(position)[1:]:
        vectors[1:] = embed_texts(model, distinct, progress)
    return vectors[[position[text] for text in texts]]


def picture_vectors(model: str, pictures: Sequence[Any], progress: Progress) -> Vectors:
    """Each is a way to get its file or, failing that, its working copy."""
    from linklab.models.pictures import embed_pictures

    def images() -> Iterator[Image.Image]:
        for picture in pictures:
            if callable(picture):
                yield upright_rgb(picture(), MODELS[model].side)
            else:
                yield Image.fromarray(picture.repeat(3 // picture.shape[2], axis=2))

    return embed_pictures(images(), len(pictures), progress).astype(np.float16)
