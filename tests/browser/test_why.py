"""Why a row is where it is, and the table's sorting."""

from playwright.sync_api import expect

import linklab


def test_one_chosen_row_is_explained_until_it_is_no_longer_alone(app):
    page, why = app.page, app.page.locator(".ll-why")
    page.keyboard.press("t")
    page.get_by_role("button", name="petal length", exact=True).click()
    app.settle()
    page.get_by_role("button", name="↑ petal length").click()
    app.settle()
    longest = linklab.load_dataset("iris").X[:, 2].argmax()
    lines = page.locator(".ll-table tbody tr")
    expect(lines.first).to_have_attribute("data-row", str(longest))
    expect(why).to_be_hidden()

    lines.first.get_by_role("checkbox").click()
    expect(why).to_contain_text(f"Row {longest + 1} is in")
    expect(why.locator("tbody").first).to_contain_text("6.9")
    lines.nth(1).get_by_role("checkbox").click()
    expect(why).to_be_hidden()

    app.type_pair(longest + 1, 1)
    page.keyboard.press("Escape")
    page.get_by_label("Which rows").select_option(label="Placed by you")
    app.settle()
    expect(lines).to_have_count(1)
    lines.first.get_by_role("checkbox").click()
    expect(why).to_contain_text("A pair moved it there")
