"""An assignment: a task and a goal, on data as the students get it."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linklab.arrays import Ints, check_choice, check_count, check_number
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.guidance.guidance import Guidance
from linklab.measures.agreement import agreement_of_codes
from linklab.wording import count
from linklab.workspace.settings import MOST_CLUSTERS, View
from linklab.workspace.state import State
from linklab.workspace.terms import LOCKS, Terms
from linklab.workspace.workspace import Workspace

KEY_PREFIX = "assignment-"
HIDDEN = ("labels", "true pairs")
LONGEST_TITLE = 80
LONGEST_TASK = 1000
MOST_ANSWERS = 500


@dataclass(frozen=True)
class Brief:
    """What the teacher writes and chooses."""

    title: str
    task: str
    label: str
    """The column that holds the true labels."""
    least_ari: float
    most_answers: int
    locked: tuple[str, ...] = tuple(LOCKS)
    hidden: tuple[str, ...] = HIDDEN

    def __post_init__(self) -> None:
        for name, text, most in (
            ("title", self.title, LONGEST_TITLE),
            ("task", self.task, LONGEST_TASK),
        ):
            if not 0 < len(text.strip()) <= len(text) <= most:
                raise InputError(f"Write a {name}, of at most {most:,} characters.")
            text.encode()  # JSON can hold half a character, which no page can show
        check_number("The ARI to reach", self.least_ari, high=1)
        check_count("The number of answers", self.most_answers)
        check_number("The number of answers", self.most_answers, low=1, high=MOST_ANSWERS)
        for lock in self.locked:
            check_choice("What is locked", lock, list(LOCKS))
        for part in self.hidden:
            check_choice("What is hidden", part, HIDDEN)

    @property
    def goal(self) -> str:
        return (
            f"Reach an ARI of {self.least_ari:g} with at most {count(self.most_answers, 'answer')}."
        )

    def is_reached_by(self, ari: float) -> bool:
        """At the three decimals that everyone is shown."""
        return round(ari, 3) >= self.least_ari


@dataclass(frozen=True, eq=False)
class Assignment:
    id: str
    brief: Brief
    dataset: Dataset
    """Hidden labels are not in it."""
    start: State
    view: View
    truth: Ints | None
    """Each row's label, or −1. None in a students' file that leaves them out."""
    built_in: Dataset | None = None
    """The built-in data that it was made from, with its labels."""

    @classmethod
    def of(cls, work: Workspace, brief: Brief, id: str | None = None) -> "Assignment":
        """From the data, settings and preferences of any work. Its answers stay behind."""
        if len(work.state.schema.left_out_by_her()):
            raise InputError("An assignment has all the rows. Bring back those that are left out.")
        source = _labelled(work.dataset.whole, brief.label)
        table, schema = source.table, source.schema
        view = replace(work.view, colour_by=None)
        if "labels" in brief.hidden:
            table, schema = _without(table, brief.label), _schema_without(schema, brief.label)
            view = replace(view, show_truth=False)
        settings = work.settings
        # One that has an ID was handed out already, and must stay as its students have it.
        if id is None and takes_k_from_labels(work):
            assert source.labels is not None
            settings = replace(settings, k=min(len(source.labels[1]), MOST_CLUSTERS))
        start = State(schema, settings, Guidance(preferences=work.guidance.preferences))
        id = id or hashlib.sha256(repr((table.fingerprint, brief, start)).encode()).hexdigest()[:10]
        dataset = Dataset.of(
            replace(table, title=f"Assignment: {brief.title}"),
            schema,
            description=source.description,
            credit=source.credit,
            illustrations=source.illustrations,
            own_key=KEY_PREFIX + id,
            # A link can claim any ID, so that must not be what visitors' results are shared by.
            shared_as=f"{source.name} {table.fingerprint}" if source.is_built_in else "",
        )
        start = replace(start, schema=dataset.schema)
        built_in = source if source.is_built_in else None
        return cls(id, brief, dataset, start, view, source.label_codes, built_in)

    @property
    def terms(self) -> Terms:
        brief = self.brief
        return Terms(self.start, brief.locked, brief.most_answers, not brief.hidden)

    def workspace(self) -> Workspace:
        """As a student finds it."""
        workspace = Workspace(self.dataset, self.start)
        workspace.view = self.view
        workspace.bind(self.terms)
        return workspace

    def marking_truth(self) -> Ints:
        if self.truth is None:
            raise InputError(
                "This is the students' file, which has no labels. Use your copy for marking."
            )
        return self.truth

    def ari(self, labels: Ints) -> float:
        truth = self.marking_truth()
        return agreement_of_codes(truth[truth >= 0], labels[truth >= 0]).ari


def takes_k_from_labels(work: Workspace) -> bool:
    """Her own table opens on "auto", which may find too few clusters for anyone to meet the goal."""
    return work.settings.k == "auto" and not work.dataset.is_built_in


def _labelled(dataset: Dataset, column: str) -> Dataset:
    if column not in dataset.table.columns:
        raise InputError(f"There is no column “{column}” to take the labels from.")
    schema = dataset.schema
    dataset = dataset.with_schema(replace(schema, roles=schema.roles_with({column: "label"})))
    n_labels = len(dataset.labels[1]) if dataset.labels else 0
    if not 2 <= n_labels <= len(dataset) / 2:
        raise InputError(
            f"“{column}” has {count(n_labels, 'different value')} in {len(dataset):,} rows, so it "
            "names no groups. Choose another column for the labels."
        )
    return dataset


def _without(table: Table, column: str) -> Table:
    """Built anew from the cells, since notes, formats and a workbook can all repeat the labels."""
    frame = table.frame.drop(columns=column)
    if table.pictures is not None:  # a path names its folder, which is the label
        frame["path"] = pd.array([str(row + 1) for row in range(len(frame))], dtype="str")
    styles = {name: each for name, each in table.cell_styles.items() if name != column}
    return Table(
        table.title,
        frame,
        np.arange(len(frame)) + 2,
        pictures=table.pictures,
        vectors=table.vectors,
        cell_styles=styles,
    )


def _schema_without(schema: Schema, column: str) -> Schema:
    missing = schema.missing
    if missing:
        missing = tuple(each for each in missing if each.rpartition("=")[0] != column) or None
    return replace(
        schema,
        roles={name: role for name, role in schema.roles.items() if name != column},
        orders={name: order for name, order in schema.orders.items() if name != column},
        missing=missing,
    )
