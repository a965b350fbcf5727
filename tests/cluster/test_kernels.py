"""One visitor's fit must not stop the others' threads."""

import pkgutil
import sys
import threading
from importlib import import_module

import numba
import numpy as np
from numba.extending import is_jitted

import linklab
from linklab.cluster.kernels.centres import weighted_distances


def compiled_functions():
    found = {}
    for module in pkgutil.walk_packages(linklab.__path__, "linklab."):
        if not module.name.endswith("__main__"):
            for value in vars(import_module(module.name)).values():
                if is_jitted(value):
                    found[f"{value.__module__}.{value.__name__}"] = value
    return found


def lets_another_thread_run(distances, most_calls):
    X = np.ones((500, 50))
    arguments = X, X, X, np.empty((500, 500))
    distances(*arguments)  # compiling releases the GIL too
    gate, ran = threading.Lock(), threading.Event()
    gate.acquire()
    other = threading.Thread(target=lambda: (gate.acquire(), ran.set()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # the GIL now changes hands only when it is given up
    try:
        other.start()
        gate.release()
        for _ in range(most_calls):
            distances(*arguments)
            if ran.is_set():
                return True
        return False
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_every_kernel_releases_the_gil():
    # An inlined helper runs only inside a kernel.
    kernels = {
        name: function
        for name, function in compiled_functions().items()
        if function.targetoptions.get("inline") != "always"
    }
    assert weighted_distances in kernels.values()
    assert [name for name, kernel in kernels.items() if not kernel.targetoptions.get("nogil")] == []

    # The option does what it says, and the same loop without it holds the other thread up.
    assert lets_another_thread_run(weighted_distances, most_calls=1000)
    assert not lets_another_thread_run(numba.njit(weighted_distances.py_func), most_calls=5)
