"""The data sets that ship with LinkLab. scripts/build_datasets.py makes their files."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linklab.data.dataset import Dataset, complete_roles
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.paths import ASSETS


class Entry(NamedTuple):
    title: str
    description: str
    credit: str


_UCI = "; UCI Machine Learning Repository, CC BY 4.0"
_OURS = "Generated for LinkLab"

FACES = {"faces": 5, "faces-10": 10, "faces-20": 20, "faces-40": 40}

BUILT_IN = {
    "iris": Entry("Iris", "150 flowers of three species, measured in cm.", "R. A. Fisher" + _UCI),
    "wine": Entry(
        "Wine",
        "The chemistry of 178 wines from three cultivars, in very different units.",
        "M. Forina et al. and S. Aeberhard" + _UCI,
    ),
    "glass": Entry(
        "Glass", "The make-up of 214 fragments of six kinds of glass.", "B. German" + _UCI
    ),
    "ionosphere": Entry(
        "Ionosphere",
        "351 radar returns, good or bad.",
        "V. Sigillito, S. Wing, L. Hutton and K. Baker" + _UCI,
    ),
    "wdbc": Entry(
        "Breast cancer (Wdbc)",
        "The cell nuclei of 569 tumours, benign or malignant.",
        "W. Wolberg, W. N. Street and O. Mangasarian" + _UCI,
    ),
    "spambase": Entry(
        "Spambase",
        "Word and character counts of 4,601 e-mails, spam or not.",
        "M. Hopkins, E. Reeber, G. Forman and J. Suermondt" + _UCI,
    ),
    "balance": Entry(
        "Balance", "625 ways to load a scale: it tips left, right or not.", "R. S. Siegler" + _UCI
    ),
    "digits": Entry(
        "Digits", "1,797 handwritten digits of 8 × 8 pixels.", "E. Alpaydin and C. Kaynak" + _UCI
    ),
    **{
        name: Entry(
            f"Faces: {n_people} people",
            "Up to ten photographs of each person. The “team” only says whether their number is odd or even.",
            "AT&T Laboratories Cambridge (the ORL Database of Faces)",
        )
        for name, n_people in FACES.items()
    },
    "definitions": Entry(
        "Definitions (texts)",
        "800 dictionary definitions, each of a thing of one of eight kinds.",
        "WordNet 3.0, © 2006 Princeton University",
    ),
    "blobs": Entry("Shapes: blobs", "Three round groups whose edges touch.", _OURS),
    "corners": Entry(
        "Shapes: corners", "Four corners that can be halved in two ways. Pairs say which.", _OURS
    ),
    "stripes": Entry(
        "Shapes: stripes", "Two long bands that k-means cuts across. Try a learned distance.", _OURS
    ),
    "moons": Entry("Shapes: moons", "Two arcs that no straight border can part.", _OURS),
    "arcs": Entry(
        "Shapes: arcs", "Two arcs that touch, so that only answers can part them.", _OURS
    ),
}


def load_dataset(
    name: str, *, roles: dict[str, str] | None = None, features: str | None = None
) -> Dataset:
    """A built-in data set, unscaled. `roles` and `features` are as for `read_images`.

    The names: iris, wine, glass, ionosphere, wdbc, spambase, balance and digits; the 2-D shapes blobs,
    corners, stripes, moons and arcs; faces (5 people), faces-10, faces-20 and faces-40; and
    definitions, which are texts.
    """
    key = str(name).lower()
    if key not in BUILT_IN:
        raise InputError(
            f"There is no built-in data set {name!r}. Choose from {', '.join(BUILT_IN)}."
        )
    title, description, credit = BUILT_IN[key]
    about: dict[str, Any] = {
        "name": key,
        "description": description,
        "credit": credit,
        "is_built_in": True,
    }
    if key in FACES:
        return Dataset.finished(
            _faces(title, FACES[key]), Schema(roles or {}, features=features), **about
        )
    types = defaultdict(lambda: "float64", {"class": "str", "text": "str"})
    frame = pd.read_csv(ASSETS / "datasets" / f"{key}.csv", dtype=types)
    if key == "digits":
        ink = frame.iloc[:, :-1].to_numpy().reshape(-1, 8, 8, 1) / 16
        about["illustrations"] = (255 * (1 - ink)).astype(np.uint8)
    table = Table(title, frame, np.arange(len(frame)) + 2)
    usual = dict.fromkeys(table.columns, "number") | {"class": "label"}
    if "text" in usual:
        usual["text"] = "text"
    return Dataset.of(table, Schema(complete_roles(table, roles or {}, usual)), **about)


def _faces(title: str, n_people: int) -> Table:
    from PIL import Image

    with Image.open(ASSETS / "datasets/faces.png") as sheet:
        grid = np.asarray(sheet).reshape(40, 56, 10, 46, 1).swapaxes(1, 2)[:n_people]
    people, shots = np.nonzero(grid.any(axis=(2, 3, 4)))  # two pictures are missing, and black
    columns = {
        "path": [f"s{person + 1}/{shot + 1}" for person, shot in zip(people, shots, strict=True)],
        "person": [f"s{person + 1}" for person in people],
        # Two classes that cut across looks, for experiments that need two.
        "team": ["even" if person % 2 else "odd" for person in people],
    }
    frame = pd.DataFrame(columns, dtype="str")
    return Table(title, frame, np.arange(1, len(frame) + 1), pictures=grid[people, shots])
