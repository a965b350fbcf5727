"""Columns of words: categories, answers on a scale, and sets of choices."""

import re

import numpy as np

from linklab.arrays import Ints
from linklab.data.cells.survey_answers import choice_mark, choices_in, scale_of
from linklab.data.cells.values import level_key, levels
from linklab.data.encoders.base import Block, Encoder, Source

# Two different levels are then at distance 1.
LEVEL = 0.5**0.5

# Each row's code (−1 for a gap), and the levels' names.
Levels = tuple[Ints, list[str]]


class LevelsEncoder(Encoder[Levels]):
    gap_keys: list[str] | None = None
    """Settled on the first table, so that no later row's meaning depends on the others."""

    def read(self, source: Source) -> Levels:
        text = source.table.text(self.column)
        if self.gap_keys is None:
            self.gap_keys = sorted(source.schema.gap_keys(self.column, text))
        return levels(text, self.gap_keys)


class CategoryEncoder(LevelsEncoder):
    """A gap, and a level that fitting did not see, get the average of the known levels."""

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


class OrdinalEncoder(LevelsEncoder):
    """A level's place in the order. One that has none, such as “don't know”, gets the median."""

    def read(self, source: Source) -> Levels:
        codes, names = super().read(source)
        if not hasattr(self, "levels"):
            given = source.schema.orders.get(self.column)
            self.levels = list(given or scale_of(names) or sorted(names, key=_natural))
        return codes, names

    def learn(self, values: Levels) -> None:
        places = self._places(values)
        self.names = [self.column]
        self.median = float(np.median(places[places >= 0])) if (places >= 0).any() else 0.0

    def encode(self, values: Levels, source: Source) -> Block:
        places = self._places(values)
        source.note_gaps(self.column, places < 0, "its median")
        return Block(np.where(places < 0, self.median, places)[:, None], self.names, places < 0)

    def _places(self, values: Levels) -> Ints:
        codes, names = values
        known = {level_key(level): place for place, level in enumerate(self.levels)}
        return np.array([*(known.get(level_key(name), -1) for name in names), -1])[codes]


class SetEncoder(LevelsEncoder):
    """A feature for each choice. An empty cell has ticked none."""

    def learn(self, values: Levels) -> None:
        self.mark = choice_mark(values[1])
        found = {level_key(c): c for cell in values[1] for c in choices_in(cell, self.mark)}
        self.levels = sorted(found.values(), key=_natural)
        self.names = [f"{self.column}: {level}" for level in self.levels] or [self.column]

    def encode(self, values: Levels, source: Source) -> Block:
        codes, cells = values
        known = {level_key(level): position for position, level in enumerate(self.levels)}
        ticks = np.zeros((len(cells) + 1, len(self.names)))  # the last is what a gap's −1 picks
        for index, cell in enumerate(cells):
            for choice in choices_in(cell, self.mark):
                if level_key(choice) in known:
                    ticks[index, known[level_key(choice)]] = 1
                else:
                    source.new_levels.setdefault(self.column, []).append(choice)
        return Block(ticks[codes], self.names, np.zeros(len(codes), dtype=bool))


def _natural(name: str) -> tuple[float, str]:
    number = re.match(r"-?\d+(\.\d+)?", name)
    return float(number[0]) if number else np.inf, name.casefold()
