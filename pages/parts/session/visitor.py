"""Everything that belongs to one browser tab. Only built-in data is shared between visitors."""

import threading
from collections.abc import Callable
from copy import copy
from typing import Any

import streamlit as st

from pages.parts.session import presence
from pages.parts.widgets.text import plain, with_way_out

from linklab.board.board import Board
from linklab.board.events import apply_events, key_of
from linklab.data.builtin import BUILT_IN, load_dataset
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.runtime.background import Job
from linklab.runtime.budget import BUDGET
from linklab.runtime.turns import TURNS
from linklab.teaching.assignment import Assignment
from linklab.teaching.markbook import Markbook
from linklab.teaching.notebook import Notebook
from linklab.teaching.rooms.register import Register
from linklab.teaching.rooms.registry import Guesses
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.other_work import take_over
from linklab.workspace.state import State
from linklab.workspace.storage.stored import for_browser, restore, unpacked
from linklab.workspace.workspace import Command, ConsentError, Workspace

MOST_UPLOADS = 3

built_in = st.cache_resource(show_spinner=False)(load_dataset)


class Visitor:
    def __init__(self) -> None:
        # Streamlit starts a new run without waiting for the old one to stop.
        self.lock = threading.RLock()
        self.board = Board()
        self.session = self.board.session
        self.workspace = Workspace(built_in("iris"))
        self.workspaces = {"iris": self.workspace}

        self.titles: dict[str, str] = {}
        """Of the uploads, by data key. No two are alike."""

        self.lessons: dict[str, Workspace] = {}
        """By data key, apart from the visitor's own work."""

        self.assignments: dict[str, Assignment] = {}
        """By the key of each one's workspace."""
        self.notebook, self.markbook = Notebook(), Markbook()
        self.register, self.guesses = Register(), Guesses()
        self.reported: object = None
        """What this tab last gave the room that she is in."""

        self.jobs: dict[str, tuple[Job[Any], Any]] = {}
        """Background runs by name, each with what it was about."""

        self.lost_runs: set[str] = set()
        """The names of those that went while her tab was away, until she starts them again."""
        self.lasting: dict[str, Any] = {}
        """Values of the session state that outlive a refresh. See `remember`."""

        self.is_replaced = False
        """A refresh has given her tab a new session."""

        self.bulky: dict[str, Any] = {}
        """What pages keep of her files and results."""

        self.stored: dict[str, str] = {}
        """Packed work, by data key, on data that is not open."""
        self.slight: list[str] = []
        """The keys of stored work that holds only settings. A full store lets those go first."""
        self.evicted: list[str] = []
        """The work that the browser let go for lack of room, until she has read that."""
        self.restored = False
        self.followed_link: str | None = None
        self.store_answered = 0
        self.store_unable = False
        self.awaited: str | None = None
        """The key of an upload that was open before a refresh."""

        self.unagreed: tuple[State, ConsentError] | None = None
        """A change that waits for her yes, with the state that it would change."""
        self._problems: dict[str, str] = {}
        self.toasts: list[str] = []

    def open(self, key: str) -> None:
        """Switch to built-in data or an earlier upload. The work on the others is kept."""
        self.switch_to(self.workspaces.get(key) or self.with_stored_work(Workspace(built_in(key))))

    def with_stored_work(self, fresh: Workspace) -> Workspace:
        if text := self.stored.pop(fresh.dataset.key, None):
            try:
                return restore(unpacked(text, "The work kept in this browser"), fresh.dataset)
            except InputError as error:
                self.toasts.append(error.problem)
        return fresh

    def switch_to(self, workspace: Workspace) -> None:
        with self.lock:
            key = workspace.dataset.key
            if workspace is not self.workspace:
                self.workspace.cache.clear()
                self.board.turn_to_other_data()
            self.workspaces.pop(key, None)
            self.workspaces[key] = self.workspace = workspace
            self.board.notice, self.awaited = ("", ""), None
            if key not in BUILT_IN and key not in self.titles:
                self.titles[key] = self._own_title(workspace.dataset)
            if not workspace.dataset.is_shared:
                BUDGET.watch(workspace.dataset.whole.table)
            others = BUILT_IN.keys() | self.assignments.keys()
            uploads = [each for each in self.workspaces if each not in others]
            if len(uploads) > MOST_UPLOADS:
                # Rows that were cut from another set are the easiest to get again.
                cuts = [each for each in uploads[:-1] if self.workspaces[each].dataset.cut]
                self.close([*cuts, *uploads][0], f"Only {MOST_UPLOADS} uploads stay open")

    def catch_up(self) -> None:
        """What she entered while an upload was away counts once that is open again, on whichever page."""
        if any(key_of(event) in self.workspaces for event in self.board.waiting_events):
            with self.lock:
                apply_events(self.board, {}, self.workspaces)

    def close(self, key: str, reason: str) -> None:
        workspace = self.workspaces.pop(key)
        title = self.titles.pop(key, workspace.dataset.table.title)
        words = f"{reason}, so “{title}” was closed."
        if not workspace.is_untouched:
            self.stored[key] = for_browser(workspace)
            words += " Open it again, and your work on it comes back."
        self.toasts.append(words)

    def drop_results(self) -> None:
        for workspace in (self.workspaces | self.lessons).values():
            workspace.cache.clear()

    def drop_jobs(self) -> None:
        """The results of her own runs stay, unless a refresh has taken them over."""
        for name, (job, _) in list(self.jobs.items()):
            if job.is_running or self.is_replaced:
                job.leave(self)
                self.jobs.pop(name, None)
                self.lost_runs.add(name)

    def own_runs(self) -> list[str]:
        """The names of those that are going on or have a result."""
        return [name for name, (job, _) in self.jobs.items() if not (job.cancelled or job.problem)]

    def remember(self, *keys: str) -> None:
        """Call it after the widgets of these keys. A refresh then gives them the same values."""
        self.lasting |= {key: st.session_state[key] for key in keys if key in st.session_state}

    def upload_bytes(self) -> int:
        uploads = [work for key, work in list(self.workspaces.items()) if key not in BUILT_IN]
        return sum(2 * work.dataset.X.nbytes for work in uploads)  # the table and its features

    def go_on_from(self, session: object) -> None:
        """From the session that this tab had before a refresh."""
        earlier = presence.find(session)
        if isinstance(earlier, Visitor) and earlier is not self:
            for name, entry in list(earlier.jobs.items()):
                if name not in self.jobs:
                    entry[0].join(self)
                    self.jobs[name] = entry
            self.lost_runs |= earlier.lost_runs - self.jobs.keys()
            st.session_state.update({key: copy(value) for key, value in earlier.lasting.items()})
            self.lasting = {key: st.session_state[key] for key in earlier.lasting}
            earlier.is_replaced = True

    def _own_title(self, dataset: Dataset) -> str:
        taken = {*self.titles.values(), *(entry.title for entry in BUILT_IN.values())}
        title, number = dataset.table.title, 1
        while title in taken:
            number += 1
            title = f"{dataset.table.title} ({number}: {count(len(dataset), 'row')})"
        return title

    def take_over(self, workspace: Workspace) -> None:
        """Open work from a file or a link. Undo leads back to the work that was there."""
        earlier = self.workspaces.get(workspace.dataset.key)
        take_over(workspace, earlier or self.with_stored_work(Workspace(workspace.dataset.whole)))
        self.switch_to(workspace)

    def do(self, command: Command) -> list[str] | None:
        """Apply it to the open work, and give its notes. None if she is to be asked first."""
        with TURNS.take(), self.lock:
            try:
                return self.workspace.apply(command, ask_first=True)
            except ConsentError as asked:
                self.unagreed = self.workspace.state, asked.with_traceback(None)
                return None

    def configure(self, **settings: Any) -> None:
        self.do(Configure(settings))

    def attempt(self, action: Callable[[], object], place: str = "") -> None:
        """For callbacks: a refusal is kept for `show_problem` at that place, until the run ends."""
        with self.lock:
            try:
                action()
            except InputError as error:
                self._problems[place] = with_way_out(error)

    def show_problem(self, place: str = "") -> None:
        if problem := self._problems.pop(place, None):
            st.error(plain(problem))

    def end_run(self) -> None:
        """A message is about the last action, and must not turn up later on another page."""
        self.toasts += self._problems.values()
        self._problems.clear()
        self.board.notice = "", ""

    def analyse(self) -> Analysis:
        with self.lock:
            return self.workspace.analyse()


def current() -> Visitor:
    if "visitor" not in st.session_state:
        presence.arrive(new := Visitor())
        st.session_state.visitor = new
    visitor: Visitor = st.session_state.visitor
    return visitor
