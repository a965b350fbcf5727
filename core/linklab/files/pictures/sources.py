"""The files of a folder or an archive. Archives are read in memory; nothing is ever written."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from linklab.data.pictures.decoding import TooLargeError
from linklab.errors import InputError
from linklab.files.pictures.names import is_archive, is_clutter, is_picture
from linklab.limits import check_limit, limit

# Each file's relative path, and how to get its bytes.
Files = dict[str, Callable[[], bytes]]

# Entries of any kind, for each picture that is allowed.
ENTRIES_PER_PICTURE = 5
WRAPPER_FILES = 20
UTF_8_FLAG = 0x800
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
)


def files_at(path: Path) -> Files:
    """Of a folder or an archive, or one picture."""
    if path.is_dir():
        return folder_files(path)
    if is_picture(path.name):
        return {path.name: path.read_bytes}
    check_limit("bytes in a file", path.stat().st_size)
    return archive_files(path.read_bytes())


def folder_files(folder: Path) -> Files:
    files: Files = {}
    for count, path in enumerate(folder.rglob("*")):
        _check_entries(count)
        if path.is_file():
            files[path.relative_to(folder).as_posix()] = partial(_read_file, path.absolute())
    return files


def archive_files(content: bytes, sizes: list[int] | None = None) -> Files:
    """An archive of a few archives and notes, as the CMU download is, is opened one level further.

    Archives that are given the same list of `sizes` count together towards the limits.
    """
    check_limit("bytes unpacked", len(content), "Use fewer or smaller pictures.")
    if sizes is None:
        sizes = []
    try:
        files = _members(content, sizes)
        inner = [name for name in files if is_archive(name) and not is_clutter(name)]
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
                files[admit(_name_in_zip(info), info.file_size)] = partial(archive.read, info)
        return files
    with tarfile.open(fileobj=io.BytesIO(content)) as tar:
        for member in tar:  # a compressed tar can only be read in order, so its files are held
            name = admit(member.name, member.size)
            if member.isfile() and (file := tar.extractfile(member)):
                files[name] = partial(bytes, file.read())
    return files


def _name_in_zip(info: zipfile.ZipInfo) -> str:
    """macOS and many Linux tools write UTF-8 without saying so, which is then read as DOS text."""
    if not info.flag_bits & UTF_8_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _read_file(path: Path) -> bytes:
    if path.stat().st_size <= limit("bytes in a file"):
        return path.read_bytes()
    if is_picture(path.name):
        raise TooLargeError
    return b""  # such as a film, which then counts as no picture


def _check_entries(count: int) -> None:
    check_limit("pictures", count // ENTRIES_PER_PICTURE, "Use a folder with fewer files.")
