"""Everything that belongs to one browser tab."""

import threading
from collections.abc import Callable

import streamlit as st

from pages.parts.text import plain

from linklab import warmup
from linklab.analysis import Analysis
from linklab.data.builtin import load_dataset
from linklab.workspace import Workspace

_built_in = st.cache_resource(show_spinner=False)(load_dataset)


class Visitor:
    def __init__(self) -> None:
        # Streamlit starts a new run without waiting for the old one to stop.
        self.lock = threading.RLock()
        self.workspaces: dict[str, Workspace] = {}
        self.last_event = ("", 0)
        self.notice = ""
        self._problem = ""
        self.open("iris")

    def open(self, name: str) -> None:
        """Switch to a data set. The work on the others is kept."""
        if name not in self.workspaces:
            self.workspaces[name] = Workspace(_built_in(name))
        self.workspace = self.workspaces[name]
        self.notice = ""

    def attempt(self, action: Callable[[], object]) -> None:
        """For callbacks: a refusal is kept for `show_problem`, and never becomes a traceback."""
        with self.lock:
            try:
                action()
            except ValueError as error:
                self._problem = str(error)

    def show_problem(self) -> None:
        problem, self._problem = self._problem, ""
        if problem:
            st.error(plain(problem))

    def analyse(self) -> Analysis:
        with self.lock:
            return self.workspace.analyse(preview=not warmup.is_done())


def current() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor()
    visitor: Visitor = st.session_state.visitor
    return visitor
