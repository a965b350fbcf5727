"""The pictures as a zip with a folder for each cluster."""

import io
import re
import unicodedata
import zipfile
from pathlib import PurePosixPath

import pandas as pd

from linklab.data.pictures.features import Pixels
from linklab.data.table import Table
from linklab.files.pictures.names import is_picture
from linklab.files.pictures.originals import original
from linklab.results.describe.thumbnails import as_png
from linklab.results.export.exports import cluster_columns
from linklab.workspace.analysis import Analysis

# A folder and a file of this length fit in Windows' 260 characters, with room for the way there.
MOST_NAME_BYTES = 90
COPIES_NOTE = (
    "Some or all of these pictures are LinkLab's small working copies, because their files were "
    "not at hand. Open the same pictures on the Data page, and export again, to get the originals.\n"
)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def pictures_in_folders(analysis: Analysis) -> bytes:
    """Each file as it came, or else its working copy as a PNG."""
    dataset, columns = analysis.dataset.whole, cluster_columns(analysis)
    return folders_zip(dataset.table, dataset.pictures, columns, explains=not dataset.is_built_in)


def folders_zip(
    table: Table, pictures: Pixels | None, columns: pd.DataFrame, *, explains: bool = True
) -> bytes:
    """`columns` are those that an export adds. A group's parts are folders within its own."""
    assert pictures is not None
    top = _Folder()
    note_name, has_copies = top.claim("README", ".txt"), False
    numbered = ("Cluster " + columns["cluster"].astype("str")).where(columns["cluster"].notna())
    names = columns.get("cluster name", numbered).fillna("Left out").tolist()
    parts = columns.get("subcluster name", pd.Series(index=columns.index, dtype="str")).fillna("")
    # Picture files are compressed already.
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_STORED) as archive:
        for row, (name, part) in enumerate(zip(names, parts.tolist(), strict=True)):
            folder = top.folder(name).folder(part) if part else top.folder(name)
            stem, ending = _stem_and_ending(_path(table, row))
            content = original(table, row)
            if content is None:
                content, ending, has_copies = as_png(pictures[row]), ".png", True
            archive.writestr(folder.path + folder.claim(stem, ending), content)
        if has_copies and explains:
            archive.writestr(note_name, COPIES_NOTE)
    return output.getvalue()


def safe_name(text: str) -> str:
    """A name that Windows, macOS and Linux all take, and none hides."""
    name = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", text))
    name = name.encode()[:MOST_NAME_BYTES].decode(errors="ignore").strip(". ")
    if not name or _DEVICE.match(name):
        return f"_{name}"
    return name


class _Folder:
    """Hands out names that differ even where case does not count."""

    def __init__(self, path: str = "") -> None:
        self.path = path
        self.folders: dict[str, _Folder] = {}
        self.taken: set[str] = set()
        self.repeats: dict[str, int] = {}

    def folder(self, name: str) -> "_Folder":
        if name not in self.folders:
            self.folders[name] = _Folder(f"{self.path}{self.claim(name)}/")
        return self.folders[name]

    def claim(self, stem: str, ending: str = "") -> str:
        stem = safe_name(stem)
        name = stem + ending
        wanted = name.casefold()
        while name.casefold() in self.taken:
            self.repeats[wanted] = self.repeats.get(wanted, 1) + 1
            name = f"{stem} ({self.repeats[wanted]}){ending}"
        self.taken.add(name.casefold())
        return name


def _path(table: Table, row: int) -> str:
    """The file's own, even if another column has been made the ID."""
    return str(table.frame["path"].iloc[row]) if "path" in table.frame else str(row + 1)


def _stem_and_ending(path: str) -> tuple[str, str]:
    """Subfolders go into the name, so that a picture can be traced to where it came from."""
    ending = PurePosixPath(path).suffix if is_picture(path) else ""
    return path.removesuffix(ending).replace("/", "_"), ending
