"""The one list of methods that pages, commands and experiments offer."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from linklab.arrays import Floats, Ints
from linklab.attributes import Attributes
from linklab.estimators.offers import HasMemberships, LearnsSpace, Summarises
from linklab.metric.preferences import Preference
from linklab.workspace.settings import METRIC_SHAPES, Settings

# Restarts are cut back as rows × columns × clusters grows past this, to keep a click quick.
RESTART_BUDGET = 4_000_000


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


@dataclass(frozen=True)
class Fit:
    labels: Ints
    notes: tuple[str, ...] = ()
    model: Any = None
    """The estimator that took the pairs."""

    @property
    def metric(self) -> LearnsSpace | None:
        return self.model if isinstance(self.model, LearnsSpace) else None

    @property
    def memberships(self) -> Floats | None:
        """Its columns are the model's own clusters, which `labels` may number otherwise."""
        return self.model.memberships() if isinstance(self.model, HasMemberships) else None

    @property
    def summary(self) -> str:
        return self.model.summary_ if isinstance(self.model, Summarises) else ""


@dataclass(frozen=True)
class Method:
    title: str
    home: str
    """Its class, as module:name. It is imported on first use, which can take seconds."""
    summary: str
    learns_metric: bool = True
    """Whether the class is a `LearnsSpace`. The sidebar asks before it is imported."""
    metric_shapes: tuple[str, ...] = ()
    takes_preferences: bool = False
    takes_strength: bool = False
    """It takes λ and α, which say how hard the preferences press."""
    warm_starts: bool = False
    """It has no restarts, and can reuse an earlier fit's work."""
    then_kmeans: bool = False
    """The estimator only rescales the data, and plain k-means clusters the result."""
    as_published: dict[str, Any] = field(default_factory=lambda: {"n_init": 1})
    """What differs from our defaults in the papers' protocol."""

    @property
    def estimator(self) -> str:
        return self.home.partition(":")[2]

    @property
    def estimator_class(self) -> Any:
        return resolve_name(self.home)

    def parameters(self, task: Task) -> dict[str, Any]:
        settings = task.settings
        parameters = {} if self.then_kmeans else kmeans_parameters(task)
        if self.warm_starts:
            del parameters["n_init"]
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

                parameters["lam"] = settings.lam_factor * default_lam(
                    task.X, task.must, task.attributes
                )
        return parameters

    def fit(self, task: Task) -> Fit:
        from linklab.cluster.rescaled import clusterer_after

        parameters = self.parameters(task)
        model = self.estimator_class(**parameters)
        if self.warm_starts:
            model = copy.copy(task.earlier.get(self.estimator, model))
            model.set_params(**parameters, warm_start=True)
        model.fit(task.X, must_link=task.must, cannot_link=task.cannot)
        if self.warm_starts:
            task.earlier[self.estimator] = model
        clusterer = clusterer_after(model, task.X, **kmeans_parameters(task))
        notes = tuple(dict.fromkeys([*model.notes_, *clusterer.notes_]))
        return Fit(clusterer.labels_, notes, model)


def kmeans_parameters(task: Task) -> dict[str, Any]:
    k = task.settings.k
    n_init = 1
    if not task.settings.as_published:
        n_init = min(max(RESTART_BUDGET // (task.X.size * k), 1), 10)
    return {"n_clusters": k, "n_init": n_init, "random_state": task.settings.seed}


METHODS = {
    "auto": Method(
        "Automatic, ours",
        "linklab.auto.cluster:AutoCluster",
        "LinkLab's own method, in neither paper. It picks the scaling and the clusters' shape "
        "from your pairs.",
        learns_metric=False,
        takes_preferences=True,
        warm_starts=True,
        as_published={},
    ),
    "cop": Method(
        "Obey every pair",
        "linklab.cluster.cop:COPKMeans",
        "Every pair holds, whatever it costs.",
        learns_metric=False,
        as_published={"n_init": 1, "assignment": "greedy"},
    ),
    "pck": Method(
        "Obey most pairs",
        "linklab.cluster.pck:PCKMeans",
        "A pair is broken when keeping it costs too much.",
        learns_metric=False,
        as_published={"n_init": 1, "weight": 1.0},
    ),
    "mk": Method(
        "Learn a distance",
        "linklab.cluster.mpck:MKMeans",
        "Learns which columns matter, then clusters by distance alone.",
        metric_shapes=tuple(METRIC_SHAPES),
    ),
    "mpck": Method(
        "Learn and obey",
        "linklab.cluster.mpck:MPCKMeans",
        "Learns which columns matter, and also tries to keep each pair.",
        metric_shapes=tuple(METRIC_SHAPES),
    ),
    "xing": Method(
        "Rescale by pairs",
        "linklab.metric.xing:XingMetric",
        "Shrinks same-group pairs and stretches the others, then runs k-means.",
        metric_shapes=("diagonal", "full"),
        then_kmeans=True,
    ),
    "rca": Method(
        "Rescale by groups",
        "linklab.metric.rca:RCA",
        "Shrinks the directions in which same-group rows differ, then runs k-means.",
        then_kmeans=True,
    ),
    "preference": Method(
        "Preferences",
        "linklab.cluster.preference:PreferenceKMeans",
        "Weighs the columns by your preferences on the Attributes page. Pairs play no part.",
        takes_preferences=True,
    ),
    "combined": Method(
        "Pairs + preferences",
        "linklab.metric.combined:CombinedMetric",
        "Weighs the columns by your pairs and preferences together, then runs k-means.",
        takes_preferences=True,
        takes_strength=True,
        then_kmeans=True,
    ),
}
