"""A few conditions that describe a cluster, and how well they do."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.data.cells.words import words_of
from linklab.data.maps.projection import drawn_rows
from linklab.results.describe.profiles import Profiles
from linklab.results.describe.summaries import DescribedColumn, real_ones
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

MOST_CONDITIONS = 3
CUTS = 24
WORDS_IN_A_RULE = 3
SEARCHED_ROWS = 5000
SEARCHED_COLUMNS = 15
# A further condition must raise the F1 score by this much.
LEAST_GAIN = 0.02


class Condition(NamedTuple):
    words: str
    holds: Callable[[Ints], Bools]
    """For some rows. A gap meets no condition."""


class ShortRule(NamedTuple):
    words: str
    n_found: int
    """Of the cluster's rows."""
    n_others: int


SHORT_RULES = Key[list[ShortRule | None]]()


def short_rules(analysis: Analysis, found: Profiles) -> list[ShortRule | None]:
    """None for a cluster that is a condition, or that nothing readable describes."""

    def compute() -> list[ShortRule | None]:
        labels = analysis.labels
        sample = drawn_rows(len(labels), SEARCHED_ROWS)
        columns = found.columns[:SEARCHED_COLUMNS]
        plain = [each for column in columns for each in _conditions(column, sample)]
        holds = [each.holds(sample) for each in plain]
        mentions = _mentions(analysis, found)
        rules: list[ShortRule | None] = []
        for h, profile in enumerate(found.clusters):
            group = analysis.guidance.group(analysis.clusters.names[h] or "")
            if group and group.where:  # a second rule would only contradict its own
                rules.append(None)
                continue
            own = [
                mentions(profile.keywords[: n + 1])
                for n in range(len(profile.keywords[:WORDS_IN_A_RULE]))
            ]
            table = np.array(holds + [each.holds(sample) for each in own]).reshape(-1, len(sample))
            chosen = [(plain + own)[index] for index in _greedy(table, labels[sample] == h)]
            rules.append(_measured(chosen, labels == h))
        return rules

    return analysis.cache.recall(SHORT_RULES, analysis.key, compute)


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


def _measured(conditions: list[Condition], is_member: Bools) -> ShortRule | None:
    if not conditions:
        return None
    covered = np.all([each.holds(np.arange(len(is_member))) for each in conditions], axis=0)
    words = " and ".join(each.words for each in conditions)
    return ShortRule(words, int((covered & is_member).sum()), int((covered & ~is_member).sum()))


def _conditions(column: DescribedColumn, sample: Ints) -> Iterator[Condition]:
    values, name = column.values, column.name

    def condition(words: str, test: Callable[[Floats, float], Bools], value: float) -> Condition:
        return Condition(words, lambda rows: test(values[rows], value) & ~np.isnan(values[rows]))

    if column.is_category:
        for level, title in enumerate(column.levels):
            yield condition(f"{name} is “{title}”", np.equal, level)
        for level, title in enumerate(column.levels):
            yield condition(f"{name} is not “{title}”", np.not_equal, level)
    elif len(real := real_ones(values[sample])):
        cuts = np.quantile(real, np.linspace(0.01, 0.99, CUTS), method="nearest")
        above, below = ("from", "before") if column.unit.kind == "date" else ("at least", "under")
        # The very number that is written, so that a colleague's filter finds the same rows.
        for cut in dict.fromkeys(map(column.unit.rounded, cuts)):
            if cut == 1 and real.min() == 0 and not (real % 1).any() and not column.unit.steps:
                yield condition(f"has {name}", np.greater_equal, cut)
                yield condition(f"has no {name}", np.less, cut)
                continue
            yield condition(f"{name} {above} {column.unit(cut)}", np.greater_equal, cut)
            yield condition(f"{name} {below} {column.unit(cut)}", np.less, cut)


def _mentions(analysis: Analysis, found: Profiles) -> Callable[[list[str]], Condition]:
    dataset = analysis.dataset
    wanted = {word for profile in found.clusters for word in profile.keywords[:WORDS_IN_A_RULE]}
    has_word = {word: np.zeros(len(dataset), dtype=bool) for word in wanted}
    for column in dataset.schema.columns_with("text"):
        for row, text in enumerate(dataset.table.text(column).tolist()):
            for word in wanted.intersection(words_of(text)):
                has_word[word][row] = True

    def mentions(words: list[str]) -> Condition:
        has_any = np.any([has_word[word] for word in words], axis=0)
        return Condition(f"mentions {' or '.join(f'“{w}”' for w in words)}", has_any.__getitem__)

    return mentions
