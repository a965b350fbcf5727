"""Getting a server ready: its imports, and the papers' kernels. The default method needs no kernel.

Kernels take 100 MB, and compiling them holds the GIL for up to a minute. So another process
compiles them into numba's cache, and the server loads them when somebody first needs them.
"""

import gc
import logging
import os
import subprocess
import sys
import threading
import time
from importlib import import_module
from pathlib import Path

import linklab

# The browser first gets this long to fetch the page's files.
HEAD_START_SECONDS = 1.5
# The server needs the GIL many times for each file that it sends.
SWITCH_SECONDS = 0.0005
YOUNG_SECONDS = 90.0
AFTER_THE_FIRST_PAGE = (
    "linklab.auto.estimator",
    "sklearn.tree",
    "sklearn.linear_model",
    "sklearn.utils.extmath",
)
KERNELS = Path(linklab.__file__).parent / "cluster/kernels"

_born = time.monotonic()
_starting, _importing, _loading = threading.Lock(), threading.Lock(), threading.Lock()
_needed, _compiled, _loaded = threading.Event(), threading.Event(), threading.Event()


def start() -> None:
    if _starting.acquire(blocking=False):  # once, since it is never released
        threading.Thread(target=_prepare, name="linklab-warmup", daemon=True).start()


def has_kernels() -> bool:
    return _loaded.is_set()


def load_kernels() -> None:
    start()
    _needed.set()
    _compiled.wait()
    with _loading:
        if not has_kernels():
            with _importing:
                for name in linklab.__all__:
                    getattr(linklab, name)
                import_module("cvxpy")
            compile_kernels()
            # What is frozen is never freed, and an older server may hold many visitors' tables.
            if time.monotonic() < _born + YOUNG_SECONDS:
                gc.freeze()
            _loaded.set()


def import_ahead(*modules: str) -> None:
    """In a thread, so that the browser can load Streamlit's own page meanwhile."""

    def run(usual_seconds: float) -> None:
        gc.disable()
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            for module in modules:
                import_module(module)
        finally:
            sys.setswitchinterval(usual_seconds)
            gc.freeze()
            gc.enable()
            _importing.release()

    _importing.acquire()
    threading.Thread(target=run, args=[sys.getswitchinterval()], daemon=True).start()


def is_importing() -> bool:
    return _importing.locked()


def wait_for_imports() -> None:
    """Two threads that import SciPy or scikit-learn at once can see half-made modules."""
    with _importing:
        pass


def compile_kernels() -> None:
    import numpy as np

    X = np.random.default_rng(0).normal(size=(12, 2))
    triangle_and_tail = [(0, 1), (1, 2), (0, 2), (2, 3)]
    for method in linklab.COPKMeans, linklab.MPCKMeans:
        method(3, n_init=1, random_state=0).fit(
            X, must_link=[(4, 5)], cannot_link=triangle_and_tail
        )
    linklab.PCKMeans(3, n_init=1, random_state=0, protocol="authors").fit(X, must_link=[(4, 5)])


def _prepare() -> None:
    _needed.wait(HEAD_START_SECONDS)
    try:
        with _importing:
            for module in AFTER_THE_FIRST_PAGE:
                import_module(module)
            # A click's matrices are small, and idle BLAS threads spin against other visitors' work.
            import_module("threadpoolctl").threadpool_limits(1, "blas")
        gc.freeze()  # or every collection would walk the millions of objects that the imports made
        if not (_needed.is_set() or _are_cached()):
            _compile_elsewhere()
    except Exception:
        logging.getLogger(__name__).exception("The warm-up failed")
    finally:
        _compiled.set()


def _are_cached() -> bool:
    """Beside their source, which is where numba puts them unless it is told otherwise or cannot."""
    edited = max(path.stat().st_mtime for path in KERNELS.glob("*.py"))
    compiled = (path.stat().st_mtime for path in KERNELS.glob("__pycache__/soft.*.nbi"))
    return "NUMBA_CACHE_DIR" not in os.environ and max(compiled, default=0) > edited


def _compile_elsewhere() -> None:
    from linklab.runtime import memory
    from linklab.runtime.budget import BUDGET

    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE) as child:
        BUDGET.gauges.append(lambda: memory.worker_bytes(child.pid) if child.poll() is None else 0)
        child.wait()


def _end_with_the_server() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    from linklab.cluster.kernels.subsets import cheapest_split

    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if cheapest_split.stats.cache_path:  # type: ignore[attr-defined]
        compile_kernels()
    os._exit(0)  # a thread that is reading would hold up the usual way out
