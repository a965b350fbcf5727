"""Each figure by a column, against pandas."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from tests.support.texts import MESSAGES

import linklab
from linklab.results.advise.resampling import stabilities
from linklab.results.describe.by_column import by_column, countable_columns
from linklab.results.describe.column_words import level_shares, readable_table
from linklab.results.describe.profiles import profiles
from linklab.results.export.report import clustering_report
from linklab.results.rule.short_rules import short_rules


@pytest.fixture(scope="module")
def work():
    rng, n = np.random.default_rng(0), 300
    side = np.arange(n) % 3

    def gappy(values):
        return pd.Series(values).mask(rng.random(n) < 0.1)

    frame = pd.DataFrame(
        {
            "x": 9 * side + rng.normal(size=n),
            "y": rng.normal(size=n),
            "spend": gappy(rng.gamma(2, 50, n)),
            "bought": gappy(1 * (rng.random(n) < 0.5 * (side - 0.3))),
            "member": gappy(rng.choice(["Yes", "no"], n)),
            "town": gappy(rng.choice(["Oslo", "<b>Rome</b>", "rows"], n)),
            "joined": gappy(
                pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(0, 700, n), "D")
            ),
        }
    )
    work = linklab.Work(frame, dict.fromkeys(frame.columns[2:], "ignored"), k=3)
    work.rename(2, "Mine")
    work.exclude([0, 5])
    return work


@pytest.mark.parametrize("column", ["spend", "bought", "x"])
def test_an_amount(work, column):
    grouped, found = work.table().groupby("cluster")[column], work.profile(column)
    expected = grouped.agg(["size", "mean", "median", "sum"])
    assert found[["rows", "mean", "median", "sum"]].to_numpy() == pytest.approx(expected.to_numpy())
    assert found["share of total"].tolist() == pytest.approx(
        list(grouped.sum() / grouped.sum().sum())
    )
    assert list(found.get("empty", [0] * 3)) == list(grouped.size() - grouped.count())
    assert found["cluster name"][2] == "Mine"


@pytest.mark.parametrize(("column", "yes"), [("bought", 1), ("member", "Yes")])
def test_a_yes_or_no(work, column, yes):
    found = work.profile(column)
    for number, cells in work.table().dropna(subset=column).groupby("cluster")[column]:
        test = binomtest(int((cells == yes).sum()), len(cells))
        expected = test.statistic, *test.proportion_ci(method="wilson")
        assert found.loc[number, ["rate", "low", "high"]].tolist() == pytest.approx(expected)


def test_a_category_even_with_a_value_called_like_a_heading(work):
    table = work.table()
    expected = pd.crosstab(table["cluster"], table["town"]).rename(columns={"rows": "“rows”"})
    assert (work.profile("town")[expected.columns].to_numpy() == expected.to_numpy()).all()


def test_a_date(work):
    table = work.table()
    expected = pd.crosstab(table["cluster"], table["joined"].dt.to_period("M"), normalize="columns")
    found = work.profile("joined")[[str(month) for month in expected]]
    assert found.to_numpy() == pytest.approx(expected.to_numpy())


def test_each_choice_of_several_is_counted():
    frame = pd.DataFrame({"x": [0, 1, 9, 8.0], "uses": ["bus; car", "car", "bus", "tram; bus"]})
    found = linklab.Work(frame, {"uses": "set"}, k=1).profile("uses")
    assert found.loc[1].to_dict() == {"rows": 4, "bus": 3, "car": 2, "tram": 1}


def test_an_unknown_column_is_named(work):
    with pytest.raises(ValueError, match="Spent"):
        work.profile("Spent")


def test_the_report_opens_with_the_most_telling_column_and_ends_with_the_method(work):
    analysis = work.analysis()
    assert countable_columns(analysis)[0] == "bought"
    rates = work.table().groupby("cluster")["bought"].mean()
    shown = readable_table(by_column(analysis, "bought"), analysis.cluster_names)
    assert shown["Yes"].tolist() == [f"{rate:.0%}" for rate in rates]
    report = clustering_report(analysis)
    assert report.index("Mine") < report.index("By bought") < report.index("AutoCluster")
    chosen = clustering_report(analysis, ["town", "joined", "spend"])
    assert "&lt;b&gt;Rome" in chosen
    assert "By bought" not in chosen


def test_a_codebook_has_each_theme_and_gives_another_file_its_groups(tmp_path):
    texts = pd.DataFrame({"message": [f"{text} case {i}" for i in range(6) for text in MESSAGES]})
    work = linklab.Work(texts, k=3)
    work.rename(1, "First")
    about = work.codebook()["keywords"][0]
    work.add_group("First", about=about)
    work.split("First", nested=True)
    book, table = work.codebook(), work.table()
    assert list(book)[:6] == ["name", "parent", "description", "count", "keywords", "quotes"]
    themes, parts = book[book["parent"] == ""], book[book["parent"] == "First"]
    assert themes["count"].tolist() == table.groupby("cluster").size().tolist()
    assert parts["count"].tolist() == table.groupby("subcluster").size().tolist()
    assert set(themes["cluster name"]) == set(table["cluster name"])
    first = book.set_index("name").loc["First"]
    assert first["description"] == about
    assert set(first["quotes"].split("\n")) <= set(
        table["message"][table["cluster name"] == "First"]
    )

    book.to_excel(path := tmp_path / "codebook.xlsx", index=False)
    later = linklab.Work(texts[::-1], groups=path).codebook()
    assert {*zip(book["name"], book["parent"], strict=True)} <= {
        *zip(later["name"], later["parent"], strict=True)
    }


def test_parts_of_a_theme_that_no_text_fits_are_passed_over_with_a_note(tmp_path):
    (path := tmp_path / "book.csv").write_text(
        "name,parent\nZoology,\nBirds,Zoology\nNone of these,\n"
    )
    work = linklab.Work(pd.DataFrame({"message": MESSAGES * 3}), {"message": "text"}, groups=path)
    assert "“Zoology” has too few rows here" in work.notes[0]
    assert work.codebook().set_index("name")["count"]["Zoology"] == 0


def shown(tmp_path, header, lines, **roles):
    (path := tmp_path / "t.csv").write_text("\n".join([header, *lines]))
    return linklab.Work(path, {"own": "shown", **roles}, k=1)


def test_a_column_that_is_only_shown_is_read_like_the_others(tmp_path):
    amounts = shown(tmp_path, "x;own", [f"{i},5;1.200" for i in range(9)])
    assert amounts.profile("own")["mean"][1] == 1200
    lines = [f"01/{20 + i}/2024,0{1 + i % 3}/01/2024" for i in range(9)]
    assert list(shown(tmp_path, "day,own", lines).profile("own"))[-1].startswith("2024-02-26")
    with pytest.raises(ValueError, match="day or the month first"):
        shown(tmp_path, "x,own", [f"{i}.5,0{1 + i % 3}/01/2024" for i in range(9)]).profile("own")
    coded = shown(tmp_path, "x,own", [f"{i % 7}.5,{20 + i if i < 40 else -999}" for i in range(45)])
    assert coded.profile("own").loc[1, ["mean", "empty"]].tolist() == [39.5, 5]
    postcodes = shown(tmp_path, "x,own", [f"{i}.5,0{1 + i % 2}100" for i in range(9)])
    assert postcodes.profile("own").loc[1].to_dict() == {"rows": 9, "01100": 5, "02100": 4}


def test_clusters_without_a_name_do_not_come_back_as_empty_groups(tmp_path):
    linklab.Work("iris", k=3).codebook().to_csv(path := tmp_path / "book.csv", index=False)
    assert linklab.Work("iris", k=3, groups=path).codebook()["count"].min() > 0


def test_a_condition_is_stable_and_gets_no_second_rule():
    work = linklab.Work("iris", k=3)
    work.add_group("Wide", where="sepal width > 3.1")
    analysis = work.analysis()
    wide = analysis.clusters.label_of("Wide")
    assert stabilities(analysis, lambda _: None)[wide] == 1
    assert short_rules(analysis, profiles(analysis))[wide] is None


def test_a_bound_counts_in_a_column_that_is_only_shown():
    frame = pd.DataFrame({"x": [0.0, 1, 2, 3, 4], "lead": ["<0.5", "2.0", "3.0", "", "1.0"]})
    figures = linklab.Work(frame, {"x": "number", "lead": "shown"}, k=1).profile("lead")
    assert figures.loc[1, ["sum", "empty"]].tolist() == pytest.approx([6.4, 1])


def test_the_levels_that_are_not_shown_are_together_as_the_others():
    towns = [f"town {letter}" for letter in "aabcdefghijklmnopqrs"] * 2
    frame = pd.DataFrame({"x": [0.0] * 20 + [9.0] * 20, "town": towns})
    analysis = linklab.Work(frame, {"x": "number", "town": "shown"}, k=2).analysis()
    shares = level_shares(by_column(analysis, "town"))
    assert shares.iloc[0].tolist() == [0.1, *[0.05] * 10, 0.4]
    assert shares.columns[-1] == "(others)"
