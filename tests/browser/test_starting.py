"""Servers that start cold, start again, or cannot write anywhere."""

import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests.browser.driver import ROOT, serve


def test_a_read_only_wheel_opens_cold_from_any_folder_and_keeps_early_clicks(
    new_tab, own_port, tmp_path
):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    site, home = tmp_path / "site", tmp_path / "home"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    # Dead links stand where the home and the cache folders would go, which stops root too.
    for blocked in home, *(path / "__pycache__" for path in list(site.glob("**/"))):
        blocked.symlink_to(tmp_path / "nowhere")
    before = sorted(tmp_path.rglob("*"))
    command = [sys.executable, "-m", "linklab.cli", "--no-browser", "--port", str(own_port)]
    env = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(home))
    env["PYTHONPATH"] = str(site)
    with serve(tmp_path / "log", command=command, port=own_port, env=env, cwd=tmp_path) as server:
        app = new_tab().open(f"{server.url}/explore", warm=False)
        app.type_pair(1, 2, "different")
        expect(app.card("effect")).to_contain_text("1 of 1")
        assert app.open(server.url).pairs() == [(0, 1, "cannot")]
    assert "Traceback" not in (tmp_path / "log").read_text()
    assert sorted(tmp_path.rglob("*")) == sorted([*before, tmp_path / "log"])


def test_a_restart_loses_no_pair_made_meanwhile_nor_the_first_change_in_the_sidebar(
    new_tab, own_port, tmp_path
):
    with serve(tmp_path / "log", port=own_port) as first:
        idle = new_tab().open(first.url, warm=False)
        idle.type_pair(1, 2)
        app = new_tab().open(first.url, warm=False)
        for pair in (1, 2), (3, 4):
            app.type_pair(*pair)
        app.press("Undo")
        pixels = app.pixels([[3.8, 0.25], [-2.85, -0.93]])
    # After a few seconds Streamlit covers the page with a dialog, which would take the first click.
    dialog = app.page.get_by_role("dialog").filter(has_text="Connection error")
    dialog.get_by_role("button").click()
    expect(dialog).to_have_count(0)
    for pixel in pixels:
        app.page.mouse.click(*pixel)
    expect(app.page.locator(".ll-board")).to_have_attribute("data-waiting", "1")
    idle.page.wait_for_selector(
        '[data-test-connection-state]:not([data-test-connection-state="CONNECTED"])'
    )
    with serve(tmp_path / "log", port=own_port):
        idle.page.wait_for_selector('[data-test-connection-state="CONNECTED"]')
        idle.settle()
        idle.choose("Data", "Wine")
        expect(idle.page.locator('.ll-stage[data-ready="wine"]')).to_be_visible()

        expect(app.page.locator(".ll-pairs li")).to_have_count(2)
        assert app.pairs() == [(0, 1, "must"), (41, 118, "must")]


def test_a_deep_link_on_a_cold_server_and_the_scripts_under_a_base_path(
    new_tab, own_port, tmp_path
):
    """This page has the most to import. test_accessibility.py follows a link to each of the others."""
    env = {"STREAMLIT_SERVER_BASE_URL_PATH": "lab"}
    with serve(tmp_path / "log", port=own_port, env=env, path="/lab") as server:
        app = new_tab()
        app.page.goto(f"{server.url}/experiments")
        expect(app.page.get_by_text("Do correct pairs always help").first).to_be_visible()
        expect(app.page.get_by_role("link", name="Explore").first).to_be_visible()
        app.settle()
        app.open(f"{server.url}/", warm=False)
        app.page.wait_for_selector(".ll-plotly.js-plotly-plot")
        app.settle()  # or the server would go while the page still fetches its scripts
    assert "Traceback" not in (tmp_path / "log").read_text()
