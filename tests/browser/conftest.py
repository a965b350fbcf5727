import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM_FLAGS, App, find_chromium, serve


@pytest.fixture(scope="package")
def browser():
    if not (chromium := find_chromium()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with serve(log) as process:
        yield process.url
    assert "Traceback" not in log.read_text()


@pytest.fixture
def new_tab(browser):
    """Opens tabs of separate visitors, and checks afterwards that none saw anything it should not."""
    tabs = []

    def make(context=None, **options):
        context = context or browser.new_context(viewport={"width": 1366, "height": 768}, **options)
        tabs.append(App(context.new_page()))
        return tabs[-1]

    yield make
    texts = [tab.page.inner_text("body") for tab in tabs if not tab.page.is_closed()]
    for tab in tabs:
        tab.page.context.close()
    for tab in tabs:
        assert tab.errors == []
        assert [
            url for url in tab.requests if url.startswith("http") and "//127.0.0.1:" not in url
        ] == []
    assert not [text for text in texts if "Traceback" in text or "could not show this" in text]


@pytest.fixture
def app(new_tab, server):
    return new_tab().open(server)
