"""What pairs teach: beside examples, scattered, as corrections, and as questions against COBRAS.

python benchmarks/pairs.py [seeds]
"""

import sys
from unittest.mock import Mock, patch

import numpy as np
from auto_data import embedded
from common import SHARED_DATA, print_table
from guidance import (
    VECTORS,
    Figures,
    Labelled,
    faces_by,
    same_group,
    summary,
    table_at,
    table_paths,
)

import linklab


def as_guidance(y: np.ndarray, pairs: np.ndarray) -> dict[str, np.ndarray]:
    same = y[pairs[:, 0]] == y[pairs[:, 1]]
    return {"must_link": pairs[same], "cannot_link": pairs[~same]}


def beside_examples(data: Labelled) -> Figures:
    """A row of each class and 40 more, as examples and as the fewest pairs that say as much."""
    order = np.random.default_rng(data.seed).permutation(len(data.y))
    firsts = order[np.unique(data.y[order], return_index=True)[1]]
    others = np.setdiff1d(order[-40:], firsts)
    apart = firsts[np.column_stack(np.triu_indices(len(firsts), 1))]
    pairs = np.vstack([np.column_stack([firsts[data.y[others]], others]), apart])
    groups = {each: [row, *others[data.y[others] == each]] for each, row in enumerate(firsts)}
    model = data.model(knows_k=True)
    return {
        "examples": data.ari(model, groups=groups),
        "pairs": data.ari(model, **as_guidance(data.y, pairs)),
    }


def scattered(data: Labelled) -> Figures:
    model, figures, broken = data.model(knows_k=True), {}, 0
    for count in 50, 300:
        must, cannot = linklab.sample_pairs(data.y, count, random_state=data.seed)
        figures[f"{count} pairs"] = data.ari(model, must_link=must, cannot_link=cannot)
        broken += linklab.informativeness(model.labels_, must, cannot) > 0
    return figures | {"fits that break one": broken / 2}


def corrections(data: Labelled) -> Figures:
    """Twenty true pairs, each of which goes against the clusters of its time."""
    model, rng = data.model(knows_k=True), np.random.default_rng(data.seed)
    pairs, scores = np.empty((0, 2), dtype=int), [data.ari(model)]
    for _ in range(20):
        drawn = rng.integers(len(data.y), size=(5000, 2))
        is_same, is_together = (
            np.ptp(each[drawn], axis=1) == 0 for each in (data.y, model.labels_)
        )
        pairs = np.vstack([pairs, drawn[is_same != is_together][:1]])
        scores.append(data.ari(model, **as_guidance(data.y, pairs)))
    return {"start": scores[0], "end": scores[-1], "mean dip": scores[0] - min(scores)}


def cobras(data: Labelled) -> float:
    # It imports its plotting libraries unasked, and uses a name that NumPy has dropped.
    sys.modules.setdefault("cobras_ts.querier", Mock())
    from cobras_ts.cobras_kmeans import COBRAS_kmeans

    oracle = Mock(query_points=lambda a, b: data.y[a] == data.y[b])
    np.random.seed(data.seed)  # noqa: NPY002 - it takes no seed
    with patch.object(np, "int", int, create=True):
        after_each_answer = COBRAS_kmeans(np.array(data.X), oracle, 30).cluster()[1]
    return linklab.agreement(data.y, after_each_answer[:30][-1]).ari


def questions(data: Labelled) -> Figures:
    """Thirty answers. COBRAS takes no k, so ours is measured without one too."""
    model, pairs = data.model(knows_k=False), np.empty((0, 2), dtype=int)
    for _ in range(30):
        given = as_guidance(data.y, pairs)
        asked = linklab.suggest_pairs(model.fit(data.X, **given), data.X, **given)
        pairs = np.vstack([pairs, *asked])
    return {
        "true k": same_group(data)["ARI"],
        "no k": data.ari(model, **as_guidance(data.y, pairs)),
        "COBRAS": cobras(data),
    }


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    kinds = {
        "tables": list(map(table_at, table_paths())),
        "other tables": list(map(table_at, sorted(SHARED_DATA.glob("frames/*.csv")))),
        "vectors": [Labelled(*embedded(name)) for name in VECTORS],
        "faces by pose": [faces_by("pose")],
    }
    print_table(
        ["pairs", "data", "ARI"],
        (
            [measure.__name__.replace("_", " "), kind, summary(measure, sets, seeds)]
            for measure in (beside_examples, scattered, corrections, questions)
            for kind, sets in kinds.items()
        ),
    )
