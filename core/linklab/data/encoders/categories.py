"""Columns of words: categories, answers on a scale, and sets of choices."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from linklab.arrays import Ints
from linklab.data.cells.survey_answers import choice_mark, choices_in, scale_of
from linklab.data.cells.values import level_key, merged, positions_among, spellings_of
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.remarks import Kind
from linklab.wording import listed

# Two different levels are then at distance 1.
LEVEL = 0.5**0.5

# Each row's code (−1 for a gap), and the different cells as they are written.
Levels = tuple[Ints, list[str]]


class LevelsEncoder(Encoder[Levels]):
    gap_keys: list[str] | None = None
    """Settled on the first table, so that no later row's meaning depends on the others."""

    def read(self, source: Source) -> Levels:
        text = source.table.text(self.column)
        if self.gap_keys is None:
            self.gap_keys = sorted(source.schema.gap_keys(self.column, text))
        return spellings_of(text, self.gap_keys)


class CategoryEncoder(LevelsEncoder):
    """A level that fitting did not see is a gap. The average of the levels stands in until it is filled."""

    def learn(self, values: Levels) -> None:
        codes, names = merged(*values)
        self.levels = names
        self.names = [f"{self.column} = {level}" for level in names] or [self.column]
        sizes = np.bincount(codes[codes >= 0], minlength=len(self.names))
        self.average = LEVEL * sizes / max(sizes.sum(), 1)

    def encode(self, values: Levels, source: Source) -> Block:
        codes, spellings = values
        of_spelling = positions_among(self.levels, spellings)
        positions = of_spelling[codes]
        filled = positions < 0
        features = np.zeros((len(codes), len(self.names)))
        features[~filled, positions[~filled]] = LEVEL
        features[filled] = self.average

        if new := list(compress(spellings, of_spelling < 0)):
            source.new_levels[self.column] = new
        found = zip(spellings, of_spelling.tolist(), strict=False)
        joined = [
            f"“{name}” as “{self.levels[j]}”"
            for name, j in found
            if j >= 0 and name != self.levels[j]
        ]
        if joined:
            text = f"“{self.column}”: read {listed(joined, most=3)}."
            source.note(Kind.SPELLING, self.column, text, joined[0])
        return Block(features, self.names, filled)


class OrdinalEncoder(LevelsEncoder):
    """A level's place in the order. One that has none, such as “don't know”, is a gap."""

    left_out: Sequence[str] = ()
    """The answers that fitting saw, and that have no place."""

    def read(self, source: Source) -> Levels:
        values = super().read(source)
        if not hasattr(self, "levels"):
            given, names = source.schema.orders.get(self.column), merged(*values)[1]
            self.levels = list(given or scale_of(names) or sorted(names, key=_natural))
            self.left_out = list(compress(names, positions_among(self.levels, names) < 0))
        return values

    def learn(self, values: Levels) -> None:
        places = positions_among(self.levels, values[1])[values[0]]
        self.names = [self.column]
        self.median = float(np.median(places[places >= 0])) if (places >= 0).any() else 0.0

    def encode(self, values: Levels, source: Source) -> Block:
        codes, spellings = values
        known = positions_among(self.levels, spellings)
        places = np.where(known < 0, np.nan, known)
        is_new = (known < 0) & (positions_among(self.left_out, spellings) < 0)
        for index in np.flatnonzero(is_new[:-1]).tolist():
            places[index] = self._place_of_new(spellings[index])
            found = source.new_levels if np.isnan(places[index]) else source.new_steps
            found.setdefault(self.column, []).append(spellings[index])
        gaps = np.isnan(places[codes])
        return Block(np.where(gaps, self.median, places[codes])[:, None], self.names, gaps)

    def _place_of_new(self, name: str) -> float:
        """Halfway between its neighbours on the scale, or a step past the end. NaN if it is on none."""
        scale = scale_of([*self.levels, name]) or []
        for order in scale, scale[::-1]:
            if name in order and [each for each in order if each != name] == self.levels:
                place = order.index(name)
                return -1 if place == 0 else place if place == len(self.levels) else place - 0.5
        return np.nan


class SetEncoder(LevelsEncoder):
    """A feature for each choice. An empty cell has ticked none."""

    def learn(self, values: Levels) -> None:
        self.mark = choice_mark(values[1])
        found = {
            level_key(c): c for cell in merged(*values)[1] for c in choices_in(cell, self.mark)
        }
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
        return Block(ticks[codes], self.names, np.zeros(len(codes), dtype=bool), is_empty=codes < 0)


def _natural(name: str) -> tuple[float, str]:
    number = re.match(r"-?\d+(\.\d+)?", name)
    return float(number[0]) if number else np.inf, name.casefold()
