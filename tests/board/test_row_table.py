import numpy as np
import pytest

from tests.support.tables import CLEAN, read

import linklab
from linklab.board.row_table import PAGE_ROWS, Query, matching_rows, page_of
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
