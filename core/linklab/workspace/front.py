"""A Python caller's handle on a workspace: steps that are all or nothing, and her names for things."""

import copy
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from linklab.data.row_labels import RowLabels
from linklab.errors import ContradictionError, InputError
from linklab.guidance.answers import Pair
from linklab.guidance.groups import NONE_OF_THESE, tidy_name
from linklab.guidance.pairset import Kind
from linklab.wording import listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits import answering
from linklab.workspace.edits.configuring import run_models
from linklab.workspace.edits.conflicts import ConflictError, among_pairs, explained
from linklab.workspace.edits.inside import opened, working_inside
from linklab.workspace.workspace import Workspace

ClusterLike = int | str


@dataclass
class Held:
    """Shared by a handle on all the work, and by those on the insides of its groups."""

    workspace: Workspace
    watchers: list[Callable[[], None]] = field(default_factory=list)
    """Called after each step."""
    lock: Any = field(default_factory=threading.RLock)
    """A notebook may handle a click while a cell is running."""

    def __getstate__(self) -> Workspace:
        return self.workspace

    def __setstate__(self, workspace: Workspace) -> None:
        vars(self).update(vars(Held(workspace)))


class Front:
    _group: str | None = None
    """The group that it is inside."""
    _stepping: Workspace | None = None

    @property
    def workspace(self) -> Workspace:
        """For LinkLab's own fronts, like `analysis`."""
        whole = self._held.workspace
        return whole if self._group is None else self._stepping or opened(whole, self._group)

    def analysis(self) -> Analysis:
        """Later clusters are numbered like these."""
        with self._held.lock:
            workspace = self.workspace
            analysis = workspace.analyse()
            workspace.mark_shown(analysis)
        return analysis

    def _open(self, workspace: Workspace) -> None:
        run_models(workspace)
        self._held = Held(workspace)
        self.import_notes: list[str] = []

    @property
    def _labels(self) -> RowLabels:
        return RowLabels(self.workspace.dataset)

    def _whole(self, doing: str) -> Workspace:
        if self._group is not None:
            raise InputError(f"{doing} is for all the work, and not for the inside of a group.")
        return self._held.workspace

    def _changed(self) -> None:
        for watcher in self._held.watchers:
            watcher()

    @contextmanager
    def _step(self) -> Iterator[Workspace]:
        with self._held.lock, self._on_a_copy() as workspace:
            yield workspace
        self._changed()

    @contextmanager
    def _on_a_copy(self) -> Iterator[Workspace]:
        """The step is made on a copy, which is kept only if the method can follow it."""
        # Seen before each step, so that the numbers do not depend on whether anyone looked.
        was_failing = self.analysis().failure is not None
        before = self._held.workspace
        self._held.workspace = whole = copy.copy(before)
        try:
            with working_inside(whole, self._group) if self._group else nullcontext(whole) as own:
                self._stepping = own
                try:
                    yield own
                except ConflictError as error:
                    raise self._contradiction(error) from None
                if not was_failing and (failure := self._failure()):
                    raise failure
                self.analysis()
        except BaseException:
            self._held.workspace = before
            raise
        finally:
            self._stepping = None

    def _failure(self) -> InputError | None:
        analysis = self.workspace.analyse()
        if analysis.infeasible and analysis.failure:
            cause = analysis.infeasible.cause(self._labels.name)
            return InputError(cause, remedies=analysis.failure.remedies)
        return analysis.failure

    def _contradiction(self, error: ConflictError) -> InputError:
        """With the rows as labels."""
        chain, labels = error.conflict.chain, self._labels.labels
        if found := among_pairs(chain):
            (a, b), links = labels(found.cannot_link), map(labels, found.chain)
            return ContradictionError((a, b), [(c, d) for c, d in links])
        return InputError(explained(chain, self._labels.name))

    def _link(self, a: Hashable, b: Hashable, kind: Kind) -> None:
        pair = Pair.of(self._labels.position(a), self._labels.position(b), kind)
        if pair not in self.workspace.guidance.pairs:
            with self._step() as workspace:
                answering.give_answer(workspace, pair)

    def _number(self, cluster: ClusterLike) -> int:
        if isinstance(cluster, Integral) and not isinstance(cluster, bool):
            return int(cluster)
        analysis = self.analysis()
        names = [name.casefold() for name in analysis.cluster_names]
        if not isinstance(cluster, str) or tidy_name(cluster).casefold() not in names:
            known = listed([f"“{name}”" for name in analysis.cluster_names], most=30)
            raise InputError(f"There is no cluster {cluster!r}. There are {known}.")
        return int(analysis.numbers[names.index(tidy_name(cluster).casefold())])

    def _target(self, group: ClusterLike | None) -> ClusterLike:
        """A group's name, which may be new, or the number of a cluster that has none."""
        if group is None or group == 0:
            return NONE_OF_THESE
        analysis = self.analysis()
        if isinstance(group, str) and group not in analysis.cluster_names:
            return str(group)
        number = self._number(group)
        return analysis.clusters.names[analysis.cluster_numbered(number)] or number
