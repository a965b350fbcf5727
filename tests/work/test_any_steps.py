"""Random sequences of every command, given to Work and to the board side by side."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from tests.support.board import Tab
from tests.support.work import locked_rows

import linklab
from linklab.guidance.groups import NONE_OF_THESE
from linklab.guidance.preferences import Preference
from linklab.workspace.applying.applier import Applier
from linklab.workspace.commands.answering import Confirm
from linklab.workspace.commands.keeping import KeepAs
from linklab.workspace.commands.preferring import Prefer

N = 60
FRAME = pd.DataFrame(make_blobs(N, 3, centers=3, cluster_std=2.5, random_state=5)[0].round(2))
FRAME = FRAME.set_axis(list("xyz"), axis=1).assign(
    id=[f"R{7 * row}q" for row in range(N)], home=[f"H{row % 45}" for row in range(N)]
)
RESULT = ["cluster", "cluster name", "subcluster", "subcluster name"]
KINDS = [
    *("same", "different", "answer", "none", "place", "draw in", "not in", "forget", "confirm"),
    *("rename", "lock", "unlock", "merge", "split", "nest", "inside", "unsplit", "remove"),
    *("condition", "complete", "exclude", "include", "k", "seed", "size", "prefer", "undo", "redo"),
    "keep",
]
ROWS = st.integers(0, N - 1)
STEPS = st.lists(st.tuples(st.sampled_from(KINDS), ROWS, ROWS), min_size=4, max_size=12)


class BothFronts:
    def __init__(self, method, k, home):
        self.work = linklab.Work(FRAME, {"id": "id", "home": home}, k=k, method=method)
        self.tab = Tab(self.work.workspace.dataset, **vars(self.work.workspace.settings))
        self.tab.workspace.history = type(self.tab.workspace.history)()

    def step(self, kind, a, b):
        work, workspace = self.work, self.work.workspace
        before, table = workspace.state, work.table()
        in_python, on_board = self.ways(
            kind, a % len(workspace.dataset), b % len(workspace.dataset)
        )
        try:
            in_python()
        except ValueError:
            assert workspace.state == before
        on_board()
        assert self.tab.workspace.state == workspace.state, self.tab.state["notice"]
        assert self.tab.numbers() == work.table()["cluster"].dropna().tolist()
        if workspace.state != before and kind not in ("undo", "redo"):
            after = work.table()
            work.undo()
            assert workspace.state == before
            assert work.table().equals(table)
            work.redo()
            assert work.table().equals(after)

    def send(self, event, *, option=None, **details):
        """A proposal is taken, unless it is the way out of a refusal."""
        state = self.tab.send(event, **details)
        if (proposal := state["proposal"]) and "not done" not in state["notice"]:
            self.tab.send("accept", option=proposal["options"][option or 0])
        self.tab.send("dismiss")

    def by_a_page(self, command):
        try:
            self.tab.workspace.apply(command)
        except ValueError:
            return
        self.tab.draw()

    def ways(self, kind, a, b):
        work, send, analysis = self.work, self.send, self.work.analysis()
        first, second = analysis.dataset.positions[[a, b]].tolist()
        here, there = (int(analysis.numbers[analysis.labels[row]]) for row in (a, b))
        name, shown = f"G{b % 3}", analysis.cluster_names[analysis.labels[a]]
        pairs, few = analysis.guidance.pairs, sorted({a, b})
        if kind in ("forget", "confirm"):
            if not pairs:
                return list, list
            pair = pairs[a % len(pairs)]
            ends = analysis.dataset.positions[list(pair[:2])].tolist()
            if kind == "confirm":
                return lambda: work.confirm(*ends), lambda: self.by_a_page(Confirm(pair))
            return lambda: work.forget(*ends), lambda: send("delete", pairs=[list(pair)])
        where = f"x > {FRAME.x[first]} and y > {FRAME.y[second]}"
        preference = Preference("xyz"[a % 3], "xyz"[(a + 1) % 3], "clearly")

        def draw_in():
            """The board offers similar rows only if there are some."""
            offered = self.tab.send("put", rows=[a], name=name)["proposal"]
            work.put([first], name, similar=bool(offered and len(offered["options"]) == 2))

        def answer_inside():
            if self.tab.send("open", name=shown)["inside"]:
                row = int(np.count_nonzero(analysis.labels[:a] == analysis.labels[a]))
                send("add", pairs=[[row, name]])
            self.tab.send("open", name=None)

        return {
            "same": (lambda: work.same(first, second), lambda: send("add", pairs=[[a, b, "must"]])),
            "different": (
                lambda: work.different(first, second),
                lambda: send("add", pairs=[[a, b, "cannot"]]),
            ),
            "answer": (lambda: work.answer(first, name), lambda: send("add", pairs=[[a, name]])),
            "none": (
                lambda: work.answer(first, None),
                lambda: send("add", pairs=[[a, NONE_OF_THESE]]),
            ),
            "place": (
                lambda: work.put(analysis.dataset.positions[few].tolist(), name, similar=False),
                lambda: send("put", rows=few, name=name, option=-1),
            ),
            "draw in": (draw_in, lambda: send("put", rows=[a], name=name)),
            "not in": (
                lambda: work.not_in(first, shown),
                lambda: send("not in", rows=[a], name=shown),
            ),
            "rename": (
                lambda: work.rename(here, f"N{b}"),
                lambda: send("rename", style=here - 1, name=f"N{b}"),
            ),
            "lock": (lambda: work.lock(here), lambda: send("lock", style=here - 1, on=True)),
            "unlock": (lambda: work.unlock(here), lambda: send("lock", style=here - 1, on=False)),
            "merge": (
                lambda: work.merge(there, into=here),
                lambda: send("merge", style=here - 1, other=there - 1),
            ),
            "split": (lambda: work.split(here), lambda: send("split", style=here - 1, parts=2)),
            "nest": (
                lambda: work.split(here, nested=True),
                lambda: send("split", style=here - 1, parts=2, nested=True),
            ),
            "inside": (lambda: work.inside(here).answer(first, name), answer_inside),
            "unsplit": (lambda: work.unsplit(here), lambda: send("unsplit", name=shown)),
            "remove": (lambda: work.remove_group(shown), lambda: send("ungroup", name=shown)),
            "condition": (
                lambda: work.add_group(f"C{b % 2}", where=where),
                lambda: send("define", groups=[{"name": f"C{b % 2}", "where": where}]),
            ),
            "complete": (
                lambda: setattr(work, "only_groups", bool(a % 3)),
                lambda: send("define", groups=[], complete=bool(a % 3)),
            ),
            "exclude": (lambda: work.exclude([first]), lambda: send("exclude", rows=[a])),
            "include": (work.include, lambda: send("include")),
            "k": (lambda: work.configure(k=2 + a % 4), lambda: send("count", k=2 + a % 4)),
            "seed": (
                lambda: work.configure(seed=a),
                lambda: send("configure", settings={"seed": a}),
            ),
            "size": (
                lambda: work.configure(min_size=a % 20),
                lambda: send("configure", settings={"min_size": a % 20}),
            ),
            "prefer": (
                lambda: work.prefer(*preference),
                lambda: self.by_a_page(Prefer([preference])),
            ),
            "keep": (
                lambda: work.keep_as(f"K{a % 2}"),
                lambda: self.by_a_page(KeepAs(f"K{a % 2}")),
            ),
            "undo": (work.undo, lambda: send("undo")),
            "redo": (work.redo, lambda: send("redo")),
        }[kind]


def check_facts(work):
    """From the table alone. What may give way must be named in the notes."""
    analysis, notes = work.analysis(), " ".join(work.notes)
    guidance, table = analysis.guidance, work.table().dropna(subset="cluster")
    cluster = table["cluster"].to_numpy(int)
    names = table.get("cluster name", pd.Series("", table.index)).to_numpy()
    locked = [row for group in guidance.groups for row in locked_rows(group)]
    is_free = ~table.index.isin(locked)
    is_free[list(guidance.group_of)] = False
    for group in guidance.groups:
        is_member = names == group.name
        assert is_member[list(group.given)].all()
        assert not is_member[list(group.outsiders)].any()
        if group.lock:
            assert (is_member == table.index.isin(locked_rows(group))).all()
        if group.where:
            meets = is_free & table.eval(group.where).to_numpy()
            meets_here = meets & ~np.isin(np.arange(len(table)), group.outsiders)
            is_free &= ~meets
            assert set(np.flatnonzero(is_member)) == {*np.flatnonzero(meets_here), *group.given}
    if guidance.is_complete and guidance.real_groups:
        assert set(names) <= {NONE_OF_THESE, *(group.name for group in guidance.groups)}
    if analysis.method.keeps_pairs:
        broken = [p for p in guidance.pairs if (cluster[p.a] == cluster[p.b]) != (p.kind == "must")]
        assert not broken or "cannot hold" in notes
    if analysis.dataset.units is not None and table.groupby("home")["cluster"].nunique().max() > 1:
        assert "that a column keeps together" in notes
    sizes = np.bincount(analysis.labels)[[name is None for name in analysis.clusters.names]]
    if sizes.min(initial=N) < analysis.settings.least_rows(len(table)):
        assert "cannot reach the least size" in notes


def results(frame):
    found = frame.reindex(columns=RESULT).astype(object)
    return found.where(found.notna(), None).to_numpy().tolist()


def check_other_ways_to_the_table(work):
    expected = results(work.table())
    with tempfile.TemporaryDirectory() as folder:
        work.save(path := Path(folder) / "work.linklab")
        opened = linklab.load_workspace(path)
    assert results(opened.table()) == expected
    assert results(opened.apply(FRAME)) == expected
    assert results(work.apply(FRAME[::-1])[::-1]) == expected

    table, applier = work.workspace.dataset.whole.table, Applier.of(opened.workspace)
    blocks = [table.take(rows) for rows in np.array_split(np.arange(N), 4)]
    applier.join_across(lambda: blocks)
    assert results(pd.concat([applier(block).added for block in blocks])) == expected


def check_the_programs(fronts):
    """The one from her calls, and the one from her clicks."""
    expected = fronts.work.table()
    for work in fronts.work, linklab.Work.on(fronts.tab.workspace):
        exec(code := work.code(), names := {"data": FRAME})
        pd.testing.assert_frame_equal(names["work"].table(), expected)
        assert names["work"].workspace.guidance == work.workspace.guidance
        # The packed value is always right, and so would hide a step that is written wrongly.
        assert "restore" not in code


@pytest.mark.parametrize("method", ["auto", "cop", "mpck", "xing"])
@pytest.mark.parametrize("home", ["ignored", "together"])
@settings(max_examples=10)
@given(k=st.sampled_from([3, "auto"]), steps=STEPS)
def test_every_fact_holds_or_is_named_on_every_front(method, home, k, steps):
    fronts = BothFronts(method, k, home)
    for step in steps:
        fronts.step(*step)
        check_facts(fronts.work)
    check_other_ways_to_the_table(fronts.work)
    check_the_programs(fronts)
