"""Editing the clusters on show. A cluster goes by the number that people see."""

from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.errors import InputError
from linklab.guidance.groups import Definition, Group
from linklab.guidance.pairset import must_link_groups
from linklab.guidance.per_row import PerRow
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.draft import Draft, unused_name
from linklab.workspace.journal import Call, Calls
from linklab.workspace.workspace import Change, Command, Workspace


@dataclass(frozen=True)
class Rename(Command):
    """No name takes the name away, if that is all that the group is."""

    number: int
    name: str

    def change(self, workspace: Workspace) -> Change:
        draft = Draft(workspace)
        cluster = draft.analysis.cluster_numbered(self.number)
        if not self.name.strip() and draft.names[cluster] is None:
            return Change(workspace.state)
        group = draft.group_at(cluster)
        is_only_a_name = group == Group(group.name, origin="named", is_typed=group.is_typed)
        if not self.name.strip() and is_only_a_name and not workspace.state.nested_in(group.name):
            draft.put(cluster, None)
            return Change(draft.state())
        name = Definition.of(self.name).name
        if draft.guidance.group(name) not in (None, group):
            raise InputError(f"There is already a group “{name}”. To join the two, merge them.")
        draft.put(cluster, replace(group, name=name, is_typed=True))
        return Change(draft.state())

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("rename", (self.number, self.name))]


@dataclass(frozen=True)
class Lock(Command):
    number: int
    on: bool = True

    def change(self, workspace: Workspace) -> Change:
        draft, dataset = Draft(workspace), workspace.dataset
        group = draft.group_at(cluster := draft.analysis.cluster_numbered(self.number))
        if group.is_closed == self.on:
            return Change(workspace.state)
        is_member = np.zeros(len(dataset.whole), dtype=bool)
        is_member[dataset.positions] = draft.labels == cluster
        has_only_placed_rows = not group.examples and len(group.placed) == is_member.sum()
        origin = group.origin if has_only_placed_rows else "shaped"
        lock = PerRow.of(is_member) if self.on else None
        draft.put(cluster, replace(group, lock=lock, where=None, origin=origin))
        gone = (
            f"“{group.name}” keeps its rows for now, but its condition, {group.where}, is gone. "
            "Later answers and settings can move them, and new rows join it by likeness."
        )
        return Change(draft.state(), (gone,) if group.where else ())

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("lock" if self.on else "unlock", (self.number,))]


@dataclass(frozen=True)
class Merge(Command):
    """The result has the number of `into`. Cannot-links between the two are taken back."""

    number: int
    into: int

    def change(self, workspace: Workspace) -> Change:
        draft = Draft(workspace)
        cluster, into = map(draft.analysis.cluster_numbered, (self.number, self.into))
        if cluster == into:
            raise InputError("Choose two different clusters to merge.")
        was_named = {h: draft.names[h] is not None for h in (into, cluster)}
        groups = {h: draft.unlocked_group_at(h) for h in was_named}
        kept, other = (
            groups[h]
            for h in sorted(groups, key=lambda h: (not groups[h].is_typed, not was_named[h]))
        )
        draft.labels[draft.labels == cluster] = into
        outsiders = dict.fromkeys(kept.outsiders + other.outsiders)
        merged = replace(
            kept,
            examples=kept.examples + other.examples,
            placed=kept.placed + other.placed,
            outsiders=tuple(row for row in outsiders if draft.labels[row] != into),
            origin="shaped",
        )
        draft.put(cluster, None)
        draft.put(into, merged)

        labels = draft.analysis.labels
        between = [
            pair
            for pair in draft.guidance.pairs
            if pair.kind == "cannot" and {labels[pair.a], labels[pair.b]} == {cluster, into}
        ]
        draft.guidance = draft.guidance.with_answers(remove=between)
        note = f"Merging took back {count(len(between), 'pair')} that kept the two apart."
        return Change(draft.state(), (note,) if between else ())

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("merge", (self.number,), {"into": self.into})]


@dataclass(frozen=True)
class Split(Command):
    """By clustering its rows alone, keeping must-links. The part with most examples keeps the name."""

    number: int
    n_parts: int

    def change(self, workspace: Workspace) -> Change:
        draft = Draft(workspace)
        cluster = draft.analysis.cluster_numbered(self.number)
        stem, group = draft.names[cluster], draft.unlocked_group_at(cluster)
        rows = np.flatnonzero(draft.labels == cluster)
        parts = _parts_of(draft.analysis, rows, self.n_parts)
        n_given = np.bincount(parts, np.isin(rows, group.given))
        for rank, part in enumerate(np.lexsort((-np.bincount(parts), -n_given))):
            members = rows[parts == part]
            own = replace(group.without(set(rows[parts != part].tolist())), origin="shaped")
            if rank:
                own = replace(
                    own, name=unused_name(draft.guidance, stem), about=None, is_typed=False
                )
            draft.labels[members] = h = draft.new_cluster() if rank else cluster
            draft.put(h, own)
        return Change(draft.state())

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("split", (self.number, self.n_parts))]


@dataclass(frozen=True)
class RemoveGroup(Command):
    name: str

    def change(self, workspace: Workspace) -> Change:
        guidance = workspace.guidance
        if (group := guidance.group(self.name)) is None:
            raise InputError(f"There is no group “{self.name}”.")
        belongings = {
            f"its {count(len(group.given), 'example')}": group.given,
            "its lock": group.lock,
            f"its condition ({group.where})": group.where,
            "its description": group.about,
            "its parts and all that you said inside it": workspace.state.nested_in(group.name),
        }
        gone = listed([words for words, has in belongings.items() if has])
        note = f"Deleted “{group.name}”{f', with {gone}' if gone else ''}. Undo brings it back."
        others = (each for each in guidance.groups if each is not group)
        return workspace.changed(note, guidance=guidance.with_groups(others))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("remove_group", (self.name,))]


def _parts_of(analysis: Analysis, rows: Ints, n_parts: int) -> Ints:
    units = analysis.dataset.units
    units = np.arange(len(analysis.labels)) if units is None else units
    chain_of = must_link_groups(len(units), units[analysis.guidance.links[0]])[units[rows]]
    _, heads, chain = np.unique(chain_of, return_index=True, return_inverse=True)
    points = analysis.space[rows]
    if n_parts < 2 or len(np.unique(points[heads], axis=0)) < n_parts:
        raise InputError(f"This cluster has too few different rows for {n_parts} parts.")
    must = [(head, index) for index, head in enumerate(heads[chain].tolist()) if head != index]
    return _clustered(analysis, points, must, n_parts)


def _clustered(analysis: Analysis, points: Floats, must: list[tuple[int, int]], k: int) -> Ints:
    seed = analysis.settings.seed
    if analysis.method.knows_groups:  # k-means would cut along any yes/no column
        from linklab.auto.automatic import Automatic

        auto = Automatic(k, column_groups=analysis.dataset.column_groups, random_state=seed)
        return auto.fit(points, must_link=must, confirmed=must).labels_
    from linklab.cluster.cop import COPKMeans

    return COPKMeans(k, n_init=5, random_state=seed).fit(points, must_link=must).labels_
