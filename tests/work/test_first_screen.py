"""The first clusters as a person meets them: the notes, the other offers and the least size."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

import linklab
from linklab import Work, agreement
from linklab.cli.entry import main
from linklab.guidance.least_size import LeastSize
from linklab.guidance.settling import Facts, no_rows, settled
from linklab.results.advise.offers import described_offers, stabilities_of
from linklab.results.export.report import clustering_report
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.methods import METHODS

TOPICS = (
    "refund invoice charged payment",
    "parcel courier late address",
    "password login locked reset",
)


def frame_of(X):
    return pd.DataFrame(X, columns=list("abcdefgh")[: X.shape[1]])


def nested():
    """Two far regions, with three clusters in each."""
    centres = [[far + 6 * near, far, 6 * (near == 1), far] for far in (0, 40) for near in range(3)]
    X, y = make_blobs(240, centers=centres, cluster_std=0.7, random_state=0)
    return frame_of(X), y


def messages():
    rng, topic = np.random.default_rng(0), np.arange(90) % 3
    filler = np.array(
        ["please", "help", "me", "with", "my", "the", "today", "again", "thanks", "hello"]
    )
    texts = [" ".join([*rng.choice(TOPICS[t].split(), 3), *rng.choice(filler, 4)]) for t in topic]
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(365, size=90), unit="D")
    columns = {"received": days, "channel": rng.choice(["chat", "mail"], 90), "message": texts}
    return pd.DataFrame(columns), topic


def said(work, words):
    return [note for note in work.notes if words in note]


@pytest.mark.parametrize("shape", [(60, 3), (300, 2), (300, 5), (1000, 8)])
@pytest.mark.parametrize("method", ["auto", "cop"])
def test_noise_is_said_to_show_no_groups(shape, method):
    work = Work(frame_of(np.random.default_rng(0).uniform(size=shape)), method=method)
    assert said(work, "no clear groups") or said(work, "mostly follow")
    assert work.table()["cluster"].nunique() <= (3 if shape[1] > 2 else 8)


def test_the_report_says_it_too():
    work = Work(frame_of(np.random.default_rng(0).normal(size=(200, 5))))
    assert "no clear groups" in clustering_report(work.analysis())


@pytest.mark.parametrize("name", ["wine", "iris", "corners", "moons", "wdbc"])
def test_clear_groups_get_no_such_note(name):
    work = Work(pd.DataFrame(linklab.load_dataset(name).X), k=4 if name == "corners" else "auto")
    assert not said(work, "no clear groups") + said(work, "mostly follow")


@pytest.mark.parametrize("role", ["category", "shown"])
def test_a_column_that_the_clusters_follow_is_named_until_it_is_relied_on_less(role):
    rng, batch = np.random.default_rng(0), np.arange(150) % 3
    frame = frame_of(rng.normal(size=(150, 4)) + 6 * np.eye(4)[batch])
    frame["lab"] = np.array(list("PQR"))[batch]
    work = Work(frame, {"lab": role})
    assert said(work, "mostly follow the column “lab”")
    work.rely_less("lab")
    assert not said(work, "“lab”")


def test_a_lone_row_is_named_by_its_label():
    frame = frame_of(make_blobs(72, 4, centers=3, random_state=1)[0]).set_axis(range(100, 172))
    frame.loc[140] = 5000
    work = Work(frame)
    assert said(work, "Row 140 lies far")
    assert work.table()["cluster"].value_counts().min() >= 23


def test_a_file_of_messages_opens_on_them():
    frame, topic = messages()
    work = Work(frame, k=3)
    assert agreement(topic, work.table()["cluster"]).ari > 0.9
    assert said(work, "“received” and “channel”: shown but not clustered on")


def test_a_text_has_a_say_beside_other_columns():
    frame, topic = messages()
    work = Work(frame, {"received": "date", "channel": "category"}, k=3)
    assert agreement(topic, work.table()["cluster"]).ari > 0.8


def test_without_the_messages_the_other_columns_come_back():
    roles = linklab.read_table(messages()[0], roles={"message": "ignored"}).schema.roles
    assert roles == {"received": "date", "channel": "category", "message": "ignored"}


def test_names_and_remarks_are_no_messages():
    frame, _ = messages()
    titles = frame.assign(message=frame["message"].str.title())
    remarks = frame.assign(age=np.arange(90) % 40 + 20, spend=np.arange(90) * 1.5)
    for each in titles, remarks:
        assert linklab.read_table(each).schema.roles["message"] == "shown"


@pytest.mark.parametrize("method", ["auto", "cop", "mpck", "combined"])
def test_each_offer_is_what_choosing_it_gives_and_answers_build_on_it(method):
    frame, y = nested()
    work = Work(frame.set_axis(range(500, 740)), method=method)
    offers = work.offers()
    assert 2 < len(offers) <= 4
    assert offers[0].equals(work.table()["cluster"])
    assert max(agreement(y, each).ari for each in offers) > 0.95
    assert all(agreement(a, b).ari < 0.8 for i, a in enumerate(offers) for b in offers[:i])
    for position, offer in enumerate(offers[1:], 1):
        work.choose(position)
        assert work.table()["cluster"].equals(offer)
        together = offer.index[offer == offer.iloc[0]]
        work.same(together[0], together[-1])
        assert work.table()["cluster"].equals(offer)
        work.undo()
        work.undo()
        assert work.table()["cluster"].equals(offers[0])


def test_a_choice_is_saved_and_outlasts_a_name_that_is_taken_back(tmp_path):
    work = Work(nested()[0])
    work.choose(len(work.offers()) - 1)
    work.rename(1, "First")
    work.rename("First", "")
    work.save(tmp_path / "work.linklab")
    opened = linklab.load_workspace(tmp_path / "work.linklab")
    assert opened.workspace.state.base.is_chosen
    assert opened.table()["cluster"].equals(work.table()["cluster"])


def test_offers_follow_her_answers():
    work = Work(nested()[0])
    work.same(0, 1)
    work.different(2, 3)
    work.lock(int(work.table()["cluster"][5]))
    locked = work.table()["cluster"] == work.table()["cluster"][5]
    for offer in work.offers():
        assert offer[0] == offer[1]
        assert offer[2] != offer[3]
        assert (offer == offer[5]).equals(locked)


def test_an_offer_that_is_not_there_is_refused():
    with pytest.raises(ValueError, match="There is no offer 9"):
        Work("iris").choose(9)


def test_a_real_grouping_is_more_stable_than_an_arbitrary_one():
    frame = frame_of(make_blobs(200, 5, centers=3, random_state=1)[0])
    analysis = Work(frame).analysis()
    found, parted_by = zip(*described_offers(analysis, lambda share: None), strict=True)
    now, *others = stabilities_of(analysis, found, lambda share: None)
    assert now > 0.95
    assert min(others) < 0.85
    assert all(parted_by)


def with_a_clump():
    sizes, centres = [100, 100, 100, 6], [[0, 0], [8, 0], [0, 8], [60, 60]]
    return frame_of(make_blobs(sizes, centers=centres, shuffle=False, random_state=0)[0])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("least", [20, "10%"])
def test_no_unnamed_cluster_is_below_the_least_size(method, least):
    work = Work(with_a_clump(), k=4, method=method, min_size=least)
    work.same(0, 1)
    sizes = work.table()["cluster"].value_counts()
    assert len(sizes) == 4
    assert sizes.min() >= (20 if least == 20 else 31)


def test_her_own_group_may_be_smaller_and_pairs_still_hold():
    work = Work(with_a_clump(), k=4, min_size=20)
    work.put(list(range(300, 306)), "Far", similar=False)
    assert (work.table()["cluster name"] == "Far").sum() == 6
    work.undo()
    for row in 0, 100, 200:
        work.different(300, row)
    clusters = work.table()["cluster"]
    assert clusters.value_counts().min() >= 20
    assert clusters[300] not in set(clusters[[0, 100, 200]])


def test_the_least_size_is_not_blamed_on_her_answers():
    from linklab.workspace.scores import Scores

    assert len(Scores(Work(with_a_clump(), k=4, min_size=20).analysis()).moved_rows) == 0


@pytest.mark.parametrize(
    ("least", "words"),
    [
        (100, "too few for 4 clusters"),
        ("many", "whole number"),
        (-3, "whole number"),
        (0.05, "such as 5%"),
    ],
)
def test_a_bad_least_size_is_refused(least, words):
    with pytest.raises(ValueError, match=words):
        Work(with_a_clump(), k=4, min_size=least)


def test_the_command_line_takes_a_least_size(tmp_path):
    with_a_clump().to_csv(tmp_path / "in.csv", index=False)
    flags = ["--k", "4", "--min-size", "8%", "--out", str(tmp_path / "out.csv")]
    assert main(["cluster", str(tmp_path / "in.csv"), *flags]) == 0
    assert pd.read_csv(tmp_path / "out.csv")["cluster"].value_counts().min() >= 25


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(2, 6), st.integers(2, 10), st.booleans())
def test_with_rows_to_spare_the_least_size_is_always_reached(seed, k, least, keeps_count):
    rng = np.random.default_rng(seed)
    space = rng.integers(4, size=(60, 2)).astype(float)
    before = Clusters.padded(rng.choice(k, 60, p=rng.dirichlet(np.ones(k) / 2))).tidied()
    facts = Facts(least=LeastSize(least, no_rows(), no_rows(), space))
    labels = settled(before.labels, len(before), None, facts, may_add=not keeps_count)
    after = Clusters.padded(labels).tidied()
    assert np.bincount(after.labels).min() >= least
    assert len(after) == len(before) or not keeps_count
