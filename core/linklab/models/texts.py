"""Texts as vectors that lie close where the texts mean the same."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from linklab.arrays import check_choice
from linklab.models.catalogue import MODELS
from linklab.models.fetching import fetch, no_progress
from linklab.models.layers import Floats32, unit_length
from linklab.models.minilm import English, Multilingual
from linklab.runtime.progress import Progress

ENCODERS: dict[str, type[English | Multilingual]] = {
    "meaning": English,
    "multilingual": Multilingual,
}

MOST_WORDS = 100
"""About how many words from the start of a text count."""

# More than the tokens of either model can cover, so a book is not tokenized for its first page.
MOST_CHARACTERS = 4000
TOKENS_IN_A_BATCH = 512


def embed_texts(name: str, texts: Sequence[str], progress: Progress = no_progress) -> Floats32:
    """A row of unit length for each text, which depends on that text alone.

    The model, "meaning" or "multilingual", is downloaded if it is not at hand.
    """
    check_choice("The text model", name, list(ENCODERS))
    model = MODELS[name]
    paths, progress = fetch(name, progress)
    encoder = ENCODERS[name](paths, model.tokens)

    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(texts):
        rows_of[_opening(text)].append(row)
    # As arrays, the tokens of many long texts take a tenth of the room of lists.
    ids = {text: np.array(encoder.tokenize(text), dtype=np.int32) for text in rows_of}
    lengths = {text: len(tokens) for text, tokens in ids.items()}

    vectors = np.empty((len(texts), model.width), dtype=np.float32)
    done, total = 0, sum(lengths.values())
    for batch in _batches(lengths):
        tokens = np.array([ids[text] for text in batch], dtype=np.int64)
        for text, vector in zip(batch, unit_length(encoder.encode(tokens)), strict=True):
            vectors[rows_of[text]] = vector
        done += tokens.size
        progress(done / total)
    return vectors


def _opening(text: str) -> str:
    """The start of the text, without runs of blanks or the half characters that UTF-8 refuses."""
    words = text.split(maxsplit=MOST_CHARACTERS)[:MOST_CHARACTERS]
    return " ".join(words)[:MOST_CHARACTERS].encode(errors="ignore").decode()


def _batches(lengths: dict[str, int]) -> Iterator[list[str]]:
    """Texts with the same number of tokens, which need no padding."""
    by_length = defaultdict(list)
    for text, length in lengths.items():
        by_length[length].append(text)
    for length, texts in by_length.items():
        size = TOKENS_IN_A_BATCH // length
        for start in range(0, len(texts), size):
            yield texts[start : start + size]
