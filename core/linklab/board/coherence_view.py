"""A grid of must-links against cannot-links, with the figure of each combination.

Its other end is assets/web/coherence.js.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from linklab.arrays import Ints
from linklab.measures.shadows import Shadows, cast_shadows
from linklab.workspace.scores import Scores

# Of each kind. More cells would be too small to point at.
MOST_LINKS = 16

Link = tuple[int, int]


def coherence_view(scores: Scores, around: Sequence[object]) -> dict[str, Any]:
    """`around` is the pair that is selected in the list, or empty. The grid always has it."""
    report, dataset = scores.report, scores.analysis.dataset
    if not len(report.must_link) or not len(report.cannot_link):
        return {"around": around, "grid": None}
    selected = tuple(around[:2])
    clashes = [(clash.must_link, clash.cannot_link) for clash in report.clashes]
    clashes.sort(key=lambda links: selected not in links)
    must = _chosen(report.must_link, selected, [link for link, _ in clashes])
    cannot = _chosen(report.cannot_link, selected, [link for _, link in clashes])
    on_cannot, on_must = cast_shadows(scores.space, must, cannot)
    unit = max(on_cannot.length.max(), on_must.length.max()) or 1.0
    return {
        "around": around,
        "grid": {
            "must": _links(must, on_must, unit),
            "cannot": _links(cannot, on_cannot, unit),
            "totals": [len(report.must_link), len(report.cannot_link)],
            "names": {row: dataset.row_name(row) for row in np.union1d(must, cannot).tolist()},
        },
    }


def _chosen(links: Ints, selected: tuple[object, ...], clashing: list[Link]) -> Ints:
    """All that fit. Otherwise half are those that clash most, and the others an even spread."""
    if len(links) <= MOST_LINKS:
        return links
    places = {(a, b): place for place, (a, b) in enumerate(links.tolist())}
    first = [places[link] for link in dict.fromkeys([selected, *clashing]) if link in places]
    first = first[: MOST_LINKS // 2]
    others = np.delete(np.arange(len(links)), first)
    spread = np.linspace(0, len(others) - 1, MOST_LINKS - len(first)).round().astype(int)
    return links[sorted(chain(first, others[spread]))]


def _links(links: Ints, shadows: Shadows, unit: float) -> list[dict[str, Any]]:
    """Each with the shadows that fall on it. The shares are not rounded, as only 0 is coherent."""
    return [
        {
            "rows": rows,
            "length": float(shadows.length[b] / unit),
            "others": (shadows.ends[:, b] / unit).round(7).tolist(),
            "covered": shadows.covered[:, b].tolist(),
        }
        for b, rows in enumerate(links.tolist())
    ]
