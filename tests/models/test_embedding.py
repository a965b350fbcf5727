"""The real models."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.model_inputs import ENGLISH, TEXTS, drawings

from linklab.errors import InputError
from linklab.models.catalogue import MODELS
from linklab.models.pictures import embed_pictures
from linklab.models.texts import MOST_WORDS, embed_texts

SIDE = MODELS["content"].side


@pytest.fixture(scope="module")
def expected():
    with np.load(Path(__file__).parents[1] / "samples/model-vectors.npz") as vectors:
        return dict(vectors)


@pytest.fixture(params=["meaning", "multilingual"])
def name(request, model_hub):
    model_hub(request.param)
    return request.param


def test_texts_agree_with_transformers(name, expected):
    shares = []
    vectors = embed_texts(name, TEXTS[name], shares.append)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    # `meaning` is rounded to 8 bits. `multilingual` differs only by the tanh form of GELU.
    most = {"meaning": 0.25, "multilingual": 0.005}[name]
    assert np.linalg.norm(vectors - expected[name], axis=1).max() < most
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_text_does_not_depend_on_the_others(name):
    text = "the cat sat down"
    # Some have as many tokens, and so share its batch.
    others = ["the bank shut down", "a war broke out", *ENGLISH]
    together = embed_texts(name, [*others, text, "No.", text])
    (alone,) = embed_texts(name, [text])
    np.testing.assert_allclose(together[[-3, -1]], [alone, alone], atol=1e-6)


def test_only_the_start_of_a_long_text_counts(name):
    within, beyond = "one more day " * (MOST_WORDS // 4), "one more day " * MOST_WORDS
    ending = "volcanoes erupt " * 500_000
    vectors = embed_texts(name, [beyond, beyond + ending, within, within + ending])
    np.testing.assert_allclose(vectors[0], vectors[1], atol=1e-6)
    assert vectors[2] @ vectors[3] < 0.9


def test_odd_texts_get_vectors(name):
    odd = ["x" * 1_000_000, "\u200b", "\0", "half \ud83d", "half", " " * 10_000 + "half"]
    vectors = embed_texts(name, odd)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    # A text's place in a batch decides the order of some sums, and so the last bits.
    np.testing.assert_allclose(vectors[3], vectors[4], atol=1e-6)
    np.testing.assert_allclose(vectors[5], vectors[4], atol=1e-6)


def test_the_picture_model_is_refused_for_texts():
    with pytest.raises(InputError, match="'meaning', 'multilingual', not 'content'"):
        embed_texts("content", ["a text"])


def test_pictures_agree_with_transformers(model_hub, expected):
    model_hub("content")
    shares = []
    # A full batch, and part of another.
    vectors = embed_pictures(iter(drawings(SIDE) * 3), 6, shares.append)
    assert vectors.dtype == np.float32
    # They differ only by the tanh form of GELU.
    assert np.linalg.norm(vectors - np.tile(expected["content"], (3, 1)), axis=1).max() < 0.01
    assert shares == pytest.approx([0, 4 / 6, 1])


def test_a_picture_counts_by_its_central_square_at_any_size(model_hub):
    model_hub("content")
    waves, house = drawings(SIDE)
    wide = Image.new("RGB", (3 * SIDE, SIDE), "black")
    wide.paste(house, (SIDE, 0))
    pictures = [house, wide, house.resize((1000, 1000)), waves, Image.new("RGB", (1, 900))]
    vectors = embed_pictures(pictures, len(pictures))
    _, cropped, enlarged, other, sliver = vectors @ vectors[0]
    assert cropped == pytest.approx(1, abs=1e-5)
    assert enlarged > 0.9
    assert other < 0.6
    assert sliver < 0.6
