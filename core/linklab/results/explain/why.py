"""One row's cluster, its runner-up, and the reasons."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.data.maps.projection import drawn_rows
from linklab.results.explain.columns import Reason, reasons
from linklab.results.explain.likeness import nearest, telling_words
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.confidence import chances, confidence
from linklab.workspace.placing import PLACERS, placers

# What is usual in a cluster is read from a sample of at most this many rows, and this many cells.
SAMPLE_ROWS = 1001
SAMPLE_CELLS = 100_000
SEARCHED_ROWS = 2000
NEIGHBOURS = 3
ANSWERS = 2
PLACED = {
    "example": "You gave it as an example of this group.",
    "hand": "You put it there by hand.",
    "lock": "You locked this group with the row in it.",
}

Name = Callable[[int], str]


@dataclass(frozen=True, repr=False)
class Why:
    """Why a row is in its cluster. `str()` of it is a few sentences.

    Attributes
    ----------
    cluster, runner_up : int
        Their numbers. `runner_up` is None if no other cluster could take the row.
    confidence : float
        As in the table.
    placed_by : "model", "example", "hand", "lock", "condition" or "pair"
    words, runner_up_words : list of str
        Those of its text that speak for each.
    neighbours, runner_up_neighbours : list
        For pictures and embeddings, the nearest rows of each.
    like_answers : list
        The nearest rows among the examples and the pairs.
    """

    cluster: int
    runner_up: int | None
    confidence: float
    placed_by: str
    names: list[str]
    """Of the cluster and the runner-up."""
    heading: str
    causes: list[str]
    """Sentences on what she said that bears on it."""
    like_answers: list[Any]
    on_answers: str
    deciding: list[Reason] = field(default_factory=list)
    odd: list[Reason] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    runner_up_words: list[str] = field(default_factory=list)
    neighbours: list[Any] = field(default_factory=list)
    runner_up_neighbours: list[Any] = field(default_factory=list)
    on_neighbours: str = ""

    @property
    def columns(self) -> pd.DataFrame:
        """The most telling first: its `value`, what is `usual` in both clusters, and the `weight`."""
        return pd.DataFrame(
            [[*each.values, each.weight] for each in self.deciding],
            pd.Index([each.column for each in self.deciding], name="column"),
            ["value", "usual", "usual in runner-up", "weight"],
        )

    def __str__(self) -> str:
        def on(each: Reason) -> str:
            own, here, there = each.cells
            return f"{each.column} is {own} (usually {here} in this cluster, and {there} in that)"

        lines = [self.heading, *self.causes]
        if self.deciding:
            lines.append(f"For {self.names[0]}: {'; '.join(map(on, self.deciding))}.")
        if self.odd:
            lines.append(f"More like {self.names[1]}: {'; '.join(map(on, self.odd))}.")
        for name, words in zip(self.names, [self.words, self.runner_up_words], strict=False):
            lines += [f"Words for {name}: {', '.join(words)}."] if words else []
        return "\n".join(filter(None, [*lines, self.on_neighbours, self.on_answers]))

    __repr__ = __str__


def explain(analysis: Analysis, row: int, name: Name) -> Why:
    """Its rows are positions. `name` gives what the sentences call them."""
    label, rows = int(analysis.labels[row]), np.array([row])
    by_values = chances(analysis).of_points(analysis.X[rows])[0]
    other = _runner_up(analysis, row, by_values)
    labels = [label] if other is None else [label, other]
    names = [analysis.cluster_names[h] for h in labels]
    sure, placed_by = float(confidence(analysis, rows)[0]), PLACERS[placers(analysis)[row]]
    how_sure = f", with a confidence of {sure:.0%}" if placed_by in ("model", "pair") else ""
    heading = f"Row {name(row)} is in {names[0]}{how_sure}."
    causes = list(_causes(analysis, row, placed_by, name))
    details: dict[str, Any] = {}
    if other is not None:
        heading += f" The runner-up is {names[1]}."
        if analysis.styles[label] >= 0:
            details = _between(analysis, row, (label, other), name)
            if by_values[other] > by_values[label]:
                causes.append(f"By its values alone, it would be in {names[1]}.")
    answered = np.array(sorted(analysis.guidance.answered_rows), dtype=np.int64)
    like = nearest(analysis, row, answered[drawn_rows(len(answered), SEARCHED_ROWS)], ANSWERS)
    said = listed([_as_answer(analysis, each, name) for each in like])
    return Why(
        int(analysis.numbers[label]),
        None if other is None else int(analysis.numbers[other]),
        round(sure, 3),
        placed_by,
        names,
        heading,
        causes,
        like,
        f"Of the rows that you answered about, it is most like {said}." if like else "",
        **details,
    )


def _runner_up(analysis: Analysis, row: int, by_values: Floats) -> int | None:
    """The likeliest other cluster that takes rows by likeness."""
    label, sources = analysis.labels[row], chances(analysis).sources
    is_open = np.arange(len(sources)) != label
    if analysis.styles[label] >= 0:  # None of these is no cluster of the model's
        is_open &= sources != sources[label]
    for h, group in enumerate(analysis.guidance.group(n or "") for n in analysis.clusters.names):
        if group and (group.is_closed or group.holds_only_its_rows or row in group.outsiders):
            is_open[h] = False
    is_open &= analysis.styles >= 0
    if not is_open.any():
        return None
    # Far from every border the chances of all the others are alike, so the nearest of them counts.
    level = np.flatnonzero(is_open & (by_values >= 0.99 * by_values[is_open].max()))
    some = drawn_rows(len(analysis.labels), SEARCHED_ROWS)
    if len(level) == 1 or not len(among := some[np.isin(analysis.labels[some], level)]):
        return int(level[0])
    return int(analysis.labels[nearest(analysis, row, among, 1)[0]])


def _between(analysis: Analysis, row: int, labels: tuple[int, int], name: Name) -> dict[str, Any]:
    dataset, members = analysis.dataset, [np.flatnonzero(analysis.labels == h) for h in labels]

    def sample(most: int) -> tuple[Ints, Ints]:
        own, other = (rows[drawn_rows(len(rows), most)] for rows in members)
        return own, other

    most = min(SAMPLE_ROWS, max(SAMPLE_CELLS // dataset.X.shape[1], 51))
    found: dict[str, Any] = {}
    found["deciding"], found["odd"] = reasons(analysis, row, labels, sample(most))
    found["words"], found["runner_up_words"] = telling_words(analysis, row, labels)
    if dataset.pictures is None and (found["deciding"] or found["words"]):
        return found
    near = [nearest(analysis, row, rows, NEIGHBOURS) for rows in sample(SEARCHED_ROWS)]
    in_each = [
        f"{listed(rows, name)} in {analysis.cluster_names[h]}"
        for rows, h in zip(near, labels, strict=True)
        if rows
    ]
    found["neighbours"], found["runner_up_neighbours"] = near
    return found | {"on_neighbours": f"Its nearest rows are {', and '.join(in_each)}."}


def _causes(analysis: Analysis, row: int, placed_by: str, name: Name) -> Iterator[str]:
    dataset, guidance, labels = analysis.dataset, analysis.guidance, analysis.labels
    group = guidance.group(analysis.clusters.names[labels[row]] or "")
    if placed_by in PLACED:
        yield PLACED[placed_by]
    elif placed_by == "condition" and group:
        yield f"It meets the group's condition: {group.where}"
    elif analysis.styles[labels[row]] < 0:
        yield "It is unlike every group."
    elif placed_by == "model" and group and group.origin == "shaped":
        yield "You drew this group's border, by a split, a merge or a selection."
    if own := [pair for pair in guidance.pairs if row in (pair.a, pair.b)]:
        said = listed(
            own,
            lambda p: f"{'with' if p.kind == 'must' else 'apart from'} row {name(p.a + p.b - row)}",
            most=3,
        )
        yield f"{'A pair moved it there: you' if placed_by == 'pair' else 'You'} said that it belongs {said}."
    if barring := [each.name for each in guidance.groups if row in each.outsiders]:
        yield f"You said that it is not in {listed(barring)}."
    if dataset.units is not None and (n := np.sum(dataset.units == dataset.units[row]) - 1):
        columns = listed([f"“{each}”" for each in dataset.schema.columns_with("together")])
        yield f"It is kept together with {count(n, 'other row')} by {columns}, and their mean counts."
    if not dataset.known_share[row]:
        yield "It has no value or known word to go by."
    elif dataset.known_share[row] < 1:
        yield f"It has a value in {dataset.known_share[row]:.0%} of the columns in use."


def _as_answer(analysis: Analysis, row: int, name: Name) -> str:
    cluster = analysis.cluster_names[analysis.labels[row]]
    how = "given as" if row in analysis.guidance.group_of else "paired, in"
    return f"row {name(row)} ({how} {cluster})"
