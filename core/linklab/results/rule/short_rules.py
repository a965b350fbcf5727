"""A few conditions that describe a cluster, and how well they do."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats
from linklab.data.columns import Column, Columns, columns_of
from linklab.data.conditions.meeting import meeting_in
from linklab.data.conditions.parsing import Comparison, Condition, comparisons
from linklab.data.conditions.writing import joined
from linklab.data.maps.projection import drawn_rows
from linklab.results.describe.profiles import Profiles
from linklab.results.rule.growing import cut_between, features_of
from linklab.results.rule.showing import phrase
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.fitting.members import columns_in

MOST_CONDITIONS = 3
CUTS = 24
WORDS_IN_A_RULE = 3
SEARCHED_ROWS = 5000
SEARCHED_COLUMNS = 15
# A further condition must raise the F1 score by this much.
LEAST_GAIN = 0.02


class ShortRule(NamedTuple):
    words: str
    n_found: int
    """Of the cluster's rows."""
    n_others: int


SHORT_RULES = Key[list[ShortRule | None]]()


def short_rules(analysis: Analysis, found: Profiles) -> list[ShortRule | None]:
    """None for a cluster that is a condition, or that nothing readable describes."""

    return analysis.cache.recall(SHORT_RULES, analysis.key, lambda: list(_rules(analysis, found)))


def _rules(analysis: Analysis, found: Profiles) -> Iterator[ShortRule | None]:
    dataset, labels = analysis.dataset, analysis.labels
    rows = drawn_rows(len(labels), SEARCHED_ROWS)
    sample = columns_of(dataset.table.take(rows), dataset.encoding)
    # A condition tests a cell as it is written, which says little of a share or a shape.
    plain_columns = [each for each in found.columns if not each.is_compared]
    names = dict.fromkeys(dataset.column_groups[each.features[0]] for each in plain_columns)
    plain = [test for name in list(names)[:SEARCHED_COLUMNS] for test in _tests(sample, name)]
    holds = [meeting_in(test, sample) for test in plain]
    for h, profile in enumerate(found.clusters):
        group = analysis.guidance.group(analysis.clusters.names[h] or "")
        if group and group.where:  # a second rule would only contradict its own
            yield None
            continue
        words = profile.keywords[:WORDS_IN_A_RULE]
        own = [_mentions(analysis, words[: n + 1]) for n in range(len(words))]
        table = np.array(holds + [meeting_in(each, sample) for each in own]).reshape(-1, len(rows))
        chosen = [[*plain, *own][index] for index in _greedy(table, labels[rows] == h)]
        yield _measured(analysis, chosen, labels == h) if chosen else None


def _greedy(holds: Bools, is_member: Bools) -> list[int]:
    """The conditions, as rows of `holds`, that together have the best F1 score."""

    def f1(covered: Bools) -> Floats:
        return np.asarray(
            2
            * covered[..., is_member].sum(axis=-1)
            / (covered.sum(axis=-1) + is_member.sum() + 1e-9)
        )

    chosen: list[int] = []
    covered = np.ones(len(is_member), dtype=bool)
    while len(holds) and len(chosen) < MOST_CONDITIONS:
        scores = f1(holds & covered)
        if scores.max() < f1(covered) + LEAST_GAIN:
            break
        chosen.append(int(scores.argmax()))
        covered &= holds[chosen[-1]]
    return chosen


def _measured(analysis: Analysis, conditions: list[Condition], is_member: Bools) -> ShortRule:
    columns = columns_in(analysis.dataset, analysis.cache)
    covered = meeting_in(joined("and", *conditions), columns)[analysis.dataset.positions]
    words = " and ".join(_in_words(each, columns) for each in conditions)
    return ShortRule(words, int((covered & is_member).sum()), int((covered & ~is_member).sum()))


def _tests(sample: Columns, name: str) -> Iterator[Comparison]:
    column = sample(name)
    for _, values, test in features_of(column, sample, np.arange(len(column.table))):
        if test is None:
            yield from _cuts(column, values[~np.isnan(values)])
        elif test.sign == "is":
            yield from (test, test._replace(sign="is not"))


def _cuts(column: Column, values: Floats) -> Iterator[Comparison]:
    """Each at a round value in the stretch between two quantiles."""
    if not len(values):
        return
    edges = np.unique(np.quantile(values, np.linspace(0, 1, CUTS + 1), method="nearest"))
    for low, high in pairwise(edges):
        value = cut_between(column, low, high)
        yield from (Comparison(column.name, sign, value) for sign in (">=", "<"))


def _mentions(analysis: Analysis, words: list[str]) -> Condition:
    texts = analysis.dataset.schema.columns_with("text")
    return joined("or", *(Comparison(name, "contains", word) for word in words for name in texts))


def _in_words(condition: Condition, columns: Columns) -> str:
    if isinstance(condition, Comparison) and condition.sign != "contains":
        return phrase(condition, columns)
    words = dict.fromkeys(f"“{each.value}”" for each in comparisons(condition))
    return f"mentions {' or '.join(words)}"
