"""Sentences that are built from parts, where a part is 0 or 1 or of another kind."""

from types import SimpleNamespace
from unittest.mock import MagicMock

import pandas as pd
import pytest

from pages.parts.board import better_features
from pages.parts.widgets import both_files
from tests.support.pictures import photos, table_of

import linklab
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.results.describe.changes import row_names
from linklab.results.export.report import clustering_report
from linklab.workspace.applying.applier import Applier
from linklab.workspace.workspace import Workspace


def work_on(numbers):
    frame = pd.DataFrame(
        {"id": [f"r{n}" for n in numbers], "x": [n % 2 * 9 + n / 50 for n in numbers]}
    )
    return linklab.Work(frame, {"id": "id", "x": "number"}, k=2)


@pytest.mark.parametrize(
    ("rows", "words"),
    [([0], "1 more was left out, and counts in"), ([0, 1], "2 more were left out, and count in")],
)
def test_the_report_counts_the_rows_that_were_left_out(rows, words):
    work = work_on(range(12))
    work.exclude(rows)
    assert words in clustering_report(work.analysis())


@pytest.mark.parametrize(
    ("later", "words"),
    [
        (range(20, 32), "No ID is in both files, so no row can be followed from one to the other."),
        (
            range(2, 13),
            "**0 of the 10 IDs in both files changed cluster.** 1 is new, and 2 are gone.",
        ),
    ],
)
def test_the_ids_of_two_files_are_counted(monkeypatch, later, words):
    page = MagicMock(columns=lambda *_, **__: (MagicMock(), MagicMock()))
    monkeypatch.setattr(both_files, "st", page)
    monkeypatch.setattr(both_files, "plain_table", page.table)
    earlier = Workspace(work_on(range(12)).analysis().dataset)
    applier = Applier.of(earlier)
    applied = applier(applier.prepared(work_on(later).analysis().dataset.table))
    both_files.show(earlier.analyse(), applied, row_names(applied.clusters))
    page.markdown.assert_called_with(words)


@pytest.mark.parametrize(
    ("features", "words"), [("pixels", "by their pixels"), ("descriptor", "by colours and shapes")]
)
def test_the_offer_of_a_model_says_how_pictures_are_grouped_now(features, words):
    workspace = Workspace(Dataset.of(table_of(photos()), Schema(features=features)))
    step = better_features.as_step(SimpleNamespace(workspace=workspace, analyse=workspace.analyse))
    assert step["text"].startswith(f"These are grouped {words}.")
