"""The screens that show clusters: a helpful set beside a harmful one, and the whole class's."""

from collections.abc import Mapping

from linklab.teaching import pooling
from linklab.teaching.marking import Mark
from linklab.teaching.projector.audience import (
    Audience,
    Screen,
    decimal,
    gain_of,
    signed,
    without_sets,
)
from linklab.teaching.projector.stage import Stage
from linklab.wording import count
from linklab.workspace.fitting.methods import METHODS

LEGEND = "Solid lines: same group. Dashed lines: different groups. Rings: examples."


def contrast(audience: Audience, stage: Stage) -> Screen:
    """Where no set helped, or none harmed, the clusters without answers take that side."""
    if not (sets := audience.sets):
        return without_sets(audience)
    helpful = {number: mark for number, mark in sets.items() if gain_of(mark) > 0}
    harmful = {number: mark for number, mark in sets.items() if gain_of(mark) < 0}
    if not (helpful or harmful):
        return {"answer": "No set has changed the ARI.", "panels": [_unguided(stage)]}
    # A true set that harms is the one worth a look.
    true_harmful = {number: mark for number, mark in harmful.items() if not mark.wrong}
    panels = [
        _furthest("Helpful", helpful, stage) if helpful else _unguided(stage),
        _furthest("Harmful", true_harmful or harmful, stage) if harmful else _unguided(stage),
    ]
    helped = count(len(helpful), "set") if helpful else "No set"
    answer = f"{helped} helped, and {len(harmful) or 'none'} harmed."
    return {"answer": answer, "panels": panels, "note": LEGEND}


def together(audience: Audience, stage: Stage) -> Screen:
    if not audience.n_answers:
        return without_sets(audience)
    marks = [mark for mark in audience.marks.values() if mark.guidance.n_answers]
    pool = pooling.pool([mark.guidance for mark in marks], len(stage.dataset))
    start = stage.assignment.start
    analysis = pooling.together(stage.marker, start, pool.answers)
    if analysis.failure:
        answer = "The method could not use the combined answers."
        return {"answer": answer, "panels": [_unguided(stage)]}
    ari = round(stage.marker.ari(analysis.labels), 3)
    n_better = sum(round(mark.ari, 3) > ari for mark in marks)
    note = "Each pair goes by the majority."
    if n_out := sum(dispute.kept is None for dispute in pool.disputes):
        note += f" Left out, as tied or contradicted: {n_out:,}."
    if analysis.settings.method != start.settings.method:
        title = METHODS[analysis.settings.method].title
        note += f" They cannot all hold, so the method is “{title}”."
    panel = {
        "title": "The whole class",
        "caption": f"ARI {decimal(ari)}, from {count(len(pool.answers), 'pair')}",
        "plot": stage.plot(analysis.labels),
    }
    answer = f"ARI {decimal(ari)}. {n_better or 'None'} of {count(len(marks), 'student')} did better alone."
    return {"answer": answer, "panels": [_unguided(stage), panel], "note": note}


def _unguided(stage: Stage) -> Screen:
    caption = f"ARI {decimal(stage.marker.ari(stage.unguided))}"
    return {"title": "Without answers", "caption": caption, "plot": stage.plot(stage.unguided)}


def _furthest(title: str, sets: Mapping[int, Mark], stage: Stage) -> Screen:
    """Among equals it is the shortest, and the panel says that there are others."""
    most = max(abs(gain_of(mark)) for mark in sets.values())
    equals = [number for number, mark in sets.items() if abs(gain_of(mark)) == most]
    number = min(equals, key=lambda each: sets[each].guidance.n_answers)
    mark = sets[number]
    truth = f"{len(mark.wrong)} wrong" if mark.wrong else "all true"
    return {
        "title": title,
        "number": number,
        "equals": len(equals) - 1,
        "caption": f"Gain {signed(gain_of(mark))}, {count(mark.guidance.n_answers, 'answer')}, {truth}",
        "plot": stage.plot(mark.labels, mark.guidance.answers),
    }
