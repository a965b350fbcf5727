"""Work with every kind of edit, as each version of the state stored it."""

from pathlib import Path

import pandas as pd
import pytest

from tests.support.work import locked_rows

import linklab
from linklab.workspace.storage import stored

SAMPLES = Path(__file__).parents[2] / "samples"


def same_cells(frame, name):
    expected = pd.read_csv(SAMPLES / name)
    found = frame[expected.columns].reset_index(drop=True)
    return found.to_csv() == expected.astype(found.dtypes).to_csv()


@pytest.mark.parametrize("version", [3, 4])
def test_a_file_opens_with_its_very_clusters_and_goes_on_from_them(version, tmp_path):
    work = linklab.load_workspace(SAMPLES / f"v{version}-edited.linklab")
    assert same_cells(work.table(), f"v{version}-edited-table.csv")
    work.save(tmp_path / "again.linklab")
    again = linklab.load_workspace(tmp_path / "again.linklab")
    before = work.table()
    assert again.table().equals(before)
    again.same(*before.index[before["cluster name"] == "Rich"][:2])
    assert (again.table()["cluster"] != before["cluster"]).sum() <= 2


@pytest.mark.parametrize("version", [3, 4])
def test_the_browsers_store_opens_with_its_groups_locks_parts_and_rows_left_out(version):
    table = pd.read_csv(SAMPLES / f"v{version}-edited-table.csv")
    dataset = linklab.load_workspace(SAMPLES / f"v{version}-edited.linklab").workspace.dataset.whole
    text = (SAMPLES / f"v{version}-edited-store.txt").read_text().strip()
    work = stored.restore(stored.unpacked(text, ""), dataset)
    guidance, clusters = work.guidance, work.analyse().whole_clusters
    rich = table.index[table["cluster name"] == "Rich"].tolist()
    assert locked_rows(guidance.group("Rich")) == clusters.rows_of("Rich").tolist() == rich
    assert (clusters.labels < 0).nonzero()[0].tolist() == [3, 100]
    assert {131} < set(clusters.rows_of("Strong"))
    assert work.state.nested_in("Mixed").state.guidance.group("Light").examples
    assert (work.settings.seed, len(guidance.pairs)) == (3, 1)


def test_a_saved_rule_gives_new_rows_what_it_gave():
    expected = pd.read_csv(SAMPLES / "v3-edited-applied.csv")
    applied = linklab.load_workspace(SAMPLES / "v3-edited.linklab").apply(expected.iloc[:, :5])
    assert same_cells(applied, "v3-edited-applied.csv")
