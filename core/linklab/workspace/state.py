"""All that a person has said or chosen. It never changes in place, so an undo step is an old state."""

from dataclasses import dataclass, field

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.workspace.guidance import Guidance
from linklab.workspace.settings import MOST_CLUSTERS, Settings


@dataclass(frozen=True)
class State:
    schema: Schema
    settings: Settings
    guidance: Guidance = field(default_factory=Guidance)
    names: tuple[tuple[int, str], ...] = ()
    """(row, name), by row: a name goes to whichever cluster holds its row."""

    @classmethod
    def first(cls, dataset: Dataset) -> "State":
        """What data opens with."""
        n_labels = len(dataset.labels[1]) if dataset.labels else 0
        k = n_labels if 2 <= n_labels <= MOST_CLUSTERS else min(3, len(dataset))
        method = "cop" if dataset.is_built_in else "auto"
        as_given = dataset.is_built_in or dataset.pictures is not None
        return cls(dataset.schema, Settings(k, method, scaling="none" if as_given else "standard"))

    @property
    def says_anything(self) -> bool:
        """Whether it holds more than settings."""
        return self.guidance != Guidance() or bool(self.names)
