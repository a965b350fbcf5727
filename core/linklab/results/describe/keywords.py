"""The words that set a cluster's texts apart."""

from typing import Any

import numpy as np

from linklab.arrays import Ints
from linklab.data.cells.words import vocabulary_of, word_counts, words_of
from linklab.data.maps.projection import drawn_rows
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

KEYWORDS = 8
WORDS_IN_A_NAME = 3
TELLING = {
    "amount",
    "bill",
    "call",
    "empty",
    "fire",
    "interest",
    "move",
    "name",
    "system",
    "top",
    "twice",
}

WORDS = Key[tuple[Ints, Any, list[str]]]()


def keywords(analysis: Analysis, labels: Ints) -> list[list[str]]:
    """For each label, the most telling first. Empty if no text is clustered on.

    A word scores p log(p / q), where p and q are the shares of texts that have it, inside and outside.
    """
    k = int(labels.max()) + 1
    if not analysis.dataset.column_with("text"):
        return [[] for _ in range(k)]
    from scipy.sparse import csr_array

    rows, has_word, vocabulary = word_table(analysis)
    labels = labels[rows]
    members = csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), (k, len(labels)))
    inside, sizes = (members @ has_word).toarray(), np.bincount(labels, minlength=k)[:, None]
    p = (inside + 0.5) / (sizes + 1)
    q = (inside.sum(axis=0) - inside + 0.5) / (len(labels) - sizes + 1)
    scores = np.where(inside >= np.minimum(2, np.maximum(sizes, 1)), p * np.log(p / q), 0)
    best = np.argsort(-scores, axis=1, kind="stable")[:, :KEYWORDS]
    return [[vocabulary[j] for j in best[h] if scores[h, j] > 0] for h in range(k)]


def suggested_name(words: list[str]) -> str:
    return ", ".join(words[:WORDS_IN_A_NAME])


def word_table(analysis: Analysis) -> tuple[Ints, Any, list[str]]:
    """Some rows, a sparse table of which words each one has, and those words."""
    dataset = analysis.dataset

    def compute() -> tuple[Ints, Any, list[str]]:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        rows = drawn_rows(len(dataset))
        columns = (
            dataset.table.text(name).iloc[rows] for name in dataset.schema.columns_with("text")
        )
        texts = [words_of(" ".join(cells)) for cells in zip(*columns, strict=True)]
        # The score already passes over words that are common everywhere, in any language. But "why"
        # can be typical of a cluster and still say nothing. The list also has words that do, like "bill".
        idle = ENGLISH_STOP_WORDS - TELLING
        vocabulary = [w for w in vocabulary_of(texts) if w.split("'")[0] not in idle]
        return rows, (word_counts(texts, vocabulary) > 0).astype(np.float64), vocabulary

    return analysis.cache.recall(WORDS, dataset.fingerprint, compute)
