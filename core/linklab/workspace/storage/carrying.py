"""Carrying work over to another table with the same columns, such as next month's.

Rows are matched by ID, and a running number or a file's name also needs the same values. Work that knows
its rows only by position is offered for a file of the same title, which may have been edited or be read
better now; the user must then see the rows and confirm.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Ints
from linklab.data.builtin import BUILT_IN
from linklab.data.dataset import Dataset, keeping_only, kept_rows
from linklab.data.encoders.encoding import FEATURE_ROLES
from linklab.data.identity import agree, needs_proof, proofs_of
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.guidance.guidance import Guidance
from linklab.guidance.moving import moved
from linklab.guidance.per_row import PerRow
from linklab.wording import count
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.state import Nested, State
from linklab.workspace.storage.earlier_readings import (
    rows_as_read_then,
    rows_under_version_2,
    with_names_by_place,
    with_present_names,
)
from linklab.workspace.storage.migrations import Record
from linklab.workspace.storage.records import state_in
from linklab.workspace.storage.stored import refusing_damage, unpacked, what_it_holds

RowMap = Callable[[int], int | None]


@dataclass(frozen=True)
class Earlier:
    key: str
    title: str
    holds: str
    state: State | None = None
    """Fitted to the new table's rows and columns. None if its rows cannot be found there."""
    by_id: bool = False
    lost: Sequence[str] = ()
    """What no longer has a row."""
    obstacle: str = ""
    """Why there is no state."""
    known: Sequence[int] = ()
    """The new table's rows that were in the old one, as far as the work tells."""

    @property
    def rows(self) -> list[tuple[int, str]]:
        """Each row of the whole table that it says something about, and what."""
        assert self.state is not None
        said = [
            (row, f"in “{group.name}”")
            for group in self.state.guidance.groups
            for row in group.given or (group.typical or ((),))[0][:1]
        ]
        for number, (a, b, kind) in enumerate(self.state.guidance.pairs, 1):
            words = f"pair {number}: {'same group' if kind == 'must' else 'different groups'}"
            said += [(a, words), (b, words)]
        if left_out := self.state.schema.left_out:
            is_out = PerRow(left_out).values()
            said = [(int(np.flatnonzero(is_out == 0)[row]), words) for row, words in said]
            said += [(row, "left out") for row in np.flatnonzero(is_out).tolist()]
        return said


def stored_records(stored: Mapping[str, str]) -> Iterator[Record]:
    for text in stored.values():
        with suppress(InputError):
            yield unpacked(text, "")


def find_earlier(records: Iterable[Record], dataset: Dataset) -> list[Earlier]:
    """Each that says anything and suits this data."""
    found: dict[str, Earlier] = {}
    for record in records:
        with suppress(InputError), refusing_damage(""):
            if record["data"] != dataset.key and (earlier := _carried(record, dataset.whole)):
                found.setdefault(earlier.key, earlier)
    return list(found.values())


def _carried(record: Record, dataset: Dataset) -> Earlier | None:
    is_pictures = dataset.table.pictures is not None
    if record["data"] in BUILT_IN or bool(record["meaning"].get("features")) != is_pictures:
        return None
    roles, ids = record["meaning"]["roles"], {int(row): name for row, name in record.get("ids", ())}
    used = {name for name, role in roles.items() if role in (*FEATURE_ROLES, "id")}
    has_columns = used <= set(dataset.table.columns)
    has_title = record["title"] == dataset.table.title
    if not (has_columns or has_title):
        return None
    if "rows" in record:
        n_rows, positions = rows_under_version_2(dataset.table, roles, record["rows"])
        old = state_in(record, record["rows"])
        if positions[0]:
            old = with_names_by_place(old, dataset.table)
    else:  # only version 1 did not store their number
        n_rows, positions = rows_as_read_then(dataset.table, roles)
        old = with_present_names(state_in(record, n_rows), dataset.table)
    if not old.says_anything:
        return None
    n_before = record.get("rows", n_rows)
    own = kept_rows(old.schema, n_before)
    said = [*own[old.guidance.all_rows], *np.delete(np.arange(n_before), own)]
    earlier = Earlier(record["data"], str(record["title"]), what_it_holds(record))
    id_column = next(iter(old.schema.columns_with("id")), None)

    def only_to_apply(obstacle: str) -> Earlier | None:
        # All sets of pictures have the same columns, so those show no kinship.
        return replace(earlier, obstacle=obstacle) if has_columns and not is_pictures else None

    by_id = has_columns and bool(ids)
    if by_id and id_column:
        position = {name: row for row, name in enumerate(dataset.table.text(id_column).tolist())}
        new_rows = {row: position[name] for row, name in ids.items() if name in position}
        if needs_proof(dataset.table, id_column) or "proofs" in record:
            proven = _proven(record, dataset, new_rows)
            # In a file of the same name, she can see the rows and vouch for them herself.
            by_id = not has_title or proven == new_rows or (is_pictures and "proofs" in record)
            new_rows = proven if by_id else new_rows
            if not new_rows:
                return only_to_apply(
                    f"“{id_column}” only numbers or names the rows of each file, and none of the "
                    "rows that the work is about is here unchanged."
                )
    elif has_columns and not said:  # preferences, names and conditions need no rows
        by_id, new_rows = True, {}
    elif has_title:
        new_rows = {row: new for new, row in enumerate(positions)}
    elif id_column:
        return only_to_apply(
            "It was kept without its IDs. Upload that file again to carry it over."
        )
    else:
        return only_to_apply("It has no IDs by which to carry it over.")

    if not (has_columns and ids) and max(said, default=0) >= n_rows:
        return only_to_apply("This file has fewer rows, so the others have most likely shifted.")
    kept = {name: role for name, role in old.schema.roles.items() if name in dataset.schema.roles}
    new_roles = dataset.schema.roles_with(kept)
    if by_id:  # a column that is new must not change the clusters unasked
        new_roles |= {
            n: "shown" for n, role in new_roles.items() if n not in kept and role in FEATURE_ROLES
        }
    schema = replace(
        dataset.schema,
        roles=new_roles,
        missing=old.schema.missing if has_columns else None,
        orders={n: o for n, o in old.schema.orders.items() if n in kept},
        text=old.schema.text,
        features=old.schema.features,
    )
    places = np.array([new_rows.get(row, -1) for row in range(n_before)], dtype=np.int64)
    state = _with_rows(old, schema, places, len(dataset))
    before = kept_rows(old.schema, n_before).tolist()
    names = {row: ids[place] for row, place in enumerate(before) if place in ids}
    lost = _lost(old.guidance, state.guidance, lambda row: new_rows.get(before[row]), names)
    lost += [f"the parts of “{each.name}”" for each in old.nested if not state.nested_in(each.name)]
    return replace(earlier, state=state, by_id=by_id, lost=lost, known=list(new_rows.values()))


def _proven(record: Record, dataset: Dataset, new_rows: dict[int, int]) -> dict[int, int]:
    """Those whose cells or pixels are still the same."""
    before = dict(zip((row for row, _ in record["ids"]), record.get("proofs", ()), strict=False))
    columns = [name for name, role in record["meaning"]["roles"].items() if role in FEATURE_ROLES]
    now = proofs_of(dataset.table, columns, list(new_rows.values()))
    found = zip(new_rows.items(), now, strict=True)
    return {old: new for (old, new), proof in found if agree(str(before.get(old)), proof)}


def _with_rows(old: State, schema: Schema, places: Ints, n_rows: int) -> State:
    """`places` has each old row's position in the new table, or −1. Rows that were left out stay out."""
    before = kept_rows(old.schema, len(places))
    positions = np.setdiff1d(np.arange(n_rows), np.delete(places, before))
    guidance = moved(old.guidance, _among(positions, places[before], n_rows), len(positions))
    nested = (_nested_with_rows(each, schema, places, n_rows) for each in old.nested)
    schema = keeping_only(schema, positions, n_rows)
    return State(schema, old.settings, guidance, nested=tuple(filter(None, nested)))


def _nested_with_rows(old: Nested, schema: Schema, places: Ints, n_rows: int) -> Nested | None:
    """On those of its rows that are still there. The others join when it is opened."""
    inner, there = old.state, places[kept_rows(old.state.schema, len(places))]
    positions = np.sort(there[there >= 0])
    if not len(positions) or inner.edited_labels is None:
        return None
    guidance = moved(inner.guidance, _among(positions, there, n_rows), len(positions))
    clusters, order = (
        Clusters.unpacked(inner.edited_labels, inner.guidance.groups),
        np.argsort(there)[-len(positions) :],
    )
    labels = Clusters(clusters.labels[order], clusters.names).packed(guidance.groups)
    numbers = np.zeros(labels.values().max() + 1, dtype=np.int64)
    numbers[labels.values()] = np.array(old.numbers)[clusters.labels[order]]
    state = State(keeping_only(schema, positions, n_rows), inner.settings, guidance, labels)
    return Nested(old.name, state, tuple(numbers.tolist()))


def _among(positions: Ints, wanted: Ints, n_rows: int) -> Ints:
    rows = np.full(n_rows + 1, -1)  # the last is what −1 picks
    rows[positions] = np.arange(len(positions))
    return rows[wanted]


def _lost(old: Guidance, new: Guidance, row_map: RowMap, ids: Mapping[int, str]) -> list[str]:
    def name(row: int) -> str:
        return ids.get(row, str(row + 1))

    lost = [f"the group “{group.name}”" for group in old.groups if not new.group(group.name)]
    lost += [
        f"{name(row)} in “{group}”" for row, group in old.group_of.items() if row_map(row) is None
    ]
    gone = (pair for pair in old.pairs if None in map(row_map, pair[:2]))
    for group in filter(lambda group: new.group(group.name), old.groups):
        # A member whose ID was not stored may well be there, and counts as new.
        members = (row for row in group.locked_rows.tolist() if not ids or row in ids)
        if n_gone := sum(row_map(row) is None for row in members):
            lost.append(f"{count(n_gone, 'locked row')} of “{group.name}”")
    return lost + [f"the pair {name(a)} and {name(b)}" for a, b, _ in gone]
