"""Which pretrained models there are, and whether their files are at hand. Nothing here is heavy."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

FOLDER_VARIABLE = "LINKLAB_MODELS"


class File(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Model:
    """A model at one commit of its repository, so that saved vectors stay comparable with new ones.

    Attributes
    ----------
    width : int
        The length of a vector.
    tokens : int
        For texts, how many tokens from the start are read: as many as it was trained on.
    side : int
        For pictures, the shorter side in pixels that the model is given.
    peak_megabytes : int
        What a process takes while it runs the model.
    """

    repository: str
    revision: str
    files: tuple[File, ...]
    width: int
    tokens: int = 0
    side: int = 0
    peak_megabytes: int = 200

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def megabytes(self) -> int:
        """The size of the download."""
        return round(self.size / 1e6)


MODELS = {
    "meaning": Model(
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        (
            File(
                "tokenizer.json",
                711_661,
                "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
            ),
            File(
                "onnx/model_quantized.onnx",
                22_972_370,
                "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            ),
        ),
        width=384,
        peak_megabytes=140,
        tokens=128,
    ),
    "multilingual": Model(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        (
            File(
                "sentencepiece.bpe.model",
                5_069_051,
                "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
            ),
            File(
                "model.safetensors",
                470_641_600,
                "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            ),
        ),
        width=384,
        tokens=128,
    ),
    "content": Model(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        (
            File(
                "model.safetensors",
                88_249_960,
                "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
            ),
        ),
        width=384,
        side=168,
    ),
}


def is_fetched(name: str) -> bool:
    """Whether the model can run without a download. This never touches the network."""
    model = MODELS[name]
    return all(find(model, file) for file in model.files)


def host_folder(model: Model) -> Path | None:
    """Where the host keeps this model, if it names a folder. The hub is then not used."""
    folder = os.environ.get(FOLDER_VARIABLE)
    return Path(folder).expanduser() / model.repository if folder else None


def find(model: Model, file: File) -> Path | None:
    """The file in the host's folder, or else in the hub client's cache."""
    if folder := host_folder(model):
        path = folder / file.name
        return path if path.is_file() else None

    from huggingface_hub import constants, try_to_load_from_cache

    # The client has read its variables by now. Its Xet transfer buffers more than a small host can spare.
    for name in "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_XET":
        if name not in os.environ:
            setattr(constants, name, True)

    cached = try_to_load_from_cache(model.repository, file.name, revision=model.revision)
    return Path(cached) if isinstance(cached, str) else None
