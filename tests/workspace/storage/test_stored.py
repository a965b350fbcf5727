"""Workspace files, share links and the browser's store."""

import base64
import hashlib
import io
import json
import struct
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tables import CLEAN, read
from tests.support.work import locked_rows, name_cluster, number_at, offer

import linklab
from linklab.data.table import Table
from linklab.files import guidance_files
from linklab.guidance.answers import Example, Pair
from linklab.guidance.preferences import Preference
from linklab.results.export.frames import clustered_frame
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.other_work import TryOut, take_over
from linklab.workspace.commands.preferring import Prefer
from linklab.workspace.commands.regrouping import Lock, RemoveGroup
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.storage import migrations, stored
from linklab.workspace.storage.carrying import find_earlier, stored_records
from linklab.workspace.storage.workspace_file import open_workspace, save_workspace
from linklab.workspace.workspace import Workspace

SAMPLES = Path(__file__).parents[2] / "samples"
IRIS = linklab.load_dataset("iris")


def test_version_1_of_each_format_still_opens():
    work = open_workspace((SAMPLES / "v1.linklab").read_bytes())
    assert work.dataset.ids == ["007", "008", "009", "010", "011", "012"]
    assert work.dataset.key == read(CLEAN).key
    assert work.guidance.pairs == ((0, 1, "must"), (0, 5, "cannot"))
    assert work.guidance.preferences == (("income", "city", "much"),)
    assert (work.settings.method, work.dataset.schema.roles["joined"]) == ("mpck", "shown")
    assert "Regulars" in work.analyse().cluster_names
    for name, reader, expected in (
        ("pairs", guidance_files.read_pairs, work.guidance.pairs),
        ("preferences", guidance_files.read_preferences, work.guidance.preferences),
    ):
        assert reader((SAMPLES / f"v1-{name}.csv").read_bytes(), work.dataset)[:3] == (
            list(expected),
            [],
            [],
        )
    shared = stored.restore(
        stored.unpacked((SAMPLES / "v1-link.txt").read_text().strip(), ""), IRIS
    )
    assert (shared.guidance.pairs, shared.settings.k, shared.view.show_truth) == (
        ((3, 77, "must"),),
        4,
        True,
    )


def test_version_2_of_each_format_still_opens():
    text = (SAMPLES / "v2-link.txt").read_text().strip()
    in_store = json.loads((SAMPLES / "v2-store.json").read_text())["linklab.v1.work.iris"].split()[
        1
    ]
    opened = [stored.restore(stored.unpacked(each, ""), IRIS) for each in (text, in_store)]
    for work in *opened, open_workspace((SAMPLES / "v2.linklab").read_bytes()):
        own, analysis = work.guidance, work.analyse()
        sizes = dict(zip(analysis.cluster_names, np.bincount(analysis.labels), strict=True))
        assert sizes == {"Small": 50, "Medium": 61, "Large": 39}
        assert locked_rows(own.group("Small")) == list(range(50))
        assert (own.group("Medium").examples, own.group("Large").placed) == ((60,), (70,))
        assert (own.skipped_rows, own.confirmed) == ((90,), ((60, "Medium"),))
        assert (own.pairs, work.state.guesses) == (((55, 120, "cannot"),), (True,))
    examples = guidance_files.read_groups((SAMPLES / "v1-groups.csv").read_bytes(), IRIS)
    assert examples[:3] == ([(60, "Medium"), (70, "Large")], [], [])


def test_edits_of_version_2_outlast_the_next_answer():
    work = open_workspace((SAMPLES / "v2.linklab").read_bytes())
    saved = work.analyse().row_styles
    work.apply(Say([Pair(0, 149, "cannot")]))
    assert work.analyse().row_styles.tolist() == saved.tolist()


def test_version_3_of_each_format_still_opens():
    text = (SAMPLES / "v3-link.txt").read_text().strip()
    from_file = open_workspace((SAMPLES / "v3.linklab").read_bytes())
    for work in from_file, stored.restore(stored.unpacked(text, ""), IRIS):
        assert work.settings.avoided == (("sepal width", False),)
        assert {name for _, name in work.state.base.clusters.names} == {"Group A", "Mine"}
        assert len(work.state.base.clusters.on(work.dataset).rows_of("Mine")) == 12
        assert work.guidance.answers == [(70, 120, "cannot"), (60, "Mine"), (0, "Small")]
    analysis = from_file.analyse()
    assert analysis.cluster_names == ["Small", "Mine", "Group A", "Cluster 4"]
    assert np.bincount(analysis.labels).tolist() == [50, 12, 54, 34]


def test_a_name_of_version_1_moves_no_row():
    work = open_workspace((SAMPLES / "v1.linklab").read_bytes())
    named = work.analyse().labels
    work.apply(RemoveGroup("Regulars"))
    assert linklab.agreement(named, work.analyse().labels).ari == 1


@settings(max_examples=25)
@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs"]), max_size=6), min_size=8, max_size=8),
    st.lists(st.floats(-1e9, 1e9) | st.just(np.nan), min_size=8, max_size=8),
    st.lists(st.tuples(st.integers(0, 3), st.integers(4, 7), st.sampled_from(["must", "cannot"]))),
    st.sampled_from(list(METHODS)),
    st.text(max_size=9),
)
def test_saving_and_opening_changes_nothing(texts, numbers, pairs, method, name):
    frame = pd.DataFrame({"text": texts, "x": numbers, "y": np.arange(8.0) ** 2})
    work = Workspace(read(frame.to_parquet(), schema={"roles": {"text": "shown", "x": "number"}}))
    work.apply(Configure({"method": method, "k": 2, "seed": len(pairs)}))
    for pair in pairs:
        offer(work, Pair(*pair))
    work.apply(Prefer([Preference("x", "y", 0.1)]))
    name_cluster(work, 0, name)
    opened = open_workspace(save_workspace(work))
    assert stored.record_of(opened) | {"held": None} == stored.record_of(work) | {"held": None}
    assert clustered_frame(opened.analyse()).equals(clustered_frame(work.analyse()))


def edited_sample(**changes):
    source = zipfile.ZipFile(SAMPLES / "v1.linklab")
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            content = source.read(name)
            archive.writestr(
                name, json.dumps(json.loads(content) | changes) if "json" in name else content
            )
    return output.getvalue()


@pytest.mark.parametrize(
    "changes",
    [
        {"pairs": [[0, 99, "must"]]},
        {"pairs": [[0, 1, "must"], [0, 1, "cannot"]]},
        {"pairs": [[0, 1]]},
        {"settings": {"method": "os.system"}},
        {"settings": {"k": 99}},
        {"names": [[-1, "x"]]},
        {"built_in": True, "data": "../../etc/passwd"},
        {"meaning": None},
    ],
)
def test_a_damaged_workspace_is_refused(changes):
    with pytest.raises(ValueError, match=r"damaged or incomplete.*not opened"):
        open_workspace(edited_sample(**changes))


def test_a_newer_or_cut_workspace_is_refused():
    with pytest.raises(ValueError, match="newer LinkLab"):
        open_workspace(edited_sample(version=migrations.VERSION + 1))
    with pytest.raises(ValueError, match="damaged"):
        open_workspace(edited_sample()[:-40])
    with pytest.raises(ValueError, match="The link is damaged"):
        stored.unpacked(stored.packed(stored.record_of(Workspace(IRIS)))[:-8], "The link")


def test_version_1_of_replaced_work_still_opens():
    text = (SAMPLES / "v1-replaced.txt").read_text().strip()
    work = stored.restore(stored.unpacked(text, ""), IRIS)
    assert (work.guidance.pairs, work.settings.k) == (((2, 90, "cannot"),), 4)
    work.undo()
    assert (work.guidance.pairs, work.guidance.skipped) == (((0, 1, "must"),), ((5, 6),))
    assert work.settings.k == 3


def test_work_that_trials_replaced_is_one_undo_away_after_a_refresh():
    work = Workspace(IRIS)
    work.apply(Say([Pair(0, 1, "must")]))
    own = stored.record_of(work)
    for row in range(10, 20):
        work.apply(TryOut([Pair(2, row, "cannot")], {"k": 4, "seed": row}))
    assert "replaced" not in stored.record_of(work)
    refreshed = stored.restore(stored.unpacked(stored.for_browser(work), ""), IRIS)
    assert stored.record_of(refreshed) == stored.record_of(work)
    refreshed.undo()
    assert stored.record_of(refreshed) == own


def test_the_fingerprint_that_files_stored_work_is_frozen():
    table = Table(
        "t", pd.DataFrame({"a": pd.array(["x", ""], "str"), "b": [1.5, np.nan]}), np.arange(2)
    )
    digest = hashlib.sha256(b"a\0x\0b\0" + struct.pack("<2d", 1.5, np.inf))
    assert table.fingerprint == digest.hexdigest()[:20]
    assert (
        open_workspace(edited_sample()).dataset.key
        == json.loads(zipfile.ZipFile(SAMPLES / "v1.linklab").read("workspace.json"))["data"]
    )


def test_a_workspace_file_keeps_cells_that_a_reader_would_tidy():
    work = Workspace(read("x,y,note\n1,2,a\u2009\n3,4,\u2009b\n5,7,c\n"))
    opened = open_workspace(save_workspace(work)).dataset
    assert opened.table.frame["note"].tolist() == ["a\u2009", "\u2009b", "c"]
    assert opened.key == work.dataset.key


def test_such_a_file_from_version_1_opens_though_that_release_refused_it():
    work = open_workspace((SAMPLES / "v1-thin-space.linklab").read_bytes())
    assert work.dataset.table.frame["note"].tolist() == ["a\u2009", "\u2009b", "c", "d"]
    assert work.guidance.pairs == ((0, 1, "must"),)


def test_migrations_run_in_order_from_any_version(monkeypatch):
    assert list(migrations.MIGRATIONS) == list(range(1, migrations.VERSION))
    steps = {n: lambda record, n=n: record | {"ran": [*record["ran"], n]} for n in (1, 2, 3)}
    monkeypatch.setattr(migrations, "MIGRATIONS", steps)
    monkeypatch.setattr(migrations, "VERSION", 4)
    assert migrations.migrated({"version": 2, "ran": []}, "") == {"version": 4, "ran": [2, 3]}


def test_work_on_a_file_of_the_same_title_is_offered_with_its_rows():
    work = Workspace(read(CLEAN, schema={"roles": {"joined": "shown", "id": "shown"}}))
    work.apply(Say([Pair(0, 5, "must")]))
    kept = {"damaged": "x", work.dataset.key: stored.for_browser(work)}
    edited = read(CLEAN.replace("1234.5", "1234.6").replace("city", "town"))
    [found] = find_earlier(stored_records(kept), edited)
    assert found.rows(6) == [(0, "pair 1: same group"), (5, "pair 1: same group")]
    assert [found.state.schema.roles[name] for name in ("joined", "town")] == ["shown", "category"]
    shorter = read("\n".join(CLEAN.splitlines()[:-1]))
    for other in work.dataset, read(CLEAN + "013,1,1,Köln,2024-01-01\n", "other.csv"), shorter:
        assert not any(each.state for each in find_earlier(stored_records(kept), other))


def test_work_is_carried_over_by_id():
    work = Workspace(read(CLEAN))
    work.apply(
        Say([Pair(0, 5, "must"), Pair(1, 2, "cannot"), Example(3, "Big"), Example(2, "Gone")])
    )
    work.apply(Lock(number_at(work, 3)))
    locked = {work.dataset.ids[row] for row in locked_rows(work.guidance.group("Big"))} - {"009"}
    header, *lines = CLEAN.splitlines()
    rows = [f"{line},{i}" for i, line in enumerate(lines[::-1]) if not line.startswith("009")]
    later = read("\n".join([f"{header},extra", *rows]), "december.csv")
    [found] = find_earlier(stored_records({"key": stored.for_browser(work)}), later)
    own = found.state.guidance
    assert (own.pairs, own.group_of) == (((0, 4, "must"),), {2: "Big"})
    assert {later.ids[row] for row in locked_rows(own.group("Big"))} == locked
    lost = [each for each in found.lost if "locked" not in each]
    assert lost == [
        "the group “Gone”",
        "009 in “Gone”",
        "the pair 008 and 009",
    ]
    assert found.state.schema.roles["extra"] == "shown"


def test_opening_a_file_leaves_newer_names_and_settings_one_undo_away():
    work = Workspace(IRIS)
    saved = save_workspace(work)
    name_cluster(work, 0, "Small")
    work.apply(Configure({"k": 4}))
    opened = open_workspace(saved)
    take_over(opened, work)
    refreshed = stored.restore(stored.unpacked(stored.for_browser(opened), ""), IRIS)
    for each in opened, refreshed:
        assert (each.guidance.groups, each.settings.k) == ((), 3)
        each.undo()
        assert (each.guidance.groups[0].name, each.settings.k) == ("Small", 4)


def test_a_stored_group_called_none_of_these_stays_an_ordinary_group():
    text = (SAMPLES / "v2-link.txt").read_text().strip()
    record = json.loads(zlib.decompress(base64.urlsafe_b64decode(text + "==")))
    renamed = json.loads(json.dumps(record).replace("Medium", "None of these"))
    work = stored.restore(stored.unpacked(stored.packed(renamed), ""), IRIS)
    analysis = work.analyse()
    assert np.sum(analysis.labels == analysis.clusters.label_of("None of these (group)")) == 61
    assert work.guidance.confirmed == ((60, "None of these (group)"),)


def test_version_3_opens_with_its_conditions_parts_misfits_and_rows_left_out():
    table = linklab.load_workspace(SAMPLES / "v3-nested.linklab").table()
    assert table["cluster name"].value_counts().to_dict() == {
        "Cluster 2": 59,
        "Small": 49,
        "Cluster 3": 26,
        "Long": 9,
        "None of these": 6,
    }
    assert (table["subcluster name"] == "Tiny").sum() == 26
    assert table.index[table["cluster"].isna()].tolist() == [149]


@pytest.mark.parametrize("chosen", [None, (), ("petal width", "sepal length")])
def test_the_columns_chosen_for_the_report_are_kept(chosen):
    work = Workspace(IRIS)
    work.view = replace(work.view, by_columns=chosen)
    refreshed = stored.restore(stored.unpacked(stored.for_browser(work), ""), IRIS)
    for each in refreshed, open_workspace(save_workspace(work)):
        assert each.view.by_columns == chosen
