import os
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

os.environ["LINKLAB_LIMIT_SCALE"] = "1"  # whatever the memory of this host

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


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
    def load(name):
        table = pd.read_csv(reference / "uci" / f"{name}.csv")
        return table.iloc[:, :-1].to_numpy(float), table["class"].to_numpy()

    return load
