"""A category becomes one feature for each of its levels."""

import numpy as np

from linklab.arrays import Ints
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.values import level_key, levels

# Two different levels are then at distance 1.
LEVEL = 0.5**0.5

# Each row's code (−1 for a gap), and the levels' names.
Levels = tuple[Ints, list[str]]


class CategoryEncoder(Encoder[Levels]):
    """A gap, and a level that fitting did not see, get the average of the known levels."""

    def read(self, source: Source) -> Levels:
        return levels(source.table.text(self.column))

    def learn(self, values: Levels) -> None:
        codes, names = values
        self.levels = names
        self.names = [f"{self.column} = {level}" for level in names] or [self.column]
        sizes = np.bincount(codes[codes >= 0], minlength=len(self.names))
        self.average = LEVEL * sizes / max(sizes.sum(), 1)

    def encode(self, values: Levels, source: Source) -> Block:
        codes, names = values
        known = {level_key(level): position for position, level in enumerate(self.levels)}
        # The −1 at the end is what a gap's code of −1 picks.
        positions = np.array([*(known.get(level_key(name), -1) for name in names), -1])[codes]
        filled = positions < 0
        features = np.zeros((len(codes), len(self.names)))
        features[~filled, positions[~filled]] = LEVEL
        features[filled] = self.average

        source.note_gaps(self.column, codes < 0, "the average of its categories")
        if new := [name for name in names if level_key(name) not in known]:
            source.new_levels[self.column] = new
        return Block(features, self.names, filled)
