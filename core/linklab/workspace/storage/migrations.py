"""Bringing stored work from any released version to the present one, a version at a time."""

from collections.abc import Callable
from typing import Any

from linklab.arrays import check_count
from linklab.errors import InputError
from linklab.workspace.storage.version_3 import with_one_base

Record = dict[str, Any]

VERSION = 4
# Marks a record whose conditions earlier_conditions.py has yet to rewrite.
EARLIER_DATES = "earlier_dates"


def _names_become_groups(record: Record) -> Record:
    """A name was tied to one row of its cluster, which is now its group's typical row."""

    def state(old: Record) -> Record:
        groups: dict[str, Record] = {}
        for row, given in old.get("names", ()):
            name, copy = str(given), 1
            while name.casefold() in groups:  # two clusters could have one name
                copy += 1
                name = f"{given} {copy}"
            group = {"name": name, "examples": [], "placed": [], "typical": [[row]], "lock": None}
            groups[name.casefold()] = group
        new = {"groups": list(groups.values()), "held": None, "skipped": old.get("skipped", [])}
        new |= {key: [] for key in ("skipped_rows", "confirmed", "guesses", "spot_checks")}
        return {key: value for key, value in old.items() if key != "names"} | new

    return state(record) | {"replaced": [state(each) for each in record.get("replaced", ())]}


def _without_reserved_name(record: Record) -> Record:
    """“None of these” has become an answer. A group that she called so must stay a group."""

    def free(name: Any) -> Any:
        return f"{name} (group)" if str(name).casefold() == "none of these" else name

    def state(old: Record) -> Record:
        confirmed = [
            each if len(each) == 3 else [each[0], free(each[1])] for each in old["confirmed"]
        ]
        groups = [group | {"name": free(group["name"])} for group in old["groups"]]
        return old | {"groups": groups, "confirmed": confirmed}

    if rule := record.get("rule"):
        record = record | {"rule": rule | {"names": [free(name) for name in rule["names"]]}}
    return state(record) | {"replaced": [state(each) for each in record.get("replaced", ())]}


def _clusters_stay(record: Record) -> Record:
    """Edited clusters become accepted ones. They were numbered without gaps, and keep those numbers."""

    def state(old: Record) -> Record:
        was_edited = old["held"] and any(group["typical"] for group in old["groups"])
        names = [group["name"] for group in old["groups"]]
        return old | {"accepted": {"labels": old["held"], "names": names} if was_edited else None}

    record = _without_reserved_name(record)
    record = state(record) | {"replaced": [state(each) for each in record.get("replaced", ())]}
    changed: Record = {"anchors": [row for row in record["anchors"] if row is not None]}
    if rule := record.get("rule"):
        changed["rule"] = rule | {"numbers": list(range(1, len(rule["names"]) + 1))}
    return record | changed


def _one_base_and_local_dates(record: Record) -> Record:
    return with_one_base(record) | {EARLIER_DATES: True}


# MIGRATIONS[n] turns a record of version n into one of version n + 1. None is ever changed.
MIGRATIONS: dict[int, Callable[[Record], Record]] = {
    1: _names_become_groups,
    2: _clusters_stay,
    3: _one_base_and_local_dates,
}


class NewerError(InputError):
    pass


def migrated(record: Record, what: str) -> Record:
    check_count("its version", record["version"])
    if record["version"] > VERSION:
        raise NewerError(f"{what} comes from a newer LinkLab. Update LinkLab to open it.")
    for version in range(record["version"], VERSION):
        record = MIGRATIONS[version](record) | {"version": version + 1}
    return record
