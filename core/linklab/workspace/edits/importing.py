"""Taking in guidance from a file or a column. What the person said stays, unless she chooses otherwise."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from linklab.data.schema import Schema
from linklab.errors import InputError, RowNamer
from linklab.guidance.answers import Answer, Example, Pair
from linklab.guidance.contradictions import compatible, contradiction, lock_against
from linklab.guidance.groups import Definition, Within
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.wording import listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits.conflicts import explained, pair_doubts, written_out
from linklab.workspace.edits.defining import define_groups
from linklab.workspace.edits.inside import state_with_parts, working_inside
from linklab.workspace.edits.preferring import check_preference
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.workspace import Workspace

Item = Answer | Preference
Winner = Literal["own", "imported"]


class Lock(NamedTuple):
    group: str


class ImportConflictError(InputError):
    def __init__(self, problem: str, drop: list[Item], own: list[Item | Lock] | None) -> None:
        super().__init__(problem)
        self.drop = drop
        """What would have to go of the import."""
        self.own = own
        """What could go of the person's own instead. None if the import contradicts itself."""


def import_guidance(
    workspace: Workspace,
    items: Sequence[Item | Definition | Within],
    places: Mapping[Any, str] | None = None,
    winner: Winner | None = None,
    schema: Schema | None = None,
) -> list[str]:
    """One step. Without a `winner`, any conflict is an ImportConflictError that names the `places`.

    Returns notes on what could not be taken.
    """
    draft = copy.copy(workspace)
    within = [item for item in items if isinstance(item, Within)]
    plain = [item for item in items if not isinstance(item, Definition | Within)]
    plain += [Example(item.row, name) for name, item in within if isinstance(item, Example)]
    _take(draft, plain, places or {}, winner, schema)

    definitions = [item for item in items if isinstance(item, Definition)]
    defined = {each.name.casefold() for each in definitions}
    parents = list({name.casefold(): name for name, _ in within}.values())
    definitions += [
        Definition.of(name)
        for name in parents
        if not (draft.guidance.group(name) or name.casefold() in defined)
    ]
    if definitions:
        define_groups(draft, definitions)
    notes = []
    for name in parents:
        own = [item for parent, item in within if parent.casefold() == name.casefold()]
        notes += _take_within(draft, name, own, winner)
    workspace.adopt(draft.state)
    workspace.shown = draft.shown
    return notes


def _take_within(
    outer: Workspace, parent: str, items: list[Definition | Example], winner: Winner | None
) -> list[str]:
    group, analysis = outer.guidance.group(parent), outer.analyse()
    cluster = analysis.clusters.label_of(group.name) if group else None
    if group is None or cluster is None or (analysis.labels == cluster).sum() < 2:
        return [
            f"“{parent}” has too few rows here for its parts, so those were not imported. "
            "Give it examples, and import them again."
        ]
    if not outer.state.nested_in(group.name):
        outer.adopt(state_with_parts(analysis, cluster, "auto"))
    with working_inside(outer, group.name) as inner:
        rows = inner.dataset.rows_at[outer.dataset.positions]
        moved = [Example(int(rows[e.row]), e.group) if isinstance(e, Example) else e for e in items]
        # A row is missing only if her own answer for it was kept.
        import_guidance(
            inner, [e for e in moved if not isinstance(e, Example) or e.row >= 0], winner=winner
        )
    return []


def _take(
    workspace: Workspace,
    items: Sequence[Item],
    places: Mapping[Item, str],
    winner: Winner | None,
    schema: Schema | None,
) -> None:
    guidance = workspace.guidance
    for item in items:
        if isinstance(item, Preference):
            check_preference(workspace, item)
    if conflict := _conflict(workspace.analyse(), list(dict.fromkeys(items)), places):
        if winner == "own":
            dropped = set(conflict.drop)
            items = [item for item in items if item not in dropped]
        elif winner == "imported" and conflict.own is not None:
            guidance = _without(guidance, conflict.own)
        else:
            raise conflict
    preferences = [item for item in items if isinstance(item, Preference)]
    guidance = guidance.with_answers(_answers(items)).with_preferences(preferences)
    workspace.change(guidance=guidance, schema=schema or workspace.state.schema)


def in_words(item: Item | Lock, row_name: RowNamer) -> str:
    if isinstance(item, Lock):
        return f"the lock on “{item.group}”"
    if isinstance(item, Preference):
        return f"“{item.more}” over “{item.less}” ({item.margin})"
    return written_out(item, row_name)


def _conflict(
    analysis: Analysis, items: list[Item], places: Mapping[Item, str]
) -> ImportConflictError | None:
    own, answers, name = analysis.guidance, _answers(items), analysis.dataset.row_name
    combined = own.with_answers(answers)
    if chain := contradiction(combined, len(analysis.dataset)):
        # Among the imported answers, the most doubtful gives way.
        doubts = pair_doubts(analysis.variant(Purpose.TRIAL, combined))
        answers.sort(key=lambda answer: doubts.get(answer, 0))
    kept = {*own.answers, *compatible(own, answers)}
    drop = [
        item
        for item in items
        if (_rivals(own, item) if isinstance(item, Preference) else item not in kept)
    ]
    if not drop:
        return None

    def at_its_place(item: Item) -> str:
        return f"{places[item]}, {in_words(item, name)}" if item in places else in_words(item, name)

    lines = listed(drop, at_its_place, separator="; ")
    if (in_the_way := _in_the_way(analysis, items)) is None:
        problem = (
            f"{explained(chain, name)} Dropping this would settle every contradiction: {lines}."
        )
    else:
        said = listed(in_the_way, lambda item: in_words(item, name))
        problem = f"This goes against what was said before: {lines}. In the way: {said}."
    return ImportConflictError(problem, drop, in_the_way)


def _in_the_way(analysis: Analysis, items: list[Item]) -> list[Item | Lock] | None:
    """Of the person's own. None if the import would not hold even alone."""
    own, answers = analysis.guidance, _answers(items)
    theirs = Guidance().with_answers(answers)
    if contradiction(theirs, len(analysis.dataset)):
        return None
    staying = {*theirs.answers, *compatible(theirs, own.answers)}
    found: list[Item | Lock] = [answer for answer in own.answers if answer not in staying]
    for item in items:
        if isinstance(item, Preference):
            found += _rivals(own, item)
    for group in own.groups:
        if group.lock and any(lock_against(Guidance(groups=(group,)), each) for each in answers):
            found.append(Lock(group.name))
    return list(dict.fromkeys(found))


def _rivals(own: Guidance, new: Preference) -> list[Preference]:
    """Those that say something else about the same two columns."""
    if new in own.preferences:
        return []
    return [each for each in own.preferences if set(each[:2]) == set(new[:2])]


def _without(guidance: Guidance, gone: Sequence[Item | Lock]) -> Guidance:
    unlocked = {each.group for each in gone if isinstance(each, Lock)}
    groups = [
        replace(g, lock=None, where=None) if g.name in unlocked else g for g in guidance.groups
    ]
    preferences = tuple(each for each in guidance.preferences if each not in gone)
    guidance = replace(guidance, preferences=preferences).with_groups(groups)
    return guidance.with_answers(remove=_answers(gone))


def _answers(items: Sequence[Item | Lock]) -> list[Answer]:
    return [item for item in items if isinstance(item, Pair | Example)]
