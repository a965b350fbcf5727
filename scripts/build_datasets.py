"""Build the tables in assets/datasets from the packages that publish them.

    pip install rdata
    python scripts/build_datasets.py

Needs Debian or Ubuntu: it fetches weka, r-cran-mlbench, r-cran-kernlab and wordnet-base with
`apt-get download` into a temporary folder, and installs nothing.
"""

import itertools
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import rdata
from scipy.io import arff
from sklearn import datasets

OUT = Path(__file__).resolve().parents[1] / "assets" / "datasets"
GLASS_TYPES = {
    "1": "building float",
    "2": "building non-float",
    "3": "vehicle float",
    "5": "container",
    "6": "tableware",
    "7": "headlamp",
}
# By their places in WordNet 3.0's data.noun.
WORDNET_TOPICS = {
    "bird": "01503061",
    "boat or ship": "04530566",
    "dish": "07557434",
    "furniture": "03405725",
    "garment": "03419014",
    "mineral": "14662574",
    "musical instrument": "03800933",
    "tree": "13104059",
}
DEFINITIONS_A_TOPIC = 100
HURTFUL_WORDS = "(?i)eskimo|indians|kaffir|slave|squaw"


def unpack_debian(folder: Path) -> None:
    packages = ["weka", "r-cran-mlbench", "r-cran-kernlab", "wordnet-base"]
    subprocess.run(["apt-get", "download", *packages], cwd=folder, check=True)
    for archive in folder.glob("*.deb"):
        subprocess.run(["dpkg", "-x", archive, folder], check=True)


def from_r(root: Path, package: str, name: str) -> pd.DataFrame:
    path = root / "usr/lib/R/site-library" / package / "data" / f"{name}.rda"
    frame = rdata.read_rda(path, default_encoding="ascii")[name]
    # Through text, so that a factor gives its labels and not its codes.
    table = frame.iloc[:, :-1].astype(str).astype(float)
    return table.assign(**{"class": frame.iloc[:, -1].astype(str)})


def from_weka_iris(root: Path) -> pd.DataFrame:
    """The UCI copy, which the papers used. scikit-learn's differs in three cells."""
    table = pd.DataFrame(arff.loadarff(root / "usr/share/doc/weka/examples/iris.arff")[0])
    table.columns = ["sepal length", "sepal width", "petal length", "petal width", "class"]
    table["class"] = [name.decode().removeprefix("Iris-") for name in table["class"]]
    return table


def from_wordnet(root: Path) -> pd.DataFrame:
    """Definitions of kinds of bird, dish and so on, each after the word that it defines."""
    texts, kinds = {}, {}
    for line in (root / "usr/share/wordnet/data.noun").read_text().splitlines():
        if line.startswith(" "):  # the licence
            continue
        head, gloss = line.split(" | ", 1)
        place, _, _, _, word, *_ = head.split()
        kinds[place] = re.findall(r" ~ (\d{8})", head)
        definition = gloss.split('; "')[0].strip()  # without the examples of use
        # ";u" marks slang, slurs and trade names.
        if ";u" not in head and len(definition.split()) >= 5:
            texts[place] = f"{word.replace('_', ' ')}: {definition}"

    def below(place: str) -> set[str]:
        return set(kinds[place]).union(*map(below, kinds[place]))

    rows = [
        (texts[place], topic)
        for topic, top in WORDNET_TOPICS.items()
        for place in sorted(below(top) & texts.keys())
    ]
    table = pd.DataFrame(rows, columns=["text", "class"]).drop_duplicates("text", keep=False)
    table = table[~table["text"].str.contains(HURTFUL_WORDS)]
    chosen = table.groupby("class").sample(DEFINITIONS_A_TOPIC, random_state=0)
    return chosen.sample(frac=1, random_state=0)


def labelled(X: np.ndarray, labels: object, columns: list[str]) -> pd.DataFrame:
    return pd.DataFrame(X, columns=columns).assign(**{"class": labels})


def from_sklearn(bunch: dict, names: list[str]) -> pd.DataFrame:
    columns = [str(name).replace("_", " ") for name in bunch["feature_names"]]
    return labelled(bunch["data"], np.array(names)[bunch["target"]], columns)


def balance() -> pd.DataFrame:
    X = np.array(list(itertools.product(range(1, 6), repeat=4)))
    tilt = np.sign(X[:, 0] * X[:, 1] - X[:, 2] * X[:, 3])
    columns = ["left weight", "left distance", "right weight", "right distance"]
    return labelled(X, np.array(["right", "balanced", "left"])[tilt + 1], columns)


def shapes() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    blobs = datasets.make_blobs(120, centers=[[0, 0], [4, 0], [2, 3.4]], random_state=0)
    corners, corner = datasets.make_blobs(
        120, centers=[[0, 0], [0, 3], [4, 0], [4, 3]], cluster_std=0.45, random_state=0
    )
    stripe = np.arange(120) % 2
    stripes = np.column_stack([rng.uniform(0, 10, 120), rng.normal(2 * stripe, 0.25)])
    made = {
        "blobs": blobs,
        "corners": (corners, corner % 2),
        "stripes": (stripes, stripe),
        "moons": datasets.make_moons(150, noise=0.07, random_state=0),
        "arcs": datasets.make_moons(150, noise=0.11, random_state=1),
    }
    return {
        name: labelled(X.round(3), np.array(list("ABC"))[y], ["x", "y"])
        for name, (X, y) in made.items()
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        unpack_debian(root)
        tables = {
            "iris": from_weka_iris(root),
            "glass": from_r(root, "mlbench", "Glass").replace({"class": GLASS_TYPES}),
            "ionosphere": from_r(root, "mlbench", "Ionosphere"),
            "spambase": from_r(root, "kernlab", "spam"),
            "definitions": from_wordnet(root),
        }
    tables |= {
        "wine": from_sklearn(datasets.load_wine(), ["cultivar 1", "cultivar 2", "cultivar 3"]),
        "wdbc": from_sklearn(datasets.load_breast_cancer(), ["malignant", "benign"]),
        "digits": from_sklearn(datasets.load_digits(), list("0123456789")),
        "balance": balance(),
        **shapes(),
    }
    for name, table in tables.items():
        table.to_csv(OUT / f"{name}.csv", index=False, float_format="%.10g", lineterminator="\n")


if __name__ == "__main__":
    main()
