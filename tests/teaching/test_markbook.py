"""The teacher's choices in marking, and what her browser keeps of them."""

import json
from pathlib import Path

from tests.support.classes import RIGHT, WRONG, link, own_corners

from linklab.teaching.markbook import Markbook
from linklab.teaching.marksheet import Marksheet, key_of
from linklab.teaching.ready import ready_assignment
from linklab.workspace.storage.stored import inflated, packed

SAMPLES = Path(__file__).parents[1] / "samples"
CORNERS = ready_assignment("corners")


def add(book, *sets, name="Pasted text"):
    lines = [each if isinstance(each, str) else link(CORNERS, *each) for each in sets]
    book.add([(name, "\n".join(lines).encode())])


def sheet_of(book):
    book.mark(sheet := Marksheet(CORNERS))
    return sheet


def counting(book):
    return sorted(sheet_of(book).counted)


def numbers(book):
    return {mark.handin.name: number for number, mark in book.mark(Marksheet(CORNERS)).items()}


def reopened(book):
    again = Markbook()
    again.take_in(book.packed())
    return again


def test_the_hand_in_that_she_added_last_counts_unless_she_chooses_another():
    book = Markbook()
    add(book, ("Ada", WRONG), ("Bo", RIGHT[:1]), name="form.txt")
    add(book, ("ada", RIGHT))
    assert counting(book) == ["Bo", "ada (2)"]
    add(book, ("Ada", WRONG), name="again.txt")
    assert counting(book) == ["Ada", "Bo"]
    sheet_of(book).count("ada", "ada (2)")
    assert sheet_of(book).table()["counts"].tolist() == ["no", "yes", "yes"]
    sheet_of(book).count("ada", None)
    assert counting(book) == ["Ada", "Bo", "ada (2)"]


def test_a_last_hand_in_that_cannot_be_marked_is_listed_and_the_one_before_counts():
    book = Markbook()
    add(book, ("Ada", RIGHT), link(ready_assignment("iris"), "Ada", WRONG))
    table = sheet_of(book).table()
    assert table[["name", "counts"]].to_numpy().tolist() == [["Ada", "yes"], ["Ada", "no"]]
    assert "for another assignment" in table["remark"][1]


def test_joined_lines_are_one_person_until_she_parts_them():
    book = Markbook()
    add(book, ("Ann", WRONG), ("Ann Lee", RIGHT), ("Bo", RIGHT[:1]), ("A. Lee", RIGHT[:2]))
    before = numbers(book)
    sheet_of(book).join(["Ann Lee", "Ann"])
    assert counting(book) == ["A. Lee", "Ann Lee", "Bo"]
    sheet_of(book).join(["A. Lee", "Ann"])
    assert counting(book) == ["A. Lee", "Bo"]
    assert numbers(book)["Bo"] == before["Bo"]
    sheet_of(book).count(*(each for each in sheet_of(book).people if each != "bo"), None)
    assert numbers(book) == before


def test_a_dropped_line_leaves_the_marks_and_does_not_drop_a_later_namesake():
    book = Markbook()
    add(book, ("Ann", RIGHT), "Thanks for a good class")
    add(book, ("Ann", WRONG))
    sheet = sheet_of(book)
    sheet.choices.dropped = [key_of(line) for line in sheet.lines[1:]]
    assert sheet_of(book).table()[["name", "counts"]].to_numpy().tolist() == [["Ann", "yes"]]
    assert numbers(book) == {"Ann": 1}
    assert not [note for note in sheet.notes if "Thanks" in note]
    book.take_back()
    assert counting(book) == ["Ann"]
    add(book, ("Ann", RIGHT[:1]))
    assert numbers(book) == {"Ann (2)": 1}


def test_an_export_that_is_given_again_lists_nobody_twice():
    book, rows = Markbook(), [("Ann", RIGHT), "Bo lost his link"]
    add(book, *rows)
    add(book, *rows, ("Cy", WRONG))
    assert sheet_of(book).table()["name"].tolist() == ["Ann", "Bo lost his link", "Cy"]
    assert len(sheet_of(book).notes) == 1


def test_a_latecomer_and_a_second_hand_in_renumber_nobody():
    book, names = Markbook(), [*"ABCDEFGH"]
    add(book, *((name, RIGHT) for name in names))
    first = numbers(book)
    assert sorted(first.values()) == [*range(1, 9)]
    assert list(first) != names
    book = reopened(book)
    add(book, ("Aa", WRONG), ("C", WRONG))
    first["C (2)"] = first.pop("C")
    assert numbers(book) == first | {"Aa": 9}


def test_two_tabs_keep_what_each_added_and_neither_brings_back_what_went():
    one = Markbook()
    add(one, ("Ann", RIGHT))
    other = reopened(one)
    add(other, ("Bo", WRONG))
    add(one, ("Cy", WRONG))
    one.take_in(stale := other.packed())
    assert counting(one) == ["Ann", "Bo", "Cy"]
    other.take_back()
    one.take_in(other.packed())
    assert counting(one) == ["Ann", "Cy"]
    one.forget()
    one.take_in(stale)
    other.take_in(one.packed())
    for book in one, other:
        assert book.batches == []
        assert b"Ann" not in inflated(book.packed())


def test_a_damaged_record_changes_nothing():
    book = Markbook()
    add(book, ("Ann", RIGHT))
    before = book.packed()
    later = json.loads(inflated(before)) | {"changed": 9e9, "forgotten": 9e9}
    for text in before[:-20], packed(later | {"choices": {"x": 5}}), packed(later | {"version": 2}):
        book.take_in(text)
    assert book.packed() == before


def test_of_her_own_table_it_keeps_only_the_assignments_title(tmp_path):
    own, book = own_corners(tmp_path), Markbook()
    add(book, link(own, "Ann", RIGHT))
    book.mark(Marksheet(own))
    assert reopened(book).assignments == {own.id: ("Halves", "")}
    assert reopened(book).mark(Marksheet(own))[1].goal_met


def test_the_sample_opens():
    book = Markbook()
    book.take_in((SAMPLES / "marking-1.txt").read_text().strip())
    assert (book.chosen, list(book.assignments)) == ("corners", ["corners"])
    assert sheet_of(book).table()[["name", "goal met", "counts"]].to_numpy().tolist() == [
        ["Ann", "no", "yes"],
        ["Bo lost his link", "", "no"],
        ["Ann Lee", "yes", "no"],
    ]
    assert numbers(book) == {"Ann": 1}
