"""Carrying work over to another table with the same columns, such as next month's.

Rows are matched by ID. Work that knows its rows only by position is offered for a file of the same
title, which may have been edited or be read better now; the user must then see the rows and confirm.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from linklab.data.builtin import BUILT_IN
from linklab.data.dataset import Dataset
from linklab.data.encoding import FEATURE_ROLES
from linklab.data.table import LeftOut
from linklab.errors import InputError
from linklab.pairs.pair import Answer, Example, Pair
from linklab.workspace.groups import Group
from linklab.workspace.guidance import Guidance
from linklab.workspace.migrations import Record
from linklab.workspace.per_row import PerRow
from linklab.workspace.records import state_in
from linklab.workspace.state import State
from linklab.workspace.stored import refusing_damage, unpacked, what_it_holds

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

    @property
    def rows(self) -> list[tuple[int, str]]:
        """Each row that it says something about, and what."""
        assert self.state is not None
        said = [
            (row, f"in “{group.name}”")
            for group in self.state.guidance.groups
            for row in group.given or group.typical[0][:1]
        ]
        for number, (a, b, kind) in enumerate(self.state.guidance.pairs, 1):
            words = f"pair {number}: {'same group' if kind == 'must' else 'different groups'}"
            said += [(a, words), (b, words)]
        return said


def stored_records(stored: Mapping[str, str]) -> Iterator[Record]:
    for text in stored.values():
        with suppress(InputError):
            yield unpacked(text, "")


def find_earlier(records: Iterable[Record], dataset: Dataset) -> Earlier | None:
    """The first that says anything and suits this data."""
    for record in records:
        with suppress(InputError), refusing_damage(""):
            if record["data"] != dataset.key and (earlier := _carried(record, dataset)):
                return earlier
    return None


def _carried(record: Record, dataset: Dataset) -> Earlier | None:
    if record["data"] in BUILT_IN:
        return None
    roles, ids = record["meaning"]["roles"], {int(row): name for row, name in record.get("ids", ())}
    used = {name for name, role in roles.items() if role in (*FEATURE_ROLES, "id")}
    has_columns = used <= set(dataset.table.columns)
    if not has_columns and record["title"] != dataset.table.title:
        return None
    # Version 1 did not store the number of rows, and its readers left out fewer lines.
    left_out = LeftOut() if "rows" in record else dataset.table.left_out
    n_above = _rows_above(left_out, roles)
    n_rows = n_above + len(dataset) + len(left_out.inner_rows) + left_out.n_at_end
    old = state_in(record, record.get("rows", n_rows))
    if left_out.once_rows and len(roles) == len(dataset.table.columns):
        old = _renamed(old, dict(zip(roles, dataset.table.columns, strict=True)))
    if not old.says_anything:
        return None
    earlier = Earlier(record["data"], str(record["title"]), what_it_holds(record))
    only_to_apply = earlier if has_columns else None
    by_id = has_columns and bool(ids)
    if by_id:
        cells = dataset.table.text(old.schema.columns_with("id")[0]).tolist()
        position = {name: row for row, name in enumerate(cells)}
        new_rows = {row: position[name] for row, name in ids.items() if name in position}
    elif record["title"] == dataset.table.title:
        n_body = len(dataset) + len(left_out.inner_rows)
        former = n_above + np.delete(np.arange(n_body), list(left_out.inner_rows))
        new_rows = {row: new for new, row in enumerate(former.tolist())}
    else:
        return only_to_apply

    row_map = new_rows.get
    guidance = _moved(old.guidance, row_map, len(dataset))
    lost = _lost(old.guidance, guidance, row_map, lambda row: ids.get(row, str(row + 1)))
    # A file that has lost rows has most likely shifted the others.
    if not by_id and max(old.guidance.all_rows, default=0) >= n_rows:
        return only_to_apply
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
    state = State(schema, old.settings, guidance)
    return replace(earlier, state=state, by_id=by_id, lost=lost)


def _rows_above(left_out: LeftOut, names: Iterable[str]) -> int:
    """How many lines of the header were rows then. The work's names tell which line was its header."""
    if not left_out.once_rows:
        return 0
    return max(left_out.once_rows, key=lambda line: len(line[0].intersection(names)))[1]


def _renamed(state: State, names: dict[str, str]) -> State:
    """For columns whose names have gained the rest of the header."""
    if not all(old in new or old not in names.values() for old, new in names.items()):
        return state  # the columns have changed places
    roles = {names[name]: role for name, role in state.schema.roles.items()}
    preferences = tuple(
        each._replace(more=names.get(each.more, each.more), less=names.get(each.less, each.less))
        for each in state.guidance.preferences
    )
    guidance = replace(state.guidance, preferences=preferences)
    return replace(state, schema=replace(state.schema, roles=roles), guidance=guidance)


def _moved(guidance: Guidance, row_map: RowMap, n_rows: int) -> Guidance:
    def rows(some: Iterable[int]) -> tuple[int, ...]:
        return tuple(row for row in map(row_map, some) if row is not None)

    def answer(old: Answer) -> Answer | None:
        if isinstance(old, Example):
            return Example(new[0], old.group) if (new := rows([old.row])) else None
        return Pair.of(ends[0], ends[1], old.kind) if len(ends := rows(old[:2])) == 2 else None

    def group(old: Group) -> Group:
        locked = rows(old.locked_rows.tolist())
        lock = PerRow.of(np.isin(np.arange(n_rows), locked)) if locked else None
        typical = tuple(filter(None, map(rows, old.typical))) or ((locked[:1],) if locked else ())
        return Group(old.name, rows(old.examples), rows(old.placed), typical, lock).without(())

    return Guidance(
        tuple(pair for pair in map(answer, guidance.pairs) if isinstance(pair, Pair)),
        guidance.preferences,
        tuple((ends[0], ends[1]) for ends in map(rows, guidance.skipped) if len(ends) == 2),
        skipped_rows=rows(guidance.skipped_rows),
        confirmed=tuple(filter(None, map(answer, guidance.confirmed))),
    ).with_groups(map(group, guidance.groups))


def _lost(old: Guidance, new: Guidance, row_map: RowMap, name: Callable[[int], str]) -> list[str]:
    lost = [f"the group “{group.name}”" for group in old.groups if not new.group(group.name)]
    lost += [
        f"{name(row)} in “{group}”" for row, group in old.group_of.items() if row_map(row) is None
    ]
    gone = (pair for pair in old.pairs if None in map(row_map, pair[:2]))
    return lost + [f"the pair {name(a)} and {name(b)}" for a, b, _ in gone]
