"""A number with words round it: a bound (“<0.5”), a unit (“61 cm”) or a step of a scale (“5 - Very much”)."""

import re
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linklab.arrays import Bools, Floats, Ints
from linklab.data.cells.survey_answers import MOST_STEPS, is_no_answer, sounds_like_a_step
from linklab.data.cells.values import Numbers, Text, is_gap, matches

# With more different words round its numbers, a column holds names or sentences.
MOST_WORDINGS = 200

_PARTS = (
    r"(?s)^(?P<before>\D*?)"
    r"(?P<number>[-+−]?[$€£¥₹]?(?:\d(?:[\d.,'’ \x{a0}\x{202f}]*\d)?|[.,]\d+)(?:[eE][+-]?\d+)?"
    r"(?: ?[%$€£¥₹])?)(?P<after>(?:\D.*)?)$"
)
# By the side of its number on which the value lies. At 0 it may be the number itself.
_BEFORE = {
    -1: re.compile(
        r"[<＜]|(less|fewer|younger|lower) than|under|below|unter|weniger als|menos de|moins de"
        r"|meno di|minder dan"
    ),
    1: re.compile(
        r"[>＞]|(more|greater|older|higher) than|over|above|über|mehr als|m[aá]s de|mais de|plus de"
        r"|più di|oltre|meer dan"
    ),
    0: re.compile(
        r"[≤≥≦≧~≈]|[<>] ?=|=[<>]|at (least|most)|up to|(min|max|ca|approx)\.?|about|around|circa"
        r"|bis( zu)?|ab|mindestens|höchstens|hasta|al menos|au moins|jusqu['’]à|até|almeno"
    ),
}
_AFTER = re.compile(
    r"(?i)^\+|\+$|\bplus$|以上|以下|(\b(or|and|oder|und|ou|et|o|y|e|of|en)|&) (more|over|above|up"
    r"|older|higher|greater|longer|less|fewer|under|below|younger|lower|mehr|älter|weniger|plus"
    r"|moins|m[aá]s|mais|menos|più|meno|meer|minder)\b"
)
_UNIT = re.compile(r"(?:[^\W\d_]|[°º℃℉‰/\"″′'])(?:[^\W\d_]|[°º/·.^ -]|(?<=[m^-])[123]\b){0,23}")
# These follow a number in ranks, dates and times of day.
_NO_UNIT = re.compile(
    r"(?i)st|nd|rd|th|[ºª]|[ap]\.?m\.?|(jan|feb|apr|jun|jul|aug|sept?|oct|nov|dec|mar|may)\.?"
    r"|january|february|march|april|june|july|august|(septem|octo|novem|decem)ber"
)
# A bare number beside these is in another unit: 800 among “1.2k”.
_MULTIPLES = {"k", "m", "b", "bn", "mn", "mio", "thousand", "millio", "billio"}
_MARKS = " \t\r\n-–—=:.,()[]"
_BEYOND = re.compile(
    r"(?i)[<>≤≥]|\d ?\+|^\++$|\b(b?[dq]l|b?[lu]?lo[dq]|bld|tntc|traces?|below|above|under|over\w*"
    r"|beyond|exceed\w*|(un|non-?|not )detect\w*|too \w+|(off|out of)[ -](scale|range)|saturated"
    r"|max\w*|minimum|unlimited|high|low|many|lots|more|less|fewer|zero|never|always|before|after|ongoing)\b"
)


class Wording(NamedTuple):
    """What holds for a whole column, and so for its later rows too."""

    unit: str = ""
    is_scale: bool = False


class _Words(NamedTuple):
    """What the words round a number could be. Its column decides."""

    side: int | None = None
    """For a bound."""
    unit: str | None = None
    """Empty if there is none, and None if the words can be neither a unit nor a bound."""
    label: str = ""
    is_set_off: bool = False
    """Whether a dash, a bracket or the like parts the label from the number."""


class WordedNumbers:
    """A column's different cells. `codes` picks each row's."""

    def __init__(self, text: Text, known: Wording | None = None) -> None:
        self.codes, distinct = pd.factorize(text)
        self.cells = pd.Series(distinct, dtype="str")
        self._sizes = np.bincount(self.codes, minlength=len(distinct))
        self.is_bare = self._split()
        self._values = self._numbers.values(".")
        self._has_words = self._numbers.readable & ~self.is_bare
        self.wording = known or Wording()
        if unit := self._usual_unit() if known is None else "":
            self.wording = Wording(unit)
        elif not self.wording.unit and self._is_a_scale():
            self.wording = Wording(is_scale=True)
        self._read()

    def _split(self) -> Bools:
        """Into a number and the words round it. It returns the cells that are a number alone."""
        parts = pc.extract_regex(pa.array(self.cells), _PARTS)
        before, number, after = (pc.struct_field(parts, j).fill_null("") for j in range(3))
        rest = pc.binary_join_element_wise(before, after, pa.scalar("\0", before.type))
        self._frames, frames = pd.factorize(pd.Series(rest, dtype="str"))
        self._words = [_Words()] * len(frames)
        if len(frames) <= MOST_WORDINGS:
            self._words = [_words_round(*each.split("\0", 1)) for each in frames]
        self.written = pd.Series(number, dtype="str")
        self._numbers = Numbers(self.written)
        is_bare: Bools = matches(rest, "\0") & self._numbers.readable
        # Such as “USD 5” and “(5)”. There are few, so that a long column is not read twice.
        others = np.flatnonzero(~is_bare & ~self._where([bool(w.unit) for w in self._words]))
        whole = Numbers(self.cells.iloc[others])
        is_bare[others] = whole.readable
        self.is_gap = is_gap(self.cells, {""})
        self.is_gap[others] = whole.gaps
        return is_bare

    def _where(self, of_words: list[bool]) -> Bools:
        return np.array(of_words, dtype=bool)[self._frames]

    def _in_unit(self, unit: str) -> Bools:
        key = _unit_key(unit)
        found = [bool(each.unit) and _unit_key(each.unit or "") == key for each in self._words]
        return self._has_words & self._where(found)

    def share_in(self, unit: str) -> float:
        """Of the rows that have a number. A bare 0 is the same in any unit."""
        counted = self._numbers.readable & ~(self.is_bare & (self._values == 0))
        return float(self._sizes[self._in_unit(unit)].sum() / max(self._sizes[counted].sum(), 1))

    def _usual_unit(self) -> str:
        sizes = np.bincount(self._frames, self._sizes, len(self._words))
        units = (self._words[j].unit for j in np.argsort(-sizes, kind="stable"))
        unit = next(filter(None, units), "")
        if not unit or self.share_in(unit) <= 0.5:
            return ""
        # With one number throughout, the words may as well be its label.
        is_one_value = len(np.unique(self._values[self._in_unit(unit)])) == 1
        return "" if is_one_value and self._is_a_scale() else unit

    def _is_a_scale(self) -> bool:
        """Whole numbers, some of which have a label of their own."""
        rows = np.flatnonzero(self._has_words & self._where([bool(w.label) for w in self._words]))
        found = [
            (self._values[row], self._words[self._frames[row]]) for row in rows[:MOST_WORDINGS]
        ]
        found = [(value, words) for value, words in found if not is_no_answer(words.label)]
        named = {(value, words.label.casefold()) for value, words in found}
        labelled, labels = {value for value, _ in named}, {label for _, label in named}
        if not named:
            return bool(len(rows))
        if not len(named) == len(labelled) == len(labels):
            return False
        bare = set(self._values[self.is_bare].tolist())
        steps = bare | labelled
        if any(step % 1 for step in steps) or min(labelled) < -10 or max(labelled) > 100:
            return False
        ends = {min(steps), max(steps)}
        if all(words.is_set_off for _, words in found):
            return len(steps) <= MOST_STEPS or labelled >= ends
        # “6 months” among ages in years is no step.
        is_short = max(steps) - min(steps) <= 10 and not bare & labelled
        has_ends = labelled >= ends and len(steps) == max(steps) - min(steps) + 1 and bool(bare)
        return is_short and (has_ends or any(map(sounds_like_a_step, labels)))

    def _read(self) -> None:
        unit, words, values = self.wording.unit, self._words, self._values
        in_unit = self._in_unit(unit) if unit else np.zeros(len(values), dtype=bool)
        is_bound = self._has_words & self._where([each.side is not None for each in words])
        fits = in_unit | self._where([each.unit == "" for each in words])
        others = values[self.is_bare & ~np.isnan(values)]
        if not unit and len(others):
            # “10 or more times” ends a count. “Under 6 months” among years lies within the others.
            fits |= (values <= others.min()) | (values >= others.max())
        self.is_bound: Bools = is_bound & fits
        self.is_label = self._has_words & self._where([bool(each.label) for each in words])
        # In accounts “(2)” is negative, but not on a scale.
        in_brackets = matches(self.cells, r"[(\[]\d+[)\]]")
        self.is_label = (self.is_label | in_brackets) & self.wording.is_scale
        self.is_bare |= in_brackets & self.wording.is_scale
        is_off = self.is_label & self._where([is_no_answer(each.label) for each in words])
        if self.wording.is_scale:
            for row in np.flatnonzero(np.isnan(values))[:MOST_WORDINGS].tolist():
                is_off[row] = is_no_answer(self.cells[row])
        self.is_label &= ~is_off
        self.is_gap |= is_off
        self.is_read: Bools = in_unit | self.is_bound | self.is_label
        self.is_unclear = self.is_bare & (values != 0) & in_unit.any()
        self.is_unclear &= _unit_key(unit) in _MULTIPLES

        # Among plain numbers, the two are one array.
        self._numbers.with_comma = self._numbers.with_comma.copy()
        both = self._numbers.with_point, self._numbers.with_comma
        for row in np.flatnonzero(self.is_bound).tolist():
            if side := words[self._frames[row]].side:
                for each in both:
                    each[row] = _step_past(each[row], side, "%" in self.written[row])
        if self.is_bound.any() and len(others) and others.min() == 1 and not (others % 1).any():
            # A count from “none” to “5 or more”. Elsewhere the word is a gap.
            is_zero = is_gap(self.cells, {"none", "never", "zero"})
            self.is_gap &= ~is_zero
            self.is_bound |= is_zero
            self.is_read |= is_zero
            for each in both:
                each[is_zero] = 0

    @property
    def unread(self) -> Bools:
        return np.asarray(~(self.is_read | self.is_gap | self.is_bare) | self.is_unclear)

    @property
    def labels(self) -> list[str]:
        return [self._words[frame].label for frame in self._frames[self.is_label]]

    def fill(self, numbers: Numbers, skipped: Bools) -> Numbers:
        """The same column's plain `numbers`, with the values of these cells too."""
        is_read, is_unclear = self.is_read[self.codes] & ~skipped, self.is_unclear[self.codes]

        def filled(plain: Floats, worded: Floats) -> Floats:
            return np.where(is_read, worded[self.codes], np.where(is_unclear, np.nan, plain))

        numbers.with_point = filled(numbers.with_point, self._numbers.with_point)
        numbers.with_comma = filled(numbers.with_comma, self._numbers.with_comma)
        numbers.gaps = self.is_gap[self.codes]
        return numbers

    def first_rows(self, chosen: Bools) -> Ints:
        """For each chosen cell, the first row that has it."""
        # The codes count up in the order in which the cells first come.
        return np.searchsorted(np.maximum.accumulate(self.codes), np.flatnonzero(chosen))

    def may_be_extreme(self, cell: int) -> bool:
        """Whether a cell that is no number may yet stand for one of the lowest or highest values."""
        text = self.cells[cell]
        if _BEYOND.search(text) or (self._sizes[cell] > 1 and sounds_like_a_step(text)):
            return True
        rest = np.unique(self._values[(self.is_bare | self.is_read) & ~np.isnan(self._values)])
        if not len(rest) or is_no_answer(text):
            return False
        if self.wording.is_scale and self._sizes[cell] > 1:
            return True
        if not np.isnan(self._values[cell]):
            # In another unit, as “2 t” among kilograms, the number says nothing of the size.
            has_unit = bool(self._words[self._frames[cell]].unit)
            return has_unit or not rest[0] < self._values[cell] < rest[-1]
        # Words in any language, where the ends of a scale should be.
        is_run = 3 <= len(rest) <= 9 and rest[0] in (1, 2) and (np.diff(rest) == 1).all()
        return bool(is_run and (rest[0] == 2 or np.sum(self._sizes[self.unread] > 1) == 2))


def says_beyond(cell: str) -> bool:
    """As “before 1990” and “too many to count” do."""
    return bool(_BEYOND.search(cell))


def _words_round(before: str, after: str) -> _Words:
    before, after = (re.sub(r"[^\S\n]", " ", each) for each in (before, after))
    start = " ".join(before.casefold().split())
    side = next((side for side, words in _BEFORE.items() if words.fullmatch(start)), None)
    rest, n_bounds = _AFTER.subn(" ", " ".join(after.split()))
    rest = " ".join(rest.split())
    is_amount = side is not None or not start
    if is_amount and (not rest or _is_unit(rest, is_joined=after[:1].isalpha())):
        if side is not None or n_bounds:
            return _Words(side or 0, rest)
        return _Words(unit=rest, label=_label(before, after).label)
    return _label(before, after)


def _label(before: str, after: str) -> _Words:
    """On one side of the number, and not joined to it as in “B12”."""
    first, last = before.strip(_MARKS), after.strip(_MARKS)
    label, is_joined = first or last, before[-1:].isalnum() or after[:1].isalnum()
    if (first and last) or is_joined or not re.match(r"[^\W\d_]{2}|I ", label):
        return _Words()
    between = (before + after).replace(label, "", 1)
    return _Words(label=label, is_set_off=bool(between.strip(" .,")))


def _is_unit(words: str, *, is_joined: bool) -> bool:
    if not _UNIT.fullmatch(words) or _NO_UNIT.fullmatch(words):
        return False
    if " " in words:  # “hours per week”, but not “Mill Lane”
        return len(words.split()) <= 3 and not words.istitle()
    # “3B” is a seat or a class, and “12V” a voltage.
    return not (is_joined and re.fullmatch("[A-JN-UX-Z]", words))


def _unit_key(unit: str) -> str:
    """Plurals and case make no difference, but mW is not MW."""
    key = unit.rstrip(".").replace(" ", "").replace("º", "°")
    if not re.fullmatch("m[A-KM-Z]", key):
        key = key.casefold()
    return re.sub(r"(?<=\w{3})(es|en|e|n)$|(?<=\w\w)s$", "", key)


def _step_past(limit: float, side: int, is_percent: bool) -> float:
    """One in its last digit, so that “<0.5” is below 0.5, and “more than 10” is 11."""
    if np.isnan(limit):
        return limit
    exact = Decimal(f"{limit:.12g}").normalize()
    place = min(int(exact.as_tuple().exponent), -2 if is_percent else 0)
    return float(exact + side * Decimal(10) ** place)
