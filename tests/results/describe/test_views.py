import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.support.plots import MOODS, customer_work, customers, hidden_groups

from linklab import Work, load_dataset
from linklab.data.maps.discriminants import apartness, discriminants, neighbours_in, whitening
from linklab.results.describe import shading
from linklab.results.describe.axes import axis_names
from linklab.results.describe.parting import hides_clusters
from linklab.results.describe.shading import shading_for
from linklab.results.describe.ticks import date_ticks
from linklab.results.describe.views import kind_of, picture
from linklab.workspace.kept import shown_data
from linklab.workspace.settings import View


def drawn(work, *columns):
    return picture(work.analysis(), View("columns", columns), None)


def read_off(flat, side):
    """The words at the tick nearest to each point."""
    places, words = zip(*flat.ticks[side][0], strict=True)
    return [words[j] for j in np.abs(flat.points[:, side, None] - places).argmin(axis=1)]


@pytest.mark.parametrize("roles", [{}, {"town": "shown", "kids": "shown"}])
def test_each_row_lies_at_its_level_and_stays_there(roles):
    frame = customers()
    frame.loc[4, "town"] = None
    work = customer_work(frame, **roles)
    flat = drawn(work, "town", "kids")
    assert read_off(flat, 0) == frame["town"].fillna("(empty)").tolist()
    assert read_off(flat, 1) == frame["kids"].astype(str).tolist()
    assert len(np.unique(flat.points[:, 0])) == len(frame)
    assert not flat.equal
    work.exclude([0])
    assert np.array_equal(drawn(work, "town", "kids").points, flat.points[1:])


def test_ordered_answers_dates_and_logs_show_their_own_units():
    work, frame = customer_work(), customers()
    flat = drawn(work, "mood", "spend")
    assert [word for _, word in flat.ticks[0][0]] == MOODS
    assert read_off(flat, 0) == frame["mood"].tolist()
    at = {word: place for each in flat.ticks[1] for place, word in each}
    assert flat.points[-1, 1] == pytest.approx(at["10,000"])
    assert at["1,000"] - at["100"] == pytest.approx(np.log(10), abs=0.001)
    for each in work, customer_work(joined="shown"):
        flat = drawn(each, "joined", "spend")
        at = {word: place for ticks in flat.ticks[0] for place, word in ticks}
        assert (flat.points[0, 0], at["2021"] - at["2020"]) == (at["2020"], 366)


def test_times_within_a_day_get_hours():
    assert [(0.25, "1970-01-01 06:00"), (0.5, "1970-01-01 12:00")] in date_ticks(0.2, 0.6)


def test_rare_levels_share_a_place():
    frame = customers().assign(shop=[f"s{min(i, 30)}" for i in range(90)])
    words = read_off(drawn(customer_work(frame, shop="shown"), "shop", "kids"), 0)
    assert (words[-1], len(set(words)), words.count("(others)")) == ("s30", 21, 11)


@pytest.mark.parametrize(
    ("stored", "axes"),
    [
        (("town = Bath", "kids"), ["town", "kids"]),
        (("gone", "kids"), ["spend (log scale)", "kids"]),
        ((), ["spend (log scale)", "joined"]),
    ],
)
def test_stored_axes_open_whatever_they_name(stored, axes):
    assert drawn(customer_work(), *stored).axes == axes


def test_every_axis_on_offer_can_be_drawn():
    frame = customers().assign(
        blank=None, same=7, hour=np.arange(90) % 24, likes=["a; b", "b", "c; a"] * 30, one="x"
    )
    roles = {"blank": "shown", "same": "number", "hour": "cyclic", "likes": "set", "one": "label"}
    work = customer_work(frame, **roles)
    names = axis_names(work.analysis().dataset)
    assert {"likes: a", "hour", "hour (sine)", "blank"} <= set(names)
    for name in names:
        flat = drawn(work, name, name)
        assert np.isfinite(flat.points).all()
        assert flat.axes[0].startswith(name)
    assert read_off(drawn(work, "likes: a", "hour"), 0)[:3] == ["yes", "no", "yes"]


def test_two_columns_of_whole_numbers_are_drawn_where_they_are():
    frame = pd.DataFrame({"a": [0, 1, 2, 3, 3], "b": [1, 1, 0, 2, 2]})
    flat = drawn(Work(frame, {"a": "number", "b": "number"}, k=2))
    assert np.array_equal(flat.points, frame)
    assert flat.equal


def test_kept_clusters_are_an_axis_and_keep_their_colours():
    work = customer_work()
    work.rename(2, "Mine")
    before = work.table()["cluster name"].tolist()
    work.keep_as("first try")
    work.configure(k=5)
    work.exclude([0])
    analysis = work.analysis()
    assert "first try" in axis_names(shown_data(analysis))
    assert read_off(drawn(work, "first try", "kids"), 0) == before[1:]
    shaded = shading_for(analysis, View(colour_by="first try"), np.arange(89))
    assert [shaded.names[code] for code in shaded.codes] == before[1:]
    assert shaded.colours[shaded.names.index("Mine")] == "#E69F00"


def test_confidence_has_fixed_bands_and_her_column_of_that_name_is_her_own(monkeypatch):
    chances = np.array([1, 0.95, 0.949, 0.8, 0.799, 0.6, 0.599, 0])
    monkeypatch.setattr(shading, "confidence", lambda _, rows: chances[rows])
    work = customer_work(customers().assign(confidence=["hi", "lo"] * 45), confidence="shown")
    work.answer(5, "Mine")
    analysis, rows = work.analysis(), np.arange(90)
    shaded = shading_for(analysis, View(measure="confidence"), rows[:8])
    assert shaded.names == ["95% or more", "80% to 95%", "60% to 80%", "under 60%: unsure"]
    assert shaded.codes == [0, 0, 1, 1, 2, 2, 3, 3]
    assert shading_for(analysis, View(colour_by="confidence"), rows).names == ["hi", "lo"]
    placed = shading_for(analysis, View(measure="placed by"), rows)
    assert (placed.names, np.flatnonzero(placed.codes).tolist()) == (
        ["the model", "an example"],
        [5],
    )


def test_for_two_clusters_the_first_direction_is_fishers():
    rng = np.random.default_rng(0)
    labels = np.arange(400) % 2
    X = (rng.normal(size=(400, 6)) + labels[:, None]) @ rng.normal(size=(6, 6))
    Z = (X - X.mean(axis=0)) @ whitening(X)
    across, up = (Z @ discriminants(Z, labels)).T
    fishers = LinearDiscriminantAnalysis().fit_transform(X, labels)[:, 0]
    assert abs(np.corrcoef(across, fishers)[0, 1]) > 0.9999
    assert abs(np.corrcoef(across, up)[0, 1]) < 0.01


def test_many_columns_do_not_part_labels_that_mean_nothing():
    X, labels = np.random.default_rng(0).normal(size=(200, 500)), np.arange(200) % 2
    Z = (X - X.mean(axis=0)) @ whitening(X)
    assert apartness(neighbours_in(Z @ discriminants(Z, labels)), labels) < 0.65


def test_many_clusters_lie_further_apart_than_along_fishers_directions():
    digits = load_dataset("digits")
    X, labels = digits.X, digits.label_codes
    Z = (X - X.mean(axis=0)) @ whitening(X)
    fishers = LinearDiscriminantAnalysis().fit_transform(X, labels)[:, :2]
    ours = apartness(neighbours_in(Z @ discriminants(Z, labels)), labels)
    assert ours > apartness(neighbours_in(fishers), labels) + 0.05


def is_offered(work):
    flat = picture(work.analysis(), View("pca"), None)
    return hides_clusters(work.analysis(), flat.points, flat.key)


def test_the_parted_view_is_offered_where_the_overview_hides_the_clusters():
    work, truth = hidden_groups()
    assert is_offered(work)
    assert not is_offered(Work("iris", k=3))
    across = picture(work.analysis(), View("parted"), None).points[:, 0]
    assert len(set(zip(across > 0, truth, strict=True))) == 2


def test_the_parted_view_holds_still_until_the_clusters_are_others():
    work, view = Work("wine", k=3), View("parted")
    work.configure(scaling="standard")
    before, labels = picture(work.analysis(), view, None), work.analysis().labels
    work.same(0, 177)
    assert not np.array_equal(work.analysis().labels, labels)
    after = picture(work.analysis(), view, None)
    assert after.key == before.key
    assert np.array_equal(after.points, before.points)

    work, _ = hidden_groups()
    before = picture(work.analysis(), view, None)
    work.remove_group("Low")
    work.add_group("Left", where="c > 0 and a < 0")
    work.add_group("Rest", where="c <= 0 or a >= 0")
    assert picture(work.analysis(), view, None).key != before.key


def test_a_view_that_the_work_does_not_have_gives_way_to_the_overview():
    analysis = Work("iris", k=1).analysis()
    for kind in "parted", "learned":
        assert kind_of(analysis, View(kind)) == "pca"
