"""What a full server lets go of, and that nothing changes by it."""

import pickle
import time

import numpy as np
import pandas as pd
import pytest

import linklab
from linklab.auto import automatic
from linklab.files.tables import parse_table
from linklab.runtime.budget import Budget, BusyError
from linklab.runtime.memory import MB


class Results:
    """Of 100 MB, of which 80 are quick to make again."""

    def __init__(self, seconds_ago):
        self.size, self.last_used, self.is_lean = 100 * MB, time.monotonic() - seconds_ago, False

    def spare_bytes(self):
        return self.size

    def shrink(self):
        self.size, self.is_lean = 20 * MB, True

    def clear(self):
        self.size, self.is_lean = 0, True


def full_server():
    holders = [Results(seconds_ago) for seconds_ago in (600, 20, 10, -5)]
    budget = Budget(lambda: 520 * MB + sum(holder.size for holder in holders))
    budget.total = 1000 * MB
    for holder in holders:
        budget.watch(holder)
    return budget, holders


def test_a_background_run_leaves_the_slow_results_of_those_at_work():
    budget, holders = full_server()
    with pytest.raises(BusyError), budget.reserve(350 * MB, "It", can_wait=True):
        pass
    assert [holder.size // MB for holder in holders] == [0, 20, 20, 20]


@pytest.mark.parametrize(
    ("need", "left"),
    [
        (90, [0, 100, 100, 100]),
        (250, [0, 20, 20, 100]),
        (350, [0, 20, 0, 20]),
        (370, [0, 0, 0, 20]),
    ],
)
def test_the_idle_go_first_then_the_cheap_parts_and_the_next_to_click_keeps_hers_longest(
    need, left
):
    budget, holders = full_server()
    with budget.reserve(need * MB, "It"):
        assert [holder.size // MB for holder in holders] == left


def test_a_shrunken_cache_gives_the_same_clusters_without_preparing_again(monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        rng.normal(size=(6000, 20)) + rng.normal(size=(3, 20))[np.arange(6000) % 3]
    )
    work = linklab.Work(frame, k=3)
    work.different(0, 3)
    expected = work.table(confidence=True)
    work.undo()
    cache = work.workspace.cache
    before = cache.spare_bytes()
    cache.shrink()
    assert 0 < cache.spare_bytes() < 0.6 * before
    monkeypatch.setattr(automatic, "Prepared", None)
    work.different(0, 3)
    pd.testing.assert_frame_equal(work.table(confidence=True), expected, check_exact=True)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_packed_cells_come_back_as_they_were(kind):
    frame = pd.DataFrame({"code": ["007", "", "NA", "é"], "x": [1.5, -0.0, 1e-300, np.nan]})
    content = frame.to_csv(index=False).encode() if kind == "csv" else frame.to_parquet()
    table, twin = (parse_table(content, f"t.{kind}") for _ in range(2))
    assert table.spare_bytes() > 0
    table.clear()
    assert (table.spare_bytes(), len(table)) == (0, 4)
    for each in pickle.loads(pickle.dumps(table)), table:
        pd.testing.assert_frame_equal(each.frame, twin.frame, check_exact=True)
        assert each.fingerprint == twin.fingerprint
