"""The rows as the projector draws them. It is the same picture on every screen."""

from collections.abc import Sequence

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.caching import cached_property
from linklab.data.table import as_text
from linklab.guidance.answers import Answer, Example, Pair
from linklab.measures.agreement import renumber_like
from linklab.results.describe.palette import colours_for, symbol_of
from linklab.results.describe.thumbnails import data_url
from linklab.results.describe.views import picture
from linklab.teaching.assignment import Assignment
from linklab.teaching.marking import Marker
from linklab.teaching.projector.audience import Rows, Screen
from linklab.workspace.settings import View

MOST_POINTS = 1500
SIDE = 1000
LONGEST_TEXT = 140
# Smaller pictures are drawn as their pixels, since smoothing would leave only a blur.
COARSE_SIDE = 24


class Stage:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.dataset = assignment, assignment.dataset
        # Not the room's, whose cache other threads use.
        self.marker = Marker(self.dataset, assignment.marking_truth(), assignment.brief)

    @cached_property
    def unguided(self) -> Ints:
        return self.marker.analyse(self.assignment.start).labels

    @cached_property
    def _points(self) -> Ints:
        """From 0 to SIDE along the longer axis."""
        view = self.assignment.view
        if view.kind != "columns":
            view = View("columns" if self.dataset.X.shape[1] == 2 else "pca")
        flat = picture(self.marker.analyse(self.assignment.start), view, None)
        points: Floats = flat.points - flat.points.min(axis=0)
        spans = points.max(axis=0)
        if flat.equal:
            spans[:] = spans.max()
        return np.rint(SIDE * points / np.where(spans > 0, spans, 1)).astype(np.int64)

    @cached_property
    def _drawn(self) -> Ints:
        return np.sort(np.random.default_rng(0).permutation(len(self.dataset))[:MOST_POINTS])

    def plot(self, labels: Ints | None, answers: Sequence[Answer] = ()) -> Screen:
        """Without labels the rows are grey. With them, a cluster has the colour that it had unguided."""
        points, drawn = self._points, self._drawn
        styles = np.full(len(drawn), -1)
        if labels is not None:
            styles = renumber_like(labels, self.unguided)[drawn]
        colours = colours_for(np.unique(styles))
        clusters = [
            {
                "colour": colours[style],
                "symbol": symbol_of(max(style, 0)),
                "points": points[drawn[styles == style]].tolist(),
            }
            for style in np.unique(styles).tolist()
        ]
        pairs = [each for each in answers if isinstance(each, Pair)]
        return {
            "size": points.max(axis=0).tolist(),
            "clusters": clusters,
            "links": [[points[a].tolist(), points[b].tolist(), kind] for a, b, kind in pairs],
            "rings": [points[each.row].tolist() for each in answers if isinstance(each, Example)],
        }

    def pair(self, rows: Rows) -> Screen:
        """As two pictures, as two texts, or else on the plot."""
        dataset = self.dataset
        names = [dataset.row_name(row) for row in rows]
        if dataset.pictures is not None:
            is_coarse = max(dataset.pictures.shape[1:3]) < COARSE_SIDE
            urls = [data_url(dataset.pictures[row], lossless=True) for row in rows]
            pictures = [{"url": url, "coarse": is_coarse} for url in urls]
            return {"names": names, "pictures": pictures}
        if columns := dataset.schema.columns_with("text"):
            texts = as_text(dataset.table.frame[columns[0]].iloc[list(rows)]).fillna("")
            return {"names": names, "texts": [_shortened(text) for text in texts]}
        ends = self._points[list(rows)].tolist()
        return {"names": names, "plot": self.plot(None) | {"ends": ends}}


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"
