import os

import pytest
from playwright.sync_api import sync_playwright

from pages.parts.session.addresses import PAGES
from tests.browser.driver import CHROMIUM_FLAGS, App, find_chromium, free_port, serve
from tests.browser.wire import Visitor

LAPTOP = {"width": 1366, "height": 768}
# A page lives for seconds, too short for the optimising compilers to pay. The benchmarks keep them.
THRIFTY = [
    "--disable-gpu",
    "--process-per-site",  # so that a tab beside another has its compiled scripts
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --single-threaded-gc"
    " --min-semi-space-size=64 --max-semi-space-size=64",
]
FORGET = "localStorage.clear(); sessionStorage.clear(); Storage.prototype.setItem = () => {}; 0"


@pytest.fixture(scope="session")
def browser():
    if not (chromium := find_chromium()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS + THRIFTY)


@pytest.fixture(scope="session")
def mirror_port():
    return free_port()


@pytest.fixture(scope="session")
def own_port():
    """For tests that start their own server. With one address, the browser's cache serves them all."""
    return free_port()


@pytest.fixture(scope="session")
def server(mirror_port, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    env = {"LINKLAB_CMU_MIRROR": f"http://127.0.0.1:{mirror_port}", "XDG_CACHE_HOME": str(folder)}
    with serve(folder / "log", env=env) as process:
        yield process.url
    assert "Traceback" not in (folder / "log").read_text()


@pytest.fixture(scope="session")
def spare_tabs():
    """A tab that has run the app before loads it in a third of the time."""
    return []


@pytest.fixture
def new_tab(browser, spare_tabs):
    """Opens tabs of separate visitors, and checks afterwards that none saw anything it should not."""
    tabs, once_only = [], []

    def make(beside=None):
        if beside:
            once_only.append(tab := App(beside.page.context.new_page()))
        elif spare_tabs:
            tab = spare_tabs.pop(0)
        else:
            tab = App(browser.new_context(viewport=LAPTOP, reduced_motion="reduce").new_page())
        tabs.append(tab)
        return tab

    yield make
    texts = [tab.page.inner_text("body") for tab in tabs]
    errors = [error for tab in tabs for error in tab.errors]
    requests = [url for tab in tabs for url in tab.requests if url.startswith("http")]
    for tab in reversed(tabs):
        if tab in once_only:
            tab.page.close()
            continue
        tab.page.evaluate(FORGET)
        tab.leave()
        tab.page.set_viewport_size(LAPTOP)
        tab.page.emulate_media(color_scheme="light", reduced_motion="reduce")
        spare_tabs.insert(0, tab)
    assert errors == []
    assert [url for url in requests if "//127.0.0.1:" not in url] == []
    assert not [text for text in texts if "Traceback" in text or "could not show this" in text]


@pytest.fixture
def app(new_tab, server):
    return new_tab().open(server)


@pytest.fixture
def open_at(new_tab, server):
    """`open_at("Gallery")` is a tab that spares a test the plot on Explore."""
    addresses = {title: name for name, title, _ in PAGES}
    return lambda title: new_tab().open_page(f"{server}/{addresses[title]}")


@pytest.fixture
def new_visitor(server):
    """As `new_tab`, without Chromium."""
    visitors = []

    def make(address=""):
        visitors.append(Visitor(server))
        return visitors[-1].open(address)

    yield make
    for visitor in visitors:
        visitor.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
