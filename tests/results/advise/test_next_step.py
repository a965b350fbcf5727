import pytest

from tests.support.answering import ari, with_the_defaults

import linklab
from linklab.data.builtin import BUILT_IN
from linklab.measures.chance import has_collapsed
from linklab.results.advise import weighting
from linklab.results.advise.checking import Check, check
from linklab.results.advise.next_step import ASK, REVIEW, SCALE, next_step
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


def step_for(work):
    return next_step(work.analyse(), check(work.analyse()))


def test_the_next_step_helps_and_owes_nothing_to_the_labels():
    work = work_on("wine", 20, method="cop")
    found, before = step_for(work), ari(work)
    assert found == SCALE
    blind = Workspace(linklab.load_dataset("wine", roles={"class": "ignored"}))
    blind.apply(blind.changed(settings=work.settings, guidance=work.guidance))
    assert step_for(blind) == found
    work.apply(Configure(found.details))
    assert ari(work) > before + 0.3


def test_no_other_method_is_advised_since_the_forecast_cannot_judge_that():
    assert step_for(work_on("blobs", 25, method="mpck")) == ASK
    analysis = work_on("corners", 20, method="cop").analyse()
    assert next_step(analysis, Check("pattern", 20, 10, 20)) == ASK
    assert next_step(analysis, Check("too early", 12, 10, 20)) == ASK
    assert next_step(analysis, Check("no pattern", 10, 10, 20)) == REVIEW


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
