import json

import numpy as np
import pytest

from tests.support.board import Tab

from linklab import load_dataset
from linklab.board.coherence_view import MOST_LINKS
from linklab.workspace.scores import Scores


def overlaps_in(grid):
    on_must, on_cannot = ([link["covered"] for link in grid[kind]] for kind in ("must", "cannot"))
    return (np.array(on_must) + np.array(on_cannot).T) / 2


def test_it_is_sent_only_while_unfolded_and_needs_both_kinds():
    tab = Tab(load_dataset("iris"), k=3)
    assert tab.type_pair(1, 2)["coherence"] is None
    assert tab.send("coherence", around=[])["coherence"] == {"around": [], "grid": None}
    grid = tab.type_pair(51, 101, "cannot")["coherence"]["grid"]
    assert grid["names"] == {"0": "1", "1": "2", "50": "51", "100": "101"}
    assert tab.send("coherence", around=None)["coherence"] is None


@pytest.mark.parametrize("settings", [{}, {"method": "mpck", "learned_coherence": True}])
def test_the_empty_cells_are_the_score(settings):
    tab = Tab(load_dataset("iris"), k=3, **settings)
    tab.send("random", count=16)
    overlaps = overlaps_in(tab.send("coherence", around=[])["coherence"]["grid"])
    report = Scores(tab.workspace.analyse()).report
    assert 0 < report.coherence < 1
    assert (overlaps == 0).mean() == report.coherence
    assert overlaps.mean() == pytest.approx(report.mean_overlap)


def test_with_2000_pairs_it_is_small_and_has_the_largest_clash_and_the_selected_pair():
    tab = Tab(load_dataset("iris"), k=3)
    for _ in range(2):
        tab.send("random", count=1000)
    report = Scores(tab.workspace.analyse()).report
    view = tab.send("coherence", around=[])["coherence"]
    overlaps = overlaps_in(view["grid"])
    assert sum(view["grid"]["totals"]) == 2000
    assert overlaps.shape == (MOST_LINKS, MOST_LINKS)
    assert overlaps.max() == pytest.approx(report.clashes[0].overlap)
    assert len(json.dumps(view)) < 50_000

    shown = [link["rows"] for link in view["grid"]["must"]]
    other = next(link for link in report.must_link.tolist() if link not in shown)
    grid = tab.send("coherence", around=[*other, "must"])["coherence"]["grid"]
    assert other in [link["rows"] for link in grid["must"]]
