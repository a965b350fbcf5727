"""A fault in one part of the board leaves the others working."""

from unittest.mock import Mock

import pytest

from linklab.board.board import Board
from linklab.board.failures import OUR_FAULT
from linklab.data.builtin import load_dataset
from linklab.errors import InputError
from linklab.notebook.line import Line
from linklab.workspace.workspace import Workspace

BROKEN = Mock(side_effect=ZeroDivisionError)
PAIR = [0, 1, "must"]


class Front:
    """The notebook's, which makes its updates from the same parts as the app."""

    def __init__(self):
        self.line, self.workspace = Line(Board(), False), Workspace(load_dataset("iris"))
        self.n_sent, self.cached = 0, {}

    def send(self, *events):
        numbered = [
            {"data": "iris", "number": number, **event}
            for number, event in enumerate(events, self.n_sent + 1)
        ]
        self.n_sent += len(events)
        message = {"session": self.line.board.session, "client": "test", "events": numbered}
        state = self.line.answer(self.workspace, message | {"cached": self.cached})
        self.cached = {name: part["tag"] for name, part in state["parts"].items()}
        return state


def forgive(caplog):
    assert {each.exc_info[0] for each in caplog.records} == {ZeroDivisionError}
    caplog.clear()


@pytest.mark.parametrize(
    ("function", "title"),
    [
        ("controls.page_of", "The table"),
        ("questions.card", "The question"),
        ("controls.score_cards", "The scores"),
        ("controls.notes", "The notes"),
        ("controls.coherence_view", "The grid of coherence"),
        ("controls.keeping", "The kept columns"),
        ("controls.defining", "The new group"),
        ("cluster_cards.glances", "What sets the clusters apart"),
        ("drawing.doubted_answers", "The scores"),
        ("drawing.picture", "This view"),
        ("plot_controls.axis_names", "The plot's controls"),
        ("drawing.shading_for", "Those colours"),
        ("drawing._cells", "The rows' cells"),
        ("advice.first_step", "The next step"),
        ("reviews.known", "The verdict"),
    ],
)
def test_a_part_that_fails_is_named_until_it_works_again(monkeypatch, caplog, function, title):
    front = Front()
    monkeypatch.setattr(f"linklab.board.{function}", BROKEN)
    front.send(
        {"type": "table", "query": {"search": "5"}},
        {"type": "ask", "kind": "pairs"},
        {"type": "coherence", "around": []},
        {"type": "condition", "text": ""},
    )
    state = front.send({"type": "add", "pairs": [PAIR]})
    assert state["failed"] == {title: OUR_FAULT}
    assert state["acknowledged"] == ("test", 5)
    assert [list(each["pair"]) for each in state["pairs"]] == [PAIR]
    assert sum(card["size"] for card in state["clusters"]) == 150
    # Their controls stay, since another search or kind of question is her way out.
    assert (state["table"]["query"]["search"], state["asking"]["kind"]) == ("5", "pairs")
    forgive(caplog)

    monkeypatch.undo()
    assert front.send()["failed"] == {}


def test_a_stand_in_is_replaced_once_its_part_works(monkeypatch):
    front = Front()
    monkeypatch.setattr("linklab.board.drawing._cells", Mock(side_effect=InputError("No room.")))
    state = front.send()
    assert state["failed"] == {"The rows' cells": "No room."}
    assert state["parts"]["rows"]["value"]["cells"] == []
    monkeypatch.undo()
    assert front.send()["parts"]["rows"]["value"]["cells"][0][0] == "5.1"


def test_an_event_that_fails_does_not_take_the_next_with_it(monkeypatch, caplog):
    front = Front()
    monkeypatch.setattr("linklab.board.events.about_clusters", BROKEN)
    rename = {"type": "rename", "style": 0, "name": "Small"}
    state = front.send(rename, {"type": "add", "pairs": [PAIR]}, rename)
    assert state["pairCount"] == 1
    assert state["notice"] == f"That was not done. {OUR_FAULT}"
    forgive(caplog)


def test_the_reasons_and_the_review_answer_that_they_failed(monkeypatch, caplog):
    front = Front()
    tag = front.send({"type": "add", "pairs": [PAIR]})["review"]["tag"]
    monkeypatch.setattr("linklab.board.why_card.explain", BROKEN)
    monkeypatch.setattr("linklab.board.reviewer.review_bytes", BROKEN)
    why = front.line.why(front.workspace, {"number": 7, "row": 3, "data": "iris"})
    assert why == {"number": 7, "row": 3, "failed": OUR_FAULT}
    assert front.line.review(front.workspace, {"tag": tag}) is None
    assert front.send()["review"]["status"] == "failed"
    forgive(caplog)
