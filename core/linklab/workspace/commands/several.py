"""Several commands as one step."""

from collections.abc import Sequence
from dataclasses import dataclass

from linklab.workspace.commands.configuring import Configure
from linklab.workspace.journal import Call, Calls
from linklab.workspace.workspace import Change, Command, Workspace


@dataclass(frozen=True)
class Several(Command):
    commands: Sequence[Command]

    def change(self, workspace: Workspace) -> Change:
        notes: tuple[str, ...] = ()
        is_anew = False
        for command in self.commands:
            change = command.change(workspace)
            workspace = workspace.after(change)
            notes, is_anew = notes + change.notes, is_anew or change.is_anew
        return Change(workspace.state, notes, is_anew)

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        calls: list[Call] = []
        # Settings come first, since they are there to allow the rest.
        for command in sorted(self.commands, key=lambda each: not isinstance(each, Configure)):
            if (own := command.calls(before, after)) is None:
                return None
            calls += own
        return calls
