import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.classes import RIGHT, WRONG, corners
from tests.support.work import name_cluster

import linklab
from linklab.guidance.answers import Example, Pair
from linklab.guidance.contradictions import compatible, contradiction
from linklab.guidance.guidance import Guidance
from linklab.guidance.pairset import PairSet
from linklab.teaching import pooling
from linklab.teaching.collecting import collect_work
from linklab.teaching.marking import Marker
from linklab.workspace.commands.answering import Say
from linklab.workspace.storage.stored import packed, record_of
from linklab.workspace.storage.workspace_file import save_workspace
from linklab.workspace.workspace import Workspace

SAME, APART = Pair(0, 1, "must"), Pair(0, 1, "cannot")


def pool(*people, **options):
    return pooling.pool([Guidance().with_answers(each) for each in people], 6, **options)


def test_the_majority_wins_a_tie_stays_out_and_a_person_can_settle_either():
    majority = pool([SAME], [SAME], [APART])
    assert (majority.answers, majority.disputes[0].votes) == ([SAME], {SAME: [0, 1], APART: [2]})
    assert [majority.agreement_of(person) for person in (0, 2)] == [(1, 2), (0, 2)]
    assert pool([SAME], [APART]).answers == []
    assert pool([SAME], [SAME], [APART], settled={(0, 1): APART}).answers == [APART]
    assert pool([SAME], settled={(0, 1): None}).disputes[0].is_settled


def test_an_implied_answer_votes_and_a_chain_across_people_is_shown():
    chain = [Pair(0, 2, "must"), Pair(1, 2, "must")]
    assert pool(chain, [APART]).disputes[0].votes == {SAME: [0], APART: [1]}
    [dispute] = pool(chain[:1], chain[1:], [APART], [APART]).disputes
    assert dispute.kept is None
    assert {*dispute.votes, *dispute.against} == {*chain, APART}


def test_groups_are_matched_by_name_only_on_request():
    one = [Example(0, "Top"), Example(1, "Top"), Example(2, "Low")]
    other = [Example(0, "Upper"), Example(1, "top")]
    assert [dispute.question for dispute in pool(one, other).disputes] == [(0, 1)]
    by_name = pool(one, other, share_names=True)
    assert [dispute.question for dispute in by_name.disputes] == [(0,)]
    assert set(by_name.answers) == set(one[1:])


ROWS = st.integers(0, 5)
PAIRS = st.builds(
    lambda rows, kind: Pair.of(*rows, kind),
    st.lists(ROWS, min_size=2, max_size=2, unique=True),
    st.sampled_from(["must", "cannot"]),
)
EXAMPLES = st.builds(Example, ROWS, st.sampled_from("abc"))


@given(st.lists(st.lists(PAIRS | EXAMPLES, max_size=6), min_size=1, max_size=4))
def test_every_answer_is_kept_or_disputed_and_the_kept_ones_hold(wishes):
    people = [compatible(Guidance(), each) for each in wishes]
    found = pool(*people, share_names=True)
    assert not contradiction(Guidance().with_answers(found.answers), 6)
    disputed = {answer for dispute in found.disputes for answer in dispute.votes}
    assert {answer for each in people for answer in each} <= {*found.answers, *disputed}


@given(st.lists(st.lists(PAIRS, max_size=6), min_size=1, max_size=4))
def test_the_votes_are_what_each_persons_closure_says_of_the_pairs_that_anyone_gave(wishes):
    people = [compatible(Guidance(), each) for each in wishes]
    expected = {pair[:2]: {} for each in people for pair in each}
    for person, pairs in enumerate(people):
        for a, b, kind in PairSet(6, *Guidance(tuple(pairs)).links).closure():
            if (a, b) in expected:
                expected[a, b].setdefault(Pair(a, b, kind), []).append(person)
    assert pool(*people).votes == expected


def test_pairs_that_together_need_more_clusters_are_mostly_obeyed():
    assignment = corners("cop")
    triangle = [Pair(a, b, "cannot") for a, b in ((0, 1), (1, 2), (0, 2))]
    analysis = pooling.together(Marker(assignment.dataset, None), assignment.start, triangle)
    assert (analysis.settings.method, analysis.failure) == ("pck", None)


def test_the_agreement_of_clusters_leaves_out_a_persons_own():
    labellings = np.array([[0, 0, 1, 1], [1, 1, 0, 0], [0, 1, 0, 1]])
    assert pooling.cluster_agreement(labellings) == pytest.approx([0.25, 0.25, -0.5])


def test_experts_work_comes_from_files_and_links_and_what_is_left_out_is_said():
    own, first, second = (Workspace(linklab.load_dataset("corners")) for _ in range(3))
    first.apply(Say(RIGHT))
    name_cluster(first, 0, "Named only")
    second.apply(Say(WRONG))
    elsewhere = Workspace(linklab.load_dataset("iris"))
    text = "\n".join(
        f"{name}: https://example.org/?share={packed(record_of(work))}"
        for name, work in (("Second", second), ("Third", elsewhere))
    )
    sources = [("First.linklab", save_workspace(first)), ("mail", text.encode())]
    pile = collect_work(sources, own.dataset, own.state)
    answers = {each.name: each.state.guidance.answers for each in pile.handins}
    assert answers == {"First": RIGHT, "Second": WRONG}
    assert pile.notes == [
        "First: Only pairs and examples are combined, not preferences or edits of clusters.",
        "mail, line 2 (“Third”): This is work on other data than “Shapes: corners”.",
    ]


def test_a_tie_that_other_answers_decide_is_not_said_to_be_left_out():
    chain = [Pair(0, 2, "must"), Pair(1, 2, "must")]
    [tie] = [
        d for d in pool([SAME], [APART], chain[:1], chain[1:]).disputes if d.question == (0, 1)
    ]
    assert (tie.kept, tie.forced, set(tie.against)) == (None, SAME, set(chain))
    assert pool([SAME], [APART]).disputes[0].forced is None
