"""What she should know about how her answers and settings were followed, and why some were not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Ints, varying_columns
from linklab.data.phrases import text_features
from linklab.errors import Remedy, RowNamer
from linklab.guidance.answers import Answer, Pair, as_pair_list
from linklab.guidance.groups import NONE_OF_THESE
from linklab.guidance.preferences import NEVER_VARY, constant_note
from linklab.guidance.settling import Facts, holds, unmet
from linklab.wording import count, doubt_notes, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.fitting.facts import Proposed, least_size, settle
from linklab.workspace.fitting.members import in_the_way
from linklab.workspace.judging import doubted_answers
from linklab.workspace.settings import MOST_CLUSTERS

MOST_NAMED = 5
ENOUGH = Key[int | None]()


class Note(NamedTuple):
    text: str
    remedy: Remedy | None = None
    """Its options are settings."""
    doubted: Sequence[Answer] = ()
    """The answers that it doubts, if it names them all. She may say that they are right."""


def fit_notes(analysis: Analysis, row_name: RowNamer | None = None) -> list[Note]:
    if analysis.refusal:
        return []
    guidance, clusters = analysis.guidance, analysis.clusters
    row_name, notes = row_name or analysis.dataset.row_name, list[Note]()

    pairs, same = guidance.stacked
    least = least_size(clusters, guidance, analysis.settings, lambda: analysis.X)
    facts = Facts(pairs=pairs, same=same, units=analysis.dataset.units, least=least)
    broken, parted, too_small = unmet(clusters.labels, facts)
    if broken.any() and analysis.method.keeps_pairs and not analysis.failure:
        own = as_pair_list(pairs[broken & same], pairs[broken & ~same])
        notes += _on_pairs(analysis, own, row_name)
    notes += map(Note, _of_the_method(analysis))
    notes += _on_doubts(analysis, row_name)
    notes += map(Note, [*_on_groups(analysis), *_on_blank_rows(analysis)])
    if len(parted):
        notes.append(Note(_on_units(analysis, parted)))
    if len(too_small):
        names = listed([analysis.cluster_names[h] for h in too_small])
        notes.append(Note(f"{names} cannot reach the least size, since {_why_small(analysis)}"))
    return notes


def _of_the_method(analysis: Analysis) -> Iterator[str]:
    """It sees a column that she relies less on as a constant, and so cannot tell the two apart."""
    for note in analysis.fit.notes:
        if not (note.startswith(NEVER_VARY) and analysis.settings.avoided):
            yield note
            continue
        attributes = analysis.dataset.attributes
        constant = np.flatnonzero(~attributes.any(varying_columns(analysis.dataset.X)))
        if len(constant):
            named = [attributes.find(name) for each in analysis.preferences for name in each[:2]]
            yield constant_note(attributes.describe(constant), bool(np.isin(named, constant).any()))


def _on_doubts(analysis: Analysis, row_name: RowNamer) -> list[Note]:
    doubted = doubted_answers(analysis)
    n_pairs = sum(isinstance(each, Pair) for each in doubted)
    texts = doubt_notes(len(doubted) - n_pairs, n_pairs, _named(doubted, row_name))
    return [Note(text, doubted=doubted if len(doubted) <= MOST_NAMED else ()) for text in texts]


def _named(answers: Sequence[Answer], row_name: RowNamer) -> str:
    def name(answer: Answer) -> str:
        if isinstance(answer, Pair):
            return f"({row_name(answer.a)}, {row_name(answer.b)})"
        return f"row {row_name(answer.row)} in “{answer.group}”"

    return listed(answers, name, most=MOST_NAMED)


def _on_blank_rows(analysis: Analysis) -> Iterator[str]:
    dataset = analysis.dataset
    if n_rows := len(dataset.whole) - len(dataset) - len(dataset.schema.left_out_by_her()):
        no_total = ", or with a total of 0" if dataset.schema.compare == "shares" else ""
        rows = count(n_rows, "row")
        yield f"No cluster for {rows} without a value in any column that is in use{no_total}."


def _on_groups(analysis: Analysis) -> Iterator[str]:
    groups, dataset = analysis.guidance.groups, analysis.dataset
    has_themes = any(group.about is not None and not group.is_closed for group in groups)
    sorts_texts = has_themes and len(text_features(dataset)) > 0
    if sorts_texts and dataset.schema.text in (None, "words"):
        yield "Names find texts only by the words that they share. Compare by meaning to find more."
    if empty := [f"“{g.name}”" for g in groups if g.name not in analysis.clusters.names]:
        way_out = "describe it, or " if sorts_texts else ""
        yield f"No row is in {listed(empty)} yet. To fill a group, {way_out}put a row in it."


def _on_pairs(analysis: Analysis, broken: list[Pair], row_name: RowNamer) -> Iterator[Note]:
    guidance, by_cause = analysis.guidance, dict[str, list[Pair]]()
    crowded = []
    for pair in broken:
        if group := in_the_way(guidance, analysis.members, pair):
            cause = f"against the {'condition of' if group.where else 'lock on'} “{group.name}”"
            by_cause.setdefault(cause, []).append(pair)
        else:
            crowded.append(pair)

    def cannot_hold(pairs: list[Pair], cause: str) -> str:
        return f"{count(len(pairs), 'pair')}, {_named(pairs, row_name)}, cannot hold {cause}."

    if crowded:
        cause, remedy = _why_crowded(analysis, crowded)
        yield Note(cannot_hold(crowded, cause), remedy)
    for cause, pairs in by_cause.items():
        yield Note(cannot_hold(pairs, cause))


def _why_crowded(analysis: Analysis, broken: list[Pair]) -> tuple[str, Remedy | None]:
    if analysis.guidance.is_complete:
        return "in your groups alone. Add a group, or allow other clusters", None
    n_closed = len(np.unique(analysis.members[analysis.members >= 0]))
    clusters = count(analysis.clusters.n_real - n_closed, "cluster")
    cause = f"in the {clusters} that can take other rows" if n_closed else f"with {clusters}"
    # The search for a number can take as long as a fit, and a note is written at every drawing.
    k = analysis.cache.recall(ENOUGH, analysis.key, lambda: _enough_clusters(analysis, broken))
    if k is None:
        return f"{cause}, and asking for more would not help", None
    return f"{cause}. Your pairs need {k}", Remedy(f"Use {k} clusters", {"k": k})


def _enough_clusters(analysis: Analysis, broken: list[Pair]) -> int | None:
    """The least k for these pairs: settling opens no more clusters than it must, if it may open any."""
    guidance, clusters, settings = analysis.guidance, analysis.clusters, analysis.settings
    proposed = Proposed(clusters, lambda: analysis.X, np.ones(len(guidance.pairs), dtype=bool))
    unbound = replace(settings, k="auto", min_size=None)
    roomy = settle(proposed, guidance, unbound, analysis.members, analysis.dataset.units)
    n_opened = roomy.names.count(None) - clusters.names.count(None)
    if not n_opened or settings.k == "auto":
        return None
    k = max(settings.k, clusters.n_real) + n_opened
    ends, same = np.array([p[:2] for p in broken]), np.array([p.kind == "must" for p in broken])
    return k if holds(roomy.labels, ends, same).any() and k <= MOST_CLUSTERS else None


def _on_units(analysis: Analysis, parted: Ints) -> str:
    assert analysis.dataset.units is not None
    rows = np.flatnonzero(np.isin(analysis.dataset.units, parted))
    closed = set(analysis.members[rows].tolist())
    causes = [
        f"“{group.name}”"
        for index, group in enumerate(analysis.guidance.groups)
        if index in closed or np.isin(group.outsiders, rows).any()
    ]
    sets = f"{count(len(parted), 'set')} of rows that a column keeps together"
    if not causes:
        return (
            f"These clusters were saved with {sets} parted. The next answer or setting joins them."
        )
    return f"{sets} cannot stay together, since only some of their rows may be in {listed(causes)}."


def _why_small(analysis: Analysis) -> str:
    clusters, guidance = analysis.clusters, analysis.guidance
    is_unnamed = np.array([name is None for name in clusters.names])
    n_rows, n_clusters = int(is_unnamed[clusters.labels].sum()), int(is_unnamed.sum())
    way_out = "Lower it, or ask for fewer clusters."
    if n_rows < n_clusters * analysis.settings.least_rows(len(clusters.labels)):
        takers = (
            ["your groups"]
            if any(name not in (None, NONE_OF_THESE) for name in clusters.names)
            else []
        )
        takers += [f"“{NONE_OF_THESE}”"] if NONE_OF_THESE in clusters.names else []
        left = f"{count(n_rows, 'row')} for {count(n_clusters, 'unnamed cluster')}"
        return f"there are {left}{f' beside {listed(takers)}' if takers else ''}. {way_out}"
    causes = []
    if analysis.dataset.units is not None:
        causes.append("the rows that a column keeps together can only move as whole sets")
    if is_unnamed[clusters.labels[guidance.all_rows]].any():
        causes.append("the rows of your answers do not move for it")
    return f"{' and '.join(causes) or 'these are the clusters as they were saved'}. {way_out}"
