"""A Python caller's handle on a workspace: her names for rows and clusters, and what she was asked."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Self

from linklab.data.row_labels import RowLabels
from linklab.errors import ContradictionError, InputError
from linklab.guidance.answers import Answer, Example, Pair
from linklab.guidance.groups import NONE_OF_THESE, tidy_name
from linklab.guidance.pairset import Kind
from linklab.wording import listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import run_models
from linklab.workspace.commands.conflicts import ConflictError, among_pairs, explained
from linklab.workspace.commands.inside import Inside
from linklab.workspace.state import State
from linklab.workspace.workspace import Command, MethodError, Workspace

ClusterLike = int | str


@dataclass
class Held:
    """Shared by a handle on all the work, and by those on the insides of its groups."""

    workspace: Workspace
    watchers: list[Callable[[], None]] = field(default_factory=list)
    """Called after each step."""
    lock: Any = field(default_factory=threading.RLock)
    """A notebook may handle a click while a cell is running."""
    told: tuple[State | None, list[str]] = (None, [])
    """What the last step had to say, with the state that it led to."""
    asked: set[tuple[int, ...]] = field(default_factory=set)
    """The rows and the pairs that LinkLab has asked about, as positions in the whole table."""
    selection: tuple[int, ...] = ()
    """The rows that were last selected on a board, also as positions there."""

    def __getstate__(self) -> Workspace:
        return self.workspace

    def __setstate__(self, workspace: Workspace) -> None:
        vars(self).update(vars(Held(workspace)))


class Front:
    _group: str | None = None
    """The group that it is inside."""
    _is_read = False
    """It was given a data set, and not a frame or a path."""

    @classmethod
    def on(cls, workspace: Workspace) -> Self:
        """For LinkLab's own fronts."""
        front = cls.__new__(cls)
        front._open(workspace)
        return front

    @property
    def workspace(self) -> Workspace:
        """For LinkLab's own fronts, like `analysis`."""
        whole = self._held.workspace
        return whole if self._group is None else Inside(whole, self._group)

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

    def _do(self, command: Command) -> None:
        """What is refused names its rows by their labels."""
        with self._held.lock:
            if self._held.workspace.shown.state is None:
                self.analysis()  # after Undo, one row of each would decide the clusters' numbers
            try:
                notes = self.workspace.apply(command)
            except ConflictError as error:
                raise self._contradiction(error) from None
            except MethodError as error:
                cause = (
                    error.infeasible.cause(self._labels.name) if error.infeasible else error.problem
                )
                raise InputError(cause, remedies=error.remedies) from None
            self._held.told = self._held.workspace.state, notes
        self._changed()

    def _note_asked(self, *rows: int) -> None:
        self._held.asked.add(self._question(*rows))

    def _say(self, answer: Answer) -> None:
        is_pair = isinstance(answer, Pair)
        was_asked = self._question(*answer[:-1]) in self._held.asked
        self._do(Say([answer], asked=("pairs" if is_pair else "groups") if was_asked else None))

    def _question(self, *rows: int) -> tuple[int, ...]:
        return tuple(sorted(self.workspace.dataset.positions[list(rows)].tolist()))

    def _answer_about(self, row: Hashable, other: Hashable) -> Answer:
        """The example that this row is, or the pair of the two."""
        guidance, labels = self.workspace.guidance, self._labels
        a = labels.position(row)
        if other is None:
            if a not in guidance.group_of:
                raise InputError(f"Row {labels.name(a)} is no example. For a pair, give both rows.")
            return Example(a, guidance.group_of[a])
        b = labels.position(other)
        for pair in guidance.pairs:
            if {a, b} == {pair.a, pair.b}:
                return pair
        raise InputError(f"There is no pair of the rows {labels.name(a)} and {labels.name(b)}.")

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
            self._say(pair)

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
