"""The next question for a workspace."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints, cluster_means
from linklab.data.maps.projection import drawn_rows
from linklab.guidance.answers import Example, Pair
from linklab.guidance.groups import NONE_OF_THESE
from linklab.workspace.analysis import Analysis
from linklab.workspace.confidence import confidence
from linklab.workspace.fitting.members import in_the_way

GROUPS_OFFERED = 4
MANY_CLUSTERS = 5
# With a lock, this many pairs are fetched, since it may settle the best ones.
PAIRS_TRIED = 50
PAGE_ROWS = 12
PROBE_EVERY = 6
SAMPLE_ROWS = 2000
# From these log odds on, a row is too likely a misfit to be worth asking its group.
LIKELY_MISFIT = -1.5


class Page(NamedTuple):
    cluster: int
    rows: list[int]


@dataclass(frozen=True)
class GroupQuestion:
    row: int
    offers: list[Example]
    """The likeliest groups first, each with its example that is most like the row."""


def first_kind(analysis: Analysis) -> str:
    """Pairs need no names, but with many clusters most would be answered "different"."""
    k = analysis.settings.k
    return "groups" if analysis.guidance.groups or k == "auto" or k >= MANY_CLUSTERS else "pairs"


def next_pair(analysis: Analysis) -> tuple[int, int] | None:
    return next(iter(pairs_to_ask(analysis, 1)), None)


def pairs_to_ask(analysis: Analysis, n: int) -> list[tuple[int, int]]:
    from linklab.auto.ask.pairs import suggest_pairs

    guidance = analysis.guidance
    has_lock = any(group.is_closed for group in guidance.groups)
    found = suggest_pairs(
        *_asker(analysis),
        *guidance.links,
        n=n * PAIRS_TRIED if has_lock else n,
        skipped=guidance.skipped,
        groups=analysis.example_rows,
    )
    open_ones = [
        (a, b)
        for a, b in found
        if not any(
            in_the_way(guidance, analysis.members, Pair(a, b, kind)) for kind in ("must", "cannot")
        )
    ]
    return open_ones[:n]


def next_row(analysis: Analysis) -> GroupQuestion | None:
    found = rows_to_ask(analysis, 1)
    return _question(analysis, found[0]) if found else None


def rows_to_ask(analysis: Analysis, n: int) -> list[int]:
    from linklab.auto.ask.rows import suggest_rows

    guidance, settled = analysis.guidance, _settled(analysis)
    known = analysis.example_rows
    if not guidance.misfits:
        return suggest_rows(*_asker(analysis), known, n, settled)
    # Answers about misfits teach the groups nothing, so only some questions go to where those begin.
    odds = analysis.misfit_odds
    probes = np.argsort(np.abs(odds), kind="stable")
    probes = probes[~np.isin(probes, [*settled, *guidance.group_of])]
    n_probes = (guidance.n_answers + n) // PROBE_EVERY - guidance.n_answers // PROBE_EVERY
    usual = suggest_rows(
        *_asker(analysis), known, n, np.union1d(settled, np.flatnonzero(odds > LIKELY_MISFIT))
    )
    return list(dict.fromkeys([*probes[:n_probes].tolist(), *usual, *probes[:n].tolist()]))[:n]


def page_to_check(
    analysis: Analysis, cluster: int | None = None, n: int = PAGE_ROWS
) -> Page | None:
    """A group's least sure rows. Unless one is given, the group is the one whose page is least sure."""
    doubt, labels = 1 - confidence(analysis), analysis.labels
    is_open = np.ones(len(labels), dtype=bool)
    is_open[_settled(analysis)] = is_open[list(analysis.guidance.group_of)] = False
    named = [h for h, name in enumerate(analysis.clusters.names) if name]
    pages = []
    for h in named if cluster is None else [cluster]:
        rows = np.flatnonzero(is_open & (labels == h))
        if len(rows):
            pages.append(Page(h, rows[np.argsort(-doubt[rows], kind="stable")[:n]].tolist()))
    return max(pages, key=lambda page: doubt[page.rows].sum(), default=None)


def random_row(analysis: Analysis) -> GroupQuestion | None:
    """For a spot check. The order is fixed, so the same state always asks the same."""
    is_open = np.ones(len(analysis.dataset), dtype=bool)
    is_open[_settled(analysis)] = is_open[list(analysis.guidance.group_of)] = False
    order = np.random.default_rng([analysis.settings.seed, 1]).permutation(len(is_open))
    return _question(analysis, int(order[is_open[order].argmax()])) if is_open.any() else None


def clusters_to_show(analysis: Analysis, rows: list[int], offers: list[str]) -> list[int]:
    """Those of the groups on offer, and as many others near the rows as there is room for.

    Beside one row, the others are unnamed ones. Their order does not say which is nearest.
    """
    clusters = analysis.clusters
    offered = [h for name in offers if (h := clusters.label_of(name)) is not None]
    others = [
        h
        for h, name in enumerate(clusters.names)
        if not name or (len(rows) > 1 and name != NONE_OF_THESE)
    ]
    room = GROUPS_OFFERED - len(offered)
    if len(others) > room > 0:
        sample = drawn_rows(len(clusters.labels), SAMPLE_ROWS)
        used, codes = np.unique(clusters.labels[sample], return_inverse=True)
        centres, gaps = cluster_means(analysis.X[sample], codes), np.full(len(clusters), np.inf)
        gaps[used] = ((centres - analysis.X[rows][:, None]) ** 2).sum(axis=2).min(axis=0)
        gaps[clusters.labels[rows]] = -1
        others.sort(key=gaps.__getitem__)
    return offered + sorted(others[:room])


def _settled(analysis: Analysis) -> Ints:
    groups = analysis.guidance.groups
    rows = [
        *analysis.guidance.skipped_rows,
        *(row for group in groups for row in group.placed + group.outsiders),
    ]
    rows += analysis.guidance.misfits
    return np.concatenate([np.array(rows, dtype=np.int64), np.flatnonzero(analysis.members >= 0)])


def _asker(analysis: Analysis) -> tuple[Any, Floats]:
    """A method without memberships lends its clusters and its distances."""
    if analysis.fit.sureness:
        return analysis.fit.model, analysis.X
    clusters = analysis.clusters
    return SimpleNamespace(labels_=clusters.labels, n_clusters=len(clusters)), analysis.space


def _question(analysis: Analysis, row: int) -> GroupQuestion:
    X, clusters = analysis.X, analysis.clusters
    misfit = dict(
        zip(analysis.fit.clusters.names, analysis.fit_costs(np.array([row]))[0], strict=True)
    )
    misfit[clusters.names[clusters.labels[row]]] = -np.inf  # where it is now comes first
    groups = [
        g for g in analysis.guidance.groups if not g.is_closed and g.name in analysis.example_rows
    ]
    groups.sort(key=lambda group: misfit.get(group.name, np.inf))
    offers = []
    for group in groups[:GROUPS_OFFERED]:
        rows = list(group.examples) or analysis.example_rows[group.name]
        offers.append(Example(rows[((X[rows] - X[row]) ** 2).sum(axis=1).argmin()], group.name))
    return GroupQuestion(row, offers)
