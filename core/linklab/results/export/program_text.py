"""Writing calls as Python. Every value goes through `repr`, so no user's text can become code."""

import math
import textwrap
from collections.abc import Mapping, Sequence

WIDTH = 100
INDENT = "    "


class Source(str):
    """Python of our own, which is written as it is."""


class Long(str):
    """A text without spaces, which is written over several lines."""


def is_literal(value: object) -> bool:
    """Whether its `repr` gives it again, with nothing imported."""
    if type(value) is tuple:
        return all(map(is_literal, value))
    return type(value) in (str, int) or (type(value) is float and math.isfinite(value))


def call_text(name: str, arguments: Sequence[object], keywords: Mapping[str, object]) -> str:
    parts = [_written(value) for value in arguments]
    parts += [f"{key}={_written(value)}" for key, value in keywords.items() if key.isidentifier()]
    line = f"{name}({', '.join(parts)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    return f"{name}(\n{_indented(parts)})"


def _written(value: object) -> str:
    if isinstance(value, Source):
        return str(value)
    if isinstance(value, Long):
        step = WIDTH - len(INDENT) - 4
        return "\n".join(repr(value[at : at + step]) for at in range(0, len(value), step))
    if isinstance(value, dict):
        return _listing("{}", [f"{_written(key)}: {_written(its)}" for key, its in value.items()])
    if isinstance(value, list):
        return _listing("[]", [_written(each) for each in value])
    return repr(value)


def _listing(brackets: str, items: list[str]) -> str:
    """As many items to a line as fit. A line never breaks within an item, which may be her text."""
    room, lines = WIDTH - 3 * len(INDENT), list[str]()
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= room:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    inner = "".join(lines) if len(lines) < 2 else f"\n{_indented(lines)}"
    return f"{brackets[0]}{inner}{brackets[1]}"


def _indented(parts: list[str]) -> str:
    return textwrap.indent("".join(f"{part},\n" for part in parts), INDENT)
