"""An assignment as a link or a file. Nothing that is read is trusted. See docs/files.md."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, replace

import numpy as np

from linklab.arrays import check_count
from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.files.zip_guards import check_unpacked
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
FILE = "The assignment's file"
MOST_BYTES = 500_000
ASSIGNMENT_LINK = re.compile(r"assignment=([A-Za-z0-9_-]+)")


def assignment_code(assignment: Assignment) -> str:
    """What follows `?assignment=`. Only built-in data fits in a link."""
    source = assignment.built_in
    if source is None:
        return ""
    if assignment.id in READY:
        return assignment.id
    usual = load_dataset(source.name).schema.roles
    roles = {name: role for name, role in source.schema.roles.items() if role != usual[name]}
    work = {"data": source.name, "meaning": source.schema.record() | {"roles": roles}}
    return packed(_record(assignment) | work | _choices(assignment))


def assignment_from_code(code: str, load: Callable[[str], Dataset] = load_dataset) -> Assignment:
    if code in READY:
        return ready_assignment(code, load)
    what = "The assignment's link"
    with refusing_damage(what):
        record = checked_record(inflated(code, MOST_BYTES), "assignment", what)
        return _made_on(load(record["data"]), record)


def assignment_recipe(assignment: Assignment) -> Record:
    """What makes it again. It holds none of her table, but knows that table again."""
    if code := assignment_code(assignment):
        return {"title": assignment.brief.title, "link": code}
    own = {"meaning": assignment.start.schema.record(), "rows": _rows_digest(assignment)}
    return _record(assignment) | _choices(assignment) | own


def assignment_from_recipe(
    recipe: Record,
    load: Callable[[str], Dataset],
    made: Iterable[Assignment],
    tables: Iterable[Dataset],
) -> Assignment | None:
    """It may be among those that are `made`. None if its table is not among the `tables` either."""
    if "link" in recipe:
        return assignment_from_code(recipe["link"], load)
    found = [each for each in made if each.id == recipe["id"] and each.truth is not None]
    columns = {*recipe["meaning"]["roles"], recipe["label"]}
    for dataset in tables:
        if not found and set(dataset.table.columns) == columns:
            with suppress(InputError):
                if _rows_digest(again := _made_on(dataset, recipe)) == recipe["rows"]:
                    found.append(again)
    return next((each for each in found if _rows_digest(each) == recipe["rows"]), None)


def _choices(assignment: Assignment) -> Record:
    start = assignment.start
    return {
        "settings": asdict(start.settings),
        "preferences": start.guidance.preferences,
        "view": asdict(assignment.view),
    }


def _made_on(dataset: Dataset, record: Record) -> Assignment:
    chosen = {name: record[name] for name in ("settings", "preferences")}
    roles = dataset.schema.roles_with(record["meaning"]["roles"])
    chosen["meaning"] = record["meaning"] | {"roles": roles}
    state = state_in(state_record(State.first(dataset)) | chosen, len(dataset))
    work = Workspace(dataset, state)
    work.view = View(**record["view"] | {"columns": tuple(record["view"]["columns"])})
    return Assignment.of(work, _brief_in(record), _id_in(record))


def _rows_digest(assignment: Assignment) -> str:
    truth = assignment.marking_truth().astype("<i4").tobytes()
    return hashlib.sha256(assignment.dataset.table.fingerprint.encode() + truth).hexdigest()[:20]


def assignment_file(assignment: Assignment, *, for_marking: bool) -> bytes:
    """A workspace file with one more member. Only the copy for marking has hidden labels."""
    record = _record(assignment)
    if for_marking:
        record["labels"] = assignment.marking_truth().tolist()
    return _with_member(save_workspace(assignment.workspace()), record)


def saved_assignment(assignment: Assignment, workspace: Workspace) -> bytes:
    """A student's work with its assignment, so that it opens with the task and the terms."""
    start = state_record(assignment.start)
    record = _record(assignment) | {"link": assignment_code(assignment)}
    record["start"] = {name: start[name] for name in ("meaning", "settings", "preferences")}
    return _with_member(save_workspace(workspace), record)


def saved_answers(content: bytes, assignment: Assignment) -> Workspace | None:
    """The work in a file of `saved_assignment`."""
    if "start" not in _member(content):
        return None
    saved = open_workspace(content)
    # Without the saved clusters, since an assignment's follow from its answers alone.
    workspace = Workspace(assignment.dataset, saved.state)
    workspace.view, workspace.shown, workspace.saved = saved.view, saved.shown, workspace.state
    workspace.bind(assignment.terms)
    return workspace


def _with_member(workspace_file: bytes, record: Record) -> bytes:
    output = io.BytesIO(workspace_file)
    with zipfile.ZipFile(output, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MEMBER, json.dumps(record))
    return output.getvalue()


def _member(content: bytes) -> Record:
    with refusing_damage(FILE):
        return checked_record(check_unpacked(content).read(MEMBER), "assignment", FILE)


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
    work, record = open_workspace(content), _member(content)
    if record.get("link"):
        return assignment_from_code(str(record["link"]))
    with refusing_damage(FILE):
        id, truth = _id_in(record), work.dataset.label_codes
        if "labels" in record:
            truth = np.array(record["labels"], dtype=np.int64)
            is_whole = truth.shape == (len(work.dataset),)
            if not (is_whole and truth.min() >= -1 and 0 < truth.max() < len(truth)):
                raise InputError("its labels are those of other rows")
        dataset = replace(work.dataset, own_key=KEY_PREFIX + id)
        guidance = Guidance(preferences=work.guidance.preferences)
        start = State(dataset.schema, work.settings, guidance)
        if "start" in record:  # the student may have changed what is not locked
            start = state_in(state_record(start) | record["start"], len(dataset))
            dataset = dataset.with_schema(start.schema)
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
