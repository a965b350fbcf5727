"""The trial runner against the same loop over the peer: COP, PCK and MPCK, without and with 25 pairs.

python benchmarks/trials.py
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from common import peer_classes, print_table, seconds
from sklearn.metrics import rand_score
from threadpoolctl import threadpool_limits

import linklab
from linklab.experiments import utility
from linklab.experiments.trials import Study, run_studies, trial_pairs

OUR_TRIALS, PEER_TRIALS = 200, 3


def peer_loop(study: Study) -> None:
    for seed in range(PEER_TRIALS):
        must, cannot = (
            [tuple(p) for p in kind.tolist()]
            for kind in trial_pairs(study.truth, study.sizes, seed)
        )
        for make in peer_classes().values():
            for pairs in {}, {"ml": must, "cl": cannot}:
                np.random.seed(seed)  # noqa: NPY002 (the peer has no seed of its own)
                with suppress(Exception):  # giving up early only makes the peer look faster
                    rand_score(
                        study.truth, make(study.truth.max() + 1).fit(study.X, **pairs).labels_
                    )


def rows() -> Iterator[tuple]:
    times = {}
    for name in utility.DATASETS:
        data = linklab.load_dataset(name)
        study = utility.studies({name: (data.X, data.complete_labels)}, None, OUR_TRIALS, 0)[0]
        three = {key: value for key, value in study.estimators.items() if key != "mk"}
        study = replace(study, estimators=three, same_baseline={})  # six fits, like the peer
        run_studies([replace(study, n_trials=5)], 1, None)
        ours = seconds(partial(run_studies, [study], 1, None)) / OUR_TRIALS
        times[name] = ours, seconds(partial(peer_loop, study)) / PEER_TRIALS
    times["all four"] = tuple(np.mean(list(times.values()), axis=0))
    for name, (ours, theirs) in times.items():
        yield name, f"{1000 * ours:.1f}", f"{1000 * theirs:,.0f}", f"{theirs / ours:.0f}×"


if __name__ == "__main__":
    with threadpool_limits(1):
        print_table(["a trial on", "ours, ms", "peer, ms", "faster by"], rows())
