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
        whole = values[~np.isnan(values).any(axis=1)]
        self.average = whole.sum(axis=0) / max(len(whole), 1)

    def encode(self, values: Floats, source: Source) -> Block:
        gaps = np.isnan(values)
        return Block(np.where(gaps, self.average, values), self.names, np.asarray(gaps.any(axis=1)))


def embedding_name(columns: list[str]) -> str:
    return f"{columns[0]} to {columns[-1]}"
