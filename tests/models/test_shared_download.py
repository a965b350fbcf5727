"""Jobs in the real worker, which download one model from a slow hub on loopback."""

import hashlib
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.runtime.test_background import ended, until

from linklab.models.catalogue import MODELS, File, Model
from linklab.models.fetching import fetch
from linklab.runtime import background
from linklab.runtime.background import Job

PIECE, N_PIECES = b"0123456789" * 200_000, 20
DIGEST = hashlib.sha256(PIECE * N_PIECES).hexdigest()
TOY = Model("maker/toy", "a" * 40, (File("weights", len(PIECE) * N_PIECES, DIGEST),), width=2)


class SlowHub(BaseHTTPRequestHandler):
    """It sends three quarters, and the rest when it is told to."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", TOY.revision)
        self.send_header("ETag", DIGEST)
        self.send_header("Content-Length", str(TOY.size))
        self.end_headers()

    def do_GET(self):
        self.server.n_downloads += 1
        self.do_HEAD()
        for number in range(N_PIECES):
            if number == N_PIECES * 3 // 4:
                self.server.may_finish.wait(120)
            self.wfile.write(PIECE)
            time.sleep(0.05)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as server:
        server.n_downloads, server.may_finish = 0, threading.Event()
        server.handle_error = lambda *_: None  # a cancelled download hangs up
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        for name in "LINKLAB_MODELS", "HF_HUB_OFFLINE":
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        queue = background.Queue()  # so that a new worker starts, with this environment
        monkeypatch.setattr(background, "QUEUES", dict.fromkeys(background.QUEUES, queue))
        yield server
        server.may_finish.set()
        server.shutdown()


def size_of(model, progress):
    MODELS["toy"] = model
    return fetch("toy", progress)[0]["weights"].stat().st_size


def test_visitors_share_one_download_and_it_outlasts_the_one_who_began_it(hub):
    jobs = [Job(partial(size_of, TOY), "short") for _ in range(3)]
    until(lambda: all(job.share for job in jobs))
    jobs[0].cancel()
    assert not ended(jobs[0]).problem
    hub.may_finish.set()
    assert [ended(job).result for job in jobs[1:]] == [TOY.size] * 2
    assert hub.n_downloads == 1


def test_a_stalled_download_says_so_and_a_cancelled_one_leaves_nothing(hub, tmp_path):
    job = Job(partial(size_of, TOY), "short")
    until(lambda: job.share and job.idle_seconds > 1)
    assert list(tmp_path.rglob("*.incomplete"))
    job.cancel()
    ended(job)
    hub.may_finish.set()
    until(lambda: not list(tmp_path.rglob("*.incomplete")))
    assert not list(tmp_path.rglob("weights"))
