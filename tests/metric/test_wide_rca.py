import numpy as np
import pytest

from linklab import RCA
from linklab.metric import rca


@pytest.mark.parametrize("columns", ["standard", "uneven", "dependent"])
def test_few_must_links_give_what_the_full_decomposition_gives(columns, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 20)) @ rng.normal(size=(20, 20))
    X /= X.std(axis=0) if columns == "standard" else rng.uniform(0.01, 100, 20)
    if columns == "dependent":
        X[:, 0] = X[:, 1] + X[:, 2]
    must = [(0, 1), (1, 2), (5, 9), (30, 40)]
    quick = RCA().fit(X, must_link=must)
    monkeypatch.setattr(rca, "low_rank_whitener", lambda *_: None)
    full = RCA().fit(X, must_link=must)
    assert (quick._turn is None) == (columns == "standard")
    assert quick.transform(X) == pytest.approx(full.transform(X), abs=1e-7)
    assert quick.notes_ == full.notes_
