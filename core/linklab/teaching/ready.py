"""Assignments that ship with LinkLab. A hand-in names one by its key, so a released one never changes."""

from collections.abc import Callable
from typing import NamedTuple

from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.teaching.assignment import Assignment, Brief
from linklab.workspace.settings import Settings, View
from linklab.workspace.state import State
from linklab.workspace.workspace import Workspace


class Ready(NamedTuple):
    data: str
    settings: Settings
    brief: Brief
    is_offered: bool = True
    """If not, its links still open, and its hand-ins are still marked."""


READY = {
    "corners": Ready(
        "corners",
        Settings(2, "mpck"),
        Brief(
            "Top from bottom",
            "Left alone, the method parts the left corners from the right ones. "
            "Get it to part the top from the bottom.",
            "class",
            least_ari=0.95,
            most_answers=4,
        ),
    ),
    "moons": Ready(
        "moons",
        Settings(2, "auto"),
        Brief(
            "Two arcs",
            "Give each arc a cluster of its own. Spend your answers where the colours are wrong.",
            "class",
            least_ari=0.9,
            most_answers=10,
        ),
        is_offered=False,  # Automatic finds these arcs without any answer
    ),
    "arcs": Ready(
        "arcs",
        Settings(2, "auto"),
        Brief(
            "Two arcs that touch",
            "Give each arc a cluster of its own. Spend your answers where the colours are wrong.",
            "class",
            least_ari=0.9,
            most_answers=12,
        ),
    ),
    "iris": Ready(
        "iris",
        Settings(3, "auto", seed=3),
        Brief(
            "Three species",
            "Shapes are the true species, and colours the clusters. Two species overlap. "
            "Find the few answers that teach the method their border.",
            "class",
            least_ari=0.9,
            most_answers=12,
            hidden=("true pairs",),
        ),
    ),
}
OFFERED = {key: ready for key, ready in READY.items() if ready.is_offered}


def ready_assignment(key: str, load: Callable[[str], Dataset] = load_dataset) -> Assignment:
    data, settings, brief, _ = READY[key]
    dataset = load(data)
    work = Workspace(dataset, State(dataset.schema, settings))
    work.view = View(work.view.kind, show_truth=True)
    return Assignment.of(work, brief, key)
