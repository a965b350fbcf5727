import re

import pytest
from playwright.sync_api import expect


def fill(app, label, value):
    with app.rerun():
        app.page.get_by_label(label, exact=True).fill(str(value))
        app.page.keyboard.press("Enter")


def test_a_finished_run_and_its_form_outlast_a_cancel_and_a_change_of_page(visitor):
    visitor.visit("Experiments")
    assert visitor.value("Trials") == 20
    visitor.fill("Trials", 3)
    visitor.press("Run")
    finished = "your run on the paper's data: 3 trials from seed 0"
    assert visitor.sees(finished)
    assert len(visitor.texts("Rank correlation with the gain")) == 3
    assert (
        sum("Forecast gain in ARI (ours)" in each.spec for each in visitor.elements("plotly_chart"))
        == 1
    )

    visitor.fill("Trials", 1000)
    visitor.press("Run")
    visitor.press("Cancel")
    assert visitor.sees("The run was cancelled")
    assert visitor.sees(finished)

    visitor.visit("Explore")
    visitor.visit("Experiments")
    assert visitor.value("Trials") == 1000
    assert visitor.sees(finished)

    visitor.fill("Trials", 2)
    visitor.choose("Protocol", "Our defaults")
    assert not visitor.texts(finished)
    visitor.press("Run")
    assert visitor.sees("The methods run with LinkLab's defaults")
    visitor.choose("Protocol", "As published")
    assert visitor.sees(finished)


def test_a_trial_on_other_data_says_the_true_way_back(visitor):
    visitor.type_pair(5, 6)
    visitor.visit("Experiments")
    visitor.wait_for_runs()
    visitor.choose("Data set", "wine")
    visitor.press("Open the worst")
    assert visitor.sees("Your work on Iris is kept")
    assert not visitor.texts("Undo brings back")
    visitor.unfold("Method and settings")
    assert visitor.find("checkbox", "As its authors ran it").value
    visitor.choose("Data", "Iris")
    assert visitor.pairs() == [(4, 5, "must")]


def test_a_set_on_some_classes_loads_as_promised_and_the_form_is_kept(open_at):
    app = open_at("Gallery")
    app.press("Open the faces")
    app.choose("Method", "MPCKMeans")
    with app.rerun():  # from a single poor start, the sets make a difference
        app.page.get_by_text("As its authors ran it").click()
    app.visit("Experiments")
    app.experiment("Helpful and harmful sets")
    app.choose("Truth", "person")
    fill(app, "Trials", 6)
    app.press("Find helpful and harmful sets")
    about = app.page.get_by_text("on the 20 pictures of")
    expect(about).to_be_visible()
    app.experiment("Choose a set")
    app.experiment("Helpful and harmful sets")
    expect(app.page.get_by_label("Trials")).to_have_value("6")
    expect(app.page.get_by_role("combobox", name="Truth")).to_have_value("person")

    scores = app.page.get_by_text(re.compile(r"Rand [+-]\d")).first
    promise, laptop = scores.inner_text(), app.page.viewport_size
    height = scores.bounding_box()["height"]
    app.page.set_viewport_size({"width": 390, "height": 844})
    expect(app.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    assert scores.bounding_box()["height"] == pytest.approx(height, abs=2)
    app.page.set_viewport_size(laptop)
    app.press("Load")
    expect(app.page.locator(".ll-tile")).to_have_count(20)
    app.score("coherence").click()
    shown = re.search(r"Rand index\s*([\d.]+) → ([\d.]+)", app.card("effect").inner_text())
    promised = float(re.search(r"Rand (\S+),", promise)[1])
    assert float(shown[2]) - float(shown[1]) == pytest.approx(promised, abs=0.002)
    assert abs(promised) > 0.01
    app.visit("Experiments")
    expect(about).to_be_visible()

    app.visit("Gallery")
    app.page.reload()
    expect(app.page.locator(".ll-tile")).to_have_count(20)
    expect(app.page.locator(".ll-pairs li")).to_have_count(2)


def test_a_file_that_contradicts_itself_is_left_out_of_the_ranking(visitor, tmp_path):
    (path := tmp_path / "liar.csv").write_text("a,b,kind\n1,60,must\n60,120,must\n1,120,cannot\n")
    visitor.choose("Method", "PCKMeans")
    visitor.type_pair(5, 6)
    visitor.visit("Experiments")
    visitor.experiment("Choose a set")
    visitor.upload(path, "More candidates")
    assert "cannot-link (1, 120)" in visitor.sees("“liar.csv” is left out")
    assert "of 201" in visitor.sees("Your set ranks")
    assert visitor.sees("The rank is by our forecast")


def test_sets_for_automatic_are_tested_and_not_forecast(visitor):
    visitor.visit("Experiments")
    visitor.experiment("Choose a set")
    assert visitor.sees("You have no pairs yet")
    assert visitor.sees("Our forecast cannot judge Automatic")


def test_cancelling_does_asking_pay_keeps_the_last_chart(visitor):
    visitor.type_pair(5, 6)
    visitor.visit("Experiments")
    visitor.experiment("Does asking pay?")
    visitor.press("Compare them")
    visitor.wait_for_runs()
    assert len(visitor.traces()) == 2
    assert "Suggested questions" in [trace["name"] for trace in visitor.traces()]
    visitor.press("Compare them")
    visitor.press("Cancel")
    assert visitor.sees("The run was cancelled")
    assert len(visitor.traces()) == 2
