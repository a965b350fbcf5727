"""Work on data frames as scientists have them: any types, any index."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import linklab
from linklab import Work

N = 24
SIDE = np.arange(N) % 2


def typed_frame():
    frame = pd.DataFrame(
        {
            "spend": SIDE * 50 + np.arange(N) / 10,
            "visits": pd.array([None, *(SIDE[1:] * 9 + np.arange(N - 1) % 3)], dtype="Int64"),
            "town": np.where(SIDE, "Köln", "Ulm"),
            "branch": pd.Categorical(SIDE * 20 + 10, categories=[30, 20, 10]),
            "size": pd.Categorical(np.where(SIDE, "S", "L"), ["S", "M", "L"], ordered=True),
            "member": SIDE == 1,
            "joined": pd.date_range("2020-01-02", periods=N, tz="Europe/Berlin", unit="s"),
            "wait": pd.to_timedelta(SIDE * 30 + np.arange(N), unit="h"),
            "month": pd.period_range("2020-01", periods=N, freq="M"),
            "ratio": (SIDE + np.arange(N) / 100).astype(np.float32),
            "area": np.where(SIDE, "12", "7"),
        }
    )
    frame.loc[3, ["spend", "town", "joined"]] = None
    return frame


INDEXES = {
    "with holes": pd.Index(np.arange(N)[::-1] * 3),
    "words": pd.Index([f"r{i}" for i in range(N)], name="who"),
    "dates": pd.date_range("2024-01-01", periods=N),
    "levels": pd.MultiIndex.from_product([["a", "b"], range(N // 2)], names=["site", None]),
    "mixed": pd.Index([1.5, ("a", 1), *(f"r{i}" for i in range(N - 2))], dtype=object),
}


def test_the_types_decide_the_roles_and_the_features():
    data = linklab.read_table(typed_frame())
    assert data.schema.roles == {
        **dict.fromkeys(["spend", "visits", "wait", "ratio"], "number"),
        **dict.fromkeys(["town", "branch", "member", "area"], "category"),
        **dict.fromkeys(["joined", "month"], "date"),
        "size": "ordinal",
    }
    features = pd.DataFrame(data.X, columns=data.feature_names)
    assert features["size"][:2].tolist() == [2, 0]
    assert features["wait"][:2].tolist() == [0, 31]
    assert features["joined"][0] == pytest.approx(18263 - 1 / 24)  # Berlin is an hour ahead
    assert set(data.gaps) == {"spend", "visits", "town", "joined"}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_her_frame_comes_back_as_it_was_also_after_saving(index, tmp_path):
    frame = typed_frame().set_axis(index)
    original = frame.copy(deep=True)
    work = Work(frame, k=2)
    work.put([index[0], index[2]], "Even")
    work.different(index[0], index[1])
    table = work.table()
    assert_frame_equal(frame, original)
    assert_frame_equal(table.drop(columns=["cluster", "cluster name"]), original)
    assert (table["cluster name"] == "Even").tolist() == (SIDE == 0).tolist()
    assert work.ask()[0] in index

    work.save(tmp_path / "w.linklab")
    again = linklab.load_workspace(tmp_path / "w.linklab")
    assert_frame_equal(again.table(), table, check_freq=False)
    again.same(index[1], index[5])
    assert [index[1], index[5]] in again.scores().must_link.tolist()
    assert_frame_equal(again.apply(frame)[table.columns], again.table(), check_freq=False)


def test_odd_columns_survive_saving(tmp_path):
    cells = {
        0: SIDE * 5.5,
        "mixed": [1, "two"] * (N // 2),
        "money": [Decimal("1.50"), Decimal("9.25")] * (N // 2),
        "day": [datetime.date(2020, 1, 1 + i) for i in range(N)],
        "tags": [["a", "b"], ["c"]] * (N // 2),
        "band": pd.cut(SIDE, 2),
        "cluster": 7,
    }
    frame = pd.concat([pd.DataFrame(cells), pd.DataFrame({"mixed": SIDE})], axis=1)
    work = Work(frame, roles={0: "log"}, k=2)
    work.prefer(0, "money")
    work.save(tmp_path / "w.linklab")
    expected = frame.rename(columns={"cluster": "cluster (earlier)"})
    for each in work, linklab.load_workspace(tmp_path / "w.linklab"):
        assert_frame_equal(each.table().drop(columns="cluster"), expected)


def test_changing_her_frame_later_changes_nothing():
    frame = typed_frame()
    work = Work(frame, k=2)
    before = work.table()
    frame.loc[0, "spend"] = 1e6
    assert_frame_equal(work.table(), before)


def test_a_word_that_looks_like_a_gap_is_a_value():
    frame = pd.DataFrame({"element": ["Na", "K", "?", None] * 6, "x": SIDE * 1.5})
    data = linklab.read_table(frame)
    assert data.feature_names == ["element = K", "element = Na", "x"]
    assert len(linklab.read_table(frame.astype({"element": "category"})).feature_names) == 4


def test_a_frame_read_by_pandas_gives_the_clusters_of_its_file(reference):
    for path in reference / "tables/penguins.csv", reference / "tables/anneal.csv":
        tables = [Work(data, k=3).table() for data in (path, pd.read_csv(path))]
        assert tables[0]["cluster"].tolist() == tables[1]["cluster"].tolist()


def test_one_column_is_enough():
    table = Work(pd.DataFrame({"x": SIDE * 10 + np.arange(N) / 10}), k=2).table()
    assert linklab.agreement(SIDE, table["cluster"]).ari == 1


def test_a_repeated_or_unknown_label_is_named():
    work = Work(typed_frame().set_axis(["twin", "twin", *range(2, N)]), k=2)
    assert len(work.table()) == N
    for row, words in ("twin", "'twin' names 2 rows"), (99, "no row 99"), (True, "no row True"):
        with pytest.raises(ValueError, match=words):
            work.same(row, 5)


def test_messages_name_a_frames_rows_by_their_labels():
    frame = pd.DataFrame({"x": ["1%", "2%", "3%", "oops"], "y": 1.5}, index=[10, 20, 30, 40])
    with pytest.raises(ValueError, match=r"Row 40, column “x”.*bad_values='gap'"):
        Work(frame)


def test_ids_lead_to_labels():
    frame = typed_frame().assign(customer_id=np.arange(N) + 500).set_axis(INDEXES["with holes"])
    assert Work(frame, k=2).rows([500, "523"]) == [69, 0]
    with pytest.raises(ValueError, match="No column is the ID"):
        Work(typed_frame(), k=2).rows([1])


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ([[1, 2], [3, 4]], {}, r"pandas\.DataFrame"),
        (pd.DataFrame(), {}, "no rows"),
        (typed_frame(), {"separator": ";"}, "separator is for files"),
        (typed_frame(), {"features": "pixels"}, "features is for pictures"),
        (typed_frame(), {"clusters": 3}, "no option “clusters”"),
        (typed_frame(), {"pairs": [(0, 1)]}, "pairs is the path of a file"),
        (typed_frame(), {"roles": {"spent": "number"}}, "no column “spent”"),
        ("no-such.csv", {}, "no file “no-such.csv”"),
        ("work.linklab", {}, "load_workspace"),
    ],
)
def test_what_cannot_be_opened_says_why(data, options, words):
    with pytest.raises(ValueError, match=words):
        Work(data, **options)


def dropped():
    iris = linklab.load_dataset("iris")
    return pd.DataFrame(iris.X).drop(index=range(5, 30))


@pytest.mark.parametrize(
    "call",
    [
        lambda X, rows: linklab.AutoCluster(3).fit(X, groups={"A": rows}),
        lambda X, rows: linklab.COPKMeans(3).fit(X, must_link=[rows]),
        lambda X, rows: linklab.RCA().fit(X, must_link=pd.MultiIndex.from_tuples([tuple(rows)])),
        lambda X, rows: linklab.coherence(X, [rows], [(0, 1)]),
        lambda X, rows: linklab.suggest_rows(linklab.PCKMeans(3).fit(X), X, {"A": rows}),
    ],
)
def test_an_estimator_refuses_labels_that_are_not_positions(call):
    X = dropped()
    with pytest.raises(ValueError, match=r"linklab\.Work"):
        call(X, X.index[[40, 41]])
    call(X, X.index[[2, 3]])  # here the two agree
    call(X.reset_index(drop=True), pd.Index([40, 41]))


def test_positions_in_a_plain_list_are_still_taken():
    labels = linklab.COPKMeans(3, random_state=0).fit_predict(dropped(), must_link=[(0, 124)])
    assert labels[0] == labels[124]
