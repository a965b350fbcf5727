"""What the method would like the clusters to be, before the facts are settled."""

from dataclasses import replace

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.guidance.answers import Answer, Example
from linklab.guidance.settling import holds
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.fitting.clusters import Clusters, best_matches
from linklab.workspace.fitting.facts import Proposed
from linklab.workspace.fitting.fits import Fits
from linklab.workspace.fitting.methods import Fit


def by_base(fits: Fits, clusters: Clusters) -> Proposed:
    """The clusters that she left. A row that has come since joins its nearest."""
    if (is_new := clusters.labels < 0).any():
        is_real = ~is_new & (np.array(clusters.numbers)[clusters.labels] > 0)
        clusters = clusters.filled(is_new, is_real if is_real.any() else ~is_new, fits.X)
    return Proposed(clusters, lambda: fits.X, holds(clusters.labels, *fits.guidance.stacked))


def without_a_fit(fits: Fits) -> Proposed:
    """One cluster, so that at least her groups have their own rows."""
    nowhere = np.zeros((len(fits.dataset), 1))
    return Proposed(
        fits.baseline.clusters, lambda: nowhere, np.zeros(len(fits.guidance.pairs), bool)
    )


def by_automatic(fits: Fits) -> Proposed:
    """It takes the accepted clusters as evidence, so its own labels stand."""
    fit, kept = fits.fit, np.ones(len(fits.guidance.pairs), dtype=bool)

    def costs_of(rows: Ints) -> Floats:
        return np.asarray(-np.log(fit.model.memberships(rows) + 1e-20))

    return Proposed(fit.clusters, lambda: fits.X, kept, costs_of=costs_of)


def by_a_paper(fits: Fits) -> Proposed:
    """Its methods cannot start from given clusters. So one is fitted with all the answers, and without
    those that dispute the start. The rows on which the two fits differ move, and no others.
    """
    clusters, guidance, pairs = fits.fit.clusters, fits.guidance, fits.guidance.stacked
    has_fitted = isinstance(fits.guided, Fit)
    kept = holds(clusters.labels, *pairs) | (fits.method.keeps_pairs and has_fitted)
    if (start := fits.start) is None:
        return Proposed(clusters, lambda: fits.space, kept)

    labels, base = start.labels, fits.state.base
    broken = {p for p in guidance.pairs if (labels[p.a] == labels[p.b]) != (p.kind == "must")}
    against = [row for row, name in guidance.group_of.items() if name != start.names[labels[row]]]
    disputing: list[Answer] = [
        *broken.difference(base.overruled if base else ()),
        *(Example(row, guidance.group_of[row]) for row in against),
    ]
    agreeing = guidance.with_answers(remove=disputing)
    groups = {n: [r for r in rows if r not in against] for n, rows in fits.fitted_groups.items()}
    groups = {name: rows for name, rows in groups.items() if rows}
    if not has_fitted or (agreeing.pairs, groups) == (guidance.pairs, fits.fitted_groups):
        return Proposed(start, lambda: fits.space, holds(labels, *pairs))
    earlier = fits
    if fits.settings.k == "auto" and len(start) != len(clusters):  # the answers changed k
        state = replace(fits.state, settings=replace(fits.settings, k=len(start)))
        earlier = Fits(fits.dataset, state, fits.cache, Purpose.TRIAL)
    before = earlier.outcome(agreeing, groups, "agreeing")
    before_fit = earlier.named(before if isinstance(before, Fit) else earlier.baseline)
    first = _labelled_like(before_fit.clusters, start)
    second = _labelled_like(clusters, first)
    labels = np.where(first.labels == second.labels, labels, second.labels)
    return Proposed(
        Clusters(labels, second.names), lambda: fits.space, kept | holds(labels, *pairs)
    )


def _labelled_like(own: Clusters, other: Clusters) -> Clusters:
    """A group by its name, and any other cluster by the unnamed one that it shares most rows with."""
    other = other.with_names(filter(None, own.names))
    is_free = np.outer([not name for name in own.names], [not name for name in other.names])
    labels = best_matches((own.overlaps(other) + 1) * is_free)
    labels |= {h: other.names.index(name) for h, name in enumerate(own.names) if name}
    further = iter(range(len(other), len(other) + len(own)))
    renamed = [labels[h] if h in labels else next(further) for h in range(len(own))]
    return Clusters.padded(np.array(renamed)[own.labels], other.names)
