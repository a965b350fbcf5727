"""Answering "Ask me" rightly, as the page would pose it. The benchmarks use this too."""

from linklab.guidance.answers import Example, Pair
from linklab.results.advise import asking
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace


def ari(work):
    return Scores(work.analyse()).accuracy[1].ari


def answer_rightly(work, n_answers):
    y, kind = work.dataset.y, asking.first_kind(work.analyse())
    for _ in range(n_answers):
        if kind == "groups" and (question := asking.next_row(work.analyse())):
            work.apply(Say([Example(question.row, y[question.row])]))
        elif kind == "pairs" and (rows := asking.next_pair(work.analyse())):
            work.apply(Say([Pair.of(*rows, "must" if y[rows[0]] == y[rows[1]] else "cannot")]))


def with_the_defaults(dataset, n_answers=20, n_seeds=5):
    """The mean ARI before and after."""
    before = after = 0
    for seed in range(n_seeds):
        work = Workspace(dataset)
        work.apply(Configure({"seed": seed}))
        before += ari(work) / n_seeds
        answer_rightly(work, n_answers)
        after += ari(work) / n_seeds
    return before, after
