"""How much memory a piece of work will take, and which settings would take less.

The factors are rounded up from the peaks that benchmarks/memory.py measures.
"""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from linklab.data.table import Table
from linklab.errors import Remedy
from linklab.runtime.background import LIBRARY_BYTES
from linklab.runtime.budget import BUDGET, OverBudgetError
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.settings import METRIC_SHAPES, MOST_CLUSTERS, Settings

# What "auto" is reckoned with.
USUAL_K = 10
FLOAT = 8
QUICK_VALUES = 100_000
CHEAPEST_METHOD = "pck"


def fit_bytes(
    shape: tuple[int, ...], settings: Settings, n_linked: int = 0, *, is_warm: bool = False
) -> int:
    """The peak, beyond the features themselves. `is_warm`: AutoCluster has prepared the data."""
    (n, d), method = shape, METHODS[settings.method]
    k = USUAL_K if settings.k == "auto" else settings.k
    if method.knows_groups:
        return _auto_bytes(n, d, k, is_warm)
    values, rank = 2 * n * d + 2 * n * k + 8 * n, min(n, d)
    kind = settings.metric_shape if method.metric_shapes else ""
    if kind.startswith("full") or settings.method == "rca":
        values += 2 * n * d + 2 * rank * d + 6 * rank**2
    if kind.endswith("per cluster") and kind in method.metric_shapes:
        width = rank if kind.startswith("full") else d
        values += 4 * k * n_linked * width
        if kind.startswith("full"):
            # A cluster in which a cannot-link is broken can have a matrix of full rank.
            values += 3 * rank * (min(k * rank, n) + min(k, n_linked // 8) * rank)
    return FLOAT * values


def _auto_bytes(n: int, d: int, k: int, is_warm: bool) -> int:
    nodes = n if n <= 5000 else 2000
    following = n * (16 * k + 80) + nodes * 400 * k
    if is_warm:
        return following
    sample = min(n, 1500)
    return (
        following + n * (8 * min(d, 100) + 200) + nodes * (9000 + 30 * d) + sample * (8000 + 60 * d)
    )


def job_bytes(
    shape: tuple[int, ...], settings: list[Settings], n_linked: int, most_rows: int | None
) -> int:
    """For a process that is sent the data, and fits it or a sample with each of these settings."""
    n, d = shape
    data = 3 * FLOAT * n * d  # the table, the features, and those scaled
    fitted = min(n, most_rows or n), d
    return LIBRARY_BYTES + data + max(fit_bytes(fitted, each, n_linked) for each in settings)


def is_quick(shape: tuple[int, ...], k: int) -> bool:
    """Whether a dozen fits take about a second, and so less than starting a worker."""
    return shape[0] * shape[1] * max(k, 3) <= QUICK_VALUES


def room_to_read(content: bytes) -> AbstractContextManager[None]:
    """For parsing a table or a workspace file, and making its features."""
    is_packed = content.startswith((b"PK", b"PAR1", b"\x1f\x8b"))
    return BUDGET.reserve(len(content) * (20 if is_packed else 10), "This file")


def export_bytes(table: Table) -> int:
    """Any file that is made from the whole table. The server holds a download until it is fetched."""
    return 50 * len(table) * len(table.columns) + pictures_bytes(table)


def pictures_bytes(table: Table) -> int:
    """For turning its pictures into features."""
    return 0 if table.pictures is None else 2 * FLOAT * table.pictures.size


def room_to_fit(
    shape: tuple[int, ...], settings: Settings, n_linked: int, *, is_warm: bool, extra: int = 0
) -> AbstractContextManager[None]:
    """Raises OverBudgetError on a server that cannot afford the fit, with `extra` bytes beside it."""
    if BUDGET.total is None:
        return nullcontext()
    if settings.k != "auto" and settings.k > MOST_CLUSTERS:
        raise OverBudgetError(
            f"k = {settings.k:,} is more than the {MOST_CLUSTERS} clusters that this server fits.",
            remedies=[Remedy("Let LinkLab choose k", {"k": "auto"})],
        )
    need = extra + fit_bytes(shape, settings, n_linked, is_warm=is_warm)
    remedies = []
    for remedy in _other_choices(settings):
        instead = extra + fit_bytes(shape, replace(settings, **remedy.options), n_linked)
        if instead < 0.8 * need and BUDGET.could_hold(instead):
            remedies.append(remedy)
    advice = "Another setting needs less." if remedies else "Use a sample or fewer columns."
    return BUDGET.reserve(need, "This clustering", advice, remedies)


def _other_choices(settings: Settings) -> list[Remedy]:
    cheapest: dict[str, object] = {"method": CHEAPEST_METHOD}
    if settings.k == "auto":  # which AutoCluster would have to choose
        cheapest["k"] = 5
    return [
        Remedy(f"Use “{METRIC_SHAPES['diagonal']}”", {"metric_shape": "diagonal"}),
        Remedy(f"Use {USUAL_K} clusters", {"k": USUAL_K}),
        Remedy(f"Use “{METHODS[CHEAPEST_METHOD].title}”", cheapest),
    ]
