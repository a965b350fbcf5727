"""A workspace without its data, as JSON. Workspace files, share links and the browser all hold this."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from linklab.data.dataset import Dataset
from linklab.errors import InputError, LimitError
from linklab.wording import count
from linklab.workspace.fitting.cache import Key
from linklab.workspace.history import History
from linklab.workspace.settings import View
from linklab.workspace.shown import Shown
from linklab.workspace.storage.migrations import VERSION, NewerError, Record, migrated
from linklab.workspace.storage.records import checked_rows, state_in, state_record
from linklab.workspace.workspace import Workspace

MOST_BYTES = 20_000_000
# The browser's store is small, and is written at every click.
IDS_IN_BROWSER = 5000

PROOFS = Key[list[str]]()


def record_of(workspace: Workspace) -> Record:
    return {
        "version": VERSION,
        "data": workspace.dataset.key,
        "title": workspace.dataset.table.title,
        **state_record(workspace.state),
        "view": asdict(workspace.view),
        "anchors": workspace.shown.style_rows,
    }


def for_browser(workspace: Workspace) -> str:
    """With the work that was replaced, which does not belong in a link or a file."""
    replaced = [state_record(state) for state in workspace.history.lasting]
    record = record_with_ids(workspace, IDS_IN_BROWSER)
    record |= {"replaced": replaced, "branch": workspace.history.branch}
    if workspace.terms:
        record["assignment"] = workspace.terms.source
    if workspace.dataset.cut:
        record["cut"] = asdict(workspace.dataset.cut)
    return packed(record)


def record_with_ids(workspace: Workspace, most: int | None = None) -> Record:
    """Enough to find its rows again in another table."""
    dataset = workspace.dataset
    rows = workspace.guidance.all_rows[:most] if dataset.ids and not dataset.is_built_in else []
    ids = [[row, dataset.row_name(row)] for row in rows]
    record = record_of(workspace) | {"rows": len(dataset), "ids": ids}
    if ids and dataset.ids_need_proof:
        inputs = dataset.fingerprint, rows
        record["proofs"] = workspace.cache.recall(PROOFS, inputs, lambda: dataset.proofs(rows))
    return record


def restore(record: Record, dataset: Dataset) -> Workspace:
    """A new workspace, so that a refusal leaves the open one alone. The caller vouches for the data."""
    with refusing_damage("The saved work"):
        n_rows = len(dataset)
        workspace = Workspace(dataset, state_in(record, n_rows))
        workspace.history = History(state_in(each, n_rows) for each in record.get("replaced", ()))
        workspace.history.branch = str(record.get("branch", ""))
        workspace.view = View(**{**record["view"], "columns": tuple(record["view"]["columns"])})
        checked_rows([row for row in record["anchors"] if row is not None], n_rows)
        workspace.shown = Shown.from_style_rows(record["anchors"], n_rows)
        return workspace


def what_it_holds(record: Record) -> str:
    parts = [
        count(len(record[f"{noun}s"]), noun) for noun in ("pair", "group") if record[f"{noun}s"]
    ]
    return " and ".join(parts) or "settings"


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
