import json

import pytest

from tests.support.board import Tab

import linklab
from linklab.board import why_card


@pytest.fixture
def tab():
    return Tab(linklab.load_dataset("iris"))


def ask(tab, number, row, **changes):
    question = {"number": number, "row": row, "data": tab.state["data"]} | changes
    return json.loads(json.dumps(why_card.answer(tab.board, tab.workspace, question)))


def test_it_names_the_cluster_on_show_and_never_the_true_label(tab):
    why = ask(tab, 1, 0)
    own, other = (tab.state["clusters"][side["label"]]["style"] + 1 for side in why["sides"])
    assert own == tab.numbers()[0] != other
    assert ["petal length", "1.4", "1.5"] in [line[:3] for line in why["deciding"]]
    assert "setosa" not in str(why)


def test_a_repeated_question_or_one_about_other_rows_has_no_answer(tab):
    assert ask(tab, 1, 0)
    assert ask(tab, 1, 0) is None
    assert ask(tab, 2, 0, data="wine") is None
    assert ask(tab, 3, 150) is None
