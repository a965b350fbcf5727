"""LinkLab's entry point: `streamlit run app.py`."""

import streamlit as st

from pages.parts import ordering
from pages.parts.session import bridge, room_signal

from linklab.cli import warmup


def main() -> None:
    """It is defined here because Streamlit looks for the pages beside this function's file."""
    ordering.begin_run()
    warmup.wait_for_imports()
    from pages.parts import shell

    shell.run()


warmup.import_ahead("pages.parts.shell", "pages.parts.board.live", "linklab.auto.automatic")
ordering.keep_order()
app = st.App(main, routes=[*bridge.routes(), room_signal.route()])
