"""Starting the app."""

import runpy
import sys

from linklab.paths import APP_ROOT


def open_app(host: str, port: int | None, no_browser: bool) -> int:
    """As `python -m streamlit run app.py`, in this process."""
    # Flags, because a config file in the user's folder could override ours.
    options = [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    if port is not None:
        options.append(f"--server.port={port}")
    if no_browser:
        options.append("--server.headless=true")
    sys.argv = ["streamlit", "run", str(APP_ROOT / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")
    return 0
