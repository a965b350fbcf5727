"""Keeping the present clusters as a column, to compare later ones with."""

from dataclasses import dataclass

from linklab.data.cells.values import folded
from linklab.errors import InputError
from linklab.guidance.groups import LONGEST_NAME
from linklab.wording import listed
from linklab.workspace.journal import Call, Calls
from linklab.workspace.state import MOST_KEPT, Kept
from linklab.workspace.workspace import Change, Command, Workspace

# The exports add columns of these names.
RESERVED = (
    *("cluster", "cluster name", "subcluster", "subcluster name"),
    *("confidence", "placed by", "unfamiliar"),
)


@dataclass(frozen=True)
class KeepAs(Command):
    """Under the name of an earlier one, it takes that one's place."""

    name: str

    def change(self, workspace: Workspace) -> Change:
        if not isinstance(self.name, str) or not (name := " ".join(self.name.split())):
            raise InputError("The column needs a name, such as “first try”.")
        if len(name) > LONGEST_NAME:
            raise InputError(f"A column's name has at most {LONGEST_NAME} characters. Shorten it.")
        if folded(name) in map(folded, [*workspace.dataset.table.columns, *RESERVED]):
            raise InputError(f"There is a column “{name}” already. Choose another name.")
        others = [each for each in workspace.state.kept if folded(each.name) != folded(name)]
        if len(others) >= MOST_KEPT:
            raise InputError(f"At most {MOST_KEPT} clusterings can be kept. Remove one first.")
        kept = Kept(name, workspace.analyse().clusters.packed(workspace.dataset))
        return workspace.changed(kept=(*others, kept))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("keep_as", (after.state.kept[-1].name,))]


@dataclass(frozen=True)
class DropKept(Command):
    name: str

    def change(self, workspace: Workspace) -> Change:
        kept = workspace.state.kept
        others = tuple(each for each in kept if folded(each.name) != folded(str(self.name)))
        if len(others) == len(kept):
            names = f" Kept are {listed([f'“{each.name}”' for each in kept])}." if kept else ""
            raise InputError(f"No clusters were kept as “{self.name}”.{names}")
        return workspace.changed(kept=others)

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("drop_kept", (str(self.name),))]
