import numpy as np
import pytest
from sklearn.decomposition import PCA

import linklab
from linklab.data.builtin import BUILT_IN
from linklab.data.maps.projection import project
from linklab.paths import ASSETS


@pytest.mark.parametrize(
    "name", ["iris", "wine", "glass", "ionosphere", "wdbc", "spambase", "balance-scale"]
)
def test_built_in_tables_are_the_papers(uci, name):
    X, y = uci(name)
    data = linklab.load_dataset(name.removesuffix("-scale"))
    assert np.array_equal(data.X, X)
    assert linklab.agreement(y, data.y).ari == 1


def test_every_shipped_file_is_listed_and_credited():
    credits = (ASSETS / "datasets/CREDITS.md").read_text(encoding="utf-8")
    files = [path for path in (ASSETS / "datasets").iterdir() if path.suffix != ".md"]
    assert {path.stem for path in files} == {name.split("-")[0] for name in BUILT_IN}
    assert all(path.name in credits for path in files)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'pima'\. Choose from iris, wine"):
        linklab.load_dataset("pima")


@pytest.mark.parametrize("shape", [(50, 5), (5, 50), (450, 420)])
def test_the_projection_is_pca(shape):
    X = np.random.default_rng(0).normal(size=shape)
    X[:, :2] *= [90, 40]
    pca = PCA(2, svd_solver="full").fit(X)
    points, kept = project(X)
    assert np.abs(points) == pytest.approx(np.abs(pca.transform(X)), abs=1e-3)
    assert kept == pytest.approx(pca.explained_variance_ratio_.sum())
