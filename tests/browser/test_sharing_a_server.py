from playwright.sync_api import expect

from tests.browser.driver import App, serve

from linklab import load_dataset
from linklab.guidance.answers import Pair
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.storage.stored import packed, record_of
from linklab.workspace.workspace import Workspace


def test_a_link_with_too_many_clusters_opens_whole_and_offers_a_way_out(new_tab, server):
    work = Workspace(load_dataset("digits"))
    work.apply(Say([Pair(0, 10, "must")]))
    work.apply(Configure({"k": 1000, "method": "pck"}))
    app = new_tab()
    app.page.goto(f"{server}/?share={packed(record_of(work))}")
    expect(app.page.get_by_text("k = 1,000 is more than")).to_be_visible()
    expect(app.setting("Clusters (k)")).to_have_value("1000")
    app.settle()
    app.type_pair(2, 3, "different")
    assert app.pairs() == [(0, 10, "must"), (1, 2, "cannot")]
    app.press("Let LinkLab choose k")
    app.press("clusters ▾", exact=False)
    expect(app.page.get_by_text("LinkLab chose")).to_be_visible()
    assert len(app.pairs()) == 2


def test_a_refresh_finds_the_run_again(open_at):
    app = open_at("Experiments")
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


def test_an_upload_is_let_go_when_its_tab_is_cut_off_but_no_pair_is_lost(
    browser, own_port, tmp_path
):
    (table := tmp_path / "mine.csv").write_text(
        "x,y\n" + "".join(f"{row % 7}.5,{row % 5}.25\n" for row in range(30))
    )
    lines, is_cut = [], False

    def through_a_switch(socket):
        if is_cut:
            socket.close()
        else:
            lines.append((socket, socket.connect_to_server()))

    env = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "11", "STREAMLIT_LOGGER_LEVEL": "debug"}
    with serve(tmp_path / "log", port=own_port, env=env) as server, browser.new_context() as tab:
        tab.route_web_socket("**/_stcore/stream", through_a_switch)
        app = App(tab.new_page()).open(server.url, warm=False)
        app.visit("Data")
        app.upload(table)
        app.visit("Explore")
        app.type_pair(1, 2, "different")
        is_cut = True
        for end in lines.pop():
            end.close()
        app.wait_until(lambda: "Shutting down (id=" in (tmp_path / "log").read_text())
        is_cut = False
        expect(app.page.get_by_text("Upload mine.csv again")).to_be_visible()
        app.visit("Data")
        app.upload(table)
        app.visit("Explore")
        assert app.pairs() == [(0, 1, "cannot")]
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_pages_and_uploads_can_change_while_a_run_reports_its_progress(open_at, tmp_path):
    app = open_at("Experiments")
    app.experiment("Column preferences")
    app.page.get_by_label("Trials").fill("100")
    app.page.get_by_role("button", name="Run", exact=True).click()
    cancel = app.page.get_by_role("button", name="Cancel")
    expect(cancel).to_be_visible()
    for number, page in enumerate(["Gallery", "Learn", "Results"]):
        app.visit(page)
        app.page.wait_for_timeout(800)  # for a late tick of the progress bar's timer
        app.visit("Data")
        (path := tmp_path / "table.csv").write_text(f"x,y\n1,5\n2,3\n9,{number}.5\n")
        app.upload(path)
        app.visit("Experiments")
        app.experiment("Column preferences") if not cancel.count() else None
    app.page.reload()
    cancel.click()  # on the tab that held it
    expect(app.page.get_by_text("The run was cancelled")).to_be_visible()


def test_a_run_that_the_server_has_lost_is_reported(open_at):
    app = open_at("Experiments")
    app.page.evaluate("""sessionStorage['linklab.v1.runs'] = '["utility authors"]';
        Storage.prototype.setItem = () => {}; 0""")
    app.page.reload()
    expect(app.page.get_by_text("Your last run is gone")).to_be_visible()
