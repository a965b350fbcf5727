"""The verdict and each answer's effect, as the board is sent them and as Work lists them."""

import threading

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.support.board import Tab

import linklab
from linklab.board import reviewer
from linklab.results.advise import review
from linklab.runtime.turns import Turns

IRIS = linklab.load_dataset("iris")
BLIND = linklab.load_dataset("iris", roles={IRIS.column_with("label"): "ignored"})
PAIRS = [[63, 121, "cannot"], [0, 1, "must"], [10, 120, "must"], [70, 138, "cannot"]]


def tab_with(pairs, data=IRIS, **settings):
    tab = Tab(data, k=3, **settings)
    tab.send("add", pairs=pairs)
    return tab


def work_with(pairs, data="iris", **settings):
    work = linklab.Work(data, k=3, **settings)
    for a, b, kind in pairs:
        (work.same if kind == "must" else work.different)(a, b)
    return work


@pytest.mark.parametrize("method", ["auto", "cop", "mpck"])
def test_a_pairs_effect_is_what_deleting_it_does_on_both_fronts(method):
    tab, frame = tab_with(PAIRS, method=method), work_with(PAIRS, method=method).pairs()
    found, before = tab.review(), np.array(tab.numbers())
    effects = {tuple(pair): rest for pair, *rest in found["effects"]}
    doubts = {tuple(pair): doubt for pair, doubt in found["doubts"]}
    for pair, line in zip(PAIRS, frame.itertuples(), strict=True):
        tab.send("delete", pairs=[pair])
        after = np.array(tab.numbers())
        tab.send("undo")
        moved, rows, gain = effects[tuple(pair)]
        assert rows == np.flatnonzero(before != after).tolist()
        assert moved == line.moved == len(rows)
        expected = adjusted_rand_score(IRIS.y, before) - adjusted_rand_score(IRIS.y, after)
        assert [gain, line.ari_gain] == pytest.approx([expected] * 2)
        assert doubts[tuple(pair)] == round(line.doubt, 2)
    assert frame["moved"].sum() > 0


def test_without_true_labels_nothing_says_what_helped():
    tab = tab_with(PAIRS, BLIND)
    assert [gain for *_, gain in tab.review()["effects"]] == [None] * 4
    assert tab.state["outcome"]["ari"] is None
    assert list(work_with(PAIRS, BLIND).pairs())[-2:] == ["doubt", "moved"]


def test_work_fits_again_only_for_the_newest_pairs():
    work = work_with(PAIRS)
    assert work.pairs(effects=1)["moved"].isna().tolist() == [True, True, True, False]
    assert work.pairs(effects=0)["ari_gain"].isna().all()
    assert work.pairs(effects=None)["moved"].notna().all()
    with pytest.raises(ValueError, match="effects must be a whole number"):
        work.pairs(effects=-1)


def test_true_pairs_have_a_pattern_and_coin_flips_lead_to_the_most_doubted():
    tab = Tab(IRIS)
    assert tab.state["review"] is None
    tab.send("random", count=30)
    sentence = str(work_with(tab.pairs()).check())
    assert tab.review()["verdict"] == {"kind": "pattern", "sentence": sentence}

    random = np.random.default_rng(0)
    ends = np.sort(random.permutation(150)[:80].reshape(-1, 2)).tolist()
    found = tab_with([[a, b, str(random.choice(["must", "cannot"]))] for a, b in ends]).review()
    assert found["verdict"]["kind"] == "no pattern"
    assert found["step"]["actions"] == [["Show the most doubted", {"type": "review"}]]


def test_a_review_lasts_as_long_as_its_answers_and_no_longer():
    tab = tab_with(PAIRS)
    old = tab.review()
    assert tab.send("table", query={})["review"] == old
    new = tab.send("flip", pairs=PAIRS[:1])["review"]
    assert (new["status"], new["verdict"], new["effects"]) == ("working", None, [])
    assert tab.ask_for_review(tag=old["tag"]) is None


@pytest.mark.parametrize("method", ["auto", "pck"])
def test_a_review_writes_nothing_where_the_shown_fit_is_kept(method):
    tab = tab_with(PAIRS, method=method, seed=431)
    analysis = tab.workspace.analyse()
    entries, models = dict(analysis.cache._entries), dict(analysis.earlier_models)
    assert len(tab.review()["effects"]) == 4
    assert analysis.cache._entries == entries
    assert analysis.earlier_models == models


def test_of_many_pairs_only_some_get_an_effect_unasked(monkeypatch):
    monkeypatch.setattr(review, "NEWEST", 3)
    tab = Tab(IRIS)
    tab.send("random", count=60)
    found = tab.review()
    known = [tuple(pair) for pair, *_ in found["effects"]]
    assert set(tab.pairs()[-3:]) <= set(known)
    assert (len(known) <= 3 + review.MOST_DOUBTED, len(found["doubts"])) == (True, 60)
    other = next(pair for pair in tab.pairs() if pair not in known)
    never_said = [[0, 149, "must"]]
    found = tab.review(wanted=[list(other), *never_said])
    assert [tuple(pair) for pair, *_ in found["effects"]] == [*known, other]


def test_a_large_table_is_reviewed_only_if_she_asks(monkeypatch):
    monkeypatch.setattr(review, "MOST_ROWS", 100)
    tab = tab_with(PAIRS)
    assert (tab.review()["status"], tab.review()["verdict"]) == ("on demand", None)
    assert len(tab.review(insists=True)["effects"]) == 4


@pytest.mark.parametrize("lacking", ["time", "memory"])
def test_it_waits_while_the_server_is_busy(monkeypatch, lacking):
    tab = tab_with(PAIRS)
    with monkeypatch.context() as busy:
        if lacking == "time":
            busy.setattr(Turns, "has_line", True)
        else:
            busy.setattr(reviewer.BUDGET, "is_ample", lambda _: False)
        found = tab.ask_for_review()
        assert (found["status"], found["verdict"]) == ("busy", None)
    assert tab.review()["status"] == "done"


def test_a_click_stops_it_after_the_fit_under_way(monkeypatch):
    began, clicked, fitted, effect_of = threading.Event(), threading.Event(), [], review.effect_of

    def slowly(analysis, answer):
        fitted.append(answer)
        began.set()
        clicked.wait(60)
        return effect_of(analysis, answer)

    monkeypatch.setattr(review, "effect_of", slowly)
    tab = tab_with(PAIRS)
    while not began.wait(0.05):
        tab.ask_for_review()
    tab.send("delete", pairs=PAIRS[:1])
    clicked.set()
    reviewer._thread.submit(int).result()
    assert len(fitted) == 1
    assert tab.draw()["review"]["effects"] == []


def test_a_fault_in_the_review_is_logged_and_said_once(monkeypatch, caplog):
    monkeypatch.setattr(review, "check", lambda *_: 1 / 0)
    tab = tab_with(PAIRS)
    assert [tab.review()["status"] for _ in range(2)] == ["failed"] * 2
    assert caplog.text.count("could not be reviewed") == 1


def test_a_wrong_example_heads_the_list_until_it_is_confirmed():
    wrong = [10, IRIS.y[100]]
    tab = tab_with([*([row, IRIS.y[row]] for row in range(0, 150, 7)), wrong])
    found = tab.review()
    first = found["examples"][0]
    assert (first["example"], first["name"], first["likelier"]) == (wrong, "11", IRIS.y[0])
    assert 10 in next(rows for answer, _, rows, _ in found["effects"] if answer == wrong)
    tab.send("confirm", pairs=[wrong])
    assert wrong not in [each["example"] for each in tab.review()["examples"]]


def test_the_clusters_without_her_answers_are_shown_until_her_next_step():
    tab = Tab(IRIS, k=3)
    unguided, letters = tab.numbers(), tab.parts["unguided"]["value"]
    assert adjusted_rand_score(unguided, list(letters)) == 1
    tab.send("add", pairs=PAIRS)
    guided, state = tab.numbers(), tab.workspace.state
    assert tab.send("compare", without=True)["outcome"]["isWithout"]
    assert tab.numbers() == unguided != guided
    assert "without your answers" in tab.send("rename", style=0, name="Small")["notice"]
    assert tab.workspace.state is state
    assert not tab.send("delete", pairs=PAIRS[:1])["outcome"]["isWithout"]
    tab.send("undo")
    assert tab.numbers() == guided


@pytest.mark.parametrize("pairs", [[[0, 120, "must"], [60, 1, "must"]], [[0, "None of these"]]])
def test_without_her_answers_there_may_be_other_clusters(pairs):
    tab = Tab(IRIS, k="auto")
    unguided = tab.numbers()
    tab.send("add", pairs=pairs)
    cards = tab.send("compare", without=True)["clusters"]
    assert adjusted_rand_score(unguided, tab.numbers()) == 1
    assert len({card["name"] for card in cards}) == len(set(unguided))
