"""Work that was stored when header lines and totals still counted as rows."""

import json
from pathlib import Path

import pytest

from tests.support.surveys import ONCE_MISREAD, N
from tests.support.tables import read

from linklab.workspace.storage.carrying import find_earlier, stored_records
from linklab.workspace.workspace import Change, Workspace

STORE = json.loads((Path(__file__).parents[2] / "samples/v1-store-misread.json").read_text())


@pytest.mark.parametrize("title", ONCE_MISREAD)
def test_it_lands_on_the_same_respondents(title):
    records = stored_records({key: text.split()[1] for key, text in STORE.items()})
    [record] = [each for each in records if each["title"] == title]
    data = read(ONCE_MISREAD[title][0], title)
    assert len(data) == N
    [earlier] = find_earlier([record], data)
    work = Workspace(data)
    work.apply(Change(earlier.state))
    # The pairs were about the 1st and 8th, and the 4th and last respondent. A third had no respondent.
    assert work.guidance.pairs == ((0, 7, "must"), (3, N - 1, "cannot"))
    assert [group.name for group in work.guidance.groups] == ["Keen"]
    assert 12 in work.analyse().clusters.rows_of("Keen")
    assert len(earlier.lost) == len(record["pairs"]) - 2
    assert list(work.dataset.schema.roles.values()) == list(record["meaning"]["roles"].values())
