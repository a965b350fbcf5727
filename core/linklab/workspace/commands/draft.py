"""The clusters and groups while an edit is being made, and the state that it ends in."""

from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase

import numpy as np

from linklab.errors import InputError
from linklab.guidance.answers import Example, as_pair_list
from linklab.guidance.checks import broken_pairs
from linklab.guidance.contradictions import contradiction
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.guidance.guidance import Guidance
from linklab.guidance.settling import holds
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.facts import Proposed
from linklab.workspace.state import Base, State
from linklab.workspace.terms import ONLY_ANSWERS
from linklab.workspace.workspace import Workspace


class Draft:
    def __init__(self, workspace: Workspace) -> None:
        if workspace.terms:
            raise InputError(ONLY_ANSWERS)
        self.analysis = analysis = workspace.analyse()
        self.labels, self.names = analysis.labels.copy(), list(analysis.clusters.names)
        self.guidance, self.nested = analysis.guidance, analysis.state.nested

    def group_at(self, cluster: int) -> Group:
        """An unnamed cluster becomes a group here."""
        if self.names[cluster] == NONE_OF_THESE:
            raise InputError(
                f"“{NONE_OF_THESE}” only holds what fits no group. To make a group of some of its rows, "
                "put them in one."
            )
        if self.names[cluster] is None:
            self.put(cluster, Group(unused_name(self.guidance), origin="named", is_typed=False))
        group = self.guidance.group(self.names[cluster] or "")
        assert group is not None
        return group

    def unlocked_group_at(self, cluster: int) -> Group:
        """One whose rows may be parted or joined to others."""
        group = self.group_at(cluster)
        if self.analysis.state.nested_in(group.name):
            raise InputError(f"“{group.name}” has parts inside it. Remove those first.")
        if group.is_closed:
            raise InputError(f"“{group.name}” is locked. Unlock it first.")
        return group

    def put(self, cluster: int, group: Group | None) -> None:
        """Make this the cluster's group, in the place of any that it had."""
        groups = {each.name: each for each in self.guidance.groups}
        old = self.names[cluster] or ""
        if group:
            groups[old] = group
            self.nested = tuple(
                n._replace(name=group.name) if n.name == old else n for n in self.nested
            )
        else:
            groups.pop(old, None)
        self.names[cluster] = group.name if group else None
        confirmed = tuple(
            Example(each.row, group.name)
            if group and isinstance(each, Example) and each.row in group.given
            else each
            for each in self.guidance.confirmed
        )
        self.guidance = replace(self.guidance, groups=tuple(groups.values()), confirmed=confirmed)

    def new_cluster(self, name: str | None = None) -> int:
        self.names.append(name)
        return len(self.names) - 1

    def state(self) -> State:
        """The clusters are settled and accepted. No pair that held is broken for the edit's sake."""
        analysis, state = self.analysis, self.analysis.state
        if contradiction(self.guidance, len(self.labels)):
            raise InputError("That would contradict your pairs. Delete the ones in the way first.")
        self._mend_groups()
        state = replace(state, guidance=self.guidance.with_groups(self.guidance.groups))
        kept = holds(analysis.labels, *state.guidance.stacked)
        if analysis.method.keeps_pairs and len(self.names) > len(analysis.clusters):
            kept[:] = True  # a further cluster may be all that they lacked
        proposed = Proposed(Clusters(self.labels, tuple(self.names)), lambda: analysis.space, kept)
        edited = replace(analysis, state=state)
        clusters = edited.settled(proposed).numbered(dict(enumerate(analysis.clusters.numbers)))
        settings = state.settings
        if settings.k != "auto":
            k = settings.k + clusters.n_real - analysis.clusters.n_real
            settings = replace(settings, k=max(k, 1))
        base = replace(base_of(edited, clusters), is_accepted=True)
        return replace(state, settings=settings, base=base, nested=self.nested)

    def _mend_groups(self) -> None:
        """One that has lost all its rows goes. One that has only lost its examples stays, as a name."""
        sizes = np.bincount(self.labels, minlength=len(self.names))
        for cluster, name in enumerate(self.names):
            if name is None or name == NONE_OF_THESE:
                continue
            group, old = self.guidance.group(name), self.analysis.guidance.group(name)
            if not sizes[cluster] and not (group and group.is_defined):
                self.put(cluster, None)
            elif sizes[cluster] and old and old.examples and not (group and group.examples):
                group = group or replace(old, examples=(), placed=())
                self.put(cluster, replace(group, origin=group.origin or "named"))


def base_of(analysis: Analysis, clusters: Clusters) -> Base:
    """These clusters, as the current base of that work."""
    (must, cannot), old = analysis.guidance.links, analysis.state.base
    broken_must, broken_cannot = broken_pairs(clusters.labels, must, cannot)
    return Base(
        clusters.packed(analysis.dataset),
        is_accepted=analysis.state.is_accepted,
        is_chosen=old is not None and old.is_chosen,
        overruled=tuple(as_pair_list(must[broken_must], cannot[broken_cannot])),
    )


def unused_name(guidance: Guidance, stem: str | None = None) -> str:
    """Letters come first, since a number would be taken for the cluster's."""
    endings = count(2) if stem else chain(ascii_uppercase, count(27))
    names = (f"{stem or 'Group'} {ending}" for ending in endings)
    return next(name for name in names if not guidance.group(name))
