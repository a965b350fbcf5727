"""Work: the public face of a workspace. It translates labels and names, and holds no logic of its own."""

import copy
import os
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from linklab.arrays import check_choice, check_count
from linklab.data import vectors
from linklab.data.avoiding import avoidable_columns
from linklab.data.dataset import Dataset, find_column
from linklab.data.row_labels import RowLabels
from linklab.errors import InputError, OptionError
from linklab.files.frames import column_name
from linklab.files.guidance_files import read_groups, read_pairs, read_preferences, read_whole
from linklab.files.opening import DataLike, open_data, with_roles
from linklab.files.other_frames import FrameLike
from linklab.files.tables import read_bytes
from linklab.guidance.answers import Example
from linklab.guidance.groups import Definition
from linklab.guidance.preferences import Preference
from linklab.measures.report import PairReport
from linklab.results.advise.asking import page_to_check, pairs_to_ask, rows_to_ask
from linklab.results.advise.checking import Check, check
from linklab.results.advise.listing import examples_frame, pairs_frame
from linklab.results.advise.offers import offers
from linklab.results.coders.codings import Coding
from linklab.results.coders.given import coding_given
from linklab.results.coders.reliability import Reliability, reliability
from linklab.results.coders.sample import sample_rows, sample_sheet
from linklab.results.describe.by_column import profile_table
from linklab.results.describe.codebook import codebook_table
from linklab.results.describe.notes import notes_on
from linklab.results.describe.overview import Overview
from linklab.results.explain.why import Why, explain
from linklab.results.export.figure import figure
from linklab.results.export.frames import applied_frame, clustered_frame, labelled_report
from linklab.results.export.methods import methods_paragraph
from linklab.results.export.program import program
from linklab.results.rule.adopting import TakeRule
from linklab.results.rule.finding import tree_rule, tree_rules
from linklab.results.rule.showing import on_left_out
from linklab.workspace.commands.answering import Confirm, Forget, Say, Skip
from linklab.workspace.commands.carrying_over import CarryOver
from linklab.workspace.commands.configuring import Configure, TakeOffer, relying_again, relying_less
from linklab.workspace.commands.defining import Define
from linklab.workspace.commands.importing import Import
from linklab.workspace.commands.inside import AddParts, Inside, RemoveParts
from linklab.workspace.commands.keeping import DropKept, KeepAs
from linklab.workspace.commands.leaving_out import BringBack, LeaveOut
from linklab.workspace.commands.naming_sets import NameSets, sets_to_name
from linklab.workspace.commands.preferring import Prefer
from linklab.workspace.commands.putting import KeepOut, Put
from linklab.workspace.commands.regrouping import Lock, Merge, RemoveGroup, Rename, Split
from linklab.workspace.commands.several import Several
from linklab.workspace.front import ClusterLike, Front
from linklab.workspace.scores import Scores
from linklab.workspace.state import State
from linklab.workspace.storage.carrying import earlier_work
from linklab.workspace.storage.overwriting import save_over
from linklab.workspace.storage.packed_work import take_packed
from linklab.workspace.storage.stored import record_with_ids
from linklab.workspace.storage.workspace_file import is_workspace_name, open_workspace
from linklab.workspace.workspace import Command, Workspace

PathLike = str | os.PathLike[str]


class Work(Front):
    """Data, all that has been said about it, and the clusters that follow: the app, from Python.

    A row is a label of `table()`'s index. A cluster is its name, or its number from 1. Each step can
    be undone, and one that is refused raises ValueError and changes nothing.

    Parameters
    ----------
    data : data frame, array, path or data set
        A frame of pandas, polars or Arrow may hold words, categories, dates and gaps. It is never
        changed. A path is a table, a folder or archive of pictures, or the name of a built-in set.
    roles : dict, optional
        Column name to role, as for `read_table`. The others are guessed.
    k : int or "auto"
    method : "auto", "cop", "pck", "mk", "mpck", "xing", "rca", "preference" or "combined"
    seed : int
    min_size : int or str, optional
        The fewest rows of an unnamed cluster, or a share such as "5%".
    scaling : "none", "standard", "range" or "blocks", optional
    compare : "values", "shares" or "shape", optional
        Rows are alike by their numbers, by each one's share of the row's total, or less the row's level.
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
        compare: str | None = None,
        pairs: PathLike | None = None,
        groups: PathLike | None = None,
        preferences: PathLike | None = None,
        **options: Any,
    ) -> None:
        if isinstance(data, str | os.PathLike) and is_workspace_name(data):
            raise InputError(f"{Path(data).name} is saved work. Open it with load_workspace.")
        dataset = open_data(data, roles, **options)
        if compare is not None:
            dataset = dataset.compared_by(compare)
        first = State.first(dataset)
        chosen = _given(k=k, method=method, seed=seed, scaling=scaling, min_size=min_size)
        state = replace(first, settings=replace(first.settings, **chosen))
        self._open(Workspace(dataset, state))
        self._is_read = isinstance(data, Dataset)
        self._import({"groups": groups, "pairs": pairs, "preferences": preferences})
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
        self._whole("A preference")
        self._do(Prefer([Preference(first, second, _plain(margin))]))

    def rely_less(self, column: Hashable, trace: bool | None = None) -> None:
        """Leave a column out of the distances. It may be one that is only shown, such as a batch.

        With `trace`, what it explains of the other columns is taken out of them too. That is the
        default for a category, and for a column that is not clustered on.
        """
        name = find_column(avoidable_columns(self.workspace.dataset), column_name(column))
        self._whole("Relying less on a column")
        self._do(Configure(relying_less(self.analysis(), [name], trace)))

    def rely_again(self, column: Hashable) -> None:
        """Take back `rely_less`."""
        name = find_column(avoidable_columns(self.workspace.dataset), column_name(column))
        self._whole("Relying on a column again")
        self._do(Configure(relying_again(self.workspace, name)))

    def answer(self, row: Hashable, group: ClusterLike | None) -> None:
        """This row is an example of that group, as in Ask me. A new name makes a new group.

        None says "none of these". Rows that are as unlike every group then get the cluster 0.
        """
        position, target = self._labels.position(row), self._target(group)
        if isinstance(target, str):
            self._say(Example(position, target))
        else:  # a cluster without a name must get one first
            self.put([row], target)

    def forget(self, row: Hashable, other: Hashable = None) -> None:
        """Take back this example, or the pair of these two rows."""
        self._do(Forget([self._answer_about(row, other)]))

    def confirm(self, row: Hashable, other: Hashable = None) -> None:
        """This example, or the pair of these two rows, is right. It is not doubted again."""
        self._do(Confirm(self._answer_about(row, other)))

    def not_in(self, rows: Any, group: ClusterLike | None = None) -> None:
        """These rows are not in that group, or by default in the one that this work is inside.

        They go where they fit next best. Putting one in the group takes that back.
        """
        if group is None and self._group is None:
            raise InputError("Name the group that these rows are not in.")
        positions, work = self._labels.positions(rows), copy.copy(self)
        if group is None:
            group, work._group = self._group, None
            positions = work.workspace.dataset.rows_at[
                self.workspace.dataset.positions[positions]
            ].tolist()
        work._do(KeepOut(positions, str(work._target(group))))

    def put(self, rows: Any, group: ClusterLike | None, similar: bool | int = True) -> None:
        """Put rows in a group, as with Put in. Similar rows follow, unless `similar` is False.

        A number for `similar` says how many rows go in all.
        `rows` is a label, a list of labels, or a series of booleans such as `frame["spend"] > 5000`.
        """
        if not isinstance(similar := _plain(similar), int):
            raise InputError(f"similar must be True, False or a number of rows, not {similar!r}.")
        if not (positions := self._labels.positions(rows)):
            raise InputError("There are no rows to put in the group.")
        self._do(Put(positions, self._target(group), similar))

    def add_group(self, name: str, about: str | None = None, where: str | None = None) -> None:
        """A group without an example. Texts that fit its name and its description, `about`, go to it.

        With a condition such as where="Income > 70000", it holds exactly the rows that meet that.
        A group that exists gets the new description or condition.
        """
        self._do(Define([Definition.of(name, about, where)]))

    def linked_sets(self) -> list[list[Any]]:
        """The sets of three or more rows that `same` has joined and `different` keeps apart.

        Those that are in a group already are left out.
        """
        return [self._labels.usable_labels(rows) for rows in sets_to_name(self.analysis())]

    def name_sets(self, names: Sequence[str | None]) -> None:
        """Make groups of `linked_sets`, with their rows as examples. None skips a set. All pairs stay."""
        if not (sets := sets_to_name(self.analysis())):
            raise InputError("No linked sets look like groups yet. See linked_sets.")
        if not isinstance(names, list | tuple) or not all(isinstance(n, str | None) for n in names):
            raise InputError(f"names must list a text or None for each set, not {names!r}.")
        self._do(NameSets([rows[0] for rows in sets], [name or "" for name in names]))

    @property
    def only_groups(self) -> bool:
        """Set it to say that these are all the groups, so that no cluster stays unnamed."""
        return self.workspace.guidance.is_complete

    @only_groups.setter
    def only_groups(self, on: bool) -> None:
        check_choice("only_groups", on, (True, False))
        self._do(Define([], bool(on)))

    def remove_group(self, group: ClusterLike) -> None:
        """With its examples, its definition and its parts."""
        self._do(RemoveGroup(str(self._target(group))))

    def exclude(self, rows: Any) -> None:
        """Leave rows out of the scaling, the fit and the figures. Answers about them are taken back."""
        self._whole("Leaving rows out")
        self._do(LeaveOut(self._labels.positions(rows)))

    def include(self, rows: Any = None) -> None:
        """Bring back these rows, or all that were left out."""
        labels = RowLabels(self._whole("Bringing rows back").dataset.whole)
        self._do(BringBack(None if rows is None else labels.positions(rows)))

    def skip(self, row: Hashable, other: Hashable = None) -> None:
        """Not sure about this row, or about this pair. It is not asked about again."""
        self._do(Skip(self._labels.positions([row] if other is None else [row, other])))

    def rename(self, cluster: ClusterLike, name: str) -> None:
        if not isinstance(name, str):
            raise InputError(f"A name must be a text, not {name!r}.")
        self._do(Rename(self._number(cluster), name))

    def split(self, cluster: ClusterLike, parts: int = 2, nested: bool = False) -> None:
        """No row outside the cluster moves. With `nested` it stays whole, and has the parts inside it."""
        check_count("parts", parts, least=2)
        self._do((AddParts if nested else Split)(self._number(cluster), _plain(parts)))

    def inside(self, cluster: ClusterLike) -> "Work":
        """The parts of a cluster, as work of their own. Its steps are steps of this work."""
        workspace, analysis = self._whole("Opening a group"), self.analysis()
        inner = copy.copy(self)
        inner._group = analysis.cluster_names[analysis.cluster_numbered(self._number(cluster))]
        Inside(workspace, inner._group)  # it refuses a group without parts
        return inner

    def unsplit(self, cluster: ClusterLike) -> None:
        """Remove the parts inside a cluster, with all that was said there."""
        self._do(RemoveParts(str(self.inside(cluster)._group)))

    def merge(self, cluster: ClusterLike, into: ClusterLike) -> None:
        """The result has the number of `into`. Cannot-links between the two are taken back."""
        self._do(Merge(self._number(cluster), self._number(into)))

    def lock(self, cluster: ClusterLike) -> None:
        """From now on, no row joins it or leaves it."""
        self._do(Lock(self._number(cluster)))

    def unlock(self, cluster: ClusterLike) -> None:
        self._do(Lock(self._number(cluster), on=False))

    def configure(
        self,
        *,
        roles: dict[Any, str] | None = None,
        k: int | Literal["auto"] | None = None,
        method: str | None = None,
        seed: int | None = None,
        scaling: str | None = None,
        min_size: int | str | None = None,
        compare: str | None = None,
    ) -> None:
        """Change what the work was begun with. All answers stay. A `min_size` of 0 lifts it."""
        chosen = _given(
            method=method, seed=seed, scaling=scaling, min_size=min_size, compare=compare
        )
        if chosen or roles is not None:
            self._whole("Any choice but k")
        dataset = self.workspace.dataset
        schema = with_roles(dataset, roles or {}).schema
        vectors.fill(dataset.whole.table, schema)
        self._do(Configure(chosen | _given(k=k), schema))

    def offers(self) -> list[pd.Series]:
        """Up to four ways to group the rows, as cluster numbers. The first is the one on show.

        The others are coarser, finer or led by other columns, and each one's name says which.
        """
        index = self._labels.index
        return [
            pd.Series(offer.row_styles + 1, index, name=offer.title)
            for offer in offers(self.analysis())
        ]

    def choose(self, position: int) -> None:
        """Take one of `offers`. Later answers build on it."""
        found = offers(self.analysis())
        check_count("position", position, least=0)
        if position >= len(found):
            raise InputError(f"There is no offer {position}. They run from 0 to {len(found) - 1}.")
        if position:
            self._do(TakeOffer(found[position].settings, found[position].clusters))

    def undo(self) -> None:
        if not self._held.workspace.history.can_undo:
            raise InputError("There is nothing to undo.")
        with self._held.lock:
            self._held.workspace.undo()
        self._changed()

    def redo(self) -> None:
        if not self._held.workspace.history.can_redo:
            raise InputError("There is nothing to redo.")
        with self._held.lock:
            self._held.workspace.redo()
        self._changed()

    def ask(self, n: int = 1) -> list[Any]:
        """Up to n rows whose group it would help most to know."""
        rows = rows_to_ask(self.analysis(), n)
        for row in rows:
            self._note_asked(row)
        return self._labels.usable_labels(rows)

    def ask_pairs(self, n: int = 1) -> list[tuple[Any, ...]]:
        """Up to n pairs of which it would help most to know whether they belong together."""
        pairs = pairs_to_ask(self.analysis(), n)
        for pair in pairs:
            self._note_asked(*pair)
        return [tuple(self._labels.usable_labels(pair)) for pair in pairs]

    def ask_page(self, cluster: ClusterLike | None = None, n: int = 12) -> dict[Any, str]:
        """A group's least sure rows, each with its name. Correct any, and pass it to `answer_page`."""
        check_count("n", n)
        analysis = self.analysis()
        label = None if cluster is None else analysis.cluster_numbered(self._number(cluster))
        if not (page := page_to_check(analysis, label, n)):
            return {}
        return dict.fromkeys(
            self._labels.usable_labels(page.rows), analysis.cluster_names[page.cluster]
        )

    def answer_page(self, groups: Mapping[Any, str | None]) -> None:
        """Several answers as one step."""
        named = [(self._labels.position(row), self._target(name)) for row, name in groups.items()]
        if unnamed := [target for _, target in named if not isinstance(target, str)]:
            raise InputError(f"Cluster {unnamed[0]} has no name. Give it one first.")
        self._do(Say([Example(row, str(name)) for row, name in named], asked="page"))

    def pairs(self, *, effects: int | None = 100) -> pd.DataFrame:
        """A row for each pair: `a`, `b`, `kind`, whether it was `informative`, and whether it `holds`.

        `doubt`, from 0 to 1, is how strongly the other answers expect the opposite. `moved` is how
        many rows would be in another cluster without it. With true labels, `ari_gain` is above 0 if it
        helped and below 0 if it harmed. Those two cost a fit a pair, so only the newest `effects` pairs
        have them; pass None for all.
        """
        if effects is not None and (not isinstance(effects, Integral) or effects < 0):
            raise InputError(f"effects must be a whole number from 0, or None, not {effects!r}.")
        return pairs_frame(self.analysis(), self._labels, effects)

    def check(self) -> Check:
        """Whether the answers follow a pattern in the data. `str()` of it is the app's sentence."""
        return check(self.analysis())

    def examples(self) -> pd.DataFrame:
        """A row for each example: `row`, `group`, and from 0 to 1 how much the others `doubt` it."""
        return examples_frame(self.analysis(), self._labels)

    def rows(self, ids: Iterable[object]) -> list[Any]:
        """The labels of the rows that have these values in the ID column."""
        dataset = self.workspace.dataset
        if dataset.ids is None:
            raise InputError('No column is the ID. Name one, as with roles={"customer": "id"}.')
        if isinstance(ids, str) or not isinstance(ids, Iterable):
            ids = [ids]
        return self._labels.usable_labels(dataset.find_row(str(each)) for each in ids)

    def keep_as(self, name: str) -> None:
        """The present clusters become a column that is only shown, to compare later ones with."""
        self._whole("Keeping the clusters as a column")
        self._do(KeepAs(name))

    def drop_kept(self, name: str) -> None:
        """Remove a column that `keep_as` made."""
        self._whole("Removing a column")
        self._do(DropKept(name))

    def table(self, *, confidence: bool = False) -> pd.DataFrame:
        """The data, with `cluster` (from 1) and, if any cluster has one, `cluster name`.

        Parts inside groups add `subcluster` and `subcluster name`. A row that is left out, or has no
        value, has gaps. `confidence` adds the chance that this is the right group, and `placed by`.
        """
        check_choice("confidence", confidence, (True, False))
        analysis = self.analysis()
        frame = clustered_frame(analysis, with_confidence=confidence)
        return (
            frame.iloc[analysis.dataset.positions].astype({"cluster": int})
            if self._group
            else frame
        )

    def explain(self, row: Hashable) -> Why:
        """Why this row is in its cluster. `str()` of it is a few sentences."""
        labels = self._labels
        why = explain(self.analysis(), labels.position(row), labels.name)
        with_rows = "neighbours", "runner_up_neighbours", "like_answers"
        changes: dict[str, Any] = {name: labels.labels(getattr(why, name)) for name in with_rows}
        return replace(why, **changes)

    @property
    def selection(self) -> list[Any]:
        """The labels of the rows that are selected on the board of `show`."""
        rows = self.workspace.dataset.rows_at[list(self._held.selection)]
        return self._labels.usable_labels(rows[rows >= 0].tolist())

    def profile(self, column: Hashable) -> pd.DataFrame:
        """The clusters by any column, clustered on or not. Each has a row, under its number.

        Beside `rows`, an amount has `mean`, `median`, `sum` and `share of total`. A category has a count
        for each value. A yes or no also has its `rate`, with a 95% interval from `low` to `high`. A date
        has the cluster's share of each period.
        """
        return profile_table(self.analysis(), column_name(column))

    def sql(
        self, dialect: str | None = None, leaves: int | None = None, *, unquoted_names: bool = False
    ) -> str:
        """One CASE expression that gives every row a cluster's name, or else its number as text.

        It is a decision tree of at most `leaves` leaves; by default the shortest that has a leaf for
        each cluster and agrees with them on 90% of rows that were held out. `sql_agreement` gives that
        share. `unquoted_names` says that the database's table was created without quotes round its
        names. It warns of a cluster without a leaf, and of a column that the database must convert.
        """
        from linklab.results.rule.dialects import database_for
        from linklab.results.rule.sql import rule_sql

        analysis = self.analysis()
        database = database_for(dialect, unquoted_names=unquoted_names)
        rule = tree_rule(analysis, _plain(leaves))
        text, notes = rule_sql(analysis, rule, database)
        for note in on_left_out(analysis, rule) + notes:
            warnings.warn(note, stacklevel=2)
        return text

    def sql_agreement(self) -> pd.Series:
        """For each number of leaves, the share of held-out rows on which `sql` gives their cluster."""
        shares = {rule.n_leaves: rule.agreement for rule in tree_rules(self.analysis())}
        return pd.Series(shares, name="agreement").rename_axis("leaves")

    def adopt_sql(self, leaves: int | None = None) -> None:
        """Make the rule's segments the clusters, as conditions. Answers against it are taken back."""
        self._whole("Adopting a rule")
        analysis = self.analysis()
        rule = tree_rule(analysis, _plain(leaves))
        self._do(TakeRule(rule))
        for note in on_left_out(analysis, rule):
            warnings.warn(note, stacklevel=2)

    def codebook(self) -> pd.DataFrame:
        """A row for each theme and sub-theme. Saved as a file, it gives other work these `groups`."""
        return codebook_table(self.analysis())

    def sample_to_code(self, n: int = 50, *, seed: int = 0) -> pd.DataFrame:
        """Random rows for a second coder, with nothing that shows their cluster or their true label.

        `group` is empty, to be filled in, and `row` is what files call each row. The same seed gives
        the same rows, and a larger `n` begins with those of a smaller one.
        """
        rows = sample_rows(self.workspace.dataset, n, seed)
        return sample_sheet(self.workspace, rows).set_axis(self._labels.index[rows])

    def reliability(self, other: "pd.Series[Any] | pd.DataFrame | Work | PathLike") -> Reliability:
        """Cohen's kappa with another coder, over the rows that both have answered themselves.

        `other` is a series of group names by row label, a Work, or the filled sheet of
        `sample_to_code`: as a frame, or as a file. A groups file or a .linklab file does too.
        """
        dataset, index = self.workspace.dataset, self._labels.index
        mine = Coding.of(self.workspace.guidance, dataset)
        return reliability(mine, coding_given(other, dataset), dataset, index.take)

    def scores(self) -> PairReport:
        """The report of `score_pairs` on the pairs and examples, with rows as labels."""
        return labelled_report(Scores(self.analysis()).exact_report, self._labels)

    @property
    def notes(self) -> list[str]:
        """What was assumed, left out or could not be done, in plain sentences."""
        state, told = self._held.told
        told = told if state is self._held.workspace.state else []
        return [*self.import_notes, *told, *notes_on(self.analysis(), self._labels.name)]

    def show(self, view: Literal["auto", "plot", "gallery"] = "auto") -> Any:
        """The board, as a notebook widget on this same work. It needs linklab[notebook].

        What is clicked there is in this work at once, and what a cell does appears there.
        """
        check_choice("view", view, ("auto", "plot", "gallery"))
        if not find_spec("anywidget"):
            raise ImportError(
                "The board in a notebook needs anywidget. Install LinkLab with its extra, as "
                "linklab[notebook], or run: pip install anywidget. Then restart Jupyter."
            )
        from linklab.notebook.widget import BoardWidget

        return BoardWidget(self._held, self._group, view)

    def figure(self, x: Hashable = None, y: Hashable = None, colour: Hashable = None) -> Any:
        """The plot as a Plotly figure that is fit to print. What is not given is as on the board.

        `x` and `y` are columns. `colour` is a column, "cluster", "confidence" or "placed by".
        """
        names = (None if each is None else column_name(each) for each in (x, y, colour))
        return figure(self.analysis(), self._held.workspace.view, *names)

    def methods(self) -> str:
        """A paragraph for a paper: the data, the method, what was said, the scores and the version."""
        return methods_paragraph(self.analysis(), self._group)

    def code(self) -> str:
        """Python that, given the same `data`, makes `work` again, with the steps of cells and clicks.

        The steps are tried first, which takes about as long as they did. What they do not give, such as
        work that was loaded, is written as one packed value for `restore`.
        """
        with self._held.lock:
            whole = program(self._held.workspace, Work.on, is_read=self._is_read)
        return whole if self._group is None else f"{whole}work = work.inside({self._group!r})\n"

    def restore(self, packed: str) -> None:
        """Take the answers, settings and clusters that `code` has packed, in place of the present ones."""
        with self._held.lock:
            take_packed(self._whole("Restoring"), packed)
            self.analysis()
        self._changed()

    def save(self, path: PathLike) -> None:
        """Write a .linklab file, which `load_workspace` and the app open. It holds the data.

        A file there with answers that this work never had is kept under a numbered name, with a warning.
        """
        if not is_workspace_name(path):
            raise InputError(f"Saved work ends in .linklab, and {Path(path).name} does not.")
        if warning := save_over(self._held.workspace, path):
            warnings.warn(warning, stacklevel=2)

    def apply(
        self,
        data: PathLike | FrameLike,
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

        `data` is a frame, an array, a table's file, or a folder or archive of pictures. The options are
        those of `read_table`. The result's `attrs["notes"]` lists new categories and filled gaps.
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

    def carry_over(self, new: DataLike, **options: Any) -> "Work":
        """New work on other rows with these columns, with this work's groups, pairs and settings.

        Rows are found again by the ID column. Its `notes` list what no longer has a row. The options
        are those of `read_table` and `read_images`.
        """
        source = self._whole("Carrying over")
        dataset = open_data(new, None, **options)
        earlier = earlier_work(record_with_ids(source), dataset)
        assert earlier.state is not None
        vectors.fill(dataset.table, earlier.state.schema)
        work = Work.on(Workspace(dataset))
        work._is_read = isinstance(new, Dataset)
        work.import_notes = work.workspace.apply(CarryOver(earlier, dataset, source))
        return work

    def __repr__(self) -> str:
        return Overview.of(self.analysis(), self.notes).text()

    def _repr_html_(self) -> str:
        return Overview.of(self.analysis(), self.notes).html()

    def _import(self, paths: Mapping[str, PathLike | None]) -> None:
        workspace, commands = self.workspace, list[Command]()
        readers: dict[str, Any] = {
            "groups": read_groups,
            "pairs": read_pairs,
            "preferences": read_preferences,
        }
        for name, path in _given(**paths).items():
            if not isinstance(path, str | os.PathLike):
                raise OptionError(
                    name, "is the path of a file. Or call same, different, put and prefer."
                )
            if path:
                imported = read_whole(readers[name], path, workspace.dataset)
                commands.append(Import(imported.items, imported.places))
                self.import_notes += imported.notes
        if commands:
            # Groups would raise k, which a caller who chose it would not see.
            self.import_notes += workspace.apply(
                Several([*commands, Configure({"k": workspace.settings.k})])
            )


def load_workspace(path: PathLike) -> Work:
    """Open a .linklab file. Nothing in it is run."""
    return Work.on(open_workspace(read_bytes(path)))


def _given(**values: Any) -> dict[str, Any]:
    return {name: _plain(value) for name, value in values.items() if value is not None}


def _plain(value: Any) -> Any:
    """NumPy's numbers could not be saved."""
    return value.item() if isinstance(value, np.generic) else value
