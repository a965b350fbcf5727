"""The screens that count students: who is here, who met the goal, and whom true answers harmed."""

from linklab.teaching.assignment import Brief
from linklab.teaching.projector.audience import Audience, Screen, gain_of, group, without_sets
from linklab.wording import count


def joined(audience: Audience) -> Screen:
    numbers = audience.numbers
    if not numbers:
        return {"answer": "Nobody has joined yet."}
    verb = "has" if len(numbers) == 1 else "have"
    return {"answer": f"{count(len(numbers), 'student')} {verb} joined.", "numbers": numbers}


def goal(audience: Audience, brief: Brief) -> Screen:
    if not audience.numbers:
        return {"answer": "Nobody is in the class.", "note": brief.goal}
    met, missed, silent = [], [], []
    for number, mark in audience.marks.items():
        if mark.goal_met:
            met.append(number)
        elif mark.guidance.n_answers:
            missed.append(number)
        else:
            silent.append(number)
    groups = [
        group("Met it", "good", met),
        group("Not yet" if audience.is_live else "Missed it", "bad", missed),
    ]
    for title, numbers in ("No answers", silent), ("Not marked", list(audience.unmarked)):
        if numbers:
            groups.append(group(title, "plain", numbers))
    answer = f"{len(met)} of {count(len(audience.numbers), 'student')}."
    return {"answer": answer, "groups": groups, "note": brief.goal}


def harm(audience: Audience) -> Screen:
    if not (sets := audience.sets):
        return without_sets(audience)
    gains = {number: gain_of(mark) for number, mark in sets.items() if not mark.wrong}
    if not gains:
        return {"answer": "Every set has a wrong answer, so this class cannot tell."}
    worse = [number for number, gain in gains.items() if gain < 0]
    groups = [
        group("Worse", "bad", worse),
        group("No change", "plain", [number for number, gain in gains.items() if gain == 0]),
        group("Better", "good", [number for number, gain in gains.items() if gain > 0]),
    ]
    note = "A true set has no wrong answer. Worse means a lower ARI."
    if n_others := len(audience.numbers) - len(gains):
        note += f" {count(n_others, 'student')} gave no such set."
    answer = f"{len(worse) or 'None'} of {count(len(gains), 'true set')}."
    return {"answer": answer, "groups": groups, "note": note}
