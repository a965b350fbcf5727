"""From a condition's tree back to a text that `parsed` reads as the same tree."""

import re

from linklab.data.conditions.parsing import Comparison, Condition, Joined

OPPOSITES = {
    "is": "is not",
    "is empty": "is not empty",
    "contains": "does not contain",
    "<": ">=",
    ">": "<=",
}
OPPOSITES |= {opposite: sign for sign, opposite in OPPOSITES.items()}


def written(condition: Condition) -> str:
    if isinstance(condition, Comparison):
        column, sign, value = condition
        name = column if re.fullmatch(r"\w+", column) else _quoted(column)
        if sign.endswith("empty"):
            return f"{name} {sign}"
        return f"{name} {sign} {value if re.fullmatch(r'[-.,0-9]+', value) else _quoted(value)}"
    if condition.word == "not":
        return f"not ({written(condition.parts[0])})"
    parts = (
        f"({written(part)})" if isinstance(part, Joined) and part.word == "or" else written(part)
        for part in condition.parts
    )
    return f" {condition.word} ".join(parts)


def joined(word: str, *parts: Condition) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        flat += part.parts if isinstance(part, Joined) and part.word == word else [part]
    flat = list(dict.fromkeys(flat))
    return flat[0] if len(flat) == 1 else Joined(word, tuple(flat))


def opposite(condition: Condition) -> Condition:
    """What `not` makes of it, without the word. A gap meets neither the one nor the other."""
    if isinstance(condition, Comparison):
        return condition._replace(sign=OPPOSITES[condition.sign])
    if condition.word == "not":
        return condition.parts[0]
    return Joined("or" if condition.word == "and" else "and", tuple(map(opposite, condition.parts)))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
