"""A text becomes a vector of length 1, by its words or by a pretrained model."""

from typing import Any

import numpy as np

from linklab.arrays import Bools, Floats
from linklab.data.cells.values import is_gap
from linklab.data.cells.words import MOST_CHARACTERS, vocabulary_of, word_counts, words_of
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.remarks import Kind
from linklab.data.vectors import Need
from linklab.models.texts import MOST_WORDS
from linklab.wording import count

COMPONENTS = 100
FITTED_TEXTS = 20_000
# A word that every text has keeps this much weight, or equal texts would have none at all.
RARITY_FLOOR = 0.01


class TextEncoder(Encoder[Any]):
    """A text that says nothing gets the average of the others."""

    average: Floats

    def _set_average(self, vectors: Floats) -> None:
        self.names = [f"{self.column} {j + 1}" for j in range(vectors.shape[1])]
        self.average = vectors.sum(axis=0) / max(int(vectors.any(axis=1).sum()), 1)

    def _block(self, vectors: Floats, source: Source, too_long: Bools, most: str) -> Block:
        blank = np.count_nonzero(vectors, axis=1) == 0
        vectors[blank] = self.average
        empty = is_gap(source.table.text(self.column))
        source.unknown_texts[self.column] = blank & ~empty
        for rows, what in (
            (blank & ~empty, "without a word that other texts have, and got the average of those"),
            (too_long, f"very long; only about {most} count"),
        ):
            if n := int(rows.sum()):
                verb = "is" if n == 1 else "are"
                words = f"{count(n, 'text')} {verb} {what}"
                source.note(Kind.TEXT, self.column, f"“{self.column}”: {words}.", words)
        return Block(vectors, self.names, blank, is_empty=empty)


class WordsEncoder(TextEncoder):
    """TF-IDF, reduced to its main directions (latent semantic analysis)."""

    def read(self, source: Source) -> list[list[str]]:
        text = source.table.text(self.column)
        return [words_of(cell) for cell in text.mask(is_gap(text), "").tolist()]

    def learn(self, values: list[list[str]]) -> None:
        from sklearn.utils.extmath import randomized_svd

        sample = values[:: 1 + len(values) // FITTED_TEXTS]
        self.vocabulary = vocabulary_of(sample)
        counts = word_counts(sample, self.vocabulary)
        n_having = (counts > 0).sum(axis=0)
        self.rarity = np.log((1 + len(sample)) / (1 + n_having)) + RARITY_FLOOR
        weights = self._weights(counts)
        axes = randomized_svd(weights, min(COMPONENTS, *weights.shape), random_state=0)[2]
        self.axes = axes.astype(np.float32)
        self._set_average(self._along_axes(weights))

    def encode(self, values: list[list[str]], source: Source) -> Block:
        too_long = source.table.text(self.column).str.len().to_numpy() > MOST_CHARACTERS
        most = f"the first {MOST_CHARACTERS:,} characters"
        return self._block(self.vectors(values), source, too_long, most)

    def vectors(self, texts: list[list[str]]) -> Floats:
        return self._along_axes(self._weights(word_counts(texts, self.vocabulary)))

    def _weights(self, counts: Any) -> Any:
        from sklearn.preprocessing import normalize

        weights = counts.copy()
        weights.data = (1 + np.log(weights.data)) * self.rarity[weights.indices]
        return normalize(weights)

    def _along_axes(self, weights: Any) -> Floats:
        from sklearn.preprocessing import normalize

        return np.asarray(normalize(weights @ self.axes.T))


class MeaningEncoder(TextEncoder):
    def __init__(self, column: str, model: str) -> None:
        super().__init__(column)
        self.model = model

    def read(self, source: Source) -> Floats:
        return source.table.vectors[Need(self.model, self.column).key].astype(np.float64)

    def learn(self, values: Floats) -> None:
        self._set_average(values)

    def encode(self, values: Floats, source: Source) -> Block:
        too_long = source.table.text(self.column).str.count(" ").to_numpy() > MOST_WORDS
        return self._block(values, source, too_long, f"{MOST_WORDS} words")
