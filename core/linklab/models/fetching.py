"""Getting a model's files, whole and unchanged, from the hub or from the host's folder."""

import hashlib
import io
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from linklab.errors import InputError
from linklab.models.catalogue import FOLDER_VARIABLE, MODELS, File, Model, find, host_folder
from linklab.runtime import transfers
from linklab.runtime.progress import Progress

# How much of the progress bar a download takes, when there is one.
DOWNLOAD_SHARE = 0.3


def no_progress(share: float) -> None:
    pass


def fetch(name: str, progress: Progress = no_progress) -> tuple[dict[str, Path], Progress]:
    """The model's files by name, and a `progress` from 0 to 1 for the work that follows."""
    model = MODELS[name]
    paths = {}
    reached = 0.0
    progress(reached)
    for file in model.files:
        path = find(model, file)
        if path is None:
            end = reached + DOWNLOAD_SHARE * file.size / model.size
            download = partial(_download, model, file)
            path = transfers.shared(file, download, _between(reached, end, progress))
            reached = end
        _check(model, file, path)
        paths[file.name] = path
    return paths, _between(reached, 1, progress)


def _between(start: float, end: float, progress: Progress) -> Progress:
    return lambda share: progress(end if share >= 1 else start + share * (end - start))


def _download(model: Model, file: File, progress: Progress) -> Path:
    if folder := host_folder(model):
        raise InputError(
            f"{FOLDER_VARIABLE} names a folder of models, but {folder / file.name} is not there. "
            f"Put it there from {_page(model)}, or unset {FOLDER_VARIABLE} to have it downloaded."
        )

    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        """The client reports to a tqdm class. This one passes the share on and draws nothing."""

        def __init__(self, **options: Any) -> None:
            super().__init__(file=io.StringIO(), initial=options.get("initial", 0), disable=False)

        def update(self, n: float = 1) -> None:
            self.n += n
            progress(self.n / file.size)

    try:
        # Without a network this fails at once, where the download would retry for half a minute.
        url = hf_hub_url(model.repository, file.name, revision=model.revision)
        _remove_leftovers(model, get_hf_file_metadata(url, token=False).etag or "")
        path = hf_hub_download(
            model.repository, file.name, revision=model.revision, token=False, tqdm_class=Bar
        )
    except _download_errors() as error:
        raise InputError(
            f"The model {model.repository} ({model.megabytes} MB) could not be downloaded: "
            f"{_cause(error)}, or set {FOLDER_VARIABLE} to a folder that holds "
            f"{model.repository}, copied from {_page(model)}."
        ) from error
    return Path(path)


def _remove_leftovers(model: Model, etag: str) -> None:
    """A process that is killed leaves its unfinished file, and no later download takes that up."""
    from huggingface_hub import constants
    from huggingface_hub.file_download import repo_folder_name
    from huggingface_hub.utils import WeakFileLock  # type: ignore[attr-defined]

    cache = Path(constants.HF_HUB_CACHE)
    folder = repo_folder_name(repo_id=model.repository, repo_type="model")
    if leftovers := list((cache / folder / "blobs").glob(f"{etag}.*incomplete")):
        # Whoever is still writing one holds this lock, as the client does.
        with suppress(OSError), WeakFileLock(cache / ".locks" / folder / f"{etag}.lock", timeout=1):
            for path in leftovers:
                path.unlink(missing_ok=True)


def _download_errors() -> tuple[type[Exception], ...]:
    from httpx2 import HTTPError

    return OSError, HTTPError, ImportError


def _cause(error: Exception) -> str:
    """What went wrong, and the start of the way out."""
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE forbids it. Unset that and try again"
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        advice = "Wait a little and try again"
        if status in (401, 403, 407):
            advice = "Ask whoever runs the network or proxy to allow huggingface.co"
        elif status in (404, 410):
            advice = "If HF_ENDPOINT names a mirror, choose one that has the model"
        return f"the model hub answered with error {status}. {advice}"
    if isinstance(error, ImportError) and "socks" in str(error).lower():
        return "a SOCKS proxy is set, which needs a further package. Run “pip install socksio”"
    if isinstance(error, ImportError):
        return f"a package that it needs is missing or broken ({error}). Install LinkLab again"
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return f"it cannot be stored ({error.strerror}). Set HF_HOME to a writable folder with room"
    return "the model hub cannot be reached, or the transfer broke off. Check the connection and try again"


def _check(model: Model, file: File, path: Path) -> None:
    """Damaged weights may well load, and would give wrong vectors without a word."""
    try:
        with path.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256:
                return
        if host_folder(model):
            raise InputError(
                f"{path} is damaged, or of another version. Replace it from {_page(model)}."
            )
        # The cache holds a link to the content. With both gone, the next try downloads afresh.
        path.resolve().unlink()
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"The model's file {path} cannot be used ({error.strerror}). "
            "Check its permissions, or replace it."
        ) from error
    raise InputError(
        f"The download of {model.repository} was damaged, and has been removed. "
        "Try again to fetch it afresh."
    )


def _page(model: Model) -> str:
    return f"https://huggingface.co/{model.repository}/tree/{model.revision}"
