"""Section 4.3 of the utility paper: which tiny sets of pairs help, and which do harm."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from linklab.arrays import Ints
from linklab.data.cells.values import levels
from linklab.data.dataset import Dataset
from linklab.errors import InfeasibleError
from linklab.experiments.published import UTILITY_METHODS
from linklab.experiments.subsets import of_classes
from linklab.guidance.answers import Pair, as_pair_list
from linklab.guidance.guidance import Guidance
from linklab.guidance.sampling import sample_pairs
from linklab.measures.agreement import agreement
from linklab.measures.coherence import coherence
from linklab.measures.informativeness import informativeness
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Cache, Purpose
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.state import State


@dataclass(frozen=True)
class ScoredSet:
    pairs: tuple[Pair, ...]
    informativeness: float
    coherence: float
    rand: float
    ari: float


@dataclass(frozen=True)
class MethodOutcomes:
    rand: float
    ari: float
    """Both without pairs."""
    outcomes: list[ScoredSet]
    """The best first."""
    n_failed: int

    def summary(self) -> dict[str, str]:
        rands = np.array([outcome.rand for outcome in self.outcomes] or [np.nan])
        aris = [outcome.ari for outcome in self.outcomes] or [np.nan]
        return {
            "Rand without pairs": f"{self.rand:.3f}",
            "Rand with": f"{rands.min():.3f} to {rands.max():.3f}",
            "ARI without": f"{self.ari:.2f}",
            "ARI with": f"{min(aris):.2f} to {max(aris):.2f}",
            "Sets that helped": str((rands > self.rand).sum()),
            "Harmed": str((rands < self.rand).sum()),
            "Failed": str(self.n_failed),
        }


def label_columns(dataset: Dataset) -> dict[str, list[str]]:
    """The columns that could be the truth, with their classes. One with two classes comes first."""
    usable = (name for name, role in dataset.schema.roles.items() if role in ("label", "shown"))
    classes = {name: levels(dataset.table.text(name))[1] for name in usable}
    return dict(
        sorted(
            ((n, c) for n, c in classes.items() if len(c) > 1), key=lambda item: len(item[1]) != 2
        )
    )


def try_sets(
    analysis: Analysis,
    column: str,
    classes: list[str],
    n_trials: int = 100,
    n_must: int = 1,
    n_cannot: int = 1,
    progress: Progress = lambda share: None,
) -> dict[str, MethodOutcomes]:
    """Every method gets the same random true sets, with the workspace's features and seed.

    The pairs are rows of `of_classes(analysis.dataset, column, classes)`, where they score as said.
    """
    dataset = of_classes(analysis.dataset, column, classes)
    analysis = Analysis(dataset, State(dataset.schema, analysis.settings, Guidance()), Cache())
    X, truth = analysis.X, levels(dataset.table.text(column))[0]
    rng = np.random.default_rng(analysis.settings.seed)
    sets = [
        sample_pairs(truth, n_must=n_must, n_cannot=n_cannot, random_state=rng)
        for _ in range(n_trials)
    ]
    coherences = [coherence(X, *pairs) for pairs in sets]

    def cluster(method: str, must: Ints, cannot: Ints) -> Ints:
        task = analysis.variant(Purpose.TRIAL, Guidance(), k=len(classes)).task(must, cannot)
        return METHODS[method].fit(task).labels

    results = {}
    for done, method in enumerate(UTILITY_METHODS):
        plain, outcomes = cluster(method, *Guidance().links), []
        for trial, (must, cannot) in enumerate(sets):
            progress((done + trial / n_trials) / len(UTILITY_METHODS))
            with suppress(InfeasibleError):
                scores = agreement(truth, cluster(method, must, cannot))
                pairs = tuple(as_pair_list(must, cannot))
                informative = informativeness(plain, must, cannot)
                outcomes.append(ScoredSet(pairs, informative, coherences[trial], *scores[:2]))
        outcomes.sort(key=lambda outcome: -outcome.rand)
        before = agreement(truth, plain)
        results[method] = MethodOutcomes(
            before.rand, before.ari, outcomes, n_trials - len(outcomes)
        )
    return results
