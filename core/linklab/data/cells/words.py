"""Texts as words, in any script."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TEXT_KINDS = {
    "words": "Shared words",
    "meaning": "Meaning (English)",
    "multilingual": "Meaning (50 languages)",
}
MOST_CHARACTERS = 20_000
MOST_WORDS = 10_000
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Without the skin tones, which would make one gesture several.
_EMOJI = "\u2600-\u27bf\u2b50\u2b55\U0001f300-\U0001f3fa\U0001f400-\U0001faff"


@cache
def _pattern() -> re.Pattern[str]:
    # \w leaves out combining marks, which are the vowels of Indian scripts.
    marks = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    letter = rf"(?![{_UNSPACED}])[\w{marks}]"
    return re.compile(rf"([{_UNSPACED}]+)|((?:{letter})+(?:'(?:{letter})+)?|[{_EMOJI}])")


def words_of(text: str) -> list[str]:
    """In lower case. Where a script has no spaces, each two characters in a row count as a word.

    So does each emoji.
    """
    text = unicodedata.normalize("NFKC", text[:MOST_CHARACTERS]).lower().replace("’", "'")
    if text.isascii():  # only a short cut
        return re.findall(r"\w+(?:'\w+)?", text)
    words = []
    for run, word in _pattern().findall(text):
        if word:
            words.append(word)
            if len(word) > 2 and "가" <= word[0] <= "힣":  # Korean joins its particles to the noun
                words += [word[start : start + 2] for start in range(len(word) - 1)]
        else:
            words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
    return words


def are_sentences(cells: Sequence[str], least_words: int = 3) -> bool:
    """Whether the usual cell has several words. Numbers and the parts of a code or address are none."""

    def n_words(cell: str) -> int:
        cell = cell[:200]
        spaced = sum(bool(re.match(r"\W*[^\W\d]", part)) for part in cell.split())
        return max(spaced, len(re.findall(f"[{_UNSPACED}]", cell)) // 2) + len(
            re.findall(f"[{_EMOJI}]", cell)
        )

    counts = [n_words(cell) for cell in cells if cell]
    return bool(counts) and bool(np.median(counts) >= least_words)


def are_single_words(cells: Iterable[str]) -> bool:
    """Whether they are a list of words or short names, and not sentences or the rows of a table."""
    some = [cell for cell in islice(cells, 200) if cell]
    n_words = sum(bool(re.fullmatch(r"[^\W\d_]+([ '’-][^\W\d_]+)*", cell)) for cell in some)
    return n_words > 0.9 * len(some) and not are_sentences(some, least_words=2)


def vocabulary_of(texts: Sequence[list[str]]) -> list[str]:
    """The commonest words. One that only a single text has makes no two texts alike."""
    n_texts = Counter(word for words in texts for word in set(words))
    ranked = sorted(n_texts, key=lambda word: (-n_texts[word], word))[:MOST_WORDS]
    return [word for word in ranked if n_texts[word] > 1] or ranked


def word_counts(texts: Sequence[list[str]], vocabulary: list[str]) -> "csr_array":
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(analyzer=list, vocabulary=vocabulary or [""], dtype=np.float64)
    return csr_array(counter.transform(texts))
