import ctypes
import gc
import os
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.remembering import remembering

# The tests run side by side, and idle BLAS threads would spin against each other.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
os.environ["LINKLAB_LIMIT_SCALE"] = "1"  # whatever the memory of this host
# For the programs that tests start, since the library need not be installed.
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1] / "core")
# Or each of those programs would compile the library's source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

gc.set_threshold(50_000, 20, 20)
# glibc would hand freed arrays back to the system, and fault their pages in again for the next fit.
if sys.platform == "linux":
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(-1, 2**29)  # M_TRIM_THRESHOLD
        ctypes.CDLL(None).mallopt(-3, 2**25)  # M_MMAP_THRESHOLD

# These folders test what is made of a fit. The others test the fits, and compute each anew.
REMEMBERING = {"board", "cli", "results", "teaching", "work", "workspace"}

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests that share a server and a browser go to one worker."""
    for item in items:
        if {"browser", "server"} & set(item.fixturenames):
            group = "shared server" if "server" in item.fixturenames else "own server"
            item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(autouse=True)
def no_part_of_a_board_fails(caplog):
    """The board survives its faults, so a test would not see them. One that causes some clears the log."""
    yield
    records = caplog.get_records("call")
    assert [each.exc_info for each in records if each.name == "linklab.board.failures"] == []


def pytest_collection_finish():
    gc.freeze()  # or every collection would walk all that the imports made


@pytest.fixture(autouse=True)
def _remember(request):
    folder = request.path.relative_to(Path(__file__).parent).parts[0]
    is_on = folder in REMEMBERING and not request.node.get_closest_marker("afresh")
    with remembering() if is_on else nullcontext():
        yield


@pytest.fixture(scope="session")
def reference():
    """The folder of the papers' data, which is not part of the project."""
    default = Path(__file__).parents[2] / "shared/data"
    folder = Path(os.environ.get("LINKLAB_REFERENCE_DATA", default))
    if not folder.is_dir():
        pytest.skip("the reference data is absent (see LINKLAB_REFERENCE_DATA)")
    return folder


@pytest.fixture(scope="session")
def uci(reference):
    import pandas as pd  # not before the threads are set

    def load(name):
        table = pd.read_csv(reference / "uci" / f"{name}.csv")
        return table.iloc[:, :-1].to_numpy(float), table["class"].to_numpy()

    return load


@pytest.fixture(scope="session")
def model_hub():
    """`model_hub("meaning")` gets a real model's files, for a test that cannot do without them."""
    from linklab.errors import InputError
    from linklab.models.fetching import fetch

    def need(name):
        try:
            return fetch(name)[0]
        except InputError as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"needs the real model. {error}")

    return need
