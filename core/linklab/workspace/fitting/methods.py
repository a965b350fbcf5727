"""The one list of methods that pages, commands and experiments offer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from linklab.arrays import Floats, Ints
from linklab.attributes import Attributes
from linklab.auto.evidence import Edits
from linklab.estimators.offers import HasMemberships, LearnsSpace
from linklab.guidance.answers import Answer, Pair
from linklab.guidance.group_pairs import with_groups
from linklab.guidance.preferences import Preference
from linklab.wording import doubt_notes
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.settings import METRIC_SHAPES, Settings

# Restarts are cut back as rows × columns × clusters grows past this, to keep a click quick.
RESTART_BUDGET = 4_000_000
AUTHORS_PROTOCOL = {"n_init": 1, "protocol": "authors"}


@dataclass(frozen=True)
class Task:
    X: Floats
    settings: Settings
    must: Ints
    cannot: Ints
    preferences: Sequence[Preference]
    attributes: Attributes
    earlier: dict[str, Any]
    """Models from earlier tasks, by estimator."""
    groups: dict[str, list[int]] = field(default_factory=dict)
    confirmed: Sequence[Answer] = ()
    edits: Edits | None = None
    """For a method that knows groups."""


@dataclass(frozen=True)
class Fit:
    clusters: Clusters
    notes: tuple[str, ...] = ()
    model: Any = None
    """The estimator that took the guidance."""
    clusterer: Any = None
    """The estimator that gave the labels: the model, or the k-means after it."""
    doubted: Sequence[int] = ()
    """The examples that it did not learn from. Some may be stand-ins, which are nobody's mistake."""
    doubted_pairs: Sequence[tuple[int, int]] = ()

    @property
    def labels(self) -> Ints:
        return self.clusters.labels

    @property
    def metric(self) -> LearnsSpace | None:
        return self.model if isinstance(self.model, LearnsSpace) else None

    @property
    def sureness(self) -> HasMemberships | None:
        """Its memberships have a column for each of the clusters."""
        return self.model if isinstance(self.model, HasMemberships) else None


@dataclass(frozen=True)
class Method:
    title: str
    home: str
    """Its class, as module:name. It is imported on first use, which can take seconds."""
    summary: str
    source: str = "Paper 1"
    learns_metric: bool = True
    """Whether the class is a `LearnsSpace`. The sidebar asks before it is imported."""
    metric_shapes: tuple[str, ...] = ()
    takes_pairs: bool = True
    takes_preferences: bool = False
    takes_strength: bool = False
    """It takes λ and α, which say how hard the preferences press."""
    warm_starts: bool = False
    """It has no restarts, and can reuse an earlier fit's work."""
    knows_groups: bool = False
    """It can choose k, gives a group a cluster of any shape, and takes edits and confirmed answers."""
    keeps_pairs: bool = False
    """It breaks no pair that it could keep, unless it says so in a note."""
    then_kmeans: bool = False
    """The estimator only rescales the data, and plain k-means clusters the result."""
    as_published: dict[str, Any] = field(default_factory=lambda: {"n_init": 1})
    """What differs from our defaults under the setting of that name."""
    has_authors_protocol: bool = False

    @property
    def estimator(self) -> str:
        return self.home.partition(":")[2]

    @property
    def full_title(self) -> str:
        return f"{self.source}: {self.title} ({self.estimator})"

    @property
    def estimator_class(self) -> Any:
        return resolve_name(self.home)

    def parameters(self, task: Task) -> dict[str, Any]:
        settings = task.settings
        parameters: dict[str, Any] = {}
        if self.knows_groups:
            parameters = {"n_clusters": settings.k, "random_state": settings.seed}
        elif not self.then_kmeans:
            parameters = kmeans_parameters(task)
        if settings.authors_protocol and self.has_authors_protocol:
            return parameters | AUTHORS_PROTOCOL
        if settings.as_published and not self.then_kmeans:
            parameters |= self.as_published
        if self.metric_shapes:
            parameters["diagonal"] = settings.metric_shape.startswith("diagonal")
        if "full per cluster" in self.metric_shapes:
            parameters["per_cluster"] = settings.metric_shape.endswith("per cluster")
        if self.takes_preferences:
            parameters["preferences"] = [tuple(preference) for preference in task.preferences]
            parameters["column_groups"] = [
                task.attributes.names[j] for j in task.attributes.of_column
            ]
        if self.takes_strength:
            parameters["alpha"] = settings.alpha
            if settings.lam_factor != 1:
                from linklab.metric.combined import default_lam

                must = with_groups(task.must, None, task.groups, len(task.X))[0]
                parameters["lam"] = settings.lam_factor * default_lam(task.X, must, task.attributes)
        return parameters

    def guidance(self, task: Task) -> dict[str, Any]:
        """The keywords of `fit`."""
        keywords: dict[str, Any] = {"must_link": task.must, "cannot_link": task.cannot}
        if task.groups:
            keywords["groups"] = task.groups
        if task.confirmed and self.knows_groups:
            keywords["confirmed"] = [
                answer[:2] if isinstance(answer, Pair) else answer.row for answer in task.confirmed
            ]
        return keywords

    def fit(self, task: Task) -> Fit:
        # Only now, since applying saved work needs little of SciPy.
        from linklab.auto.automatic import Automatic, fitted_of

        parameters, guidance = self.parameters(task), self.guidance(task)
        if self.warm_starts:
            earlier = task.earlier.get(self.estimator) or Automatic()
            model: Any = earlier.with_parameters(**parameters, warm_start=True)
        else:
            model = self.estimator_class(**parameters)
        model.fit(task.X, **guidance, **({"edits": task.edits} if task.edits else {}))
        if self.warm_starts:
            task.earlier[self.estimator] = model
        if self.knows_groups:
            _, _, rows, pairs = fitted_of(model).inferred
            on_doubts = doubt_notes(len(rows), len(pairs))
            notes = tuple(note for note in model.notes_ if note not in on_doubts)
            clusters = Clusters(model.labels_, tuple(model.names_))
            return Fit(
                clusters, notes, model, model, rows.tolist(), list(map(tuple, pairs.tolist()))
            )
        from linklab.cluster.rescaled import clusterer_after  # only now, since it loads numba

        clusterer = clusterer_after(
            model, task.X, guidance.get("groups"), **kmeans_parameters(task)
        )
        notes = tuple(dict.fromkeys([*model.notes_, *clusterer.notes_]))
        clusters = Clusters.padded(clusterer.labels_).named_after(task.groups, always=True)
        return Fit(clusters, notes, model, clusterer)


def lean_models(earlier: dict[str, Any]) -> dict[str, Any]:
    """Of `Task.earlier`. Only AutoCluster starts warm."""
    from linklab.auto.automatic import lean_model

    return {name: lean_model(model) for name, model in list(earlier.items())}


def kmeans_parameters(task: Task) -> dict[str, Any]:
    assert task.settings.k != "auto"
    k = task.settings.k
    n_init = 1 if task.settings.as_published else restarts(task.X, k)
    return {"n_clusters": k, "n_init": n_init, "random_state": task.settings.seed}


def restarts(X: Floats, k: int) -> int:
    return min(max(RESTART_BUDGET // (X.size * k), 1), 10)


METHODS = {
    "auto": Method(
        "Automatic",
        "linklab.auto.estimator:AutoCluster",
        "LinkLab's own method, in neither paper. It picks the scaling and the clusters' shape "
        "from your pairs and groups.",
        source="Ours",
        learns_metric=False,
        takes_preferences=True,
        warm_starts=True,
        knows_groups=True,
        keeps_pairs=True,
        as_published={},
    ),
    "cop": Method(
        "Obey every pair",
        "linklab.cluster.cop:COPKMeans",
        "Every pair holds, whatever it costs.",
        keeps_pairs=True,
        learns_metric=False,
        as_published={"n_init": 1, "assignment": "greedy"},
        has_authors_protocol=True,
    ),
    "pck": Method(
        "Obey most pairs",
        "linklab.cluster.pck:PCKMeans",
        "A pair is broken when keeping it costs too much.",
        learns_metric=False,
        as_published={"n_init": 1, "weight": 1.0},
        has_authors_protocol=True,
    ),
    "mk": Method(
        "Learn a distance",
        "linklab.cluster.mpck:MKMeans",
        "Learns which columns matter, then clusters by distance alone.",
        has_authors_protocol=True,
        metric_shapes=tuple(METRIC_SHAPES),
    ),
    "mpck": Method(
        "Learn and obey",
        "linklab.cluster.mpck:MPCKMeans",
        "Learns which columns matter, and also tries to keep each pair.",
        has_authors_protocol=True,
        metric_shapes=tuple(METRIC_SHAPES),
    ),
    "xing": Method(
        "Rescale by pairs",
        "linklab.metric.xing:XingMetric",
        "Shrinks same-group pairs and stretches the others, then runs k-means.",
        source="Paper 2",
        metric_shapes=("diagonal", "full"),
        then_kmeans=True,
    ),
    "rca": Method(
        "Rescale by groups",
        "linklab.metric.rca:RCA",
        "Shrinks the directions in which same-group rows differ, then runs k-means.",
        source="Paper 2",
        then_kmeans=True,
    ),
    "preference": Method(
        "Preferences",
        "linklab.cluster.preference:PreferenceKMeans",
        "Weighs the columns by your preferences on the Columns page. Pairs play no part.",
        source="Paper 2",
        takes_pairs=False,
        takes_preferences=True,
    ),
    "combined": Method(
        "Pairs + preferences",
        "linklab.metric.combined:CombinedMetric",
        "Weighs the columns by your pairs and preferences together, then runs k-means.",
        source="Paper 2",
        takes_preferences=True,
        takes_strength=True,
        then_kmeans=True,
    ),
}
