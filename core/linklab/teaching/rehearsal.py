"""Before an assignment goes out: whether right answers reach its goal, and what gives it away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from linklab.arrays import Ints
from linklab.data.table import as_text
from linklab.guidance.answers import Answer, Example, Pair, as_pair_list
from linklab.guidance.sampling import sample_pairs
from linklab.results.advise.asking import next_pair
from linklab.teaching.assignment import Assignment
from linklab.teaching.marking import Marker
from linklab.wording import count
from linklab.workspace.state import State

SETS = 10
SETS_OF_LARGE_DATA = 3
LARGE_CELLS = 100_000
# Each question of "Ask me" costs a fit.
MOST_ASKED = 30
# Below this share of the simulated students, the goal is called hard.
FEW = 0.15
TELLING_SHARE = 0.95


@dataclass(frozen=True)
class Rehearsal:
    assignment: Assignment
    unguided: float
    tries: dict[str, list[float]]
    """For each way of choosing right answers, the ARI of each simulated student."""

    @property
    def aris(self) -> list[float]:
        return [ari for aris in self.tries.values() for ari in aris]

    @property
    def n_reached(self) -> int:
        return sum(map(self.assignment.brief.is_reached_by, self.aris))

    @property
    def warning(self) -> str:
        if self.assignment.brief.is_reached_by(self.unguided):
            return (
                f"The goal is met without any answer: the ARI starts at {self.unguided:.3f}. "
                "Raise the goal, or choose another method."
            )
        if not self.n_reached:
            return (
                f"Right answers miss the goal with these settings: the best of {len(self.aris)} "
                f"simulated students reached an ARI of {max(self.aris):.3f}. Choose another method, "
                "allow more answers, or lower the goal."
            )
        if self.n_reached < FEW * len(self.aris):
            return (
                f"The goal is hard: with right answers, only {self.n_reached} of {len(self.aris)} "
                "simulated students reached it. Allow more answers, or lower the goal."
            )
        return ""

    def table(self) -> pd.DataFrame:
        is_reached_by = self.assignment.brief.is_reached_by
        return pd.DataFrame(
            {
                "Right answers": way,
                "Met the goal": f"{sum(map(is_reached_by, aris))} of {len(aris)}",
                "Median ARI": f"{np.median(aris):.3f}",
                "Best ARI": f"{max(aris):.3f}",
            }
            for way, aris in self.tries.items()
        )


def rehearse(assignment: Assignment) -> Rehearsal:
    """Simulated students, who keep the settings and answer by the true labels."""
    truth, start = assignment.marking_truth(), assignment.start
    marker, budget = Marker(assignment.dataset, truth), assignment.brief.most_answers

    def ari(answers: list[Answer]) -> float:
        return marker.ari(marker.analyse(_with(start, answers)).labels)

    seeds = range(SETS if assignment.dataset.X.size < LARGE_CELLS else SETS_OF_LARGE_DATA)
    k = start.settings.k
    most_groups = k if k != "auto" and "k" in assignment.brief.locked else budget
    asked = list(islice(asked_pairs(marker, start, truth), min(budget, MOST_ASKED)))
    tries = {
        "Random pairs": [ari([*random_pairs(truth, budget, seed)]) for seed in seeds],
        "Examples of each group": [
            ari(_examples(truth, budget, most_groups, seed)) for seed in seeds
        ],
        f"{count(len(asked), 'pair')} from Ask me": [ari([*asked])],
    }
    return Rehearsal(assignment, ari([]), tries)


def random_pairs(truth: Ints, n_pairs: int, seed: int) -> list[Pair]:
    known = np.flatnonzero(truth >= 0)
    n_pairs = min(n_pairs, len(known) * (len(known) - 1) // 2)
    must, cannot = sample_pairs(truth[known], n_pairs, random_state=seed)
    return as_pair_list(known[must], known[cannot])


def asked_pairs(marker: Marker, state: State, truth: Ints) -> Iterator[Pair]:
    """The questions of "Ask me", each with its true answer."""
    while question := next_pair(marker.analyse(state)):
        a, b = question
        if min(truth[a], truth[b]) >= 0:
            pair = Pair.of(a, b, "must" if truth[a] == truth[b] else "cannot")
            state = _with(state, [pair])
            yield pair
        elif len(state.guidance.skipped) < MOST_ASKED:
            skipped = (*state.guidance.skipped, question)
            state = replace(state, guidance=replace(state.guidance, skipped=skipped))
        else:
            return


def _examples(truth: Ints, n_examples: int, most_groups: int, seed: int) -> list[Answer]:
    """Random rows, with the labels taking turns."""
    rows = np.random.default_rng(seed).permutation(len(truth))
    rows = rows[np.isin(truth[rows], np.arange(most_groups))]
    turns = pd.Series(rows).groupby(truth[rows]).cumcount().to_numpy()
    chosen = rows[np.argsort(turns, kind="stable")[:n_examples]]
    return [Example(row, str(truth[row])) for row in chosen.tolist()]


def _with(state: State, answers: list[Answer]) -> State:
    return replace(state, guidance=state.guidance.with_answers(answers))


def giveaways(assignment: Assignment) -> list[str]:
    """What in the students' table still tells the hidden labels."""
    if "labels" not in assignment.brief.hidden:
        return []
    truth, frame = assignment.marking_truth(), assignment.dataset.table.frame
    known = truth >= 0
    found, is_sorted = [], _is_sorted(truth[known])
    for name in map(str, frame):
        cells = as_text(frame[name][known])
        parts = _parts(cells) if assignment.start.schema.roles[name] in ("id", "shown") else []
        if _tells(cells, truth[known]):
            found.append(f"The column “{name}” tells the labels, and the students get it.")
        elif parts and any(_tells(part, truth[known]) for part in parts):
            found.append(f"Part of each “{name}” tells the label, and the students get it.")
        elif parts and not is_sorted and _is_sorted(truth[known][frame[name][known].argsort()]):
            found.append(f"Sorting by “{name}” puts the labels in order.")
    if is_sorted:
        found.append("The rows are sorted by label, so their numbers tell the groups.")
    return found


def _parts(cells: "pd.Series[str]") -> "list[pd.Series[str]]":
    """Such as Barolo, W and 001 of Barolo-W001, counted from either end, and the first character."""
    words = cells.str.findall(r"\d+|[^\W\d_]+")
    return [cells.str[:1], *(words.str[place].astype("str") for place in (0, 1, 2, -1, -2))]


def _tells(values: "pd.Series[str]", labels: Ints) -> bool:
    """Whether a few values give nearly every row's label."""
    if values.nunique() > 2 * len(np.unique(labels)):
        return False
    counts = pd.crosstab(values.fillna("").to_numpy(), labels).to_numpy()
    is_every_label_told = len(set(counts.argmax(axis=1))) == counts.shape[1]
    return bool(is_every_label_told and counts.max(axis=1).sum() >= TELLING_SHARE * len(labels))


def _is_sorted(labels: Ints) -> bool:
    return bool(np.count_nonzero(np.diff(labels)) < len(np.unique(labels)))
