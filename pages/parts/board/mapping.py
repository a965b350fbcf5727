"""Drawing the neighbour map in the background."""

from functools import partial

from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor

from linklab.arrays import Floats
from linklab.data.maps.neighbour_map import neighbour_map
from linklab.results.describe.views import kind_of
from linklab.runtime.background import USUAL_BYTES
from linklab.workspace.analysis import Analysis
from linklab.workspace.settings import View


def map_points(visitor: Visitor, analysis: Analysis, view: View) -> Floats | None:
    """If the view is the map and that is ready. Otherwise it is set going."""
    if kind_of(analysis, view) != "map" or analysis.refusal or analysis.dataset.awaited:
        return None
    work = partial(neighbour_map, analysis.X)
    need, shared = USUAL_BYTES + 2 * analysis.X.nbytes, analysis.dataset.is_shared
    return jobs.computed(
        visitor, "map", analysis.features_key, work, "Drawing the map", need, shared=shared
    )
