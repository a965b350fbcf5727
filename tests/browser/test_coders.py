import io

import pandas as pd
from playwright.sync_api import expect

import linklab
from linklab.workspace.storage.stored import packed, record_of

SPECIES = linklab.load_dataset("iris").y


def as_file(name, sheet):
    return {"name": name, "mimeType": "text/csv", "buffer": sheet.to_csv(index=False).encode()}


def expert(answers):
    work = linklab.Work("iris")
    work.answer_page(answers)
    return work


def link_of(work):
    return f"https://example.org/?share={packed(record_of(work.workspace))}"


def test_a_sample_is_coded_twice_and_settling_leaves_kappa_alone(open_at):
    app = open_at("Results")
    page = app.page
    app.tab("Two coders")
    mine = pd.read_csv(io.BytesIO(app.download("CSV")))
    assert len(mine) == 50
    assert "class" not in mine
    mine["group"] = SPECIES[mine["row"] - 1]
    theirs = mine.assign(group=["*Odd* <b>", "*Odd* <b>", *mine["group"][2:].str.upper()])

    app.upload(as_file("few.csv", theirs[2:7]), "The other coder's sheet")
    expect(page.get_by_text("No row has been answered by both")).to_be_visible()
    app.upload(as_file("mine.csv", mine), "Your own filled sheet")
    expect(page.get_by_text("Took 50 answers")).to_be_visible()
    expect(page.get_by_text("only 5 rows, which is too few")).to_be_visible()
    expect(page.get_by_text("Cohen's kappa is")).to_have_count(0)

    app.upload(as_file("theirs.csv", theirs), "The other coder's sheet")
    expect(result := page.get_by_text("They agree on 48 of the 50 rows")).to_be_visible()
    expect(page.get_by_text("The other coder: *Odd* <b>.")).to_have_count(2)
    app.choose(f"Settle row {mine['row'][0]}", "*Odd* <b>")
    page.reload()
    expect(result).to_be_visible()
    settled = page.get_by_role("combobox", name=f"Settle row {mine['row'][0]}").first
    expect(settled).to_have_value("*Odd* <b>")

    with app.rerun():
        page.get_by_label("Or a share link").fill(link_of(expert({0: "a", 60: "b"})))
        page.keyboard.press("Enter")
    expect(page.get_by_text("Your answers against the shared work")).to_be_visible()
    app.visit("Explore")
    assert "*Odd* <b>" in app.clusters()


def test_experts_are_named_settled_and_combined(app, tmp_path):
    page, answers = app.page, {0: "Small", 1: "Small", 60: "Middle", 120: "Large", 130: "Large"}
    expert(answers).save(tmp_path / "first.linklab")
    app.type_pair(7, 8)
    app.visit("Results")
    app.tab("Several experts")
    app.upload(tmp_path / "first.linklab", "Their saved workspaces")
    other = expert(answers | {1: "SMALL", 130: "Middle"})
    page.get_by_label("Or their share links").fill(f"Second {link_of(other)}")
    app.press("Add the links")
    expect(page.get_by_text("only 5 questions in common, about 5 rows")).to_be_visible()
    expect(page.get_by_text("4 of 5 (too few to tell)")).to_have_count(2)
    expect(page.get_by_text("4 answers combined, 1 left out")).to_be_visible()

    app.unfold("Name them")
    with app.rerun():
        page.get_by_label("first", exact=True).fill("*First*")
        page.keyboard.press("Enter")
    app.choose("Settle row 131", "In “Large”")
    app.press("Count my answers too")
    page.reload()
    expect(page.get_by_text("In “Large”: *First*; In “Middle”: Second")).to_be_visible()
    expect(page.get_by_text("6 answers combined, 0 left out")).to_be_visible()
    assert b"131,Large" in app.download("Groups")
    app.press("Use in place of my answers")
    expect(page.locator(".ll-cluster")).to_have_count(3)
    assert set(app.clusters()) == {"Small", "Middle", "Large"}
    assert app.pairs() == [(6, 7, "must")]
