"""The costliest pure functions of arrays, computed once for the tests that are about something else.

Those tests open the same few tables thousands of times. The key is every byte of every argument,
so a result is the one that the function would give again.
"""

import functools
import hashlib
import pickle
import pkgutil
import sys
from contextlib import contextmanager

PURE = (
    "linklab.auto.infer.forest:forest_predictions",
    "linklab.auto.prepare.clusterers:k_means_labels",
    "linklab.auto.prepare.clusterers:mixture_labels",
    "linklab.auto.prepare.graph:graph_features",
    "linklab.workspace.applying.classifier:_calibration",
    "linklab.workspace.applying.classifier:_slopes",
)
# A larger result is of a table that few tests open.
MOST_BYTES = 200_000

_is_on = False


@contextmanager
def remembering():
    global _is_on
    _wrap_all()
    _is_on = True
    try:
        yield
    finally:
        _is_on = False


@functools.cache
def _wrap_all():
    for function in map(pkgutil.resolve_name, PURE):
        wrapper = _remembered(function)
        for name, module in list(sys.modules.items()):
            if name.startswith("linklab.") and vars(module).get(function.__name__) is function:
                setattr(module, function.__name__, wrapper)


def _remembered(function):
    known = {}

    @functools.wraps(function)
    def wrapper(*args, **options):
        if not _is_on:
            return function(*args, **options)
        key = hashlib.sha256(pickle.dumps((args, options), pickle.HIGHEST_PROTOCOL)).digest()
        if key in known:
            return pickle.loads(known[key])  # a copy, which the caller may change
        result = function(*args, **options)
        if len(packed := pickle.dumps(result)) <= MOST_BYTES:
            known[key] = packed
        return result

    return wrapper
