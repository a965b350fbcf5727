"""What one fit knows, for the modules that choose questions and check answers."""

import weakref
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.evidence import Evidence
from linklab.auto.inference import Inferred, infer
from linklab.auto.prepared import Prepared


@dataclass(frozen=True)
class Fitted:
    prepared: Prepared
    guidance: Evidence
    k: int | None
    """None stands for "auto"."""
    inferred: Inferred

    def memberships_under(self, X: Floats, rows: Ints, pairs: Ints, same: Bools) -> Features:
        """The memberships of `rows` of the fitted X, had its pairs been these."""
        unconfirmed = np.zeros(len(pairs), dtype=bool)
        guidance = replace(self.guidance, pairs=pairs, same=same, confirmed_pairs=unconfirmed)
        scores = infer(self.prepared, X, guidance, self.k).scores
        return self.prepared.nodes.memberships(scores, self.prepared.rows.take(rows))


class SeenArray:
    """Recognises a read-only array again, without keeping it alive or being saved with it."""

    def __init__(self, X: Floats | None = None) -> None:
        self._array = None if X is None or X.flags.writeable else weakref.ref(X)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return SeenArray, ()

    def holds(self, X: object) -> bool:
        known = self._array() if self._array else None
        return known is not None and known is X and not known.flags.writeable
