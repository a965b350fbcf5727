"""Stored work whose data has the title of an upload, but not its fingerprint.

The file may have been edited, or a later release may read it better. Stored work knows its rows only
by position, so the user must see them and say whether they are still the right ones.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.workspace.records import state_in
from linklab.workspace.state import State
from linklab.workspace.stored import refusing_damage, unpacked, what_it_holds


@dataclass(frozen=True)
class Namesake:
    holds: str
    state: State
    """Fitted to the upload's columns."""

    @property
    def rows(self) -> list[tuple[int, str]]:
        """Each row that it says something about, and what."""
        said = [
            (row, f"in “{group.name}”")
            for group in self.state.guidance.groups
            for row in group.given or group.typical[0][:1]
        ]
        for number, (a, b, kind) in enumerate(self.state.guidance.pairs, 1):
            words = f"pair {number}: {'same group' if kind == 'must' else 'different groups'}"
            said += [(a, words), (b, words)]
        return said


def find_namesake(stored: Mapping[str, str], dataset: Dataset) -> Namesake | None:
    """`stored` is packed work by data key, the newest first. Work on rows that are gone is passed over."""
    for key, text in stored.items():
        with suppress(InputError), refusing_damage(""):
            record = unpacked(text, "")
            if record["title"] != dataset.table.title or key == dataset.key:
                continue
            # Held clusters and locks list every row, and the rows may no longer be as many.
            groups = [group | {"lock": None} for group in record["groups"]]
            state = state_in(record | {"held": None, "groups": groups}, len(dataset))
            if state.says_anything:
                now = dataset.schema
                kept = {
                    name: role for name, role in state.schema.roles.items() if name in now.roles
                }
                return Namesake(
                    what_it_holds(record),
                    replace(state, schema=replace(now, roles=now.roles_with(kept))),
                )
    return None
