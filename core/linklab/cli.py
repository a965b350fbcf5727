"""The `linklab` command."""

import argparse
import sys
from collections.abc import Sequence

from linklab import __version__
from linklab.paths import APP_ROOT


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="linklab", description="Open LinkLab in the browser.")
    parser.add_argument("--version", action="version", version=f"linklab {__version__}")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="default: this computer only")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    arguments = parser.parse_args(argv)
    return open_app(arguments.host, arguments.port, arguments.no_browser)


def open_app(host: str, port: int | None, no_browser: bool) -> int:
    from streamlit.web import cli

    # Flags, because a config file in the user's folder could override ours.
    options = [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    if port is not None:
        options.append(f"--server.port={port}")
    if no_browser:
        options.append("--server.headless=true")
    cli.main(["run", str(APP_ROOT / "app.py"), *options], prog_name="linklab")
    return 0


if __name__ == "__main__":
    sys.exit(main())
