"""Columns that are one vector, such as a model's output, and so weigh as one."""

import numpy as np

from linklab.arrays import Floats
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.numbers import NumberEncoder


class EmbeddingEncoder(Encoder[Floats]):
    def __init__(self, columns: list[str]) -> None:
        super().__init__(embedding_name(columns))
        self.names = columns

    def read(self, source: Source) -> Floats:
        return np.column_stack([NumberEncoder(name).read(source) for name in self.names])

    def learn(self, values: Floats) -> None:
        is_known = ~np.isnan(values)
        self.average = values.sum(axis=0, where=is_known) / np.maximum(is_known.sum(axis=0), 1)

    def encode(self, values: Floats, source: Source) -> Block:
        gaps = np.isnan(values)
        some, every = np.asarray(gaps.any(axis=1)), np.asarray(gaps.all(axis=1))
        return Block(np.where(gaps, self.average, values), self.names, some, gaps, every)


def embedding_name(columns: list[str]) -> str:
    return f"{columns[0]} to {columns[-1]}"
