"""Names and searches as points among the texts."""

from collections.abc import Sequence

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.cells.words import words_of
from linklab.data.dataset import Dataset
from linklab.data.encoders.texts import MeaningEncoder, TextEncoder, WordsEncoder
from linklab.data.model_runs import text_vectors


def text_encoders(dataset: Dataset) -> list[TextEncoder]:
    return [each for each in dataset.encoding.encoders if isinstance(each, TextEncoder)]


def text_features(dataset: Dataset) -> Ints:
    return np.flatnonzero(np.isin(dataset.column_groups, dataset.schema.columns_with("text")))


def phrase_vectors(dataset: Dataset, phrases: Sequence[str], *, keep: bool = True) -> Floats:
    """Under `text_features`. A phrase with no word that the texts have gets zeros.

    With `keep`, the table remembers what a model said, so that saved work opens without the model.
    """
    known = dataset.table.phrases if keep else {}
    blocks = []
    for encoder in text_encoders(dataset):
        if isinstance(encoder, WordsEncoder):
            blocks.append(encoder.vectors([words_of(phrase) for phrase in phrases]))
        elif isinstance(encoder, MeaningEncoder):
            keys = {phrase: f"{encoder.model}:{phrase}" for phrase in phrases}
            if new := [phrase for phrase, key in keys.items() if key not in known]:
                found = text_vectors(encoder.model, new, lambda _: None)
                known |= {keys[phrase]: vector for phrase, vector in zip(new, found, strict=True)}
            blocks.append(np.array([known[keys[phrase]] for phrase in phrases], dtype=np.float64))
    return np.hstack(blocks)
