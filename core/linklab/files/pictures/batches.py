"""Files that were chosen together: loose pictures, a folder, or archives."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from linklab.errors import InputError
from linklab.files.pictures.names import is_archive, is_document, is_picture, natural_order
from linklab.files.pictures.sources import Files, archive_files
from linklab.limits import check_limit
from linklab.wording import listed

# Each file's name, with its folders if it has any, and its content.
Batch = Sequence[tuple[str, bytes]]


def batch_title(batch: Batch) -> str:
    first = PurePosixPath(min((name for name, _ in batch), key=natural_order))
    if len(first.parts) > 1 or len(batch) == 1:
        return first.parts[0]
    return f"{first.stem} and {len(batch) - 1:,} more"


def batch_files(batch: Batch, *, may_be_one: bool = False) -> Files:
    names = [name for name, _ in batch]
    check_limit(
        "bytes unpacked",
        sum(len(content) for _, content in batch),
        "Use fewer or smaller pictures.",
    )
    if len(batch) == 1 and is_picture(names[0]) and not may_be_one:
        raise InputError(
            f"{names[0]} is one picture, and clustering needs several. "
            "Choose all your pictures at once, or their folder, or a zip of them."
        )
    if len(batch) == 1 and is_archive(names[0]):
        return archive_files(batch[0][1])
    has_pictures = any(map(is_picture, names))
    if not has_pictures and any(map(is_archive, names)):
        return _unpacked(batch)
    # In a folder there may be pictures whose names have no ending.
    if not has_pictures and "/" not in names[0] and not all(map(is_document, names)):
        raise InputError(
            f"Only pictures and text files can be opened several at a time. "
            f"Choose one of {listed(names, most=5)}."
        )
    files: Files = {}
    for name, content in batch:
        files[_unused(name, files)] = partial(bytes, content)
    return files


def _unpacked(batch: Batch) -> Files:
    """Each archive becomes a subfolder, and so a label."""
    files: Files = {}
    sizes: list[int] = []
    for name, content in batch:
        if not is_archive(name):
            files[_unused(name, files)] = partial(bytes, content)
            continue
        for member, read in archive_files(content, sizes).items():
            files[_unused(f"{name}/{member}", files)] = read
    return files


def _unused(name: str, files: Files) -> str:
    """Two cameras both make an IMG_0001.jpg."""
    path, number = PurePosixPath(name), 1
    while name in files:
        number += 1
        name = str(path.with_stem(f"{path.stem} ({number})"))
    return name
