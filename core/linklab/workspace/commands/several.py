"""Several commands as one step."""

from collections.abc import Sequence
from dataclasses import dataclass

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
