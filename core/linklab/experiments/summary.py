"""Measured figures beside published ones, with 95% confidence intervals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

COLUMNS = ["table", "dataset", "method", "quantity", "published", "measured", "low", "high", "n"]


class Summary:
    def __init__(self, published: Mapping[tuple[str, str, str, str], float]) -> None:
        self._published = published
        self._rows: list[tuple[Any, ...]] = []

    def add(
        self,
        key: tuple[str, str, str, str],
        value: float,
        n: int,
        low: float = np.nan,
        high: float = np.nan,
    ) -> None:
        """`key` is (table, dataset, method, quantity)."""
        self._rows.append((*key, self._published.get(key, np.nan), value, low, high, n))

    def mean(self, key: tuple[str, str, str, str], values: Any) -> None:
        """With Student's interval. Failed trials have no value, and `failures` counts them."""
        values = np.asarray(values, dtype=np.float64)
        values = values[~np.isnan(values)]
        n, mean = len(values), values.mean() if len(values) else np.nan
        margin = stats.t.ppf(0.975, n - 1) * values.std(ddof=1) / n**0.5 if n > 1 else np.nan
        self.add(key, mean, n, mean - margin, mean + margin)

    def percent(self, key: tuple[str, str, str, str], hits: int, n: int) -> None:
        """With Wilson's interval, which stays honest near 0 and 100."""
        low, high = (
            stats.binomtest(hits, n).proportion_ci(method="wilson") if n else (np.nan, np.nan)
        )
        self.add(key, 100 * hits / n if n else np.nan, n, 100 * low, 100 * high)

    def p_value(self, key: tuple[str, str, str, str], ours: Any, theirs: Any) -> None:
        """Of the two-sided paired t-test. Identical results give 1."""
        gaps = np.asarray(ours, dtype=np.float64) - np.asarray(theirs, dtype=np.float64)
        gaps = gaps[~np.isnan(gaps)]
        if len(gaps) < 2:
            p = np.nan
        elif np.ptp(gaps) < 1e-12:
            p = float(abs(gaps[0]) < 1e-12)
        else:
            p = float(stats.ttest_1samp(gaps, 0).pvalue)
        self.add(key, p, len(gaps))

    def failures(self, trials: pd.DataFrame) -> None:
        for (part, dataset, method), cell in groups(trials, "part", "dataset", "method"):
            self.add(
                ("failed", dataset, method, f"failed_{part}"),
                (cell["error"] != "").sum(),
                len(cell),
            )

    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self._rows, columns=COLUMNS)
        return frame.sort_values(
            "table", kind="stable", key=lambda ids: ids.map(_place), ignore_index=True
        )


def groups(trials: pd.DataFrame, *keys: str) -> Iterator[tuple[tuple[Any, ...], pd.DataFrame]]:
    return iter(trials.groupby(list(keys), sort=False))


def _place(table: str) -> float:
    """Tables, then figures, then what is not in the papers."""
    if table in ("forecast", "failed"):
        return 1000 + (table == "failed")
    return float(table.lstrip("F")) + 100 * table.startswith("F")


@dataclass(frozen=True)
class Reproduction:
    """The result of `reproduce`.

    Attributes
    ----------
    summary : DataFrame
        table, dataset, method, quantity, published, measured, the 95% interval (low, high), and n.
    trials : DataFrame
        One row per trial and method. `error` says why a trial failed, and is empty otherwise.
    notes : list of str
        The protocol, and which data sets were missing.
    """

    name: str
    summary: pd.DataFrame
    trials: pd.DataFrame
    notes: list[str] = field(default_factory=list)
