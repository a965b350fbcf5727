"""The screen of a disputed pair. It never says which side is right."""

from linklab.guidance.answers import Pair
from linklab.guidance.pairset import Kind
from linklab.teaching import pooling
from linklab.teaching.projector.audience import Audience, Rows, Screen, group, without_sets
from linklab.teaching.projector.stage import Stage

SIDES: dict[Kind, str] = {"must": "Same group", "cannot": "Different groups"}


def disputed(audience: Audience, stage: Stage, wanted: Rows | None) -> Screen:
    """The `wanted` pair while it is disputed, or else the one that is put to the vote or splits most."""
    people = [mark.guidance for mark in audience.marks.values()]
    pool, numbers = pooling.pool(people, len(stage.dataset)), list(audience.marks)
    ranked = sorted(pool.disputes, key=_split, reverse=True)
    pairs = [(dispute.question[0], dispute.question[1]) for dispute in ranked]
    if audience.vote and audience.vote not in pairs:
        pairs.insert(0, audience.vote)
    if not pairs:
        if not audience.n_answers:
            return without_sets(audience)
        return {"answer": "Nowhere: no answer contradicts another."}
    rows = wanted if wanted and wanted in pairs else audience.vote or pairs[0]
    place, votes = pairs.index(rows), pool.votes.get(rows, {})
    sides = {kind: [numbers[each] for each in votes.get(Pair(*rows, kind), ())] for kind in SIDES}

    note = "An answer that follows from a student's other answers counts too."
    if len(votes) == 1:
        note = "Nobody said the opposite, but a chain of the class's other answers does."
    screen: Screen = {"groups": [group(SIDES[kind], kind, sides[kind]) for kind in SIDES]}
    if is_voted_on := rows == audience.vote:
        n_cast = sum(map(len, audience.tally.values()))
        note = (
            f"{n_cast} of {len(audience.numbers)} {'has' if n_cast == 1 else 'have'} voted. "
            f"In their own answers, {len(sides['must'])} said same and {len(sides['cannot'])} different."
        )
        screen = {"groups": [group(SIDES[kind], kind, audience.tally[kind]) for kind in SIDES]}
    pair: Screen = stage.pair(rows) | {
        "rows": list(rows),
        "place": place + 1,
        "of": len(pairs),
        "previous": list(pairs[place - 1]),
        "next": list(pairs[(place + 1) % len(pairs)]),
        "isVotedOn": is_voted_on,
    }
    opening = "The vote on rows" if is_voted_on else "Rows"
    answer = f"{opening} {' and '.join(pair['names'])}: same group, or not?"
    return screen | {"answer": answer, "pair": pair, "note": note}


def _split(dispute: pooling.Dispute) -> tuple[int, int]:
    """The size of the smaller side, and of both."""
    sizes = [len(voters) for voters in dispute.votes.values()]
    return sum(sizes) - max(sizes), sum(sizes)
