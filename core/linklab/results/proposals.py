"""Edits that are shown before they are made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from linklab.results.keywords import keywords, suggested_name
from linklab.results.profiles import part_traits, telling_columns
from linklab.wording import count
from linklab.workspace.cluster_edits import split
from linklab.workspace.editing import Workspace
from linklab.workspace.state import State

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


def split_proposal(workspace: Workspace, cluster: int, n_parts: int) -> Proposal:
    analysis = workspace.analyse()
    state = split(analysis, cluster, n_parts)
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


def move_proposal(workspace: Workspace, rows: Sequence[int], cluster: int) -> Proposal | None:
    """None if the move contradicts earlier answers, which the workspace then explains."""
    alone = workspace.moves(rows, cluster, alone=True)
    together = alone and workspace.moves(rows, cluster, alone=False)
    if not (alone and together):
        return None
    analysis = workspace.analyse()
    members = []
    for state in alone, together:
        labels = replace(analysis, state=state).labels
        members.append(labels == labels[rows[0]])
    similar = np.flatnonzero(members[1] & ~members[0]).tolist()
    these = "this row" if len(rows) == 1 else f"these {len(rows):,} rows"
    return Proposal(
        workspace.state,
        f"Move to {analysis.cluster_names[cluster]}:",
        {f"Only {these}": alone, f"Similar rows too ({len(similar):,})": together},
        ringed=similar,
    )
