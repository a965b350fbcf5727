"""What goes to the browser. Its other end is assets/web/channel.js."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

# A value that is expensive to send: what it depends on, and how to make it.
LargePart = tuple[object, Callable[[], Any]]


class StandIn(NamedTuple):
    """What a large part gives in place of a value that could not be made."""

    value: Any


class Update(NamedTuple):
    state: Mapping[str, Any]
    """The small values, which are sent each time."""
    parts: Mapping[str, LargePart]

    def as_json(self, cached: Mapping[str, str]) -> dict[str, Any]:
        """A part's value is left out if the browser has `cached` it under the same tag."""
        parts: dict[str, dict[str, Any]] = {}
        for name, (inputs, make) in self.parts.items():
            parts[name] = {"tag": tag_of(inputs)}
            if cached.get(name) != parts[name]["tag"]:
                parts[name]["value"] = value = make()
                if isinstance(
                    value, StandIn
                ):  # under another tag, so that the next update tries again
                    parts[name] = {"tag": tag_of((inputs, "stand-in")), "value": value.value}
        return {**self.state, "parts": parts}


def tag_of(inputs: object) -> str:
    return hashlib.blake2b(repr(inputs).encode(), digest_size=6).hexdigest()
