"""Every page under axe-core, which `make lint` installs."""

import pytest
from playwright.sync_api import expect

from pages.parts.session.addresses import PAGES
from tests.browser.driver import ROOT
from tests.support.classes import RIGHT, WRONG, link

from linklab.teaching.ready import ready_assignment

AXE = ROOT / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => {
    const { violations } = await axe.run('[data-testid="stMain"]', {
        runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
        resultTypes: ["violations"],
    });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`));
}"""
# What shows that a link has led to its page.
SIGNS = {
    "explore": "Informativeness",
    "data": "to cluster on",
    "gallery": "has no pictures",
    "attributes": "Which matter more",
    "results": "How they differ",
    "learn?lesson=4": "Implied:",
    "experiments": "Do correct pairs always help",
}


def violations(app):
    if not app.page.evaluate("'axe' in window"):
        app.page.evaluate(AXE.read_text(encoding="utf-8"))
    return app.page.evaluate(VIOLATIONS)


def on_the_projector(app, server):
    corners, found = ready_assignment("corners"), {}
    with app.rerun():
        app.page.goto(f"{server}/learn")
    app.tab("Mark")
    links = f"{link(corners, 'A', RIGHT)}\n{link(corners, 'B', WRONG)}"
    app.page.get_by_label("Any text that holds the links").fill(links)
    app.press("Mark")
    app.tab("Projector")
    projector = app.page.locator(".ll-projector")
    for screen in "goal", "harm", "informativeness", "coherence", "contrast", "dispute":
        expect(projector).to_have_attribute("data-screen", screen)
        app.settle()
        found[screen] = violations(app)
        projector.get_by_role("button", name="Next screen").click()
    return found


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed: run npm ci")
@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_no_page_breaks_a_rule_or_runs_off_the_screen(new_tab, server, scheme, width):
    app = new_tab()
    app.page.set_viewport_size({"width": width, "height": 844})
    app.page.emulate_media(color_scheme=scheme)
    app.open(server)
    app.type_pairs([(1, 2), (51, 101, "different")])
    app.choose("View", "Two columns")
    app.choose("Links", "Faded")
    found = {"the plot's controls": violations(app)}
    assert {name.partition("?")[0] for name in SIGNS} == {name for name, _, _ in PAGES}
    for name, sign in SIGNS.items():
        with app.rerun():
            app.page.goto(f"{server}/{name}")
        expect(app.page.get_by_text(sign).first).to_be_visible()
        app.page.wait_for_selector('[data-testid="stMain"] :is(button, table):visible')
        app.settle()
        found[name] = violations(app)
        main = app.page.get_by_test_id("stMain")
        assert main.evaluate("(node) => node.scrollWidth <= node.clientWidth"), name
    found |= on_the_projector(app, server)
    assert {name: broken for name, broken in found.items() if broken} == {}
