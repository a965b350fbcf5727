"""The migration from version 3, which held memberships as `held`, `accepted` and each group's `typical` rows.

It reads and writes only the stored forms, and so must not follow later changes to the state.
"""

import re
from itertools import count
from typing import Any

import numpy as np

from linklab.arrays import Ints
from linklab.guidance.per_row import PerRow

Record = dict[str, Any]


def with_one_base(record: Record) -> Record:
    replaced = [_state(each, []) for each in record.get("replaced", ())]
    return _state(record, record["anchors"]) | {"replaced": replaced}


def _state(old: Record, anchors: list[int | None]) -> Record:
    names, accepted = [group["name"] for group in old["groups"]], old["accepted"]
    held = old["held"] and _clusters(old, PerRow(old["held"]).values(), names, anchors)
    flags = {"current": False, "accepted": bool(accepted), "overruled": []}
    flags["chosen"] = bool(accepted and accepted.get("chosen"))
    base = None
    if "numbers" in old:  # the inside of a group
        base = held | flags | {"current": True}
    elif accepted:
        base = (
            _clusters(old, PerRow(accepted["labels"]).values(), accepted["names"], anchors) | flags
        )
        base["current"] = accepted["labels"] == old["held"]
    elif typical := {
        r: h for h, g in enumerate(old["groups"]) for part in g["typical"] for r in part
    }:
        if min(typical) < 0 or max(typical) > 10**6:
            raise ValueError("no table has such a row")
        labels = np.full(max(typical) + 1, -1)
        labels[list(typical)] = list(typical.values())
        base = _clusters(old, labels, names, []) | flags

    groups = [_group(old, group, names) for group in old["groups"]]
    nested = [_state(each, []) for each in old.get("nested", ())]
    return old | {"groups": groups, "base": base, "held": held, "nested": nested}


def _group(state: Record, old: Record, names: list[str]) -> Record:
    n_typical = sum(map(len, old["typical"]))
    origin = "shaped" if n_typical > 1 else "named" if n_typical else None
    stem, _, ending = str(old["name"]).rpartition(" ")
    is_made_up = bool(re.fullmatch(r"Group [A-Z]", str(old["name"]))) or (
        ending.isdigit() and stem in names
    )
    lock = old["lock"] and PerRow.of(_in_whole_table(state, PerRow(old["lock"]).values())).text
    return old | {"origin": origin, "typed": not is_made_up, "lock": lock}


def _clusters(state: Record, labels: Ints, names: list[str], anchors: list[int | None]) -> Record:
    """The groups had the first labels. A cluster had the number of its anchor row, or its own if inside."""
    numbers: dict[int, int] = dict(enumerate(state.get("numbers", ())))
    if "None of these" in names:
        numbers[names.index("None of these")] = 0
    for number, row in enumerate(anchors, 1):
        if row is not None:
            numbers.setdefault(int(labels[row]), number)
    used, first_rows = np.unique(labels, return_index=True)
    free = (number for number in count(1) if number not in numbers.values())
    for label in used[np.argsort(first_rows)].tolist():
        if label >= 0 and label not in numbers:
            numbers[label] = next(free)

    stored = np.array([*(numbers.get(label, -1) + 1 for label in range(labels.max() + 1)), 0])[
        labels
    ]
    groups = {group["name"] for group in state["groups"]} - {"None of these"}
    named = [(numbers[h], name) for h, name in enumerate(names) if h in used and name in groups]
    return {"numbers": PerRow.of(_in_whole_table(state, stored)).text, "names": sorted(named)}


def _in_whole_table(state: Record, values: Ints) -> Ints:
    """Version 3 counted only the rows that took part."""
    if not (left_out := state["meaning"].get("left_out")):
        return values
    is_out = PerRow(left_out).values()
    whole = np.zeros(len(is_out), dtype=np.int64)
    whole[np.flatnonzero(is_out == 0)[: len(values)]] = values
    return whole
