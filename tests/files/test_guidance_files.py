"""Pairs files and preferences files."""

from tests.support.tables import HOSTILE, read

import linklab
from linklab.files import guidance_files
from linklab.guidance.answers import Example, Pair
from linklab.guidance.preferences import Preference

IRIS = linklab.load_dataset("iris")


def test_pairs_in_any_spelling_with_bad_lines_listed():
    text = "Kind;A;B\nML;1;2\nsame;3;2\n1;4;5\nCannot-Link;1;60\n-1;2;61\n\nmust;0;1\neh;1;9\ncl;7;7\nml;1"
    pairs, bad_lines, _, places = guidance_files.read_pairs(text.encode(), IRIS)
    assert [pair.kind for pair in pairs] == ["must"] * 3 + ["cannot"] * 2
    assert (pairs[1], places[pairs[1]]) == ((1, 2, "must"), "line 3")
    assert [error.lines for error in bad_lines] == [(8,), (9,), (10,), (11,)]
    assert "Line 8: There is no row “0”: rows are numbered from 1" in bad_lines[0].problem


def test_pairs_and_preferences_survive_export():
    data = read(HOSTILE)
    pairs = [Pair(0, 1, "must"), Pair(2, 3, "cannot")]
    preferences = [Preference("=cmd()", "kind", 0.125), Preference("kind", "<b>x</b>", "same")]
    text = guidance_files.pairs_text(pairs, data)
    assert guidance_files.read_pairs(text.encode(), data)[:3] == (pairs, [], [])
    text = guidance_files.preferences_text(preferences)
    assert guidance_files.read_preferences(text.encode(), data)[:3] == (preferences, [], [])


def test_a_partly_filled_column_names_its_rows_groups():
    data = read("x,y,kind\n1,1,a\n2,5,\n3,2,B\n4,1,A\n5,9,B\n6,4,c\n")
    examples = guidance_files.examples_in_column(data, "kind").items
    assert [(row, name.lower()) for row, name in examples] == list(
        zip([0, 2, 3, 4, 5], "ababc", strict=True)
    )
    assert len({name for _, name in examples}) == 3


def test_a_groups_file_with_bad_lines_and_a_row_in_two_groups():
    text = "Group;Row\nSmall;1\nsmall;1\nLarge;1\nLarge;151\n;3\nLarge;4\n Very  large ;120\n"
    examples, bad_lines, *_ = guidance_files.read_groups(text.encode(), IRIS)
    assert examples == [(0, "Small"), (0, "small"), (3, "Large"), (119, "Very large")]
    assert [error.lines for error in bad_lines] == [(4,), (5,), (6,)]
    assert bad_lines[0].problem == "Line 4: Row “1” is in two groups, “Small” and “Large”."


def test_groups_survive_export():
    data, examples = (
        read(HOSTILE),
        [Example(0, "=SUM(A1)"), Example(3, 'a, "b"'), Example(5, "007")],
    )
    text = guidance_files.groups_text(examples, data)
    assert "\n=" not in text
    assert guidance_files.read_groups(text.encode(), data)[:3] == (examples, [], [])


def test_a_group_is_one_however_its_accents_are_stored():
    content = "```\nrow,group\n1,Caf\u00e9\n2,Cafe\u0301\n```\n".encode()
    items, bad_lines, *_ = guidance_files.read_groups(content, IRIS)
    assert ([group for _, group in items], bad_lines) == (["Caf\u00e9"] * 2, [])
