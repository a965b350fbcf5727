from .auto.ask.pairs import suggest_pairs as suggest_pairs
from .auto.ask.rows import suggest_rows as suggest_rows
from .auto.check.answers import check_pairs as check_pairs
from .auto.check.forecast import forecast_gain as forecast_gain
from .auto.estimator import AutoCluster as AutoCluster
from .cluster.cop import COPKMeans as COPKMeans
from .cluster.ideal import ideal_informativeness as ideal_informativeness
from .cluster.mpck import MKMeans as MKMeans
from .cluster.mpck import MPCKMeans as MPCKMeans
from .cluster.pck import PCKMeans as PCKMeans
from .cluster.preference import PreferenceKMeans as PreferenceKMeans
from .data.builtin import load_dataset as load_dataset
from .errors import ContradictionError as ContradictionError
from .errors import InfeasibleError as InfeasibleError
from .experiments.reproduce import reproduce as reproduce
from .experiments.selecting import rank_pair_sets as rank_pair_sets
from .files.pictures.reading import read_images as read_images
from .files.tables import read_table as read_table
from .guidance.pairset import PairSet as PairSet
from .guidance.sampling import sample_pairs as sample_pairs
from .measures.agreement import agreement as agreement
from .measures.coherence import coherence as coherence
from .measures.informativeness import informativeness as informativeness
from .measures.report import score_pairs as score_pairs
from .metric.combined import CombinedMetric as CombinedMetric
from .metric.rca import RCA as RCA
from .metric.simulate import simulate_preferences as simulate_preferences
from .metric.xing import XingMetric as XingMetric
from .work import Work as Work
from .work import load_workspace as load_workspace

__version__: str
__all__: list[str]
