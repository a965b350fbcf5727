"""The one list of methods that pages, commands and experiments offer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import linklab
from linklab.arrays import Floats, Ints
from linklab.settings import Settings

# Restarts are cut back as rows × columns × clusters grows past this, to keep a click quick.
RESTART_BUDGET = 4_000_000


@dataclass(frozen=True)
class Fit:
    labels: Ints
    rescale: Callable[[Floats], Floats] | None = None
    """Maps rows to the space of the learned metric."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Method:
    title: str
    estimator: str
    summary: str
    metric_shapes: tuple[str, ...] = ()

    @property
    def learns_metric(self) -> bool:
        return bool(self.metric_shapes)

    def parameters(self, settings: Settings, size: int) -> dict[str, Any]:
        parameters: dict[str, Any] = {
            "n_clusters": settings.k,
            "n_init": max(1, min(10, RESTART_BUDGET // (size * settings.k))),
            "random_state": settings.seed,
        }
        if self.metric_shapes:
            parameters["diagonal"] = settings.metric_shape.startswith("diagonal")
            parameters["per_cluster"] = settings.metric_shape.endswith("per cluster")
        return parameters

    def fit(self, X: Floats, settings: Settings, must: Ints, cannot: Ints) -> Fit:
        model = getattr(linklab, self.estimator)(**self.parameters(settings, X.size))
        model.fit(X, must_link=must, cannot_link=cannot)
        return Fit(model.labels_, getattr(model, "_rescale", None), tuple(model.notes_))


_ALL_SHAPES = ("diagonal", "full", "diagonal per cluster", "full per cluster")

METHODS = {
    "cop": Method("Obey every pair", "COPKMeans", "Every pair holds, whatever it costs."),
    "pck": Method(
        "Obey most pairs", "PCKMeans", "A pair is broken when keeping it costs too much."
    ),
    "mk": Method(
        "Learn a distance",
        "MKMeans",
        "Learns which columns matter, then clusters by distance alone.",
        _ALL_SHAPES,
    ),
    "mpck": Method(
        "Learn and obey",
        "MPCKMeans",
        "Learns which columns matter, and also tries to keep each pair.",
        _ALL_SHAPES,
    ),
}
