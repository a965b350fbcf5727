"""All that a person has said or chosen. It never changes in place, so an undo step is an old state."""

from dataclasses import dataclass, field, replace

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.guidance.guidance import Guidance
from linklab.guidance.per_row import PerRow
from linklab.workspace.settings import MOST_CLUSTERS, Settings


@dataclass(frozen=True)
class State:
    schema: Schema
    settings: Settings
    guidance: Guidance = field(default_factory=Guidance)
    edited_labels: PerRow | None = None
    """Each row's cluster as an edit of the clusters left it. They stand until the next answer or setting."""
    guesses: tuple[bool, ...] = ()
    """For each of the last questions, whether the clusters gave its answer beforehand."""
    spot_checks: tuple[bool, ...] = ()
    """The same for the random rows of the last spot check."""

    @classmethod
    def first(cls, dataset: Dataset) -> "State":
        """What data opens with."""
        if not dataset.is_built_in:
            scaling = "standard" if dataset.pictures is None else "none"
            if dataset.schema.columns_with("embedding"):
                scaling = "blocks"
            return cls(dataset.schema, Settings("auto", "auto", scaling=scaling))
        n_labels = len(dataset.labels[1]) if dataset.labels else 0
        return cls(
            dataset.schema, Settings(n_labels if 2 <= n_labels <= MOST_CLUSTERS else 3, "auto")
        )

    @property
    def says_anything(self) -> bool:
        """Whether it holds more than settings."""
        return self.guidance != Guidance()

    @property
    def method_inputs(self) -> tuple[object, ...]:
        """The parts that can move a row, other than the guidance."""
        return self.schema, replace(self.settings, learned_coherence=False)

    @property
    def fit_inputs(self) -> tuple[object, ...]:
        """The parts that can move a row."""
        return *self.method_inputs, replace(self.guidance, skipped=(), skipped_rows=())
