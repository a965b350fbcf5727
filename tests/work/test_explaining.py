"""Why a row is where it is, how sure that is, and clusters kept as a column."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

import linklab
from linklab import Work

WINE = linklab.load_dataset("wine")


def wine():
    return pd.DataFrame(WINE.X, columns=WINE.feature_names).rename(index="w{}".format)


def customers(n=300):
    """Two kinds, told apart by three columns. The first customer is a woman among the men."""
    rng, is_rich = np.random.default_rng(0), np.arange(n) % 2 == 0
    frame = pd.DataFrame(
        {
            "gender": np.where(is_rich, "M", "F"),
            "balance": rng.normal(np.where(is_rich, 9000, 1000), 600).round(),
            "visits": rng.normal(np.where(is_rich, 40, 10), 3).round(),
            "spend": rng.normal(np.where(is_rich, 700, 200), 40).round(),
            "shoe": rng.normal(42, 2, n).round(1),
        }
    )
    frame.loc[0, "gender"] = "F"
    return frame


@pytest.mark.parametrize("method", ["auto", "pck"])
def test_an_odd_row_is_explained_by_what_holds_it_and_what_does_not(method):
    frame = customers()
    work = Work(frame, k=2, method=method)
    why, table = work.explain(0), work.table(confidence=True)
    assert (why.cluster, why.runner_up) == (table.cluster[2], table.cluster[1])
    assert (why.confidence, why.placed_by) == (table.confidence[0], "model")
    assert set(why.columns.index[:3]) == {"balance", "visits", "spend"}
    assert why.columns["weight"].is_monotonic_decreasing
    medians = frame.groupby(table.cluster).balance.quantile(0.5, interpolation="lower")
    assert why.columns.loc["balance"].tolist()[:3] == [
        frame.balance[0],
        medians[why.cluster],
        medians[why.runner_up],
    ]
    assert f"More like Cluster {why.runner_up}: gender is F (usually M in this cluster" in str(why)


@pytest.mark.parametrize("method", ["auto", "cop", "mpck"])
def test_moving_the_named_columns_changes_the_cluster_and_moving_others_does_not(method):
    frame = wine()
    work = Work(frame, k=3, method=method)
    work.same("w60", "w100")
    usual = frame.groupby(work.table().cluster).median()
    named, others, rng = frame[::3].copy(), frame[::3].copy(), np.random.default_rng(0)
    for row in named.index:
        why = work.explain(row)
        columns = why.columns.index
        rest = rng.choice(frame.columns.drop(columns), len(columns), replace=False)
        named.loc[row, columns] = usual.loc[why.runner_up, columns]
        others.loc[row, rest] = usual.loc[why.runner_up, rest]
    # Applying has a classifier of its own, which the explanation knows nothing of.
    before = work.table().cluster[::3]
    moved, by_others = ((work.apply(each).cluster != before).mean() for each in (named, others))
    assert moved > 0.6
    assert by_others < moved / 4


@pytest.mark.parametrize("method", ["auto", "cop"])
def test_it_names_what_placed_a_row(method):
    work = Work(wine(), k=3, method=method)
    work.same("w1", "w2")
    assert set(work.table(confidence=True)["placed by"]) == {"model"}
    work.same("w0", "w170")
    moved = [row for row in ("w0", "w170") if work.explain(row).placed_by == "pair"]
    assert len(moved) == 1
    assert "A pair moved it there: you said that it belongs with row" in str(work.explain(moved[0]))

    work.answer("w20", "First")
    work.put(["w100"], "First", similar=False)
    work.add_group("Weak", where="alcohol < 11.5")
    locked = work.table().cluster["w150"]
    work.lock(locked)
    weak = wine().query("alcohol < 11.5").index[0]
    table = work.table(confidence=True)
    for row, placer, words in [
        ("w20", "example", "as an example"),
        ("w100", "hand", "by hand"),
        (weak, "condition", "alcohol < 11.5"),
        ("w150", "lock", "locked"),
    ]:
        why = work.explain(row)
        assert (why.placed_by, why.confidence) == (placer, 1)
        assert table.loc[row, ["placed by", "confidence"]].tolist() == [placer, 1]
        assert words in str(why)
    assert work.explain("w21").runner_up not in (locked, table.cluster[weak])


def test_it_names_the_nearest_answers_by_their_labels():
    frame = customers().rename(index="c{}".format)
    work = Work(frame, k=2)
    for row, group in ("c2", "Rich"), ("c3", "Poor"), ("c4", "Rich"), ("c5", "Poor"):
        work.answer(row, group)
    assert set(work.explain("c7").like_answers) == {"c3", "c5"}
    assert "c3' (given as Poor)" in str(work.explain("c7"))


def test_a_gap_is_never_a_reason():
    frame = customers()
    frame.loc[4, "balance"] = frame.loc[6::4, "spend"] = np.nan
    why = Work(frame, k=2).explain(4)
    assert set(why.columns.index) == {"gender", "visits", "spend"}
    assert why.columns.notna().all(axis=None)
    assert "80% of the columns" in str(why)


def test_shares_and_places_are_given_as_they_are_compared():
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(
        rng.poisson(np.tile([[80, 10, 10], [10, 80, 10]], (40, 1))), columns=[*"abc"]
    )
    shares = Work(counts * 7, k=2, compare="shares").explain(0).columns
    assert shares.loc["a (share of the row)", "value"] == counts.a[0] / counts.loc[0].sum()
    spots = rng.normal(np.tile([[48, 2], [52, 13]], (40, 1)), 0.2).round(2)
    place = Work(pd.DataFrame(spots, columns=["lat", "lon"]), k=2).explain(0).columns
    assert place.loc["lat and lon", "value"] == f"{spots[0, 0]:g}, {spots[0, 1]:g}"


def test_a_text_is_explained_by_its_words():
    rng = np.random.default_rng(0)
    topics = ["refund invoice charge payment money", "parcel courier delivery late tracking"]
    texts = [
        " ".join(["please help today", *rng.choice(topics[i % 2].split(), 4), f"x{i}"])
        for i in range(120)
    ]
    texts[0] = "please help today refund invoice money courier"
    why = Work(pd.DataFrame({"text": texts}), {"text": "text"}, k=2, text="words").explain(0)
    assert (set(why.words), why.runner_up_words) == ({"refund", "invoice", "money"}, ["courier"])
    assert why.columns.empty


def test_a_picture_is_explained_by_its_neighbours():
    work = Work("digits", k=10)
    why, labels, X = work.explain(5), work.table().cluster, work.analysis().X
    for cluster, found in (why.cluster, why.neighbours), (why.runner_up, why.runner_up_neighbours):
        rows = np.setdiff1d(np.flatnonzero(labels == cluster), [5])
        gaps = np.sort(((X[rows] - X[5]) ** 2).sum(axis=1))
        assert ((X[found] - X[5]) ** 2).sum(axis=1) == pytest.approx(gaps[:3])


def test_one_cluster_has_no_runner_up_and_a_row_that_is_left_out_no_reason():
    work = Work(wine(), k=1)
    why = work.explain("w3")
    assert (why.cluster, why.runner_up, why.confidence, len(why.columns)) == (1, None, 1, 0)
    work.exclude("w3")
    assert work.table(confidence=True).loc["w3", ["confidence", "placed by"]].isna().all()
    with pytest.raises(ValueError, match="takes no part"):
        work.explain("w3")


@pytest.mark.parametrize("method", ["auto", "mpck"])
def test_applying_gives_the_works_rows_the_tables_confidence(method, tmp_path):
    frame = wine()
    frame.iloc[5, :8] = np.nan
    work = Work(frame, k=3, method=method)
    work.answer("w20", "First")
    work.answer("w121", None)
    work.different("w60", "w100")
    work.exclude("w9")
    work.save(tmp_path / "w.linklab")
    expected = work.table(confidence=True).confidence
    assert expected.nunique() > 20
    for each in work, linklab.load_workspace(tmp_path / "w.linklab"):
        pd.testing.assert_series_equal(each.apply(frame).confidence, expected)


@pytest.mark.parametrize("method", ["auto", "cop"])
def test_a_new_row_is_about_as_sure_as_its_old_neighbour(method):
    frame = pd.DataFrame(make_blobs(900, 4, centers=3, cluster_std=6, random_state=1)[0])
    work = Work(frame, k=3, method=method)
    old, new = work.table(confidence=True).confidence, work.apply(frame + 0.001).confidence
    assert old.std() > 0.05
    assert (new - old).abs().mean() < old.std() / 3
    assert new.mean() == pytest.approx(old.mean(), abs=0.02)


def test_an_exported_confidence_is_not_clustered_on_again():
    again = Work(Work(wine(), k=3).table(confidence=True), k=3)
    assert again.workspace.dataset.feature_names == WINE.feature_names


def test_kept_clusters_move_nothing_and_can_be_compared_with_later_ones(tmp_path):
    work = Work(wine(), k=2)
    work.rename(1, "Big")
    work.split(2)
    work.exclude("w4")
    before = work.table()
    work.keep_as("first try")
    pd.testing.assert_frame_equal(work.table().drop(columns="first try"), before)
    work.include()
    work.configure(k=5)
    work.save(tmp_path / "w.linklab")
    for each in work, linklab.load_workspace(tmp_path / "w.linklab"):
        table = each.table()
        assert table["first try"].equals(before["cluster name"])
        counts = pd.crosstab(table.cluster, table["first try"])
        assert (
            each.profile("first try")[counts.columns].to_numpy().tolist() == counts.values.tolist()
        )
    work.drop_kept("First try")
    assert "first try" not in work.table()
    work.undo()
    assert "first try" in work.table()


def test_kept_clusters_follow_their_ids_to_next_months_table():
    frame = wine().rename_axis("code").reset_index()
    work = Work(frame, {"code": "id"}, k=3)
    work.keep_as("last month")
    carried = work.carry_over(frame[:20:-1]).table().set_index("code")["last month"]
    assert carried.equals(work.table().set_index("code")["last month"][carried.index])


@pytest.mark.parametrize("name", ["Alcohol", "cluster", " ", 3, "x" * 300])
def test_a_name_that_cannot_be_a_columns_is_refused(name):
    with pytest.raises(ValueError, match="name"):
        Work(wine(), k=3).keep_as(name)


def test_the_figure_draws_the_named_columns_in_the_clusters_colours():
    work = Work(pd.DataFrame(WINE.X), k=3)
    table, traces = work.table(), work.figure(0, 6).data
    for number, rows in table.groupby("cluster"):
        entry = next(each for each in traces if (each.name or "").startswith(f"Cluster {number}"))
        alike = [each for each in traces if each.marker.color == entry.marker.color]
        drawn = [y for each in alike for y in each.y if y is not None]
        assert sorted(drawn) == pytest.approx(sorted(rows[6]))
    with pytest.raises(ValueError, match="no column"):
        work.figure("nothing", 1)
