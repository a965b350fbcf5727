import pytest

from tests.support.answering import ari, with_the_defaults

import linklab
from linklab.data.builtin import BUILT_IN
from linklab.measures.chance import has_collapsed
from linklab.results.advise import verdict, weighting
from linklab.workspace.commands.answering import AddTruePairs
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace

# Twenty answers say too little about so many people, or so many words. See docs/benchmarks.md.
TOO_FINE = {"faces-20", "faces-40", "definitions"}


def work_on(name, n_pairs, **settings):
    work = Workspace(linklab.load_dataset(name))
    work.apply(Configure(settings))
    work.apply(AddTruePairs(n_pairs))
    return work


@pytest.mark.parametrize("name", BUILT_IN)
def test_with_the_defaults_twenty_right_answers_help(name):
    before, after = with_the_defaults(linklab.load_dataset(name))
    if name in TOO_FINE:
        assert after > before - 0.05
    else:
        assert after >= before + 0.05 or min(before, after) > 0.9


@pytest.mark.parametrize(
    ("name", "words", "step"),
    [("wine", "One column outweighs", verdict.SCALE), ("corners", "", verdict.SWITCH)],
)
def test_the_next_step_helps_and_owes_nothing_to_the_labels(name, words, step):
    work = work_on(name, 20, method="cop")
    found, before = verdict.verdict(work.analyse()), ari(work)
    assert (found.sentence.startswith(words), found.step) == (True, step)
    blind = Workspace(linklab.load_dataset(name, roles={"class": "ignored"}))
    blind.apply(blind.changed(settings=work.settings, guidance=work.guidance))
    assert verdict.verdict(blind.analyse()) == found
    work.apply(Configure(step.details))
    assert ari(work) > before + 0.3


def test_without_its_judge_the_verdict_fits_nothing_more():
    analysis = work_on("corners", 20, method="cop", seed=977).analyse()
    assert verdict.verdict(analysis, may_judge=False).step == verdict.SWITCH
    assert verdict.judge_bytes(analysis) > 0
    verdict.verdict(analysis)
    assert verdict.judge_bytes(analysis) == 0


def test_the_method_for_preferences_says_that_pairs_change_nothing():
    work = work_on("iris", 20, method="preference")
    analysis = work.analyse()
    refitted = analysis.method.fit(analysis.task(*analysis.guidance.links))
    assert analysis.fit.notes == refitted.notes
    assert analysis.fit.labels.tolist() == refitted.labels.tolist()


def test_coherence_is_known_to_collapse_with_many_columns():
    few, many = (Scores(work_on(name, 50).analyse()).report for name in ("corners", "digits"))
    assert [has_collapsed(each.random_sets.coherence) for each in (few, many)] == [False, True]


def test_taking_out_a_columns_trace_leaves_the_clusters_independent_of_it():
    analysis = work_on("wine", 0, scaling="standard").analyse()
    for name in "alcohol", "flavanoids", "proline":
        before, after = weighting.alternative(analysis, [name], trace=True).follows[name]
        assert before > 0.5 > 0.25 > after
