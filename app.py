"""LinkLab's entry point: `streamlit run app.py`."""

import streamlit as st

from pages.parts import ordering, shell
from pages.parts.session import bridge, rooms


def main() -> None:
    """It is defined here because Streamlit looks for the pages beside this function's file."""
    shell.run()


ordering.keep_order()
app = st.App(main, routes=[*bridge.routes(), rooms.route()])
