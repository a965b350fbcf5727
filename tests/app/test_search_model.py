"""Searching texts whose model is not on the server, with a hub on loopback that refuses or hangs."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from huggingface_hub import constants

from pages.parts.board import search_model
from tests.runtime.test_background import until
from tests.support.board import Tab

import linklab
from linklab.runtime import background

TEXTS = ["my card is lost", "where is the parcel", "card was refused"]
OFFER = "By meaning too (downloads 24 MB)"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.n_asked += 1
        self.server.may_answer.wait(120)
        self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.n_asked, server.may_answer = 0, threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        # The worker reads the variables. In this process the client has read them already.
        for name, value in (
            ("HF_ENDPOINT", address),
            ("HF_HUB_CACHE", tmp_path),
            ("NO_PROXY", "127.0.0.1"),
        ):
            monkeypatch.setenv(name, str(value))
        for name in "LINKLAB_MODELS", "HF_HUB_OFFLINE":
            monkeypatch.delenv(name, raising=False)
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(
            background, "QUEUES", dict.fromkeys(background.QUEUES, background.Queue())
        )
        yield server
        server.may_answer.set()
        server.shutdown()


def opened_texts():
    """As saved work has them: with their vectors."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("linklab.models.texts.embed_texts", lambda *_: np.eye(384)[:3])
        work = linklab.Work(
            pd.DataFrame({"text": TEXTS * 3}), {"text": "text"}, k=2, text="meaning"
        )
        return Tab(work.analysis().dataset, k=2)


def search(tab, words):
    state = tab.send("table", query={"search": words, "by_meaning": True})
    assert state["failed"] == {}
    return state["table"]["rows"]


class Visitor(SimpleNamespace):
    __hash__ = object.__hash__


def test_the_search_goes_by_words_before_during_and_after_a_download_that_fails(hub, monkeypatch):
    monkeypatch.setattr(search_model.jobs, "result_of", lambda *_, **__: None)  # the progress bar
    tab = opened_texts()
    visitor = Visitor(workspace=tab.workspace, board=tab.board, jobs={}, lost_runs=set())
    assert search_model.offer(visitor) is None  # the table is closed
    assert search(tab, "parcel") == [1, 4, 7]
    assert search_model.offer(visitor) == {"label": OFFER, "words": None}
    assert tab.state["modelMegabytes"] == 24  # which the dialog for themes names
    assert hub.n_asked == 0

    search_model.start(visitor)
    until(lambda: hub.n_asked)
    assert search(tab, "lost") == [0, 3, 6]
    assert search_model.offer(visitor)["label"] is None

    hub.may_answer.set()
    until(lambda: search_model.offer(visitor)["label"] == OFFER)
    assert "the model hub answered with error 403" in search_model.offer(visitor)["words"]
    assert search(tab, "refused") == [2, 5, 8]
    assert hub.n_asked == 1


def test_the_same_search_goes_by_meaning_once_the_model_is_here(hub, monkeypatch):
    tab = opened_texts()
    assert search(tab, "package") == []
    monkeypatch.setattr("linklab.board.row_table.is_fetched", lambda _: True)
    monkeypatch.setattr("linklab.models.texts.embed_texts", lambda *_: np.eye(384)[[1]])
    state = tab.draw()
    assert (state["byMeaning"], state["table"]["rows"]) == (True, [1, 4, 7])
    assert state["table"]["remark"] == "0 have these words, and 3 more are close in meaning."
