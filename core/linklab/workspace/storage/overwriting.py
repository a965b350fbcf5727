"""Saving over an earlier file, without destroying answers that only it holds."""

import os
import zipfile
from itertools import count
from pathlib import Path

from linklab.errors import InputError
from linklab.files.saving import write_file
from linklab.limits import check_limit
from linklab.workspace.said import statements
from linklab.workspace.storage.records import state_in
from linklab.workspace.storage.stored import (
    ONLY_SETTINGS,
    parsed,
    refusing_damage,
    what_it_holds,
)
from linklab.workspace.storage.workspace_file import save_workspace
from linklab.workspace.workspace import Workspace


class KeptFileWarning(UserWarning):
    """The file that was at the path now has another name."""


def save_over(workspace: Workspace, out: str | os.PathLike[str]) -> KeptFileWarning | None:
    content, path = save_workspace(workspace), Path(out).resolve()
    if not (reason := _why_keep(workspace, path)):
        write_file([content], out)
        return None
    names = (path.with_name(f"{path.stem}-{number}{path.suffix}") for number in count(1))
    kept = next(name for name in names if not os.path.lexists(name))
    write_file([content], out, old_to=kept)
    return KeptFileWarning(
        f"The earlier {path.name} {reason}, so it was kept as {kept.name}. "
        "Open that to go on with it, or delete it."
    )


def _why_keep(workspace: Workspace, path: Path) -> str | None:
    if not (os.path.isfile(path) and path.stat().st_size):  # noqa: PTH113 (Path's can raise)
        return None
    n_in_table = len(workspace.dataset.whole)
    try:
        with refusing_damage(path.name), zipfile.ZipFile(path) as archive:
            check_limit("bytes unpacked", archive.getinfo("workspace.json").file_size)
            record = parsed(archive.read("workspace.json"), path.name)
            if record["data"] != workspace.dataset.key:
                is_bare = what_it_holds(record) == ONLY_SETTINGS
                return None if is_bare else "holds answers about other data"
            earlier = state_in(record, n_in_table)
    except InputError:
        return "cannot be read by this version of LinkLab"
    never_had = statements(earlier, n_in_table) - statements(workspace.state, n_in_table)
    return "holds answers that this work never had" if never_had - workspace.taken_back else None
