import io

import pandas as pd
from playwright.sync_api import expect

from tests.support.texts import MESSAGES


def test_texts_from_words_to_meaning_and_into_a_workspace(
    open_at, new_visitor, model_hub, tmp_path
):
    model_hub("meaning")
    texts = [f"{text} (<b>case {i}</b>)" for i in range(5) for text in MESSAGES]
    pd.DataFrame({"message": texts}).to_csv(path := tmp_path / "messages.csv", index=False)
    app = open_at("Data")
    app.upload(path)
    app.visit("Explore")
    app.press("Type your themes…")
    expect(app.page.get_by_label("One theme a line")).to_be_focused()
    app.page.keyboard.press("Escape")
    app.press("Ask me")
    assert app.page.locator(".ll-compared dd").inner_text() in texts
    app.press("Compare by meaning", exact=False)
    expect(app.page.get_by_text("Until then")).to_have_count(0)
    expect(app.page.get_by_role("combobox", name="Compare texts")).to_have_value(
        "Meaning (English)"
    )
    app.choose("View", "Neighbour map")
    expect(app.page.get_by_text("A map: rows that are alike")).to_be_visible()
    app.visit("Results")
    app.press("Call it", exact=False)
    app.tab("Export")
    clusters = app.download("CSV")
    assert pd.read_csv(io.BytesIO(clusters))["message"].tolist() == texts
    (saved := tmp_path / "m.linklab").write_bytes(app.download("Save the workspace"))

    other = new_visitor()
    other.visit("Data")
    other.upload(saved)
    other.visit("Results")
    other.tab("Export")
    assert other.download("CSV") == clusters
