"""Other ways to group the rows: coarser, finer, or led by other columns."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.data.maps.projection import drawn_rows
from linklab.guidance.settling import holds
from linklab.measures.agreement import agreement
from linklab.results.advise.resampling import overall_stabilities
from linklab.results.advise.weighting import dependence
from linklab.results.describe.findings import followed_column, other_comparison
from linklab.results.describe.keywords import keywords
from linklab.results.describe.profiles import telling_columns
from linklab.runtime.progress import Progress
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.configuring import relying_less
from linklab.workspace.fitting.cache import Key, Purpose
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.moves import Moves

OTHERS = 3
# Two clusterings that agree by this ARI are one offer.
ALIKE = 0.8
# Each offer is the best of one of these ranges of k.
RANGES = range(2, 4), range(4, 7), range(7, 13), range(13, 31)
LEAST_STEP = 1.3
NAMED = 3
MOVES_LISTED = 3


class Offer(NamedTuple):
    title: str
    settings: dict[str, Any]
    """Those that change."""
    clusters: Clusters

    @property
    def row_styles(self) -> Ints:
        return np.asarray(np.array(self.clusters.numbers)[self.clusters.labels] - 1)


OFFERS = Key[list[Offer]]()


def inputs_of(analysis: Analysis) -> tuple[object, ...]:
    """All that the offers depend on."""
    return analysis.features_key, analysis.state.cluster_inputs


def offers(analysis: Analysis, progress: Progress = lambda share: None) -> list[Offer]:
    """The clusters on show, and up to three that really differ. All follow her answers."""

    def compute() -> list[Offer]:
        now = f"Now: {count(len(analysis.clusters), 'cluster')}"
        found = [Offer(now, {}, analysis.clusters)]
        rows = drawn_rows(len(analysis.dataset))
        for title, settings in _candidates(analysis):
            progress(len(found) / (OTHERS + 1))
            other = analysis.variant(Purpose.TRIAL, **settings)
            if other.failure or len(other.clusters) < 2 or _breaks_more(other, analysis):
                continue
            if all(
                agreement(each.clusters.labels[rows], other.labels[rows]).ari < ALIKE
                for each in found
            ):
                found.append(Offer(title, settings, other.clusters))
            if len(found) > OTHERS:
                break
        return [found[0], *sorted(found[1:], key=lambda each: len(each.clusters))]

    return analysis.cache.recall(OFFERS, (inputs_of(analysis), analysis.key), compute)


def described_offers(analysis: Analysis, progress: Progress) -> list[tuple[Offer, str]]:
    """Each with what parts it."""
    return [(each, _parted_by(analysis, each)) for each in offers(analysis, progress)]


def moves_in_words(analysis: Analysis, offer: Offer) -> tuple[str, list[str]]:
    """How many rows it would move, and the largest moves."""
    if not (moves := Moves.between(analysis, offer.clusters, unnamed=True)):
        return "Moves no row", []
    share = moves.n_rows / len(analysis.labels)
    words = f"Moves {count(moves.n_rows, 'row')}"
    return f"{words} ({share:.0%})" if share >= 0.01 else words, moves.largest(MOVES_LISTED)


def stabilities_of(analysis: Analysis, found: list[Offer], progress: Progress) -> list[float]:
    """This takes several times as long as finding them."""
    return overall_stabilities(
        [analysis, *(analysis.variant(Purpose.TRIAL, **each.settings) for each in found[1:])],
        progress,
    )


def _breaks_more(other: Analysis, now: Analysis) -> bool:
    """Fewer clusters may be too few for her pairs. Some of the papers' methods break pairs anyway."""
    pairs = now.guidance.stacked
    is_worse = holds(other.labels, *pairs).sum() < holds(now.labels, *pairs).sum()
    return bool(now.method.keeps_pairs and is_worse)


def _candidates(analysis: Analysis) -> Iterator[tuple[str, dict[str, Any]]]:
    """The two best ranges of k, then other columns, and then the other ranges."""
    from linklab.auto.automatic import fitted_of

    now, n_rows = len(analysis.clusters), len(analysis.dataset)
    judge = analysis.variant(Purpose.JUDGE, method="auto", k="auto")
    merits = fitted_of(judge.baseline.model).prepared.counts.merits
    most = n_rows // analysis.settings.least_rows(n_rows)
    possible = [k for k in merits if len(analysis.guidance.groups) <= k <= most]
    possible = [k for k in possible if max(k / now, now / k) >= LEAST_STEP]
    by_range = ([k for k in possible if k in each] for each in RANGES)
    counts = [max(each, key=merits.__getitem__) for each in by_range if each]
    counts.sort(key=merits.__getitem__, reverse=True)
    resized = [
        (
            f"{'Coarser' if k < now else 'Finer'}: {count(k, 'cluster')}",
            {"k": k},
        )
        for k in counts
    ]
    if way := other_comparison(analysis):
        yield f"By {way}", {"compare": way}
    yield from resized[:2]
    if leaders := _leading_columns(analysis):
        title = f"Not led by “{leaders[0]}”" if len(leaders) == 1 else "Led by other columns"
        yield title, relying_less(analysis, leaders, trace=None)
    yield from resized[2:]


def _leading_columns(analysis: Analysis) -> list[str]:
    """The one that the clusters follow, or those that they explain best: at most half of the columns."""
    dataset, avoided = analysis.dataset, dict(analysis.settings.avoided)
    is_used = ~np.isin(dataset.attributes.names, list(avoided))
    if is_used.sum() < 2 or dataset.pictures is not None:
        return []
    if followed := followed_column(analysis):
        return [followed]
    shares = (
        dependence(analysis, analysis.labels)
        * is_used
        * dataset.attributes.any(dataset.is_readable)
    )
    best = np.argsort(-shares, kind="stable")[: is_used.sum() // 2]
    return [dataset.attributes.names[j] for j in best if shares[j] > shares.max() / 2]


def _parted_by(analysis: Analysis, offer: Offer) -> str:
    """In a few words. Empty for pictures."""
    labels, avoided = (
        offer.clusters.labels,
        dict(offer.settings.get("avoided", analysis.settings.avoided)),
    )
    if words := [each[0] for each in keywords(analysis, labels) if each]:
        return listed(list(dict.fromkeys(words)), lambda word: f"“{word}”", most=2 * NAMED)
    names = [each.name for each in telling_columns(analysis.dataset, labels)]
    return listed([name for name in names if name not in avoided][:NAMED])
