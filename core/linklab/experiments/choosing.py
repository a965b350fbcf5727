"""Ranking sets of pairs among random ones, for a workspace's data and method."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from linklab.arrays import Ints
from linklab.auto.automatic import Automatic
from linklab.auto.check.answers import check_pairs
from linklab.auto.check.forecast import forecast_gain
from linklab.experiments.selecting import Forecast, random_like, rank_pair_sets
from linklab.guidance.answers import as_pair_list
from linklab.guidance.guidance import Guidance
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose

MustAndCannot = tuple[Ints, Ints]

# Each random set costs two fits, so a table with more cells than RANDOM_CELLS / MOST_RANDOM gets fewer.
MOST_RANDOM = 200
FEWEST_RANDOM = 20
RANDOM_CELLS = 20_000_000
MOST_PAIRS = 500
USUAL_SIZE = 25
N_BEST = 5


@dataclass(frozen=True)
class RankedSets:
    ranking: pd.DataFrame
    """The usable sets, best first: `rank_pair_sets`' columns, `name`, `rank`, `named` and `listed`.

    Under Automatic there is no `forecast`, and the listed sets have `tested` instead.
    """
    links: dict[str, MustAndCannot]
    problems: dict[str, str]
    """Why each of the other named sets cannot be used."""
    n_random: int
    random_size: int


def choose_among(
    analysis: Analysis, named: Mapping[str, MustAndCannot], progress: Progress = lambda share: None
) -> RankedSets:
    """Each set is judged as it would be in place of all the workspace's answers."""
    own, truth = analysis.guidance, analysis.dataset.complete_labels
    size = min(len(own.pairs), MOST_PAIRS) or USUAL_SIZE
    n_random = int(np.clip(RANDOM_CELLS // analysis.X.size, FEWEST_RANDOM, MOST_RANDOM))
    drawn = random_like(analysis.labels if truth is None else truth, own.links, size, n_random)
    names = [*named, *(f"Random set {i + 1}" for i in range(n_random))]
    sets = [*named.values(), *drawn]

    plain = analysis.variant(Purpose.TRIAL, Guidance(preferences=own.preferences))
    model = plain.baseline.model
    is_automatic = isinstance(model, Automatic)
    table = rank_pair_sets(
        analysis.X,
        plain.baseline.labels,
        sets,
        forecast=None if is_automatic else _forecaster(plain, len(sets), progress),
        row_name=analysis.dataset.row_name,
    )
    table = table.assign(name=[names[i] for i in table.index], named=table.index < len(named))
    refused = table[table["named"] & (table["problem"] != "")]
    ranking = table[table["problem"] == ""]
    ranking = ranking.assign(rank=np.arange(1, len(ranking) + 1))
    ranking["listed"] = ranking["named"] | (ranking["rank"] <= N_BEST)
    if is_automatic:
        listed = ranking.index[ranking["listed"]]
        tested = {i: _share_foreseen(model, analysis, sets[i]) for i in listed}
        ranking["tested"] = pd.Series(tested, dtype=float)
    problems = dict(zip(refused["name"], refused["problem"], strict=True))
    return RankedSets(ranking, dict(zip(names, sets, strict=True)), problems, n_random, size)


def _forecaster(plain: Analysis, n_sets: int, progress: Progress) -> Forecast:
    before, calls = plain.baseline.labels, count()
    k = len(plain.baseline.clusters) if plain.settings.k == "auto" else plain.settings.k
    judge = Automatic(k, warm_start=True, random_state=plain.settings.seed)

    def forecast(must: Ints, cannot: Ints) -> float:
        progress(next(calls) / n_sets)
        guidance = plain.guidance.with_answers(as_pair_list(must, cannot))
        guided = plain.variant(Purpose.TRIAL, guidance)
        if guided.failure:
            raise guided.failure
        return forecast_gain(plain.X, before, guided.fit.labels, must, cannot, judge)

    return forecast


def _share_foreseen(model: Automatic, analysis: Analysis, links: MustAndCannot) -> float:
    """The forecast would have Automatic judge itself, so each pair is tested by a fit without it."""
    return float((check_pairs(model, analysis.X, *links)["doubt"] < 0.5).mean())
