"""What to know before trusting clusters that no answer has shaped."""

from heapq import nlargest
from itertools import compress
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints, as_codes, safe_ratio
from linklab.auto.prepare.columns import categories
from linklab.data.avoiding import column_values
from linklab.data.maps.projection import drawn_rows
from linklab.data.scaling import Scaler
from linklab.errors import RowNamer
from linklab.measures.agreement import agreement
from linklab.measures.separation import between_and_total
from linklab.shares import shares_of
from linklab.wording import listed, plural
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

SAMPLE_ROWS = 600
FEWEST_ROWS = 20
# Among more features, as among pixels, any data is clearer than its shuffle.
MOST_FEATURES = 500
MOST_SHOWN = 20
# The findings are about the clusters without answers, and hold while those on show agree by this ARI.
UNCHANGED = 0.8
# The clusters follow a column if they explain this share of it, and stand out if a rival's is this less.
FOLLOWED = 0.7
RIVAL = 0.5
# The same for the level of a row, over so many columns at least.
LEVEL_FOLLOWED = 0.6
FEWEST_LIKE = 5
# Columns whose spreads differ by more than this are in other units, unless they are counts.
LIKE_SPREADS = 10
# Of counts, so many are whole numbers. The rest may be filled gaps.
MOSTLY = 0.7


class Finding(NamedTuple):
    sentence: str
    column: str | None = None
    """To rely less on it is the way out."""
    rows: tuple[int, ...] = ()
    """To leave them out is."""
    compare: str | None = None
    """To compare the rows in this way is."""


class _Facts(NamedTuple):
    followed: str | None
    is_unclear: bool
    compare: str | None = None


FACTS = Key[_Facts]()


def findings(analysis: Analysis, row_name: RowNamer) -> list[Finding]:
    if analysis.refusal or analysis.dataset.is_built_in:
        return []
    found = []
    if len(lone := _lone_rows(analysis)):
        one = len(lone) == 1
        found.append(
            Finding(
                f"{plural('Row', len(lone))} {listed(lone.tolist(), row_name, most=5)} "
                f"{'lies' if one else 'lie'} far from all others, and so did not shape the clusters. "
                f"{'It joins' if one else 'Each joins'} the nearest one.",
                rows=tuple(lone.tolist()),
            )
        )
    followed, is_unclear, compare = _facts(analysis)
    if compare:
        what, instead = (
            ("total", "shares of it") if compare == "shares" else ("overall level", "shape")
        )
        sentence = f"The clusters mostly follow each row's {what}."
        found.append(
            Finding(
                f"{sentence} To see what else is there, compare the rows by {instead}.",
                compare=compare,
            )
        )
    elif followed:
        sentence = f"The clusters mostly follow the column “{followed}”."
        found.append(Finding(f"{sentence} To see what else is there, rely less on it.", followed))
    # The levels of a category are drawn as separate clumps, which this would seem to deny.
    if is_unclear and not (followed and _has_two_values_or_levels(analysis, followed)):
        found.append(
            Finding(
                "The rows show no clear groups: these clusters are no clearer than in data without "
                "any. Take them as one way to cut the rows, or say which belong together."
            )
        )
    return found


def _has_two_values_or_levels(analysis: Analysis, column: str) -> bool:
    values = column_values(analysis.dataset, column, drawn_rows(len(analysis.X), SAMPLE_ROWS))
    return len(np.unique(values[:, 0])) <= 2


def followed_column(analysis: Analysis) -> str | None:
    return _facts(analysis).followed


def other_comparison(analysis: Analysis) -> str | None:
    return _facts(analysis).compare


def _lone_rows(analysis: Analysis) -> Ints:
    return np.asarray(getattr(analysis.baseline.model, "outliers_", ()), dtype=np.int64)


def _facts(analysis: Analysis) -> _Facts:
    rows = np.setdiff1d(drawn_rows(len(analysis.X), SAMPLE_ROWS), _lone_rows(analysis))
    labels = as_codes(analysis.unguided_labels[rows])
    is_moved = agreement(labels, analysis.labels[rows]).ari < UNCHANGED
    if is_moved or len(rows) < FEWEST_ROWS or not labels.any():
        return _Facts(None, False)

    def compute() -> _Facts:
        return _Facts(
            _followed(analysis, rows, labels),
            _is_unclear(analysis, rows, labels),
            _by_level(analysis, rows, labels),
        )

    return analysis.cache.recall(FACTS, analysis.baseline_key, compute)


def _followed(analysis: Analysis, rows: Ints, labels: Ints) -> str | None:
    """A column that is only shown, a category that no other echoes, or an amount that none does."""
    dataset, avoided = analysis.dataset, dict(analysis.settings.avoided)
    if dataset.pictures is not None:
        return None
    sums = map(
        dataset.attributes.total, between_and_total(dataset.X[rows], labels, dataset.is_gap[rows])
    )
    shares = dict(zip(dataset.attributes.names, safe_ratio(*sums).tolist(), strict=True))
    roles, found = dataset.schema.roles, {}
    top = nlargest(2, shares, key=shares.__getitem__)
    top_categories = nlargest(
        2, dataset.schema.columns_with("category"), key=lambda n: shares.get(n, 0)
    )
    # That clusters follow the first of some principal components is no news.
    is_plain = shares_of(dataset.X, dataset.attributes) == 1
    for name in compress(shares, is_plain) if len(shares) > 1 else ():
        if shares[name] < FOLLOWED or roles.get(name) in (None, "text"):
            continue
        leaders = top_categories if roles[name] == "category" else top
        if (
            max((shares.get(rival, 0) for rival in leaders if rival != name), default=0)
            < RIVAL * shares[name]
        ):
            found[name] = shares[name]
    for name in dataset.schema.columns_with("shown")[:MOST_SHOWN]:
        if (values := column_values(dataset, name, rows)).size:
            between, total = (each.sum() for each in between_and_total(values, labels))
            if between > FOLLOWED * total:
                found[name] = between / total
    return max(found.keys() - avoided.keys(), key=lambda name: (found[name], name), default=None)


def _by_level(analysis: Analysis, rows: Ints, labels: Ints) -> str | None:
    """The other way to compare, if the clusters differ mainly in all their numbers rising together."""
    dataset = analysis.dataset
    features, fewest = dataset.encoding.comparable("shape"), len(dataset.attributes) / 2
    if dataset.schema.compare != "values" or len(features) < max(FEWEST_LIKE, fewest):
        return None
    values = dataset.X[np.ix_(rows, features)]
    if not _share_a_unit(values):
        return None
    Z = safe_ratio(values - values.mean(axis=0), values.std(axis=0))
    (between,), (total,) = between_and_total(Z.mean(axis=1, keepdims=True), labels)
    in_all_columns = between_and_total(Z, labels)[0].mean()
    if between <= LEVEL_FOLLOWED * total or between < LEVEL_FOLLOWED * in_all_columns:
        return None
    # Counts differ by a factor, and so spread more where they are higher. Ratings differ by a sum.
    levels, spreads = values.mean(axis=1), values.std(axis=1)
    has_shares = len(dataset.encoding.comparable("shares")) == len(features)
    are_counts = has_shares and np.ptp(spreads) > 0 and dataset.X.min(axis=0)[features].min() >= 0
    return "shares" if are_counts and np.corrcoef(levels, spreads)[0, 1] > 0.5 else "shape"


def _share_a_unit(values: Floats) -> bool:
    """Whether a row's total could mean something. Rare and common things are counted alike."""
    if np.mean(values % 1 == 0) > MOSTLY and values.min() >= 0:
        return True
    low, high = np.quantile(values.std(axis=0), [0.25, 0.75])
    return bool(high <= LIKE_SPREADS * low)


def _is_unclear(analysis: Analysis, rows: Ints, labels: Ints) -> bool:
    from linklab.results.describe.clearness import has_groups

    points, attributes = analysis.X[rows], analysis.dataset.attributes
    if points.shape[1] > MOST_FEATURES:
        return False
    is_level = categories(points, attributes)[attributes.of_column]
    if analysis.method.knows_groups:  # it scales the columns itself, and without the lone rows
        points = Scaler.fit(points, "standard", attributes, is_level).transform(points)
    return not has_groups(points, labels, attributes, is_level, analysis.dataset.is_gap[rows])
