"""Taking one of the other ways to group the rows."""

from dataclasses import replace

from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.stated import without_misfits
from linklab.workspace.settings import Settings
from linklab.workspace.state import Accepted
from linklab.workspace.workspace import Workspace


def under(analysis: Analysis, settings: Settings) -> Analysis:
    """What the person would see if she chose these settings."""
    state = replace(analysis.state, settings=settings).after(analysis.state)
    shown = analysis.last_shown.before_a_new_clustering()
    return replace(analysis, state=state, last_shown=shown, purpose=Purpose.TRIAL)


def take_offer(workspace: Workspace, settings: Settings, clusters: Clusters) -> None:
    """The clusters are accepted, so later answers change only what they dispute."""
    state = replace(workspace.state, settings=settings).after(workspace.state)
    if workspace.terms is None:  # a hand-in holds only settings and answers
        groups = state.guidance.groups
        names = tuple(group.name for group in groups)
        labels = without_misfits(clusters, state.guidance, workspace.analyse().X).packed(groups)
        state = replace(state, accepted=Accepted(labels, names, is_chosen=True))
    workspace.adopt(state)
    workspace.shown = workspace.shown.before_a_new_clustering()
