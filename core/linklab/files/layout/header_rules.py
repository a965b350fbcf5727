"""Which lines around the header line belong to the header too, and the names that they make."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from linklab.caching import cached_property
from linklab.files.columns import tidy_name
from linklab.files.grid import Merged, Row
from linklab.files.layout.header_line import Cells, padded

MOST_HEADER_LINES = 8
JOINT = ": "

_ORANGE_TYPES = {
    **dict.fromkeys(["c", "continuous"], "number"),
    **dict.fromkeys(["d", "discrete"], "category"),
    **dict.fromkeys(["s", "string", "text", "basket"], "shown"),
    **dict.fromkeys(["t", "time"], "date"),
}
_ORANGE_FLAGS = {
    **dict.fromkeys(["c", "class"], "label"),
    **dict.fromkeys(["m", "meta", "w", "weight"], "shown"),
    **dict.fromkeys(["i", "ignore"], "ignored"),
}
_SURVEY_MONKEY = {"Response", "Open-Ended Response"}
_UNIT = re.compile(
    r"[(\[].*[)\]]|(?-i:(?![A-Z][a-z]{2}).{1,4})|\S*[%/°^²³$€£]\S*( \S+)?|in \S+"
    r"|(\w*(met(er|re)|gram|lit(er|re)|second)"
    r"|year|month|week|day|hour|minute|count|percent|degree|dollar|euro|pound|mile|point|unit"
    r"|tonne|number|score|inche|celsius|kelvin|thousand|million)s?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass
class HeaderCandidate:
    """A line of the sample that may belong to the header, which so far is `start` to `stop`."""

    sample: list[Row]
    cells: Cells
    start: int
    stop: int
    index: int
    merged: Merged

    @cached_property
    def text(self) -> list[str]:
        return list(self.cells.text[self.index])

    @cached_property
    def filled(self) -> list[int]:
        return [j for j, cell in enumerate(self.text) if cell]

    @property
    def names(self) -> list[str]:
        """The header line next to it."""
        return list(self.cells.text[self.start if self.index < self.start else self.stop - 1])

    @cached_property
    def below(self) -> list[Counter[str]]:
        """For each column, how often each cell occurs further down."""
        rest = self.cells.text[max(self.stop, self.index + 1) :]
        return [Counter(column) for column in rest.T]

    @cached_property
    def first_used(self) -> int:
        return int((self.cells.text != "").any(axis=0).argmax())

    @property
    def lacks_id(self) -> bool:
        """Whether its first cell is blank or merged with the name above, unlike any row's."""
        cell = self.text[self.first_used]
        return cell in ("", self.names[self.first_used]) and cell not in self.below[self.first_used]

    @cached_property
    def values(self) -> list[str]:
        """Its numbers and dates, in columns of such."""
        is_value = self.cells.is_value[self.index] & self.cells.numeric
        return list(self.cells.text[self.index, is_value])


def _is_qualtrics_ids(line: HeaderCandidate) -> bool:
    n_ids = sum(bool(re.match(r"""\{\s*["']ImportId["']""", cell)) for cell in line.text)
    return 2 * n_ids > len(line.filled)


def _is_qualtrics_questions(line: HeaderCandidate) -> bool:
    after = line.index + 1
    return after < len(line.sample) and _is_qualtrics_ids(
        HeaderCandidate(line.sample, line.cells, line.start, after, after, line.merged)
    )


def _is_orange_types(line: HeaderCandidate) -> bool:
    known = [j for j in line.filled if line.text[j] in _ORANGE_TYPES]
    # A discrete column may list its values in place of a type.
    others = [j for j in line.filled if j not in known]
    if not all(line.below[j].keys() & set(line.text[j].split()[1:]) for j in others):
        return False
    if line.values or not known:
        return False
    if any(line.cells.numeric[j] or len(line.text[j]) > 4 for j in known):
        return not any(len(line.text[j]) > 1 and line.text[j] in line.below[j] for j in known)
    # In a table of letters, “c” and “d” are data.
    return len(known) > 2 and 4 * sum(line.text[j] in line.below[j] for j in known) < len(known)


def _is_orange_flags(line: HeaderCandidate) -> bool:
    above = line.index - 1
    words = " ".join(line.text).split()
    return (
        above > line.start
        and all(word in _ORANGE_FLAGS or "=" in word for word in words)
        and len(line.filled) < len(line.text)
        and _is_orange_types(HeaderCandidate(line.sample, line.cells, line.start, above, above, {}))
    )


def _is_survey_monkey(line: HeaderCandidate) -> bool:
    marks = [j for j in line.filled if line.text[j] in _SURVEY_MONKEY]
    if not marks or any(line.text[j] in line.below[j] for j in marks):
        return False
    return not line.values or not line.text[line.first_used]


def _is_under_blanks(line: HeaderCandidate) -> bool:
    """The items of a matrix question. Those of a tick-box question recur below, as its answers."""
    first = line.first_used
    blanks = [j for j, name in enumerate(line.names) if not name and j > first and line.text[j]]
    if not blanks or not all(map(_YEAR.fullmatch, line.values)):
        return False
    return line.lacks_id or (not line.values and _is_unlike_the_rows(line, least=2))


def _tells_names_apart(line: HeaderCandidate) -> bool:
    named = [(name, cell) for name, cell in zip(line.names, line.text, strict=True) if name]
    if not len({name for name, _ in named}) < len(set(named)) == len(named):
        return False
    if line.values:
        return line.lacks_id and all(map(_YEAR.fullmatch, line.values))
    return line.lacks_id or bool(line.cells.is_word[line.index, line.cells.numeric].any())


def _is_index_name(line: HeaderCandidate) -> bool:
    """As pandas writes it, under several lines of names."""
    if line.stop - line.start < 2 or line.filled != [0]:
        return False
    return not line.cells.text[line.start : line.stop, 0].any()


def _is_units(line: HeaderCandidate) -> bool:
    """Something like “cm” or “-” over most columns of numbers, and nothing over the others."""
    n_units = sum(bool(_UNIT.fullmatch(line.text[j])) for j in line.filled)
    numeric, text = line.cells.numeric & ~line.cells.holds_dates, line.cells.text[line.index]
    if 2 * n_units < len(line.filled) or line.values or numeric.sum() < 2:
        return False
    is_word = line.cells.is_word[line.index]
    if is_word[~numeric].any() or _parts_like_names(line):
        return False
    is_marked = is_word | np.isin(text, ("-", "–"))
    return bool(is_marked[numeric].mean() > 0.5)


def _parts_like_names(line: HeaderCandidate) -> bool:
    """Whether columns that are named alike so far differ in it. Then the names cannot do without it."""
    so_far = map(tuple, line.cells.text[line.start : line.stop].T)
    named = {(name, cell) for name, cell in zip(so_far, line.text, strict=True) if all(name)}
    return len({name for name, _ in named}) < len(named)


def _is_unlike_the_rows(line: HeaderCandidate, least: int = 3) -> bool:
    if line.values:
        return False
    foreign, n_telling = [], 0
    for j, seen in enumerate(line.below):
        answers = [n for cell, n in seen.items() if cell]
        # In a column where nearly every answer recurs, a new one is a surprise.
        has_few_answers = sum(answers) >= 8 and 10 * answers.count(1) <= sum(answers)
        if not (line.cells.numeric[j] or has_few_answers):
            continue
        n_telling += 1
        if line.cells.is_word[line.index, j]:
            if line.text[j] in seen:
                return False
            if re.search(r"[^\W\d_]", line.text[j]):
                foreign.append(line.text[j])
    if 2 * len(foreign) <= n_telling:
        return False
    # A respondent may have “absent” or “not asked” for every answer, but questions differ.
    n_different = len(set(foreign))
    repeats_a_name = any(_alike(line.text[j], line.names[j]) for j in line.filled)
    are_questions = all(len(cell.split()) > 2 or cell.endswith("?") for cell in foreign)
    # Among words alone, a row of rare answers looks just the same.
    is_above_numbers = line.cells.is_word[line.index, line.cells.numeric].any() or line.lacks_id
    is_telling = n_different >= least and (is_above_numbers or least < 3)
    return bool(repeats_a_name or is_telling or (n_different > 1 and are_questions))


def _is_one_more_level(line: HeaderCandidate) -> bool:
    """A heading may be divided several times, so that no single line tells all the columns apart."""
    cells, first = line.cells, line.first_used
    rest = slice(line.index + 1, None)
    rows = cells.text[rest][cells.is_value[rest][:, cells.numeric].any(axis=1)]
    over = np.flatnonzero(cells.is_word[line.index] & cells.numeric).tolist()
    if line.values or not over or any(line.text[j] in rows[:, j] for j in over):
        return False
    if any(line.text[j] == line.names[j] for j in over):  # merged with the cell above
        return True
    lacks_id = (
        line.text[first] in ("", line.names[first]) and line.text[first] not in rows[:, first]
    )
    # A row may have “absent” throughout, but headings differ unless they are merged.
    differ = len({line.text[j] for j in over}) > 1 or len(over) == 1
    return lacks_id and (differ or line.sample[line.index][0] in line.merged)


def _is_groups_above(line: HeaderCandidate) -> bool:
    first, filled, names = line.first_used, line.filled, line.names
    number = line.sample[line.index][0]
    n_lines_below = line.sample[line.start][0] - number
    # A question may run over several lines of the file.
    if n_lines_below > 1 + sum(cell.count("\n") for cell in line.text) or filled == [first]:
        return False
    for j in filled:
        if line.cells.is_value[line.index, j] and not _YEAR.fullmatch(line.text[j]):
            return False
    used = [name for name in names if name]
    names_repeat = len(set(used)) < len(used)
    names_the_rest = any(
        names[j] in ("", line.text[j]) and line.below[j].keys() - {""} for j in filled
    )
    if names_repeat or names_the_rest:
        return True
    if any(line.text[j].endswith(":") for j in filled):  # as in “Author:”
        return False
    if number in line.merged:
        return True
    # Each group has two columns or more, unlike the parts of “Author, Kim” or “Report … Page 1”.
    return len(filled) > 1 and all(
        j + 1 not in filled and any(names[j + 1 : j + 2]) for j in filled
    )


class HeaderRule(NamedTuple):
    name: str
    applies: Callable[[HeaderCandidate], bool]
    reason: str
    """Completes “Line 2 is part of the header: …”."""
    in_names: bool = True


# The first rule that applies to a line decides.
BELOW = [
    HeaderRule(
        "Qualtrics IDs", _is_qualtrics_ids, "it holds Qualtrics' import IDs", in_names=False
    ),
    HeaderRule("Qualtrics questions", _is_qualtrics_questions, "it holds Qualtrics' questions"),
    HeaderRule("Orange flags", _is_orange_flags, "it holds Orange's flags", in_names=False),
    HeaderRule("Orange types", _is_orange_types, "it holds Orange's types", in_names=False),
    HeaderRule(
        "SurveyMonkey", _is_survey_monkey, "it says “Response”, as SurveyMonkey's second line does"
    ),
    HeaderRule("items", _is_under_blanks, "it names columns that the line above leaves blank"),
    HeaderRule("repeats", _tells_names_apart, "it tells apart columns that share a name"),
    HeaderRule("units", _is_units, "it holds units", in_names=False),
    HeaderRule("index name", _is_index_name, "it names only the first column"),
    HeaderRule("questions", _is_unlike_the_rows, "it has words that are unlike the cells below"),
    HeaderRule("levels", _is_one_more_level, "it divides the headings above"),
]
ABOVE = HeaderRule("groups", _is_groups_above, "it names groups of the columns below")
GIVEN = HeaderRule("given", lambda _: True, "you said so")


@dataclass
class Header:
    sample: list[Row]
    start: int
    stop: int
    """The header is `sample[start:stop]`."""
    rules: dict[int, HeaderRule] = field(default_factory=dict)
    """For each of its lines but the one that was found first, why it belongs."""

    def names(self, width: int, merged: Merged) -> list[str]:
        """Each joins its parts from the top down. A group's name is carried over its columns."""
        lines = [
            self.sample[index]
            for index in range(self.start, self.stop)
            if index not in self.rules or self.rules[index].in_names
        ]
        if len(lines) == 1:
            return padded(lines[0][1], width)
        rows = [[tidy_name(cell) for cell in padded(cells, width)] for _, cells in lines]
        written = [list(row) for row in rows]
        for level, (line, _) in enumerate(lines[:-1]):
            for j in range(1, width):
                if line in merged:
                    goes_on = j in merged[line]
                else:
                    starts_anew = any(row[j] for row in written[:level])
                    goes_on = not starts_anew and any(row[j] for row in written[level + 1 :])
                if goes_on and not rows[level][j]:
                    rows[level][j] = rows[level][j - 1]
        return [_joined(parts) for parts in zip(*rows, strict=True)]

    def roles(self, width: int) -> list[str | None]:
        """Those that Orange's lines declare. A flag overrides a type."""
        roles: list[str | None] = [None] * width
        for index, rule in self.rules.items():
            for j, cell in enumerate(self.sample[index][1][:width]):
                if rule.name == "Orange types" and cell.strip():
                    roles[j] = _ORANGE_TYPES.get(cell.strip(), "category")
                elif rule.name == "Orange flags":
                    flags = (_ORANGE_FLAGS[word] for word in cell.split() if word in _ORANGE_FLAGS)
                    roles[j] = next(flags, roles[j])
        return roles


def whole_header(
    sample: list[Row], cells: Cells, found: int, merged: Merged, keep: set[int], look_up: bool
) -> Header:
    """Grown from the line that was found. No line in `keep` is taken."""
    header = Header(sample, found, found + 1)

    def candidate(index: int) -> HeaderCandidate:
        return HeaderCandidate(sample, cells, header.start, header.stop, index, merged)

    def grow_upwards() -> bool:
        if not (look_up and header.start and ABOVE.applies(candidate(header.start - 1))):
            return False
        header.start -= 1
        header.rules[header.start] = ABOVE
        return True

    def names_repeat() -> bool:
        names = list(filter(None, header.names(cells.text.shape[1], merged)))
        return len(set(names)) < len(names)

    while header.start > found - 2 and grow_upwards():
        pass
    # Two rows must be left to compare with.
    while header.stop - header.start < MOST_HEADER_LINES and header.stop + 2 < len(sample):
        line = candidate(header.stop)
        rule = next((rule for rule in BELOW if rule.applies(line)), None)
        if rule is None or sample[header.stop][0] in keep:
            break
        header.rules[header.stop] = rule
        header.stop += 1
    # Higher lines are more likely titles, unless the names need them.
    while header.stop - header.start < MOST_HEADER_LINES and names_repeat() and grow_upwards():
        pass
    return header


def _joined(parts: tuple[str, ...]) -> str:
    kept: list[str] = []
    for part in filter(None, parts):
        if not any(_alike(part, earlier) for earlier in kept):
            kept.append(part)
    return JOINT.join([part.removesuffix(":") for part in kept[:-1]] + kept[-1:])


def _alike(a: str, b: str) -> bool:
    return re.sub(r"[\s_]", "", a).casefold() == re.sub(r"[\s_]", "", b).casefold()
