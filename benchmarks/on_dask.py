"""The same trials on a local Dask cluster, with the same results.

pip install ".[dask]"
python benchmarks/on_dask.py
"""

import joblib
from distributed import Client, LocalCluster

import linklab

if __name__ == "__main__":
    alone = linklab.reproduce("utility", n_trials=10)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        with joblib.parallel_config("dask"):
            spread = linklab.reproduce("utility", n_trials=10, n_jobs=-1)
        n_tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert spread.trials.equals(alone.trials)
    assert all(n_tasks.values())
    print(f"{len(spread.trials):,} identical rows, from {len(n_tasks)} workers")
