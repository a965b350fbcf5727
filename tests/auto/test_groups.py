"""AutoCluster with named groups and an automatic k."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

import linklab
from linklab import AutoCluster, agreement, check_pairs, suggest_pairs, suggest_rows
from linklab.auto.check.answers import check_examples

IRIS = linklab.load_dataset("iris")
# Six clusters that touch, so that each border has rows to lose.
CENTRES = 4.5 * np.array([[0, 0], [1, 0], [2, 0], [0.5, 0.87], [1.5, 0.87], [2.5, 0.87]])
X, Y = make_blobs(900, centers=CENTRES * [1, 1.3], random_state=0)


@pytest.fixture(scope="module")
def auto():
    return AutoCluster("auto", warm_start=True, random_state=0)


@pytest.fixture(scope="module")
def before(auto):
    return auto.fit(X).labels_


def central(rows):
    return int(rows[((X[rows] - X[rows].mean(axis=0)) ** 2).sum(axis=1).argmin()])


def spread(rows):
    """Eight rows, two towards each side."""
    order = np.argsort(X[rows], axis=0)
    return np.unique(rows[order[(len(rows) * np.array([0.1, 0.35, 0.65, 0.9])).astype(int)]])


def answered(model, data, y, n_answers):
    groups = {}
    for _ in range(n_answers):
        (row,) = suggest_rows(model.fit(data, groups=groups), data, groups)
        groups.setdefault(y[row], []).append(row)
    return model.fit(data, groups=groups)


def test_without_guidance_it_picks_k_and_says_so(auto):
    auto.fit(X)
    assert (auto.n_clusters_, auto.names_) == (6, [None] * 6)
    assert auto.summary_.startswith("It chose 6 clusters.")
    assert agreement(Y, auto.labels_).ari > 0.9


@pytest.mark.parametrize("cluster", range(6))
def test_one_central_example_claims_its_cluster_and_no_other(auto, before, cluster):
    auto.fit(X, groups={"Mine": [central(np.flatnonzero(before == cluster))]})
    assert auto.names_ == ["Mine"] + [None] * 5
    assert agreement(before, auto.labels_).ari > 0.995
    assert np.mean((auto.labels_ == 0) == (before == cluster)) > 0.995


@pytest.mark.parametrize("name", ["iris", "wdbc", "moons", "balance"])
def test_one_group_does_not_swallow_the_table(name):
    data = linklab.load_dataset(name)
    rows = np.flatnonzero(data.y == data.y[0])[:15:3]
    model = AutoCluster("auto", random_state=0).fit(data.X, groups={"Mine": rows})
    assert np.mean(model.labels_ == 0) <= 0.8


def test_examples_merge_two_clusters_and_leave_the_rest(auto, before):
    rows = [row for cluster in (1, 4) for row in spread(np.flatnonzero(before == cluster))]
    auto.fit(X, groups={"Both": rows})
    assert auto.n_clusters_ == 5
    assert agreement(np.where(before == 4, 1, before), auto.labels_).ari > 0.98


def test_examples_split_a_cluster_and_leave_the_rest(auto, before):
    inside = before == 2
    left = inside & (X[:, 0] < np.median(X[inside, 0]))
    halves = {"Left": spread(np.flatnonzero(left)), "Right": spread(np.flatnonzero(inside & ~left))}
    auto.fit(X, groups=halves)
    assert auto.n_clusters_ == 7
    assert np.mean(auto.labels_[inside] == np.where(left, 0, 1)[inside]) > 0.85
    assert agreement(before[~inside], auto.labels_[~inside]).ari > 0.97


def test_adding_to_one_group_moves_few_rows_between_the_others(auto, before):
    groups = {cluster: [central(np.flatnonzero(before == cluster))] for cluster in range(4)}
    first = auto.fit(X, groups=groups).labels_
    groups[0] = [*groups[0], *spread(np.flatnonzero(before == 0))]
    second = auto.fit(X, groups=groups).labels_
    assert np.mean((first != second) & (first != 0) & (second != 0)) < 0.02


def test_answers_find_every_group_and_leave_none_unnamed(auto):
    assert sorted(answered(auto, X, Y, 12).names_) == list(range(6))
    assert agreement(Y, auto.labels_).ari > 0.9


def test_unnamed_clusters_vanish_where_the_groups_are_no_clusters():
    data = np.random.default_rng(0).uniform(size=(500, 4))
    y = (data[:, 0] + data[:, 1] > 1).astype(int)
    model = AutoCluster("auto", warm_start=True, random_state=0)
    assert model.fit(data).n_clusters_ > 2
    assert answered(model, data, y, 50).n_clusters_ == 2
    assert agreement(y, model.labels_).ari > 0.8


def test_with_a_number_the_further_clusters_stay_unnamed():
    model = AutoCluster(3, random_state=0).fit(IRIS.X, groups={"Setosa": [0, 7]})
    assert model.names_ == ["Setosa", None, None]
    assert np.flatnonzero(model.labels_ == 0).tolist() == list(range(50))


def test_two_hundred_groups():
    data, y = make_blobs(1000, 8, centers=200, cluster_std=0.3, random_state=0)
    groups = {group: np.flatnonzero(y == group)[:1] for group in range(200)}
    assert np.mean(AutoCluster(200, random_state=0).fit_predict(data, groups=groups) == y) > 0.9


@pytest.mark.parametrize(
    ("k", "guidance", "message"),
    [
        ("many", {}, 'whole number or "auto"'),
        (1, {"groups": {"a": [0], "b": [1]}}, "fewer than the 2 groups"),
        (2, {"groups": {"a": [0], "b": [0]}}, "Row 0 is in two groups"),
        (2, {"confirmed": 3}, "must list rows and pairs"),
    ],
)
def test_bad_input_is_explained(k, guidance, message):
    with pytest.raises(ValueError, match=message):
        AutoCluster(k).fit(IRIS.X, **guidance)


def with_a_slip():
    groups = {cluster: list(spread(np.flatnonzero(cluster == Y))) for cluster in range(6)}
    slip = central(np.setdiff1d(np.flatnonzero(Y == 5), groups[5]))
    return groups | {0: [*groups[0], slip]}, slip


def test_a_doubted_example_keeps_its_group_but_draws_no_rows_until_confirmed(auto):
    groups, slip = with_a_slip()
    near = np.argsort(((X - X[slip]) ** 2).sum(axis=1))[1:10]
    auto.fit(X, groups=groups)
    assert (auto.labels_[slip], set(auto.labels_[near])) == (0, {5})
    assert "1 example goes against your other answers" in " ".join(auto.notes_)
    pull = auto.memberships()[near, 0].mean()
    auto.fit(X, groups=groups, confirmed=[slip])
    assert auto.notes_ == []
    assert auto.memberships()[near, 0].mean() > 5 * pull


def test_a_wrong_example_is_ranked_first_with_its_likelier_group(auto):
    groups, slip = with_a_slip()
    table = check_examples(auto, X, groups)
    assert table.loc[0, ["row", "group", "likelier"]].tolist() == [slip, 0, 5]
    assert table["doubt"][0] > 0.9 > 0.1 > table["doubt"].median()


def test_a_groups_only_example_is_not_doubted():
    table = check_examples(AutoCluster("auto"), IRIS.X, {"a": [0, 1, 2], "b": [3]}).set_index("row")
    assert table.loc[3].tolist() == ["b", 0, None]


def test_a_warm_start_and_pickling_change_nothing(auto):
    guidance = {"groups": {"a": [0, 1], "b": [2]}, "cannot_link": [(3, 4)]}
    cold = AutoCluster("auto", random_state=0).fit(X, **guidance)
    warm = pickle.loads(pickle.dumps(auto.fit(X, groups=with_a_slip()[0]))).fit(X, **guidance)
    assert np.array_equal(warm.memberships(), cold.memberships())


@pytest.mark.parametrize("knows_k", [True, False])
def test_a_model_with_only_labels_can_ask_and_check(knows_k):
    model = SimpleNamespace(labels_=IRIS.y, **({"n_clusters": 3} if knows_k else {}))
    groups = {"a": [0, 1, 2, 120], "b": [50, 51], "c": [100, 101, 102], "d": [60]}
    assert set(IRIS.y[suggest_rows(model, IRIS.X, n=3)]) == set(IRIS.y)
    assert len(suggest_pairs(model, IRIS.X, groups=groups, n=2)) == 2
    assert check_examples(model, IRIS.X, groups)["row"][0] == 120
    assert check_pairs(model, IRIS.X, [(5, 6), (7, 110)], groups=groups)["b"][0] == 110


def test_row_questions_come_to_an_end_without_repeats():
    data, groups = np.repeat(IRIS.X[::30], 2, axis=0), {"a": [0], "b": [9]}
    model = AutoCluster("auto", random_state=0).fit(data, groups=groups)
    assert sorted(suggest_rows(model, data, groups, 99, [4])) == [1, 2, 3, 5, 6, 7, 8]


def test_pair_questions_among_many_clusters_do_not_only_prove_them_distinct():
    data, y = make_blobs(600, 10, centers=20, cluster_std=3, random_state=0)
    model, answers = AutoCluster(20, warm_start=True, random_state=0), {True: [], False: []}
    for _ in range(60):
        model.fit(data, must_link=answers[True], cannot_link=answers[False])
        ((a, b),) = suggest_pairs(model, data, *answers.values())
        answers[y[a] == y[b]].append((a, b))
    assert len(answers[True]) >= 10
    assert agreement(y, model.labels_).ari > 0.8


@pytest.mark.parametrize("levels", [[1], [0, 1]], ids=["one column", "one-hot"])
def test_an_unrelated_yes_no_column_does_not_take_over(levels):
    data, y = make_blobs(90, centers=[[0, 0], [4, 4], [8, 8]], random_state=0)
    answer = np.random.default_rng(0).integers(2, size=(90, 1))
    data = np.hstack([data, answer == levels])
    data /= data.std(axis=0)
    assert agreement(y, AutoCluster(3, random_state=0).fit_predict(data)).ari > 0.9


def test_a_rare_group_in_a_tail_is_asked_about():
    rng = np.random.default_rng(0)
    data = rng.normal(size=(600, 6))
    data[:, 1] += data[:, 0]
    data[:15, 5] += 6
    model, groups = (
        AutoCluster("auto", warm_start=True, random_state=0),
        {"usual": list(range(20, 30))},
    )
    asked = linklab.suggest_rows(model.fit(data, groups=groups), data, groups)
    assert asked[0] < 15


def test_the_graph_finds_clusters_in_pixels():
    digits = linklab.load_dataset("digits")
    assert agreement(digits.y, AutoCluster(10, random_state=0).fit_predict(digits.X)).ari > 0.75


def test_fifty_answers_sort_embedded_texts(reference):
    stored = np.load(reference / "vectors/banking-12.npz")
    model = AutoCluster("auto", warm_start=True, random_state=0)
    answered(model, stored["X"].astype(float), stored["y"], 50)
    assert agreement(stored["y"], model.labels_).ari > 0.9


@st.composite
def tiny_cases(draw):
    """Few values, so that equal rows and constant columns are common."""
    n_rows, width = draw(st.integers(2, 10)), draw(st.integers(1, 3))
    cells = st.lists(st.integers(0, 2), min_size=width, max_size=width)
    data = np.array(draw(st.lists(cells, min_size=n_rows, max_size=n_rows)), dtype=float)
    rows, groups = st.integers(0, n_rows - 1), {}
    for row, name in draw(st.dictionaries(rows, st.sampled_from("abc"))).items():
        groups.setdefault(name, []).append(row)
    pairs = st.lists(st.lists(rows, min_size=2, max_size=2, unique=True), max_size=2)
    return data, groups, draw(pairs), draw(pairs)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(tiny_cases(), st.booleans())
def test_examples_keep_their_groups_and_equal_rows_stay_together(case, is_auto):
    data, groups, must, cannot = case
    k = "auto" if is_auto else max(len(groups), 1)
    model = AutoCluster(k, random_state=0)
    model.fit(data, must_link=must, cannot_link=cannot, groups=groups)
    assert set(model.labels_) == set(range(model.n_clusters_))
    assert model.memberships().sum(axis=1) == pytest.approx(1, abs=1e-4)
    for name, rows in groups.items():
        assert {model.names_[label] for label in model.labels_[rows]} == {name}
    guided = {row for rows in [*groups.values(), *must, *cannot] for row in rows}
    free = [row for row in range(len(data)) if row not in guided]
    assert len({(*data[row], model.labels_[row]) for row in free}) == len(
        {tuple(data[row]) for row in free}
    )
    assert check_examples(model, data, groups, must, cannot)["doubt"].between(0, 1).all()
    assert len(suggest_rows(model, data, groups, 99)) == len(data) - sum(map(len, groups.values()))
