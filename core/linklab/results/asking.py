"""The next question for a workspace, its doubtful pairs, and whether asking well pays."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

import linklab
from linklab.analysis import Analysis
from linklab.arrays import Floats
from linklab.background import Progress
from linklab.data.table import as_text
from linklab.guidance import Pair
from linklab.measures.agreement import renumber_like
from linklab.measures.separation import shares
from linklab.pairs.sampling import draw

COLUMNS_COMPARED = 30
# In standard deviations: two rows differ notably in a column from here on.
NOTABLE_GAP = 1.0
RECENT_ANSWERS = 20
SETTLED_ANSWERS, SETTLED_SHARE = 8, 0.01


def next_question(analysis: Analysis) -> tuple[int, int] | None:
    model, X = analysis.fit.model, analysis.X
    if not hasattr(model, "labels_"):  # a transformer, or the preview
        model, X = (
            SimpleNamespace(labels_=analysis.fit.labels, n_clusters=analysis.settings.k),
            analysis.space,
        )
    found = linklab.suggest_pairs(
        model, X, *analysis.guidance.links, skipped=analysis.guidance.skipped
    )
    return found[0] if found else None


def comparison(analysis: Analysis, a: int, b: int) -> list[tuple[str, str, str, bool]]:
    """(column, a's value, b's value, whether they differ notably), the largest differences first."""
    dataset = analysis.dataset
    if dataset.pictures is not None:
        return []
    total = dataset.attributes.total
    variances = analysis.memory.recall(
        "variances", dataset.fingerprint, lambda: total(dataset.X.var(axis=0))
    )
    gaps = np.sqrt(shares(total((dataset.X[a] - dataset.X[b]) ** 2), variances))
    shown = [(name, False) for name, role in dataset.meaning.roles.items() if role == "shown"][:1]
    largest = np.argsort(-gaps, kind="stable")[: COLUMNS_COMPARED - len(shown)]
    shown += [(dataset.attributes.names[j], bool(gaps[j] >= NOTABLE_GAP)) for j in largest]
    cells = {name: as_text(dataset.table.frame[name].iloc[[a, b]]).tolist() for name, _ in shown}
    return [(name, cells[name][0], cells[name][1], differs) for name, differs in shown]


def movement(analysis: Analysis) -> tuple[list[int], bool]:
    """The rows that each recent answer moved, and whether the clustering has settled."""
    n_rows, n_pairs = len(analysis.labels), len(analysis.guidance.pairs)
    known = analysis.movements
    moved = [known[n] for n in range(n_pairs - RECENT_ANSWERS + 1, n_pairs + 1) if n in known]
    # The row that was asked about may well move, which says nothing about the rest.
    calm = max(moved[-SETTLED_ANSWERS:], default=0) <= max(1, SETTLED_SHARE * n_rows)
    return moved, len(moved) >= SETTLED_ANSWERS and calm


class Doubt(NamedTuple):
    pair: Pair
    doubt: float
    rows_moved: int
    """If it were removed."""


def doubtful_pairs(analysis: Analysis, most: int) -> list[Doubt]:
    def compute() -> list[Doubt]:
        found = []
        for a, b, kind, doubt, _ in _checked(analysis).head(most).itertuples(index=False):
            without = analysis.variant(
                "trial", analysis.guidance.with_pairs(remove=[Pair(a, b, kind)])
            )
            moved = renumber_like(without.fit.labels, analysis.fit.labels) != analysis.fit.labels
            found.append(Doubt(Pair(a, b, kind), doubt, int(moved.sum())))
        return found

    return analysis.memory.recall(
        "doubts", (analysis.features_key, analysis.settings, analysis.guidance, most), compute
    )


def pairs_to_drop(analysis: Analysis) -> list[Pair]:
    table = _checked(analysis)
    return [Pair(*row[:3]) for row in table[table["drop"]].itertuples(index=False)]


def _checked(analysis: Analysis) -> Any:
    model = analysis.variant("trial", method="auto").baseline.model
    return linklab.check_pairs(model, analysis.X, *analysis.guidance.links)


def learning_curves(analysis: Analysis, n_questions: int, progress: Progress) -> dict[str, Floats]:
    """The ARI after each answer, when the true labels answer. Random questions are a mean of three runs."""
    truth = analysis.dataset.complete_labels
    if truth is None:
        raise ValueError("This needs a true label in every row.")
    curves = []
    for run in range(4):
        random_pairs = draw(
            truth, "pairs", n_questions, np.random.default_rng(run), cap=True
        ).tolist()
        guidance, scores = replace(analysis.guidance, pairs=(), skipped=()), []
        for asked in range(n_questions + 1):
            progress((run + asked / (n_questions + 1)) / 4)
            state = analysis.variant("trial", guidance)
            scores.append(linklab.agreement(truth, state.fit.labels).ari)
            if question := random_pairs and random_pairs.pop() if run else next_question(state):
                a, b = question
                guidance = guidance.with_pairs(
                    [Pair(a, b, "must" if truth[a] == truth[b] else "cannot")]
                )
        curves.append(scores)
    return {
        "Suggested questions": np.array(curves[0]),
        "Random questions": np.mean(curves[1:], axis=0),
    }
