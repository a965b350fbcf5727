"""Pairs that cannot all hold, and the ways out."""

from dataclasses import dataclass

import pandas as pd

from linklab.errors import ContradictionError, InputError
from linklab.pairs.pair import Pair
from linklab.pairs.pairset import PairSet
from linklab.wording import listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.cache import Purpose
from linklab.workspace.guidance import Guidance


@dataclass(frozen=True)
class Conflict:
    """Pairs that were not added, and why."""

    wanted: tuple[Pair, ...]
    dropping: tuple[Pair, ...]
    """Existing pairs that are to go when the wanted ones come in."""
    chain: tuple[Pair, ...]
    """The shortest contradiction, made of wanted and existing pairs."""


class ImportConflictError(InputError):
    def __init__(self, problem: str, pairs: list[Pair], drop: list[Pair]) -> None:
        super().__init__(problem)
        self.pairs, self.drop = pairs, drop


def check_import(analysis: Analysis, guidance: Guidance, imported: list[Pair]) -> None:
    """Refuse `guidance` if it contradicts itself, and say which pairs would have to go."""
    try:
        PairSet(len(analysis.dataset), *guidance.links)
    except ContradictionError as error:
        drop = pairs_to_drop(analysis.variant(Purpose.TRIAL, guidance))
        name = analysis.dataset.row_name
        written = listed(drop, lambda pair: f"({name(pair.a)}, {name(pair.b)}, {pair.kind})")
        problem = f"{error.describe(name)} Dropping {written} would settle every contradiction."
        raise ImportConflictError(problem, imported, drop) from None


def pairs_to_drop(analysis: Analysis) -> list[Pair]:
    table = checked_pairs(analysis)
    return [Pair(*row[:3]) for row in table[table["drop"]].itertuples(index=False)]


def checked_pairs(analysis: Analysis) -> pd.DataFrame:
    """`check_pairs`, with AutoCluster as the judge whatever the method."""
    from linklab.auto.checking import check_pairs

    judge = analysis.variant(Purpose.TRIAL, method="auto").baseline.model
    return check_pairs(judge, analysis.X, *analysis.guidance.links)
