"""A workspace without its data, as JSON. Workspace files, share links and the browser all hold this."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from linklab.arrays import check_choice, check_count
from linklab.data.dataset import Dataset
from linklab.data.encoding import Meaning
from linklab.guidance import Guidance, Pair, Preference
from linklab.limits import check_limit
from linklab.metric.preferences import margin_value
from linklab.pairs.checks import as_pairs
from linklab.pairs.pairset import PairSet
from linklab.settings import Settings, View
from linklab.workspace import Step, Workspace

VERSION = 1
MOST_BYTES = 20_000_000

State = dict[str, Any]


def state_of(workspace: Workspace) -> State:
    dataset = workspace.dataset
    return {
        "version": VERSION,
        "data": dataset.key,
        "title": dataset.table.title,
        **_step_state(Step(workspace.guidance, (workspace.settings, dataset.meaning))),
        "view": asdict(workspace.view),
        "names": sorted(workspace.names.items()),
        "anchors": workspace.anchors,
    }


def for_browser(workspace: Workspace) -> str:
    """With the work that was replaced, which does not belong in a link or a file."""
    return packed(state_of(workspace) | {"replaced": list(map(_step_state, workspace.replaced))})


def _step_state(step: Step) -> State:
    assert step.choices
    return {
        "meaning": asdict(step.choices[1]),
        "settings": asdict(step.choices[0]),
        "pairs": step.guidance.pairs,
        "preferences": step.guidance.preferences,
        "skipped": step.guidance.skipped,
    }


def restore(state: State, dataset: Dataset) -> Workspace:
    """A new workspace, so that a refusal leaves the open one alone."""
    with refusing_damage("The saved work"):
        if state["data"] != dataset.key:
            raise ValueError("it belongs to other data")
        workspace = Workspace(dataset.understood(Meaning(**state["meaning"])))
        workspace.replaced = [_step_in(each, dataset) for each in state.get("replaced", ())]
        workspace.configure(**asdict(Settings(**state["settings"])))
        workspace.view = View(**{**state["view"], "columns": tuple(state["view"]["columns"])})
        workspace.guidance = _step_in(state, dataset).guidance
        workspace.names = {row: str(name) for row, name in state["names"]}
        for row in *workspace.names, *state["anchors"]:
            check_count("a row", row, least=0)
            if row >= len(dataset):
                raise ValueError(f"there is no row {row}")
        workspace.anchors = state["anchors"]
        return workspace


def _step_in(state: State, dataset: Dataset) -> Step:
    guidance = guidance_in(state)
    as_pairs(guidance.skipped, len(dataset), "skipped")
    PairSet(len(dataset), *guidance.links)
    return Step(guidance, (Settings(**state["settings"]), Meaning(**state["meaning"])))


def guidance_in(state: State) -> Guidance:
    check_limit("pairs", len(state["pairs"]))
    for a, b, kind in state["pairs"]:
        if not (type(a) is type(b) is int and kind in ("must", "cannot")):
            raise ValueError(f"({a}, {b}, {kind}) is not a pair")
    preferences = [
        Preference(str(more), str(less), margin) for more, less, margin in state["preferences"]
    ]
    for more, less, margin in preferences:
        margin_value(margin, 1)
        if more == less:
            raise ValueError(f"“{more}” is preferred to itself")
    skipped = tuple((a, b) for a, b in state.get("skipped", ()))
    return (
        Guidance(skipped=skipped)
        .with_pairs(Pair.of(*pair) for pair in state["pairs"])
        .with_preferences(preferences)
    )


def packed(state: State) -> str:
    """Text that is safe in an address."""
    text = json.dumps(state, separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def unpacked(text: str, what: str) -> State:
    with refusing_damage(what):
        stream = zlib.decompressobj()
        content = stream.decompress(base64.urlsafe_b64decode(text + "=="), MOST_BYTES)
        if not stream.eof:
            raise ValueError("it is cut short")
        return parsed(content, what)


def parsed(content: bytes, what: str) -> State:
    state: State = json.loads(content)
    if state["version"] > VERSION:
        raise NewerError(f"{what} comes from a newer LinkLab. Update LinkLab to open it.")
    check_choice("its version", state["version"], [VERSION])
    if not (
        isinstance(state["data"], str) and isinstance(state["pairs"], list) and "title" in state
    ):
        raise ValueError("it names no data")
    return state


class NewerError(ValueError):
    pass


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Stored work can be wrong in any way at all, and each must become one clear refusal."""
    try:
        yield
    except NewerError:
        raise
    except Exception as error:
        reason = f" ({str(error)[:200].rstrip('.')})" if type(error) is ValueError else ""
        raise ValueError(
            f"{what} is damaged or incomplete{reason}, so it was not opened."
        ) from error
