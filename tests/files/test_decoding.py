"""Encodings: what is guessed, what the note says, and what must be named."""

import pytest

from tests.support.tables import read

from linklab.errors import InputError
from linklab.files.decoding import decode


def table(word, n_rows=300):
    return "x;town\n" + "".join(f"{i};{word}\n" for i in range(n_rows))


@pytest.mark.parametrize("n_rows", [1, 300])
@pytest.mark.parametrize("word", ["12 €", "£3", "it’s", "“ok”", "Perù", "Türkei", "Cookøerne"])
def test_western_tables_of_digits(word, n_rows):
    text = table(word, n_rows)
    assert decode(text.encode("cp1252"), None)[0] == text
    assert decode(text.encode("utf-8"), None) == (text, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_first_accent_on_the_last_line(encoding):
    text = table("Oslo", 50_000) + "1;Nîmes\n"
    decoded, notes = decode(text.encode(encoding), None)
    assert decoded.splitlines()[::50_001] == ["x;town", "1;Nîmes"]
    assert bool(notes) == (not encoding.startswith("utf-8"))


@pytest.mark.parametrize(("text", "word"), [("5 €;Köln\n", "Köln"), ("5€;Bonn\n", "5€")])
def test_the_note_shows_a_letter_or_else_a_sign(text, word):
    (note,) = decode(text.encode("cp1252"), None)[1]
    assert f"read as windows-1252, which gives “{word}”" in note
    assert "set the encoding option" in note


@pytest.mark.parametrize("text", ["BMI,age\n1,2\n", "MZ,town\n1,Köln\n"])
def test_text_with_the_marks_of_a_binary_format(text):
    assert decode(text.encode(), None) == (text, [])


def test_arff_files_get_the_note_too():
    text = "@relation r\n@attribute x real\n@attribute y {Köln,Ulm}\n@data\n1,Köln\n2,Ulm\n"
    assert "read as windows-1252" in read(text.encode("cp1252")).notes[0]


def test_a_wrong_guess_shows_in_the_note_and_naming_the_encoding_mends_it():
    content = table("Москва").encode("cp1251")
    data = read(content)
    assert f"gives “{data.table.frame['town'][0]}”" in data.notes[0]
    assert decode(content, "windows-1251") == (table("Москва"), [])


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (table("Köln").encode("cp1252"), "utf-8", "not whole utf-8 text"),
        (b"a,b\n", "klingon", "“klingon” is not a text encoding"),
        (b"a,\0\1b\n", "utf-8", "binary"),
    ],
    ids=["wrong encoding", "wrong name", "binary"],
)
def test_what_cannot_be_decoded_gets_a_clear_message(content, encoding, message):
    with pytest.raises(InputError, match=message):
        decode(content, encoding)
