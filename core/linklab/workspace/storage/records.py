"""A state as JSON of the present version, and back. Nothing that is read is trusted."""

from dataclasses import asdict
from typing import Any

from linklab.data.dataset import kept_rows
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
from linklab.workspace.settings import Settings
from linklab.workspace.state import Accepted, Nested, State
from linklab.workspace.storage.migrations import Record

# A stored cluster's number sizes arrays, so a link must not be able to make it huge.
HIGHEST_LABEL = 5000


def state_record(state: State) -> Record:
    guidance = state.guidance.as_stated()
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
                "typical": group.typical,
                "lock": group.lock and group.lock.text,
                "about": group.about,
                "where": group.where,
            }
            for group in guidance.groups
        ],
        "skipped": guidance.skipped,
        "skipped_rows": guidance.skipped_rows,
        "confirmed": guidance.confirmed,
        "held": state.edited_labels and state.edited_labels.text,
        "accepted": _accepted_record(state),
        "guesses": state.guesses,
        "spot_checks": state.spot_checks,
        "asked": state.was_asked,
        "complete": guidance.is_complete,
        "nested": [
            state_record(inner) | {"name": name, "numbers": numbers}
            for name, inner, numbers in state.nested
        ],
    }


def state_in(record: Record, n_in_table: int) -> State:
    n_rows = len(kept_rows(schema := schema_in(record), n_in_table))
    return State(
        schema,
        Settings(**record["settings"]),
        _guidance_in(record, n_rows),
        _per_row(record["held"], n_rows),
        tuple(map(bool, record["guesses"])),
        tuple(map(bool, record["spot_checks"])),
        _accepted_in(record, n_rows),
        tuple(_nested_in(each, n_in_table) for each in record.get("nested", ())),
        bool(record.get("asked")),
    )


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
    numbers = tuple(checked_rows([number], HIGHEST_LABEL)[0] for number in record["numbers"])
    if state.edited_labels is None or state.edited_labels.values().max() >= len(numbers):
        raise InputError("a group's parts are missing")
    return Nested(tidy_name(record["name"]), state, numbers)


def _accepted_record(state: State) -> Record | None:
    if state.accepted is None:
        return None
    labels, names, is_chosen = state.accepted
    return {"labels": labels.text, "names": names, "chosen": is_chosen}


def _accepted_in(record: Record, n_rows: int) -> Accepted | None:
    stored = record["accepted"]
    labels = _per_row(stored["labels"], n_rows) if stored else None
    if labels is None:
        return None
    return Accepted(labels, tuple(map(str, stored["names"])), bool(stored.get("chosen")))


def _guidance_in(record: Record, n_rows: int) -> Guidance:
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
    ).with_groups(_group_in(each, n_rows) for each in record["groups"])

    if len(guidance.group_of) < sum(len(group.given) for group in guidance.groups):
        raise InputError("a row is in two groups")
    if any(guidance.group(group.name) is not group for group in guidance.groups):
        raise InputError("two groups have one name")
    if contradiction(guidance, n_rows):
        raise InputError("its answers contradict each other")
    return guidance.with_preferences(preferences)


def _group_in(record: Record, n_rows: int) -> Group:
    about, where = record.get("about"), record.get("where")
    if about is not None or where is not None:
        Definition.of(record["name"], about, where)
    return Group(
        tidy_name(record["name"]),
        checked_rows(record["examples"], n_rows),
        checked_rows(record["placed"], n_rows),
        tuple(checked_rows(part, n_rows) for part in record["typical"] if part),
        _per_row(record["lock"], n_rows),
        about if about is None else str(about),
        where or None,
    )


def _per_row(text: str | None, n_rows: int) -> PerRow | None:
    if text is None:
        return None
    values = PerRow(text).values()
    if len(values) != n_rows or values.max() > HIGHEST_LABEL:
        raise InputError("its clusters are those of other rows")
    return PerRow(text)
