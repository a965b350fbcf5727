"""How far two codings agree, over the rows that both people answered themselves."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Floats
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.measures.kappa import Kappa, against_the_rest, kappa
from linklab.results.coders.codings import Coding, spellings
from linklab.wording import count, listed

# Even if so many rows all agree, kappa's interval still reaches down to about 0.6.
LEAST_ROWS = 20
MOST_GROUPS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Reliability:
    """How far two coders agree. `str()` of it is the app's sentence.

    Attributes
    ----------
    kappa, low, high : float
        Cohen's kappa and its 95% interval. NaN without shared rows, or if all are in one group.
    agreement : float
        The share of the rows that both put in the same group.
    rows : int
        How many both have answered.
    is_enough : bool
        False below 20 rows, which are too few to report.
    by_group : data frame
        By name: the rows that are `mine`, `theirs` and of `both`, and `kappa`, `low` and `high` for
        that group against all the others.
    disagreements : data frame
        By row: `mine` and `theirs`.
    notes : list of str
    """

    kappa: float
    low: float
    high: float
    agreement: float
    rows: int
    by_group: pd.DataFrame
    disagreements: pd.DataFrame
    notes: list[str]

    @property
    def is_enough(self) -> bool:
        return self.rows >= LEAST_ROWS

    def __repr__(self) -> str:
        way_out = f"Both should code the same random sample, of at least {LEAST_ROWS} rows."
        if not self.rows:
            return f"No row has been answered by both, so there is nothing to compare. {way_out}"
        if not self.is_enough:
            return (
                f"Both have answered only {count(self.rows, 'row')}, which is too few to tell how "
                f"far they agree. {way_out}"
            )
        agreed = (
            f"They agree on {self.rows - len(self.disagreements):,} of the {count(self.rows, 'row')} that "
            f"both have answered ({self.agreement:.0%})."
        )
        if math.isnan(self.kappa):
            return f"{agreed} Kappa is undefined, since all those rows are in one group."
        interval = f"95% interval {self.low:.2f} to {self.high:.2f}"
        return f"Cohen's kappa is {self.kappa:.2f} ({interval}). {agreed}"

    def figures(self) -> pd.DataFrame:
        """`by_group`, under a first line for all the groups together."""
        agreed = self.rows - len(self.disagreements)
        overall = [self.rows, self.rows, agreed, self.kappa, self.low, self.high]
        first = pd.DataFrame([overall], ["All groups"], self.by_group.columns)
        return pd.concat([first, self.by_group]).round(3).reset_index(names="group")


def reliability(
    mine: Coding, theirs: Coding, dataset: Dataset, label: Callable[[list[int]], Any] = list
) -> Reliability:
    """`label` makes the disagreements' index from their rows. Rows that are left out do not count."""
    both = [at for at in theirs.groups if at in mine.groups]
    shared = np.sort(np.array(both, dtype=np.int64))
    shared = shared[dataset.rows_at[shared] >= 0]
    spelt = spellings([*mine.groups.values(), *theirs.groups.values()])
    said = [[spelt[coding.groups[at]] for at in shared.tolist()] for coding in (mine, theirs)]
    names = sorted({*said[0], *said[1]}, key=str.casefold)
    if len(names) > MOST_GROUPS:
        raise InputError(
            f"The codings have {len(names):,} different names, and at most {MOST_GROUPS:,} groups "
            "can be compared. Check that the column holds groups."
        )
    first, second = (pd.Index(names, dtype="str").get_indexer(pd.Index(each)) for each in said)
    counts = np.zeros((len(names), len(names)))
    np.add.at(counts, (first, second), 1)

    differ = first != second
    disagreements = pd.DataFrame({"mine": said[0], "theirs": said[1]}, dtype="str")[differ]
    disagreements.index = label(dataset.rows_at[shared[differ]].tolist())
    notes = list(theirs.notes)
    if n_alone := len(theirs.groups) - len(both):
        notes.append(f"Not counted: {count(n_alone, 'row')} that only the other coder answered.")
    if n_out := len(both) - len(shared):
        notes.append(f"Not counted: {count(n_out, 'row')} left out of the clusters.")
    if strange := sorted(set(said[1]) - {spelt[name] for name in mine.groups.values()}):
        notes.append(
            f"Only the other coder used {listed(strange, lambda name: f'“{name}”')}. "
            "A name that is spelt otherwise counts as a disagreement."
        )
    agreement = float(1 - differ.mean()) if len(shared) else math.nan
    by_group = _by_group(counts, names)
    return Reliability(*kappa(counts), agreement, len(shared), by_group, disagreements, notes)


def _by_group(counts: Floats, names: list[str]) -> pd.DataFrame:
    sizes = {"mine": counts.sum(axis=1), "theirs": counts.sum(axis=0), "both": counts.diagonal()}
    kappas = [kappa(against_the_rest(counts, group)) for group in range(len(names))]
    parts = pd.DataFrame(sizes).astype(int), pd.DataFrame(kappas, columns=list(Kappa._fields))
    return pd.concat(parts, axis=1).set_axis(pd.Index(names, name="group"))
