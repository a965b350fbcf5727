"""The CMU Face Images set (Tom Mitchell; CC BY 4.0): its file names, and downloading it."""

import math
import os
import re
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from linklab.errors import InputError
from linklab.limits import check_limit
from linklab.runtime import transfers
from linklab.runtime.progress import Progress

CREDIT = "Tom Mitchell, Carnegie Mellon University; UCI Machine Learning Repository, CC BY 4.0"
HOST = "https://archive.ics.uci.edu"
SILENCE_SECONDS = 20
TOTAL_SECONDS = 600
CHUNK_BYTES = 1 << 14


_NAME = re.compile(
    r"(?:.*/)?([^/_]+)_(left|right|straight|up)_(neutral|happy|sad|angry)_(open|sunglasses)(_2|_4)?\.(pgm|bad)"
)


class Download(NamedTuple):
    title: str
    path: str
    sha256: str
    size: int = 0
    """Roughly. For the progress, where the server states none."""


DOWNLOADS = {
    "small": Download(
        "CMU faces, 32 × 30",
        "/ml/machine-learning-databases/faces-mld/faces_4.tar.gz",
        "fee2175af429f964d51d4b13cd7c2c23afbbc309edf8d9b84c975d2c1b41e8f4",
        400_000,
    ),
    "full": Download(
        "CMU faces, 128 × 120",
        "/static/public/124/cmu+face+images.zip",
        "01a8b6cc58ac2f825f72abd6cf2b393df067c6529d96f7a90b22dede71b142cc",
        10_000_000,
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


def fetch(download: Download, progress: Progress = lambda share: None) -> bytes:
    """The archive, from the cache if it is there."""
    return transfers.shared(download, partial(_cached, download), progress)


def _cached(download: Download, progress: Progress) -> bytes:
    with suppress(OSError, RuntimeError):  # no cache can be written, or there is no home folder
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return _retrieve(download, cache / "linklab", progress)
    with TemporaryDirectory() as folder:
        return _retrieve(download, Path(folder), progress)


def _retrieve(download: Download, folder: Path, progress: Progress) -> bytes:
    import pooch
    from requests import RequestException

    url = address(download)
    way_out = "You can also download it yourself, and upload it."
    downloader = pooch.HTTPDownloader(
        progressbar=_Watcher(progress, way_out, download.size),
        chunk_size=CHUNK_BYTES,
        timeout=SILENCE_SECONDS,
        headers={"Accept-Encoding": "identity"},  # so that the stated size is the archive's
    )
    try:
        path = pooch.retrieve(
            url, download.sha256, fname=download.sha256, path=folder, downloader=downloader
        )
    except (RequestException, TimeoutError) as error:
        raise InputError(
            f"The faces could not be fetched ({_first_cause(error)}). "
            f"The server may be offline. {way_out}"
        ) from None
    except InputError:  # the size limit, which is a ValueError too
        raise
    except ValueError:
        raise InputError(
            f"The download does not match its checksum, so it was not used. Try again. {way_out}"
        ) from None
    return Path(path).read_bytes()


def _first_cause(error: BaseException) -> BaseException:
    """Such as “Connection refused”, which requests wraps in several lines about its pool."""
    while error.__context__ is not None:
        error = error.__context__
    return error


class _Watcher:
    """A progress bar as pooch expects it, which also stops a download that is too big or slow."""

    def __init__(self, progress: Progress, way_out: str, expected: int) -> None:
        self.progress = progress
        self.expected = expected
        self.way_out = way_out
        self.deadline = time.monotonic() + TOTAL_SECONDS
        self.done = 0
        self.total = 0  # pooch sets it

    def update(self, n_bytes: int) -> None:
        self.done += n_bytes
        if self.total:  # pooch counts the last chunk as a full one
            self.done = min(self.done, self.total)
        check_limit("bytes in a file", self.done, self.way_out)
        if time.monotonic() > self.deadline:
            raise TimeoutError("it took too long")
        self.progress(min(self.done / (self.total or self.expected or math.inf), 1))

    def reset(self) -> None:
        """Called only at the end, when the bar should stay full."""

    def close(self) -> None:
        pass
