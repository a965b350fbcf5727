"""Answers that cannot all hold, and the ways out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from linklab.errors import ContradictionError, InputError, RowNamer
from linklab.guidance.answers import Answer, Pair
from linklab.guidance.contradictions import compatible, contradiction
from linklab.guidance.groups import Group
from linklab.guidance.guidance import Guidance
from linklab.guidance.pairset import PairSet, must_link_groups
from linklab.wording import count, listed
from linklab.workspace.fitting.members import closed_members, in_the_way
from linklab.workspace.workspace import Workspace


@dataclass(frozen=True)
class Conflict:
    """Answers that were not added, and why."""

    wanted: tuple[Answer, ...]
    dropping: tuple[Answer, ...]
    """Existing answers that are to go when the wanted ones come in."""
    chain: tuple[Answer, ...]
    """The shortest contradiction, made of wanted and existing answers."""


class ConflictError(InputError):
    def __init__(self, conflict: Conflict, row_name: RowNamer) -> None:
        super().__init__(explained(conflict.chain, row_name))
        self.conflict = conflict


def agreeing_guidance(
    workspace: Workspace, answers: Sequence[Answer], dropping: Sequence[Answer] = ()
) -> Guidance:
    """The guidance with these answers, if all can hold."""
    guidance, dataset = workspace.guidance, workspace.dataset
    if any(isinstance(each, Pair) and each.a == each.b for each in answers):
        raise InputError("A pair needs two different rows.")
    members = closed_members(guidance, dataset, workspace.cache)
    for answer in answers:
        if (group := in_the_way(guidance, members, answer)) and group.where:
            raise InputError(
                f"That goes against “{group.name}”, which holds the rows where {group.where}. "
                "To make an exception, put the row in another group."
            )
        if group:
            raise InputError(f"That would change “{group.name}”, which is locked. Unlock it first.")
    changed = guidance.with_answers(answers, dropping)
    check_agreement(workspace, changed, "Place both rows, or delete the pair.")
    if chain := contradiction(changed, len(dataset)):
        conflict = Conflict(tuple(answers), tuple(dropping), tuple(chain))
        raise ConflictError(conflict, dataset.row_name)
    return changed


def check_agreement(workspace: Workspace, changed: Guidance, way_out: str) -> None:
    """Refuse guidance in which a condition newly goes against a pair, or a must-link ties an outsider."""
    dataset = workspace.dataset
    for group in changed.groups:
        if group.outsiders:
            chain_of = must_link_groups(len(dataset), changed.links[0])
            if tied := [
                row for row in group.outsiders if chain_of[row] in chain_of[list(group.given)]
            ]:
                raise InputError(
                    f"Row {dataset.row_name(tied[0])} would be both out of “{group.name}” and "
                    "paired with a row in it. Take one of those answers back."
                )
    if not (changed.pairs and any(group.where for group in changed.groups)):
        return
    before, now = (_pairs_against(each, workspace) for each in (workspace.guidance, changed))
    if against := [pair for pair in now if pair not in before]:
        pairs = listed(against, lambda pair: written_out(pair, dataset.row_name), most=3)
        name = now[against[0]].name
        raise InputError(f"“{name}” contradicts {count(len(against), 'pair')}: {pairs}. {way_out}")


def fitting_answers(
    workspace: Workspace, candidates: Iterable[Answer], most: int | None = None
) -> list[Answer]:
    """The first candidates that are new, and go against no answer, lock or condition."""
    guidance = workspace.guidance
    members = closed_members(guidance, workspace.dataset, workspace.cache)
    return compatible(
        guidance, (e for e in candidates if not in_the_way(guidance, members, e)), most
    )


def _pairs_against(guidance: Guidance, workspace: Workspace) -> dict[Pair, Group]:
    members = closed_members(guidance, workspace.dataset, workspace.cache)
    found = {pair: in_the_way(guidance, members, pair) for pair in guidance.pairs}
    return {pair: group for pair, group in found.items() if group}


def written_out(answer: Answer, name: RowNamer) -> str:
    if isinstance(answer, Pair):
        return f"({name(answer.a)}, {name(answer.b)}, {answer.kind})"
    return f"row {name(answer.row)} in “{answer.group}”"


def among_pairs(chain: Sequence[Answer]) -> ContradictionError | None:
    """The contradiction, if it needs no example."""
    guidance = Guidance().with_answers(chain)
    try:
        PairSet(max(guidance.answered_rows) + 1, *guidance.links)
    except ContradictionError as error:
        return error
    return None


def explained(chain: Sequence[Answer], row_name: RowNamer) -> str:
    if error := among_pairs(chain):
        return error.describe(row_name)
    written = listed(chain, lambda answer: written_out(answer, row_name))
    return f"The pairs and the groups contradict each other: {written} cannot all hold."
