import re

import pytest


def expect_weights(visitor, weights):
    assert visitor.traces()[0]["x"] == pytest.approx(weights, abs=1e-4)


def test_a_preference_is_added_edited_used_and_undone(visitor):
    visitor.visit("Columns")
    visitor.tab("Which matter more")
    assert visitor.sees("with the method “Automatic”")
    visitor.choose("Method", "CombinedMetric")
    visitor.choose("This column", "petal length")
    visitor.press("Add")
    assert visitor.sees("holds")
    expect_weights(visitor, [0.25, 0.125, 0.375, 0.25])
    visitor.choose("How much more petal length", "much more")
    visitor.press("Swap")
    expect_weights(visitor, [0.25, 0.5, 0, 0.25])
    visitor.press("Add")
    assert visitor.sees("go in a circle")
    visitor.press("Undo")
    visitor.unfold("What helps most")
    assert visitor.sees("Preferences only")
    visitor.unfold("Fine-tune")
    assert "Total miss" in visitor.elements("plotly_chart")[-1].spec
    visitor.visit("Explore")
    assert "0.730" not in visitor.card("effect")


def test_an_alternative_clustering_can_be_kept(visitor):
    visitor.choose("Data", "Shapes: corners")
    visitor.visit("Columns")
    visitor.tab("Rely less on one")
    visitor.choose("Keep my method", "x")
    assert re.search(r"x: 9.*→ 0%", visitor.sees("x: 9"))
    visitor.press("Keep")
    visitor.visit("Explore")
    assert "(ARI)1.000" in visitor.card("effect")
