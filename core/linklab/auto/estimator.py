"""AutoCluster: `Automatic` as a scikit-learn estimator."""

from sklearn.base import ClusterMixin

from linklab.auto.automatic import Automatic
from linklab.estimators.base import Estimator


class AutoCluster(ClusterMixin, Automatic, Estimator):  # type: ignore[misc]
    """LinkLab's own clusterer. It chooses scaling, metric and cluster shape from the guidance.

    Every pair holds that can. It tolerates mistakes, and even contradictory pairs. See docs/methods.md.

    Parameters
    ----------
    n_clusters : int or "auto"
        Clusters beyond the named groups stay unnamed. "auto" chooses how many those are.
    preferences, column_groups
        As for `CombinedMetric`.
    warm_start : bool
        On the same X, reuse what does not depend on the guidance. The result is the same.
    random_state : int, RandomState, Generator or None

    Attributes
    ----------
    labels_, n_clusters_, notes_
    names_ : list
        For each label, the name of its group, or None. The groups come first, in the order given.
    confidence_ : ndarray of shape (n_rows,)
        Each row's membership of its cluster.
    outliers_ : ndarray
        The positions of the rows that lie far from all others. They shape no cluster, and join the nearest.
    summary_ : str
        What was chosen, in a sentence.
    """
