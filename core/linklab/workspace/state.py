"""All that a person has said or chosen. It never changes in place, so an undo step is an old state."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.guidance.guidance import Guidance
from linklab.guidance.per_row import PerRow
from linklab.workspace.settings import MOST_CLUSTERS, Settings


class Accepted(NamedTuple):
    """The clusters as the person's last edit left them. Answers change only what they dispute."""

    labels: PerRow
    names: tuple[str, ...]
    """The groups that have the first labels. One that has gone since has an empty name."""
    is_chosen: bool = False
    """They began as an offer that she took, and so stand even without a group."""


class Nested(NamedTuple):
    """The work inside a group. Its schema leaves out all other rows, and it holds its clusters."""

    name: str
    state: "State"
    numbers: tuple[int, ...]
    """Of those clusters, by label."""


@dataclass(frozen=True)
class State:
    schema: Schema
    settings: Settings
    guidance: Guidance = field(default_factory=Guidance)
    edited_labels: PerRow | None = None
    """Each row's cluster as it was edited or saved. No method is asked until the next answer or setting."""
    guesses: tuple[bool, ...] = ()
    """For each of the last questions, whether the clusters gave its answer beforehand."""
    spot_checks: tuple[bool, ...] = ()
    """The same for the random rows of the last spot check."""
    accepted: Accepted | None = None
    """It lasts until another setting, column or preference asks for new clusters."""
    nested: tuple[Nested, ...] = ()
    was_asked: bool = False
    """Some answers were to LinkLab's own questions, which are the hardest and so unlike random ones."""

    def nested_in(self, name: str | None) -> Nested | None:
        return next((each for each in self.nested if each.name == name), None)

    def as_stated(self) -> "State":
        """As it is stored: without the rows that were worked out from conditions."""
        return replace(self, guidance=self.guidance.as_stated())

    def covers(self, other: "State") -> bool:
        """Whether it still says all that the other does, at both levels."""
        inner = ((self.nested_in(each.name), each.state) for each in other.nested)
        return self.guidance.covers(other.guidance) and all(
            own and own.state.covers(theirs) for own, theirs in inner
        )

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
        return self.guidance != Guidance() or bool(self.schema.left_out)

    @property
    def method_inputs(self) -> tuple[object, ...]:
        """The parts that can move a row, other than the guidance."""
        return self.schema, replace(self.settings, learned_coherence=False)

    def after(self, earlier: "State") -> "State":
        """Without the earlier state's clusters, as far as they no longer apply."""
        state = self
        if self.fit_inputs != earlier.fit_inputs:
            state = replace(state, edited_labels=None)
        if not self.guidance.covers(earlier.guidance):  # they counted answers that have gone
            state = replace(state, guesses=(), spot_checks=())
        if not self.guidance.n_answers:
            state = replace(state, was_asked=False)
        asks_anew = self.method_inputs != earlier.method_inputs
        asks_anew |= self.guidance.preferences != earlier.guidance.preferences
        if self.accepted:
            # A later group may have the name of one that has gone.
            names = tuple(name if self.guidance.group(name) else "" for name in self.accepted.names)
            stands = not asks_anew and (any(names) or self.accepted.is_chosen)
            accepted = self.accepted._replace(names=names) if stands else None
            state = replace(state, accepted=accepted)
        return state

    @property
    def fit_inputs(self) -> tuple[object, ...]:
        """The parts that can move a row."""
        return *self.method_inputs, replace(self.guidance, skipped=(), skipped_rows=())
