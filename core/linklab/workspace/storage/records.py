"""A state as JSON of the present version, and back. Nothing that is read is trusted."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from linklab.arrays import check_choice
from linklab.data.left_out import kept_rows
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.guidance.answers import Answer, Example, Pair
from linklab.guidance.checks import as_pairs, as_rows
from linklab.guidance.contradictions import contradiction
from linklab.guidance.groups import Definition, Group, tidy_name
from linklab.guidance.guidance import Guidance
from linklab.guidance.per_row import PerRow
from linklab.guidance.preferences import Preference, margin_value
from linklab.limits import check_limit
from linklab.workspace.fitting.clusters import Packed
from linklab.workspace.settings import Settings
from linklab.workspace.state import MOST_KEPT, Base, Kept, Nested, State
from linklab.workspace.storage.migrations import Record

# A stored cluster's number sizes arrays, so a link must not be able to make it huge.
HIGHEST_NUMBER = 5000


def state_record(state: State) -> Record:
    guidance = state.guidance
    return {
        "meaning": state.schema.record(),
        "settings": asdict(state.settings),
        "pairs": guidance.pairs,
        "preferences": guidance.preferences,
        "groups": [
            {
                "name": group.name,
                "examples": group.examples,
                "placed": group.placed,
                "outsiders": group.outsiders,
                "lock": group.lock and group.lock.text,
                "about": group.about,
                "where": group.where,
                "origin": group.origin,
                "typed": group.is_typed,
            }
            for group in guidance.groups
        ],
        "skipped": guidance.skipped,
        "skipped_rows": guidance.skipped_rows,
        "confirmed": guidance.confirmed,
        "base": state.base and _base_record(state.base),
        "guesses": state.guesses,
        "spot_checks": state.spot_checks,
        "asked": state.was_asked,
        "complete": guidance.is_complete,
        "kept": [clusters_record(clusters) | {"name": name} for name, clusters in state.kept],
        "nested": [state_record(inner) | {"name": name} for name, inner in state.nested],
    }


def clusters_record(clusters: Packed) -> Record:
    return {"numbers": clusters.numbers.text, "names": clusters.names}


def state_in(record: Record, n_in_table: int) -> State:
    n_rows = len(kept_rows(schema := schema_in(record), n_in_table))
    guidance = _guidance_in(record, n_rows, n_in_table)
    return State(
        schema,
        Settings(**record["settings"]),
        guidance,
        record["base"] and _base_in(record["base"], guidance, n_rows, n_in_table),
        tuple(_nested_in(each, n_in_table) for each in record.get("nested", ())),
        tuple(map(bool, record["guesses"])),
        tuple(map(bool, record["spot_checks"])),
        bool(record.get("asked")),
        _kept_in(record.get("kept", ()), schema, n_in_table),
    )


def clusters_in(record: Record, guidance: Guidance, n_in_table: int) -> Packed:
    clusters, groups = _packed_in(record, n_in_table), {g.name for g in guidance.real_groups}
    if not groups.issuperset(name for _, name in clusters.names):
        raise InputError("its clusters are those of other groups")
    return clusters


def _packed_in(record: Record, n_in_table: int) -> Packed:
    values, names = PerRow(record["numbers"]).values(), dict(record["names"])
    if len(values) > n_in_table or values.max() > HIGHEST_NUMBER:
        raise InputError("its clusters are those of other rows")
    if len(set(names.values())) < len(names) or 0 in names:
        raise InputError("its clusters are those of other groups")
    numbers = checked_rows(list(names), HIGHEST_NUMBER)
    named = zip(numbers, map(str, names.values()), strict=True)
    return Packed(PerRow(record["numbers"]), tuple(named))


def _kept_in(records: Sequence[Record], schema: Schema, n_in_table: int) -> tuple[Kept, ...]:
    names = {tidy_name(each["name"]) for each in records} - schema.roles.keys()
    if not len(records) == len(names) <= MOST_KEPT:
        raise InputError("its kept clusters have the names of other columns, or are too many")
    return tuple(Kept(tidy_name(each["name"]), _packed_in(each, n_in_table)) for each in records)


def schema_in(record: Record) -> Schema:
    return Schema(**record["meaning"])


def answer_in(item: Any, n_rows: int) -> Answer:
    """[row, group] or [a, b, kind]."""
    if len(item) == 2:
        return Example(checked_rows(item[:1], n_rows)[0], str(item[1]))
    a, b, kind = item
    in_range = type(a) is type(b) is int and 0 <= min(a, b) < max(a, b) < n_rows
    if not (in_range and kind in ("must", "cannot")):
        raise InputError(f"({a}, {b}, {kind}) is not a pair of these rows")
    return Pair.of(a, b, kind)


def checked_rows(rows: Any, n_rows: int) -> tuple[int, ...]:
    return tuple(as_rows(rows, n_rows, "a list of rows").tolist())


def _nested_in(record: Record, n_in_table: int) -> Nested:
    if record["nested"]:
        raise InputError("its groups have more than two levels")
    state = state_in(record, n_in_table)
    if state.base is None:
        raise InputError("a group's parts are missing")
    return Nested(tidy_name(record["name"]), state)


def _base_record(base: Base) -> Record:
    flags = {"current": base.is_current, "accepted": base.is_accepted, "chosen": base.is_chosen}
    return clusters_record(base.clusters) | flags | {"overruled": base.overruled}


def _base_in(record: Record, guidance: Guidance, n_rows: int, n_in_table: int) -> Base:
    overruled = (answer_in(item, n_rows) for item in record["overruled"])
    return Base(
        clusters_in(record, guidance, n_in_table),
        bool(record["current"]),
        bool(record["accepted"]),
        bool(record["chosen"]),
        tuple(pair for pair in overruled if isinstance(pair, Pair)),
    )


def _guidance_in(record: Record, n_rows: int, n_in_table: int) -> Guidance:
    check_limit("pairs", len(record["pairs"]), "Open it on a server with higher limits.")
    preferences = [
        Preference(str(more), str(less), margin) for more, less, margin in record["preferences"]
    ]
    for more, less, margin in preferences:
        margin_value(margin, 1)
        if more == less:
            raise InputError(f"“{more}” is preferred to itself")
    pairs = [answer_in((a, b, kind), n_rows) for a, b, kind in record["pairs"]]
    as_pairs(record["skipped"], n_rows, "skipped")
    guidance = Guidance(
        tuple(pair for pair in dict.fromkeys(pairs) if isinstance(pair, Pair)),
        skipped=tuple((a, b) for a, b in record["skipped"]),
        skipped_rows=checked_rows(record["skipped_rows"], n_rows),
        confirmed=tuple(answer_in(item, n_rows) for item in record["confirmed"]),
        is_complete=bool(record.get("complete")),
    ).with_groups(_group_in(each, n_rows, n_in_table) for each in record["groups"])

    if len(guidance.group_of) < sum(len(group.given) for group in guidance.groups):
        raise InputError("a row is in two groups")
    if any(guidance.group(group.name) is not group for group in guidance.groups):
        raise InputError("two groups have one name")
    if contradiction(guidance, n_rows):
        raise InputError("its answers contradict each other")
    return guidance.with_preferences(preferences)


def _group_in(record: Record, n_rows: int, n_in_table: int) -> Group:
    """Only the name and the examples must be there."""
    about, where, lock = record.get("about"), record.get("where"), record.get("lock")
    if about is not None or where is not None:
        Definition.of(record["name"], about, where)
    if lock is not None and len(PerRow(lock).values()) != n_in_table:
        raise InputError("its locks are those of other rows")
    check_choice("a group's origin", record.get("origin") or "named", ("named", "shaped"))
    return Group(
        tidy_name(record["name"]),
        checked_rows(record["examples"], n_rows),
        checked_rows(record.get("placed"), n_rows),
        checked_rows(record.get("outsiders"), n_rows),
        lock and PerRow(lock),
        about if about is None else str(about),
        where or None,
        record.get("origin") or None,
        bool(record.get("typed", True)),
    )
