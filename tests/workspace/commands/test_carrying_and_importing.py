"""Work that comes from another file, or guidance that comes from a file, takes nothing away unseen."""

import numpy as np
import pandas as pd
import pytest

from tests.support.tables import read
from tests.support.work import locked_rows

from linklab import Work
from linklab.files import guidance_files
from linklab.guidance.answers import Example, Pair
from linklab.guidance.preferences import Preference
from linklab.results.describe.changes import row_names
from linklab.workspace.commands.answering import Forget, Say
from linklab.workspace.commands.carrying_over import CarryOver
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.importing import Import, ImportConflictError, Lock
from linklab.workspace.storage.carrying import find_earlier, stored_records
from linklab.workspace.storage.stored import for_browser
from linklab.workspace.workspace import Workspace


def customers(n, title="november.csv"):
    """Every odd one spends much. A longer table begins with the shorter."""
    noise = np.random.default_rng(0).normal(size=(n, 2)).round(3)
    is_big = np.arange(n) % 2
    frame = pd.DataFrame(noise + 20 * is_big[:, None], columns=["spend", "visits"]).round(3)
    return read(frame.assign(id=[f"C{row}" for row in range(n)]).to_csv(index=False), title)


def with_lock(n):
    work = Work(customers(n), k=2)
    work.answer(0, "Regular")
    work.answer(1, "Big")
    work.lock("Big")
    return work.workspace


def offered(new, *works):
    return find_earlier(stored_records({str(n): for_browser(w) for n, w in enumerate(works)}), new)


@pytest.mark.parametrize(("n", "has_data"), [(200, True), (200, False), (16_000, False)])
def test_a_lock_keeps_its_members_and_takes_in_new_rows_like_them(n, has_data):
    old, later = with_lock(n), Workspace(customers(n + 24, "december.csv"))
    [earlier] = offered(later.dataset, old)
    carried = CarryOver(earlier, later.dataset, old if has_data else None)
    assert "“Big” is still locked, and took in 12 new rows." in later.apply(carried)
    assert locked_rows(later.guidance.group("Big")) == list(range(1, n + 24, 2))
    assert row_names(later.analyse().clusters).tolist() == ["Regular", "Big"] * (n // 2 + 12)
    assert (carried.applied is not None) == has_data


def test_every_earlier_file_with_these_columns_is_offered():
    found = offered(customers(50), with_lock(30), with_lock(40))
    assert [(bool(each.state), each.by_id) for each in found] == [(True, True)] * 2


def test_a_column_of_groups_does_not_replace_her_own_answer_unasked():
    work = Workspace(read("x,y,kind\n1,1,a\n2,5,\n3,2,b\n4,1,a\n5,9,b\n"))
    work.apply(Say([Example(0, "Mine")]))
    column = guidance_files.examples_in_column(work.dataset, "kind")
    with pytest.raises(ImportConflictError, match=r"line 2.*In the way: .*Mine") as refusal:
        work.apply(Import(column.items, column.places))
    assert (refusal.value.drop, work.guidance.group_of) == ([(0, "a")], {0: "Mine"})
    work.apply(Import(column.items, winner="own"))
    assert work.guidance.group_of == {0: "Mine", 2: "b", 3: "a", 4: "b"}
    work.undo()
    work.apply(Import(column.items, winner="imported"))
    assert work.guidance.group_of == {0: "a", 2: "b", 3: "a", 4: "b"}


def test_one_line_against_a_lock_is_named_and_the_rest_can_come_in():
    work = with_lock(20)
    file = guidance_files.read_pairs(b"a,b,kind\nC2,C4,must\nC3,C5,cannot\n", work.dataset)
    with pytest.raises(ImportConflictError, match=r"line 3.*the lock on “Big”") as refusal:
        work.apply(Import(file.items, file.places))
    assert refusal.value.own == [Lock("Big")]
    work.apply(Import(file.items, winner="own"))
    assert (work.guidance.pairs, bool(work.guidance.group("Big").lock)) == (((2, 4, "must"),), True)


def test_a_file_of_preferences_follows_the_same_rule():
    work, own = Workspace(customers(20)), Preference("spend", "visits", "much")
    work.apply(Import([own]))
    with pytest.raises(ImportConflictError) as refusal:
        work.apply(Import([Preference("visits", "spend", "little")]))
    assert (refusal.value.own, work.guidance.preferences) == ([own], (own,))


def test_answers_that_were_cleared_are_no_longer_counted():
    work = Workspace(customers(20))
    work.apply(Say([Pair(0, 2, "must")]))
    assert work.state.guesses == (True,)
    work.apply(Forget(work.guidance.answers))
    assert work.state.guesses == ()


def test_data_that_was_only_opened_is_not_worth_storing():
    work = Workspace(customers(20))
    work.mark_shown(work.analyse())
    assert work.is_untouched
    work.apply(Configure({"k": 3}))
    assert not work.is_untouched
