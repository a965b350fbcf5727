"""Tests in SQL, joined by AND and OR and laid out in lines."""

from collections.abc import Iterable
from typing import NamedTuple

WIDTH = 90


class Chain(NamedTuple):
    word: str
    parts: tuple["Sql", ...]


Sql = str | Chain


def all_of(*parts: Sql) -> Sql:
    return _chain("AND", parts)


def any_of(*parts: Sql) -> Sql:
    return _chain("OR", parts)


def among(sql: str, literals: Iterable[str], *, is_negated: bool = False) -> str:
    """A NULL is neither among them nor outside them."""
    literals = list(dict.fromkeys(literals))
    if not literals:
        return f"{sql} IS NOT NULL" if is_negated else "1 = 0"
    if len(literals) == 1:
        return f"{sql} {'<>' if is_negated else '='} {literals[0]}"
    return f"{sql} {'NOT IN' if is_negated else 'IN'} ({', '.join(literals)})"


def laid_out(sql: Sql, indent: str = "") -> str:
    """No text is split or indented afterwards, so a line break in a name or a value stays as it is."""
    if isinstance(sql, str):
        return sql
    parts = [
        part if isinstance(part, str) else f"({laid_out(part, indent + '  ')})"
        for part in sql.parts
    ]
    line = f" {sql.word} ".join(parts)
    return line if len(indent + line) <= WIDTH else f"\n{indent}{sql.word} ".join(parts)


def _chain(word: str, parts: Iterable[Sql]) -> Sql:
    flat: list[Sql] = []
    for part in parts:
        flat += part.parts if isinstance(part, Chain) and part.word == word else [part]
    flat = list(dict.fromkeys(flat))
    return flat[0] if len(flat) == 1 else Chain(word, tuple(flat))
