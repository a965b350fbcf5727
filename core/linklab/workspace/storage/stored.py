"""A workspace without its data, as JSON. Workspace files, share links and the browser all hold this."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain

import numpy as np

from linklab.data.dataset import Dataset
from linklab.data.left_out import kept_rows
from linklab.data.schema import Schema
from linklab.errors import InputError, LimitError
from linklab.guidance.guidance import Guidance
from linklab.wording import count, listed
from linklab.workspace.fitting.cache import Key
from linklab.workspace.history import History
from linklab.workspace.settings import View
from linklab.workspace.shown import Shown
from linklab.workspace.state import State
from linklab.workspace.storage.earlier_conditions import with_present_conditions
from linklab.workspace.storage.migrations import VERSION, NewerError, Record, migrated
from linklab.workspace.storage.records import (
    checked_rows,
    clusters_in,
    clusters_record,
    state_in,
    state_record,
)
from linklab.workspace.workspace import Workspace

MOST_BYTES = 20_000_000
# The browser's store is small, and is written at every click.
IDS_IN_BROWSER = 50_000
PICTURES_IN_BROWSER = 5000
OUTSIDERS_FIRST = 2000
# So many rows of its cluster tell, in another table, which group she meant.
ROWS_OF_A_GROUP = 24

ONLY_SETTINGS = "settings"

IDS = Key[Record]()


def record_of(workspace: Workspace) -> Record:
    held = workspace.held
    return {
        "version": VERSION,
        "data": workspace.dataset.key,
        "title": workspace.dataset.table.title,
        **state_record(workspace.state),
        "view": asdict(workspace.view),
        "anchors": workspace.shown.anchors,
        "held": held and clusters_record(held.packed(workspace.dataset)),
    }


def for_browser(workspace: Workspace) -> str:
    """With the work that was replaced, which does not belong in a link or a file."""
    is_pictures = workspace.dataset.table.pictures is not None
    replaced = [state_record(state) for state in workspace.history.lasting]
    record = record_with_ids(workspace, PICTURES_IN_BROWSER if is_pictures else IDS_IN_BROWSER)
    record |= {"replaced": replaced, "branch": workspace.history.branch}
    if workspace.terms:
        record["assignment"] = workspace.terms.source
    if workspace.is_saved:
        record["saved"] = True
    if workspace.dataset.cut:
        record["cut"] = asdict(workspace.dataset.cut)
    return packed(record)


def record_with_ids(workspace: Workspace, most: int | None = None) -> Record:
    """Enough to find its rows again in another table."""
    dataset = workspace.dataset.whole
    record = record_of(workspace) | {"rows": len(dataset)}
    if dataset.is_built_in or not dataset.ids:
        return record | {"ids": []}
    rows = rows_to_know(workspace.state, len(dataset))[:most]
    if workspace.state.kept and most is None:
        rows = list(range(len(dataset)))

    def identities() -> Record:
        found: Record = {"ids": [[row, dataset.row_name(row)] for row in rows]}
        if rows and dataset.ids_need_proof:
            found["proofs"] = dataset.proofs(rows)
        return found

    return record | workspace.cache.recall(IDS, (dataset.fingerprint, rows), identities)


def rows_to_know(state: State, n_in_table: int) -> list[int]:
    """Positions in the whole table, the most needed first."""
    own = kept_rows(state.schema, n_in_table)
    rows = state.schema.left_out_by_her().tolist()
    members: list[int] = []
    for _, inner in state.nested:
        positions = kept_rows(inner.schema, n_in_table)
        rows += positions[inner.guidance.all_rows].tolist()
        members += positions.tolist()
    rows += own[state.guidance.all_rows].tolist()
    rows += chain.from_iterable(rows_of_groups(state, n_in_table).values())
    return list(dict.fromkeys(rows + _rows_of_locks(state.guidance) + members))


def rows_of_groups(state: State, n_in_table: int) -> dict[str, list[int]]:
    """A few rows of the whole table, for each group that began as a cluster."""
    if state.base is None:
        return {}
    numbers, found = state.base.clusters.of_rows(n_in_table), {}
    for number, name in state.base.clusters.names:
        if (group := state.guidance.group(name)) and group.origin:
            rows = np.flatnonzero(numbers == number)
            found[name] = rows[:: 1 + len(rows) // ROWS_OF_A_GROUP].tolist()
    return found


def _rows_of_locks(guidance: Guidance) -> list[int]:
    """A lock is about every row, since it also keeps the others out."""
    locks = [group.lock.values() for group in guidance.groups if group.lock]
    if not locks:
        return []
    shuffled = np.random.default_rng(0).permutation(len(locks[0]))
    is_member = np.any(locks, axis=0)[shuffled]
    first, rest = np.split(shuffled[~is_member], [OUTSIDERS_FIRST])
    # In their own order, IDs take less room.
    return list(
        np.concatenate([np.sort(part) for part in (first, shuffled[is_member], rest)]).tolist()
    )


def restore(record: Record, dataset: Dataset) -> Workspace:
    """A new workspace, so that a refusal leaves the open one alone. The caller vouches for the data."""
    with refusing_damage("The saved work"):
        record = with_present_conditions(record, dataset)
        n_in_table = len(dataset.whole)
        workspace = Workspace(dataset, state_in(record, n_in_table))
        workspace.history = History(
            state_in(each, n_in_table) for each in record.get("replaced", ())
        )
        n_rows = len(workspace.dataset)
        workspace.history.branch = str(record.get("branch", ""))
        workspace.view = View(**{**record["view"], "columns": tuple(record["view"]["columns"])})
        checked_rows([row for row in record["anchors"] if row is not None], n_rows)
        workspace.is_kept = True
        workspace.saved = workspace.state if record.get("saved") else None
        workspace.shown = Shown.from_anchors(record["anchors"], n_rows)
        if record["held"]:
            held = clusters_in(record["held"], workspace.guidance, n_in_table).on(workspace.dataset)
            if held.labels.min() < 0:
                raise InputError("its clusters are those of other rows")
            workspace.saved_clusters = workspace.state, held
            workspace.shown = Shown(held)
        return workspace


def what_it_holds(record: Record) -> str:
    nouns = [noun for noun in ("pair", "group", "preference") if record.get(f"{noun}s")]
    parts = [count(len(record[f"{noun}s"]), noun) for noun in nouns]
    left_out = record.get("meaning", {}).get("left_out")
    if left_out and len(Schema(left_out=left_out).left_out_by_her()):
        parts.append("rows left out")
    if record.get("kept"):
        parts.append(count(len(record["kept"]), "kept clustering"))
    return listed(parts) or ONLY_SETTINGS


def packed(record: Record) -> str:
    """Text that is safe in an address."""
    text = json.dumps(record, separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def unpacked(text: str, what: str) -> Record:
    with refusing_damage(what):
        return parsed(inflated(text), what)


def inflated(text: str, most_bytes: int = MOST_BYTES) -> bytes:
    """The JSON that was packed."""
    if len(text) % 4 == 1:  # no base64 has such a length
        text = text[:-1]
    stream = zlib.decompressobj()
    content = stream.decompress(base64.urlsafe_b64decode(text + "=="), most_bytes)
    if not stream.eof:
        raise InputError("it is cut short")
    return content


def parsed(content: bytes, what: str) -> Record:
    record = migrated(json.loads(content), what)
    names_data = isinstance(record["data"], str) and "title" in record
    if not (names_data and isinstance(record["pairs"], list)):
        raise InputError("it names no data")
    return record


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Stored work can be wrong in any way at all, and each must become one clear refusal."""
    try:
        yield
    except NewerError:
        raise
    except LimitError as error:
        raise LimitError(f"{what} is too large for this server. {error.problem}") from None
    except Exception as error:
        reason = f" ({error.problem[:200].rstrip('.')})" if isinstance(error, InputError) else ""
        raise InputError(
            f"{what} is damaged or incomplete{reason}, so it was not opened."
        ) from error
