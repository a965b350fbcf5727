"""Weka's ARFF, by its specification: https://waikato.github.io/weka-wiki/formats_and_processing/arff_stable/"""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from linklab.errors import InputError
from linklab.files.columns import Column, check_shape, strings
from linklab.files.formats.arff_dates import DateFormat
from linklab.wording import count

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}},]|[^\s,{{}}%'"][^\s,{{}}%]*|['"]""")
_NEEDS_TOKENS = re.compile(r"""['"{}%\s]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_GAPS = ("?", "")


@dataclass
class _Attribute:
    name: str
    kind: str
    levels: dict[str, None] = field(default_factory=dict)
    dates: DateFormat | None = None
    numbers: "array[float]" = field(default_factory=lambda: array("d"))
    texts: list[str] = field(default_factory=list)

    @property
    def left_out(self) -> str:
        """What a sparse row means by not listing it."""
        if self.kind == "numeric":
            return "0"
        return repr(next(iter(self.levels))) if self.levels else "?"

    def add(self, token: str) -> None:
        if self.kind == "numeric":
            try:
                self.numbers.append(np.nan if token in _GAPS else float(token.strip("'\"")))
            except ValueError:
                raise InputError(
                    f"“{self.name}” is declared numeric, but holds {token[:40]}"
                ) from None
            return
        if token in _GAPS:
            self.texts.append("")
            return
        text = _unquoted(token)
        if self.kind == "nominal" and text not in self.levels:
            raise InputError(f"“{text[:40]}” is not among the values declared for “{self.name}”")
        self.texts.append(self.dates.as_iso(text) if self.dates else text)

    def column(self) -> Column:
        if self.kind == "numeric":
            return Column(self.name, np.array(self.numbers))
        role = {"nominal": "category", "date": "date"}.get(self.kind)
        return Column(self.name, strings(self.texts), role)


def is_arff(content: bytes, name: str) -> bool:
    has_relation = re.search(rb"(?im)^(\xef\xbb\xbf)?[ \t]*@relation\s", content[:50_000])
    return name.lower().endswith(".arff") or bool(has_relation)


def arff_columns(text: str, notes: list[str]) -> list[Column]:
    lines = _lines(text)
    attributes = _attributes(lines)
    check_shape(sum(1 for _ in islice(_lines(text), len(attributes) + 2, None)), len(attributes))
    n_weighted = 0
    for row, (number, line) in enumerate(lines, 1):
        try:
            tokens, weight = _row(line, attributes)
            for attribute, token in zip(attributes, tokens, strict=True):
                attribute.add(token)
        except InputError as error:
            raise InputError(
                f"The ARFF file is damaged or cut short in data row {row}: {error.problem}. "
                f"Correct line {number}.",
                lines=[number],
            ) from None
        n_weighted += weight != 1
    if n_weighted:
        notes.append(
            f"The file gives a weight to {count(n_weighted, 'row')}. Here every row counts once."
        )
    columns = [attribute.column() for attribute in attributes]
    names_a_class = any(column.name.lower() in ("class", "label") for column in columns[:-1])
    if columns[-1].role == "category" and not names_a_class:
        columns[-1].role = "label"  # Weka's convention
    return columns


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are neither blank nor comments, with their numbers."""
    for number, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)", text), 1):
        if (line := match[1].strip()) and not line.startswith("%"):
            yield number, line


def _attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    """Reads up to and including @data."""
    attributes: list[_Attribute] = []
    for number, line in lines:
        keyword = re.split(r"[\s%]", line)[0].lower()
        try:
            if keyword == "@data" and attributes:
                return attributes
            if keyword == "@attribute":
                attributes.append(_attribute(_tokens(line)[1:]))
            elif keyword != "@relation":
                raise InputError("@relation, @attribute or @data should come here, in that order")
        except InputError as error:
            raise InputError(
                f"Line {number} of the ARFF file cannot be read: {error.problem}.", lines=[number]
            ) from None
    raise InputError("The ARFF file is damaged or cut short: it has no @data line.")


def _attribute(tokens: list[str]) -> _Attribute:
    if len(tokens) < 2:
        raise InputError("an attribute needs a name and a type")
    name, kind, rest = _unquoted(tokens[0]), tokens[1].lower(), tokens[2:]
    if kind in ("numeric", "real", "integer"):
        return _Attribute(name, "numeric")
    if kind == "string":
        return _Attribute(name, kind)
    if kind == "date":
        return _Attribute(name, kind, dates=DateFormat(" ".join(map(_unquoted, rest))))
    if kind == "{" and rest[-1:] == ["}"]:
        values = _between_commas(rest[:-1]) if "," in rest else rest[:-1]
        return _Attribute(name, "nominal", dict.fromkeys(map(_unquoted, values)))
    if kind == "relational":
        raise InputError(f"“{name}” holds a table in each cell. Flatten it in Weka first")
    raise InputError(f"the type of “{name}” should be numeric, string, date or a list in braces")


def _row(line: str, attributes: list[_Attribute]) -> tuple[list[str], float]:
    """A token for each attribute, and the row's weight."""
    weight = 1.0
    if not _NEEDS_TOKENS.search(line):
        values = line.split(",")
    else:
        tokens = _tokens(line)
        if len(tokens) > 3 and tokens[-3] == "{" and re.fullmatch(r"\d*\.?\d+", tokens[-2]):
            weight, tokens = float(tokens[-2]), tokens[:-3]
        if tokens[0] == "{":
            return _sparse_row(tokens, attributes), weight
        values = [token for token in tokens if token != ","]
        if len(values) != len(attributes):  # some writers leave gaps empty, or spaces unquoted
            values = _between_commas(tokens)
    if len(values) == len(attributes) + 1 and not values[-1]:  # a comma at the end
        values.pop()
    if len(values) != len(attributes):
        raise InputError(f"it has {count(len(values), 'value')} for {len(attributes)} attributes")
    return values, weight


def _sparse_row(tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    *inner, closing = [token for token in tokens if token != ","]
    if closing != "}" or len(inner) % 2 == 0:
        raise InputError("a sparse row lists a position and a value for each, in braces")
    values = [attribute.left_out for attribute in attributes]
    for position, value in zip(inner[1::2], inner[2::2], strict=True):
        if not position.isdecimal() or int(position) >= len(values):
            raise InputError(f"there is no attribute at position {position[:40]}")
        values[int(position)] = value
    return values


def _tokens(line: str) -> list[str]:
    tokens = [token for token in _TOKEN.findall(line) if not token.startswith("%")]
    if "'" in tokens or '"' in tokens:
        raise InputError("a quote is not closed")
    return tokens


def _between_commas(tokens: list[str]) -> list[str]:
    values = [""]
    for token in tokens:
        if token == ",":
            values.append("")
        else:
            values[-1] = f"{values[-1]} {token}".lstrip()
    return values


def _unquoted(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
