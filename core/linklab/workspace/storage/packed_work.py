"""A state and its clusters as one text, for a program that cannot reach them by steps."""

from collections.abc import Sequence
from dataclasses import asdict

from linklab.data import vectors
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.workspace.fitting.clusters import Packed
from linklab.workspace.settings import View
from linklab.workspace.state import State
from linklab.workspace.storage.migrations import VERSION
from linklab.workspace.storage.records import clusters_record, schema_in, state_record
from linklab.workspace.storage.stored import packed, refusing_damage, restore, unpacked
from linklab.workspace.workspace import Change, Workspace

WHAT = "The packed work"


def packed_work(
    dataset: Dataset, state: State, anchors: Sequence[int | None], clusters: Packed | None
) -> str:
    """With `clusters`, they stand for the state, as those of a workspace file do."""
    return packed(
        {
            "version": VERSION,
            "data": _key(dataset),
            "title": dataset.table.title,
            **state_record(state),
            "view": asdict(View()),
            "anchors": anchors,
            "held": clusters and clusters_record(clusters),
        }
    )


def take_packed(workspace: Workspace, text: str) -> None:
    """It takes the place of all that was said and set, as one step."""
    if not isinstance(text, str):
        raise InputError(f"restore takes the text that code() wrote, not {type(text).__name__}.")
    record, whole = unpacked("".join(text.split()), WHAT), workspace.dataset.whole
    if record["data"] != _key(whole):
        raise InputError(
            f"{WHAT} is about other data, or about this data read in another way. Give Work the very "
            "frame or file that it was made from. For rows that have changed, use carry_over."
        )
    with refusing_damage(WHAT):
        schema = schema_in(record)
    vectors.fill(whole.table, schema)
    other = restore(record, workspace.dataset)
    workspace.apply(Change(other.state, is_from_elsewhere=True))
    # Also if the state is the same, the clusters or their numbers may not be.
    workspace.shown, workspace.journal = other.shown, None
    workspace.saved_clusters = other.saved_clusters or workspace.saved_clusters


def _key(dataset: Dataset) -> str:
    """Not the key of an assignment, which the data has only in the app."""
    return dataset.name if dataset.is_built_in else dataset.whole.table.fingerprint
