"""Pictures, by one of the kinds of features in picture_features.py."""

import numpy as np

from linklab.arrays import Floats
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.pictures.features import DESCRIPTOR_NAMES, Pixels, descriptor, eigenfaces, flat
from linklab.data.vectors import Need


class PictureEncoder(Encoder[Pixels]):
    def __init__(self, kind: str) -> None:
        super().__init__("picture")
        self.kind = kind

    @property
    def attributes(self) -> list[str]:
        """Each feature has a weight of its own."""
        return self.names

    def read(self, source: Source) -> Pixels:
        assert source.table.pictures is not None
        return source.table.pictures

    def learn(self, values: Pixels) -> None:
        if self.kind == "descriptor":
            self.names = DESCRIPTOR_NAMES
        elif self.kind == "eigenfaces":
            self.mean, self.axes = flat(values).mean(axis=0), eigenfaces(values)
            self.names = [f"eigenface {j + 1}" for j in range(len(self.axes))]
        else:
            self.names = [f"pixel {j + 1}" for j in range(values[0].size)]

    def encode(self, values: Pixels, source: Source) -> Block:
        if self.kind == "descriptor":
            features = np.array([descriptor(picture) for picture in values])
        elif self.kind == "eigenfaces":
            features = (flat(values) - self.mean) @ self.axes.T
        else:
            features = flat(values)
        return Block(features, self.names, np.zeros(len(values), dtype=bool))


class ContentEncoder(Encoder[Floats]):
    """The pretrained model's vector. It is one attribute, since its parts mean nothing singly."""

    def __init__(self) -> None:
        super().__init__("picture")

    def read(self, source: Source) -> Floats:
        return source.table.vectors[Need("content").key].astype(np.float64)

    def learn(self, values: Floats) -> None:
        self.names = [f"content {j + 1}" for j in range(values.shape[1])]

    def encode(self, values: Floats, source: Source) -> Block:
        return Block(values, self.names, np.zeros(len(values), dtype=bool))
