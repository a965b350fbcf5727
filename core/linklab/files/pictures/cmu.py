"""The CMU Face Images set (Tom Mitchell; CC BY 4.0): its file names, and downloading it."""

import hashlib
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from linklab.errors import InputError
from linklab.limits import check_limit

CREDIT = "Tom Mitchell, Carnegie Mellon University; UCI Machine Learning Repository, CC BY 4.0"
HOST = "https://archive.ics.uci.edu"
SILENCE_SECONDS, TOTAL_SECONDS = 20, 600

_NAME = re.compile(
    r"(?:.*/)?([^/_]+)_(left|right|straight|up)_(neutral|happy|sad|angry)_(open|sunglasses)(_2|_4)?\.(pgm|bad)"
)


class Download(NamedTuple):
    title: str
    path: str
    sha256: str


DOWNLOADS = {
    "small": Download(
        "CMU faces, 32 × 30",
        "/ml/machine-learning-databases/faces-mld/faces_4.tar.gz",
        "fee2175af429f964d51d4b13cd7c2c23afbbc309edf8d9b84c975d2c1b41e8f4",
    ),
    "full": Download(
        "CMU faces, 128 × 120",
        "/static/public/124/cmu+face+images.zip",
        "01a8b6cc58ac2f825f72abd6cf2b393df067c6529d96f7a90b22dede71b142cc",
    ),
}


def choose(paths: list[str]) -> list[str]:
    """The largest copy of each picture, or nothing if most of these names are not the CMU set's."""
    matches = [match for match in map(_NAME.fullmatch, paths) if match]
    if 2 * len(matches) <= len(paths):
        return []
    smallest_first = sorted(matches, key=lambda match: match[5] or "", reverse=True)
    return list(
        {match.groups()[:4]: match[0] for match in smallest_first if match[6] == "pgm"}.values()
    )


def labels(paths: list[str]) -> dict[str, list[str]]:
    parts = [match.groups() for match in map(_NAME.fullmatch, paths) if match]
    return {
        name: [each[i] for each in parts]
        for i, name in enumerate(["person", "pose", "expression", "sunglasses"])
    }


def address(download: Download) -> str:
    return os.environ.get("LINKLAB_CMU_MIRROR", HOST) + download.path


def fetch(
    download: Download, progress: Callable[[int, int], object] = lambda done, total: None
) -> bytes:
    """The archive, from the cache if it is there. `progress` gets bytes so far and in all (0: unknown)."""
    with suppress(OSError, RuntimeError):
        if _is_intact(content := _cache_file(download).read_bytes(), download):
            return content
    url, received, deadline = address(download), bytearray(), time.monotonic() + TOTAL_SECONDS
    way_out = f"Download {url} on another computer and upload it here."
    try:
        with urlopen(url, timeout=SILENCE_SECONDS) as response:
            total = response.length or 0
            while chunk := response.read1(1 << 16):
                received += chunk
                check_limit("bytes in a file", len(received), way_out)
                progress(len(received), total)
                if time.monotonic() > deadline:
                    raise TimeoutError("it took too long")
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise InputError(
            f"The faces could not be fetched ({reason}). The server may be offline. {way_out}"
        ) from None
    if not _is_intact(content := bytes(received), download):
        raise InputError(
            f"The download does not match its checksum, so it was not used. Try again. Or: {way_out}"
        )
    with suppress(OSError, RuntimeError):  # a cache is a convenience
        _cache_file(download).parent.mkdir(parents=True, exist_ok=True)
        _cache_file(download).write_bytes(content)
    return content


def _cache_file(download: Download) -> Path:
    return (
        Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        / "linklab"
        / download.sha256
    )


def _is_intact(content: bytes, download: Download) -> bool:
    return hashlib.sha256(content).hexdigest() == download.sha256
