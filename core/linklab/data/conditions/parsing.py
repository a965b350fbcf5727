"""From the text of a condition to a tree."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linklab.data.dataset import find_column
from linklab.errors import InputError

LONGEST = 20_000
DEEPEST = 20
LONGEST_CITED = 60
# Each way to write a comparison, and what it means. Of two that start alike, the longer comes first.
SIGNS = {
    "is not empty": "is not empty",
    "is empty": "is empty",
    "is not": "is not",
    "is": "is",
    "does not contain": "does not contain",
    "contains": "contains",
    **dict.fromkeys([">=", "≥"], ">="),
    **dict.fromkeys(["<=", "≤"], "<="),
    **dict.fromkeys(["!=", "<>", "≠"], "is not"),
    **dict.fromkeys(["==", "="], "is"),
    ">": ">",
    "<": "<",
}
EXAMPLE = "Income > 70000 and Region is North"
_SIGN = "|".join(
    sign.replace(" ", r"\s+") + (r"(?!\w)" if sign[0].isalpha() else "") for sign in SIGNS
)
_QUOTED = r"""(?:"((?:[^"]|"")*)"|“([^”]*)”|'([^']*)'|`([^`]*)`)"""
# A bare value may hold brackets of its own, as in “Other (specify)”.
# Here and in a bare name, a run of spaces is looked at once, and not again from each of its places.
_BARE_VALUE = r"(?:[^()\s]|\s++(?!(?:and|or)(?:\s|\(|$))|\([^()]*\))+"
_BARE_NAME = rf"[^<>=!≥≤≠]+?(?<!\s)(?=\s*+[<>=!≥≤≠]|\s++(?:{_SIGN})|$)"


class Comparison(NamedTuple):
    column: str
    sign: str
    value: str = ""


class Joined(NamedTuple):
    word: str
    """One of "and", "or" and "not"."""
    parts: tuple["Condition", ...]


Condition = Comparison | Joined


def parsed(text: str, columns: Sequence[str]) -> Condition:
    """`not` binds most tightly, then `and`, then `or`."""
    if len(text) > LONGEST:
        raise InputError(f"A condition can have {LONGEST:,} characters. Shorten this one.")
    reader = _Reader(text, list(columns))
    condition = reader.joined("or", 0)
    if reader.rest:
        raise reader.problem("“and” or “or”")
    return condition


def comparisons(condition: Condition) -> Iterator[Comparison]:
    if isinstance(condition, Comparison):
        yield condition
    else:
        for part in condition.parts:
            yield from comparisons(part)


def columns_in(text: str, columns: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(each.column for each in comparisons(parsed(text, columns))))


def looks_like_one(text: str, columns: Sequence[str]) -> bool:
    """Whether a search is meant as a condition: it starts with a column and a sign, or has < or >."""
    reader = _Reader(re.sub(r"(?i)^(\(|\s|not\b)*", "", text[:LONGEST]), list(columns))
    try:
        reader.column()
    except InputError:
        return bool(re.match(r"[^<>]+[<>]=?\s*[-$€£]?\d", text))
    return bool(reader.take(_SIGN))


def cited(text: str) -> str:
    """A part of a condition, short enough for a message."""
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= LONGEST_CITED else f"“{text[:LONGEST_CITED]}…”"


class _Reader:
    def __init__(self, text: str, columns: list[str]) -> None:
        self.rest, self._columns = text.strip(), columns

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self.rest, re.IGNORECASE):
            self.rest = self.rest[found.end() :].lstrip()
        return found

    def problem(self, wanted: str) -> InputError:
        place = f"at “{self.rest[:30]}”" if self.rest else "at its end"
        return InputError(f"The condition needs {wanted} {place}. An example: {EXAMPLE}.")

    def joined(self, word: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self.take(rf"{word}(?!\w)"):
            parts.append(self.joined("and", depth) if word == "or" else self._single(depth))
        return parts[0] if len(parts) == 1 else Joined(word, tuple(parts))

    def _single(self, depth: int) -> Condition:
        if depth > DEEPEST:
            raise InputError(f"A condition can have {DEEPEST} brackets within one another.")
        if not self._known_column():
            if self.take(r"not(?!\w)"):
                return Joined("not", (self._single(depth + 1),))
            if self.take(r"\("):
                inner = self.joined("or", depth + 1)
                if not self.take(r"\)"):
                    raise self.problem("a closing bracket")
                return inner
        column = self.column()
        if not (found := self.take(_SIGN)):
            raise self.problem("a sign such as >, <, “is”, “is not” or “contains”")
        sign = SIGNS[" ".join(found[0].lower().split())]
        return Comparison(column, sign, "" if sign.endswith("empty") else self._value())

    def column(self) -> str:
        if name := self._known_column():
            self.rest = self.rest[len(name) :].lstrip()
            return name
        if (name := self._quoted()) is None:
            found = self.take(_BARE_NAME)
            if not found:
                raise self.problem("a column")
            name = found[0]
        try:
            return find_column(self._columns, name)
        except InputError as error:
            raise InputError(error.problem.replace(f"“{name}”", cited(name), 1)) from None

    def _known_column(self) -> str | None:
        """The longest name that stands here before a sign. It may hold words such as “is” and “and”."""
        fitting = [
            name
            for name in self._columns
            if self.rest[: len(name)].casefold() == name.casefold()
            and re.match(rf"(?i)\s*(?:{_SIGN})", self.rest[len(name) :])
            and not (name[-1:].isalnum() and self.rest[len(name) :][:1].isalnum())
        ]
        return max(fitting, key=lambda name: (len(name), self.rest.startswith(name)), default=None)

    def _quoted(self) -> str | None:
        found = self.take(_QUOTED)
        return found and found[found.lastindex or 0].replace('""', '"')

    def _value(self) -> str:
        if (value := self._quoted()) is not None:
            return value
        if not (found := self.take(_BARE_VALUE)):
            raise self.problem("a value")
        return found[0].strip()
