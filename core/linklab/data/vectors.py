"""What pretrained models say about a table's texts or pictures. It is slow to get, so the table keeps it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linklab.models.catalogue import MODELS

if TYPE_CHECKING:  # the process that runs a model has no memory to spare for pandas
    from linklab.data.schema import Schema
    from linklab.data.table import Table

# Half precision from the start, so that a saved workspace gives the very same clusters.
Vectors = NDArray[np.float16]
Progress = Callable[[float], object]


class Need(NamedTuple):
    model: str
    column: str = ""
    """Of texts. For pictures there is none."""

    @property
    def key(self) -> str:
        return f"{self.model}:{self.column}"


def missing(table: "Table", schema: "Schema") -> tuple[Need, ...]:
    needs = []
    if schema.features in MODELS and table.pictures is not None:
        needs = [Need(schema.features)]
    elif schema.text in MODELS:
        needs = [Need(schema.text, name) for name, role in schema.roles.items() if role == "text"]
    return tuple(need for need in needs if need.key not in table.vectors)


def fill(table: "Table", schema: "Schema") -> None:
    """Here and now, downloading the model if need be."""
    for need in missing(table, schema):
        table.vectors[need.key] = work_for(table, need, portable=False)(progress=lambda _: None)


def work_for(table: "Table", need: Need, *, portable: bool) -> Callable[..., Vectors]:
    """It takes `progress`. If `portable`, it holds all that it needs and can go to another process."""
    from linklab.data.values import is_gap

    if need.column:
        text = table.text(need.column)
        return partial(_of_texts, need.model, text.mask(is_gap(text), "").tolist())
    if not table.originals:
        assert table.pictures is not None
        return partial(_of_pictures, need.model, list(table.pictures))
    originals = (
        [partial(bytes, read()) for read in table.originals] if portable else table.originals
    )
    return partial(_of_pictures, need.model, originals)


def _of_texts(model: str, texts: list[str], progress: Progress) -> Vectors:
    """An empty text gets zeros."""
    from linklab.models.texts import embed_texts

    position = {text: index for index, text in enumerate(dict.fromkeys(["", *texts]))}
    vectors = np.zeros((len(position), MODELS[model].width), dtype=np.float16)
    if distinct := list(position)[1:]:
        vectors[1:] = embed_texts(model, distinct, progress)
    return vectors[[position[text] for text in texts]]


def _of_pictures(model: str, pictures: Sequence[Any], progress: Progress) -> Vectors:
    """Each is a way to get its file or, failing that, its working copy."""
    from PIL import Image

    from linklab.data.picture_decoding import upright_rgb
    from linklab.models.pictures import embed_pictures

    def images() -> Iterator[Image.Image]:
        for picture in pictures:
            if callable(picture):
                yield upright_rgb(picture(), MODELS[model].side)
            else:
                yield Image.fromarray(picture.repeat(3 // picture.shape[2], axis=2))

    return embed_pictures(images(), len(pictures), progress).astype(np.float16)
