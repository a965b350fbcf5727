"""Some of the pictures as a data set of their own, so that a trial on them can be opened as it ran."""

from dataclasses import replace

import numpy as np

from linklab.arrays import Ints
from linklab.data.cells.values import levels
from linklab.data.dataset import Cut, Dataset
from linklab.data.pictures.features import Pixels
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.wording import listed

# The classes of the utility paper's section 4.3.
SIDES = {"larger": 215, "smaller": 56}
SIDE = "arbitrary side"


def of_classes(dataset: Dataset, column: str, classes: list[str]) -> Dataset:
    """The rows with one of these values in `column`. If that is all of them, the data set itself."""
    if len(classes) < 2:
        raise InputError("Choose at least two classes.")
    codes, names = levels(dataset.table.text(column))
    rows = np.flatnonzero(np.isin(codes, [names.index(name) for name in classes]))
    if len(rows) == len(dataset):
        return dataset
    table = _table_of(dataset.table, rows, f"only {listed(classes, most=4)}")
    drawn = None if dataset.illustrations is None else dataset.illustrations[rows]
    return _dataset_of(dataset, table, dataset.schema, drawn, column, classes)


def arbitrary_split(faces: Dataset) -> Dataset:
    """215 pictures of some people and 56 of others, as raw pixels, labelled by that side.

    The people are shuffled once and for all. The last one of each side may lose some pictures.
    """
    people, names = levels(faces.table.text("person"))
    turn = np.random.default_rng(0).permutation(len(names))[people]
    queue = np.argsort(turn, kind="stable")
    side = np.full(len(faces), "", dtype=object)
    for name, size in SIDES.items():
        if len(queue) < size:
            raise InputError(
                "These faces are too few for 215 pictures of some people and 56 of others. "
                "Open the whole set."
            )
        side[queue[:size]] = name
        queue = queue[turn[queue] > turn[queue[size - 1]]]
    rows = np.flatnonzero(side != "")
    table = _table_of(faces.table, rows, "split 215 to 56")
    table = replace(table, frame=table.frame.assign(**{SIDE: side[rows].tolist()}))
    roles = faces.schema.roles_with({SIDE: "label"})
    schema = replace(faces.schema, roles=roles, features="pixels")
    return _dataset_of(faces, table, schema, None, SIDE, list(SIDES))


def cut_again(whole: Dataset, cut: Cut) -> Dataset:
    if cut.column == SIDE:
        return arbitrary_split(whole)
    return of_classes(whole, cut.column, cut.classes)


def _table_of(table: Table, rows: Ints, which: str) -> Table:
    return replace(table.take(rows), title=f"{table.title}, {which}", notes=(), source_frame=None)


def _dataset_of(
    whole: Dataset,
    table: Table,
    schema: Schema,
    drawn: Pixels | None,
    column: str,
    classes: list[str],
) -> Dataset:
    cut = Cut(whole.key, whole.table.title, column, list(classes))
    about = {"description": whole.description, "credit": whole.credit, "illustrations": drawn}
    return Dataset.of(table, schema, cut=cut, **about)
