import io
import re

import pandas as pd
from playwright.sync_api import expect

import linklab

IRIS = linklab.load_dataset("iris")


def choose(app, title, option):
    app.page.get_by_label(title, exact=True).select_option(label=option)
    app.settle()


def put_in_new_group(app, name):
    choose(app, "Put in…", "New group…")
    app.page.keyboard.type(name)
    app.press("Put in")
    agree(app)


def agree(app):
    """To the first choice of a proposal, which has the focus."""
    expect(app.page.locator(".ll-proposal button").first).to_be_focused()
    app.page.keyboard.press("Enter")
    app.settle()


def answer_which_group(app):
    row = int(app.page.locator(".ll-compared [data-row]").first.get_attribute("data-row"))
    offered = app.page.locator(".ll-answer", has_text=IRIS.y[row])
    if offered.count():
        app.page.keyboard.press(offered.get_attribute("aria-keyshortcuts"))
    else:
        app.page.keyboard.press("n")
        app.page.keyboard.type(IRIS.y[row])
        app.page.keyboard.press("Enter")
    app.settle()


def test_from_an_upload_through_pasted_ids_and_questions_to_a_named_export(
    open_at, server, tmp_path
):
    frame = pd.DataFrame(IRIS.X, columns=IRIS.feature_names).rename(index="F{}".format)
    frame.to_csv(path := tmp_path / "flowers.csv", index_label="id")
    app = open_at("Data")
    app.upload(path)
    app.visit("Explore")
    app.press("clusters ▾", exact=False)
    expect(app.page.get_by_text("LinkLab chose")).to_be_visible()
    app.page.keyboard.press("Escape")
    app.press("Table")
    app.page.locator(".ll-table").get_by_role("searchbox").fill("F7, F20 F33")
    app.press("Select all")
    expect(app.page.locator(".ll-table tr.lit")).to_have_count(3)
    put_in_new_group(app, IRIS.y[0])
    expect(app.page.locator(".ll-cluster").first).to_contain_text("3 examples")

    app.press("Ask me")
    for _ in range(15):
        answer_which_group(app)
    expect(app.page.locator(".ll-movement")).to_contain_text("Your last answer moved")
    expect(app.page.locator(".ll-verdict")).to_contain_text("Your other answers predict")
    app.press("Spot check")
    for _ in range(2):
        answer_which_group(app)
    expect(app.page.locator(".ll-movement")).to_contain_text("of 2 random rows")
    shown = app.clusters()

    app.open_page(f"{server}/data")
    app.upload(path)
    app.visit("Explore")
    assert app.clusters() == shown
    app.visit("Results")
    app.tab("Export")
    names = pd.read_csv(io.BytesIO(app.download("CSV")))["cluster name"]
    assert (names == IRIS.y).mean() > 0.9
    assert len(pd.read_csv(io.BytesIO(app.download("Groups")))) == 20


def test_the_menu_of_a_cluster(app):
    app.rename("Cluster 1", "<b>Small</b>")
    app.press("Edit Cluster 2")
    choose(app, "Merge with…", "Cluster 3")
    assert app.clusters() == {"<b>Small</b>": 50, "Group A": 100}
    expect(app.setting("Clusters (k)")).to_have_value("2")
    app.press("Edit <b>Small</b>")
    choose(app, "Split into…", "2 parts")
    expect(app.page.locator(".ll-proposal p")).to_have_count(2)
    app.press("Split")
    assert (len(app.clusters()), app.clusters()["Group A"]) == (3, 100)
    app.press("Undo")

    app.press("Table")
    app.page.get_by_label("Select 1", exact=True).click()
    app.press("Edit Group A")
    app.press("Move 1 row here…")
    slider = app.page.get_by_role("slider", name="Similar rows")
    slider.press("Home")
    for _ in range(3):
        slider.press("ArrowRight")
    expect(app.page.get_by_role("button", name="With 3 similar rows")).to_be_enabled()
    expect(app.page.locator(".ll-proposal")).to_contain_text("Group A would have 104 rows")
    expect(slider).to_be_focused()
    app.press("Only this row")
    assert app.clusters() == {"<b>Small</b>": 49, "Group A": 101}
    app.press("Edit Group A")
    app.press("Lock its members")
    app.type_pair(2, 100)
    expect(app.page.locator(".ll-status")).to_contain_text("which is locked")
    app.page.locator(".ll-cluster .ll-size").first.click()
    expect(app.page.locator(".ll-table")).to_contain_text("49 rows.")


def test_pictures_are_put_in_a_group_and_asked_about(open_at):
    app = open_at("Gallery")
    app.press("Open the faces")
    app.page.keyboard.press("l")
    for name in "s1/1", "s1/2":
        app.press(f"Picture {name}")
    put_in_new_group(app, "Ann")
    app.press("Edit Ann")
    expect(app.page.locator(".ll-menu .ll-thumb")).to_have_count(2)
    app.page.keyboard.press("Escape")
    expect(app.page.locator("section:has([data-row='0']) h3")).to_contain_text("Ann")
    app.press("Ask me")
    expect(app.page.locator(".ll-compared figcaption").last).to_have_text(re.compile(r"^\DAnn"))


def test_a_partly_filled_column_becomes_groups(visitor, tmp_path):
    rows = [f"{i % 2 * 9 + i % 3},{i % 5},{['Low', 'High'][i % 2] * (i < 8)}" for i in range(20)]
    (path := tmp_path / "partly.csv").write_text("\n".join(["x,y,tier", *rows]))
    visitor.visit("Data")
    visitor.upload(path)
    visitor.tab("Import pairs")
    visitor.choose("Or a partly filled column", "tier")
    visitor.press("Make groups from it")
    assert visitor.sees("2 columns to cluster on")
    visitor.visit("Explore")
    assert visitor.clusters() == {"High": 10, "Low": 10}


def test_corrections_on_a_page_outlast_naming_another_cluster(app):
    app.rename("Cluster 2", "Medium")
    expect(app.page.get_by_role("button", name="Edit Medium")).to_be_focused()
    app.rename("Cluster 3", "Large")
    app.press("Edit Medium")
    app.press("Check its least sure rows")
    first = app.page.locator(".ll-page select").first
    first.select_option("Large")
    app.rename("Cluster 1", "Small")
    expect(first).to_have_value("Large")
    app.press("Accept the page")
    expect(app.page.locator('[data-name="Large"]')).to_contain_text("1 example")


def test_from_a_condition_to_figures_and_a_rule_that_becomes_the_clusters(app):
    app.press("New group…")
    app.press("From a condition")
    app.page.get_by_label("Name", exact=True).fill("Wide")
    app.page.get_by_label("Condition", exact=True).fill("sepal width > 3.6")
    app.press("Make it")
    assert app.clusters()["Wide"] == (IRIS.X[:, 1] > 3.6).sum()
    app.visit("Results")
    figures = pd.read_csv(io.BytesIO(app.download("CSV")))
    assert figures["rows"].sum() == figures["setosa"].sum() * 3 == 150
    app.tab("As a rule")
    expect(app.page.get_by_text("Make these segments my clusters")).to_be_visible()
    expect(app.page.get_by_text("WHEN")).to_have_count(0)
    app.choose("Database", "MySQL or MariaDB")
    assert app.download("SQL").startswith(b"CASE\n  WHEN `sepal width")
    app.press("Make these segments my clusters")
    expect(app.page.get_by_text("agrees with the clusters on every row")).to_be_visible()
