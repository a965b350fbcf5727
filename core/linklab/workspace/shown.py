"""The clusters as they were last shown, so that they keep their numbers and each answer's effect is known.

A cluster's *style* counts from 0, and picks its colour, its shape and the number that people see, which is
one more. Unlike its label, it stays when another cluster goes. None of these has the style −1.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from linklab.arrays import Ints
from linklab.caching import cached_property
from linklab.guidance.groups import NONE_OF_THESE
from linklab.measures.agreement import matching_numbers
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.state import State

MOVEMENTS_KEPT = 20


@dataclass(frozen=True, eq=False)
class Shown:
    row_styles: Ints | None = None
    """−1 for a row whose cluster is not known."""
    group_styles: dict[str, int] = field(default_factory=dict)
    state: State | None = None
    inputs: object = None
    """All else that the clusters depended on."""
    movements: tuple[int, ...] = ()
    """For each of the last answers, how many rows changed cluster."""
    closes_gaps: bool = False
    """The next clusters are a new clustering, whose numbers are to run from 1 to k."""

    @classmethod
    def from_style_rows(cls, rows: Sequence[int | None], n_rows: int) -> "Shown":
        row_styles = np.full(n_rows, -1, dtype=np.int64)
        for style, row in enumerate(rows):
            if row is not None:
                row_styles[row] = style
        return cls(row_styles if rows else None)

    @cached_property
    def style_rows(self) -> list[int | None]:
        """For each style, a row that has it: enough to give the clusters their numbers again."""
        if self.row_styles is None:
            return []
        # With one added, the unknown rows make a cluster of their own, which is left out.
        first_rows = Clusters.unnamed(self.row_styles + 1).first_rows[1:].tolist()
        return [row if row < len(self.row_styles) else None for row in first_rows]

    def styles_for(self, clusters: Clusters) -> Ints:
        """A group keeps its own, and any other cluster takes the one that most of its rows had."""
        if (none := clusters.label_of(NONE_OF_THESE)) is not None:
            if len(clusters) == 1:
                return np.array([-1])
            rows = np.flatnonzero(clusters.labels != none)
            others = clusters.in_order(np.delete(np.arange(len(clusters)), none))
            styles = self.on_rows(rows).styles_for(Clusters(others.labels[rows], others.names))
            return np.insert(styles, none, -1)
        if self.row_styles is None:
            return np.arange(len(clusters))
        known = self.group_styles
        fixed = {h: known[name] for h, name in enumerate(clusters.names) if name in known}
        styles = matching_numbers(clusters.labels, self.row_styles, fixed)
        if self.closes_gaps:
            styles[styles >= len(styles)] = np.setdiff1d(np.arange(len(styles)), styles)
        return styles

    def on_rows(self, old_rows: Ints) -> "Shown":
        """For other rows, each given by its earlier position, or −1 if it is new."""
        styles = None if self.row_styles is None else np.append(self.row_styles, -1)[old_rows]
        return replace(self, row_styles=styles, state=None, inputs=None)

    def before_a_new_clustering(self) -> "Shown":
        """As with another k or method. The movements then start anew too."""
        return replace(self, inputs=None, closes_gaps=True)

    def after_merging(self, gone: int, into: int) -> "Shown":
        """The merged cluster is to have the style `into`, even if the other was the larger."""
        assert self.row_styles is not None
        row_styles = np.where(self.row_styles == gone, into, self.row_styles)
        return replace(self, row_styles=row_styles, group_styles={}, state=None, inputs=None)

    def followed_by(
        self, state: State, clusters: Clusters, styles: Ints, inputs: object
    ) -> "Shown":
        """The movements start anew with other `inputs`, or when answers go or come in bulk."""
        row_styles, movements = styles[clusters.labels], self.movements
        n_new = state.guidance.n_answers - (self.state.guidance.n_answers if self.state else 0)
        if inputs != self.inputs or n_new not in (0, 1):
            movements = ()
        elif n_new == 1:
            moved = int(np.count_nonzero(row_styles != self.row_styles))
            movements = (*movements, moved)[-MOVEMENTS_KEPT:]
        named = {name: int(styles[h]) for h, name in enumerate(clusters.names) if name}
        return Shown(row_styles, named, state, inputs, movements)
