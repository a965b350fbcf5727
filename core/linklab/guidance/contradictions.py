"""Whether pairs and examples can all hold."""

from collections.abc import Iterable
from itertools import combinations, islice

from linklab.arrays import Ints
from linklab.errors import ContradictionError
from linklab.guidance.answers import Answer, Example, Pair
from linklab.guidance.consistent_pairs import ConsistentPairs
from linklab.guidance.guidance import Guidance
from linklab.guidance.pairset import PairSet


def contradiction(guidance: Guidance, n_rows: int) -> list[Answer]:
    """The shortest set of answers that cannot all hold, if any: a chain of pairs, then its examples."""
    # Each group shrinks to its first row, so that a chain passes through it in no steps.
    hub = {row: group.given[0] for group in guidance.groups for row in group.given}
    shrunk: dict[Pair, Pair] = {}
    chain = []
    for pair in guidance.pairs:
        a, b = hub.get(pair.a, pair.a), hub.get(pair.b, pair.b)
        if a != b:
            shrunk.setdefault(Pair.of(a, b, pair.kind), pair)
        elif pair.kind == "cannot":
            chain = [pair]
    if not chain:
        # Only groups that a must-link touches can be joined to another.
        joined = {row for pair in shrunk if pair.kind == "must" for row in pair[:2]}
        apart = combinations(joined & set(hub.values()), 2)
        must, cannot = Guidance(tuple(shrunk)).links
        try:
            PairSet(n_rows, must, [*cannot.tolist(), *apart])
        except ContradictionError as error:
            links = [Pair.of(a, b, "must") for a, b in error.chain]
            links.append(Pair.of(*error.cannot_link, "cannot"))
            chain = [shrunk[link] for link in links if link in shrunk]
    rows = dict.fromkeys(row for pair in chain for row in pair[:2] if row in hub)
    return [*chain, *(Example(row, guidance.group_of[row]) for row in rows)]


def with_units(guidance: Guidance, units: Ints | None) -> Guidance:
    """With a must-link between any two answered rows that a column keeps together."""
    if units is None:
        return guidance
    first: dict[int, int] = {}
    heads = {row: first.setdefault(int(units[row]), row) for row in sorted(guidance.answered_rows)}
    return guidance.with_answers(
        Pair(head, row, "must") for row, head in heads.items() if head != row
    )


def compatible(
    guidance: Guidance, candidates: Iterable[Answer], most: int | None = None
) -> list[Answer]:
    """The first candidates that are new and contradict nothing."""
    consistent = ConsistentPairs()
    nodes: dict[str, int] = {}  # a group is a node of its own, with a negative number

    def accept(answer: Answer) -> bool:
        if isinstance(answer, Pair):
            return consistent.accept(answer.a, answer.b, answer.kind == "must")
        if (key := answer.group.casefold()) not in nodes:
            for other in nodes.values():
                consistent.accept(-1 - len(nodes), other, False)
            nodes[key] = -1 - len(nodes)
        return consistent.accept(answer.row, nodes[key], True)

    for answer in guidance.answers:
        accept(answer)
    taken = {answer[:2] for answer in guidance.answers}
    fresh = (each for each in candidates if each[:2] not in taken)
    return list(islice(filter(accept, fresh), most))
