"""Writing a file so that it appears whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from linklab.errors import InputError


def write_file(
    blocks: Iterable[bytes], out: str | os.PathLike[str], *, old_to: Path | None = None
) -> None:
    """A file that is replaced keeps its permissions. With `old_to`, the old one moves there."""
    if Path(out).exists() and not Path(out).is_file():  # a device or a pipe must not be replaced
        with Path(out).open("wb") as device:
            device.writelines(blocks)
        return
    path = Path(out).resolve()
    unfinished = path.with_name(f".linklab-{secrets.token_hex(6)}.partial")
    try:
        with unfinished.open("xb") as file:
            if path.exists():  # before any data is in it
                _copy_permissions(path, unfinished)
            file.writelines(blocks)
        if old_to:
            path.rename(old_to)
        unfinished.replace(path)
    except OSError as error:
        if error.filename not in (None, str(unfinished), str(path)):
            raise  # it came from a file that the blocks are read from
        raise InputError(f"{out} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        # One by one: a user may give a file to a group of theirs, but not to another owner.
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(new, owner, group)
    with suppress(PermissionError):  # some file systems have no modes
        new.chmod(stat.S_IMODE(status.st_mode))
