"""The files of a folder or an archive. Archives are read in memory; nothing is ever written."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

from linklab.errors import InputError
from linklab.limits import check_limit, limit

# Each file's relative path, and how to get its bytes.
Files = dict[str, Callable[[], bytes]]

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "$recycle.bin", "icon\r"}
# Entries of any kind, for each picture that is allowed.
ENTRIES_PER_PICTURE = 5
WRAPPER_FILES = 20
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
)


def is_clutter(path: str) -> bool:
    return any(
        part.startswith(".") or part.lower() in CLUTTER
        for part in PurePosixPath(path).parts
        if part != ".."
    )


def folder_files(folder: Path) -> Files:
    files: Files = {}
    for count, path in enumerate(folder.rglob("*")):
        _check_entries(count)
        if path.is_file():
            files[path.relative_to(folder).as_posix()] = partial(_read_file, path)
    return files


def archive_files(content: bytes) -> Files:
    """An archive of a few archives and notes, as the CMU download is, is opened one level further."""
    check_limit("bytes in a file", len(content))
    sizes: list[int] = []
    try:
        files = _members(content, sizes)
        inner = [name for name in files if name.lower().endswith(ARCHIVES) and not is_clutter(name)]
        if inner and len(files) <= WRAPPER_FILES:
            for archive in inner:
                files |= _members(files.pop(archive)(), sizes)
    except DAMAGE:
        raise InputError("The archive is cut short, damaged or locked. Make it again.") from None
    return files


def _members(content: bytes, sizes: list[int]) -> Files:
    """`sizes` is the running total of what has been unpacked, entry by entry."""
    files: Files = {}

    def admit(name: str, size: int) -> str:
        sizes.append(size + (sizes[-1] if sizes else 0))
        _check_entries(len(sizes))
        check_limit("bytes unpacked", sizes[-1], "Use fewer or smaller pictures.")
        return PurePosixPath(name.replace("\\", "/")).as_posix().lstrip("/")

    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        for info in archive.infolist():
            if not info.is_dir():
                files[admit(info.filename, info.file_size)] = partial(archive.read, info)
        return files
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        for member in tar:  # a compressed tar can only be read in order, so its files are held
            name = admit(member.name, member.size)
            if member.isfile() and (file := tar.extractfile(member)):
                files[name] = partial(bytes, file.read())
    return files


def _read_file(path: Path) -> bytes:
    """Nothing for a file over the limit, such as a film, which then counts as no picture."""
    return path.read_bytes() if path.stat().st_size <= limit("bytes in a file") else b""


def _check_entries(count: int) -> None:
    check_limit("pictures", count // ENTRIES_PER_PICTURE, "Use a folder with fewer files.")
