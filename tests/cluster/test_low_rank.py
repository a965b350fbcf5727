"""The low-rank metrics against the full matrices, which are tested against the literal equations."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from linklab import MKMeans, MPCKMeans, sample_pairs
from linklab.cluster import low_rank


@pytest.mark.parametrize("make", [MKMeans, MPCKMeans])
@pytest.mark.parametrize("shape", [(90, 40), (48, 70)], ids=["tall", "wide"])
@pytest.mark.parametrize("seed", range(3))
def test_it_is_the_same_fit_as_with_full_matrices(make, shape, seed, monkeypatch):
    rng, (n, d) = np.random.default_rng(seed), shape
    y = np.arange(n) % 4
    X = (rng.normal(size=(4, d))[y] + rng.normal(size=shape)) * rng.uniform(0.5, 5, d)
    X[:, 7] = 1
    y[:16] = rng.integers(4, size=16)
    must, cannot = sample_pairs(y, n_must=10, n_cannot=25, random_state=rng)

    def fitted():
        model = make(4, diagonal=False, per_cluster=True, weight=0.01, n_init=2, random_state=0)
        return model.fit(X, must_link=must, cannot_link=cannot)

    ours = fitted()
    monkeypatch.setattr(low_rank, "is_worthwhile", lambda *_: False)
    full = fitted()
    assert isinstance(ours._learned, low_rank.LowRankMetric)
    assert not isinstance(full._learned, low_rank.LowRankMetric)
    assert (ours.labels_ == full.labels_).all()
    assert (ours.predict(X + 0.01) == full.predict(X + 0.01)).all()
    assert ours.objective_ == pytest.approx(full.objective_)
    assert np.abs(ours.metric_ - full.metric_).max() < 1e-6 * np.abs(full.metric_).max()
    assert ours.column_weights() == pytest.approx(full.column_weights(), abs=1e-6)
    gaps = np.array([X[i] - X[j] for i in range(6) for j in range(i + 1, 6)])
    lengths = np.sqrt(np.einsum("ij,jk,ik->i", gaps, full.metric_.mean(axis=0), gaps))
    for model in ours, full:
        space = model.learned_space(X)
        assert space.shape[1] <= d
        assert pdist(space[:6]) == pytest.approx(lengths)
