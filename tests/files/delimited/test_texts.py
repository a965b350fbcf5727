"""Files of texts and of embeddings, and what becomes of them."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.support.tables import read, workbook
from tests.support.texts import MESSAGES

from linklab.data.cells.words import words_of
from linklab.errors import InputError

FRAME = pd.DataFrame({"message": MESSAGES})
ONE_LINERS = [text.replace("\n", " ") for text in MESSAGES] + [
    '"Great" is not the word',
    '5" nails, bent',
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.csv", FRAME.to_csv(index=False)),
        ("m.csv", FRAME.to_csv(index=False, quoting=1).replace("\n", "\r\n").encode("utf-16")),
        ("m.csv", FRAME.to_csv(index=False, sep=";")),
        ("m.xlsx", workbook(Sheet=[["message"], *([text] for text in MESSAGES)])),
        ("m.parquet", FRAME.to_parquet()),
    ],
    ids=["csv", "quoted", "semicolon", "xlsx", "parquet"],
)
def test_one_column_of_texts(name, content):
    data = read(content, name)
    assert data.table.frame["message"].tolist() == MESSAGES
    assert data.schema.roles == {"message": "text"}


def test_a_text_file_has_a_text_a_line_and_keeps_its_quotes():
    assert read("\n\n".join(ONE_LINERS), "m.txt").table.frame["text"].tolist() == ONE_LINERS


def test_a_sentence_that_is_taken_for_the_header_is_noted():
    text = "\n".join(["What went wrong?", *ONE_LINERS])
    assert "“What went wrong?”, was taken as the column's name" in read(text).notes[0]
    assert len(read(text, header_row=0)) == len(ONE_LINERS) + 1


def test_one_column_without_sentences_is_still_refused():
    with pytest.raises(InputError, match="name the separator"):
        read("a:b\n1:2\n3:4\n")


def test_beside_other_columns_text_is_shown_until_chosen_and_then_has_a_say():
    table = FRAME.assign(size=np.arange(len(FRAME))[::-1] ** 2).to_csv(index=False)
    assert read(table).attributes.names == ["size"]
    data = read(table, schema={"roles": {"message": "text"}})
    assert data.attributes.names == ["size", "message"]
    size, text = np.hsplit(data.features(), [1])
    assert np.linalg.norm(text, 2) ** 2 == pytest.approx(2 * (size**2).sum(), rel=0.01)


def test_empty_and_very_long_texts_are_noted():
    frame = pd.DataFrame({"id": range(11), "message": [*MESSAGES, "", "late parcel " * 3000]})
    data = read(frame.to_csv(index=False))
    assert "1 text is very long" in data.notes[-2]
    assert data.notes[-1].startswith("1 gap: 1 in “message”.")
    assert data.is_blank.tolist() == [False] * 9 + [True, False]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Can’t pay, STRAßE 12!", ["can't", "pay", "straße", "12"]),
        ("包裹丢了 ok", ["包裹", "裹丢", "丢了", "ok"]),
        ("मेरा पार्सल", ["मेरा", "पार्सल"]),
    ],
)
def test_words_in_any_script(text, words):
    assert words_of(text) == words


def test_an_embedding_is_one_block_unless_standard_scaling_is_asked_for():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 120)) * rng.uniform(1, 2, 120)
    frame = pd.DataFrame(X).add_prefix("e").assign(age=rng.integers(20, 70, 40))
    data = read(frame.to_csv(index=False))
    assert data.attributes.names == ["age", "e0 to e119"]
    assert "taken as one embedding" in data.notes[0]
    assert data.features("standard").std(axis=0) == pytest.approx(1)
    spreads = data.features("blocks")[:, 1:].std(axis=0)
    assert spreads / spreads[0] == pytest.approx(X.std(axis=0) / X[:, 0].std())
    assert len(read(frame.abs().to_csv(index=False)).attributes) == 121

    np.save(file := io.BytesIO(), X[:, :8])
    assert read(file.getvalue(), "x.npy").attributes.names == ["dimension 1 to dimension 8"]
    with pytest.raises(InputError, match="damaged"):
        read(file.getvalue()[:-9], "x.npy")
