from playwright.sync_api import expect

from linklab import load_dataset
from linklab.pairs.pair import Pair
from linklab.workspace.editing import Workspace
from linklab.workspace.stored import packed, record_of


def test_a_link_with_too_many_clusters_opens_whole_and_offers_a_way_out(new_tab, server):
    work = Workspace(load_dataset("digits"))
    work.add([Pair(0, 10, "must")])
    work.configure(k=1000, method="pck")
    app = new_tab()
    app.page.goto(f"{server}/?share={packed(record_of(work))}")
    expect(app.page.get_by_text("k = 1,000 is more than")).to_be_visible()
    expect(app.page.get_by_role("combobox", name="Clusters (k)")).to_have_value("1000")
    app.settle()
    app.type_pair(2, 3, "different")
    assert app.pairs() == [(0, 10, "must"), (1, 2, "cannot")]
    app.press("Let LinkLab choose k")
    expect(app.page.get_by_text("LinkLab chose")).to_be_visible()
    assert len(app.pairs()) == 2


def test_a_refresh_finds_the_run_again(app):
    app.visit("Experiments")
    trials = app.page.get_by_label("Trials").first
    trials.fill("1000")
    with app.rerun():
        trials.press("Enter")
    app.page.get_by_role("button", name="Run", exact=True).first.click()
    expect(app.page.get_by_role("button", name="Cancel")).to_be_visible()
    app.page.reload()
    expect(app.page.get_by_role("button", name="Cancel")).to_be_visible()
    app.page.get_by_role("button", name="Cancel").click()
    expect(app.page.get_by_text("The run was cancelled")).to_be_visible()
