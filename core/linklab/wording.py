"""Counts and lists in messages."""

from collections.abc import Callable, Sequence
from typing import Any


def plural(noun: str, number: int) -> str:
    return noun if number == 1 else f"{noun}s"


def count(number: int, noun: str) -> str:
    return f"{number:,} {plural(noun, number)}"


def agreeing(number: int, one: str, several: str) -> str:
    """A number with words that follow it, as in "1 is new" and "2 are new"."""
    return f"{number:,} {one if number == 1 else several}"


def listed(
    items: Sequence[Any], name: Callable[[Any], str] = str, most: int = 12, separator: str = ", "
) -> str:
    """Join items for a message, cutting a long list short."""
    names = [name(item) for item in items[:most]]
    if len(items) > most:
        return f"{separator.join(names)} and {len(items) - most:,} more"
    if len(names) < 2:
        return "".join(names)
    return f"{separator.join(names[:-1])} and {names[-1]}"


def doubt_notes(n_examples: int, n_pairs: int, which: str = "") -> list[str]:
    kinds = [count(n, kind) for n, kind in ((n_examples, "example"), (n_pairs, "pair")) if n]
    if not kinds:
        return []
    subject = f"{listed(kinds)}, {which}," if which else listed(kinds)
    if n_examples + n_pairs == 1:
        return [
            f"{subject} goes against your other answers. It holds, but nothing was learned from it."
        ]
    return [
        f"{subject} go against your other answers. They hold, but nothing was learned from them."
    ]
