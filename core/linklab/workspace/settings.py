"""The choices that decide a clustering, and those that decide its picture."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from linklab.arrays import check_choice, check_count, check_number
from linklab.data.scaling import SCALINGS
from linklab.errors import InputError

METRIC_SHAPES = {
    "diagonal": "A weight per column",
    "full": "Full (undoes correlation)",
    "diagonal per cluster": "Weights for each cluster",
    "full per cluster": "Full for each cluster",
}
MOST_CLUSTERS = 200
VIEWS = {
    "pca": "Overview (PCA)",
    "parted": "Clusters apart",
    "map": "Neighbour map",
    "columns": "Two columns",
    "learned": "Learned distance",
}
MEASURES = {"confidence": "Confidence", "placed by": "Placed by"}
LINKS = {"shown": "Shown", "faded": "Faded", "hidden": "Hidden"}


@dataclass(frozen=True)
class Settings:
    k: int | Literal["auto"] = 3
    method: str = "cop"
    seed: int = 0
    scaling: str = "none"
    metric_shape: str = "diagonal"
    lam_factor: float = 1.0
    """λ as a multiple of the paper's default, which changes with the pairs."""
    alpha: float = 1.0
    learned_coherence: bool = False
    """Measure coherence under the learned metric, if the method has one."""

    avoided: tuple[tuple[str, bool], ...] = ()
    """The columns to rely less on, each with whether its trace is taken out of the others too."""

    min_size: int | str | None = None
    """The fewest rows of an unnamed cluster: a number, or a share such as "5%"."""

    as_published: bool = False
    """One start of our forms of the methods, with the greedy COPKMeans and w = 1."""
    authors_protocol: bool = False
    """The utility paper's four methods run as its authors ran them. It overrides `as_published`."""

    def __post_init__(self) -> None:
        # JSON gives lists.
        avoided = tuple((str(name), bool(trace)) for name, trace in self.avoided)
        object.__setattr__(self, "avoided", avoided)
        check_choice("as_published", self.as_published, (True, False))
        check_choice("authors_protocol", self.authors_protocol, (True, False))
        if self.k != "auto":
            check_count("k", self.k)
        object.__setattr__(self, "min_size", _checked_size(self.min_size))
        check_count("The seed", self.seed, least=0)
        check_choice("scaling", self.scaling, list(SCALINGS))
        check_choice("metric_shape", self.metric_shape, list(METRIC_SHAPES))
        check_number("lam_factor", self.lam_factor)
        check_number("alpha", self.alpha, low=1e-6, high=1)
        check_choice("learned_coherence", self.learned_coherence, (True, False))

    def least_rows(self, n_rows: int) -> int:
        if isinstance(self.min_size, str):
            return math.ceil(float(self.min_size.removesuffix("%")) * n_rows / 100 - 1e-9)
        return self.min_size or 1


def _checked_size(given: object) -> int | str | None:
    """Text is taken as it is typed. A size that asks nothing becomes None."""
    text = "" if given is None else str(given).replace(" ", "")
    if not text or re.fullmatch("[0-9]{1,9}", text):
        return int(text) if text and int(text) > 1 else None
    if re.fullmatch(r"[0-9]{1,2}([.,][0-9]{1,6})?%", text):
        return text.replace(",", ".")
    raise InputError(
        f"The least size is a whole number of rows, such as 30, or a share, such as 5%, not “{given}”."
    )


@dataclass(frozen=True)
class View:
    kind: str = "auto"
    """One of VIEWS, or "auto" for the map where the overview shows little."""
    columns: tuple[str, ...] = ()
    """Across and up: columns of the table, or features."""
    show_truth: bool = False
    colour_by: str | None = None
    """A column, in place of the clusters."""
    links: str = "shown"
    measure: str | None = None
    """One of MEASURES, in place of the clusters. It is apart from `colour_by`, which may be any name."""
    by_columns: tuple[str, ...] | None = None
    """Those that Results and the report show the clusters by. None until she has chosen."""

    def __post_init__(self) -> None:
        if self.by_columns is not None:  # JSON gives a list
            object.__setattr__(self, "by_columns", tuple(map(str, self.by_columns)))
        check_choice("the view", self.kind, ["auto", *VIEWS])
        check_choice("links", self.links, list(LINKS))
        if self.measure is not None:
            check_choice("the colouring", self.measure, list(MEASURES))
        if not isinstance(self.colour_by, str | None):
            raise InputError("The colouring must be the name of a column.")
        check_choice("show_truth", self.show_truth, (True, False))
