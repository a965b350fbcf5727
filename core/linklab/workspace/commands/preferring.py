"""Saying that one column matters more than another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from linklab.errors import InputError
from linklab.guidance.preferences import Preference, checked_preference, ranking_margin
from linklab.workspace.journal import Call, Calls
from linklab.workspace.workspace import Change, Command, Workspace


@dataclass(frozen=True)
class Prefer(Command):
    preferences: Sequence[Preference]

    def change(self, workspace: Workspace) -> Change:
        for preference in self.preferences:
            check_preference(workspace, preference)
        return workspace.changed(guidance=workspace.guidance.with_preferences(self.preferences))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("prefer", tuple(each)) for each in self.preferences]


@dataclass(frozen=True)
class Rank(Command):
    """Prefer each column to the next."""

    names: Sequence[str]

    def change(self, workspace: Workspace) -> Change:
        if len(self.names) < 2:
            raise InputError("Pick at least two columns to rank.")
        margin = ranking_margin(len(self.names), len(workspace.dataset.attributes))
        return Prefer([Preference(*two, margin) for two in pairwise(self.names)]).change(workspace)

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        new = [
            each for each in after.guidance.preferences if each not in before.guidance.preferences
        ]
        return Prefer(new).calls(before, after)


@dataclass(frozen=True)
class EditPreference(Command):
    """Change a preference where it stands in the list, or delete it."""

    old: Preference
    new: Preference | None

    def change(self, workspace: Workspace) -> Change:
        guidance, old, new = workspace.guidance, self.old, self.new
        if new:
            check_preference(workspace, new)
            if any(each[:2] == new[:2] for each in guidance.preferences if each != old):
                raise InputError(
                    f"You already prefer “{new.more}” to “{new.less}”. Delete one of the two instead."
                )
        edited = filter(None, (new if each == old else each for each in guidance.preferences))
        return workspace.changed(guidance=replace(guidance, preferences=tuple(edited)))


class ClearPreferences(Command):
    def change(self, workspace: Workspace) -> Change:
        return workspace.changed(guidance=replace(workspace.guidance, preferences=()))


def check_preference(workspace: Workspace, preference: Preference) -> None:
    try:
        checked_preference(preference, workspace.dataset.attributes)
    except InputError as error:
        raise InputError(f"That preference cannot be used: {error}.") from None
