"""Starting the app on loopback and driving it in Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import TimeoutError as PageTimeoutError
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from linklab.workspace.fitting.methods import METHODS

ROOT = Path(__file__).resolve().parents[2]
CHROMIUM_FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
FOLDED = ("Method", "Clusters (k)", "Scale the columns", "Kind of distance")
ON_THE_PLOT = ("View", "Across", "Up", "Colour by", "Links")
METHOD_TITLES = {method.estimator: method.title for method in METHODS.values()}
PATIENCE = 1000 * int(os.environ.get("LINKLAB_TEST_SECONDS", "90"))
# Nothing is running or still loading, and Python has answered the board's events. A review under way
# would start a run of its own, which could be taken for the answer to the next action.
IDLE = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"], [data-review="working"]')
    && (!document.querySelector('.st-key-board') || document.querySelector('.ll-board[data-waiting="0"]'))"""
# The store notes it once Python has her stored work. A tab that was never used has no storage.
SESSION = "() => location.origin === 'null' ? null : sessionStorage.getItem('linklab.v1.session')"
TYPE_PAIRS = """(form, pairs) => pairs.forEach(([a, b, kind = "same"]) => {
    const [rows, menu] = [form.querySelectorAll("input"), form.querySelector("select")];
    menu.value = [...menu.options].find((option) => option.text === kind).value;
    menu.dispatchEvent(new Event("change"));
    [rows[0].value, rows[1].value] = [a, b];
    form.requestSubmit();
})"""

expect.set_options(timeout=PATIENCE)


def find_chromium():
    # The shell has no windows to draw, and opens a tab in two thirds of the time.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(
    log,
    script=ROOT / "app.py",
    *,
    port=None,
    env=None,
    command=None,
    cwd=ROOT,
    path="",
    health="_stcore/health",
):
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
    process.url = f"http://127.0.0.1:{port}{path}"
    try:
        for _ in range(1200):
            assert process.poll() is None, Path(log).read_text()
            try:
                build_opener(ProxyHandler({})).open(f"{process.url}/{health}").close()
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
        page.set_default_timeout(PATIENCE)
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self._asked = self._started = self._answered = 0
        page.on("websocket", self._listen)

    def _listen(self, line):
        """Count the runs of the script, so that no wait depends on how fast this machine is."""

        self._started = self._answered = self._asked

        def sent(frame):
            message = BackMsg.FromString(frame)
            self._asked += (
                message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun
            )

        def received(frame):
            message = ForwardMsg.FromString(frame)
            if message.HasField("new_session"):
                self._started = self._asked
            elif (
                message.HasField("script_finished")
                and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
            ):
                self._answered = self._started

        line.on("framesent", sent)
        line.on("framereceived", received)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE / 1000
        while not condition():
            assert time.monotonic() < deadline, "the server did not answer"
            self.page.wait_for_timeout(20)

    def settle(self):
        """Wait until Python has answered everything, and the page shows it."""
        self.wait_until(lambda: self._answered == self._asked)
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        self.page.wait_for_function(IDLE)

    @contextmanager
    def rerun(self):
        """Around an action that makes the script run."""
        before = self._asked
        yield
        self.wait_until(lambda: self._asked > before)
        self.settle()

    def open(self, url, *, warm=True):
        self.page.goto(url)
        self.page.wait_for_selector(".ll-stage[data-ready]")
        self.page.wait_for_selector(".ll-measure")
        if warm:
            self.page.wait_for_selector(".ll-plotly.js-plotly-plot")
            self.settle()
        return self

    def open_page(self, url):
        """Any page, with or without a board."""
        before = self.page.evaluate(SESSION)
        self.page.goto(url)
        self.page.wait_for_function(
            f"(before) => ![null, before].includes(({SESSION})())", arg=before
        )
        self.settle()
        return self

    def leave(self):
        """Go to an empty page of the same site, which keeps the browser's compiled scripts."""
        self.page.goto(
            self.page.evaluate("URL.createObjectURL(new Blob([''], {type: 'text/html'}))")
        )
        self.errors.clear()
        self.requests.clear()

    def visit(self, title):
        with self.rerun():
            self.page.get_by_role("link", name=title).first.click()

    def upload(self, path, label="A table"):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        with self.rerun():
            uploader.locator("input[type=file]").set_input_files(path)

    def download(self, label):
        with self.page.expect_download() as pending:
            self.page.get_by_test_id("stDownloadButton").get_by_role("button", name=label).click()
        return Path(pending.value.path()).read_bytes()

    def tab(self, title):
        with self.rerun():
            self.page.get_by_role("tab", name=title).click()

    def pick(self, label, option):
        """A menu closes when the page scrolls or shifts under it, so it may need opening again."""
        menu = self.page.get_by_role("combobox", name=label).first
        if label in FOLDED:
            self.unfold("Method and settings")
        if label == "Method":
            option = METHOD_TITLES.get(option, option)
        entry = self.page.get_by_role("option", name=option).first
        deadline = time.monotonic() + PATIENCE / 1000
        while True:
            if menu.get_attribute("aria-expanded") != "true":
                menu.click()
            try:
                return entry.click(timeout=5000)
            except PageTimeoutError:
                if time.monotonic() > deadline:
                    raise

    def unfold(self, title):
        summary = self.page.locator("summary", has_text=title).first
        if not summary.evaluate("(node) => node.parentElement.open"):
            summary.click()
            self.page.wait_for_timeout(100)
            self.settle()

    def experiment(self, title):
        with self.rerun():
            self.page.get_by_test_id("stSidebar").get_by_text(title, exact=True).click()

    def choose(self, label, option):
        with self.rerun():
            if label in ON_THE_PLOT:
                self.on_plot(label).select_option(label=option)
            else:
                self.pick(label, option)

    def on_plot(self, label):
        """One of the plot's own controls, unfolded if need be."""
        controls = self.page.locator(".ll-plot-controls")
        control = controls.get_by_label(label, exact=True).or_(
            controls.locator("button", has_text=label)
        )
        if control.evaluate("(node) => node.closest('details')?.open === false"):
            controls.locator("summary").click()
        return control

    def figure(self, kind):
        with self.page.expect_download() as pending:
            self.on_plot(f"Download {kind}").click()
        self.settle()
        return Path(pending.value.path()).read_bytes()

    def press(self, name, *, exact=True):
        if name == "Add true pairs":
            self.unfold("Type a pair")
        button = self.page.get_by_role("button", name=name, exact=exact).first
        # The board marks itself as waiting at once, and some of its buttons never reach Python.
        on_board = button.evaluate("(node) => Boolean(node.closest('.ll-board'))")
        with nullcontext() if on_board else self.rerun():
            button.click()
        self.settle()

    def type_pair(self, a, b, kind="same"):
        self.unfold("Type a pair")
        self.page.get_by_label("First row").fill(str(a))
        self.page.get_by_label("Second row").fill(str(b))
        self.page.get_by_label("Kind of typed pair").select_option(label=kind)
        self.press("Add pair")

    def type_pairs(self, pairs):
        """For pairs that only set the scene. They reach Python together, and are drawn once."""
        self.unfold("Type a pair")
        form = self.page.locator('form:has([aria-label="First row"])')
        form.evaluate(TYPE_PAIRS, [list(pair) for pair in pairs])
        self.settle()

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

    def clusters(self):
        """Each card's name and size."""
        read = "all => all.map(li => [li.dataset.name, li.querySelector('.ll-size').textContent])"
        found = self.page.eval_on_selector_all(".ll-cluster", read)
        return {name: int(size.replace(",", "")) for name, size in found}

    def rename(self, old, new):
        self.page.get_by_label(f"Name of {old}", exact=True).fill(new)
        self.page.keyboard.press("Enter")
        self.settle()

    def setting(self, label):
        self.unfold("Method and settings")
        return self.page.get_by_role("combobox", name=label).first

    def score(self, name):
        return self.page.locator(f'[data-score="{name}"]')

    def card(self, name):
        return self.page.locator(f'[data-card="{name}"]')
