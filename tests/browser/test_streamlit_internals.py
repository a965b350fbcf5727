"""Each use of Streamlit that is not public. These must pass before a later version is allowed.

The two in streamlit_internals.js are tested where they serve: `onReconnect` by the first change after a
restart in test_starting.py, and `leaveSidebarMenu` by the keyboard's test in test_explore.py.
test_starting.py also serves the scripts under a base path.
"""

import re

from playwright.sync_api import expect

from tests.browser.driver import ROOT, App, serve

PROBE = """
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.parts import streamlit_internals as internals

sessions = st.cache_resource(lambda: [])()
if (me := internals.session_id()) not in sessions:
    sessions.append(me)
st.text(f"Connected: {[internals.is_connected(each) for each in sessions]}")
if st.button("Close the first"):
    internals.close_if_disconnected(sessions[0])
    internals.close_if_disconnected(me)
    st.text("Mine is still open")

def note():
    st.session_state.setdefault("runs", []).append(internals.is_fragment_run())

@st.fragment
def part():
    st.button("Inside", on_click=note)
    st.text(f"In a fragment: {st.session_state.get('runs')}")

st.button("Outside", on_click=note)
part()

def n_stored(file):
    return len(get_script_run_ctx().uploaded_file_mgr.get_files(me, [file.file_id]))

if file := st.file_uploader("A table"):
    before = n_stored(file)
    internals.forget_upload(file.file_id)
    st.text(f"Stored: {before}, then {n_stored(file)}")
"""


def test_sessions_fragments_and_uploads(browser, own_port, tmp_path):
    (script := tmp_path / "probe.py").write_text(PROBE)
    log, env = tmp_path / "log", {"PYTHONPATH": str(ROOT), "STREAMLIT_LOGGER_LEVEL": "debug"}
    with serve(log, script, port=own_port, env=env) as server, browser.new_context() as context:
        app = App(context.new_page())
        shown = app.page.locator("body")
        app.page.goto(server.url)
        expect(shown).to_contain_text("Connected: [True]")
        app.page.reload()
        expect(shown).to_contain_text("Connected: [False, True]")
        assert "Shutting down (id=" not in log.read_text()
        app.press("Close the first")
        expect(shown).to_contain_text("Mine is still open")
        assert log.read_text().count("Shutting down (id=") == 1

        app.press("Outside")
        app.press("Inside")
        expect(shown).to_contain_text("In a fragment: [False, True]")

        app.upload(script)
        expect(shown).to_contain_text("Stored: 1, then 0")


def test_each_style_rule_finds_its_element(app):
    css = re.sub(
        r"/\*.*?\*/|@media[^{]*{", "", (ROOT / "assets/web/streamlit_internals.css").read_text()
    )
    unmatched = {selector.strip() for selector in re.findall(r"([^{}]+){", css)}
    assert len(unmatched) > 5

    def still_unmatched():
        return {
            each
            for each in unmatched
            if not app.page.evaluate("(s) => !!document.querySelector(s)", each)
        }

    unmatched = still_unmatched()
    app.visit("Learn")
    unmatched = still_unmatched()
    app.visit("Columns")
    app.tab("Which matter more")
    app.page.get_by_role("tab", name="Rank several").click()
    app.choose("Pick columns", "petal width")
    assert still_unmatched() == set()
