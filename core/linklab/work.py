"""Work: the public face of a workspace. It translates labels and names, and holds no logic of its own."""

import copy
import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from linklab.arrays import check_count
from linklab.data.avoiding import avoidable_columns
from linklab.data.dataset import find_column
from linklab.data.row_labels import RowLabels
from linklab.errors import ContradictionError, InputError, OptionError
from linklab.files.frames import column_name
from linklab.files.guidance_files import read_groups, read_pairs, read_preferences, read_whole
from linklab.files.opening import DataLike, open_data, with_roles
from linklab.files.saving import write_file
from linklab.files.tables import read_bytes
from linklab.guidance.answers import Example, Pair
from linklab.guidance.groups import tidy_name
from linklab.guidance.pairset import Kind
from linklab.guidance.preferences import Preference
from linklab.measures.report import PairReport
from linklab.results.advise.asking import pairs_to_ask, rows_to_ask
from linklab.results.advise.offers import offers
from linklab.results.describe.notes import notes_on
from linklab.results.describe.overview import Overview
from linklab.results.export.frames import applied_frame, clustered_frame, labelled_report
from linklab.wording import listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits import answering, regrouping
from linklab.workspace.edits.choosing import take_offer
from linklab.workspace.edits.configuring import run_models
from linklab.workspace.edits.conflicts import ConflictError, among_pairs, explained
from linklab.workspace.edits.importing import import_guidance
from linklab.workspace.edits.preferring import add_preferences, rely_again, relying_less
from linklab.workspace.scores import Scores
from linklab.workspace.state import State
from linklab.workspace.storage.workspace_file import (
    is_workspace_name,
    open_workspace,
    save_workspace,
)
from linklab.workspace.workspace import Workspace

PathLike = str | os.PathLike[str]
ClusterLike = int | str


class Work:
    """Data, all that has been said about it, and the clusters that follow: the app, from Python.

    A row is a label of `table()`'s index. A cluster is its name, or its number from 1. Each step can
    be undone, and one that is refused raises ValueError and changes nothing.

    Parameters
    ----------
    data : data frame, path or data set
        A frame may hold words, categories, dates and gaps. It is never changed. A path is a table, a
        folder or archive of pictures, or the name of a built-in set.
    roles : dict, optional
        Column name to role, as for `read_table`. The others are guessed.
    k : int or "auto"
    method : "auto", "cop", "pck", "mk", "mpck", "xing", "rca", "preference" or "combined"
    seed : int
    min_size : int or str, optional
        The fewest rows of an unnamed cluster, or a share such as "5%".
    scaling : "none", "standard", "range" or "blocks", optional
    pairs, groups, preferences : path, optional
        Files of guidance to begin with, as the app and the command line take them.
    **options
        Those of `read_table` and `read_images`, such as text="meaning".
    """

    def __init__(
        self,
        data: DataLike,
        roles: dict[Any, str] | None = None,
        k: int | Literal["auto"] = "auto",
        method: str = "auto",
        seed: int = 0,
        min_size: int | str | None = None,
        *,
        scaling: str | None = None,
        pairs: PathLike | None = None,
        groups: PathLike | None = None,
        preferences: PathLike | None = None,
        **options: Any,
    ) -> None:
        if isinstance(data, str | os.PathLike) and is_workspace_name(data):
            raise InputError(f"{Path(data).name} is saved work. Open it with load_workspace.")
        dataset = open_data(data, roles, **options)
        first = State.first(dataset)
        chosen = _given(k=k, method=method, seed=seed, scaling=scaling, min_size=min_size)
        state = replace(first, settings=replace(first.settings, **chosen))
        self._open(Workspace(dataset, state))
        self._import(pairs, groups, preferences)
        if failure := self.workspace.analyse().failure:  # it names rows as those files do
            raise failure
        self.analysis()

    def same(self, a: Hashable, b: Hashable) -> None:
        """These two rows belong together (a must-link)."""
        self._link(a, b, "must")

    def different(self, a: Hashable, b: Hashable) -> None:
        """These two rows belong apart (a cannot-link)."""
        self._link(a, b, "cannot")

    def prefer(self, more: Hashable, less: Hashable, margin: float | str = "clearly") -> None:
        """One column matters more than another: by "little", "clearly", "much", "same" or a number."""
        columns = self.workspace.dataset.attributes.names
        first, second = (find_column(columns, column_name(each)) for each in (more, less))
        with self._step() as workspace:
            add_preferences(workspace, [Preference(first, second, _plain(margin))])

    def rely_less(self, column: Hashable, trace: bool | None = None) -> None:
        """Leave a column out of the distances. It may be one that is only shown, such as a batch.

        With `trace`, what it explains of the other columns is taken out of them too. That is the
        default for a category, and for a column that is not clustered on.
        """
        name = find_column(avoidable_columns(self.workspace.dataset), column_name(column))
        with self._step() as workspace:
            workspace.change(settings=relying_less(self.analysis(), [name], trace))

    def rely_again(self, column: Hashable) -> None:
        """Take back `rely_less`."""
        name = find_column(avoidable_columns(self.workspace.dataset), column_name(column))
        with self._step() as workspace:
            rely_again(workspace, name)

    def answer(self, row: Hashable, group: ClusterLike) -> None:
        """This row is an example of that group, as in Ask me. A new name makes a new group."""
        position, target = self._labels.position(row), self._target(group)
        if not isinstance(target, str):  # a cluster without a name must get one first
            self.put([row], target)
            return
        with self._step() as workspace:
            answering.give_answer(workspace, Example(position, target))

    def put(self, rows: Any, group: ClusterLike, similar: bool | int = True) -> None:
        """Put rows in a group, as with Put in. Similar rows follow, unless `similar` is False.

        A number for `similar` says how many rows go in all.
        `rows` is a label, a list of labels, or a series of booleans such as `frame["spend"] > 5000`.
        """
        if not isinstance(similar := _plain(similar), int):
            raise InputError(f"similar must be True, False or a number of rows, not {similar!r}.")
        if not (positions := self._labels.positions(rows)):
            raise InputError("There are no rows to put in the group.")
        with self._step() as workspace:
            regrouping.put_in(workspace, positions, self._target(group), similar=similar)

    def skip(self, row: Hashable, other: Hashable = None) -> None:
        """Not sure about this row, or about this pair. It is not asked about again."""
        rows = self._labels.positions([row] if other is None else [row, other])
        with self._step() as workspace:
            answering.skip_question(workspace, *rows)

    def rename(self, cluster: ClusterLike, name: str) -> None:
        if not isinstance(name, str):
            raise InputError(f"A name must be a text, not {name!r}.")
        with self._step() as workspace:
            regrouping.rename_cluster(workspace, self._number(cluster), name)

    def split(self, cluster: ClusterLike, parts: int = 2) -> None:
        """No row outside the cluster moves."""
        check_count("parts", parts, least=2)
        with self._step() as workspace:
            workspace.adopt(regrouping.state_after_split(workspace, self._number(cluster), parts))

    def merge(self, cluster: ClusterLike, into: ClusterLike) -> None:
        """The result has the number of `into`. Cannot-links between the two are taken back."""
        with self._step() as workspace:
            regrouping.merge_clusters(workspace, self._number(cluster), self._number(into))

    def lock(self, cluster: ClusterLike) -> None:
        """From now on, no row joins it or leaves it."""
        with self._step() as workspace:
            regrouping.lock_cluster(workspace, self._number(cluster), on=True)

    def unlock(self, cluster: ClusterLike) -> None:
        with self._step() as workspace:
            regrouping.lock_cluster(workspace, self._number(cluster), on=False)

    def configure(
        self,
        *,
        roles: dict[Any, str] | None = None,
        k: int | Literal["auto"] | None = None,
        method: str | None = None,
        seed: int | None = None,
        scaling: str | None = None,
        min_size: int | str | None = None,
    ) -> None:
        """Change what the work was begun with. All answers stay. A `min_size` of 0 lifts it."""
        with self._step() as workspace:
            chosen = _given(k=k, method=method, seed=seed, scaling=scaling, min_size=min_size)
            schema = with_roles(workspace.dataset, roles or {}).schema
            workspace.change(settings=replace(workspace.settings, **chosen), schema=schema)
            _check_k(workspace, k)
            run_models(workspace)

    def offers(self) -> list[pd.Series]:
        """Up to four ways to group the rows, as cluster numbers. The first is the one on show.

        The others are coarser, finer or led by other columns, and each one's name says which.
        """
        index = self.table().index
        return [
            pd.Series(offer.styles[offer.clusters.labels] + 1, index, name=offer.title)
            for offer in offers(self.analysis())
        ]

    def choose(self, position: int) -> None:
        """Take one of `offers`. Later answers build on it."""
        found = offers(self.analysis())
        check_count("position", position, least=0)
        if position >= len(found):
            raise InputError(f"There is no offer {position}. They run from 0 to {len(found) - 1}.")
        if position:
            with self._step() as workspace:
                take_offer(workspace, found[position].settings, found[position].clusters)

    def undo(self) -> None:
        if not self.workspace.history.can_undo:
            raise InputError("There is nothing to undo.")
        self.workspace.undo()

    def redo(self) -> None:
        if not self.workspace.history.can_redo:
            raise InputError("There is nothing to redo.")
        self.workspace.redo()

    def ask(self, n: int = 1) -> list[Any]:
        """Up to n rows whose group it would help most to know."""
        return self._labels.usable_labels(rows_to_ask(self.analysis(), n))

    def ask_pairs(self, n: int = 1) -> list[tuple[Any, ...]]:
        """Up to n pairs of which it would help most to know whether they belong together."""
        return [
            tuple(self._labels.usable_labels(pair)) for pair in pairs_to_ask(self.analysis(), n)
        ]

    def rows(self, ids: Iterable[object]) -> list[Any]:
        """The labels of the rows that have these values in the ID column."""
        dataset = self.workspace.dataset
        if dataset.ids is None:
            raise InputError('No column is the ID. Name one, as with roles={"customer": "id"}.')
        if isinstance(ids, str) or not isinstance(ids, Iterable):
            ids = [ids]
        return self._labels.usable_labels(dataset.find_row(str(each)) for each in ids)

    def table(self) -> pd.DataFrame:
        """The data, with `cluster` (from 1) and, if any cluster has one, `cluster name`."""
        return clustered_frame(self.analysis())

    def scores(self) -> PairReport:
        """The report of `score_pairs` on the pairs and examples, with rows as labels."""
        return labelled_report(Scores(self.analysis()).exact_report, self._labels)

    @property
    def notes(self) -> list[str]:
        """What was assumed, left out or could not be done, in plain sentences."""
        return [*self.import_notes, *notes_on(self.analysis(), self._labels.name)]

    def save(self, path: PathLike) -> None:
        """Write a .linklab file, which `load_workspace` and the app open. It holds the data."""
        if not is_workspace_name(path):
            raise InputError(f"Saved work ends in .linklab, and {Path(path).name} does not.")
        write_file([save_workspace(self.workspace)], path)

    def apply(
        self,
        data: PathLike | pd.DataFrame,
        *,
        sheet: str | None = None,
        separator: str | None = None,
        encoding: str | None = None,
        header_row: int | None = None,
        header_lines: int | None = None,
        keep_lines: Sequence[int] = (),
        transpose: bool = False,
        short_rows: str = "refuse",
        decimal: str | None = None,
        dates: str | None = None,
        bad_values: str = "refuse",
    ) -> pd.DataFrame:
        """Like `table` for other rows, with `confidence` and `unfamiliar`.

        `data` is a data frame, a table's file, or a folder or archive of pictures. The options are those
        of `read_table`. The result's `attrs["notes"]` lists new categories and filled gaps.
        """
        file_options = {
            "sheet": sheet,
            "separator": separator,
            "encoding": encoding,
            "header_row": header_row,
            "header_lines": header_lines,
            "keep_lines": keep_lines,
            "transpose": transpose,
            "short_rows": short_rows,
        }
        conventions = {"decimal": decimal, "dates": dates, "bad_values": bad_values}
        return applied_frame(self.workspace, data, conventions, file_options)

    def __repr__(self) -> str:
        return Overview.of(self.analysis(), self.notes).text()

    def _repr_html_(self) -> str:
        return Overview.of(self.analysis(), self.notes).html()

    def analysis(self) -> Analysis:
        """For LinkLab's own fronts, like `workspace`. Later clusters are numbered like these."""
        analysis = self.workspace.analyse()
        self.workspace.mark_shown(analysis)
        return analysis

    def _open(self, workspace: Workspace) -> None:
        run_models(workspace)
        self.workspace, self._labels = workspace, RowLabels(workspace.dataset.table)
        self.import_notes: list[str] = []

    def _import(
        self, pairs: PathLike | None, groups: PathLike | None, preferences: PathLike | None
    ) -> None:
        for name, path in _given(pairs=pairs, groups=groups, preferences=preferences).items():
            if not isinstance(path, str | os.PathLike):
                raise OptionError(
                    name, "is the path of a file. Or call same, different, put and prefer."
                )
        workspace, k = self.workspace, self.workspace.settings.k

        def take(reader: Any, path: PathLike | None) -> None:
            if path:
                imported = read_whole(reader, path, workspace.dataset)
                import_guidance(workspace, imported.items, imported.places)
                self.import_notes += imported.notes

        take(read_groups, groups)
        _check_k(workspace, k)
        take(read_pairs, pairs)
        take(read_preferences, preferences)

    @contextmanager
    def _step(self) -> Iterator[Workspace]:
        """The step is made on a copy, which is kept only if the method can follow it."""
        # Seen before each step, so that the numbers do not depend on whether anyone looked.
        was_failing = self.analysis().failure is not None
        before = self.workspace
        self.workspace = copy.copy(before)
        try:
            try:
                yield self.workspace
            except ConflictError as error:
                raise self._contradiction(error) from None
            if not was_failing and (failure := self._failure()):
                raise failure
            self.analysis()
        except BaseException:
            self.workspace = before
            raise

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

    def _target(self, group: ClusterLike) -> ClusterLike:
        """A group's name, which may be new, or the number of a cluster that has none."""
        analysis = self.analysis()
        if isinstance(group, str) and group not in analysis.cluster_names:
            return str(group)
        number = self._number(group)
        return analysis.clusters.names[analysis.cluster_numbered(number)] or number


def load_workspace(path: PathLike) -> Work:
    """Open a .linklab file. Nothing in it is run."""
    work = Work.__new__(Work)
    work._open(open_workspace(read_bytes(path)))
    return work


def _given(**values: Any) -> dict[str, Any]:
    return {name: _plain(value) for name, value in values.items() if value is not None}


def _plain(value: Any) -> Any:
    """NumPy's numbers could not be saved."""
    return value.item() if isinstance(value, np.generic) else value


def _check_k(workspace: Workspace, wanted: int | str | None) -> None:
    """The workspace raises k to the number of groups, which a caller who chose it would not see."""
    if wanted is not None and workspace.settings.k != wanted:
        k = workspace.settings.k
        raise OptionError(
            "k", f"is less than the {k} groups. Raise it to {k} or more, or leave it out."
        )
