"""The clusters as they were last shown, so that colours stay and each answer's effect is known.

A cluster's *style* picks its colour and shape. Unlike its number, it stays when another cluster goes.
"""

from dataclasses import dataclass, field

import numpy as np

from linklab.arrays import Ints
from linklab.measures.agreement import matching_numbers
from linklab.workspace.clusters import Clusters

MOVEMENTS_KEPT = 20


@dataclass(frozen=True, eq=False)
class Shown:
    row_styles: Ints | None = None
    """−1 for a row whose cluster is not known."""
    group_styles: dict[str, int] = field(default_factory=dict)
    n_answers: int = 0
    inputs: object = None
    """All else that the clusters depended on."""
    movements: tuple[int, ...] = ()
    """For each of the last answers, how many rows changed cluster."""

    @classmethod
    def from_style_rows(cls, rows: list[int | None], n_rows: int) -> "Shown":
        row_styles = np.full(n_rows, -1, dtype=np.int64)
        for style, row in enumerate(rows):
            if row is not None:
                row_styles[row] = style
        return cls(row_styles if rows else None)

    @property
    def style_rows(self) -> list[int | None]:
        """For each style, a row that has it: enough to give the clusters their colours again."""
        if self.row_styles is None:
            return []
        # With one added, the unknown rows make a cluster of their own, which is left out.
        first_rows = Clusters.unnamed(self.row_styles + 1).first_rows[1:].tolist()
        return [row if row < len(self.row_styles) else None for row in first_rows]

    def styles_for(self, clusters: Clusters) -> Ints:
        """A group keeps its own, and any other cluster takes the one that most of its rows had."""
        if self.row_styles is None:
            return np.arange(len(clusters))
        known = self.group_styles
        fixed = {h: known[name] for h, name in enumerate(clusters.names) if name in known}
        return matching_numbers(clusters.labels, self.row_styles, fixed)

    def followed_by(
        self, clusters: Clusters, styles: Ints, n_answers: int, inputs: object
    ) -> "Shown":
        """The movements start anew with other `inputs`, or when answers go or come in bulk."""
        row_styles, movements = styles[clusters.labels], self.movements
        if inputs != self.inputs or not 0 <= n_answers - self.n_answers <= 1:
            movements = ()
        elif n_answers > self.n_answers:
            moved = int(np.count_nonzero(row_styles != self.row_styles))
            movements = (*movements, moved)[-MOVEMENTS_KEPT:]
        named = {name: int(styles[h]) for h, name in enumerate(clusters.names) if name}
        return Shown(row_styles, named, n_answers, inputs, movements)
