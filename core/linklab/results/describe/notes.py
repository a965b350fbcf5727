"""What someone who does not see the pages should know about a result."""

from collections.abc import Callable

from linklab.data.roles.guessing import ROLES
from linklab.data.roles.other_readings import other_readings
from linklab.errors import Remedy, RowNamer
from linklab.results.advise.weighting import unmet_preferences
from linklab.results.describe.findings import findings
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.nesting import PART
from linklab.workspace.notes import fit_notes


def _as_keywords(remedy: Remedy) -> str:
    return f"Pass {remedy.keywords}."


def notes_on(
    analysis: Analysis, row_name: RowNamer, way_to: Callable[[Remedy], str] = _as_keywords
) -> list[str]:
    """The weightiest first: what she said and was not followed. `way_to` says how to take a remedy."""
    dataset, notes = analysis.dataset, []
    if failure := analysis.failure:
        cause = analysis.infeasible.cause(row_name) if analysis.infeasible else failure.problem
        notes.append(f"{cause} So the pairs were not used.")
    for note in fit_notes(analysis, row_name):
        notes.append(f"{note.text} {way_to(note.remedy)}" if note.remedy else note.text)
    notes += dataset.notes
    for each in findings(analysis, row_name):
        way_out = way_to(Remedy("", {"compare": each.compare})) if each.compare else ""
        notes.append(f"{each.sentence} {way_out}".strip())
    notes += [f"{each.label}? {way_to(each)}" for each in other_readings(dataset)]
    unused = [
        f"{name} ({ROLES[role]})"
        for name, role in dataset.schema.roles.items()
        if role in ("id", "label", "together", "shown")
    ]
    if unused and not dataset.is_built_in:
        notes.append(f"Not clustered on: {listed(unused)}.")
    if dataset.part_of and analysis.noun != PART:
        n_hers = len(dataset.schema.left_out_by_her())
        notes += [f"Left out: {count(n_hers, 'row')}."] if n_hers else []
    is_shaped = analysis.state.is_accepted or analysis.start or analysis.guidance.is_complete
    if analysis.settings.k == "auto" and not is_shaped:
        notes.append(
            f"Chose {count(analysis.clusters.n_real, 'cluster')}. Set k for another number."
        )
    if analysis.preferences and not analysis.method.takes_preferences:
        notes.append(
            "This method ignores preferences. Use the method auto, combined or preference."
        )
    return notes + unmet_preferences(analysis)
