"""A small random forest, for groups that are rules such as "spends over 5,000"."""

import numpy as np

from linklab.arrays import Floats
from linklab.auto.numerics import Features

TREES = 32


def forest_predictions(
    columns: Features, targets: Floats, weights: Floats, others: Features
) -> tuple[Features, Features]:
    """For `others`, and for each given row by the trees that did not see it.

    scikit-learn's own forest spends longer on checking and cloning than on growing trees this small.
    """
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    rng, n = np.random.RandomState(0), len(columns)
    every = np.vstack([columns, others])
    total = np.zeros((len(others), targets.shape[1]), dtype=np.float32)
    left_out, n_votes = np.zeros((n, targets.shape[1]), dtype=np.float32), np.zeros((n, 1))
    with config_context(skip_parameter_validation=True):
        for _ in range(TREES):
            draws = np.bincount(rng.randint(n, size=n), minlength=n)
            model = DecisionTreeRegressor(max_features=1 / 3, random_state=rng)
            tree = model.fit(columns, targets, draws * weights, check_input=False).tree_
            found = tree.value[:, :, 0].astype(np.float32)[tree.apply(every)]
            total += found[n:]
            left_out[draws == 0] += found[:n][draws == 0]
            n_votes[draws == 0] += 1
    total /= TREES
    return total, (left_out / np.maximum(n_votes, 1)).astype(np.float32)
