"""Counts and lists in messages."""

from collections.abc import Callable, Sequence
from typing import Any


def plural(noun: str, number: int) -> str:
    return noun if number == 1 else f"{noun}s"


def count(number: int, noun: str) -> str:
    return f"{number:,} {plural(noun, number)}"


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


def doubt_notes(n_examples: int) -> list[str]:
    if n_examples == 1:
        return [
            "1 example goes against the rest. It keeps its group, but draws no rows in. Check it."
        ]
    many = (
        f"{n_examples} examples go against the rest. They keep their groups, but draw no rows in."
    )
    return [f"{many} Check them."] if n_examples else []
