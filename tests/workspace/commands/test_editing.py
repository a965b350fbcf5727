from dataclasses import replace

import pytest

from tests.support.work import name_cluster

import linklab
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.estimators.offers import LearnsSpace
from linklab.guidance.answers import Pair
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.results.advise import weighting
from linklab.workspace.commands.answering import AddTruePairs, Forget, Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.conflicts import ConflictError
from linklab.workspace.commands.other_work import TryOut, merge_other_tab
from linklab.workspace.commands.preferring import EditPreference, Prefer, Rank
from linklab.workspace.commands.several import Several
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.scores import Scores
from linklab.workspace.settings import Settings
from linklab.workspace.shown import Shown
from linklab.workspace.state import State
from linklab.workspace.workspace import MethodError, Workspace


def must(a, b):
    return Pair(a, b, "must")


def cannot(a, b):
    return Pair(a, b, "cannot")


@pytest.fixture
def work():
    iris = linklab.load_dataset("iris")
    return Workspace(iris, State(iris.schema, Settings(3, "cop")))


def test_each_edit_is_one_step_of_history(work):
    work.apply(Say([must(0, 1), must(0, 2)]))
    work.apply(Say([cannot(0, 2)], dropping=[must(0, 2)]))
    work.apply(Forget([must(0, 1)]))
    states = [(), (must(0, 1), must(0, 2)), (must(0, 1), cannot(0, 2)), (cannot(0, 2),)]
    for step, expected in (work.undo, states[2::-1]), (work.redo, states[1:]):
        for pairs in expected:
            step()
            assert work.guidance.pairs == pairs
    assert not work.history.can_redo


def test_a_contradiction_changes_nothing_until_every_chain_is_cut(work):
    before = (must(0, 1), must(1, 2), must(0, 3), must(3, 4), must(2, 4))
    work.apply(Say(before))
    with pytest.raises(ConflictError) as first:
        work.apply(Say([cannot(0, 2)]))
    assert first.value.conflict.chain == (must(0, 1), must(1, 2), cannot(0, 2))
    with pytest.raises(ConflictError) as second:
        work.apply(Say.instead_of(must(1, 2), first.value.conflict))
    assert work.guidance.pairs == before
    assert len(second.value.conflict.chain) == 4
    work.apply(Say.instead_of(must(3, 4), second.value.conflict))
    assert work.guidance.pairs == (must(0, 1), must(0, 3), must(2, 4), cannot(0, 2))


def test_random_true_pairs_are_new_true_and_fit_the_users_own(work):
    wrong = [must(0, row) for row in range(50, 80)]
    work.apply(Configure({"method": "pck"}))
    work.apply(Say(wrong))
    assert work.apply(AddTruePairs(200)) == []
    added, y = work.guidance.pairs[30:], work.dataset.y
    assert len(added) == 200
    assert all((y[a] == y[b]) == (kind == "must") for a, b, kind in added)


@pytest.mark.parametrize("method", METHODS)
def test_the_analysis_reports_what_the_library_gives(work, method):
    work.apply(Configure({"method": method, "seed": 4}))
    work.mark_shown(work.analyse())
    plain = work.analyse().labels
    work.apply(AddTruePairs(30))
    analysis, pairs = work.analyse(), work.guidance.links
    scores = Scores(analysis)
    assert scores.report.informativeness == linklab.informativeness(plain, *pairs)
    assert scores.report.coherence == linklab.coherence(work.dataset.X, *pairs)
    assert scores.moved_rows.tolist() == (analysis.labels != plain).nonzero()[0].tolist()
    assert 30 - scores.n_satisfied == round(30 * linklab.informativeness(analysis.labels, *pairs))
    assert scores.accuracy[1] == pytest.approx(linklab.agreement(work.dataset.y, analysis.labels))


def test_pairs_that_do_not_fit_are_refused_with_the_way_out(work):
    work.apply(Configure({"k": 2}))
    triangle = Say([cannot(0, 1), cannot(1, 2), cannot(0, 2)])
    with pytest.raises(MethodError) as refused:
        work.apply(triangle)
    assert (refused.value.infeasible.rows, work.guidance.pairs) == ([0, 1, 2], ())
    work.apply(Several([Configure(refused.value.remedies[0].options), triangle]))
    assert (work.settings.k, Scores(work.analyse()).n_satisfied) == (3, 3)


def test_preferences_are_edited_and_undone_like_pairs(work):
    work.apply(Rank(["petal length", "petal width", "sepal width"]))
    first, second = work.guidance.preferences
    work.apply(EditPreference(first, first._replace(margin=0.3)))
    work.apply(EditPreference(second, None))
    with pytest.raises(ValueError, match="compares a column with itself"):
        work.apply(Prefer([Preference("petal width", "petal width", "much")]))
    assert work.guidance.preferences == (("petal length", "petal width", 0.3),)
    work.undo()
    work.undo()
    assert work.guidance.preferences == (first, second)


def test_slack_falls_as_lam_rises(work):
    work.apply(AddTruePairs(30))
    work.apply(Prefer([Preference("petal length", "sepal width", 0.4844)]))
    slack = [slack for *_, slack in weighting.slack_curve(work.analyse())]
    assert slack == sorted(slack, reverse=True)
    assert (slack[0] > 0.3, slack[-1]) == (True, 0)


def test_an_alternative_clustering_lets_go_of_the_column():
    work = Workspace(linklab.load_dataset("corners"))
    found = weighting.alternative(work.analyse(), ["x"])
    assert found.follows["x"][0] > 0.9 > 0.05 > found.follows["x"][1]
    assert Scores(found.result).accuracy[1].ari == 1
    assert work.guidance.pairs == ()


def test_coherence_under_the_learned_metric(work):
    work.apply(Configure({"method": "rca", "learned_coherence": True}))
    work.apply(AddTruePairs(30))
    must_link, cannot_link = work.guidance.links
    Z = linklab.RCA().fit_transform(work.dataset.X, must_link=must_link)
    assert Scores(work.analyse()).report.coherence == linklab.coherence(Z, must_link, cannot_link)


def test_undoing_a_tried_set_brings_back_the_settings_and_roles(work):
    work.apply(Say([must(0, 1)]))
    before = work.settings, work.dataset.schema, work.guidance
    work.apply(TryOut([cannot(2, 3)], {"k": 5, "method": "mk"}, "petal width"))
    tried = work.settings, work.dataset.schema, work.guidance
    for step, expected in (work.undo, before), (work.redo, tried):
        step()
        assert (work.settings, work.dataset.schema, work.guidance) == expected


def test_merging_takes_in_another_tabs_changes_and_keeps_what_contradicts_for_undo(work):
    work.apply(Say([must(0, 1)]))
    base = work.state
    work.apply(Say([must(4, 5)]))
    theirs = replace(base, guidance=Guidance((must(2, 3), cannot(4, 5)), skipped=((8, 9),)))
    assert merge_other_tab(work, base, theirs, is_other_work=False)
    assert work.guidance == Guidance((must(4, 5), must(2, 3)), skipped=((8, 9),))
    work.undo()
    assert work.state == theirs


def test_settings_roles_and_names_are_steps_like_any_other(work):
    states = [work.state]
    for edit in (
        lambda: work.apply(Configure({"k": 4})),
        lambda: work.apply(
            Configure(schema=Schema(work.state.schema.roles | {"petal width": "shown"}))
        ),
        lambda: name_cluster(work, 0, "Small"),
    ):
        edit()
        states.append(work.state)
    assert work.dataset.X.shape == (150, 3)
    for state in states[-2::-1]:
        work.undo()
        assert work.state == state
    assert work.dataset.X.shape == (150, 4)


def test_a_refused_edit_leaves_no_trace(work):
    before = work.state
    for edit in (
        lambda: work.apply(Configure({"k": 151})),
        lambda: work.apply(Configure(schema=Schema(dict.fromkeys(before.schema.roles, "shown")))),
        lambda: work.apply(TryOut([must(0, 1)], {"method": "none"}, "class")),
    ):
        with pytest.raises(InputError):
            edit()
    assert (work.state, work.dataset.schema, work.history.can_undo) == (
        before,
        before.schema,
        False,
    )


def test_reading_a_result_changes_nothing_and_showing_it_keeps_its_numbers(work):
    first = work.analyse().labels
    assert work.shown.clusters is None
    work.shown = Shown.from_anchors([100, 0, 50], 150)
    renumbered = work.analyse()
    assert (first[0], renumbered.labels[0]) == (0, 1)
    work.mark_shown(renumbered)
    work.apply(Configure({"seed": 7}))
    assert work.analyse().labels[0] == 1


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_list_of_methods_agrees_with_what_each_estimator_declares(method):
    assert method.learns_metric == issubclass(method.estimator_class, LearnsSpace)
    assert method.estimator_class is getattr(linklab, method.estimator)
