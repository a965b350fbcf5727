"""Answers that cannot all hold, and the ways out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from linklab.data.dataset import Dataset
from linklab.errors import ContradictionError, InputError, RowNamer
from linklab.guidance.answers import Answer, Pair
from linklab.guidance.contradictions import check_locks, contradiction
from linklab.guidance.groups import Group
from linklab.guidance.guidance import Guidance
from linklab.guidance.pairset import PairSet
from linklab.wording import listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose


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
    guidance: Guidance, dataset: Dataset, answers: Sequence[Answer], dropping: Sequence[Answer] = ()
) -> Guidance:
    """The guidance with these answers, if all can hold."""
    if any(isinstance(each, Pair) and each.a == each.b for each in answers):
        raise InputError("A pair needs two different rows.")
    check_locks(guidance, answers)
    changed = guidance.with_answers(answers, dropping)
    for group in guidance.groups if changed.pairs else ():
        if group.where:  # a row that is placed by hand may have been paired with one of its rows
            _check_exceptions(changed, group, answers, dataset)
    if chain := contradiction(changed, len(dataset)):
        conflict = Conflict(tuple(answers), tuple(dropping), tuple(chain))
        raise ConflictError(conflict, dataset.row_name)
    return changed


def _check_exceptions(
    changed: Guidance, group: Group, answers: Sequence[Answer], dataset: Dataset
) -> None:
    def is_member(row: int) -> bool:
        given = changed.group_of.get(row)
        return given == group.name if given else group.holds_locked(row)

    rows = {each.row for each in answers if not isinstance(each, Pair)}
    for pair in changed.pairs if rows else ():
        n_inside = is_member(pair.a) + is_member(pair.b)
        if not rows.isdisjoint(pair[:2]) and n_inside == (1 if pair.kind == "must" else 2):
            raise InputError(
                f"With the condition of “{group.name}”, that would break the pair "
                f"{written_out(pair, dataset.row_name)}. Place both rows, or delete the pair."
            )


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


def pair_doubts(analysis: Analysis) -> dict[Answer, float]:
    """From 0 to 1, the most doubtful first."""
    from linklab.auto.check.answers import check_pairs

    if not analysis.guidance.pairs:
        return {}
    table = check_pairs(
        judge(analysis), analysis.X, *analysis.guidance.links, groups=analysis.example_rows
    )
    return {Pair(a, b, kind): doubt for a, b, kind, doubt, _ in table.itertuples(index=False)}


def judge(analysis: Analysis) -> Any:
    """An AutoCluster that is prepared for the data, whatever the method."""
    return analysis.variant(Purpose.TRIAL, method="auto").baseline.model
