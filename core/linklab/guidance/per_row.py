"""A small whole number for each row, packed so that a state stays light to store and to compare."""

import base64
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Ints
from linklab.limits import limit


@dataclass(frozen=True)
class PerRow:
    text: str

    @classmethod
    def of(cls, values: ArrayLike) -> "PerRow":
        packed = zlib.compress(np.asarray(values).astype("<u2").tobytes())
        return cls(base64.b64encode(packed).decode())

    def values(self) -> Ints:
        content = zlib.decompressobj().decompress(base64.b64decode(self.text), 2 * limit("rows"))
        return np.frombuffer(content, "<u2").astype(np.int64)
