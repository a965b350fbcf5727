"""Groups from a name or a condition, inside one another, none of these, left out and kept together."""

import runpy

import numpy as np
import pandas as pd
import pytest

import linklab
from linklab.results.export.exports import groups_file
from linklab.results.export.program import script
from linklab.results.export.report import clustering_report
from linklab.workspace.commands.carrying_over import CarryOver
from linklab.workspace.commands.other_work import merge_other_tab
from linklab.workspace.storage.carrying import find_earlier
from linklab.workspace.storage.stored import for_browser, restore, unpacked

METHODS = ["auto", "cop", "mpck", "rca"]
NONE = "None of these"


def customers(seed=0, n=240):
    """Three far blobs, of which the first has two halves in z."""
    rng = np.random.default_rng(seed)
    blob = np.arange(n) % 3
    half = np.where(blob == 0, np.arange(n) % 2, 0)
    return pd.DataFrame(
        {
            "id": [f"c{seed}-{row}x" for row in range(n)],
            "x": rng.normal(12 * (blob == 1)).round(3),
            "y": rng.normal(12 * (blob == 2)).round(3),
            "z": (rng.normal(6 * half) / 2).round(3),
            "spend": rng.integers(0, 1000, n),
        },
        index=np.arange(n) + 1000,
    )


def opened(frame=None, **options):
    roles = {"id": "id", "spend": "shown"} | options.pop("roles", {})
    return linklab.Work(
        customers() if frame is None else frame, roles, **{"k": 3, "scaling": "none"} | options
    )


def messages():
    rng = np.random.default_rng(0)
    topics = {
        "refund": "refund money back payment charged invoice",
        "delivery": "delivery parcel late courier arrived tracking",
        "password": "password login account locked reset email",
    }
    rows = [
        (" ".join(rng.choice(words.split(), 4)), name)
        for name, words in topics.items()
        for _ in range(40)
    ]
    return pd.DataFrame(rows, columns=["text", "topic"])


def names(work):
    return work.table()["cluster name"]


@pytest.mark.parametrize("method", METHODS)
def test_a_condition_holds_exactly_its_rows_but_for_those_placed_by_hand(method):
    frame, work = customers(), opened(method=method)
    work.add_group("Premium", where="spend > 800")
    rich = frame["spend"] > 800
    assert (names(work) == "Premium").equals(rich)

    out, into = frame.index[rich][0], frame.index[~rich][0]
    work.answer(out, "Other")
    work.put(into, "Premium")
    rich[[out, into]] = False, True
    assert (names(work) == "Premium").equals(rich)
    work.configure(k=4, seed=3)
    assert (names(work) == "Premium").equals(rich)
    assert (work.apply(frame)["cluster name"] == "Premium").equals(rich)
    later = customers(1)
    assert (work.apply(later)["cluster name"] == "Premium").equals(later["spend"] > 800)


def test_a_condition_without_rows_still_holds_next_month():
    work, later = opened(), customers(1).assign(spend=lambda f: f["spend"] * 3)
    work.add_group("Whale", where="spend > 2000")
    assert any("No row is in “Whale”" in note for note in work.notes)
    assert (work.apply(later)["cluster name"] == "Whale").equals(later["spend"] > 2000)
    with pytest.raises(ValueError, match="“Whale”: There is no column “spend”"):
        work.apply(later.drop(columns="spend"))


def test_contradictions_of_a_condition_are_refused_and_change_nothing():
    frame, work = customers(), opened()
    rich, poor = frame["spend"].idxmax(), frame["spend"].idxmin()
    work.add_group("Premium", where="spend > 800")
    before = work.workspace.state
    with pytest.raises(ValueError, match=r"“Good” contradicts “Premium”.*and not \(spend > 800\)"):
        work.add_group("Good", where="spend > 500")
    with pytest.raises(ValueError, match="goes against “Premium”"):
        work.same(rich, poor)
    assert work.workspace.state is before
    work.undo()
    work.same(rich, poor)
    with pytest.raises(ValueError, match="contradicts 1 pair"):
        work.add_group("Premium", where="spend > 800")


def test_a_condition_moves_no_other_row_of_edited_clusters():
    work = opened()
    work.rename(1, "First")
    before = work.table()["cluster"]
    work.add_group("Premium", where="spend > 800")
    others = customers()["spend"] <= 800
    assert work.table()["cluster"][others].equals(before[others])


def test_rows_that_no_condition_takes_are_none_of_these_once_the_list_is_complete():
    work, later = opened(), customers(1)
    work.add_group("Premium", where="spend > 800")
    work.only_groups = True
    for frame in work.table(), work.apply(later):
        assert (frame["cluster"] == 0).equals(frame["spend"] <= 800)
        assert set(frame["cluster name"]) == {"Premium", NONE}


@pytest.mark.parametrize("method", METHODS)
def test_names_sort_texts_and_leave_the_rest_unnamed_until_the_list_is_complete(method):
    frame = messages()
    work = linklab.Work(frame[["text"]], {"text": "text"}, method=method)
    work.add_group("refund")
    work.add_group("Shipping", about="a late parcel")
    expected = frame["topic"].map({"refund": "refund", "delivery": "Shipping"})
    is_right = names(work) == expected
    assert is_right[frame["text"].str.contains("refund|parcel")].mean() > 0.9
    assert names(work)[~is_right].str.startswith("Cluster").all()
    assert any("words that they share" in note for note in work.notes)
    work.only_groups = True
    assert set(names(work)) == {"refund", "Shipping"}
    work.answer(0, "Shipping")
    assert names(work)[0] == "Shipping"


def test_names_go_by_meaning_and_are_saved_with_their_vectors(model_hub, tmp_path, monkeypatch):
    model_hub("meaning")
    frame = messages()
    work = linklab.Work(frame[["text"]], {"text": "text"}, text="meaning")
    themes = {"refund": "Billing", "delivery": "Shipping", "password": "Signing in"}
    for name in themes.values():
        work.add_group(name)
    work.only_groups = True
    assert names(work).tolist() == frame["topic"].map(themes).tolist()
    work.save(tmp_path / "w.linklab")
    monkeypatch.setattr("linklab.data.phrases.text_vectors", None)
    again = linklab.load_workspace(tmp_path / "w.linklab")
    again.answer(0, "Billing")
    assert names(again).equals(names(work))


@pytest.mark.parametrize("method", METHODS)
def test_none_of_these_takes_rows_unlike_every_group_and_not_those_like_the_answer(method):
    frame = customers()
    strays = frame.index[:6]
    frame.loc[strays, ["x", "y"]] = [[-9, -9], [22, 20], [6, -12], [-12, 22], [24, -8], [6, 24]]
    work = opened(frame, method=method)
    work.answer(strays[0], None)
    table = work.table()
    assert set(table.index[table["cluster"] == 0]) == set(strays)
    assert set(table.loc[strays, "cluster name"]) == {NONE}
    work.answer(strays[1], None)
    assert len(work.scores().must_link) == 0
    work.rename(1, "First")
    work.answer(frame.index[50], "First")
    assert set(frame.index[work.table()["cluster"] == 0]) == set(strays)
    assert work.workspace.settings.k == 3
    assert work.apply(frame.iloc[:1].assign(id="new", x=-30.0))["cluster"].tolist() == [0]
    assert strays[0] not in work.ask(20)
    with pytest.raises(ValueError, match="only holds what fits no group"):
        work.rename(0, "Junk")


@pytest.mark.parametrize("method", METHODS)
def test_leaving_out_is_like_dropping_and_can_be_taken_back(method):
    frame = customers()
    frame.loc[1003, "x"] = 666_666
    work, dropped = (
        opened(f, method=method, scaling="standard") for f in (frame, frame.drop(1003))
    )
    first = work.table()
    work.same(1003, 1006)
    work.exclude(1003)
    for each in work, dropped:
        each.different(1010, 1011)
    table = work.table()
    assert table.index.equals(frame.index)
    assert pd.isna(table.loc[1003, "cluster"])
    assert (
        linklab.agreement(table["cluster"].drop(1003).astype(int), dropped.table()["cluster"]).ari
        == 1
    )
    assert work.scores().cannot_link.tolist() == [[1010, 1011]]
    with pytest.raises(ValueError, match="1003 takes no part"):
        work.answer(1003, "A")
    work.include()
    assert work.table()["cluster"].notna().all()
    assert work.scores().cannot_link.tolist() == [[1010, 1011]]
    for _ in range(4):
        work.undo()
    assert linklab.agreement(work.table()["cluster"], first["cluster"]).ari == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_role_keeps_rows_together_through_edits(method):
    frame = customers().assign(home=[f"h{row // 2}" if row < 200 else "" for row in range(240)])
    work = opened(frame, method=method, roles={"home": "together"})

    def is_kept(table):
        return table[table["home"] != ""].groupby("home")["cluster"].nunique().max() == 1

    assert is_kept(work.table())
    work.put(1000, "Mine", similar=False)
    assert names(work)[1001] == "Mine"
    work.split(int(work.table()["cluster"][1010]))
    work.different(1020, 1030)
    assert is_kept(work.table())
    assert is_kept(work.apply(customers(1).assign(home=frame["home"])))
    with pytest.raises(ValueError, match="“home” keeps together"):
        work.different(1002, 1003)


def nested(method="auto"):
    work = opened(method=method)
    work.rename(int(work.table()["cluster"][1000]), "Near")
    work.split("Near", nested=True)
    return work


@pytest.mark.parametrize("method", METHODS)
def test_nothing_done_inside_moves_a_row_outside(method):
    work = nested(method)
    before, inner = work.table(), work.inside("Near")
    is_in = before["cluster name"] == "Near"
    assert before["subcluster"].notna().equals(is_in)
    assert (
        linklab.agreement(before["subcluster"][is_in].astype(int), before.index[is_in] % 2).ari
        > 0.9
    )
    inner.answer(1000, "Low")
    inner.answer(1003, "High")
    inner.split("Low")
    inner.add_group("Rich", where="spend > 900")
    after = work.table()
    assert after[["cluster", "cluster name"]].equals(before[["cluster", "cluster name"]])
    assert after.loc[[1000, 1003], "subcluster name"].tolist() == ["Low", "High"]
    assert inner.table()["cluster"].tolist() == after["subcluster"][is_in].tolist()
    assert set(inner.ask(5)) <= set(after.index[is_in])
    assert work.apply(customers())["subcluster name"].equals(after["subcluster name"])
    for _ in range(4):
        work.undo()
    assert work.table().equals(before)
    with pytest.raises(ValueError, match="two levels"):
        inner.split(1, nested=True)


def test_parts_follow_their_parent():
    work = nested()
    work.inside("Near").answer(1000, "Low")
    before = work.table()["subcluster"]
    work.put([1001, 1002], "Near", similar=False)
    work.rename("Near", "Close")
    work.exclude(1006)
    table = work.table()
    assert table["subcluster"].notna().equals((table["cluster name"] == "Close").fillna(False))
    stayed = table["subcluster"].notna() & before.notna()
    assert table["subcluster"][stayed].equals(before[stayed])
    work.configure(seed=5)
    assert work.table().loc[1000, ["cluster name", "subcluster name"]].tolist() == ["Close", "Low"]
    with pytest.raises(ValueError, match="has parts inside"):
        work.merge("Close", int(table["cluster"][1004]))
    work.unsplit("Close")
    assert "subcluster" not in work.table()


def test_a_page_is_one_step():
    work = opened()
    work.answer(1000, "A")
    work.answer(1001, "B")
    page = work.ask_page("A")
    assert len(page) == 12
    assert set(names(work)[list(page)]) == {"A"}
    wrong = next(iter(page))
    work.answer_page(page | {wrong: "B"})
    assert names(work)[wrong] == "B"
    assert not work.ask_page("A").keys() & page.keys()
    work.undo()
    assert work.workspace.guidance.n_answers == 2


def everything(data=None):
    work = opened(data)
    row = work.table().index
    work.exclude([row[4], row[9]])
    work.rename(int(work.table()["cluster"][row[0]]), "Near")
    work.add_group("Premium", about="They pay", where="spend > 950")
    work.split("Near", nested=True)
    work.inside("Near").answer(row[0], "Low")
    work.answer(row[13], None)
    return work


def test_all_of_it_is_kept_in_a_file_and_in_the_browser(tmp_path):
    work = everything()
    work.save(tmp_path / "w.linklab")
    again = linklab.load_workspace(tmp_path / "w.linklab")
    assert again.table().equals(work.table())
    assert again.apply(customers(1)).equals(work.apply(customers(1)))
    restored = restore(unpacked(for_browser(work.workspace), ""), opened().workspace.dataset)
    assert restored.state == work.workspace.state
    assert "Near" in clustering_report(work.analysis())


def test_the_script_and_the_groups_file_hold_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    customers().to_csv("c.csv", index=False)
    work = everything("c.csv")
    (tmp_path / "s.py").write_text(script(work.workspace, linklab.Work.on))
    runpy.run_path("s.py")
    assert capsys.readouterr().out == work.table().to_csv(index=False)

    (tmp_path / "g.csv").write_text(groups_file(work.analysis()))
    other = opened("c.csv", groups="g.csv")
    assert other.table().loc[0, ["cluster name", "subcluster name"]].tolist() == ["Near", "Low"]
    assert (names(other) == "Premium").equals(names(work).fillna("") == "Premium")
    assert other.table()["cluster"][13] == 0
    other.undo()
    assert not other.workspace.guidance.groups


def test_it_is_carried_over_to_the_same_rows_in_another_order():
    work, later = everything(), opened(customers().iloc[::-1].iloc[5:])
    record = unpacked(for_browser(work.workspace), "")
    (earlier,) = find_earlier([record], later.workspace.dataset)
    later.workspace.apply(CarryOver(earlier, later.workspace.dataset))
    table = later.table()
    assert set(table.index[table["cluster"].isna()]) == {1004, 1009}
    assert table.loc[1000, "subcluster name"] == "Low"
    assert table.loc[1013, "cluster"] == 0


def test_another_tab_that_left_out_other_rows_is_not_mixed_in():
    here, there = opened(), opened()
    before = here.workspace.state
    here.same(1010, 1013)
    there.exclude(1000)
    there.same(1020, 1023)
    merge_other_tab(here.workspace, before, there.workspace.state, is_other_work=False)
    assert here.scores().must_link.tolist() == [[1010, 1013]]
    assert here.workspace.history.elsewhere == there.workspace.state


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        ("group,parent\nA,B\nB,A", "circle: “A” in “B” in “A”"),
        ("group,parent\nA,\nB,A\nC,B", "two levels"),
        ("group,where\nA,wealth > 5", "“A”: There is no column “wealth”"),
    ],
)
def test_a_bad_groups_file_is_named(tmp_path, lines, named):
    (tmp_path / "g.csv").write_text(lines)
    with pytest.raises(ValueError, match=named):
        opened(groups=tmp_path / "g.csv")


@pytest.mark.parametrize(
    "step",
    [
        lambda work: work.add_group("A"),
        lambda work: work.add_group("A", where="petal length > 2"),
        lambda work: work.answer(0, None),
        lambda work: work.exclude(0),
        lambda work: work.split(1, nested=True),
        lambda work: setattr(work, "only_groups", True),
    ],
)
def test_an_assignment_refuses_what_places_rows_for_free(step):
    from linklab.workspace.terms import Terms

    work = linklab.Work("iris")
    work.workspace.bind(Terms(work.workspace.state, (), 10, False))
    with pytest.raises(ValueError, match="In an assignment"):
        step(work)
