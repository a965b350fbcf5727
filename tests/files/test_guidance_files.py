"""Pairs files and preferences files."""

from tests.support.tables import HOSTILE, read

import linklab
from linklab.files import guidance
from linklab.metric.preferences import Preference
from linklab.pairs.pair import Pair
from linklab.workspace.editing import Workspace

IRIS = linklab.load_dataset("iris")


def test_pairs_in_any_spelling_with_bad_lines_listed():
    text = "Kind;A;B\nML;1;2\nsame;3;2\n1;4;5\nCannot-Link;1;60\n-1;2;61\n\nmust;0;1\neh;1;9\ncl;7;7\nml;1"
    pairs, bad_lines = guidance.read_pairs(text.encode(), IRIS)
    assert [pair.kind for pair in pairs] == ["must"] * 3 + ["cannot"] * 2
    assert pairs[1] == (1, 2, "must")
    assert [error.lines for error in bad_lines] == [(8,), (9,), (10,), (11,)]
    assert "Line 8: There is no row “0”: rows are numbered from 1" in bad_lines[0].problem


def test_pairs_and_preferences_survive_export():
    data = read(HOSTILE)
    pairs = [Pair(0, 1, "must"), Pair(2, 3, "cannot")]
    preferences = [Preference("=cmd()", "kind", 0.125), Preference("kind", "<b>x</b>", "same")]
    assert guidance.read_pairs(guidance.pairs_text(pairs, data).encode(), data) == (pairs, [])
    assert guidance.read_preferences(guidance.preferences_text(preferences).encode(), data) == (
        preferences,
        [],
    )


def test_a_partly_filled_label_column_implies_all_that_it_says():
    data = read("x,y,class\n1,1,a\n2,5,\n3,2,B\n4,1,A\n5,9,b\n6,4,c\n")
    work = Workspace(data)
    work.import_pairs(guidance.pairs_from_column(data, "class"))
    implied = list(linklab.PairSet(6, *work.guidance.links).closure())
    assert len(implied) == 10
    assert [pair[:2] for pair in implied if pair[2] == "must"] == [(0, 3), (2, 4)]
    assert work.analyse().accuracy[1].ari == 1
