"""Which of a table's last lines are totals and notes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats
from linklab.caching import cached_property
from linklab.data.cells.dates import looks_like_date
from linklab.data.cells.values import NUMBER_GAPS, Numbers
from linklab.files.chunks import Chunk
from linklab.files.columns import SPACE, text_cells
from linklab.files.grid import Row
from linklab.files.layout.header_line import COLUMNS_JUDGED, padded

MOST_FOOTER_LINES = 20
# A total may be the sum of more digits than the rows show.
ROUNDING = 1e-3
TO_KEEP = "To have a line as a row of data, name it in the keep lines option."
TOTAL_WORD = r"total|summe|gesamt|ergebnis|\bsum\b|somme|итог|всего|[合小总]计|[合小総]計"

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|(average|mean|median))( ?\(.*\))?:?", re.IGNORECASE
)
_SUMMARY_WORD = re.compile(
    r"\b(\w*total\w*|sum|summe|somme|suma|soma|\w*gesamt\w*|overall|all|average|avg|mean|mittelwert"
    r"|durchschnitt|moyenne|promedio|m[eé]dia|итого|всего)\b|合計|合计|总计|平均",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"(n|count|min(imum)?|max(imum)?|range|variance|s\.?d|std?\.? ?(dev)?|standard \w+|%.*)[.:]?",
    re.IGNORECASE,
)
_NOTE_MARK = re.compile(
    r"[*†‡¹²³©]|\(?[a-z\d]\) |\[\w\] |(sources?|notes?|n\.?b\.?|quelle|fuente|base)\s*:",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[.!]$|: |\b(is|are|was|were|has|have|may|see|ist|sind|wurden?|est|sont)\b")


class Sums(NamedTuple):
    """Of the columns above a line. Each has a row for the decimal point and one for the comma."""

    total: Floats
    n_values: Floats
    n_nonzero: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats) -> "Sums":
        """From values of the shape (2, rows, columns)."""
        return cls(
            np.nansum(values, axis=1),
            (~np.isnan(values)).sum(axis=1),
            (np.abs(values) > 0).sum(axis=1),
            np.fmin.reduce(values, axis=1, initial=np.inf),
            np.fmax.reduce(values, axis=1, initial=-np.inf),
        )

    def plus(self, other: "Sums") -> "Sums":
        return Sums(
            self.total + other.total,
            self.n_values + other.n_values,
            self.n_nonzero + other.n_nonzero,
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
        )


class End:
    """A table's last rows, after a sample of those before them."""

    def __init__(
        self, sample: list[Row], last: list[Row], width: int, earlier: Callable[[], Iterable[Chunk]]
    ) -> None:
        """`earlier` gives every row before the last ones. It is called only if a sum is in question."""
        rows = [row for row in sample if row[0] < last[0][0]] + last
        self.first_of_last = len(rows) - len(last)
        self.lines = [line for line, _ in rows]
        self.heights = [1 + "".join(cells).count("\n") for _, cells in rows]
        self.width = min(width, COLUMNS_JUDGED)
        flat = [cell for _, cells in rows for cell in padded(cells, self.width)]
        text = pd.Series(flat, dtype="str").str.strip(SPACE)
        self.text = text.to_numpy().reshape(-1, self.width)
        self.values = _both_ways(text).reshape(2, -1, self.width)
        self.is_number = ~np.isnan(self.values[0])
        self.is_value = self.is_number | looks_like_date(text).reshape(-1, self.width)
        self._earlier = earlier

    def sums_above(self, index: int) -> Sums:
        return self._earlier_sums.plus(Sums.of(self.values[:, self.first_of_last : index]))

    @cached_property
    def _earlier_sums(self) -> Sums:
        sums = Sums.of(np.empty((2, 0, self.width)))
        for chunk in self._earlier():
            values = np.full((2, len(chunk.lines), self.width), np.nan)
            for j in np.flatnonzero(self.is_number[self.first_of_last :].any(axis=0)).tolist():
                values[:, :, j] = _both_ways(pd.Series(text_cells(chunk.column(j))))
            sums = sums.plus(Sums.of(values))
        return sums

    def follows_blank(self, index: int) -> bool:
        if index == self.first_of_last:  # the sample and the last rows need not meet
            return False
        return self.lines[index] > self.lines[index - 1] + self.heights[index - 1]


@dataclass
class FooterCandidate:
    """The row `index` of the end, supposing that the data stops above `stop`."""

    end: End
    stop: int
    index: int

    @cached_property
    def text(self) -> list[str]:
        return list(self.end.text[self.index])

    @cached_property
    def filled(self) -> list[int]:
        return [j for j, cell in enumerate(self.text) if cell]

    @cached_property
    def words(self) -> list[int]:
        """The columns in which it has neither a value nor a gap."""
        is_value = self.end.is_value[self.index]
        return [
            j for j in self.filled if not is_value[j] and self.text[j].lower() not in NUMBER_GAPS
        ]

    @cached_property
    def label(self) -> str:
        return " ".join(self.text[j] for j in self.words)

    def recurs(self, column: int) -> bool:
        return self.text[column] in self.end.text[: self.stop, column]

    @cached_property
    def has_a_category(self) -> bool:
        """Whether it shares a word with the rows above, as a row of data would."""
        return any(map(self.recurs, self.words))

    @cached_property
    def is_set_apart(self) -> bool:
        """By a footer line or the only blank line above it."""
        if self.index > self.stop:
            return True
        others = range(1, self.stop)
        return self.end.follows_blank(self.index) and not any(map(self.end.follows_blank, others))

    @cached_property
    def stands_out(self) -> bool:
        """Whether more than its numbers marks it as no row of data."""
        always_filled = (self.end.text[: self.stop] != "").all(axis=0)
        has_a_hole = (always_filled & (self.end.text[self.index] == "")).any()
        return bool(has_a_hole or self.is_set_apart or _SUMMARY_WORD.search(self.label))

    def is_beyond(self, sums: Sums) -> Bools:
        values = self.end.values[:, self.index]
        return np.asarray((values > sums.high) | (values < sums.low))

    def equals(self, expected: Floats) -> Bools:
        """To the digits that each cell shows."""
        shown = [len(re.sub(r"^.*[.,](\d+)\D*$|.*", r"\1", cell)) for cell in self.text]
        step = np.where(shown, 0.5001 * 10.0 ** -np.array(shown), 0)
        distance = np.abs(self.end.values[:, self.index] - expected)
        return np.asarray(distance <= np.maximum(step, ROUNDING * np.abs(expected)))

    @cached_property
    def adds_up(self) -> bool:
        """Whether half of its numbers or more are sums or means of their columns, and one a sum."""
        n_numbers = int(self.end.is_number[self.index].sum())
        if not n_numbers or self.stop < 3:
            return False
        if not self.stands_out:
            # Adding up a long table takes time, and a sum lies beyond the values that make it.
            n_beyond = self.is_beyond(Sums.of(self.end.values[:, : self.stop])).any(axis=0).sum()
            if 2 * n_beyond < n_numbers:
                return False
        sums = self.end.sums_above(self.stop)
        is_sum = self.equals(sums.total) & (sums.n_nonzero >= 3)
        is_mean = self.equals(sums.total / np.maximum(sums.n_values, 1))
        if not _SUMMARY_WORD.search(self.label) and not (is_sum & self.is_beyond(sums)).any():
            return False
        return bool(is_sum.any() and 2 * (is_sum | is_mean).sum(axis=1).max() >= n_numbers)


def _is_named_total(line: FooterCandidate) -> bool:
    first = next(iter(line.filled), 0)
    if not (match := _TOTAL.fullmatch(line.text[first])):
        return False
    # “Average” may be a rating, and “Total” a company with a country like the others.
    if match[3] and line.recurs(first):
        return False
    return not any(line.recurs(j) for j in line.words if j != first)


def _is_sum(line: FooterCandidate) -> bool:
    # Among a few rows, one may be the sum of the others by chance.
    is_telling = line.stop >= 10 or line.stands_out or line.end.is_number[line.index].sum() > 2
    return bool(is_telling) and not line.has_a_category and line.adds_up


def _is_mean(line: FooterCandidate) -> bool:
    is_number = line.end.is_number[line.index]
    if line.stop < 3 or not is_number.any() or line.has_a_category or not line.stands_out:
        return False
    sums = line.end.sums_above(line.stop)
    is_mean = line.equals(sums.total / np.maximum(sums.n_values, 1))
    # A whole number in the middle of a scale is an ordinary answer.
    n_fractions = (line.end.values[0, line.index] % 1 > 0).sum()
    is_telling = n_fractions > 1 or _SUMMARY_WORD.search(line.label)
    return bool(is_telling and is_mean[:, is_number].all(axis=1).any())


def _is_statistic(line: FooterCandidate) -> bool:
    return bool(_STATISTIC.fullmatch(line.label)) and not line.has_a_category and line.is_set_apart


def _is_note(line: FooterCandidate) -> bool:
    end, words = line.end, line.words
    if not words or len(line.filled) > 2 or line.has_a_category:
        return False
    first = line.text[line.filled[0]]
    holds_values = end.is_value[: line.stop].mean(axis=0) > 0.5
    if (end.is_value[line.index] & holds_values).any():
        return line.is_set_apart and first.endswith(":")  # as in “Exported:” and a date
    if len(line.filled) == 2:
        return bool(_NOTE_MARK.match(first)) or (line.is_set_apart and first.endswith(":"))
    if _NOTE_MARK.match(first) or (holds_values[words[0]] and (" " in first or line.is_set_apart)):
        return True
    # It could be a row with only a long name, unless it reads as a sentence and the column has none.
    most_words = max(len(cell.split()) for cell in end.text[: line.stop, words[0]])
    is_sentence = bool(_SENTENCE.search(first)) or len(first.split()) >= 9
    return (is_sentence and len(first.split()) > most_words + 2) or line.is_set_apart


class FooterRule(NamedTuple):
    name: str
    applies: Callable[[FooterCandidate], bool]
    reason: str
    """Completes “Left out line 62: …”."""


# The first rule that applies to a line decides.
RULES = [
    FooterRule("named total", _is_named_total, "a total or an average, by its name"),
    FooterRule("note", _is_note, "a note under the table"),
    FooterRule("sum", _is_sum, "a total, since it is the sum of the rows above"),
    FooterRule("mean", _is_mean, "the average of the rows above"),
    FooterRule("statistic", _is_statistic, "a statistic under the table"),
]


def footer(end: End, keep: set[int]) -> dict[int, FooterRule]:
    """By line, the longest run of last lines in which a rule explains each. Those in `keep` stay."""
    n_rows = len(end.lines)
    for stop in range(max(end.first_of_last, 1), n_rows):
        found = {}
        for index in range(stop, n_rows):
            line = FooterCandidate(end, stop, index)
            if not (rule := next((rule for rule in RULES if rule.applies(line)), None)):
                break
            found[end.lines[index]] = rule
        else:
            return {line: rule for line, rule in found.items() if line not in keep}
    return {}


def doubts(end: End, n_left_out: int, keep: set[int]) -> list[str]:
    """On a last row that adds up, but that is otherwise like the rest."""
    index = len(end.lines) - n_left_out - 1
    if index < max(end.first_of_last, 4) or end.lines[index] in keep:
        return []
    if not FooterCandidate(end, index, index).adds_up:
        return []
    return [
        f"Line {end.lines[index]} is the sum of the rows above it. If it is a total, delete it."
    ]


def _both_ways(text: "pd.Series[str]") -> Floats:
    numbers = Numbers(text)
    return np.stack([numbers.values("."), numbers.values(",")])
