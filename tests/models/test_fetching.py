"""A made-up model, from a folder or from a hub that is a function in this process."""

import errno
import hashlib
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest

from linklab.errors import InputError
from linklab.models.catalogue import MODELS, File, Model, is_fetched
from linklab.models.fetching import fetch
from linklab.models.texts import embed_texts

WEIGHTS = b"0123456789" * 200_000
DIGEST = hashlib.sha256(WEIGHTS).hexdigest()
TOY = Model("maker/toy", "a" * 40, (File("onnx/weights", len(WEIGHTS), DIGEST),), width=2)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Serves `hub.content`, or fails with `hub.status` or `hub.error`."""
    monkeypatch.setitem(MODELS, "toy", TOY)
    monkeypatch.delenv("LINKLAB_MODELS", raising=False)
    is_fetched("toy")  # imports the client with our settings
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    state = SimpleNamespace(content=WEIGHTS, status=200, error=None, requests=[])

    def answer(transport, request):
        state.requests.append(request)
        if state.error:
            raise state.error
        headers = {
            "X-Repo-Commit": TOY.revision,
            "ETag": DIGEST,
            "Content-Length": str(len(WEIGHTS)),
        }
        body = state.content if request.method == "GET" else b""
        return httpx2.Response(state.status, headers=headers, stream=httpx2.ByteStream(body))

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", answer)
    return state


def test_a_model_is_downloaded_once_and_only_when_asked(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "not-for-this")
    assert not is_fetched("toy")
    assert hub.requests == []

    shares = []
    paths, rest = fetch("toy", shares.append)
    assert paths["onnx/weights"].read_bytes() == WEIGHTS
    assert {request.url.path for request in hub.requests} == {
        f"/maker/toy/resolve/{TOY.revision}/onnx/weights"
    }
    assert not any("authorization" in request.headers for request in hub.requests)
    assert 0 < shares[-1] < 1
    rest(0)
    rest(1)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    hub.requests.clear()
    assert is_fetched("toy")
    assert fetch("toy")[0] == paths
    assert hub.requests == []


def test_offline_the_message_comes_without_retries(hub):
    hub.error = httpx2.ConnectError("no route")
    with pytest.raises(InputError, match=r"maker/toy \(2 MB\).*cannot be reached.*LINKLAB_MODELS"):
        fetch("toy")
    assert len(hub.requests) == 1


def test_offline_mode_is_named(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="HF_HUB_OFFLINE forbids it"):
        fetch("toy")


@pytest.mark.parametrize(
    ("status", "advice"), [(403, "Ask"), (404, "If HF_ENDPOINT"), (503, "Wait")]
)
def test_a_refusal_by_the_hub_is_named(hub, status, advice):
    hub.status = status
    with pytest.raises(InputError, match=f"answered with error {status}. {advice}"):
        fetch("toy")


def test_a_socks_proxy_without_its_package_is_named(hub):
    hub.error = ImportError("Using SOCKS proxy, but the 'socksio' package is not installed.")
    with pytest.raises(InputError, match="pip install socksio"):
        fetch("toy")


def test_another_missing_package_is_not_blamed_on_a_proxy(hub):
    hub.error = ImportError("No module named 'h2'")
    with pytest.raises(InputError, match=r"missing or broken \(No module named 'h2'\)"):
        fetch("toy")


@pytest.mark.parametrize(("variable", "is_off"), [(None, True), ("0", False)])
def test_xet_is_off_though_the_client_was_imported_first(hub, monkeypatch, variable, is_off):
    from huggingface_hub import constants

    monkeypatch.delenv("HF_HUB_DISABLE_XET", raising=False)
    if variable:
        monkeypatch.setenv("HF_HUB_DISABLE_XET", variable)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    is_fetched("toy")
    assert is_off == constants.HF_HUB_DISABLE_XET


def test_what_a_killed_download_left_is_removed(hub, tmp_path):
    left = tmp_path / f"cache/models--maker--toy/blobs/{DIGEST}.1a2b.incomplete"
    left.parent.mkdir(parents=True)
    left.write_bytes(WEIGHTS[:9])
    fetch("toy")
    assert not left.exists()


def test_a_cache_that_cannot_be_written_is_named(hub, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    with pytest.raises(InputError, match=rf"stored \({os.strerror(errno.ENOTDIR)}\). Set HF_HOME"):
        fetch("toy")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(WEIGHTS[:100], "broke off"), (WEIGHTS[::-1], "was damaged")],
    ids=["cut short", "altered"],
)
def test_a_bad_download_is_not_kept(hub, content, cause):
    hub.content = content
    with pytest.raises(InputError, match=cause):
        fetch("toy")
    assert not is_fetched("toy")
    hub.content = WEIGHTS
    assert fetch("toy")[0]["onnx/weights"].read_bytes() == WEIGHTS


def test_with_a_folder_the_hub_is_never_asked(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("LINKLAB_MODELS", str(tmp_path))
    path = tmp_path / "maker/toy/onnx/weights"
    assert not is_fetched("toy")
    with pytest.raises(InputError, match=r"weights is not there\. Put it there from https"):
        fetch("toy")

    path.parent.mkdir(parents=True)
    path.write_bytes(WEIGHTS[:-1])
    with pytest.raises(InputError, match="is damaged, or of another version"):
        fetch("toy")
    assert path.exists()  # the host's files are not ours to remove

    path.write_bytes(WEIGHTS)
    assert is_fetched("toy")
    assert fetch("toy")[0] == {"onnx/weights": path}
    assert hub.requests == []


def test_a_real_model_runs_from_a_folder(model_hub, monkeypatch, tmp_path):
    for name, source in model_hub("meaning").items():
        copy = tmp_path / MODELS["meaning"].repository / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(source.read_bytes())
    from_hub = embed_texts("meaning", ["a dog barks"])
    monkeypatch.setenv("LINKLAB_MODELS", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert (embed_texts("meaning", ["a dog barks"]) == from_hub).all()


@pytest.mark.parametrize("name", MODELS)
def test_the_stated_size_is_the_real_one(model_hub, name):
    assert sum(path.stat().st_size for path in model_hub(name).values()) == MODELS[name].size


def test_importing_the_runners_loads_nothing_heavy():
    script = "import sys, linklab.models.texts, linklab.models.pictures; print(*sys.modules)"
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "core")}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=env, text=True).split()
    assert not {"onnxruntime", "huggingface_hub", "sklearn", "numba", "pandas"} & set(loaded)
