"""The data sets that ship with LinkLab. scripts/build_datasets.py makes their files."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.data.dataset import Dataset, complete_roles
from linklab.data.encoding import Meaning
from linklab.data.table import Table
from linklab.paths import ASSETS


class Entry(NamedTuple):
    title: str
    description: str
    credit: str


_UCI = "; UCI Machine Learning Repository, CC BY 4.0"
_OURS = "Generated for LinkLab"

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
    "blobs": Entry("Shapes: blobs", "Three round groups whose edges touch.", _OURS),
    "corners": Entry(
        "Shapes: corners", "Four corners that can be halved in two ways. Pairs say which.", _OURS
    ),
    "stripes": Entry(
        "Shapes: stripes", "Two long bands that k-means cuts across. Try a learned distance.", _OURS
    ),
    "moons": Entry("Shapes: moons", "Two arcs that no straight border can part.", _OURS),
}


def load_dataset(name: str, *, roles: dict[str, str] | None = None) -> Dataset:
    """A built-in data set, unscaled, with `X`, `y`, `feature_names`, `description` and `credit`.

    The names: iris, wine, glass, ionosphere, wdbc, spambase, balance, digits, and the 2-D shapes
    blobs, corners, stripes and moons. `roles` is as for `read_table`.
    """
    key = str(name).lower()
    if key not in BUILT_IN:
        raise ValueError(
            f"There is no built-in data set {name!r}. Choose from {', '.join(BUILT_IN)}."
        )
    path = ASSETS / "datasets" / f"{key}.csv"
    frame = pd.read_csv(path, dtype=defaultdict(lambda: "float64", {"class": "str"}))
    title, description, credit = BUILT_IN[key]
    table = Table(title, frame, np.arange(len(frame)) + 2)
    usual = dict.fromkeys(table.columns, "number") | {"class": "label"}
    return Dataset.of(
        table,
        Meaning(complete_roles(table, roles or {}, usual)),
        name=key,
        description=description,
        credit=credit,
        is_built_in=True,
    )
