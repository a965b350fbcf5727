"""The inputs of everything.py, and what pandas and scikit-learn alone do with each.

No constant was chosen on them. They are made from a seed, so another seed gives fresh ones.
"""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import SHARED_DATA
from PIL import Image, ImageChops


class Kind(NamedTuple):
    n_rows: int
    write: Callable[[Path, int, np.random.Generator], Path]
    plain: str
    """A script without LinkLab that defines `read(path)`, a frame, and `encode(frame)`, a matrix."""
    column: str
    """A category to profile and to put a condition on."""


def customers(folder: Path, n_rows: int, rng: np.random.Generator) -> Path:
    """Six overlapping kinds, with an ID, skewed amounts, categories, a date and gaps."""
    kind = rng.choice(6, n_rows, p=[0.3, 0.25, 0.2, 0.12, 0.08, 0.05])
    values = rng.normal(0, 1.5, (6, 9))[kind] + rng.normal(size=(n_rows, 9))
    values[:, :3] = 40 * np.exp(values[:, :3] / 2)
    values[rng.random(values.shape) < 0.01] = np.nan
    table = pd.DataFrame(values.round(2)).add_prefix("x")
    table.insert(0, "customer", [f"C{row:07}" for row in range(n_rows)])
    table["plan"] = np.array(["basic", "plus", "family"])[(kind + (rng.random(n_rows) < 0.2)) % 3]
    table["town"] = rng.choice(["Köln", "Bonn", "Ulm", "Jena", "Kiel", "Hof"], n_rows)
    table["joined"] = np.datetime64("2019-01-01") + rng.integers(2000, size=n_rows)
    table.to_csv(path := folder / "customers.csv", index=False)
    return path


def questions(folder: Path, n_rows: int, rng: np.random.Generator) -> Path:
    """Each text is two titles from Stack Overflow on one topic."""
    titles = pd.read_csv(SHARED_DATA / "texts/stackoverflow-20.csv").groupby("class")["text"]
    topics = [each.to_numpy() for _, each in titles][:6]
    texts = [" ".join(rng.choice(topics[topic], 2)) for topic in rng.integers(6, size=n_rows)]
    table = pd.DataFrame({"id": [f"Q{row:06}" for row in range(n_rows)], "text": texts})
    table["town"] = rng.choice(["Köln", "Bonn", "Ulm"], n_rows)
    table.to_csv(path := folder / "questions.csv", index=False)
    return path


def photographs(folder: Path, n_rows: int, rng: np.random.Generator) -> Path:
    """CIFAR's photographs, enlarged, and shifted so that no two are equal."""
    source = zipfile.ZipFile(SHARED_DATA / "photos/cifar-6.zip")
    names = [name for name in source.namelist() if name.endswith(".jpg")]
    with zipfile.ZipFile(path := folder / "photographs.zip", "w") as archive:
        for row, name in enumerate(rng.choice(names, n_rows)):
            picture = Image.open(source.open(name)).resize((256, 256))
            shifted = ImageChops.offset(picture, *rng.integers(-20, 20, 2).tolist())
            shifted.save(file := io.BytesIO(), "JPEG")
            archive.writestr(f"{Path(name).parent.name}/{row}.jpg", file.getvalue())
    return path


PLAIN_TABLE = """
import pandas as pd
read = pd.read_csv
def encode(frame):
    numbers = frame.select_dtypes("number").assign(day=pd.to_datetime(frame["joined"]).astype(int))
    z_scores = ((numbers - numbers.mean()) / numbers.std()).fillna(0)
    return z_scores.join(pd.get_dummies(frame[["plan", "town"]])).to_numpy(float)
"""
PLAIN_TEXTS = """
import pandas as pd
read = pd.read_csv
def encode(frame):
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    return TruncatedSVD(100, random_state=0).fit_transform(TfidfVectorizer().fit_transform(frame["text"]))
"""
PLAIN_PICTURES = """
import zipfile
import numpy as np, pandas as pd
from PIL import Image
def read(path):
    archive = zipfile.ZipFile(path)
    names = archive.namelist()
    pixels = [Image.open(archive.open(name)).resize((32, 32)).tobytes() for name in names]
    return pd.DataFrame({"path": names, "folder": [name.split("/")[0] for name in names], "pixels": pixels})
def encode(frame):
    from sklearn.decomposition import PCA
    pixels = np.array([np.frombuffer(each, np.uint8) for each in frame["pixels"]], float)
    return PCA(50, random_state=0).fit_transform(pixels)
"""

KINDS = {
    "small table": Kind(500, customers, PLAIN_TABLE, "town"),
    "large table": Kind(20_000, customers, PLAIN_TABLE, "town"),
    "texts": Kind(1000, questions, PLAIN_TEXTS, "town"),
    "pictures": Kind(150, photographs, PLAIN_PICTURES, "folder"),
}


class Input(NamedTuple):
    kind: Kind
    n_rows: int
    path: Path

    @classmethod
    def written(cls, kind: Kind, n_rows: int, folder: Path, seed: int) -> "Input":
        folder.mkdir()
        return cls(kind, n_rows, kind.write(folder, n_rows, np.random.default_rng(seed)))


class Timing(NamedTuple):
    what: str
    seconds: float
    floor: str
    floor_seconds: float
    memory_ratio: float | None = None
