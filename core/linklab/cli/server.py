"""Starting the app."""

from linklab.paths import APP_ROOT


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
