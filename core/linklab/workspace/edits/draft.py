"""The clusters and groups while an edit is being made, and the state that it ends in."""

from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase

import numpy as np

from linklab.arrays import Ints, cheapest, squared_distances
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.contradictions import contradiction
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.guidance.settling import holds
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.edited import keeping
from linklab.workspace.fitting.stated import without_misfits
from linklab.workspace.state import Accepted, State

# A cluster's extent is stood for by up to this many rows, found in a sample of it.
SPREAD_ROWS = 8
SAMPLE_ROWS = 1000


class Draft:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.labels = analysis.labels.copy()
        self.names = list(analysis.clusters.names)
        self.guidance, self.nested = analysis.guidance, analysis.state.nested

    def rows_of(self, cluster: int) -> Ints:
        return np.flatnonzero(self.labels == cluster)

    def group_at(self, cluster: int) -> Group:
        """An unnamed cluster becomes a group here."""
        if self.names[cluster] == NONE_OF_THESE:
            raise InputError(
                f"“{NONE_OF_THESE}” only holds what fits no group. To make a group of some of its rows, "
                "put them in one."
            )
        if self.names[cluster] is None:
            self.put(cluster, Group(self.unused_name(), typical=(self.typical_rows(cluster, 1),)))
        group = self.guidance.group(self.names[cluster] or "")
        assert group is not None
        return group

    def unlocked_group_at(self, cluster: int) -> Group:
        """One whose rows may be parted or joined to others."""
        group = self.group_at(cluster)
        if self.analysis.state.nested_in(group.name):
            raise InputError(f"“{group.name}” has parts inside it. Remove those first.")
        if group.lock:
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

    def unused_name(self, stem: str | None = None) -> str:
        """Letters come first, since a number would be taken for the cluster's."""
        endings = count(2) if stem else chain(ascii_uppercase, count(27))
        names = (f"{stem or 'Group'} {ending}" for ending in endings)
        return next(name for name in names if not self.guidance.group(name))

    def typical_rows(self, cluster: int, most: int = SPREAD_ROWS) -> tuple[int, ...]:
        """The rows nearest to the centres of a k-means of the cluster."""
        from scipy.cluster.vq import kmeans

        rows = self.rows_of(cluster)
        free = np.setdiff1d(rows, list(self.guidance.answered_rows))
        rows = np.random.default_rng(0).permutation(free if len(free) else rows)[:SAMPLE_ROWS]
        points = self.analysis.X[rows] - self.analysis.X[rows[0]]
        centres = kmeans(points, min(most, 1 + len(rows) // 5), iter=1, rng=0)[0]
        return tuple(np.unique(rows[cheapest(squared_distances(centres, points))]).tolist())

    def renew_typical_rows(self) -> None:
        """One that has left its cluster would draw its group after it."""
        for cluster, name in enumerate(self.names):
            group = self.guidance.group(name or "")
            if not (group and (self.labels == cluster).any()) or group.where:
                continue
            if any((self.labels[list(part)] != cluster).any() for part in group.typical):
                most = 1 if group.is_only_a_name else SPREAD_ROWS
                self.put(cluster, replace(group, typical=(self.typical_rows(cluster, most),)))

    def state(self) -> State:
        if contradiction(self.guidance, len(self.labels)):
            raise InputError("That would contradict your pairs. Delete the ones in the way first.")
        self._keep_pairs()
        for cluster, name in enumerate(self.names):
            if name is None or name == NONE_OF_THESE:
                continue
            if not (self.labels == cluster).any():
                if not ((group := self.guidance.group(name)) and group.is_defined):
                    self.put(cluster, None)
            elif not self.guidance.group(name):  # its examples have gone, but not all of its rows
                self.put(cluster, Group(name, typical=(self.typical_rows(cluster, 1),)))
        guidance = self.guidance.with_groups(self.guidance.groups)
        clusters = Clusters(self.labels, tuple(self.names)).tidied()
        state = self.analysis.state
        settings = state.settings
        if settings.k != "auto":
            settings = replace(
                settings, k=settings.k + clusters.n_real - self.analysis.clusters.n_real
            )
        labels, names = clusters.packed(guidance.groups), tuple(g.name for g in guidance.groups)
        is_chosen = bool(state.accepted and state.accepted.is_chosen)
        fitting = without_misfits(clusters, guidance, self.analysis.X).packed(guidance.groups)
        accepted = Accepted(fitting, names, is_chosen) if names or is_chosen else None
        return replace(
            state,
            settings=settings,
            guidance=guidance,
            edited_labels=labels,
            accepted=accepted,
            nested=self.nested,
        )

    def _keep_pairs(self) -> None:
        """An edit breaks no pair that held, and mends those that the method would now keep."""
        analysis, pairs = self.analysis, self.guidance.stacked
        kept = holds(analysis.labels, *pairs) | analysis.is_bound_by_pairs
        if not (n_broken := np.count_nonzero(kept & ~holds(self.labels, *pairs))):
            return
        drafted, may_add = Clusters(self.labels, tuple(self.names)), analysis.settings.k == "auto"
        mended = keeping(drafted, self.guidance, kept, analysis.space, may_add)
        if np.count_nonzero(kept & ~holds(mended.labels, *pairs)) < n_broken:
            self.labels, self.names = mended.labels, list(mended.names)
