import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The tests run side by side, and idle BLAS threads would spin against each other.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
os.environ["LINKLAB_LIMIT_SCALE"] = "1"  # whatever the memory of this host
# For the programs that tests start, since the library need not be installed.
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1] / "core")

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
        if "browser" in item.fixturenames:
            group = "shared server" if "server" in item.fixturenames else "own server"
            item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(autouse=True)
def no_part_of_a_board_fails(caplog):
    """The board survives its faults, so a test would not see them. One that causes some clears the log."""
    yield
    records = caplog.get_records("call")
    assert [each.exc_info for each in records if each.name == "linklab.board.failures"] == []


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
