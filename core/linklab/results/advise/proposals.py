"""Edits that are shown before they are made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from linklab.results.describe.keywords import keywords, suggested_name
from linklab.results.describe.profiles import part_traits, telling_columns
from linklab.wording import count
from linklab.workspace.edits.regrouping import state_after_move, state_after_split
from linklab.workspace.state import State
from linklab.workspace.workspace import Workspace

TRAITS_OF_A_PART = 2


@dataclass(frozen=True)
class Proposal:
    base: State
    """It lapses when the workspace leaves this state."""
    title: str
    options: dict[str, State]
    details: list[str] = field(default_factory=list)
    drawn: State | None = None
    """To be drawn meanwhile."""
    ringed: list[int] = field(default_factory=list)


def split_proposal(workspace: Workspace, number: int, n_parts: int) -> Proposal:
    analysis, state = workspace.analyse(), state_after_split(workspace, number, n_parts)
    cluster = analysis.cluster_numbered(number)
    after, whole = replace(analysis, state=state), np.flatnonzero(analysis.labels == cluster)
    columns = telling_columns(analysis.dataset, after.labels)
    words, details = keywords(analysis, after.labels), []
    for h in np.unique(after.labels[whole]):
        part = np.flatnonzero(after.labels == h)
        traits = part_traits(columns, part, whole, "in the cluster")[:TRAITS_OF_A_PART]
        if words[h]:
            traits.append(suggested_name(words[h]))
        details.append("; ".join([f"{after.cluster_names[h]}: {count(len(part), 'row')}", *traits]))
    title = f"Split {analysis.cluster_names[cluster]} like this?"
    return Proposal(workspace.state, title, {"Split": state}, details, drawn=state)


def move_proposal(workspace: Workspace, rows: Sequence[int], number: int) -> Proposal:
    alone = state_after_move(workspace, rows, number, similar=False)
    together = state_after_move(workspace, rows, number, similar=True)
    analysis = workspace.analyse()
    members = []
    for state in alone, together:
        labels = replace(analysis, state=state).labels
        members.append(labels == labels[rows[0]])
    similar = np.flatnonzero(members[1] & ~members[0]).tolist()
    these = "this row" if len(rows) == 1 else f"these {len(rows):,} rows"
    return Proposal(
        workspace.state,
        f"Move to {analysis.cluster_names[analysis.cluster_numbered(number)]}:",
        {f"Only {these}": alone, f"Similar rows too ({len(similar):,})": together},
        ringed=similar,
    )
