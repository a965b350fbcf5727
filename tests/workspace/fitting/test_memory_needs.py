"""A workspace on a server that is short of memory."""

import tracemalloc
from dataclasses import replace

import pytest

from linklab import load_dataset
from linklab.guidance.answers import Example, Pair
from linklab.runtime.budget import BUDGET, BusyError
from linklab.runtime.memory import MB
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.fitting.memory_needs import fit_bytes
from linklab.workspace.storage.stored import record_of, restore
from linklab.workspace.workspace import Workspace

pytestmark = pytest.mark.afresh


@pytest.fixture
def used(monkeypatch):
    megabytes = [400]
    monkeypatch.setattr(BUDGET, "total", 1000 * MB)
    monkeypatch.setattr(BUDGET, "gauges", [lambda: megabytes[0] * MB])
    return megabytes


def test_work_with_too_many_clusters_opens_whole_and_only_its_fit_is_refused(used):
    work = Workspace(load_dataset("digits"))
    work.apply(Say([Pair(0, 10, "must"), Example(3, "Three"), Example(4, "Four")]))
    work.apply(Configure({"k": 1000, "method": "pck"}))
    opened = restore(record_of(work), work.dataset)
    analysis = opened.analyse().affordable()
    assert opened.state == work.state
    assert "k = 1,000" in analysis.refusal.problem
    assert analysis.cluster_names[analysis.labels[3]] == "Three"
    opened.apply(Configure(analysis.refusal.remedies[0].options))
    assert opened.settings.k == "auto"


def test_a_library_caller_is_never_refused():
    work = Workspace(load_dataset("ionosphere"))
    work.apply(Configure({"k": 201, "method": "pck"}))
    assert len(work.analyse().affordable().clusters) == 201


def test_a_full_server_keeps_answers_names_a_cheaper_choice_and_fits_later(used):
    work = Workspace(load_dataset("faces-10"))
    work.apply(Configure({"method": "mpck", "metric_shape": "full per cluster", "seed": 77}))
    used[0] = 100_000
    work.apply(Say([Pair(0, 1, "must")]))
    refusal = work.analyse().affordable().refusal
    assert isinstance(refusal, BusyError)
    assert refusal.remedies[0].options == {"metric_shape": "diagonal"}
    assert work.guidance.pairs == (Pair(0, 1, "must"),)
    used[0] = 400
    assert len(work.analyse().affordable().clusters) == 10


def test_visitors_share_what_no_guidance_enters_and_eviction_changes_no_result():
    iris = load_dataset("iris")
    mine, yours, alone = Workspace(iris), Workspace(iris), Workspace(iris)
    for work in mine, alone:
        work.apply(Say([Pair(60, 120, "must")]))
    alone_labels = alone.analyse().labels
    alone.cache.clear()
    yours.apply(Say([Pair(60, 120, "cannot"), Example(0, "Mine")]))
    theirs, ours = yours.analyse().fit, mine.analyse().fit
    assert ours.model._prepared is theirs.model._prepared
    assert mine.analyse().baseline is yours.analyse().baseline
    assert (mine.analyse().labels == alone_labels).all()
    assert "Mine" not in ours.clusters.names
    assert mine.cache.spare_bytes() > iris.X.nbytes


@pytest.mark.parametrize(
    ("data", "method", "shape"),
    [
        ("digits", "auto", "diagonal"),
        ("faces-10", "mpck", "full per cluster"),
        ("spambase", "rca", "full"),
    ],
)
def test_an_estimate_covers_the_fit_without_being_far_above_it(data, method, shape):
    peaks = []
    for name in "iris", data:  # the first does the imports
        work = Workspace(load_dataset(name))
        work.apply(Configure({"method": method, "metric_shape": shape, "seed": 5}))
        work.apply(Say([Pair(0, 1, "must"), Pair(2, 3, "cannot")]))
        analysis = work.analyse()
        task = replace(analysis.task(*work.guidance.links), earlier={})
        tracemalloc.start()
        analysis.method.fit(task)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < fit_bytes(task.X.shape, work.settings, 4) < 5 * peaks[1]
