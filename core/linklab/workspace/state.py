"""All that a person has said or chosen. It never changes in place, so an undo step is an old state."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from linklab.data.dataset import Dataset, without_blank_rows
from linklab.data.schema import Schema
from linklab.guidance.answers import Pair
from linklab.guidance.guidance import Guidance
from linklab.workspace.fitting.clusters import Packed
from linklab.workspace.settings import MOST_CLUSTERS, Settings

MOST_KEPT = 10


@dataclass(frozen=True)
class Base:
    """The clusters as her last edit left them. Once a setting has asked for new ones, they only tell
    which rows she meant by a group that has no examples.
    """

    clusters: Packed
    is_current: bool = True
    """Nothing has been said since, so no method is asked."""
    is_accepted: bool = True
    """Later answers change only what they dispute."""
    is_chosen: bool = False
    """They began as an offer that she took, and so stay accepted even without a group."""
    overruled: tuple[Pair, ...] = ()
    """The pairs that were broken already, and so dispute nothing."""


class Nested(NamedTuple):
    """The work inside a group. Its schema leaves out all other rows, and its base is always current."""

    name: str
    state: "State"


class Kept(NamedTuple):
    """Clusters that she kept as a column."""

    name: str
    clusters: Packed


@dataclass(frozen=True)
class State:
    schema: Schema
    settings: Settings
    guidance: Guidance = field(default_factory=Guidance)
    base: Base | None = None
    nested: tuple[Nested, ...] = ()
    guesses: tuple[bool, ...] = ()
    """For each of the last questions, whether the clusters gave its answer beforehand."""
    spot_checks: tuple[bool, ...] = ()
    """The same for the random rows of the last spot check."""
    was_asked: bool = False
    """Some answers were to LinkLab's own questions, which are the hardest and so unlike random ones."""
    kept: tuple[Kept, ...] = ()

    @classmethod
    def first(cls, dataset: Dataset) -> "State":
        """What data opens with."""
        if not dataset.is_built_in:
            scaling = "standard" if dataset.pictures is None else "none"
            if dataset.schema.columns_with("embedding"):
                scaling = "blocks"
            return cls(
                without_blank_rows(dataset, dataset.positions),
                Settings("auto", "auto", scaling=scaling),
            )
        n_labels = len(dataset.labels[1]) if dataset.labels else 0
        return cls(
            dataset.schema, Settings(n_labels if 2 <= n_labels <= MOST_CLUSTERS else 3, "auto")
        )

    def nested_in(self, name: str | None) -> Nested | None:
        return next((each for each in self.nested if each.name == name), None)

    def covers(self, other: "State") -> bool:
        """Whether it still says all that the other does, at both levels."""
        inner = ((self.nested_in(each.name), each.state) for each in other.nested)
        return self.guidance.covers(other.guidance) and all(
            own and own.state.covers(theirs) for own, theirs in inner
        )

    @property
    def says_anything(self) -> bool:
        """Whether it holds more than settings."""
        has_left_out = len(self.schema.left_out_by_her()) > 0
        return self.guidance != Guidance() or has_left_out or bool(self.kept)

    @property
    def is_accepted(self) -> bool:
        return self.base is not None and self.base.is_accepted

    @property
    def choices(self) -> tuple[object, ...]:
        """The parts that ask for new clusters when they change."""
        schema = replace(self.schema, left_out=None)
        return schema, replace(self.settings, learned_coherence=False), self.guidance.preferences

    @property
    def cluster_inputs(self) -> tuple[object, ...]:
        """All the parts that can move a row."""
        said = replace(self.guidance, skipped=(), skipped_rows=())
        return self.choices, self.schema.left_out, said, self.base

    def changed(self, **parts: object) -> "State":
        """With these parts, and without what no longer applies."""
        state = replace(self, **parts)  # type: ignore[arg-type]
        if not state.guidance.covers(self.guidance):  # they counted answers that have gone
            state = replace(state, guesses=(), spot_checks=())
        if not state.guidance.n_answers:
            state = replace(state, was_asked=False)
        if state.base is None or state.cluster_inputs == self.cluster_inputs:
            return state
        return state.moved_on(anew=state.choices != self.choices)

    def moved_on(self, *, anew: bool) -> "State":
        """Its base is no longer current, and if `anew`, no longer accepted."""
        if (base := self.base) is None:
            return self
        # A later group may have the name of one that has gone.
        names = tuple((n, name) for n, name in base.clusters.names if self.guidance.group(name))
        clusters = base.clusters._replace(names=names)
        if base.is_accepted and not anew and (names or base.is_chosen):
            return replace(self, base=replace(base, clusters=clusters, is_current=False))
        is_needed = any(group.origin for group in self.guidance.groups)
        outdated = Base(clusters, is_current=False, is_accepted=False)
        return replace(self, base=outdated if is_needed else None)
