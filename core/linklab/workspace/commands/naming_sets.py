"""Making groups of the sets of rows that her must-links join."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.groups import Definition
from linklab.guidance.linked_sets import LinkedSets
from linklab.guidance.pairset import must_link_groups
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.answering import Say
from linklab.workspace.fitting.cache import Key
from linklab.workspace.journal import Call, Calls
from linklab.workspace.workspace import Change, Command, Workspace

# Two rows are only a pair.
FEWEST_ROWS = 3
SETS = Key[list[list[int]]]()


@dataclass(frozen=True)
class NameSets(Command):
    """Each set's rows become the examples of a new group. The pairs stay."""

    rows: Sequence[int]
    """One of each set."""
    names: Sequence[str]
    """A blank one leaves its set as it is."""

    def change(self, workspace: Workspace) -> Change:
        if len(self.names) != len(self.rows):
            raise InputError(f"Give a name for each set: {len(self.rows)}, not {len(self.names)}.")
        guidance = workspace.guidance
        set_of = must_link_groups(len(workspace.dataset), guidance.links[0])
        examples: list[Example] = []
        taken: set[str] = set()
        for row, typed in zip(self.rows, self.names, strict=True):
            if not typed.strip():
                continue
            name = Definition.of(typed).name
            if group := guidance.group(name):
                raise InputError(f"There is already a group “{group.name}”. Choose another name.")
            if name.casefold() in taken:
                raise InputError(f"These sets differ, so only one can be called “{name}”.")
            taken.add(name.casefold())
            examples += [Example(r, name) for r in np.flatnonzero(set_of == set_of[row]).tolist()]
        if not examples:
            raise InputError("Name at least one set.")
        return Say(examples).change(workspace)

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("name_sets", ([name.strip() or None for name in self.names],))]


def sets_to_name(analysis: Analysis) -> list[list[int]]:
    """Those that look like groups and are in none, in the order of their clusters."""
    if analysis.refusal or len(analysis.guidance.pairs) < FEWEST_ROWS:
        return []
    return analysis.cache.recall(SETS, analysis.key, lambda: _distinct_sets(analysis))


def _distinct_sets(analysis: Analysis) -> list[list[int]]:
    (pairs, same), labels = analysis.guidance.stacked, analysis.labels
    is_named = np.array([name is not None for name in analysis.clusters.names])
    # The named clusters count as one, so that a last set can be told from them by any cannot-link.
    in_groups = np.unique(pairs[is_named[labels[pairs]]])
    groups = [in_groups] if len(in_groups) else []
    # Without k, since a set is to hold only rows that she linked, and none that are there by elimination.
    sets = LinkedSets(groups, pairs, same, None)
    found = [sets.rows[key] for key in sets.distinct[len(groups) :]]
    found = [rows for rows in found if len(rows) >= FEWEST_ROWS]
    if len(found) + len(groups) < 2:
        return []
    return sorted(found, key=lambda rows: labels[rows[0]])
