"""An assignment as a link or a file. Nothing that is read is trusted. See docs/files.md."""

import io
import json
import re
import zipfile
from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np

from linklab.arrays import check_count
from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.guidance.guidance import Guidance
from linklab.teaching.assignment import KEY_PREFIX, Assignment, Brief
from linklab.teaching.ready import READY, ready_assignment
from linklab.workspace.settings import View
from linklab.workspace.state import State
from linklab.workspace.storage.migrations import NewerError, Record
from linklab.workspace.storage.records import state_in, state_record
from linklab.workspace.storage.stored import inflated, packed, refusing_damage
from linklab.workspace.storage.workspace_file import open_workspace, save_workspace
from linklab.workspace.workspace import Workspace

VERSION = 1
MEMBER = "assignment.json"
MOST_BYTES = 500_000
ASSIGNMENT_LINK = re.compile(r"assignment=([A-Za-z0-9_-]+)")


def assignment_code(assignment: Assignment) -> str:
    """What follows `?assignment=`. Only built-in data fits in a link."""
    source, start = assignment.built_in, assignment.start
    if source is None:
        return ""
    if assignment.id in READY:
        return assignment.id
    usual = load_dataset(source.name).schema.roles
    roles = {name: role for name, role in source.schema.roles.items() if role != usual[name]}
    work = {
        "data": source.name,
        "meaning": asdict(source.schema) | {"roles": roles},
        "settings": asdict(start.settings),
        "preferences": start.guidance.preferences,
        "view": asdict(assignment.view),
    }
    return packed(_record(assignment) | work)


def assignment_from_code(code: str, load: Callable[[str], Dataset] = load_dataset) -> Assignment:
    if code in READY:
        return ready_assignment(code, load)
    what = "The assignment's link"
    with refusing_damage(what):
        record = checked_record(inflated(code, MOST_BYTES), "assignment", what)
        dataset = load(record["data"])
        chosen = {name: record[name] for name in ("settings", "preferences")}
        roles = dataset.schema.roles | record["meaning"]["roles"]
        chosen["meaning"] = record["meaning"] | {"roles": roles}
        state = state_in(state_record(State.first(dataset)) | chosen, len(dataset))
        work = Workspace(dataset, state)
        work.view = View(**record["view"] | {"columns": tuple(record["view"]["columns"])})
        return Assignment.of(work, _brief_in(record), _id_in(record))


def assignment_file(assignment: Assignment, *, for_marking: bool) -> bytes:
    """A workspace file with one more member. Only the copy for marking has hidden labels."""
    record = _record(assignment)
    if for_marking:
        record["labels"] = assignment.marking_truth().tolist()
    output = io.BytesIO(save_workspace(assignment.workspace()))
    with zipfile.ZipFile(output, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MEMBER, json.dumps(record))
    return output.getvalue()


def is_assignment_file(content: bytes) -> bool:
    try:
        return MEMBER in zipfile.ZipFile(io.BytesIO(content)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def open_assignment(content: bytes) -> Assignment:
    """From an assignment's file, or from text that holds its link."""
    if not is_assignment_file(content):
        if found := ASSIGNMENT_LINK.search(content.decode(errors="ignore")):
            return assignment_from_code(found[1])
        raise InputError("That is not an assignment. Use its link, or your copy for marking.")
    work, what = open_workspace(content), "The assignment's file"
    with refusing_damage(what):
        member = zipfile.ZipFile(io.BytesIO(content)).read(MEMBER)
        record = checked_record(member, "assignment", what)
        id, truth = _id_in(record), work.dataset.label_codes
        if "labels" in record:
            truth = np.array(record["labels"], dtype=np.int64)
            is_whole = truth.shape == (len(work.dataset),)
            if not (is_whole and truth.min() >= -1 and 0 < truth.max() < len(truth)):
                raise InputError("its labels are those of other rows")
        dataset = replace(work.dataset, own_key=KEY_PREFIX + id)
        guidance = Guidance(preferences=work.guidance.preferences)
        start = State(dataset.schema, work.settings, guidance)
        return Assignment(id, _brief_in(record), dataset, start, work.view, truth)


def checked_record(content: bytes, kind: str, what: str) -> Record:
    record: Record = json.loads(content)
    if record.get("format") != kind:
        raise InputError(f"it is no {kind}")
    check_count("its version", record["version"])
    if record["version"] > VERSION:
        raise NewerError(f"{what} comes from a newer LinkLab. Update LinkLab to open it.")
    return record


def _record(assignment: Assignment) -> Record:
    head = {"format": "assignment", "version": VERSION, "id": assignment.id}
    return head | asdict(assignment.brief)


def _brief_in(record: Record) -> Brief:
    return Brief(
        record["title"],
        record["task"],
        str(record["label"]),
        record["least_ari"],
        record["most_answers"],
        tuple(record["locked"]),
        tuple(record["hidden"]),
    )


def _id_in(record: Record) -> str:
    if not re.fullmatch(r"[0-9a-f]{10}", record["id"]):
        raise InputError("it has no ID")
    return str(record["id"])
