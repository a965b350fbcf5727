"""A row is placed by the values that it has, and a filled value is never told as a real one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.planted import TRUTH, amounts, frame_of, match, said, towns, with_gaps
from tests.support.tables import read
from tests.support.work import refreshed

import linklab
from linklab import Work
from linklab.measures.separation import between_and_total
from linklab.results.describe.by_column import by_column
from linklab.results.describe.column_words import readable_table
from linklab.results.describe.comparing import comparison
from linklab.results.describe.glances import glances
from linklab.results.describe.profiles import profiles
from linklab.results.describe.views import two_columns
from linklab.workspace.applying.applier import Applier
from linklab.workspace.confidence import confidence
from linklab.workspace.storage import stored

FEW = settings(max_examples=15, deadline=None, derandomize=True, database=None)
BLANK = [5, 6, 40]


def with_blank_rows():
    frame = amounts()
    frame.iloc[BLANK] = np.nan
    return frame.assign(id=[f"R{i:03}" for i in range(len(frame))])


def unclustered(table):
    return np.flatnonzero(table["cluster"].isna()).tolist()


@pytest.mark.parametrize("method", ["auto", "cop", "pck", "mk", "mpck"])
def test_every_method_places_a_row_by_the_values_that_it_has(method):
    assert match(Work(with_gaps(amounts(), 0.25), k=3, method=method).table()) > 0.95


def test_which_cells_are_empty_makes_no_cluster():
    frame = amounts()
    frame.iloc[:40, 3:] = np.nan
    table = Work(frame).table()
    assert (table["cluster"].nunique(), match(table)) == (3, 1)


@pytest.mark.parametrize("kind", ["skewed", "ratings", "words"])
def test_nor_does_it_where_the_rest_of_a_row_says_nothing_about_them(kind):
    rng, shape = np.random.default_rng(0), (300, 6)
    asked = {
        "skewed": rng.lognormal(size=shape),
        "ratings": rng.integers(1, 6, shape),
        "words": rng.choice(list("abcd"), shape),
    }[kind]
    stopped = np.arange(300) < 120
    frame = frame_of(rng.normal(size=(300, 2))).join(frame_of(asked, "q")[~stopped])
    assert linklab.agreement(stopped, Work(frame, k=3).table()["cluster"]).ari < 0.1


@pytest.mark.parametrize("role", ["category", "cyclic", "place", "embedding"])
def test_a_gap_of_any_kind_is_filled_from_the_rest_of_its_row(role):
    more = {
        "category": pd.DataFrame({"kind": np.array(["a", "b", "c"])[TRUTH]}),
        "cyclic": pd.DataFrame({"hour": np.array([23.0, 7, 15])[TRUTH]}),
        "place": towns(),
        "embedding": amounts(1).add_prefix("e"),
    }[role]
    roles, n_before = dict.fromkeys(more, role), amounts().shape[1]
    holed = linklab.read_table(amounts().join(more.iloc[30:]), roles=roles).X[:, n_before:]
    centres = np.array([holed[30 + h :: 3].mean(axis=0) for h in range(3)])
    nearest = np.linalg.norm(holed[:30, None] - centres, axis=2).argmin(axis=1)
    assert nearest.tolist() == TRUTH[:30].tolist()


@FEW
@given(st.integers(0, 999), st.floats(0.05, 0.5))
def test_filling_keeps_real_values_stays_in_range_and_ignores_the_order(seed, share):
    frame = with_gaps(amounts(seed, 5), share, seed)
    X, is_real = linklab.read_table(frame, missing=[]).X, frame.notna().to_numpy()
    assert X[is_real].tolist() == frame.to_numpy()[is_real].tolist()
    assert ((frame.min().to_numpy() <= X) & (frame.max().to_numpy() >= X)).all()
    order = np.random.default_rng(seed).permutation(len(frame))
    assert pytest.approx(X[order]) == linklab.read_table(frame.iloc[order], missing=[]).X


def test_one_note_sums_up_the_gaps():
    frame = amounts()
    frame.iloc[:2, 0] = frame.iloc[2:5, 1] = np.nan
    assert said(Work(frame, k=3).notes, "gap") == [
        "5 gaps: 3 in “c1” and 2 in “c0”. A row is placed by the values that it has."
    ]


def test_a_row_without_a_value_has_no_cluster(tmp_path):
    work = Work(with_blank_rows(), k=3)
    assert (unclustered(work.table()), match(work.table())) == (BLANK, 1)
    assert said(work.notes, "No cluster for 3 rows")
    assert not said(work.notes, "Left out")
    assert stored.what_it_holds(stored.record_with_ids(work.workspace)) == stored.ONLY_SETTINGS
    assert refreshed(work.workspace).state == work.workspace.state
    for step in lambda: work.same(5, 0), lambda: work.rows(["R005"]):
        with pytest.raises(ValueError, match="no value in any column"):
            step()
    work.exclude([0])
    assert unclustered(work.table()) == [0, *BLANK]
    work.include()
    work.save(tmp_path / "w.linklab")
    assert unclustered(linklab.load_workspace(tmp_path / "w.linklab").table()) == BLANK


def test_it_gets_one_when_a_column_in_which_it_has_a_value_is_used():
    work = Work(with_blank_rows().assign(more=TRUTH * 5.5), {"more": "shown"}, k=3)
    work.configure(roles={"more": "number"})
    assert unclustered(work.table()) == []
    work.undo()
    assert unclustered(work.table()) == BLANK


def test_what_counts_as_no_value():
    def blank(text, **roles):
        return np.flatnonzero(read(text, schema={"roles": roles}).is_blank).tolist()

    ticks = "id,x,likes\nA,1,tea;jam\nB,,\nC,,tea\nD,4,\n"
    assert blank(ticks, x="number", likes="set") == [1]
    assert blank(ticks, x="shown", likes="set") == []  # to tick none is an answer
    assert blank("id,a,b\nA,1,2\nB,,3\nC,,\nD,2,1\n", a="embedding", b="embedding") == [2]
    assert blank("id,t\nA,late parcel\nB,late parcel\nC,zebra\nD,\n", t="text") == [3]


@pytest.mark.parametrize("method", ["auto", "pck"])
def test_a_row_with_few_values_has_a_low_confidence(method):
    frame = amounts()
    frame.iloc[0, 1:] = np.nan
    work = Work(frame, k=3, method=method)
    for sure in confidence(work.analysis()), work.apply(frame)["confidence"].to_numpy():
        assert sure[0] < 0.55 < 0.7 < np.median(sure)


def test_applying_gives_no_cluster_to_a_row_without_a_value():
    full = amounts().assign(id=with_blank_rows()["id"])
    for work in Work(full, k=3), Work(with_blank_rows(), k=3):
        applied = work.apply(with_blank_rows())
        assert (unclustered(applied), match(applied)) == (BLANK, 1)
        assert applied["confidence"][BLANK].isna().all()
        assert applied["unfamiliar"][BLANK].all()
        assert said(applied.attrs["notes"], "No cluster for 3 rows")
        assert unclustered(work.apply(full)) == []  # they have values by now


def test_a_blank_row_is_not_taken_for_the_row_that_has_its_filled_values():
    frame = pd.DataFrame({"a": ["x"] * 9 + ["y"] * 3, "b": ["u"] * 9 + ["v"] * 3})
    assert unclustered(
        Work(frame, k=2).apply(frame.mask(frame.index.to_series() == 0, axis=0))
    ) == [0]


def test_applying_in_blocks_gives_the_same():
    noise = np.random.default_rng(1).normal(size=120).round(2)  # it is filled from like rows
    work = Work(with_gaps(amounts().assign(noise=noise)), k=3)
    frame = with_gaps(with_blank_rows().assign(noise=noise).set_index("id"), 0.4)
    table = read(frame.to_csv()).table
    whole, in_blocks = Applier.of(work.workspace), Applier.of(work.workspace)
    blocks = [in_blocks(table.take(rows)).added for rows in np.array_split(np.arange(120), 17)]
    joined = pd.concat(blocks, ignore_index=True)
    pd.testing.assert_frame_equal(joined, whole(table).added, check_dtype=False)
    assert in_blocks.notes == whole.notes


def test_saved_work_fills_gaps_as_it_did(tmp_path):
    frame = with_gaps(amounts().assign(noise=np.random.default_rng(1).normal(size=120)))
    work, new = Work(frame, k=3), with_gaps(frame + 0.1, seed=1)
    work.save(tmp_path / "w.linklab")
    opened = linklab.load_workspace(tmp_path / "w.linklab")
    pd.testing.assert_frame_equal(opened.apply(new), work.apply(new))


def test_a_rate_is_of_real_values_and_says_of_how_many():
    sign = pd.Series(np.where(TRUTH == 0, "yes", "no")).mask((TRUTH == 0) & (np.arange(120) >= 30))
    work = Work(amounts(n_columns=3).assign(sign=sign), k=3)
    analysis = work.analysis()
    h = analysis.labels[0]
    assert said(profiles(analysis).clusters[h].traits, "(100% of the 10 with a value, against 11%")
    assert "sign: yes (100% of the 10 with a value)" in glances(analysis, analysis.labels)[h].traits
    table = readable_table(by_column(analysis, "sign"), analysis.cluster_names)
    assert table.loc[h, ["Rows", "With a value", "Yes"]].tolist() == ["40", "10", "100%"]


def test_a_filled_value_is_not_drawn_or_compared_as_a_real_one():
    frame = amounts(n_columns=3)
    frame.iloc[0, 0] = np.nan
    analysis = Work(frame, k=3).analysis()
    drawn = two_columns(analysis.dataset, ["c0", "c1"])
    assert drawn.note.endswith(": 1 row with a gap.")
    assert drawn.points[0, 0] < frame["c0"].min() - 1
    assert {line.column: line.differs[1] for line in comparison(analysis, [0, 1])}["c0"] is False


def test_filled_values_explain_nothing():
    X, labels = np.array([[1.0], [3], [99], [5], [7], [-99]]), np.array([0, 0, 0, 1, 1, 1])
    between, total = between_and_total(X, labels, np.abs(X) == 99)
    assert (between[0], total[0]) == pytest.approx((16, 20))


@pytest.mark.parametrize(
    ("name", "first", "role"),
    [("CLIENTNUM", True, "id"), ("acct", False, "id"), ("revenue", False, "number")],
)
def test_unique_numbers_of_nine_digits_are_no_amount(name, first, role):
    frame = frame_of(np.random.default_rng(0).normal(size=(60, 2)))
    numbers = np.random.default_rng(0).choice(10**8, 60, replace=False) * 8 + 10**8 + 1
    frame.insert(0 if first else 2, name, numbers)
    assert read(frame.to_csv(index=False)).schema.roles[name] == role
