"""Carrying work over to another table with the same columns, such as next month's.

Rows are matched by ID, and a running number or a file's name also needs the same values. Work that knows
its rows only by position is offered for a file of the same title, which may have been edited or be read
better now; the user must then see the rows and confirm.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Ints
from linklab.data.builtin import BUILT_IN
from linklab.data.dataset import Dataset
from linklab.data.encoders.encoding import FEATURE_ROLES
from linklab.data.identity import agree, needs_proof, proofs_of
from linklab.data.left_out import keeping_only, kept_rows
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.guidance.groups import Group, is_made_up
from linklab.guidance.moving import moved
from linklab.guidance.per_row import PerRow
from linklab.wording import count, listed
from linklab.workspace.fitting.clusters import Packed
from linklab.workspace.state import Kept, Nested, State
from linklab.workspace.storage.earlier_conditions import with_present_conditions
from linklab.workspace.storage.earlier_readings import (
    rows_as_read_then,
    rows_under_version_2,
    with_names_by_place,
    with_present_names,
)
from linklab.workspace.storage.migrations import Record
from linklab.workspace.storage.records import state_in
from linklab.workspace.storage.stored import (
    refusing_damage,
    rows_of_groups,
    unpacked,
    what_it_holds,
)

LOST_LISTED = 30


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
    n_weighty: int = 0
    """So many of `lost`, at its start, are more than single answers."""

    @property
    def lost_in_words(self) -> str:
        """Only answers are ever cut short."""
        return listed(self.lost, most=max(LOST_LISTED, self.n_weighty))

    def rows(self, n_in_table: int) -> list[tuple[int, str]]:
        """Each row of the whole table that it says something about, and what."""
        assert self.state is not None
        guidance, own = self.state.guidance, kept_rows(self.state.schema, n_in_table).tolist()
        said = [(own[row], f"in “{name}”") for row, name in guidance.group_of.items()]
        for name, rows in rows_of_groups(self.state, n_in_table).items():
            if name not in guidance.group_of.values():
                said += [(row, f"in “{name}”") for row in rows[:1]]
        said += [(own[row], f"not in “{g.name}”") for g in guidance.groups for row in g.outsiders]
        for number, (a, b, kind) in enumerate(guidance.pairs, 1):
            words = f"pair {number}: {'same group' if kind == 'must' else 'different groups'}"
            said += [(own[a], words), (own[b], words)]
        return said + [(row, "left out") for row in np.delete(np.arange(n_in_table), own).tolist()]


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


def earlier_work(record: Record, dataset: Dataset) -> Earlier:
    """For a caller who cannot be shown the rows to confirm, so they must be found by their IDs."""
    roles = record["meaning"]["roles"]
    used = [name for name, role in roles.items() if role in (*FEATURE_ROLES, "id")]
    if absent := [f"“{name}”" for name in used if name not in dataset.table.columns]:
        raise InputError(f"The new data lacks {listed(absent)}. Add or rename what is missing.")
    # Without its title, since a file of the same name proves nothing.
    earlier = _carried(record | {"data": "", "title": None}, dataset, even_settings=True)
    if earlier is None or earlier.state is None:
        obstacle = earlier.obstacle if earlier else "Its rows cannot be found in the new data."
        raise InputError(
            f"This work cannot be carried over. {obstacle} Give both tables an ID column, or use apply."
        )
    return earlier


def _carried(record: Record, dataset: Dataset, *, even_settings: bool = False) -> Earlier | None:
    is_pictures = dataset.table.pictures is not None
    if record["data"] in BUILT_IN or bool(record["meaning"].get("features")) != is_pictures:
        return None
    roles, ids = record["meaning"]["roles"], {int(row): name for row, name in record.get("ids", ())}
    used = {name for name, role in roles.items() if role in (*FEATURE_ROLES, "id")}
    has_columns = used <= set(dataset.table.columns)
    has_title = record["title"] == dataset.table.title
    if not (has_columns or has_title):
        return None
    record = with_present_conditions(record, dataset)
    if "rows" in record:
        n_rows, positions = rows_under_version_2(dataset.table, roles, record["rows"])
        old = state_in(record, record["rows"])
        if positions[0]:
            old = with_names_by_place(old, dataset.table)
        elif not has_columns:
            old = with_present_names(old, dataset.table)
    else:  # only version 1 did not store their number
        n_rows, positions = rows_as_read_then(dataset.table, roles)
        old = with_present_names(state_in(record, n_rows), dataset.table)
    if not (old.says_anything or even_settings):
        return None
    n_before = record.get("rows", n_rows)
    own = kept_rows(old.schema, n_before)
    said = [*own[old.guidance.all_rows], *old.schema.left_out_by_her()]
    said += [row for rows in rows_of_groups(old, n_before).values() for row in rows[:1]]
    said += [
        row for g in old.guidance.groups if g.lock for row in np.flatnonzero(g.lock.values())[-1:]
    ]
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
        compare=old.schema.compare if has_columns else "values",
    )
    places = np.array([new_rows.get(row, -1) for row in range(n_before)], dtype=np.int64)
    state = _with_rows(old, schema, places, len(dataset))
    if by_id and len(ids) < n_before:  # a kept column needs the ID of every row
        state = replace(state, kept=())
    lost = _lost_groups(old, state, places, ids)
    if not state.kept:
        lost += [f"the column “{name}”" for name, _ in old.kept if name not in schema.roles]
    return replace(
        earlier,
        state=state,
        by_id=by_id,
        lost=lost + _lost_answers(old, places, ids),
        known=list(new_rows.values()),
        n_weighty=len(lost),
    )


def _proven(record: Record, dataset: Dataset, new_rows: dict[int, int]) -> dict[int, int]:
    """Those whose cells or pixels are still the same."""
    before = dict(zip((row for row, _ in record["ids"]), record.get("proofs", ()), strict=False))
    columns = [name for name, role in record["meaning"]["roles"].items() if role in FEATURE_ROLES]
    now = proofs_of(dataset.table, columns, list(new_rows.values()))
    found = zip(new_rows.items(), now, strict=True)
    return {old: new for (old, new), proof in found if agree(str(before.get(old)), proof)}


def _with_rows(old: State, schema: Schema, places: Ints, n_rows: int) -> State:
    """`places` has each old row's position in the new table, or −1. Rows that were left out stay out."""
    out = places[old.schema.left_out_by_her()]
    state = _moved(old, schema, places, np.setdiff1d(np.arange(n_rows), out), n_rows)
    nested = []
    for name, inner in old.nested:
        # On those of its rows that are still there. The others join when it is opened.
        there = places[kept_rows(inner.schema, len(places))]
        there = np.sort(there[there >= 0])
        # Work needs some rows, and opening it cuts them down to the group's.
        parts = _moved(inner, schema, places, there if len(there) else np.arange(n_rows), n_rows)
        if state.guidance.group(name) and (len(there) or parts.guidance.groups):
            nested.append(Nested(name, parts))
    return replace(state.moved_on(anew=True), nested=tuple(nested))


def _moved(old: State, schema: Schema, places: Ints, positions: Ints, n_rows: int) -> State:
    """On these `positions` of the new table. A group that has no row left goes, unless it can find some."""

    def per_row(values: Ints) -> Ints:
        new = np.zeros(n_rows + 1, dtype=np.int64)  # the last is what −1 picks
        new[places] = values
        return new[:-1]

    rows = np.full(n_rows + 1, -1)
    rows[positions] = np.arange(len(positions))
    guidance = moved(old.guidance, rows[places[kept_rows(old.schema, len(places))]])
    numbers = per_row(old.base.clusters.of_rows(len(places)) + 1) if old.base else np.zeros(1)
    names = [
        (n, name) for n, name in (old.base.clusters.names if old.base else ()) if n + 1 in numbers
    ]
    groups = []
    for group in guidance.groups:
        members = per_row(group.lock.values()) if group.lock else np.zeros(1)
        has_rows = members.any() or any(name == group.name for _, name in names)
        lock = PerRow.of(members) if members.any() else None
        groups.append(replace(group, lock=lock, origin=group.origin if has_rows else None))
    guidance = guidance.with_groups(groups)
    if schema.columns_with("text"):  # there, a name that she typed finds texts
        groups = [guidance.group(g.name) or _as_theme(g) for g in old.guidance.groups]
        guidance = guidance.with_groups(groups)
    clusters = Packed(PerRow.of(numbers), tuple(each for each in names if guidance.group(each[1])))
    base = old.base and replace(old.base, clusters=clusters, overruled=())
    kept = tuple(
        Kept(name, each._replace(numbers=PerRow.of(per_row(each.of_rows(len(places)) + 1))))
        for name, each in old.kept
        if name not in schema.roles  # the new table may be an export that has it
    )
    return State(keeping_only(schema, positions, n_rows), old.settings, guidance, base, kept=kept)


def _as_theme(group: Group) -> Group:
    is_telling = group.is_typed and not (group.is_none or is_made_up(group.name))
    return Group(group.name, about="" if is_telling else None)


def _lost_groups(old: State, new: State, places: Ints, ids: Mapping[int, str]) -> list[str]:
    groups = old.guidance.groups
    lost = [f"the group “{group.name}”" for group in groups if not new.guidance.group(group.name)]
    for name, inner in old.nested:
        if (parts := new.nested_in(name)) is None:
            lost.append(f"the parts of “{name}”")
            continue
        gone = (g for g in inner.guidance.groups if not parts.state.guidance.group(g.name))
        lost += [f"the part “{group.name}” of “{name}”" for group in gone]
    for group in groups:
        if group.lock and new.guidance.group(group.name):
            rows = np.flatnonzero(group.lock.values() * (places < 0)).tolist()
            # A member whose ID was not stored may well be there, and counts as new.
            if n_gone := sum(not ids or row in ids for row in rows):
                lost.append(f"{count(n_gone, 'locked row')} of “{group.name}”")
    return lost


def _lost_answers(old: State, places: Ints, ids: Mapping[int, str]) -> list[str]:
    own = kept_rows(old.schema, len(places))
    is_gone, guidance = places[own] < 0, old.guidance

    def name(row: int) -> str:
        return ids.get(int(own[row]), str(own[row] + 1))

    lost = [f"{name(row)} in “{group}”" for row, group in guidance.group_of.items() if is_gone[row]]
    return lost + [
        f"the pair {name(a)} and {name(b)}" for a, b, _ in guidance.pairs if is_gone[[a, b]].any()
    ]
