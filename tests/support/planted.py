"""Tables with three known groups, each with one trouble that used to hide them."""

import numpy as np
import pandas as pd

import linklab

TRUTH = np.arange(120) % 3


def frame_of(values, prefix="c"):
    return pd.DataFrame(values).add_prefix(prefix)


def amounts(seed=0, n_columns=9):
    """Each group is six deviations higher in a third of the columns."""
    noise = np.random.default_rng(seed).normal(10, 1, (len(TRUTH), n_columns))
    return frame_of(noise + 6 * (np.arange(n_columns) % 3 == TRUTH[:, None])).round(2)


def with_gaps(frame, share=0.2, seed=0):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


def counts(seed=0, n_columns=12):
    """The groups differ in their shares, and the rows far more in their totals."""
    rng = np.random.default_rng(seed)
    shares = 1 + 0.8 * (np.arange(n_columns) % 3 == TRUTH[:, None])
    return frame_of(rng.poisson(shares * rng.uniform(150, 3000, (len(TRUTH), 1))), "taxon ")


def curves(seed=0, n_columns=12):
    """The groups differ in where they peak, and the rows far more in their level."""
    rng = np.random.default_rng(seed)
    peaks = 2.0 * (np.arange(n_columns) % 3 == TRUTH[:, None])
    levels = rng.uniform(-15, 15, (len(TRUTH), 1))
    return frame_of(peaks + levels + rng.normal(0, 0.3, peaks.shape), "week ").round(2)


def towns(longitudes=(179.0, 180.0, -179.0), names=("lat", "lon")):
    """The middle one lies on both sides of 180°."""
    rng = np.random.default_rng(0)
    east = np.array(longitudes)[TRUTH] + rng.normal(0, 0.04, len(TRUTH))
    columns = rng.normal(-17, 0.04, len(TRUTH)), (east + 180) % 360 - 180
    return pd.DataFrame(dict(zip(names, columns, strict=True))).round(5)


def match(table):
    """The ARI with the truth, of the rows that have a cluster."""
    clusters = table["cluster"].reset_index(drop=True).dropna()
    return linklab.agreement(TRUTH[clusters.index], clusters.astype(int)).ari


def said(notes, words):
    return [note for note in notes if words in note]
