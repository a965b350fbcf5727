"""A workspace without its data, as JSON. Workspace files, share links and the browser all hold this."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from linklab.arrays import check_count
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.limits import check_limit
from linklab.metric.preferences import Preference, margin_value
from linklab.pairs.checks import as_pairs
from linklab.pairs.pair import Pair
from linklab.pairs.pairset import PairSet
from linklab.workspace.editing import Workspace
from linklab.workspace.guidance import Guidance
from linklab.workspace.history import History
from linklab.workspace.migrations import VERSION, NewerError, Record, migrated
from linklab.workspace.settings import Settings, View
from linklab.workspace.shown import Shown
from linklab.workspace.state import State

MOST_BYTES = 20_000_000


def record_of(workspace: Workspace) -> Record:
    return {
        "version": VERSION,
        "data": workspace.dataset.key,
        "title": workspace.dataset.table.title,
        **_state_record(workspace.state),
        "view": asdict(workspace.view),
        "anchors": workspace.shown.numbering_rows,
    }


def for_browser(workspace: Workspace) -> str:
    """With the work that was replaced, which does not belong in a link or a file."""
    replaced = [_state_record(state) for state in workspace.history.replaced]
    return packed(record_of(workspace) | {"replaced": replaced})


def _state_record(state: State) -> Record:
    return {
        "meaning": asdict(state.schema),
        "settings": asdict(state.settings),
        "pairs": state.guidance.pairs,
        "preferences": state.guidance.preferences,
        "skipped": state.guidance.skipped,
        "names": state.names,
    }


def restore(record: Record, dataset: Dataset) -> Workspace:
    """A new workspace, so that a refusal leaves the open one alone. The caller vouches for the data."""
    with refusing_damage("The saved work"):
        n_rows = len(dataset)
        workspace = Workspace(dataset, state_in(record, n_rows))
        workspace.history = History(state_in(each, n_rows) for each in record.get("replaced", ()))
        workspace.view = View(**{**record["view"], "columns": tuple(record["view"]["columns"])})
        _check_rows(record["anchors"], n_rows)
        workspace.shown = Shown.numbered_by(record["anchors"], n_rows)
        return workspace


def state_in(record: Record, n_rows: int) -> State:
    guidance = guidance_in(record)
    as_pairs(guidance.skipped, n_rows, "skipped")
    PairSet(n_rows, *guidance.links)
    names = {row: str(name) for row, name in record.get("names", ())}
    _check_rows(list(names), n_rows)
    settings = Settings(**record["settings"])
    return State(schema_in(record), settings, guidance, tuple(sorted(names.items())))


def schema_in(record: Record) -> Schema:
    return Schema(**record["meaning"])


def guidance_in(record: Record) -> Guidance:
    check_limit("pairs", len(record["pairs"]))
    for a, b, kind in record["pairs"]:
        if not (type(a) is type(b) is int and kind in ("must", "cannot")):
            raise InputError(f"({a}, {b}, {kind}) is not a pair")
    preferences = [
        Preference(str(more), str(less), margin) for more, less, margin in record["preferences"]
    ]
    for more, less, margin in preferences:
        margin_value(margin, 1)
        if more == less:
            raise InputError(f"“{more}” is preferred to itself")
    skipped = tuple((a, b) for a, b in record.get("skipped", ()))
    return (
        Guidance(skipped=skipped)
        .with_pairs(Pair.of(*pair) for pair in record["pairs"])
        .with_preferences(preferences)
    )


def _check_rows(rows: list[int], n_rows: int) -> None:
    for row in rows:
        check_count("a row", row, least=0)
        if row >= n_rows:
            raise InputError(f"there is no row {row}")


def packed(record: Record) -> str:
    """Text that is safe in an address."""
    text = json.dumps(record, separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def unpacked(text: str, what: str) -> Record:
    with refusing_damage(what):
        stream = zlib.decompressobj()
        content = stream.decompress(base64.urlsafe_b64decode(text + "=="), MOST_BYTES)
        if not stream.eof:
            raise InputError("it is cut short")
        return parsed(content, what)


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
    except Exception as error:
        reason = f" ({error.problem[:200].rstrip('.')})" if isinstance(error, InputError) else ""
        raise InputError(
            f"{what} is damaged or incomplete{reason}, so it was not opened."
        ) from error
