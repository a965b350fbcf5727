"""With the app's defaults, whether right answers help; and whether the verdict's button does.

python benchmarks/verdicts.py
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import print_table

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.answering import answer_rightly, ari, with_the_defaults

import linklab
from linklab.data.builtin import BUILT_IN
from linklab.results.advise.checking import check
from linklab.results.advise.doubts import ranked_doubts
from linklab.results.advise.next_step import NextStep, next_step
from linklab.workspace.commands.answering import AddTruePairs, Forget
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.workspace import Change, Workspace

METHODS, N_PAIRS, N_QUESTIONS = ("auto", "cop", "pck", "mpck"), (5, 25), 10
UNCHANGED = 0.005


def follow(work: Workspace, step: NextStep) -> None:
    """As someone who knows the true labels would."""
    y = work.dataset.y
    if step.action == "configure":
        work.apply(Configure(step.details))
    elif step.action == "ask":
        answer_rightly(work, N_QUESTIONS)
    else:
        doubted = (each.answer for each in ranked_doubts(work.analyse())[:5])
        work.apply(
            Forget([(a, b, kind) for a, b, kind in doubted if (y[a] == y[b]) != (kind == "must")])
        )


def gains_by_button() -> dict[str, list[float]]:
    gains = defaultdict(list)
    for name in BUILT_IN:
        work = Workspace(linklab.load_dataset(name))
        first = work.state
        for method in METHODS:
            for n_pairs in N_PAIRS:
                work.apply(Change(first))
                work.apply(Configure({"method": method}))
                work.apply(AddTruePairs(n_pairs))
                if work.analyse().failure:
                    continue
                before, step = ari(work), next_step(work.analyse(), check(work.analyse()))
                follow(work, step)
                for key in step.label, "all":
                    gains[key].append(ari(work) - before)
    return gains


if __name__ == "__main__":
    results = ((name, with_the_defaults(linklab.load_dataset(name))) for name in BUILT_IN)
    print_table(
        ["mean ARI", "at first", "after 20 answers"],
        ((name, f"{before:.2f}", f"{after:.2f}") for name, (before, after) in results),
    )
    print_table(
        ["button", "offered", "raised the ARI", "lowered it", "mean change"],
        [
            (
                label,
                len(g),
                f"{np.mean(g > UNCHANGED):.0%}",
                f"{np.mean(g < -UNCHANGED):.0%}",
                f"{g.mean():+.2f}",
            )
            for label, g in sorted(
                (label, np.array(each)) for label, each in gains_by_button().items()
            )
        ],
    )
