"""Going on with earlier work on another table. A lock keeps its members, and takes in new rows like them."""

from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.caching import cached_property
from linklab.data import vectors
from linklab.data.dataset import Dataset
from linklab.data.left_out import kept_rows
from linklab.guidance.per_row import PerRow
from linklab.wording import count
from linklab.workspace.applying.applier import Applied, Applier
from linklab.workspace.applying.classifier import Classifier
from linklab.workspace.commands.leaving_out import for_its_roles
from linklab.workspace.shown import Shown
from linklab.workspace.storage.carrying import Earlier
from linklab.workspace.workspace import Change, Command, Workspace

# Earlier releases stored the IDs of few rows outside a lock.
FEWEST_OUTSIDERS = 50


@dataclass(frozen=True)
class CarryOver(Command):
    earlier: Earlier
    dataset: Dataset
    """The new table."""
    source: Workspace | None = None
    """The earlier work with its data, which the browser does not keep."""

    @cached_property
    def applied(self) -> Applied | None:
        """What applying the earlier work gives, unless that would have to wait for a pretrained model."""
        source, table = self.source, self.dataset.whole.table
        if source is None or not self.earlier.by_id:
            return None
        if source.dataset.awaited or vectors.missing(table, source.state.schema):
            return None
        return Applier.of(source)(table)

    def change(self, workspace: Workspace) -> Change:
        state, shown = self.earlier.state, None
        assert state is not None
        dataset, guidance = self.dataset.with_schema(state.schema), state.guidance
        locks = {group.name: group.lock for group in guidance.groups if group.lock}
        lock_of = np.full(len(dataset.whole), -1)
        for index, lock in enumerate(locks.values()):
            lock_of[lock.values() > 0] = index
        is_new = ~np.isin(np.arange(len(lock_of)), self.earlier.known)

        if self.applied:
            applied = self.applied.clusters
            verdicts = [list(locks).index(name) if name in locks else -1 for name in applied.names]
            lock_of[is_new] = np.array([*verdicts, -1])[applied.labels[is_new]]
        elif locks and is_new.any():
            lock_of[is_new] = _like_the_known(dataset.whole, lock_of, ~is_new)[is_new]

        notes = ["Your work was carried over."]
        for index, group in enumerate(group for group in guidance.groups if group.lock):
            guidance = guidance.with_group(replace(group, lock=PerRow.of(lock_of == index)))
            n_joined = count(int(np.count_nonzero(lock_of[is_new] == index)), "new row")
            notes.append(f"“{group.name}” is still locked, and took in {n_joined}.")
        if self.earlier.lost:
            notes.append(f"Left behind, for lack of a row: {self.earlier.lost_in_words}.")
        state = for_its_roles(replace(state, guidance=guidance), dataset)
        if self.applied:  # the clusters keep last month's numbers and colours
            kept = kept_rows(state.schema, len(lock_of))
            shown = Shown(replace(self.applied.clusters, labels=self.applied.clusters.labels[kept]))
        return Change(state, tuple(notes), shown=shown, is_from_elsewhere=True)


def _like_the_known(dataset: Dataset, lock_of: Ints, is_known: Bools) -> Ints:
    """Apply's classifier, learning from the rows that are in both tables."""
    if np.count_nonzero(is_known & (lock_of < 0)) < FEWEST_OUTSIDERS:
        is_known = np.ones_like(is_known)  # most of the others are outsiders too
    Z = dataset.features("blocks" if dataset.table.pictures is None else "none")
    used, codes = np.unique(lock_of[is_known], return_inverse=True)
    return np.asarray(used[Classifier.fit(Z[is_known], codes)(Z).shares.argmax(axis=1)])
