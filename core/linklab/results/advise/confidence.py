"""How sure each row's cluster is."""

import numpy as np
from scipy.special import expit

from linklab.arrays import Floats, safe_ratio
from linklab.data.encoders.filling import for_few_values
from linklab.results.describe.profiles import distances
from linklab.workspace.analysis import Analysis


def confidence(analysis: Analysis) -> Floats:
    """From 0 to 1, and 1 for a row that the person placed or locked.

    It is the method's own if it has one. Otherwise it compares the distances to the two nearest centres.
    """
    clusters, sureness = analysis.clusters, analysis.fit.sureness
    result: Floats
    if sureness:
        fitted, memberships = analysis.fit.labels, sureness.memberships()
        cells = np.zeros((len(clusters), len(analysis.fit.clusters)))
        np.add.at(cells, (clusters.labels, fitted), 1)
        column = np.minimum(cells.argmax(axis=1), memberships.shape[1] - 1)[clusters.labels]
        result = memberships[np.arange(len(fitted)), column].astype(np.float64)
    elif len(clusters) > 1:
        own, margin = distances(analysis.space, clusters.labels)
        result = 1 - safe_ratio(own, 2 * own + margin)
    else:
        result = np.ones(len(clusters.labels))
    if analysis.dataset.gaps:
        result = np.minimum(
            result, for_few_values(result, analysis.dataset.known_share, len(clusters))
        )
    if analysis.guidance.misfits:
        chances = expit(analysis.misfit_odds)
        result = np.where(analysis.row_styles < 0, chances, result * (1 - chances))
    result[list(analysis.guidance.group_of)] = result[analysis.members >= 0] = 1
    return result
