import io
import math
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import linklab
from linklab import Work
from linklab.guidance.answers import Example
from linklab.guidance.guidance import Guidance
from linklab.results.coders.overlap import overlap
from linklab.results.coders.sample import sample_pictures, sample_rows
from linklab.results.export.table_exports import figures_workbook
from linklab.teaching.pooling import pool

IRIS = linklab.load_dataset("iris")
FLOWERS = pd.DataFrame(IRIS.X, columns=IRIS.feature_names).rename(index="flower {}".format)
TRUTH = pd.Series(np.repeat(["Wild rose", "Café", "=Tall"], 50), FLOWERS.index)


@pytest.fixture
def work():
    """She has coded the sample by the truth."""
    work = Work(FLOWERS, k=3)
    work.answer_page(TRUTH[work.sample_to_code().index].to_dict())
    return work


@pytest.fixture
def sheet(work):
    """The other coder calls the first eight rows Café."""
    sheet = work.sample_to_code()
    sheet["group"] = TRUTH
    sheet.loc[sheet.index[:8], "group"] = "Café"
    return sheet


def test_the_sample_is_random_and_stays_the_same(work):
    sample = work.sample_to_code()
    assert sample.index.is_unique
    assert set(TRUTH[sample.index[:15]]) == set(TRUTH)
    assert not pd.Index(FLOWERS.index.get_indexer(sample.index)).is_monotonic_increasing
    assert sample["group"].isna().all()
    assert sample[FLOWERS.columns].equals(FLOWERS.loc[sample.index])
    assert Work(FLOWERS, k=2, seed=7).sample_to_code(80)[:50].equals(sample)
    assert not work.sample_to_code(seed=1).index.equals(sample.index)
    assert len(work.sample_to_code(1000)) == 150
    work.exclude(sample.index[0])
    assert work.sample_to_code(49).equals(sample[1:])
    with pytest.raises(ValueError, match="n must"):
        work.sample_to_code(0)


def test_the_sample_shows_no_label_cluster_or_earlier_coding(work):
    frame = work.table(confidence=True).drop(columns="confidence")
    frame = frame.assign(species=IRIS.y, first=TRUTH, old="Cluster 2", outcome=np.arange(150) % 7)
    roles = {"species": "label", "outcome": "shown", "cluster": "number", "first": "category"}
    again = Work(frame, roles | {"old": "category"}, k=3)
    again.answer_page(TRUTH[::50].to_dict())
    again.keep_as("before")
    assert list(again.sample_to_code()) == ["row", "group", *FLOWERS]


def test_kappa_and_the_disagreements(work, sheet):
    found, mine = work.reliability(sheet["group"]), TRUTH[sheet.index]
    differ = mine.index[mine != sheet["group"]]
    assert found.kappa == pytest.approx(cohen_kappa_score(mine, sheet["group"]))
    assert found.low < found.kappa < found.high < 1
    assert (found.rows, found.agreement) == (50, 1 - len(differ) / 50)
    assert found.disagreements.to_dict("index") == {
        row: {"mine": mine[row], "theirs": "Café"} for row in differ
    }
    cafe = found.by_group.loc["Café"]
    assert cafe["mine"] == cafe["both"] == cafe["theirs"] - len(differ) == (mine == "Café").sum()
    wanted = cohen_kappa_score(mine == "Café", sheet["group"] == "Café")
    assert cafe["kappa"] == pytest.approx(wanted)
    assert f"kappa is {found.kappa:.2f}" in str(found)


def test_rows_that_the_model_placed_never_count_and_five_rows_are_too_few():
    first, second = Work(FLOWERS, k=3), Work(FLOWERS, k=3)
    for each in first, second:
        each.answer_page(TRUTH[::30].to_dict())
        each.lock("Wild rose")
    second.put("flower 140", "=Tall")
    for other in second, second.table()["cluster name"]:
        found = first.reliability(other)
        assert (found.rows, found.is_enough) == (5, False)
        assert "only 5 rows, which is too few" in str(found)
    nothing = Work(FLOWERS, k=3).reliability(second)
    assert math.isnan(nothing.kappa)
    assert "No row has been answered by both" in str(nothing)


@pytest.mark.parametrize("share_names", [True, False])
def test_experts_who_share_a_few_rows_are_told_so(share_names):
    def votes(n):
        person = Guidance().with_answers(Example(row, "ab"[row % 2]) for row in range(n))
        return pool([person, person], 150, share_names=share_names).votes

    assert "about 5 rows, which is too few" in overlap(votes(5)).warning
    assert overlap(votes(5), 0).in_words(5, 5) == "5 of 5 (too few to tell)"
    assert overlap(votes(30)).warning == ""


SAVED = {
    "as it is": lambda sheet: sheet.to_csv().encode(),
    "German Excel": lambda s: s.to_csv(sep=";", decimal=",", index=False).encode("cp1252"),
    "Unicode text": lambda sheet: sheet.to_csv(sep="\t", index=False).encode("utf-16"),
    "sorted": lambda s: s.sort_values("group").iloc[:, ::-1].to_csv(index=False).encode(),
    "titled": lambda s: ("My coding\n\n" + s.rename(columns=str.title).to_csv()).encode(),
    "no header": lambda s: s[["row", "group"]].to_csv(index=False, header=False).encode(),
    "shouted": lambda s: s.assign(group=s["group"].str.upper() + " ").to_csv().encode(),
    "squeezed": lambda s: s.assign(group=s["group"].str.replace(" ", "")).to_csv().encode(),
    "Excel": figures_workbook,
}


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_gives_the_same_however_it_was_saved(work, sheet, way, tmp_path):
    (path := tmp_path / "coded").write_bytes(SAVED[way](sheet))
    found, wanted = work.reliability(path), work.reliability(sheet["group"])
    assert found.figures().equals(wanted.figures())
    assert found.disagreements.equals(wanted.disagreements)


def test_blanks_are_no_answers_and_a_sheet_read_back_goes_by_its_row_column(work, sheet, tmp_path):
    sheet.loc[sheet.index[-5:], "group"] = [None, "", " ", None, None]
    book = openpyxl.Workbook()
    for line in [["row", "Group"], *sheet[["row", "group"]].to_numpy()]:
        book.active.append([None if pd.isna(cell) else cell for cell in line])
    for (cell,) in book.active.iter_rows(min_col=2):
        cell.data_type = "s" if cell.value else cell.data_type
    book.save(tmp_path / "coded.xlsx")
    for other in sheet["group"], sheet.reset_index(drop=True), tmp_path / "coded.xlsx":
        assert work.reliability(other).rows == 45
    assert work.reliability(sheet).notes == ["The sheet leaves 5 rows without a group."]


def test_without_ids_the_sheet_numbers_rows_from_1_and_is_refused_for_another_table():
    work = Work(IRIS.X, k=3)
    sheet = work.sample_to_code()
    assert sheet["row"].tolist() == [str(label + 1) for label in sheet.index]
    sheet["group"] = IRIS.y[sheet.index]
    work.answer_page(sheet["group"].to_dict())
    assert work.reliability(sheet.astype({"row": float})).kappa == 1
    with pytest.raises(ValueError, match="It is of another table"):
        Work(IRIS.X[::-1], k=3).reliability(sheet)


def test_other_work_is_matched_by_its_table_or_its_ids(tmp_path):
    named = FLOWERS.assign(id=[f"F{row}" for row in range(150)])
    mine, theirs = (Work(frame, {"id": "id"}, k=3) for frame in (named, named[::-2]))
    mine.answer_page(TRUTH[20:120].to_dict())
    theirs.answer_page(TRUTH[::-2].to_dict())
    theirs.save(tmp_path / "theirs.linklab")
    for other in theirs, tmp_path / "theirs.linklab":
        found = mine.reliability(other)
        assert (found.rows, found.kappa) == (50, 1)
        assert found.notes == ["Not counted: 25 rows that only the other coder answered."]
    with pytest.raises(ValueError, match="other data"):
        mine.reliability(Work(IRIS.X[:100], k=2))


def test_a_groups_file_counts_a_part_as_its_group(work, sheet, tmp_path):
    lines = [f"{row},Part,,{TRUTH[label]}" for label, row in sheet["row"].items()]
    (path := tmp_path / "groups.csv").write_text(
        "\n".join(["row,group,about,parent", ",Café,Brown ones,", *lines]), encoding="utf-8"
    )
    assert (work.reliability(path).rows, work.reliability(path).kappa) == (50, 1)


def test_numbers_as_names_and_a_misspelt_name(work):
    numbered = Work(FLOWERS, k=3)
    numbered.answer_page({"flower 0": "1", "flower 60": "2"})
    theirs = pd.Series([1, 2, None], ["flower 0", "flower 60", "flower 61"])
    assert numbered.reliability(theirs).agreement == 1
    notes = work.reliability(TRUTH.replace("Wild rose", "Wild roes")).notes
    assert "Only the other coder used “Wild roes”" in notes[-1]


def test_her_own_sheet_is_a_groups_file_whatever_her_columns_are_called(tmp_path):
    frame = FLOWERS.set_axis(["group", "Row", "where", "description"], axis=1)
    roles = dict.fromkeys(frame, "number")
    sheet = Work(frame, roles, k=3).sample_to_code().assign(group=TRUTH)
    sheet.to_csv(tmp_path / "mine.csv", index=False)
    found = Work(frame, roles, k=3, groups=tmp_path / "mine.csv").reliability(TRUTH)
    assert (found.rows, found.kappa) == (50, 1)


def test_what_cannot_be_compared_says_why(work, sheet):
    cases = {
        "No row has a group yet": work.sample_to_code(),
        "needs the columns “row” and “group”": sheet.drop(columns="group"),
        "only some of its columns were sorted": sheet.assign(row=sorted(sheet["row"])),
        "Line 2: There is no row “900”": sheet.assign(row=["900", *sheet["row"][1:]]),
        "is in two groups": pd.concat([sheet, sheet[:1].assign(group="Other")]),
        "There is no row 0": sheet["group"].reset_index(drop=True),
        "other must be": ["Café"],
    }
    for message, other in cases.items():
        with pytest.raises(ValueError, match=message):
            work.reliability(other)


def test_pictures_go_by_number_since_a_path_may_name_the_label():
    work = Work("faces", k=2)
    sheet, dataset = work.sample_to_code(4), work.workspace.dataset
    assert list(sheet) == ["picture", "group"]
    archive = zipfile.ZipFile(io.BytesIO(sample_pictures(dataset, sample_rows(dataset, 4))))
    assert archive.namelist() == [f"{number}.png" for number in sheet["picture"]]
    sheet["group"] = list("abab")
    work.answer_page(sheet["group"].to_dict())
    assert (work.reliability(sheet).rows, work.reliability(sheet).agreement) == (4, 1)
