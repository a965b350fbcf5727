import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, ROOT, free_port, serve


def test_the_wheel_opens_cold_from_any_folder_and_keeps_early_clicks(new_tab, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    port = free_port()
    command = [sys.executable, "-m", "linklab.cli", "--no-browser", "--port", str(port)]
    env = {"PYTHONPATH": str(tmp_path / "site"), "NUMBA_CACHE_DIR": str(tmp_path / "empty")}
    with serve(tmp_path / "log", command=command, port=port, env=env, cwd=tmp_path) as server:
        app = new_tab().open(f"{server.url}/explore", warm=False)
        expect(app.page.get_by_text("Warming up")).to_be_visible()
        app.type_pair(1, 2, "different")
        expect(app.card("effect")).to_contain_text("1 of 1", timeout=PATIENCE)
        assert app.pairs() == [(0, 1, "cannot")]


@pytest.mark.parametrize(
    "page", ["data", "gallery", "attributes", "results", "learn", "experiments"]
)
def test_a_deep_link_on_a_cold_server(new_tab, tmp_path, page):
    with serve(tmp_path / "log") as server:
        app = new_tab()
        app.page.goto(f"{server.url}/{page}")
        sign = {
            "data": "to cluster on",
            "gallery": "has no pictures",
            "attributes": "Column weights",
            "results": "How the clusters differ",
            "learn": "Your first pairs",
            "experiments": "Do correct pairs always help",
        }[page]
        expect(app.page.get_by_text(sign).first).to_be_visible(timeout=PATIENCE)
        expect(app.page.get_by_role("link", name="Explore").first).to_be_visible()
    assert "Traceback" not in (tmp_path / "log").read_text()
