"""How well each kind of guidance works, on tables, embedded texts and photographs, and the CMU faces.

python benchmarks/guidance.py [seeds]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from auto_data import embedded
from common import SHARED_DATA, print_table
from joblib import Parallel, delayed

import linklab

MOST_ROWS = 1500
VECTORS = "banking-12", "cifar-10", "clinc-domains", "clinc-skewed", "stackoverflow-20"
Figures = dict[str, float]


@dataclass(frozen=True)
class Labelled:
    X: np.ndarray
    y: np.ndarray
    column_groups: list[str] | None = None
    path: Path | None = None
    seed: int = 0

    def model(self, *, knows_k: bool) -> linklab.AutoCluster:
        k = int(self.y.max()) + 1 if knows_k else "auto"
        return linklab.AutoCluster(
            k, column_groups=self.column_groups, warm_start=True, random_state=self.seed
        )

    def ari(self, model: linklab.AutoCluster, **guidance: object) -> float:
        return linklab.agreement(self.y, model.fit_predict(self.X, **guidance)).ari


def table_paths() -> list[Path]:
    return sorted([*SHARED_DATA.glob("uci/*.csv"), *SHARED_DATA.glob("tables/*.csv")])


def table_at(path: Path) -> Labelled:
    dataset = linklab.read_table(path, roles={"class": "label"})
    kept = np.sort(np.random.default_rng(0).permutation(len(dataset.X))[:MOST_ROWS])
    classes = pd.factorize(np.asarray(dataset.y)[kept])[0]
    return Labelled(dataset.features()[kept], classes, list(dataset.column_groups), path)


def faces_by(label: str) -> Labelled:
    dataset = linklab.read_images(SHARED_DATA / "cmu-faces/faces_4.tar.gz", roles={label: "label"})
    return Labelled(dataset.X, pd.factorize(np.asarray(dataset.y))[0])


def which_group(data: Labelled) -> Figures:
    """Fifty answers, with no k. The confidence is compared with the accuracy in each fifth of the rows."""
    model, groups = data.model(knows_k=False), {}
    for _ in range(min(50, len(data.y) - 1)):
        (row,) = linklab.suggest_rows(model.fit(data.X, groups=groups), data.X, groups)
        groups.setdefault(int(data.y[row]), []).append(row)
    score = data.ari(model, groups=groups)
    is_right = np.array(model.names_)[model.labels_] == data.y
    surplus = (model.confidence_ - is_right)[np.argsort(model.confidence_, kind="stable")]
    off = np.mean([abs(fifth.mean()) for fifth in np.array_split(surplus, 5)])
    return {"ARI": score, "confidence off by": off}


def same_group(data: Labelled) -> Figures:
    """Thirty answers, with the true k."""
    model, must, cannot = data.model(knows_k=True), [], []
    scores = [data.ari(model)]
    for _ in range(30):
        for a, b in linklab.suggest_pairs(model, data.X, must, cannot):
            (must if data.y[a] == data.y[b] else cannot).append((a, b))
        scores.append(data.ari(model, must_link=must, cannot_link=cannot))
    return {"ARI": scores[-1], "worst dip": scores[0] - min(scores)}


def pairs_and_an_example(data: Labelled) -> Figures:
    """Fifty random true pairs, with the true k, five times."""
    model, rng, alone, both = data.model(knows_k=True), np.random.default_rng(data.seed), [], []
    for row in rng.integers(len(data.y), size=5):
        must, cannot = linklab.sample_pairs(data.y, 50, random_state=rng)
        alone.append(data.ari(model, must_link=must, cannot_link=cannot))
        both.append(data.ari(model, must_link=must, cannot_link=cannot, groups={"one": [row]}))
    before, after = np.mean(alone), np.mean(both)
    return {"ARI": before, "with one example": after, "worst loss": before - after}


def lone_group(data: Labelled) -> Figures:
    """Five random examples of a class with under 35% of the rows, and no k. Up to six classes, twice each."""
    model, rng, sizes = (
        data.model(knows_k=False),
        np.random.default_rng(data.seed),
        np.bincount(data.y),
    )
    trials = []
    for each in np.tile(np.flatnonzero((sizes >= 10) & (sizes <= 0.35 * sizes.sum()))[:6], 2):
        examples = rng.choice(np.flatnonzero(data.y == each), 5, replace=False)
        members = data.y[model.fit_predict(data.X, groups={"one": examples}) == 0]
        f1 = 2 * np.sum(members == each) / (len(members) + sizes[each])
        trials.append({"F1": f1, "over three times its size": len(members) > 3 * sizes[each]})
    return dict(pd.DataFrame(trials).mean())


def after_a_split(data: Labelled) -> Figures:
    """Five examples that agree with the clusters, and then three neighbours that go to another group."""
    work = linklab.Work(data.path, {"class": "label"}, seed=data.seed)
    X, rng = (
        linklab.read_table(data.path, roles={"class": "label"}).features(),
        np.random.default_rng(data.seed),
    )
    work.split(int(work.table()["cluster"].value_counts().index[0]))
    for number in set(work.table()["cluster"]):
        work.rename(number, f"Part {number}")

    names, moved = work.table()["cluster name"], []
    for row in rng.choice(len(X), 5, replace=False):
        work.answer(row, names[row])
        names, before = work.table()["cluster name"], names
        moved.append(names.ne(before).mean())
    largest, second = names.value_counts().index[:2]
    members = names.index[names == largest]
    nearest = members[
        np.linalg.norm(X[members] - X[rng.choice(members)], axis=1).argsort(kind="stable")
    ]
    for row in nearest[:3]:
        work.answer(row, second)
    followed = work.table()["cluster name"][nearest[3:13]].eq(second).mean()
    return {
        "worst share moved by one that agrees": max(moved),
        "next ten neighbours that follow": followed,
    }


def summary(measure: Callable[[Labelled], Figures], sets: list[Labelled], n_seeds: int) -> str:
    jobs = (delayed(measure)(replace(data, seed=seed)) for data in sets for seed in range(n_seeds))
    found = pd.DataFrame(Parallel(-1)(jobs))
    figures = {name: each.max() if "worst" in name else each.mean() for name, each in found.items()}
    return "; ".join(f"{name} {value:.3f}" for name, value in figures.items())


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    tables = {"tables": list(map(table_at, table_paths()))}
    both = tables | {"vectors": [Labelled(*embedded(name)) for name in VECTORS]}
    faces = {f"faces by {label}": [faces_by(label)] for label in ("pose", "sunglasses")}
    plan = {
        which_group: both | faces,
        same_group: both,
        pairs_and_an_example: both,
        lone_group: both,
        after_a_split: tables,
    }
    print_table(
        ["guidance", "data", "figures"],
        (
            [measure.__name__.replace("_", " "), kind, summary(measure, sets, seeds)]
            for measure, kinds in plan.items()
            for kind, sets in kinds.items()
        ),
    )
