"""Our model runners against sentence-transformers and transformers on PyTorch, on one thread.

python benchmarks/runners.py [TEXTS [PICTURES]]

Each side has a process of its own. The time is processor time, from loading the model to the last
vector, after a run on two rows has paid for the imports and the download.
"""

import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from linklab.models.catalogue import MODELS
from linklab.models.pictures import embed_pictures
from linklab.models.texts import embed_texts
from linklab.runtime.background import ONE_THREAD

PICTURES_IN_A_BATCH = 8


def read_rows(name: str, count: int, data: Path) -> list:
    if name == "content":
        with zipfile.ZipFile(data / "photos/cifar-10.zip") as archive:
            files = sorted(archive.namelist())[:count]
            return [Image.open(archive.open(file)).convert("RGB") for file in files]
    with (data / "texts/banking-77.csv").open(encoding="utf-8", newline="") as file:
        # Distinct, since we embed a repeated text only once.
        return list(dict.fromkeys(row["text"] for row in csv.DictReader(file)))[:count]


def ours(name: str, rows: list) -> np.ndarray:
    if name == "content":
        return embed_pictures(rows, len(rows))
    return embed_texts(name, rows)


def peer(name: str, rows: list) -> np.ndarray:
    if name == "content":
        return peer_pictures(rows)
    from sentence_transformers import SentenceTransformer

    repository = MODELS[name].repository.replace("Xenova/", "sentence-transformers/")
    return SentenceTransformer(repository, device="cpu").encode(rows, normalize_embeddings=True)


def peer_pictures(pictures: list[Image.Image]) -> np.ndarray:
    import torch
    from transformers import AutoModel, BitImageProcessorPil

    model = MODELS["content"]
    network = AutoModel.from_pretrained(model.repository)
    prepare = BitImageProcessorPil.from_pretrained(
        model.repository, do_resize=False, do_center_crop=False
    )
    vectors = []
    with torch.inference_mode():
        for start in range(0, len(pictures), PICTURES_IN_A_BATCH):
            batch = pictures[start : start + PICTURES_IN_A_BATCH]
            squares = [ImageOps.fit(picture, (model.side, model.side)) for picture in batch]
            vectors.append(network(**prepare(squares, return_tensors="pt")).pooler_output)
    return torch.nn.functional.normalize(torch.cat(vectors)).numpy()


def run_side(side: str, name: str, count: str, data: str, out: str) -> None:
    embed = {"ours": ours, "peer": peer}[side]
    rows = read_rows(name, int(count), Path(data))
    embed(name, rows[:2])
    start = time.process_time()
    vectors = embed(name, rows)
    seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    np.savez(out, vectors=vectors, seconds=seconds, megabytes=megabytes)


def measure(side: str, name: str, count: int, data: Path) -> dict[str, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run.npz"
        command = [sys.executable, __file__, "--side", side, name, str(count), data, out]
        subprocess.run(command, env=os.environ | ONE_THREAD, check=True)
        with np.load(out) as run:
            return dict(run)


def compare(name: str, count: int, data: Path) -> list[str]:
    own, other = (measure(side, name, count, data) for side in ("ours", "peer"))
    count = len(own["vectors"])
    return [
        f"`{name}`",
        f"{count:,}",
        f"{count / own['seconds']:.1f}",
        f"{count / other['seconds']:.1f}",
        f"{own['seconds'] / other['seconds']:.2f}×",
        f"{own['megabytes']:,.0f}",
        f"{other['megabytes']:,.0f}",
        f"{np.vecdot(own['vectors'], other['vectors']).min():.5f}",
    ]


def main(texts: int = 1000, pictures: int = 100) -> None:
    # Here, so that pandas does not count towards the sides' memory.
    from common import SHARED_DATA, print_table

    counts = {"meaning": texts, "multilingual": texts, "content": pictures}
    header = ["model", "rows", "ours, rows/s", "peer, rows/s", "our time / peer's"]
    header += ["ours, peak MB", "peer, peak MB", "least cosine"]
    print_table(header, (compare(name, count, SHARED_DATA) for name, count in counts.items()))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--side"]:
        run_side(*sys.argv[2:])
    else:
        main(*map(int, sys.argv[1:]))
