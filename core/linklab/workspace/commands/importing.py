"""Taking in guidance from a file or a column. What the person said stays, unless she chooses otherwise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from linklab.data.schema import Schema
from linklab.errors import InputError, RowNamer
from linklab.guidance.answers import Answer, Example, Pair
from linklab.guidance.contradictions import compatible, contradiction
from linklab.guidance.groups import Complete, Definition, GroupItem, Listed, Misfits, Within
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.conflicts import explained, fitting_answers, written_out
from linklab.workspace.commands.defining import Define
from linklab.workspace.commands.inside import AddParts, Inside, KeepParts
from linklab.workspace.commands.preferring import check_preference
from linklab.workspace.commands.several import Several
from linklab.workspace.commands.sorting import SortAgain, TakeMisfits
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.fitting.members import in_the_way
from linklab.workspace.judging import pair_doubts
from linklab.workspace.state import State
from linklab.workspace.workspace import Change, Command, Workspace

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


@dataclass(frozen=True)
class Import(Command):
    """Without a `winner`, any conflict is an ImportConflictError that names the `places`."""

    items: Sequence[Item | GroupItem | Within]
    places: Mapping[Any, str] = field(default_factory=dict)
    winner: Winner | None = None
    schema: Schema | None = None
    all_fit: bool = False
    """Its groups had all the rows where they come from, so each text goes to one of them."""

    def change(self, workspace: Workspace) -> Change:
        within = [item for item in self.items if isinstance(item, Within)]
        plain: list[Item] = [
            item for item in self.items if isinstance(item, Pair | Example | Preference)
        ]
        plain += [Example(item.row, name) for name, item in within if isinstance(item, Example)]
        taken = self._taken(workspace, plain)
        workspace = workspace.after(taken)

        parents = list({name.casefold(): name for name, _ in within}.values())
        workspace, notes = self._with_groups(workspace, parents)
        for name in parents:
            own = [item for parent, item in within if parent.casefold() == name.casefold()]
            workspace, said = self._taken_within(workspace, name, own)
            notes += said
        return Change(workspace.state, tuple(notes), taken.is_anew)

    def _with_groups(self, workspace: Workspace, parents: list[str]) -> tuple[Workspace, list[str]]:
        own = workspace.guidance
        definitions = [item for item in self.items if isinstance(item, Definition)]
        defined = {each.name.casefold() for each in definitions}
        definitions += [
            Definition.of(name)
            for name in parents
            if not (own.group(name) or name.casefold() in defined)
        ]
        is_complete = Complete() in self.items
        if not workspace.dataset.column_with("text"):
            # A name alone finds no rows here, and theirs would all count as None of these.
            is_complete &= all(each.where or own.group(each.name) for each in definitions)
        workspace = workspace.after(Define(definitions, is_complete or None))
        steps: list[Command] = [TakeMisfits(e) for e in self.items if isinstance(e, Misfits)]
        new_codes = [e for e in self.items if isinstance(e, Listed) and not own.group(e.name)]
        if codes := [self._with_its_parts(each) for each in new_codes]:
            new = [each.name for each in definitions if not own.group(each.name)]
            steps.append(SortAgain(new, codes, all_fit=self.all_fit and not own.groups))
        change = Several(steps).change(workspace)
        return workspace.after(change), list(change.notes)

    def _with_its_parts(self, code: Listed) -> Listed:
        """A wide theme's own quotes may all be of one of its parts."""
        parts = [e.item for e in self.items if isinstance(e, Within) and e.parent == code.name]
        quotes = [quote for part in parts if isinstance(part, Listed) for quote in part.quotes]
        return code._replace(quotes=tuple(quotes) or code.quotes)

    def _taken(self, workspace: Workspace, items: Sequence[Item]) -> Change:
        guidance = workspace.guidance
        for item in items:
            if isinstance(item, Preference):
                check_preference(workspace, item)
        if conflict := _conflict(workspace, list(dict.fromkeys(items)), self.places):
            if self.winner == "own":
                dropped = set(conflict.drop)
                items = [item for item in items if item not in dropped]
            elif self.winner == "imported" and conflict.own is not None:
                guidance = _without(guidance, conflict.own)
            else:
                raise conflict
        preferences = [item for item in items if isinstance(item, Preference)]
        guidance = guidance.with_answers(_answers(items)).with_preferences(preferences)
        return workspace.changed(guidance=guidance, schema=self.schema or workspace.state.schema)

    def _taken_within(
        self, outer: Workspace, parent: str, items: list[GroupItem]
    ) -> tuple[Workspace, list[str]]:
        group, clusters = outer.guidance.group(parent), outer.analyse().clusters
        if group is None or len(clusters.rows_of(group.name)) < 2:
            return outer, [
                f"“{parent}” has too few rows here for its parts, so those were not imported. "
                "Give it examples, and import them again."
            ]
        if not outer.state.nested_in(group.name):
            outer = outer.after(
                AddParts(clusters.numbers[clusters.names.index(group.name)], "auto")
            )
        inner = Inside(outer, group.name)
        rows = inner.dataset.rows_at[outer.dataset.positions]
        moved = [Example(int(rows[e.row]), e.group) if isinstance(e, Example) else e for e in items]
        # A row is missing only if her own answer for it was kept.
        moved = [each for each in moved if not isinstance(each, Example) or each.row >= 0]
        sizes = {e.name: e.n_rows for e in self.items if isinstance(e, Listed)}
        in_parts = sum(e.n_rows for e in items if isinstance(e, Listed))
        all_fit = in_parts == sizes.get(parent)  # not if she has deleted a part's line
        change = Import(moved, winner=self.winner, all_fit=all_fit).change(inner)
        parts = inner.after(change).analyse()
        notes = [f"In “{group.name}”: {note}" for note in change.notes]
        return outer.after(KeepParts(group.name, parts)), notes


def what_came_in(before: State, after: State) -> str:
    """Only what the work did not have. Each thing counts once, however many lines said it."""
    old, new = _contents(before), _contents(after)
    found = [count(n, noun) for noun in new if (n := len(new[noun] - old[noun]))]
    if after.guidance.is_complete and not before.guidance.is_complete:
        found.append("“These are all my groups”")
    return listed(found) or "nothing new"


def _contents(state: State) -> dict[str, set[object]]:
    guidance, inner = state.guidance, [(name, each.guidance) for name, each in state.nested]
    return {
        "group": {(g.name, g.about, g.where) for g in guidance.real_groups},
        "part": {(name, g.name, g.about, g.where) for name, e in inner for g in e.real_groups},
        # A part's example is its group's too.
        "example": set(guidance.group_of.items()),
        "pair": set(guidance.pairs),
        "preference": set(guidance.preferences),
    }


def in_words(item: Item | Lock, row_name: RowNamer) -> str:
    if isinstance(item, Lock):
        return f"the lock on “{item.group}”"
    if isinstance(item, Preference):
        return f"“{item.more}” over “{item.less}” ({item.margin})"
    return written_out(item, row_name)


def _conflict(
    workspace: Workspace, items: list[Item], places: Mapping[Item, str]
) -> ImportConflictError | None:
    analysis = workspace.analyse()
    own, answers, name = analysis.guidance, _answers(items), analysis.dataset.row_name
    combined = own.with_answers(answers)
    if chain := contradiction(combined, len(analysis.dataset)):
        # Among the imported answers, the most doubtful gives way.
        doubts = pair_doubts(analysis.variant(Purpose.TRIAL, combined))
        answers.sort(key=lambda answer: doubts.get(answer, 0))
    kept = {*own.answers, *fitting_answers(workspace, answers)}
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
    if (own_items := _in_the_way(analysis, items)) is None:
        problem = (
            f"{explained(chain, name)} Dropping this would settle every contradiction: {lines}."
        )
    else:
        said = listed(own_items, lambda item: in_words(item, name))
        problem = f"This goes against what was said before: {lines}. In the way: {said}."
    return ImportConflictError(problem, drop, own_items)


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
    closed = (in_the_way(own, analysis.members, answer) for answer in answers)
    found += [Lock(group.name) for group in closed if group]
    return list(dict.fromkeys(found))


def _rivals(own: Guidance, new: Preference) -> list[Preference]:
    """Those that say something else about the same two columns."""
    if new in own.preferences:
        return []
    return [each for each in own.preferences if set(each[:2]) == set(new[:2])]


def _without(guidance: Guidance, gone: Sequence[Item | Lock]) -> Guidance:
    unlocked = {each.group for each in gone if isinstance(each, Lock)}
    groups = [
        replace(g, lock=None, where=None, origin="shaped") if g.name in unlocked else g
        for g in guidance.groups
    ]
    preferences = tuple(each for each in guidance.preferences if each not in gone)
    guidance = replace(guidance, preferences=preferences).with_groups(groups)
    return guidance.with_answers(remove=_answers(gone))


def _answers(items: Sequence[Item | Lock]) -> list[Answer]:
    return [item for item in items if isinstance(item, Pair | Example)]
