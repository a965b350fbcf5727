"""Clustering with human guidance. The names in `__all__` are public; submodules are not."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linklab.auto.checking import check_pairs as check_pairs
    from linklab.auto.cluster import AutoCluster as AutoCluster
    from linklab.auto.questions import suggest_pairs as suggest_pairs
    from linklab.cluster.cop import COPKMeans as COPKMeans
    from linklab.cluster.mpck import MKMeans as MKMeans
    from linklab.cluster.mpck import MPCKMeans as MPCKMeans
    from linklab.cluster.pck import PCKMeans as PCKMeans
    from linklab.cluster.preference import PreferenceKMeans as PreferenceKMeans
    from linklab.data.builtin import load_dataset as load_dataset
    from linklab.errors import ContradictionError as ContradictionError
    from linklab.errors import InfeasibleError as InfeasibleError
    from linklab.experiments.reproduce import reproduce as reproduce
    from linklab.experiments.selecting import rank_pair_sets as rank_pair_sets
    from linklab.files.tables import read_table as read_table
    from linklab.images.reading import read_images as read_images
    from linklab.measures.agreement import agreement as agreement
    from linklab.measures.coherence import coherence as coherence
    from linklab.measures.informativeness import ideal_informativeness as ideal_informativeness
    from linklab.measures.informativeness import informativeness as informativeness
    from linklab.measures.report import score_pairs as score_pairs
    from linklab.metric.combined import CombinedMetric as CombinedMetric
    from linklab.metric.rca import RCA as RCA
    from linklab.metric.simulate import simulate_preferences as simulate_preferences
    from linklab.metric.xing import XingMetric as XingMetric
    from linklab.pairs.pairset import PairSet as PairSet
    from linklab.pairs.sampling import sample_pairs as sample_pairs

__version__ = "0.1.0"

# Imported on first use: scikit-learn and numba take seconds, and the app's first page needs neither.
_HOMES = {
    "AutoCluster": "auto.cluster",
    "COPKMeans": "cluster.cop",
    "CombinedMetric": "metric.combined",
    "ContradictionError": "errors",
    "InfeasibleError": "errors",
    "MKMeans": "cluster.mpck",
    "MPCKMeans": "cluster.mpck",
    "PCKMeans": "cluster.pck",
    "PairSet": "pairs.pairset",
    "PreferenceKMeans": "cluster.preference",
    "RCA": "metric.rca",
    "XingMetric": "metric.xing",
    "agreement": "measures.agreement",
    "check_pairs": "auto.checking",
    "coherence": "measures.coherence",
    "ideal_informativeness": "measures.informativeness",
    "informativeness": "measures.informativeness",
    "load_dataset": "data.builtin",
    "rank_pair_sets": "experiments.selecting",
    "read_images": "images.reading",
    "read_table": "files.tables",
    "reproduce": "experiments.reproduce",
    "sample_pairs": "pairs.sampling",
    "score_pairs": "measures.report",
    "simulate_preferences": "metric.simulate",
    "suggest_pairs": "auto.questions",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'linklab' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"linklab.{_HOMES[name]}"), name)
        return globals()[name]
