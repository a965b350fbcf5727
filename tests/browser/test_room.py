"""A live class in several browsers, on a server of its own that is restarted."""

import json

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import serve
from tests.browser.test_assignments import ACROSS_AND_APART, PHONE, PROJECTOR, link_shown, turn_to

from linklab.workspace.storage.stored import inflated

TRICKY = "<b>Bo</b> *x*"


def join(tab, address, name, code=None):
    tab.page.goto(address)
    if code:
        tab.page.get_by_label("The room's code").fill(code)
    tab.page.get_by_label("Your name").fill(name)
    tab.page.get_by_role("button", name="Join").click()
    return tab


def seated(tab, number):
    expect(tab.page.locator(".st-key-task")).to_contain_text(f"You are number {number}")
    tab.settle()
    return tab


def line_of(teacher, number):
    lines = teacher.page.get_by_role("region", name="The students").locator("tbody tr")
    return lines.filter(has=teacher.page.locator(f"td:first-child:text-is('{number}')"))


def answers_of(teacher, number):
    return line_of(teacher, number).locator("td").nth(-2)


def in_popover(teacher, title):
    teacher.page.keyboard.press("Escape")
    teacher.page.get_by_role("button", name=title).first.click()


def test_a_class_outlasts_a_refresh_and_a_restart(new_tab, own_port, tmp_path):
    log = tmp_path / "log"
    with serve(log, port=own_port) as server:
        teacher = new_tab().open_page(f"{server.url}/learn")
        teacher.tab("Room")
        teacher.press("Open a room")
        expect(teacher.page.get_by_alt_text("The link as a QR code")).to_be_in_viewport(ratio=1)
        link, code = link_shown(teacher), teacher.page.get_by_role("heading", level=1).inner_text()

        ann = seated(join(new_tab(), link, "Ann"), 1)
        bo = new_tab()
        bo.page.set_viewport_size(PHONE)
        join(bo, f"{server.url}/join", TRICKY, "222 222")
        expect(bo.page.get_by_text("No open room has that code")).to_be_visible()
        seated(join(bo, f"{server.url}/join", TRICKY, code.lower()), 2)
        cy = join(new_tab(), link, "ann")
        expect(cy.page.get_by_text("Someone has joined as")).to_be_visible()
        seated(join(cy, link, "Cy"), 3)

        ann.type_pairs(ACROSS_AND_APART)
        bo.type_pair(1, 2)
        expect(line_of(teacher, 1)).to_contain_text("done")
        expect(answers_of(teacher, 2)).to_have_text("1")
        expect(teacher.page.locator("body")).not_to_contain_text("Ann")
        teacher.page.get_by_text("Show names").click()
        expect(line_of(teacher, 2)).to_contain_text(TRICKY)
        assert (bo.pairs(), "Ann" in bo.page.inner_text("body")) == ([(0, 1, "must")], False)

        in_popover(teacher, "Vote")
        teacher.page.get_by_label("One row").fill("1")
        teacher.page.get_by_label("The other row").fill("9")
        teacher.press("Put it to the vote")
        ann.page.get_by_role("button", name="Vote: different groups").click()
        expect(teacher.page.get_by_text("0 same group, 1 different groups")).to_be_visible()
        in_popover(teacher, "Remove someone")
        teacher.page.get_by_label("Her number").fill("3")
        teacher.press("Remove")
        expect(cy.page.get_by_text("has removed you")).to_be_visible()
        teacher.page.keyboard.press("Escape")
        teacher.press("Freeze the answers")
        expect(bo.page.get_by_text("has frozen the answers")).to_be_visible()
        bo.type_pair(3, 4)
        teacher.page.reload()
        expect(answers_of(teacher, 2)).to_have_text("1")
        teacher.leave()

    with serve(log, port=own_port) as server:
        expect(bo.page.get_by_text("The room is not open just now")).to_be_visible()
        bo.settle()
        bo.type_pair(5, 6)
        teacher.page.goto(f"{server.url}/learn")
        expect(bo.page.get_by_text("has frozen the answers")).to_be_visible()
        expect(cy.page.get_by_text("has removed you")).to_be_visible()
        teacher.tab("Room")
        expect(answers_of(teacher, 2)).to_have_text("1")
        expect(teacher.page.get_by_text("0 same group, 1 different groups")).to_be_visible()
        teacher.press("Lift the freeze")
        expect(answers_of(teacher, 2)).to_have_text("3")

        # The room's own address gives another browser no control and no names.
        cy.page.goto(f"{server.url}/learn")
        cy.tab("Room")
        expect(cy.page.get_by_role("button", name="Freeze the answers")).to_have_count(0)

        in_popover(teacher, "End the class")
        teacher.press("End it")
        expect(ann.page.get_by_text("The class has ended")).to_be_visible()
        marks = teacher.download("Marks (CSV)").decode("utf-8-sig").splitlines()
        assert [line.split(",")[:2] for line in marks[1:]] == [["Ann", "3"], [TRICKY, "3"]]
        for tab in teacher, ann, bo, cy:
            tab.leave()
    assert "Traceback" not in log.read_text()


def test_the_projector_follows_a_room_and_keeps_its_answers_in_her_browser(
    new_tab, new_visitor, server
):
    teacher = new_tab()
    teacher.page.set_viewport_size(PROJECTOR)
    teacher.open_page(f"{server}/learn")
    teacher.tab("Room")
    teacher.press("Open a room")
    link, code = link_shown(teacher), teacher.page.get_by_role("heading", level=1).inner_text()
    teacher.tab("Projector")
    expect(projector := turn_to(teacher, "join")).to_contain_text(code)
    expect(projector.get_by_alt_text("The link as a QR code")).to_be_in_viewport(ratio=1)
    ann = new_visitor(link)
    ann.fill("Your name", "Ann")
    ann.press("Join")
    assert ann.sees("You are number 1")
    bo = seated(join(new_tab(), link, TRICKY), 2)
    expect(projector.get_by_role("listitem")).to_have_text(["1", "2"])

    ann.type_pair(1, 4)
    bo.type_pair(1, 4, "different")
    sides = turn_to(teacher, "dispute").get_by_role("heading", level=3)
    expect(sides).to_have_text(["Same group: 1", "Different groups: 1"])
    projector.get_by_role("button", name="Put to the vote").click()
    bo.page.get_by_role("button", name="Vote: same group").click()
    expect(sides).to_have_text(["Same group: 1", "Different groups: 0"])
    projector.get_by_role("button", name="Show names").click()
    expect(projector.get_by_role("listitem")).to_have_text([f"2 {TRICKY}"])
    projector.get_by_role("button", name="Close the vote").click()
    expect(bo.page.get_by_role("button", name="Vote: same group")).to_have_count(0)

    def kept():
        entry = teacher.page.evaluate("localStorage['linklab.v1.work.rooms']")
        [room] = json.loads(inflated(entry.split()[1]))["rooms"].values()
        return [len(json.loads(inflated(seat[1]))["pairs"]) for seat in room["seats"].values()]

    ann.type_pair(3, 6)
    expect(turn_to(teacher, "together")).to_contain_text("2 students, 3 answers")
    teacher.wait_until(lambda: kept() == [2, 1])


def test_a_room_on_her_own_table_comes_back_when_she_uploads_it_again(new_tab, own_port, tmp_path):
    rng, log, path = np.random.default_rng(0), tmp_path / "log", tmp_path / "birds.csv"
    kinds = rng.integers(3, size=60)
    table = pd.DataFrame(rng.normal(kinds[:, None], 0.6, (60, 3)).round(2), columns=[*"xyz"])
    table.assign(species=np.array(["wren", "tit", "jay"])[kinds]).to_csv(path, index=False)
    with serve(log, port=own_port) as server:
        teacher = new_tab().open_page(f"{server.url}/data")
        teacher.upload(path)
        teacher.visit("Learn")
        teacher.tab("Set")
        teacher.page.get_by_label("Title").fill("Birds")
        teacher.page.get_by_label("Task").fill("Sort them.")
        teacher.page.get_by_label("ARI to reach").fill("1")
        teacher.press("Check and hand out")
        with teacher.rerun():
            teacher.page.get_by_text("Hand it out anyway").click()
        teacher.press("Open a room")
        expect(teacher.page.get_by_text("type this code")).to_have_count(0)
        ann = seated(join(new_tab(), link_shown(teacher), "Ann"), 1)
        ann.type_pair(1, 2)
        expect(ann.page.get_by_text("ARI: hidden")).to_be_visible()
        ann.visit("Data")
        assert not {"wren", "species"} & set(ann.page.content().replace(">", " ").split())
        ann.visit("Explore")
        expect(answers_of(teacher, 1)).to_have_text("1")

    with serve(log, port=own_port):
        expect(ann.page.get_by_text("The room is not open just now")).to_be_visible()
        teacher.page.reload()
        teacher.tab("Room")
        expect(teacher.page.get_by_text("Upload that table")).to_be_visible()
        teacher.visit("Data")
        teacher.upload(path)
        seated(ann, 1).type_pair(3, 4)
        teacher.visit("Learn")
        teacher.tab("Room")
        expect(answers_of(teacher, 1)).to_have_text("2")
        for tab in teacher, ann:
            tab.leave()
    assert "Traceback" not in log.read_text()
