"""`code()`: what the program says, and that it makes the same work."""

import ast

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.board import Tab

import linklab
from linklab import Work
from linklab.results.export.program_text import call_text
from linklab.workspace import journal
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.regrouping import Rename
from linklab.workspace.journal import Call

IRIS = linklab.load_dataset("iris")
FLOWERS = pd.DataFrame(IRIS.X, columns=list("abcd"))


def steps_of(work, data=FLOWERS):
    """The statements after the one that opens the data, once they have given the same table."""
    exec(code := work.code(), names := {"data": data})
    pd.testing.assert_frame_equal(names["work"].table(), work.table())
    statements = [ast.unparse(each) for each in ast.parse(code).body[2:]]
    return ["restore" if each.startswith("work.restore(") else each for each in statements]


def test_steps_are_written_by_label_and_those_undone_are_left_out():
    frame = FLOWERS.rename(index="f{}".format)
    work = Work(frame, k=3)
    work.exclude(["f1"])
    work.same("f2", "f9")
    work.different("f60", "f110")
    work.undo()
    work.rename(2, "")  # it has no name to take away
    work.rename(1, "It's")
    work.keep_as("first")
    work.undo()
    work.redo()
    work.answer_page({"f70": "B", "f120": None})
    work.rely_less("b")
    work.rely_again("b")
    work.configure(roles={"a": "shown"}, scaling="range")
    assert steps_of(work, frame) == [
        "work.exclude(['f1'])",
        "work.same('f2', 'f9')",
        'work.rename(1, "It\'s")',
        "work.keep_as('first')",
        "work.answer_page({'f70': 'B', 'f120': None})",
        "work.rely_less('b', trace=False)",
        "work.rely_again('b')",
        "work.configure(roles={'a': 'shown'}, scaling='range')",
    ]
    assert "first" in work.table()


def test_an_offer_and_the_inside_of_a_group():
    work = Work(FLOWERS, k=3)
    work.choose(1)
    work.split(1, nested=True)
    inner = work.inside(1)
    inner.answer(row := inner.table().index[3], "Small")
    assert steps_of(inner) == [
        "work.choose(1)",
        "work.split(1, 2, nested=True)",
        f"work.inside('Cluster 1').answer({row}, 'Small')",
        "work = work.inside('Cluster 1')",
    ]


def test_clicks_are_written_as_calls():
    tab = Tab(linklab.read_table(FLOWERS), k=3)
    tab.send("add", pairs=[[0, 60, "must"]], asked="pairs")
    tab.send("flip", pairs=[[0, 60, "must"]])
    tab.send("rename", style=0, name="A")
    assert tab.send("count", k=2)["proposal"] is None or tab.send("accept", option="Go ahead")
    assert steps_of(Work.on(tab.workspace)) == [
        "work.same(0, 60)",
        "work.forget(0, 60)",
        "work.different(0, 60)",
        "work.rename(1, 'A')",
        "work.configure(k=2)",
    ]


def test_loaded_work_is_packed_and_later_steps_follow(tmp_path):
    work = Work(FLOWERS, k=4, method="mpck")
    work.merge(1, into=2)
    work.keep_as("first")
    work.exclude([5])
    work.same(60, 110)
    work.save(tmp_path / "a.linklab")
    loaded = linklab.load_workspace(tmp_path / "a.linklab")
    assert steps_of(loaded) == ["restore"]
    loaded.rename(3, "C")
    assert steps_of(loaded) == ["restore", "work.rename(3, 'C')"]
    with pytest.raises(ValueError, match="about other data"):
        exec(loaded.code(), {"data": FLOWERS[::-1]})
    for damaged in "abc", None:
        with pytest.raises(ValueError, match=r"damaged|takes the text"):
            work.restore(damaged)


def test_a_setting_of_the_app_alone_is_packed():
    work = Work(FLOWERS, k=3, method="mpck")
    work.same(0, 1)
    work.workspace.apply(Configure({"metric_shape": "full"}))
    work.different(60, 110)
    assert steps_of(work) == ["restore", "work.different(60, 110)"]
    work.undo()
    work.undo()
    assert steps_of(work) == ["work.same(0, 1)"]


def test_a_step_that_is_written_wrongly_is_noticed(monkeypatch):
    monkeypatch.setattr(Rename, "calls", lambda *_: [Call("rename", (2, "A"))])
    work = Work(FLOWERS, k=3)
    work.rename(1, "A")
    assert steps_of(work) == ["restore"]


def test_the_journal_is_bounded(monkeypatch):
    monkeypatch.setattr(journal, "MOST_CALLS", 3)
    monkeypatch.setattr(journal, "MOST_ROWS", 10)
    work = Work(FLOWERS, k=3)
    for row in range(1, 6):
        work.same(0, row)
    assert steps_of(work) == ["restore", "work.same(0, 5)"]
    work.put(range(100, 111), "A")
    assert steps_of(work) == ["restore"]


def test_labels_that_are_no_literals_or_repeat():
    by_day = FLOWERS.set_axis(pd.date_range("2020-01-01", periods=150))
    work = Work(by_day, k=3)
    work.same(by_day.index[0], by_day.index[70])
    assert steps_of(work, by_day) == [
        "index = work.table().index",
        "work.same(index[0], index[70])",
    ]

    repeating = FLOWERS.set_axis(np.arange(150) // 2)
    tab = Tab(linklab.read_table(repeating), k=3)
    tab.send("add", pairs=[[0, 70, "must"]])
    assert steps_of(Work.on(tab.workspace), repeating) == ["restore"]


def test_a_file_is_read_with_her_options_and_a_data_set_without(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Title;;;\n" + FLOWERS.to_csv(index=False, sep=";", decimal=","))
    options = {"header_row": 2, "decimal": ",", "missing": ["a=5"]}
    for data, given_options in (path, options), (linklab.read_table(path, **options), {}):
        work = Work(data, k=2, compare="shape", min_size="5%", **given_options)
        work.same(0, 70)
        assert steps_of(work, data) == ["work.same(0, 70)"]
        assert ("header_row=2" in work.code()) == bool(given_options)


@given(st.lists(st.text(), max_size=6), st.dictionaries(st.text(), st.text(), max_size=6))
def test_any_text_stays_text(texts, roles):
    texts = [*texts, "'''); import os #\n\u2028 " * 9]
    written = call_text("f", [texts, texts[0]], {"roles": roles})
    call = ast.parse(written, mode="eval").body
    values = [ast.literal_eval(each) for each in (*call.args, call.keywords[0].value)]
    assert values == [texts, texts[0], roles]
