"""Starting the app on loopback and driving it in Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
CHROMIUM_FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60_000

expect.set_options(timeout=15_000)


def find_chromium():
    names = "chromium", "chromium-browser", "google-chrome", "chrome"
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(log, script=ROOT / "app.py", *, port=None, env=None, command=None, cwd=ROOT):
    """Yields the server's process, with its address as `url`."""
    port = port or free_port()
    command = command or [
        *(sys.executable, "-m", "streamlit", "run", script),
        *("--server.address=127.0.0.1", "--server.headless=true"),
        *("--browser.gatherUsageStats=false", f"--server.port={port}"),
    ]
    with Path(log).open("a") as output:
        process = subprocess.Popen(
            command, cwd=cwd, env=os.environ | (env or {}), stdout=output, stderr=output
        )
    process.url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(1200):
            assert process.poll() is None, Path(log).read_text()
            try:
                build_opener(ProxyHandler({})).open(f"{process.url}/_stcore/health").close()
                break
            except OSError:
                time.sleep(0.05)
        yield process
    finally:
        process.kill()
        process.wait()


class App:
    """One tab of LinkLab."""

    def __init__(self, page):
        self.page = page
        page.set_default_timeout(15_000)
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, url, *, warm=True):
        self.page.goto(url)
        self.page.wait_for_selector(".ll-stage[data-ready]", timeout=PATIENCE)
        self.page.wait_for_selector(".ll-card")
        if warm:
            self.page.wait_for_selector(".ll-plotly.js-plotly-plot", timeout=PATIENCE)
            expect(self.page.get_by_text("Warming up")).to_have_count(0, timeout=PATIENCE)
            self.settle()
        return self

    def visit(self, title):
        self.page.get_by_role("link", name=title).first.click()
        self.page.wait_for_timeout(300)
        self.settle()

    def upload(self, path, index=0):
        self.page.locator("input[type=file]").nth(index).set_input_files(path)
        self.page.wait_for_timeout(700)
        self.settle()

    def download(self, label):
        with self.page.expect_download() as pending:
            self.page.get_by_role("button", name=label).click()
        return Path(pending.value.path()).read_bytes()

    def tab(self, title):
        self.page.get_by_role("tab", name=title).click()
        self.page.wait_for_timeout(300)
        self.settle()

    def settle(self, timeout=25_000):
        """Wait until Python has answered everything."""
        self.page.wait_for_function(
            """() => !document.querySelector('.ll-board:not([data-waiting="0"])')
                && document.querySelector('[data-test-script-state="notRunning"]')""",
            timeout=timeout,
        )

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option).first.click()
        self.page.wait_for_timeout(250)
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        self.page.wait_for_timeout(100)
        self.settle()

    def type_pair(self, a, b, kind="same"):
        self.page.get_by_label("First row").fill(str(a))
        self.page.get_by_label("Second row").fill(str(b))
        self.page.get_by_label("Kind of typed pair").select_option(label=kind)
        self.press("Add pair")

    def pixels(self, points):
        """Where Plotly has drawn these data coordinates, by its own reckoning."""
        self.page.wait_for_selector(".ll-plotly.js-plotly-plot")
        return self.page.evaluate(
            """(points) => {
                const plot = document.querySelector(".ll-plotly");
                const box = plot.getBoundingClientRect();
                const { xaxis: x, yaxis: y } = plot._fullLayout;
                return points.map(([a, b]) => [box.x + x._offset + x.l2p(a), box.y + y._offset + y.l2p(b)]);
            }""",
            [list(map(float, point)) for point in points],
        )

    def ranges(self):
        return self.page.evaluate(
            "['xaxis', 'yaxis'].map((axis) => document.querySelector('.ll-plotly').layout[axis].range)"
        )

    def pairs(self):
        """The listed pairs, oldest first."""
        keys = self.page.eval_on_selector_all(
            ".ll-pairs li", "all => all.map(li => li.dataset.pair)"
        )
        return [(int(a), int(b), kind) for a, b, kind in map(str.split, reversed(keys))]

    def card(self, name):
        return self.page.locator(f'[data-card="{name}"]')
