"""What sets some rows apart from the others, in words. Cards, profiles and proposals all use these."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints, safe_ratio
from linklab.data.dataset import Dataset
from linklab.data.encoders.cycles import CyclicEncoder
from linklab.data.encoders.places import PlaceEncoder
from linklab.data.maps.projection import drawn_rows
from linklab.results.describe.summaries import FEW_GAPS, DescribedColumn, of_how_many, real_ones

# A cluster's mean must be this many standard deviations from the table's to be worth a sentence.
NOTABLE = 0.35
# What a cluster is says more than what it is not.
LACK_OF_A_LEVEL = 0.6
TRAITS = 4
SAMPLE_ROWS = 5000


class Trait(NamedTuple):
    column: DescribedColumn
    level: int
    departure: float

    @property
    def gist(self) -> str:
        """Without a figure."""
        column, is_above = self.column, self.departure > 0
        if column.is_category:
            return f"{column.name}: {'' if is_above else 'seldom '}{column.levels[self.level]}"
        if column.is_mostly_zero:
            return f"{'more' if is_above else 'less'} {column.name}"
        less, more = ("early", "late") if column.unit.kind in ("date", "year") else ("low", "high")
        return f"{more if is_above else less} {column.title}"

    def brief(self, rows: Ints) -> str:
        column, values = self.column, self.column.values[rows]
        if column.is_category:
            return f"{self.gist} ({column.shares(values)[self.level]:.0%}{of_how_many(values)})"
        if column.is_mostly_zero:
            return f"{column.name} in {np.mean(real_ones(values) != 0):.0%}{of_how_many(values)}"
        return f"{self.gist} ({column.median(values)})"

    def sentence(self, rows: Ints, whole: Ints, where: str) -> str:
        inside, everywhere = (real_ones(self.column.values[each]) for each in (rows, whole))
        compare = self._level_against if self.column.is_category else self._amount_against
        words, here, usual = compare(inside, everywhere)
        of_these = of_how_many(self.column.values[rows], 0 if self.column.is_rate else FEW_GAPS)
        return f"{words} ({here}{of_these}, against {usual} {where})"

    def _level_against(self, inside: Floats, everywhere: Floats) -> tuple[str, str, str]:
        column, level = self.column, self.level
        here, usual = column.shares(inside)[level], column.shares(everywhere)[level]
        often = "more often" if here > usual else "less often"
        if here > max(usual, 0.7):
            often = "mostly"
        return f"{column.name} is {often} “{column.levels[level]}”", f"{here:.0%}", f"{usual:.0%}"

    def _amount_against(self, inside: Floats, everywhere: Floats) -> tuple[str, str, str]:
        column, _, departure = self
        less, more = ("earlier", "later") if column.unit.kind == "date" else ("lower", "higher")
        direction = f"{'much ' if abs(departure) > 1 else ''}{more if departure > 0 else less}"
        if column.is_mostly_zero:
            here, usual = np.mean(inside != 0), np.mean(everywhere != 0)
            if (here - usual) * departure > 0:
                often = "no" if not here else f"{'more' if here > usual else 'less'} often"
                return f"{often} {column.name}", f"in {here:.0%}", f"{usual:.0%}"
        measure, here, usual = "median", np.median(inside), np.median(everywhere)
        if (here - usual) * departure <= 0:  # as in a column that is mostly 0
            measure, here, usual = "mean", inside.mean(), everywhere.mean()
        return f"{direction} {column.title}", f"{measure} {column.unit(here)}", column.unit(usual)


class Departures:
    """How far some rows' means lie from those of the `whole`, in standard deviations."""

    def __init__(self, dataset: Dataset, columns: Sequence[DescribedColumn], whole: Ints) -> None:
        self.features = [(each, j) for each in columns for j in range(len(each.features))]
        self._X, self._whole = dataset.X, whole
        self._places = np.array([each.features[j] for each, j in self.features], dtype=np.int64)
        self._is_level = dataset.is_level[self._places]
        self._is_gap = dataset.is_gap

        values, is_known = self._sample_of(whole)
        self._means = _means(values, is_known)
        spreads = np.sqrt(_means((values - self._means) ** 2, is_known))
        self._spreads = np.where(spreads > 1e-12 * np.abs(self._means), spreads, np.inf)

    def of(self, rows: Ints) -> Floats:
        """For each feature. A gap that was filled in does not count."""
        values, is_known = self._sample_of(rows)
        return np.asarray(_means(values - self._means, is_known) / self._spreads)

    def traits(self, rows: Ints) -> Iterator[Trait]:
        """The strongest first, and one for a column."""
        departures = self.of(rows)
        is_lack = self._is_level & (departures < 0)
        strengths, seen = np.abs(departures) * np.where(is_lack, LACK_OF_A_LEVEL, 1), set()
        for j in np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths >= NOTABLE)]:
            column, level = self.features[j]
            if column not in seen:
                seen.add(column)
                yield Trait(column, level, float(departures[j]))

    def sentences(self, rows: Ints, where: str) -> list[str]:
        found = [
            each.sentence(rows, self._whole, where) for each in islice(self.traits(rows), TRAITS)
        ]
        return found if found or not self.features else ["close to the average in every column"]

    def _sample_of(self, rows: Ints) -> tuple[Floats, Bools]:
        rows = rows[drawn_rows(len(rows), SAMPLE_ROWS)]
        cells = np.ix_(rows, self._places)
        return self._X[cells], ~self._is_gap[cells]


def direction_traits(dataset: Dataset, rows: Ints) -> Iterator[str]:
    """A median means nothing on a circle or the globe, so these give where the rows gather."""
    for encoder in dataset.encoding.encoders:
        if not isinstance(encoder, PlaceEncoder | CyclicEncoder):
            continue
        first = dataset.column_groups.index(encoder.column)
        points, is_real = (
            dataset.X[:, first : first + len(encoder.names)],
            ~dataset.is_gap[:, first],
        )
        if not len(own := points[rows[is_real[rows]]]):
            continue
        mean = own.mean(axis=0)
        if isinstance(encoder, PlaceEncoder):
            some = drawn_rows(len(points), SAMPLE_ROWS)
            if own.var(axis=0).sum() < points[some[is_real[some]]].var(axis=0).sum() / 2:
                named = (
                    f"{encoder.column} " if len(dataset.schema.columns_with("place")) > 2 else ""
                )
                yield f"{named}around {encoder.value_at(mean)}"
        elif np.linalg.norm(mean - encoder.average) > NOTABLE and np.linalg.norm(mean) > 0.5:
            yield f"{encoder.column} around {encoder.value_at(mean)}"


def _means(values: Floats, is_known: Bools) -> Floats:
    return safe_ratio(values.sum(axis=0, where=is_known), is_known.sum(axis=0).astype(np.float64))
