"""What is said about each cluster."""

import numpy as np
import pandas as pd
import pytest

from tests.support.tables import read

import linklab
from linklab.guidance.answers import Example, Pair
from linklab.results.advise.resampling import stabilities
from linklab.results.describe.profiles import profiles
from linklab.results.describe.summaries import readable_columns
from linklab.results.export.report import clustering_report
from linklab.results.rule.short_rules import short_rules
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.workspace import Workspace

IRIS = linklab.load_dataset("iris")


def quietly(share):
    pass


@pytest.mark.parametrize(
    ("name", "cells", "median"),
    [
        ("founded", ["1990", "2004", "2010"], "2004"),
        ("stock", ["990", "2004", "12010"], "2,004"),
        ("price", ['"$1,200.50"', "$12.5", "$9"], "$12.50"),
        ("price", ["120 €", "150 €", "900 €"], "150 €"),
        ("rebate", ["10%", "12.5%", "40%"], "12.5%"),
        ("churn_rate", ["0.1", "0.25", "0.9"], "25%"),
        ("density", ["0.1", "0.25", "0.9"], "0.25"),
        ("joined", ["2024-01-13", "2024-02-01", "2024-03-05"], "2024-02-01"),
    ],
)
def test_medians_are_written_in_the_sheets_units(name, cells, median):
    column = readable_columns(read(f"{name},x\n" + "".join(f"{cell},1\n" for cell in cells)))[0]
    assert column.median(column.values) == median


def test_filled_gaps_are_no_evidence():
    revenue = [300, 323, 340, None, None, None, 900, 950, 990, 1000, 1010, 1020]
    work = Workspace(
        read(pd.DataFrame({"revenue": revenue, "x": [1] * 6 + [9] * 6}).to_csv(index=False))
    )
    work.apply(Say([Example(row, "AB"[row // 6]) for row in range(12)]))
    found = profiles(work.analyse())
    assert found.table.set_index("Column").loc["revenue", "1: A"].startswith("323 (")
    trait = "much lower revenue (median 323 of the 3 with a value, against 950 overall)"
    assert trait in found.clusters[0].traits
    assert not any(set(each.typical) & set(each.borderline) for each in found.clusters)


def test_a_short_rule_finds_as_many_rows_as_it_says():
    analysis = Workspace(IRIS).analyse()
    frame = IRIS.table.frame.rename(columns=lambda name: name.replace(" ", "_"))
    for h, rule in enumerate(short_rules(analysis, profiles(analysis))):
        query = rule.words.replace("al ", "al_").replace("at least", ">=").replace("under", "<")
        found = frame.eval(query).to_numpy()
        is_member = analysis.labels == h
        assert ((found & is_member).sum(), (found & ~is_member).sum()) == rule[1:]
        assert rule.n_found > 0.85 * is_member.sum()


def test_a_real_cluster_is_stable_and_slices_of_a_ball_are_not():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(40, 1, (40, 8)), rng.normal(size=(200, 8)), [[-90] * 8]])
    work = Workspace(read(pd.DataFrame(X).add_prefix("x").to_csv(index=False)))
    work.apply(Configure({"method": "cop", "k": 7}))
    analysis = work.analyse()
    stable = np.array(stabilities(analysis, quietly))
    assert stable[analysis.labels[0]] > 0.8
    assert np.median(stable[analysis.labels[40:240]]) < 0.6
    assert profiles(analysis).clusters[analysis.labels[-1]].is_tiny


def test_the_report_says_when_the_pairs_could_not_be_used():
    work = Workspace(IRIS)
    work.apply(Configure({"method": "cop", "k": 2}))
    work = work.after(Say([Pair(a, b, "cannot") for a, b in [(0, 1), (1, 2), (0, 2)]]))  # as stored
    report = clustering_report(work.analyse())
    assert "The pairs could not be used" in report
    assert "<dt>Coherence</dt>" in report
