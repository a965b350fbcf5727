"""Drawing pairs from labels, as the experiments of both papers do."""

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Ints, Seed, as_codes, as_generator, check_count, check_number
from linklab.errors import InputError


def sample_pairs(
    labels: ArrayLike,
    n_pairs: int | None = None,
    *,
    n_must: int = 0,
    n_cannot: int = 0,
    noise: float = 0.0,
    random_state: Seed = None,
) -> tuple[Ints, Ints]:
    """Draw distinct pairs of rows uniformly, and let the labels say which kind each is.

    Parameters
    ----------
    labels : array-like of shape (n_rows,)
    n_pairs : int, optional
        How many pairs, of whichever kind comes up.
    n_must, n_cannot : int
        How many of each kind. Give these or `n_pairs`.
    noise : float from 0 to 1
        The share of the pairs (rounded) that are then given the wrong kind.
        Noisy pairs can contradict each other.
    random_state : int, RandomState, Generator or None

    Returns
    -------
    must_link, cannot_link : ndarray of shape (m, 2)
    """
    check_number("noise", noise, high=1)
    rng = as_generator(random_state)
    codes = as_codes(labels)
    if n_pairs is None:
        pairs = np.vstack([draw(codes, "must", n_must, rng), draw(codes, "cannot", n_cannot, rng)])
    elif n_must or n_cannot:
        raise InputError("Give n_pairs, or n_must and n_cannot, but not both.")
    else:
        pairs = draw(codes, "pairs", n_pairs, rng)
    same = codes[pairs[:, 0]] == codes[pairs[:, 1]]
    if noise:
        same[rng.choice(len(pairs), round(noise * len(pairs)), replace=False)] ^= True
    return pairs[same], pairs[~same]


def draw(
    codes: Ints, kind: str, count: int, rng: np.random.Generator, *, cap: bool = False
) -> Ints:
    """Distinct pairs of one kind: "must", "cannot" or any "pairs". `cap` settles for all there are.

    With the rows sorted by label, each row's later partners of a kind are one run of positions.
    Numbering the pairs run by run lets us draw numbers instead of listing or rejecting pairs.
    """
    check_count(f"n_{kind}", count, least=0)
    order = np.argsort(codes, kind="stable")
    class_end = np.cumsum(np.bincount(codes))[codes[order]]
    start = class_end if kind == "cannot" else np.arange(1, len(codes) + 1)
    stop = class_end if kind == "must" else np.full(len(codes), len(codes))
    ends = np.cumsum(stop - start)
    available = int(ends[-1])
    if count > available and not cap:
        raise InputError(
            f"n_{kind}={count}, but these labels allow only {available}. Ask for fewer."
        )
    numbers = rng.choice(available, min(count, available), replace=False)
    first = np.searchsorted(ends, numbers, side="right")
    second = (stop[first] - ends[first] + numbers).astype(np.int64)
    return np.sort(np.column_stack([order[first], order[second]]), axis=1).astype(np.int64)
