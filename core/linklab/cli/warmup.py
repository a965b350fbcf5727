"""Compiling the papers' kernels in the background, once per process. The default method needs none."""

import gc
import logging
import threading
from importlib import import_module

import numpy as np
from threadpoolctl import threadpool_limits

import linklab

# Compiling holds the GIL, so the browser first gets this long to fetch the page's files.
HEAD_START_SECONDS = 1.5

_lock = threading.Lock()
_started = False
_importing = threading.Lock()
_needed, _done = threading.Event(), threading.Event()


def start() -> None:
    global _started
    with _lock:
        if not _started:
            _started = True
            threading.Thread(target=_run, name="linklab-warmup", daemon=True).start()


def is_done() -> bool:
    return _done.is_set()


def wait() -> None:
    _needed.set()
    _done.wait()


def wait_for_imports() -> None:
    """Two threads that import SciPy or scikit-learn at once can see half-made modules."""
    with _importing:
        import_module("linklab.auto.estimator")


def compile_kernels() -> None:
    X = np.random.default_rng(0).normal(size=(12, 2))
    triangle_and_tail = [(0, 1), (1, 2), (0, 2), (2, 3)]
    for method in linklab.COPKMeans, linklab.MPCKMeans:
        method(3, n_init=1, random_state=0).fit(
            X, must_link=[(4, 5)], cannot_link=triangle_and_tail
        )
    linklab.PCKMeans(3, n_init=1, random_state=0, protocol="authors").fit(X, must_link=[(4, 5)])


def _run() -> None:
    _needed.wait(HEAD_START_SECONDS)
    try:
        with _importing:
            for name in linklab.__all__:
                getattr(linklab, name)
            for module in "cvxpy", "sklearn.tree":
                import_module(module)
            # A click's matrices are small, and idle BLAS threads spin against other visitors' work.
            threadpool_limits(1, "blas")
        compile_kernels()
        gc.freeze()  # or every collection would walk the millions of objects that the imports made
    except Exception:
        logging.getLogger(__name__).exception("The warm-up failed")
    finally:
        _done.set()
