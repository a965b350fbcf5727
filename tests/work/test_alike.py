"""What makes rows alike: their values, their shares, their shape, or their place on the globe."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.planted import TRUTH, amounts, counts, curves, match, said, towns, with_gaps
from tests.support.tables import read
from tests.support.work import refreshed

import linklab
from linklab import Work
from linklab.cli import main
from linklab.results.describe.glances import glances
from linklab.results.describe.profiles import profiles
from linklab.results.describe.views import picture
from linklab.results.export.program import script
from linklab.results.export.report import clustering_report
from linklab.workspace.storage import stored

FEW = settings(max_examples=25, deadline=None, derandomize=True, database=None)
WAYS = pytest.mark.parametrize(("way", "make"), [("shares", counts), ("shape", curves)])


def test_shares_and_shape_by_hand():
    data = read("a,b,kind\n1.0,3.0,x\n20.0,20.0,y\n6.0,2.0,x\n")
    assert data.compared_by("shares").X[:, :2].tolist() == [[0.25, 0.75], [0.5, 0.5], [0.75, 0.25]]
    assert data.compared_by("shape").X[:, :2].tolist() == [[-1, 1], [0, 0], [2, -2]]
    assert data.compared_by("shares").notes[-1] == (
        "Rows are compared by shares of their total in “a” and “b”. Taken as usual: “kind”."
    )


@FEW
@given(st.integers(0, 999))
def test_a_rows_total_or_level_makes_no_difference(seed):
    frame, by = counts(seed, 5), np.random.default_rng(seed).uniform(1, 9, len(TRUTH))
    for way, changed in ("shares", frame.mul(by, axis=0)), ("shape", frame.add(by, axis=0)):
        before, after = (
            linklab.read_table(f, missing=[]).compared_by(way) for f in (frame, changed)
        )
        assert pytest.approx(before.X, abs=1e-9) == after.X


@WAYS
def test_the_other_reading_is_named_and_offered_but_not_assumed(way, make):
    work = Work(make(), k=3)
    assert match(work.table()) < 0.3
    assert said(work.notes, f"compare='{way}'")
    work.choose([offer.name for offer in work.offers()].index(f"By {way}"))
    assert (match(work.table()), work.workspace.state.schema.compare) == (1, way)
    assert not said(work.notes, "compare='")
    work.undo()
    assert match(work.table()) < 0.3


def test_it_is_not_named_for_ordinary_groups_or_other_units():
    assert not said(Work(amounts(), k=3).notes, "compare=")
    assert not said(Work(curves() * 10.0 ** np.linspace(-3, 3, 12), k=3).notes, "compare=")


@WAYS
@pytest.mark.parametrize("method", ["auto", "pck"])
def test_it_finds_the_groups_with_gaps_too(way, make, method):
    assert match(Work(with_gaps(make(), 0.1), k=3, method=method, compare=way).table()) > 0.9


def test_a_spectrum_that_is_an_embedding_is_compared_without_the_numbers_beside_it():
    frame = curves()
    data = linklab.read_table(
        frame.assign(age=TRUTH + 0.5), roles=dict.fromkeys(frame, "embedding")
    )
    X = data.compared_by("shape").X
    assert X[:, 0].tolist() == (TRUTH + 0.5).tolist()
    assert X[:, 1:].sum(axis=1) == pytest.approx(0, abs=1e-9)


@WAYS
def test_it_is_saved_applied_and_carried_over(way, make, tmp_path):
    work = Work(make(), k=3, compare=way)
    assert refreshed(work.workspace).state.schema.compare == way
    work.save(tmp_path / "w.linklab")
    opened = linklab.load_workspace(tmp_path / "w.linklab")
    far = make(1) * 50 if way == "shares" else make(1) + 500
    applied = opened.apply(far)
    assert applied["cluster"].tolist() == work.table()["cluster"].tolist()
    assert applied["unfamiliar"].mean() < 0.2
    assert match(opened.carry_over(make(1)).table()) == 1
    opened.configure(compare="values")
    assert match(opened.table()) < 0.3


def test_a_share_link_holds_it():
    work = Work("iris", k=3, compare="shares").workspace
    record = stored.unpacked(stored.packed(stored.record_of(work)), "")
    opened = stored.restore(record, linklab.load_dataset("iris"))
    assert opened.dataset.X.sum(axis=1) == pytest.approx(1)


@WAYS
def test_sql_says_that_it_cannot_and_the_report_does_without(way, make):
    work = Work(make(), k=3, compare=way)
    with pytest.raises(ValueError, match=f"cannot give clusters that go by {way}"):
        work.sql()
    assert f"compared by {way}" in clustering_report(work.analysis())
    words = "higher share of taxon" if way == "shares" else "for the row's level (median +1."
    assert all(words in " ".join(each.traits) for each in profiles(work.analysis()).clusters)


def test_the_script_and_the_command_give_the_same_clusters(tmp_path, capsys):
    frame = with_gaps(counts().join(towns()), 0.1)
    frame.iloc[7] = np.nan
    frame.rename(index="R{:03}".format).to_csv(path := tmp_path / "t.csv", index_label="id")
    work = Work(path, k=3, compare="shares")
    expected = work.table()["cluster"].astype("string").fillna("").tolist()
    assert expected[7] == ""
    code = [sys.executable, "-c", script(work.workspace, Work.on)]
    lines = subprocess.check_output(code, cwd=tmp_path, text=True).splitlines()[1:]
    assert [line.rpartition(",")[2] for line in lines] == expected
    main(["cluster", str(path), "--k", "3", "--compare", "shares"])
    lines = capsys.readouterr().out.splitlines()[1:]
    assert [line.rpartition(",")[2] for line in lines] == expected


def test_what_cannot_be_compared_is_refused_and_changes_nothing():
    with pytest.raises(
        ValueError, match=r"Line 3, column “b”: “-2\.5” is negative, so it has no share"
    ):
        read("a,b\n1.5,3\n2,-2.5\n6,2\n").compared_by("shares")
    with pytest.raises(ValueError, match="two or more columns of numbers, and this has only one"):
        Work(counts().iloc[:, :1], compare="shape")
    with pytest.raises(ValueError, match="compare must be"):
        Work(counts(), compare="share")
    work = Work(curves(), k=3)
    with pytest.raises(ValueError, match="negative"):
        work.configure(compare="shares")
    assert work.workspace.state.schema.compare == "values"
    with pytest.raises(ValueError, match="negative"):
        Work(counts(), k=3, compare="shares").apply(-counts())


def test_a_row_of_zeros_has_no_shares():
    frame = counts()
    frame.iloc[4] = 0
    work = Work(frame, k=3, missing=[])
    work.choose([offer.name for offer in work.offers()].index("By shares"))
    applied = Work(counts(), k=3, compare="shares").apply(frame)
    for table, notes in (work.table(), work.notes), (applied, applied.attrs["notes"]):
        assert np.flatnonzero(table["cluster"].isna()).tolist() == [4]
        assert said(notes, "total of 0")
    work.configure(compare="values")
    assert work.table()["cluster"].notna().all()
    beside = Work(frame.assign(kind=np.array(["a", "b", "c"])[TRUTH]), k=3, compare="shares")
    assert beside.table()["cluster"][4] == beside.table()["cluster"][1]


def test_a_constant_row_has_a_flat_shape():
    frame = curves()
    frame.iloc[4] = 3
    work = Work(frame, k=3, compare="shape")
    assert not work.workspace.dataset.X[4].any()
    assert said(work.notes, "flat shape at any level: 1 row.")


@pytest.mark.parametrize("method", ["auto", "pck"])
@pytest.mark.parametrize("scaling", ["standard", "none", "range"])
def test_towns_are_found_across_the_date_line(method, scaling):
    work = Work(towns(), k=3, method=method, scaling=scaling)
    assert match(work.table()) == 1
    assert work.apply(towns().eval("lon = lon % 360"))["cluster"].equals(work.table()["cluster"])


def test_towns_are_described_and_drawn_as_a_map():
    work = Work(towns(), k=3)
    analysis = work.analysis()
    (trait,) = glances(analysis, analysis.labels)[analysis.labels[2]].traits
    assert trait.startswith("around 1")
    assert trait.endswith("° W")
    drawn = picture(analysis, work.workspace.view, None)
    assert (drawn.axes[0], drawn.equal, drawn.note) == ("lat and lon (km east)", True, "")
    assert "lon" in work.sql()
    assert sorted(work.profile("lon")["mean"]) == pytest.approx([179, 180, 181], abs=0.05)


@FEW
@given(st.lists(st.tuples(st.floats(-90, 90), st.floats(-180, 180)), min_size=3, max_size=6))
def test_places_lie_at_their_distances_on_the_globe(places):
    frame = pd.DataFrame(places, columns=["y", "x"])
    X = linklab.read_table(frame, roles={"y": "place", "x": "place"}).X
    north, east = np.radians(frame.to_numpy().T)
    haversine = np.sin((north - north[0]) / 2) ** 2
    haversine += np.cos(north) * np.cos(north[0]) * np.sin((east - east[0]) / 2) ** 2
    assert np.linalg.norm(X - X[0], axis=1) == pytest.approx(2 * 6371 * haversine**0.5, abs=1e-3)


def test_from_0_to_1_a_place_weighs_as_one_column_and_keeps_its_distances():
    data = linklab.read_table(towns())
    spans = np.ptp(data.features("range"), axis=0)
    assert spans == pytest.approx(np.ptp(data.X, axis=0) / np.ptp(data.X[:, 0]))


@pytest.mark.parametrize(
    "names",
    [
        ("Latitude", "Longitude"),
        ("pickup_lat", "pickup_lng"),
        ("decimalLatitude", "decimalLongitude"),
        ("Lat (°N)", "Long (°E)"),
        ("lat_n", "lon_e"),
    ],
)
def test_the_usual_names_make_a_place(names):
    frame = towns(names=names)
    for text in (
        frame.to_csv(index=False),
        frame.iloc[:, ::-1].to_csv(index=False, sep=";", decimal=","),
    ):
        assert pytest.approx(linklab.read_table(towns()).X) == read(text).X


def test_names_alone_make_no_place():
    assert set(linklab.read_table(towns() * 10).schema.roles.values()) == {"number"}


def test_a_code_is_a_gap_in_a_place_and_other_degrees_are_refused():
    frame = towns().join(amounts())
    frame.loc[3, ["lat", "lon"]] = -999
    assert linklab.read_table(frame).gaps["lat and lon"].tolist() == [3]
    frame.loc[3, ["lat", "lon"]] = 0
    assert linklab.read_table(frame, missing=["lat=0"]).gaps["lat and lon"].tolist() == [3]
    with pytest.raises(ValueError, match=r"column “lat”: “95.*” is not a latitude"):
        Work(frame, k=3).apply(frame.assign(lat=95.0))


def test_a_place_can_be_made_one_column_at_a_time():
    work = Work(towns(names=("y", "x")), k=3)
    work.configure(roles={"y": "place"})
    assert said(work.notes, "“y”: a plain number, until a second column has the role place")
    work.configure(roles={"x": "place"})
    assert match(work.table()) == 1


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gaps", {}),
        ("stopped-early", {}),
        ("blank-rows", {}),
        ("size-only", {"k": 3, "compare": "shares"}),
        ("high-and-low-raters", {"k": 3, "compare": "shape"}),
        ("coordinates", {"k": 5}),
    ],
)
def test_tables_that_used_to_mislead(reference, name, options):
    table = Work(reference / f"misleading/{name}.csv", **options).table().dropna(subset="cluster")
    assert linklab.agreement(table["label"], table["cluster"]).ari > 0.95
