import io
import json
import re
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

SAMPLES = Path(__file__).parents[1] / "samples"
TRICKY = "**bold** <img src=x> :red[x] www.example.com"


@pytest.fixture
def sheet(tmp_path):
    rows = [
        f"{i:03};{i % 2 * 9},{i % 7};{'n.k.' if i == 4 else i % 5};{TRICKY}{i % 2}"
        for i in range(1, 41)
    ]
    path = tmp_path / "shop.csv"
    # Every column brings the tricky text into its traits, whichever the clusters follow.
    header = f"id;{TRICKY};visits {TRICKY};kind"
    path.write_text(f"Shop\n{header}\n" + "\n".join(rows), encoding="utf-16")
    return path


@contextmanager
def storing(app):
    """A tab writes only after it has taken in what the other wrote."""
    entry = "localStorage['linklab.v1.work.iris']"
    before = app.page.evaluate(entry)
    yield
    app.page.wait_for_function(f"(before) => {entry} !== before", arg=before)


def expect_pairs(app, count):
    expect(app.page.locator(".ll-pairs li")).to_have_count(count)


def test_from_a_messy_sheet_to_named_clusters_and_back_next_day(
    open_at, sheet, new_visitor, server, tmp_path
):
    app = open_at("Data")
    app.upload(sheet)
    expect(app.page.get_by_text("Line 6, column “visits **bold** <img src=x>")).to_be_visible()
    app.press("Treat such cells as gaps")
    app.visit("Explore")
    app.press("Other ways to group these")
    expect(app.page.get_by_text(re.compile(r"Stability \d+%")).first).to_be_visible()
    expect(app.page.get_by_text(re.compile(r"\d+ from “Cluster \d” to")).first).to_be_visible()
    app.settle()
    app.press("Use this")
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    app.press("clusters ▾", exact=False)
    expect(app.page.get_by_text("The clusters stand as you chose")).to_be_visible()
    app.page.keyboard.press("Escape")
    expect(app.setting("Scale")).to_have_value("Equal spread (z-scores)")
    app.type_pair("001", "002")
    expect(app.page.locator(".ll-pairs b")).to_have_text("001 and 002")
    app.visit("Results")
    app.page.get_by_placeholder("Give it a name").first.fill("=Regulars")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_text("=Regulars").first).to_be_attached()
    expect(
        app.page.get_by_role("listitem").filter(has_text="**bold** <img src=x>").first
    ).to_be_visible()
    assert app.page.locator("img[src=x], a[href*=example]").count() == 0
    app.visit("Experiments")
    app.experiment("Compare methods")
    expect(app.page.get_by_role("columnheader", name="Stability")).to_be_visible()
    app.visit("Results")
    app.tab("Export")
    rows = list(openpyxl.load_workbook(io.BytesIO(app.download("Excel"))).active.values)
    assert rows[1][:2] == ("001", 9.1)
    assert (1, "=Regulars") in {row[-2:] for row in rows}
    (saved := tmp_path / "shop.linklab").write_bytes(app.download("Save the workspace"))

    app.open(server)
    expect(app.page.get_by_text("again on the Data page")).to_contain_text("1 pair")
    app.visit("Data")
    app.upload(sheet)
    app.visit("Explore")
    expect_pairs(app, 1)

    other = new_visitor()
    assert "shop" not in str(other.deltas)
    other.visit("Data")
    other.upload(saved)
    (cut := tmp_path / "cut.linklab").write_bytes(saved.read_bytes()[:300])
    other.upload(cut)
    assert other.sees("damaged or incomplete")
    other.visit("Explore")
    assert len(other.pairs()) == 1
    assert "=Regulars" in other.clusters()


def test_a_role_can_be_changed_and_the_pairs_stay(app):
    app.type_pair(1, 2)
    app.visit("Columns")
    use, name, role = (app.page.get_by_test_id(f"glide-cell-{column}-0") for column in range(3))
    expect(role).to_have_text("Number")
    # The grid is a canvas. A double click on it would depend on timing, so the keyboard is used.
    app.page.get_by_test_id("data-grid-canvas").focus()
    for cell, key in (use, "ArrowRight"), (name, "ArrowRight"), (role, "Enter"):
        expect(cell).to_be_focused()
        app.page.keyboard.press(key)
    with app.rerun():  # the grid shows an edit a moment before it sends it
        app.page.get_by_role("option", name="Ignored").click()
    expect(role).to_have_text("Ignored")
    app.visit("Data")
    expect(app.page.get_by_text("3 columns to cluster on")).to_be_visible()
    app.visit("Explore")
    expect_pairs(app, 1)


def test_three_rows_open_on_every_panel(open_at, tmp_path):
    (path := tmp_path / "tiny.csv").write_text("x,y\n1,5\n2,3\n9,4\n")
    app = open_at("Data")
    app.upload(path)
    for page in "Data", "Columns", "Results":
        app.visit(page)
        tabs = app.page.get_by_role("tablist").first.get_by_role("tab")
        for title in tabs.all_inner_texts()[1:]:
            app.tab(title.strip())
            expect(app.page.get_by_text("could not show this")).to_have_count(0)


def test_importing_pairs_lists_the_bad_lines(visitor, tmp_path):
    (path := tmp_path / "pairs.csv").write_text("a,b,kind\n1,2,ML\n0,3,CL\n")
    visitor.visit("Data")
    visitor.tab("Import pairs")
    visitor.upload(path, "Pairs file")
    assert "numbered from 1" in visitor.sees("Line 3")
    assert visitor.sees("You have 1 pair")


def test_a_contradictory_file_comes_with_pairs_to_drop(visitor, tmp_path):
    (path := tmp_path / "pairs.csv").write_text("a,b,kind\n1,2,ML\n2,3,ML\n1,3,CL\n")
    visitor.visit("Data")
    visitor.tab("Import pairs")
    visitor.upload(path, "Pairs file")
    visitor.press("Keep mine, and import all but 1 line")
    assert visitor.sees("You have 2 pairs")


def test_a_share_link_carries_the_work_and_a_refresh_keeps_what_follows(visitor, new_tab):
    visitor.choose("Data", "Wine")
    visitor.choose("Method", "MPCKMeans")
    visitor.type_pair(1, 70, "different")
    visitor.visit("Results")
    visitor.tab("Export")
    student = new_tab().open(visitor.elements("code")[0].code_text)
    expect_pairs(student, 1)
    expect(student.setting("Method")).to_have_value("Learn and obey")
    expect(student.page.get_by_text("Paper 1: MPCKMeans.")).to_be_visible()
    student.type_pair(2, 3)
    student.open(student.page.url)
    assert student.pairs() == [(0, 69, "cannot"), (1, 2, "must")]


def test_the_browsers_store_of_version_1_opens_and_damage_is_survived(app, server):
    app.page.evaluate(
        "all => Object.assign(localStorage, all)",
        json.loads((SAMPLES / "v1-store.json").read_text()),
    )
    app.open(f"{server}/?share=cut-short")
    expect(app.page.get_by_text("The shared link is damaged")).to_be_visible()
    assert app.pairs() == [(3, 77, "must")]
    app.page.evaluate("sessionStorage.clear(); localStorage['linklab.v1.work.iris'] = '1 nonsense'")
    app.open(server)
    expect(app.page.get_by_text("kept in this browser is damaged")).to_be_visible()


def test_two_tabs_lose_none_of_each_others_pairs(app, new_tab, server):
    second = new_tab(beside=app).open(server)
    app.type_pair(1, 2)
    second.type_pair(3, 4)
    expect_pairs(second, 2)
    app.type_pair(5, 6)
    expect_pairs(app, 3)
    expect_pairs(second.open(server), 3)


def test_next_months_file_takes_the_work_or_has_it_applied(visitor, tmp_path):
    path = tmp_path / "monthly.csv"
    rows = [f"r{i},{i % 2 * 9 + i % 3},{i % 5}" for i in range(20)]
    path.write_text("\n".join(["id,x,y", *rows]))
    visitor.visit("Data")
    visitor.upload(path)
    visitor.visit("Explore")
    visitor.type_pair("r1", "r4")
    path.write_text("\n".join(["id,x,y", "r20,1,1", *rows]))
    visitor.open().visit("Data")
    visitor.upload(path)
    assert visitor.sees("You have work on monthly.csv")
    visitor.press("Carry my work over")
    visitor.visit("Explore")
    assert visitor.pairs() == [(2, 5, "must")]

    path.write_text("\n".join(["y;id;x", "0;r1;0", "1;r2;2", "3;r99;500"]))
    visitor.visit("Data")
    visitor.upload(path)
    visitor.press("Apply my segments")
    assert visitor.sees("of the 2 IDs in both files changed")
    assert visitor.download("CSV").decode().splitlines()[-1].endswith(";True")
    assert visitor.value("Data") == "monthly.csv (2: 3 rows)"


def test_a_link_in_a_second_tab_leaves_the_first_alone_and_is_applied_once(app, new_tab, server):
    link = f"{server}/?share={(SAMPLES / 'v1-link.txt').read_text().strip()}"
    app.type_pair(1, 2)
    second = new_tab(beside=app).open(link)
    expect_pairs(second, 1)
    with storing(app):
        app.type_pair(5, 6)
    assert app.pairs() == [(0, 1, "must"), (4, 5, "must")]
    with storing(second):
        second.type_pair(7, 8)
    second.open(link)  # as a refresh does where the host's address keeps the link
    assert second.pairs() == [(3, 77, "must"), (6, 7, "must")]
    assert app.open(server).pairs() == [(0, 1, "must"), (4, 5, "must")]
    second.press("Undo")
    assert (0, 1, "must") in second.pairs()


def test_an_import_against_her_own_pairs_lets_her_choose(visitor, tmp_path):
    visitor.type_pair(1, 2)
    (path := tmp_path / "pairs.csv").write_text("a,b,kind\n1,2,CL\n3,4,ML\n0,1,ML\n")
    visitor.visit("Data")
    visitor.tab("Import pairs")
    visitor.upload(path, "Pairs file")
    assert visitor.find("button", "Keep mine")
    visitor.press("Import it all, and drop 1 of my own")
    assert visitor.sees("Dropped (1, 2, must)")
    assert visitor.sees("Line 4")


def test_a_refusal_stays_with_its_control_and_goes_when_other_data_opens(visitor, tmp_path):
    (path := tmp_path / "empty.csv").write_text("a,b,kind\n")
    visitor.visit("Data")
    visitor.upload(path)
    assert visitor.sees("empty.csv was not opened")
    visitor.choose("Data", "Wine")
    assert not visitor.texts("was not opened")
    visitor.tab("Import pairs")
    path.write_bytes(b"\0\1\2" * 50)
    visitor.upload(path, "Pairs file")
    assert visitor.sees("binary file", within="tab")


def test_a_total_can_be_kept_and_a_table_transposed(visitor, tmp_path):
    rows = [[f"g{i}", *(i + j * j for j in range(1, 7))] for i in range(12)]
    total = ["Everything", *(sum(row[j] for row in rows) for j in range(1, 7))]
    header = ["gene", *(f"mouse_{j}" for j in range(6))]
    lines = (",".join(map(str, row)) for row in (header, *rows, total))
    (path := tmp_path / "mice.csv").write_text("\n".join(lines))
    visitor.visit("Data")
    visitor.upload(path)
    assert visitor.sees("12 rows, 6 columns")
    visitor.unfold("Not read as you meant?")
    visitor.choose("Keep lines", "14")
    assert visitor.sees("13 rows, 6 columns")
    visitor.press("Transpose: cluster the columns")
    assert visitor.sees("6 rows, 13 columns")


def test_a_fourth_upload_says_which_set_it_closed_and_unsaved_work_says_so(visitor, tmp_path):
    for number in range(4):
        (path := tmp_path / f"set{number}.csv").write_text(f"x,y\n1,5\n2,3\n9,{number}.5\n")
        visitor.visit("Data")
        visitor.upload(path)
        if not number:
            visitor.visit("Explore")
            assert not visitor.texts("only in this browser")
            visitor.type_pair(1, 2)
            assert visitor.sees("only in this browser")
    assert "comes back" in visitor.sees("“set0.csv” was closed")
