"""The board of one browser tab: what is open on it, and how far its events have been applied."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from linklab.board.row_table import Query
from linklab.board.updates import tag_of
from linklab.data.dataset import Dataset
from linklab.results.advise.proposals import Proposal
from linklab.results.describe.thumbnails import Enlarged
from linklab.workspace.commands.conflicts import Conflict
from linklab.workspace.commands.inside import Inside
from linklab.workspace.nesting import members_of
from linklab.workspace.state import State
from linklab.workspace.workspace import Workspace

Event = Mapping[str, Any]


class Refused(NamedTuple):
    """Answers that could not be added, with the work and the state that they contradict."""

    key: str
    state: State
    conflict: Conflict
    is_latest: bool = True
    """False once a later answer has been added."""


@dataclass
class Board:
    """None of this is part of the work."""

    session: str = field(default_factory=lambda: secrets.token_hex(8))
    """Events must name it. After a restart, the browser repeats some that were long since applied."""
    last_event: tuple[str, int] = ("", 0)
    """The browser's name for itself, and the event's number."""
    waiting_events: list[Event] = field(default_factory=list)
    """Those about data that is not open."""
    notice: tuple[str, str] = ("", "")
    """The key of the data that it is about, and the words."""

    asking: str | None = None
    """The kind of question: pairs, groups, page or check."""
    page_of: int | None = None
    """The style of the cluster whose pages she chose to check."""
    page_rows: list[int] = field(default_factory=list)
    """Those of the page on show."""
    inside: tuple[str, str] | None = None
    """The key of the data, and the group whose parts are open."""
    condition: str | None = None
    """As far as it has been written, while a new group is being made."""
    request: str | None = None
    """Something that only the app can do: "offers", "model", "search model" or "data"."""
    query: Query | None = None
    """Of the table of rows, if that is open."""
    coherence_around: list[object] | None = None
    """While the scores are unfolded: the pair that is selected in the list, or an empty list."""
    proposal: Proposal | None = None
    compared: State | None = None
    """The state in which she asked for the clusters without her answers."""
    refused: Refused | None = None
    unfitting: State | None = None
    """The state in which the method last refused a step."""
    found: tuple[str, list[int]] | None = None
    """Rows for the browser to select, under a tag so that it does so once."""
    enlarged: Enlarged | None = None
    """The picture that the last event asked for."""
    last_explained: int = 0
    """The number of the last question about why a row is in its cluster."""

    def conflict_in(self, workspace: Workspace) -> Conflict | None:
        """It lapses when the workspace leaves the state that it arose in."""
        refused = self.refused
        if refused and refused.key == workspace.dataset.key and refused.state == workspace.state:
            return refused.conflict
        return None

    def proposal_for(self, state: State) -> Proposal | None:
        return self.proposal if self.proposal and self.proposal.base == state else None

    def shows_unguided(self, state: State) -> bool:
        """It lapses with her next step, whose effect she must see."""
        return self.compared == state and not self.proposal_for(state)

    def open_group(self, workspace: Workspace) -> str | None:
        """It lapses when the group has no parts any more."""
        key, name = self.inside or ("", "")
        if key != workspace.dataset.key:
            return None
        if not workspace.state.nested_in(name) or len(members_of(workspace.analyse(), name)) < 2:
            self.inside = None
            return None
        return name

    def viewed(self, workspace: Workspace) -> Workspace:
        """The work itself, or the inside of the group that is open."""
        name = self.open_group(workspace)
        return Inside(workspace, name) if name else workspace

    def turn_to_other_data(self) -> None:
        """The question card and the table stay open."""
        self.query = self.query and Query()
        self.proposal = self.refused = self.found = self.enlarged = self.compared = None
        self.inside = self.page_of = self.condition = None
        self.page_rows = []


def rows_tag(dataset: Dataset) -> str:
    """Names the data and which of its rows take part, since events give rows by position."""
    return f"{dataset.key}|{tag_of(dataset.schema.left_out)}" if dataset.part_of else dataset.key
