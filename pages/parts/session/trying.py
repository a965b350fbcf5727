"""Going to the data that a trial ran on."""

from pages.parts.session.visitor import Visitor

from linklab.data.builtin import BUILT_IN
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.workspace.workspace import Workspace


def open_data(visitor: Visitor, key: str, dataset: Dataset | None) -> str:
    """Open the data with this key, from `dataset` if need be. Returns the way back, in a sentence."""
    left = visitor.workspace.dataset
    if key == left.key:
        return "Undo brings back your own."
    if key in visitor.workspaces or key in BUILT_IN:
        visitor.open(key)
    elif dataset is not None:
        visitor.switch_to(visitor.with_stored_work(Workspace(dataset)))
    else:
        raise InputError("This trial's data is no longer open. Upload it again on the Data page.")
    way_back = f"Your work on {left.table.title} is kept: choose it under Data in the sidebar."
    if visitor.workspace.state.says_anything:
        way_back += " Undo brings back what you had on this data."
    return way_back
