"""One person's own groups for some rows, from her work, a series or a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from linklab.data.cells.values import folded
from linklab.data.dataset import Dataset
from linklab.data.row_labels import RowLabels
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.groups import tidy_name
from linklab.guidance.guidance import Guidance
from linklab.wording import count


@dataclass
class Coding:
    groups: dict[int, str] = field(default_factory=dict)
    """By position in the whole table, so that it holds when rows are left out or brought back."""
    notes: list[str] = field(default_factory=list)
    bad_lines: list[InputError] = field(default_factory=list)

    @classmethod
    def of(cls, guidance: Guidance, dataset: Dataset) -> "Coding":
        """The examples and the rows put by hand. Followers, locks and conditions are no answers."""
        positions = dataset.positions[list(guidance.group_of)].tolist()
        return cls(dict(zip(positions, guidance.group_of.values(), strict=True)))

    def examples(self, guidance: Guidance, dataset: Dataset) -> list[Example]:
        """As answers for that work, under its own spelling of each name."""
        spelt = spellings([*(group.name for group in guidance.groups), *self.groups.values()])
        return [
            Example(int(dataset.rows_at[position]), spelt[name])
            for position, name in self.groups.items()
            if dataset.rows_at[position] >= 0
        ]


def spellings(names: Iterable[str]) -> dict[str, str]:
    """For each name, the first that differs from it only in case or spacing."""
    first: dict[str, str] = {}
    return {name: first.setdefault(folded(name), name) for name in dict.fromkeys(names)}


def coding_in_work(guidance: Guidance, theirs: Dataset, dataset: Dataset) -> Coding:
    """Work on another table, such as on the sample alone, is matched by its IDs."""
    coding, whole = Coding.of(guidance, theirs), dataset.whole
    if theirs.key == dataset.key:
        return coding
    if not (theirs.whole.ids and whole.ids):
        raise InputError(
            f"This is work on other data than “{whole.table.title}”, and there is no ID column in "
            "both to match the rows by. Let the other coder fill in the sample's sheet."
        )
    position_of, ids = {id: at for at, id in enumerate(whole.ids)}, theirs.whole.ids
    found = {
        position_of[ids[at]]: name for at, name in coding.groups.items() if ids[at] in position_of
    }
    if n_lost := len(coding.groups) - len(found):
        return Coding(found, [f"Not in this table: {count(n_lost, 'row')} of the other work."])
    return Coding(found)


def coding_in_series(series: "pd.Series[Any]", dataset: Dataset) -> Coding:
    """A gap or an empty text is no answer."""
    labels, coding = RowLabels(dataset.whole), Coding()
    for label, value in series.dropna().items():
        # A gap among whole numbers has turned them all into floats.
        is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
        if not (name := str(int(value) if is_whole else value)).strip():
            continue
        add_answer(coding, labels.position(label), name, repr(label))
    return coding


def add_answer(coding: Coding, position: int, name: str, row_name: str) -> None:
    name = tidy_name(name)
    earlier = coding.groups.setdefault(position, name)
    if earlier != name and folded(earlier) != folded(name):
        raise InputError(f"Row {row_name} is in two groups, “{earlier}” and “{name}”. Keep one.")
