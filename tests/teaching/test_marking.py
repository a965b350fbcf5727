import io
import json
import math
import re
from urllib.parse import quote

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.support.classes import RIGHT, WRONG, corners, link, marked, own_corners

import linklab
from linklab.cli import main
from linklab.guidance.answers import Example, Pair
from linklab.teaching.collecting import collect_handins, handin_entries, usual_assignment
from linklab.teaching.formats import assignment_code, assignment_file
from linklab.teaching.ready import ready_assignment
from linklab.teaching.rehearsal import random_pairs
from linklab.workspace.commands.putting import Put
from linklab.workspace.fitting.methods import Method
from linklab.workspace.storage.stored import inflated, packed

HALVES = corners()


def edited(text, **changes):
    address, _, code = text.partition("handin=")
    return f"{address}handin={packed(json.loads(inflated(code)) | changes)}"


def test_a_mark_agrees_with_the_public_functions():
    [mark], _ = marked(HALVES, link(HALVES, "A", [*RIGHT[:2], Pair(0, 4, "cannot")]))
    data, pairs = linklab.load_dataset("corners"), ([(0, 3), (2, 5)], [(0, 4)])
    model = linklab.MPCKMeans(2, n_init=10, random_state=0)
    before = model.fit(data.X).labels_
    after = model.fit(data.X, must_link=pairs[0], cannot_link=pairs[1]).labels_
    assert mark.wrong == [Pair(0, 4, "cannot")]
    assert mark.ari == pytest.approx(adjusted_rand_score(data.y, after))
    assert mark.gain == pytest.approx(mark.ari - adjusted_rand_score(data.y, before))
    assert mark.informativeness == linklab.informativeness(before, *pairs)
    assert mark.coherence == linklab.coherence(data.X, *pairs)
    assert mark.forecast == pytest.approx(linklab.forecast_gain(data.X, before, after, *pairs))


def test_examples_are_marked_as_the_student_saw_them_whatever_their_names():
    assignment = corners("auto", most_answers=5)
    work = assignment.workspace()
    work.apply(Put([0, 3, 2], "Up"))  # row 2 is not with the other two
    work.apply(Put([5], "Down"))
    [mark], _ = marked(assignment, link(assignment, "A", work.guidance.answers))
    assert mark.wrong == [Example(2, "Up")]
    assert adjusted_rand_score(mark.labels, work.analyse().labels) == 1
    assert math.isnan(mark.forecast)
    three = [Example(row, str(row)) for row in (0, 2, 5)]
    free = corners(locked=())
    assert math.isfinite(marked(free, link(free, "A", three))[0][0].forecast)


def test_only_answers_and_unlocked_settings_are_taken_from_a_hand_in():
    def ari(assignment):
        honest = link(assignment, "A", RIGHT, method="mpck")
        forged = edited(honest, ARI=1, held="AAAA", goal_met=True)
        return marked(assignment, forged)[0][0].ari

    assert ari(corners("cop")) < 0.1
    assert ari(corners("cop", locked=("data", "k"))) == 1


def test_too_many_answers_or_pairs_that_cannot_hold_miss_the_goal():
    more = [*RIGHT, Pair(1, 6, "must"), Pair(1, 7, "must")]
    [mark], _ = marked(HALVES, link(HALVES, "A", more))
    assert (mark.ari, mark.goal_met, mark.remark) == (1, False, "More answers than the 4 allowed.")
    strict = corners("cop")
    triangle = [Pair(a, b, "cannot") for a, b in ((0, 1), (1, 2), (0, 2))]
    assert "cannot all hold" in marked(strict, link(strict, "A", triangle))[0][0].remark


def test_whatever_is_wrong_is_listed_and_stops_nothing():
    good = link(HALVES, "A", RIGHT)
    lines = {
        "Time,Link": None,
        f'9:00,"{good}"': None,
        good[:-30]: "damaged or incomplete",
        good[:27]: "cut short or of another kind",
        link(corners("cop"), "B", RIGHT): "of B is for another assignment",
        good: "a repeat of the work of A",
        link(HALVES, "a", WRONG): "listed as a (2)",
        edited(good, name="C", pairs=[[0, 999, "must"]]): "The hand-in of C is damaged",
        edited(good, name="D", pairs=[[0, 1, "must"], [0, 1, "cannot"]]): "contradict",
        edited(good, name=" "): "needs a name",
        edited(good, version=2): "newer LinkLab",
        f"https://mail.example.org/?url={quote(link(HALVES, 'E', RIGHT[::-1]), safe='')}&x": None,
    }
    marks, notes = marked(HALVES, *lines)
    assert [mark.handin.name for mark in marks] == ["A", "a (2)", "E"]
    expected = [(number, words) for number, words in enumerate(lines.values(), 1) if words]
    assert notes.pop() == "A and E gave identical answers."
    for note, (number, words) in zip(notes, expected, strict=True):
        assert re.match(rf"form, line {number}\b", note)
        assert words in note


def test_unusable_choices_cost_only_that_hand_in():
    free = corners(locked=())
    good = link(free, "A", RIGHT)
    meaning = {"roles": free.start.schema.roles, "orders": 5}
    bad = edited(good, name="B", pairs=[], meaning=meaning), link(free, "C", [], k=999)
    marks, notes = marked(free, *bad, good)
    assert [mark.handin.name for mark in marks] == ["A"]
    assert [note[:13] for note in notes] == ["The work of B", "The work of C"]


def test_a_mark_does_not_depend_on_the_hand_ins_before_it():
    arcs = ready_assignment("arcs")
    links = [link(arcs, str(n), random_pairs(arcs.truth, 6, n)) for n in range(6)]
    alone = [marked(arcs, each)[0][0].ari for each in links]
    assert [mark.ari for mark in marked(arcs, *links)[0]] == alone
    assert len(set(alone)) > 1


def test_links_are_found_in_a_workbook_and_in_wide_text():
    book = io.BytesIO()
    links = [link(HALVES, "A", RIGHT), link(HALVES, "B", WRONG)]
    pd.DataFrame({"Score": [1, 2], "Link": links}).to_excel(book, index=False)
    wide = link(HALVES, "C", []).encode("utf-16")
    sources = [("f.xlsx", book.getvalue()), ("c.txt", wide), ("photo.jpg", b"\xff\xd8\xff")]
    pile = collect_handins(sources, HALVES)
    assert [each.name for each in pile.handins] == ["A", "B", "C"]
    assert pile.notes == ["photo.jpg: There is no link with “handin=” in it."]
    assert usual_assignment(handin_entries(sources), ["corners", HALVES.id]) == HALVES.id
    assert usual_assignment(handin_entries(sources), ["corners"]) is None


@pytest.mark.parametrize(("method", "fits"), [("auto", 31), ("mpck", 32)])
def test_the_fit_without_answers_and_the_judge_are_made_once_for_the_class(
    method, fits, monkeypatch
):
    calls, fit, assignment = [], Method.fit, corners(method)
    monkeypatch.setattr(Method, "fit", lambda *given: calls.append(1) or fit(*given))
    marked(assignment, *(link(assignment, str(n), [Pair(n, 99, "must")]) for n in range(30)))
    assert len(calls) == fits


@pytest.mark.parametrize("kind", ["link", "file", "ready"])
def test_the_command_marks_files_folders_and_links(kind, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assignment, given = HALVES, f"https://example.org/?assignment={assignment_code(HALVES)}"
    if kind == "ready":
        assignment, given = ready_assignment("corners"), "corners"
    elif kind == "file":
        assignment, given = own_corners(tmp_path), "copy.linklab"
        (tmp_path / given).write_bytes(assignment_file(assignment, for_marking=True))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text(link(assignment, "=1+A1", RIGHT, ("2", "7", "99")))

    assert main(["mark", given, "in", link(assignment, "B", WRONG), "gone.txt"]) == 0
    out, notes = capsys.readouterr()
    table = pd.read_csv(io.StringIO(out))
    columns = ["name", "answers used", "wrong answers", "goal met", "lessons done"]
    assert table[columns].astype(object).fillna("").to_numpy().tolist() == [
        ["'=1+A1", 3, 0, "yes", 2],
        ["B", 2, 2, "no", 0],
        ["gone.txt", "", "", "", ""],
    ]
    assert notes.startswith("note: gone.txt: ")

    assert main(["mark", given, "in", "--out", "in/a.txt"]) == 1
    assert "would destroy the input" in capsys.readouterr().err


def test_every_row_of_a_form_is_marked_or_listed_with_its_start(tmp_path, capsys):
    cells = {
        "Ada": link(HALVES, "Ada", RIGHT),
        "Bo": f"https://example.org/?assignment={assignment_code(HALVES)}",
        "Cy": "halves-cy.txt",
        "Di": link(HALVES, "Di", WRONG).partition("handin=")[2],
        "Ed": "",
    }
    form = pd.DataFrame({"Name": list(cells), "Your link": list(cells.values())})
    form.to_csv(path := tmp_path / "form.csv", index=False)
    assert main(["mark", cells["Bo"], str(path)]) == 0
    out, notes = capsys.readouterr()
    table = pd.read_csv(io.StringIO(out), dtype=str, keep_default_na=False)
    assert ",".join(table) == (
        "name,answers used,wrong answers,informativeness,coherence,forecast,ARI,goal met,"
        "lessons done,remark,counts"
    )
    assert table["name"].tolist() == ["Ada", "Bo", "Cy, halves-cy.txt", "Di", "Ed"]
    assert table["answers used"].tolist() == ["3", "", "", "2", ""]
    assert table["counts"].tolist() == ["yes", "no", "no", "yes", "no"]
    assert re.fullmatch(r"Not marked\. .*line 6.*no link.*", table["remark"][4])
    expected = r"3 \(“Bo.*own link", r"4 \(“Cy.*names a file", r"6 \(“Ed.*no link"
    for note, pattern in zip(notes.splitlines(), expected, strict=True):
        assert re.search(pattern, note)
