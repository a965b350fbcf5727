from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from tests.support.tables import CLEAN, read

import linklab
from linklab.board.row_table import PAGE_ROWS, Query, matching_rows, page_of
from linklab.errors import InputError
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.putting import Put
from linklab.workspace.confidence import confidence
from linklab.workspace.workspace import Workspace

IRIS = linklab.load_dataset("iris")


@pytest.mark.parametrize(
    ("search", "rows", "unknown"),
    [
        ("nîmes", [2, 4, 5], []),
        ("009", [2], []),
        ("012\n007\n", [5, 0], []),
        ("008, 099 010", [1, 3], ["099"]),
        ("(", [], []),
    ],
)
def test_search_and_pasted_ids(search, rows, unknown):
    found = matching_rows(Workspace(read(CLEAN)).analyse(), Query(search))
    assert (found.rows.tolist(), found.unknown) == (rows, unknown)


def test_the_true_label_is_neither_shown_nor_searched():
    analysis = Workspace(IRIS).analyse()
    assert page_of(analysis, Query("setosa")).n_matching == 0
    assert page_of(analysis, Query()).columns == list(IRIS.attributes.names)


@pytest.mark.parametrize("method", ["auto", "cop"])
def test_pages_sorted_by_confidence_hold_each_row_of_a_cluster_once(method):
    work = Workspace(IRIS)
    work.apply(Configure({"method": method}))
    work.apply(Put([70], "Middle"))
    analysis = work.analyse()
    style = int(analysis.row_styles[70])
    members = np.flatnonzero(analysis.row_styles == style)
    pages = range(-(-len(members) // PAGE_ROWS))
    queries = (Query(style=style, sort="confidence", page=page) for page in pages)
    rows = [row for query in queries for row in page_of(analysis, query).rows]
    sure = confidence(analysis)
    assert sorted(rows) == members.tolist()
    assert (np.diff(sure[rows]) >= 0).all()
    assert 0 <= sure.min() < sure[70] == sure.max() == 1


def shop():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 13))).add_prefix("x")
    cells = {
        "spend": ["9", "1,200.5", "", "80", "-3", "100"],
        "day": ["2 Jan 2024", "1 Feb 2023", "3 Mar 2024", "", "9 Jan 2024", "5 May 2022"],
        "town": ["bern", "Zug", "Aarau", "", "Chur", "basel"],
        "size": ["Agree", "Disagree", "Strongly agree", "Neutral", "", "Strongly disagree"],
    }
    roles = {"spend": "number", "day": "date", "town": "category", "size": "ordinal"}
    return linklab.Work(frame.assign(**cells), roles, k=2)


@pytest.mark.parametrize(
    ("column", "ascending"),
    [
        ("spend", [4, 0, 3, 5, 1, 2]),
        ("day", [5, 1, 0, 4, 2, 3]),
        ("town", [2, 5, 0, 4, 1, 3]),
        ("size", [5, 1, 3, 0, 2, 4]),
    ],
)
def test_any_column_sorts_by_its_values_with_the_gaps_last(column, ascending):
    analysis = shop().analysis()
    assert column in page_of(analysis, Query()).further
    page = page_of(analysis, Query(sort="column", column=column))
    assert (page.rows, page.columns[0]) == (ascending, column)
    page = page_of(analysis, Query(sort="column", column=column, descending=True))
    assert page.rows == [*ascending[-2::-1], ascending[-1]]


def test_the_true_label_sorts_nothing():
    query = Query(sort="column", column=IRIS.column_with("label"), descending=True)
    assert page_of(Workspace(IRIS).analyse(), query).rows == list(range(149, 99, -1))


def test_filters_by_confidence_by_who_placed_and_by_kept_clusters():
    work = linklab.Work("iris", k=3)
    work.keep_as("before")
    work.answer(70, "Middle")
    work.answer(77, "Middle")
    analysis, table = work.analysis(), work.table(confidence=True)
    for query, expected in [
        (Query(only="under 90"), table.confidence < 0.9),
        (Query(only="hers"), table.index.isin([70, 77])),
        (Query(only="model"), ~table.index.isin([70, 77])),
        (Query("before is Cluster 1"), table.before == "Cluster 1"),
    ]:
        assert 0 < expected.sum() < 150
        assert matching_rows(analysis, query).rows.tolist() == np.flatnonzero(expected).tolist()


@pytest.mark.parametrize("has_model", [False, True])
def test_a_search_goes_by_words_where_the_model_is_absent_or_fails(monkeypatch, has_model):
    texts = pd.DataFrame(
        {"text": ["my card is lost", "where is the parcel", "card was refused"] * 3}
    )
    vectors = np.eye(384, dtype=np.float16)[[0, 1, 2]]
    monkeypatch.setattr("linklab.models.texts.embed_texts", lambda *_: vectors)
    analysis = linklab.Work(texts, {"text": "text"}, k=2, text="meaning").analysis()
    model = Mock(side_effect=InputError("The model is damaged."))
    monkeypatch.setattr("linklab.models.texts.embed_texts", model)
    monkeypatch.setattr("linklab.board.row_table.is_fetched", lambda _: has_model)
    found = matching_rows(analysis, Query("parcel", by_meaning=True))
    assert found.rows.tolist() == [1, 4, 7]
    assert model.called == has_model == ("damaged" in found.remark)
