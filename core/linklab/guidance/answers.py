"""One thing that a person says about rows: a pair, or an example of a group."""

from typing import NamedTuple

from linklab.arrays import Ints
from linklab.guidance.pairset import Kind


class Pair(NamedTuple):
    a: int
    b: int
    kind: Kind

    @classmethod
    def of(cls, a: int, b: int, kind: Kind) -> "Pair":
        return cls(min(a, b), max(a, b), kind)

    def flipped(self) -> "Pair":
        return Pair(self.a, self.b, "cannot" if self.kind == "must" else "must")


class Example(NamedTuple):
    row: int
    group: str


Answer = Pair | Example


def as_pair_list(must: Ints, cannot: Ints) -> list[Pair]:
    return [Pair.of(a, b, "must") for a, b in must.tolist()] + [
        Pair.of(a, b, "cannot") for a, b in cannot.tolist()
    ]
