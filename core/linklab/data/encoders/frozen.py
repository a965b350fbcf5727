"""Fitted encoders as JSON and plain arrays, and back. Their attributes' names are thus a stored format."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linklab.data.encoders.base import Encoder
from linklab.data.encoders.categories import CategoryEncoder, OrdinalEncoder, SetEncoder
from linklab.data.encoders.cycles import CyclicEncoder
from linklab.data.encoders.embedding import EmbeddingEncoder
from linklab.data.encoders.encoding import Encoding
from linklab.data.encoders.filling import Filler
from linklab.data.encoders.numbers import DateEncoder, LogEncoder, NumberEncoder
from linklab.data.encoders.pictures import ContentEncoder, PictureEncoder
from linklab.data.encoders.places import PlaceEncoder
from linklab.data.encoders.texts import MeaningEncoder, WordsEncoder
from linklab.data.schema import Schema

Arrays = dict[str, NDArray[Any]]

FILLER = "filler."
KINDS: dict[str, type[Encoder[Any]]] = {
    "number": NumberEncoder,
    "log": LogEncoder,
    "category": CategoryEncoder,
    "ordinal": OrdinalEncoder,
    "set": SetEncoder,
    "date": DateEncoder,
    "cyclic": CyclicEncoder,
    "place": PlaceEncoder,
    "words": WordsEncoder,
    "meaning": MeaningEncoder,
    "embedding": EmbeddingEncoder,
    "picture": PictureEncoder,
    "content": ContentEncoder,
}


def frozen(encoding: Encoding) -> tuple[dict[str, Any], Arrays]:
    kind_of = {cls: kind for kind, cls in KINDS.items()}
    encoders, arrays = [], {}
    for index, encoder in enumerate(encoding.encoders):
        values, names = {}, []
        for name, value in vars(encoder).items():
            if isinstance(value, np.ndarray):
                arrays[f"{index}.{name}"] = value
                names.append(name)
            else:
                values[name] = value
        encoders.append({"kind": kind_of[type(encoder)], "values": values, "arrays": names})
    if encoding.filler:
        arrays |= {f"{FILLER}{name}": array for name, array in vars(encoding.filler).items()}
    return {
        "meaning": replace(encoding.schema, left_out=None).record(),
        "encoders": encoders,
    }, arrays


def thawed(record: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Encoding:
    encoders = []
    for index, each in enumerate(record["encoders"]):
        encoder = object.__new__(KINDS[each["kind"]])
        vars(encoder).update(each["values"])
        vars(encoder).update({name: arrays[f"{index}.{name}"] for name in each["arrays"]})
        encoders.append(encoder)
    filling = {
        name.removeprefix(FILLER): arrays[name] for name in arrays if name.startswith(FILLER)
    }
    return Encoding(Schema(**record["meaning"]), encoders, Filler(**filling) if filling else None)
