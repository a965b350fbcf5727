"""Clustering with an estimator that only rescales the data."""

from typing import Any

from linklab.cluster.cop import COPKMeans
from linklab.guidance.group_pairs import GroupsLike


def clusterer_after(model: Any, X: Any, groups: GroupsLike = None, **kmeans_parameters: Any) -> Any:
    """The fitted model if it clusters, and otherwise k-means fitted to what it makes of X."""
    if hasattr(model, "labels_"):
        return model
    return COPKMeans(**kmeans_parameters).fit(model.transform(X), groups=groups)
