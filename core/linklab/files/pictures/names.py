"""What the names of files say: which are pictures, which are clutter, and their order."""

import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePosixPath

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
PICTURES = (
    *(".jpg", ".jpeg", ".jfif", ".mpo", ".heic", ".heif", ".hif"),
    *(".png", ".webp", ".tif", ".tiff", ".pgm", ".ppm", ".bmp", ".gif", ".avif"),
)
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "$recycle.bin", "icon\r"}


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVES)


def is_picture(name: str) -> bool:
    return name.lower().endswith(PICTURES)


def is_document(name: str) -> bool:
    return name.lower().endswith((".txt", ".md"))


def is_clutter(path: str) -> bool:
    return any(
        part.startswith(".") or part.lower() in CLUTTER
        for part in PurePosixPath(path).parts
        if part != ".."
    )


def below_common_folder(names: Iterable[str]) -> list[str]:
    paths = [PurePosixPath(name).parts for name in names]
    levels = zip(*(parts[:-1] for parts in paths), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    # A name in an unknown encoding must not break everything that shows it.
    return ["/".join(parts[shared:]).encode(errors="replace").decode() for parts in paths]


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
