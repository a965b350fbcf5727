"""The data and the checks of the Learn page's lessons."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints, cheapest, squared_distances
from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.guidance.answers import Pair, as_pair_list
from linklab.guidance.guidance import Guidance
from linklab.guidance.pairset import PairSet
from linklab.guidance.sampling import sample_pairs
from linklab.measures.agreement import renumber_like
from linklab.measures.coherence import overlap_matrix
from linklab.wording import agreeing, count
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.scores import Scores
from linklab.workspace.settings import Settings, View
from linklab.workspace.state import State
from linklab.workspace.workspace import Workspace

# A browser remembers a goal by its position, so a new one goes last.
GOALS = {
    "1": ("Make a pair of each kind", "Step to the last round with them"),
    "2": ("Bring informativeness to 0.50",),
    "3": ("Raise coherence to 1", "See what it does to clusters"),
    "4": (
        "Imply a pair that you did not click",
        "Try a pair that contradicts others",
        "Make pairs that need 3 clusters",
    ),
    "5": ("Lower the ARI with correct pairs",),
    "6": ("Find the bands with pairs alone", "Then find them with the preference alone"),
    "7": ("Ask 15 random questions", "Ask 15 doubtful questions"),
}
ARI_MEANS = "ARI is the match between clusters and true groups: 1 is perfect, and 0 is chance."
GOOD_ARI = 0.95
RANDOM_SETS = 1000


def workspace_for(lesson: str) -> Workspace:
    """Its data has a key of its own, so that no click can reach the visitor's own work."""
    lettered: dict[str, list[tuple[float, float]]] = {
        "2": [(1, 2.2), (2, 1), (6, 1.2), (7, 2.6), (8, 1)],
        "4": [(1, 1), (1.5, 3), (2.8, 1.8), (3, 3.6), (6, 1), (6.4, 3.2), (7.6, 2), (8, 3.6)],
    }
    if lesson in lettered:
        frame = pd.DataFrame(lettered[lesson], columns=["x", "y"], dtype=float)
        frame.insert(0, "id", list("abcdefgh")[: len(frame)])
        table = Table(f"Lesson {lesson}", frame, np.arange(len(frame)))
    else:
        names = {"1": "blobs", "3": "corners", "5": "iris", "6": "stripes", "7": "blobs"}
        table = load_dataset(names[lesson]).table
    dataset = Dataset.of(table, Schema(), name=f"lesson-{lesson}", is_built_in=True)
    method = {"3": "mpck", "6": "combined"}.get(lesson, "cop")
    settings = Settings(3 if lesson in ("1", "5", "7") else 2, method)
    workspace = Workspace(dataset, State(dataset.schema, settings))
    workspace.view = View(workspace.view.kind, show_truth=lesson in ("5", "7"))
    return workspace


class Iteration(NamedTuple):
    labels: Ints
    centres: Floats


def iterations(analysis: Analysis, guidance: Guidance | None = None) -> list[Iteration]:
    """COP-KMeans round by round, from a poor start, so that the centres have far to go."""
    from linklab.cluster.cop import COPKMeans

    X, (must, cannot) = analysis.X, (guidance or analysis.guidance).links
    start = X[np.argsort(X.sum(axis=1))[: int(analysis.settings.k)]]
    steps = [Iteration(cheapest(squared_distances(X, start)), start)]
    for n in itertools.count(1):
        model = COPKMeans(len(start), init=start, max_iter=n).fit(
            X, must_link=must, cannot_link=cannot
        )
        if model.n_iter_ < n or (n > 1 and np.array_equal(model.labels_, steps[-1].labels)):
            break
        steps.append(Iteration(model.labels_, model.cluster_centers_))
    return steps


def moved_by_pairs(analysis: Analysis, steps: list[Iteration], shown: int) -> Ints:
    """The points that would be in another cluster without pairs: in that round, or at the end."""
    without, labels = iterations(analysis, Guidance()), steps[shown].labels
    is_last = shown >= min(len(steps), len(without)) - 1
    before = without[-1 if is_last else shown].labels
    return np.flatnonzero(renumber_like(before, labels) != labels)


class Shadows(NamedTuple):
    must: Floats
    cannot: Floats
    on_must: Floats
    on_cannot: Floats
    """Each is two points. A shadow's are the other link's ends, projected on this one's line."""
    covered: list[Floats]
    coherence: float
    overlap: float


def shadows(must_shift: float, cannot_shift: float, cannot_degrees: float) -> Shadows:
    must = np.array([[-1.5, 0], [1.5, 0]]) + np.array([must_shift, 0])
    angle = np.radians(cannot_degrees)
    cannot = np.array([cannot_shift, 1.6]) + np.outer([-1.2, 1.2], [np.cos(angle), np.sin(angle)])
    feet, covered = [], []
    for (start, end), other in (must, cannot), (cannot, must):
        t = (other - start) @ (end - start) / ((end - start) ** 2).sum()
        feet.append(start + np.outer(t, end - start))
        covered.append(start + np.outer(t.clip(0, 1), end - start))
    overlap = float(
        overlap_matrix(np.vstack([must, cannot]), np.array([[0, 1]]), np.array([[2, 3]]))[0, 0]
    )
    return Shadows(must, cannot, feet[0], feet[1], covered, float(overlap == 0), overlap)


def implied_pairs(analysis: Analysis) -> list[Pair]:
    closure = PairSet(len(analysis.X), *analysis.guidance.links).closure()
    return [Pair(*pair) for pair in closure if pair not in analysis.guidance.pairs]


def wrong_pairs(analysis: Analysis) -> set[Pair]:
    truth = analysis.dataset.complete_labels
    assert truth is not None
    return Scores(analysis).broken_by(truth)


def gain(analysis: Analysis) -> float:
    accuracy = Scores(analysis).accuracy
    assert accuracy is not None
    return accuracy[1].ari - accuracy[0].ari


def random_gains(size: int, n_sets: int = RANDOM_SETS) -> tuple[Floats, list[Pair]]:
    """Lesson 5's change in ARI for random true sets, and the most harmful of them."""
    workspace = workspace_for("5")
    truth = workspace.dataset.complete_labels
    assert truth is not None
    sets = [as_pair_list(*sample_pairs(truth, size, random_state=seed)) for seed in range(n_sets)]
    gains = []
    for pairs in sets:
        workspace.apply(TryOut(pairs))
        gains.append(gain(workspace.analyse()))
    return np.array(gains), sets[int(np.argmin(gains))]


def gains_in_words(gains: Floats, size: int, own: float) -> str:
    harmful, worse = (agreeing(int((gains < bar).sum()), "does", "do") for bar in (0, own))
    idle = agreeing(int((gains == 0).sum()), "changes", "change")
    helpful = agreeing(int((gains > 0).sum()), "helps", "help")
    return (
        f"Of {len(gains):,} random correct sets of {count(size, 'pair')}, "
        f"{harmful} harm, {idle} nothing and {helpful}. {worse} more harm than yours."
    )
