"""Whatever a person said or named is still there, or one Undo away, also after a refresh."""

from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from tests.support.tables import read
from tests.support.work import locked_rows, name_cluster, offer, refreshed

from linklab.errors import InputError
from linklab.guidance.answers import Example, Pair
from linklab.guidance.preferences import Preference
from linklab.workspace.commands.answering import Forget, Say
from linklab.workspace.commands.carrying_over import CarryOver
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.importing import Import, ImportConflictError
from linklab.workspace.commands.other_work import merge_other_tab, take_over
from linklab.workspace.commands.preferring import EditPreference, Prefer
from linklab.workspace.commands.regrouping import Lock
from linklab.workspace.storage import stored
from linklab.workspace.storage.carrying import find_earlier, stored_records
from linklab.workspace.storage.workspace_file import open_workspace, save_workspace
from linklab.workspace.workspace import Workspace

LINES = [f"C{i},{i % 3 * 10 + i / 10},{i % 4}.5\n" for i in range(12)]
DATA, NEXT_MONTH = (read("id,x,y\n" + "".join(lines)) for lines in (LINES[:9], LINES))
ROWS, NAMES = st.integers(0, 8), st.sampled_from("ABC")
PAIRS = st.builds(Pair, st.integers(0, 2), st.integers(3, 5), st.sampled_from(["must", "cannot"]))
ANSWERS = PAIRS | st.builds(Example, ROWS, NAMES)


def said(work):
    own = work.guidance
    return {*own.answers, *own.preferences, *(group.name for group in own.groups)}


def locks(work):
    return {g.name: set(locked_rows(g)) for g in work.guidance.groups if g.lock}


def within_one_undo(work):
    if not work.history.can_undo:
        return said(work)
    now = said(work)
    work.undo()
    earlier = said(work)
    work.redo()
    return now | earlier


def fresh(*answers):
    work = Workspace(DATA)
    work.apply(Configure({"method": "pck", "k": 3}))
    for answer in answers:
        work.apply(Say([answer]))
    return work


class Visit(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.work = fresh()

    def check(self, before):
        assert before <= within_one_undo(self.work)
        assert before <= within_one_undo(refreshed(self.work))

    def edit(self, action):
        before = said(self.work)
        with suppress(InputError):
            action()
        self.check(before)

    @rule(answer=ANSWERS)
    def answer(self, answer):
        self.edit(lambda: self.work.apply(Say([answer])))

    @rule(row=ROWS, name=NAMES)
    def name(self, row, name):
        self.edit(lambda: name_cluster(self.work, row, name))

    @rule(names=st.permutations("xy"), margin=st.sampled_from(["little", "much"]))
    def prefer(self, names, margin):
        self.edit(lambda: self.work.apply(Prefer([Preference(*names, margin)])))

    @rule()
    def clear(self):
        self.edit(lambda: self.work.apply(Forget(self.work.guidance.answers)))

    @rule(row=ROWS)
    def lock(self, row):
        analysis = self.work.analyse()
        number = int(analysis.numbers[analysis.labels[row]])
        self.edit(lambda: self.work.apply(Lock(number, on=True)))

    @rule(answers=st.lists(ANSWERS, max_size=3, unique_by=lambda e: e[0]), keeps_own=st.booleans())
    def import_a_file(self, answers, keeps_own):
        before, locked = said(self.work), locks(self.work)
        try:
            self.work.apply(Import(answers))
        except ImportConflictError as conflict:
            assert said(self.work) == before
            if not keeps_own and conflict.own is not None:
                self.work.apply(Import(answers, winner="imported"))
                assert set(answers) <= said(self.work)
                self.check(before)
                return
            self.work.apply(Import(answers, winner="own"))
        assert before <= said(self.work)
        assert locks(self.work) == locked

    @rule(from_browser=st.booleans())
    def carry_over_to_more_rows(self, from_browser):
        records = stored_records({"key": stored.for_browser(self.work)})
        found = find_earlier(records, NEXT_MONTH)
        assert len(found) == self.work.state.says_anything
        for earlier in found:
            later = Workspace(NEXT_MONTH)
            later.apply(CarryOver(earlier, NEXT_MONTH, None if from_browser else self.work))
            assert (said(later), list(earlier.lost)) == (said(self.work), [])
            old_members = {name: rows & set(range(9)) for name, rows in locks(later).items()}
            assert old_members == locks(self.work)

    @rule()
    def let_the_store_judge(self):
        """A full store lets go first of what holds only settings, and untouched work is not stored."""
        record = stored.unpacked(stored.for_browser(self.work), "")
        if said(self.work):
            assert stored.what_it_holds(record) != stored.ONLY_SETTINGS
            assert not self.work.is_untouched

    @rule(answer=ANSWERS, as_file=st.booleans(), then=st.none() | PAIRS)
    def open_other_work_and_come_back(self, answer, as_file, then):
        before, other = said(self.work), fresh(answer)
        link = stored.unpacked(stored.packed(stored.record_of(other)), "")
        opened = open_workspace(save_workspace(other)) if as_file else stored.restore(link, DATA)
        take_over(opened, self.work)
        self.work = opened
        self.check(before)
        if then and opened.history.can_undo and offer(opened, then) and said(opened) != said(other):
            on_link = said(opened)
            opened.undo()
            opened.undo()
            assert on_link <= within_one_undo(refreshed(opened))

    @rule(here=PAIRS, there=PAIRS)
    def answer_in_two_tabs(self, here, there):
        base, second = self.work.state, refreshed(self.work)
        offer(self.work, here)
        offer(second, there)
        both = said(self.work) | said(second)
        merge_other_tab(self.work, base, second.state, is_other_work=False)
        self.check(both)

    @precondition(lambda self: self.work.history.can_undo)
    @rule(again=st.booleans())
    def undo(self, again):
        before = self.work.state
        self.work.undo()
        if again:
            self.work.redo()
            assert self.work.state == before

    @rule()
    def refresh(self):
        before, self.work = self.work.state, refreshed(self.work)
        assert self.work.state == before


TestVisit = Visit.TestCase
TestVisit.settings = settings(max_examples=40, stateful_step_count=15)


def test_swapping_a_preference_onto_its_opposite_deletes_neither():
    work, both = fresh(), (Preference("x", "y", "much"), Preference("y", "x", "little"))
    work.apply(Prefer(both))
    with pytest.raises(InputError, match="You already prefer “y” to “x”"):
        work.apply(EditPreference(both[0], Preference("y", "x", "much")))
    assert work.guidance.preferences == both


def test_a_link_with_too_many_pairs_is_not_called_damaged(monkeypatch):
    record = stored.record_of(fresh(*(Pair(0, row, "must") for row in range(1, 5))))
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.00003")
    with pytest.raises(InputError, match=r"too large for this server.*limit of 3 pairs"):
        stored.restore(record, DATA)
