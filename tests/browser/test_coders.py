import io

import pandas as pd

import linklab
from linklab.workspace.storage.stored import packed, record_of

SPECIES = linklab.load_dataset("iris").y


def as_file(path, sheet):
    sheet.to_csv(path, index=False)
    return path


def expert(answers):
    work = linklab.Work("iris")
    work.answer_page(answers)
    return work


def link_of(work):
    return f"https://example.org/?share={packed(record_of(work.workspace))}"


def test_a_sample_is_coded_twice_and_settling_leaves_kappa_alone(visitor, tmp_path):
    visitor.visit("Results")
    visitor.tab("Two coders")
    mine = pd.read_csv(io.BytesIO(visitor.download("CSV")))
    assert len(mine) == 50
    assert "class" not in mine
    mine["group"] = SPECIES[mine["row"] - 1]
    theirs = mine.assign(group=["*Odd* <b>", "*Odd* <b>", *mine["group"][2:].str.upper()])

    visitor.upload(as_file(tmp_path / "few.csv", theirs[2:7]), "The other coder's sheet")
    assert visitor.sees("No row has been answered by both")
    visitor.upload(as_file(tmp_path / "mine.csv", mine), "Your own filled sheet")
    assert visitor.sees("Took 50 answers")
    assert visitor.sees("only 5 rows, which is too few")
    assert not visitor.texts("Cohen's kappa is")

    visitor.upload(as_file(tmp_path / "theirs.csv", theirs), "The other coder's sheet")
    assert visitor.sees(result := "They agree on 48 of the 50 rows")
    assert len(visitor.texts("The other coder: *Odd* <b>.")) == 2
    visitor.choose(f"Settle row {mine['row'][0]}", "*Odd* <b>")
    visitor.reload()
    assert visitor.sees(result)
    assert visitor.value(f"Settle row {mine['row'][0]}") == "*Odd* <b>"

    visitor.fill("Or a share link", link_of(expert({0: "a", 60: "b"})))
    assert visitor.sees("Your answers against the shared work")
    visitor.visit("Explore")
    assert "*Odd* <b>" in visitor.clusters()


def test_experts_are_named_settled_and_combined(visitor, tmp_path):
    answers = {0: "Small", 1: "Small", 60: "Middle", 120: "Large", 130: "Large"}
    expert(answers).save(tmp_path / "first.linklab")
    visitor.type_pair(7, 8)
    visitor.visit("Results")
    visitor.tab("Several experts")
    visitor.upload(tmp_path / "first.linklab", "Their saved workspaces")
    other = expert(answers | {1: "SMALL", 130: "Middle"})
    visitor.fill("Or their share links", f"Second {link_of(other)}")
    visitor.press("Add the links")
    assert visitor.sees("only 5 questions in common, about 5 rows")
    assert len(visitor.texts("4 of 5 (too few to tell)")) == 2
    assert visitor.sees("4 answers combined, 1 left out")

    visitor.unfold("Name them")
    visitor.fill("first", "*First*")
    visitor.choose("Settle row 131", "In “Large”")
    visitor.press("Count my answers too")
    visitor.reload()
    assert visitor.sees("In “Large”: *First*; In “Middle”: Second")
    assert visitor.sees("6 answers combined, 0 left out")
    assert b"131,Large" in visitor.download("Groups")
    visitor.press("Use in place of my answers")
    assert len(visitor.board["clusters"]) == 3
    assert set(visitor.clusters()) == {"Small", "Middle", "Large"}
    assert visitor.pairs() == [(6, 7, "must")]
