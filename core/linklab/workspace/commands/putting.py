"""Putting rows in a group, with or without similar ones, and keeping rows out of one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Ints
from linklab.caching import cached_property
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.groups import NONE_OF_THESE, tidy_name
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.conflicts import agreeing_guidance, check_agreement
from linklab.workspace.commands.draft import Draft, unused_name
from linklab.workspace.commands.following import Following, following
from linklab.workspace.journal import Call, Calls, Rows
from linklab.workspace.moves import Moves
from linklab.workspace.state import State
from linklab.workspace.workspace import Change, Command, Workspace


@dataclass(frozen=True)
class Put(Command):
    rows: Sequence[int]
    target: int | str
    """A cluster's number, or a group's name, which may be new."""
    similar: bool | int = True
    """Whether similar rows follow, or how many rows go in all."""

    def change(self, workspace: Workspace) -> Change:
        if self.similar is True and (workspace.terms or means_none(self.target)):
            name = self.target if isinstance(self.target, str) else _name_of(workspace, self.target)
            return Say([Example(row, name) for row in self.rows]).change(workspace)
        move = Move(workspace, self.rows, self.target)
        if isinstance(self.similar, bool):
            return Change(move.state(move.following.n_usual if self.similar else None))
        least = len(move.rows)
        if self.similar != least and not least < self.similar <= least + len(move.following.order):
            raise InputError(
                f"similar counts these rows and those that follow, so it must be from {least:,} to "
                f"{least + len(move.following.order):,}, not {self.similar:,}."
            )
        return Change(move.state(self.similar - least))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        target = None if means_none(self.target) else self.target
        keywords = {} if self.similar is True else {"similar": self.similar}
        return [Call("put", (Rows.of(before.dataset, self.rows), target), keywords)]


@dataclass(frozen=True)
class KeepOut(Command):
    """“Not in this group.” The rows go where they fit next best, and no other row moves for it."""

    rows: Sequence[int]
    name: str

    def change(self, workspace: Workspace) -> Change:
        draft = Draft(workspace)
        if (group := draft.guidance.group(self.name)) is None or group.is_none:
            raise InputError(f"There is no group “{self.name}”. Give the cluster a name first.")
        if group.lock:
            raise InputError(f"That would change “{group.name}”, which is locked. Unlock it first.")
        outsiders = tuple(dict.fromkeys([*group.outsiders, *self.rows]))
        changed = replace(group.without(self.rows), outsiders=outsiders)
        if group.examples:  # it must outlast them
            changed = replace(changed, origin=group.origin or "named")
        draft.guidance = draft.guidance.with_group(changed)
        if not draft.guidance.group(group.name):
            return workspace.changed(guidance=draft.guidance)
        check_agreement(workspace, draft.guidance, "Delete the pair first.")
        state = draft.state()
        # Inside the group, the rows would otherwise just vanish.
        moves = Moves.between(draft.analysis, replace(draft.analysis, state=state).clusters)
        return Change(state, (f"That moved {moves}.",) if moves else ())

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("not_in", (Rows.of(before.dataset, self.rows), self.name))]


class Move:
    """Rows that are to go to a cluster or a group, with any number of followers."""

    def __init__(self, workspace: Workspace, rows: Sequence[int], target: int | str) -> None:
        self._workspace, self.target, self.rows = workspace, target, list(dict.fromkeys(rows))
        draft, cluster, self.name = self._draft()
        self.cluster = cluster if cluster < len(draft.analysis.clusters) else None
        """Its label now, unless the group is new."""
        agreeing_guidance(workspace, [Example(row, self.name) for row in self.rows])

    @cached_property
    def following(self) -> Following:
        analysis = self._workspace.analyse()
        if self.cluster is None or self.name == NONE_OF_THESE:
            return following(analysis, self.rows, self.name, None, None)
        # Those that would follow if the rows were answers, given after she had accepted the clusters.
        base = self._draft()[0].state().base
        answered = replace(self._moved(np.empty(0, dtype=np.int64)), base=base).moved_on(anew=False)
        return following(analysis, self.rows, self.name, self.cluster, answered)

    def state(self, n_followers: int | None) -> State:
        """With None, the rows go alone and are no examples."""
        if n_followers is None:
            return self._moved(None)
        return self._moved(self.following.order[:n_followers] if n_followers else np.empty(0, int))

    def _draft(self) -> tuple[Draft, int, str]:
        draft, target = Draft(self._workspace), self.target
        if isinstance(target, int) and target:
            cluster = draft.analysis.cluster_numbered(target)
            return draft, cluster, draft.group_at(cluster).name
        name = tidy_name(target) if isinstance(target, str) else NONE_OF_THESE
        name = known.name if (known := draft.guidance.group(name)) else name
        return (
            draft,
            draft.names.index(name) if name in draft.names else draft.new_cluster(name),
            name,
        )

    def _moved(self, followers: Ints | None) -> State:
        draft, cluster, name = self._draft()
        draft.guidance = draft.guidance.with_answers(Example(row, name) for row in self.rows)
        group = draft.guidance.group(name)
        assert group is not None
        draft.labels[self.rows] = cluster
        if followers is None:
            group = group.without(set(self.rows))
            draft.put(cluster, replace(group, placed=(*group.placed, *self.rows)))
        elif len(followers):
            draft.labels[followers] = cluster
            draft.put(cluster, group if group.is_none else replace(group, origin="shaped"))
        return draft.state()


def means_none(target: int | str) -> bool:
    return target == 0 if isinstance(target, int) else tidy_name(target) == NONE_OF_THESE


def _name_of(workspace: Workspace, number: int) -> str:
    """In an assignment, a cluster without a name gets one by its examples alone."""
    if not number:
        return NONE_OF_THESE
    analysis = workspace.analyse()
    name = analysis.clusters.names[analysis.cluster_numbered(number)]
    return name or unused_name(workspace.guidance)
