"""The board of one browser tab: what is open on it, and how far its events have been applied."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from linklab.board.row_table import Query
from linklab.results.advise.proposals import Proposal
from linklab.results.describe.thumbnails import Enlarged
from linklab.workspace.edits.conflicts import Conflict
from linklab.workspace.state import State
from linklab.workspace.workspace import Workspace

Event = Mapping[str, Any]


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
    """The kind of question: pairs, groups or check."""
    query: Query | None = None
    """Of the table of rows, if that is open."""
    proposal: Proposal | None = None
    refused: tuple[State, Conflict] | None = None
    """Answers that could not be added, with the state that they contradict."""
    found: tuple[str, list[int]] | None = None
    """Rows for the browser to select, under a tag so that it does so once."""
    enlarged: Enlarged | None = None
    """The picture that the last event asked for."""

    def conflict_in(self, workspace: Workspace) -> Conflict | None:
        """It lapses when the workspace leaves the state that it arose in."""
        if self.refused and self.refused[0] is workspace.state:
            return self.refused[1]
        return None

    def proposal_for(self, state: State) -> Proposal | None:
        return self.proposal if self.proposal and self.proposal.base is state else None

    def turn_to_other_data(self) -> None:
        """The question card and the table stay open."""
        self.query = self.query and Query()
        self.proposal = self.refused = self.found = self.enlarged = None
