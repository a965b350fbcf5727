"""Array types, and the checks that every entry point applies to its input."""

import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linklab.errors import InputError, InputTypeError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
# What a pretrained model gives. Half precision from the start, so that saved work gives the same clusters.
Vectors = NDArray[np.float16]
Seed = int | np.random.RandomState | np.random.Generator | None

# Sums of squares, and their inverses, stay finite in float64 inside this range.
LARGEST_VALUE = 1e100
SMALLEST_SPREAD = 1e-100


def as_matrix(X: ArrayLike) -> Floats:
    """X as a table of finite floats, for functions that do not need scikit-learn."""
    check_kind(X)
    try:
        matrix = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputTypeError(f"X must hold numbers only ({error}).") from error
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(f"X must be a table of rows and columns, not of shape {matrix.shape}.")
    check_values(matrix, getattr(X, "columns", None))
    return matrix


def check_kind(X: Any) -> None:
    """Refuse what looks like a table but is no matrix of numbers, with the way to make one."""
    if hasattr(X, "toarray"):
        raise InputTypeError(
            "X is a sparse matrix, and dense data is required. Pass X.toarray(), or reduce it "
            "with TruncatedSVD if it is large."
        )
    if isinstance(X, Mapping):
        raise InputTypeError("X is a dict. Pass pandas.DataFrame(X), or an array of rows.")
    columns = zip(X.columns, X.dtypes, strict=True) if hasattr(X, "select_dtypes") else ()
    for name, dtype in columns:
        if getattr(dtype, "kind", "") in ("M", "m"):
            raise InputTypeError(
                f"X must hold numbers only, but the column {name!r} holds dates or times. "
                "Drop it, or turn it into a number such as days."
            )


def check_values(X: Floats, column_names: Sequence[Any] | None = None) -> None:
    """Refuse NaN, infinity and values too large to square, naming the first such cell."""
    if X.min() >= -LARGEST_VALUE and X.max() <= LARGEST_VALUE:
        return
    row, column = np.argwhere(~(np.abs(X) <= LARGEST_VALUE))[0]
    value = X[row, column]
    where = f"row {row}, column {column if column_names is None else column_names[column]}"
    if np.isnan(value):
        raise InputError(f"X contains NaN at {where}. Fill the gap or drop the row.")
    if np.isinf(value):
        raise InputError(f"X contains infinity at {where}. Replace it or drop the row.")
    raise InputError(f"X contains {value:g} at {where}, too large to square. Rescale the column.")


def varying_columns(X: Floats) -> Bools:
    """Which columns differ between rows by more than rounding."""
    low, high = X.min(axis=0), X.max(axis=0)
    rounding = 4 * np.finfo(np.float64).eps * np.maximum(np.abs(low), np.abs(high))
    return np.asarray(high - low > np.maximum(rounding, SMALLEST_SPREAD))


def row_hashes(X: Floats) -> NDArray[np.uint64]:
    """The same for equal rows, wherever they stand."""
    multipliers = np.random.default_rng(0).integers(2**63, size=X.shape[1], dtype=np.uint64)
    keys, step = np.empty(len(X), dtype=np.uint64), max(1, 200_000 // X.shape[1])
    for start in range(0, len(X), step):
        bits = np.add(X[start : start + step], 0.0, order="C").view(np.uint64)  # −0 becomes 0
        # Round numbers differ only in their high bits, which a product alone would push out.
        bits ^= bits >> np.uint64(32)
        bits *= multipliers | np.uint64(1)
        bits ^= bits >> np.uint64(29)
        keys[start : start + step] = bits.sum(axis=1)
    return keys


def steady_sample(X: Floats, most: int) -> Ints:
    """Random rows in a random order, and the same values in whatever order the table has them."""
    return steady_order(row_hashes(X), most)


def steady_order(hashes: NDArray[np.uint64], most: int) -> Ints:
    import pandas as pd

    # Each further copy of a row is drawn by itself, or the copies would all come together.
    turns = pd.Series(hashes).groupby(hashes, sort=False).cumcount().to_numpy(np.uint64)
    keys = pd.util.hash_array(hashes + turns)
    first = np.argpartition(keys, min(most, len(keys)) - 1)[:most]
    return np.asarray(first[np.argsort(keys[first])], dtype=np.int64)


def cheapest(costs: Floats) -> Ints:
    """The column of each row's least cost."""
    return np.asarray(costs.argmin(axis=1), dtype=np.int64)


def squared_distances(A: Floats, B: Floats) -> Floats:
    """(rows of A, rows of B), by a matrix product. Centre both first, or an offset costs precision."""
    squares = -2 * A @ B.T
    squares += np.einsum("ij,ij->i", A, A)[:, None]
    squares += np.einsum("ij,ij->i", B, B)
    return np.asarray(np.maximum(squares, 0, out=squares))


def cluster_means(X: Floats, labels: Ints) -> Floats:
    """Labels run from 0 without gaps."""
    from scipy.sparse import csc_array

    members = csc_array((np.ones(len(labels)), labels, np.arange(len(labels) + 1)))
    return np.asarray(members @ X, dtype=np.float64) / np.bincount(labels)[:, None]


def centre_distances(X: Floats, labels: Ints, k: int) -> Callable[[Ints], Floats]:
    """Gives some rows' squared distances to each of k clusters' means. An empty one is farthest."""
    is_used = np.bincount(labels, minlength=k) > 0
    means = cluster_means(X, (is_used.cumsum() - 1)[labels])

    def distances_of(rows: Ints) -> Floats:
        to_used = squared_distances(X[rows] - means[0], means - means[0])
        distances = np.full((len(rows), k), 2 * to_used.max(initial=0) + 1)
        distances[:, is_used] = to_used
        return distances

    return distances_of


def safe_ratio(part: Floats, whole: Floats) -> Floats:
    """0 where the whole is 0."""
    return np.asarray(
        np.divide(part, whole, np.zeros_like(part, dtype=np.float64), where=whole > 0)
    )


def as_codes(labels: ArrayLike, name: str = "labels") -> Ints:
    """Labels of any type as integers from 0 without gaps."""
    values = np.asarray(labels)
    if values.ndim != 1 or values.size == 0:
        raise InputError(f"{name} must hold one label per row, not shape {values.shape}.")
    if values.dtype.kind in "fO":
        import pandas as pd

        if (missing := pd.isna(values)).any():
            raise InputError(f"{name} has no label for row {missing.argmax()}. Fill it or drop it.")
        return pd.factorize(values)[0].astype(np.int64)
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


def as_generator(seed: Seed) -> np.random.Generator:
    """A generator for anything that scikit-learn accepts as `random_state`."""
    if isinstance(seed, np.random.RandomState):
        return np.random.default_rng(seed.randint(2**31 - 1))
    if seed is None:
        # scikit-learn's convention: None follows numpy.random.seed.
        return np.random.default_rng(np.random.randint(2**31 - 1))  # noqa: NPY002
    if not isinstance(seed, np.random.Generator):
        check_count("random_state", seed, least=0)
    return np.random.default_rng(seed)


def check_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_number(name: str, value: object, low: float = 0, high: float = LARGEST_VALUE) -> None:
    if not isinstance(value, numbers.Real) or not low <= float(value) <= high:
        span = f"of at least {low:g}" if high == LARGEST_VALUE else f"from {low:g} to {high:g}"
        raise InputError(f"{name} must be a finite number {span}, not {value!r}.")


def check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if not np.isscalar(value) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_cluster_count(n_clusters: int, n_rows: int) -> None:
    check_count("n_clusters", n_clusters)
    if n_clusters > n_rows:
        raise InputError(
            f"n_clusters={n_clusters} is more than the number of rows (n_samples={n_rows}). "
            "Ask for fewer clusters."
        )
