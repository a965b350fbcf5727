"""Themes reach another file whole, by a codebook or by carrying over, and follow their descriptions."""

from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest

from linklab import Work, load_workspace
from linklab.files.guidance_files import read_groups
from linklab.results.export.exports import groups_file
from linklab.workspace.commands.importing import Import, what_came_in

SAMPLES = Path(__file__).parents[2] / "samples"
TOPICS = {
    ("Travel", "Air"): "travel trip flight airport plane pilot gate",
    ("Travel", "Rail"): "travel trip train station platform rails wagon",
    ("Money", ""): "money cash invoice refund charge bank fee",
    ("Weather", ""): "weather sky rain wind snow cloud storm",
}
ODD = ["flight rain refund", "wagon snow fee", "pilot bank storm"]


def texts(first_id=0, odd=()):
    rows = [
        (" ".join([*words.split()[:2], *others]), theme, part)
        for (theme, part), words in TOPICS.items()
        for others in combinations(words.split()[2:], 3)
    ] * 2
    rows += [(text, "None of these", "") for text in odd]
    frame = pd.DataFrame(rows, columns=["message", "theme", "part"])
    return frame.assign(ticket=[f"T{first_id + row}" for row in range(len(frame))])


def opened(frame, **options):
    return Work(frame[["ticket", "message"]], {"message": "text", "ticket": "id"}, **options)


def coded(frame):
    work = opened(frame)
    for name, about in ("Travel", "flight or train"), ("Money", None), ("Weather", None):
        work.add_group(name, about)
    work.only_groups = True
    work.split("Travel", nested=True)
    for name, row in ("Air", 0), ("Rail", 10):
        work.inside("Travel").rename(int(work.table()["subcluster"][row]), name)
    return work


def written(work, tmp_path):
    work.codebook().to_csv(path := tmp_path / "book.csv", index=False)
    return path


def assert_coded_right(work, frame):
    table = work.table()
    assert table["cluster name"].tolist() == frame["theme"].tolist()
    assert table["subcluster name"].fillna("").tolist() == frame["part"].tolist()


def descriptions(work):
    return dict(work.codebook()[["name", "description"]].to_numpy())


def test_a_codebook_gives_other_rows_the_same_themes_parts_and_descriptions(tmp_path):
    work, later = coded(texts()), texts(500)[::-1]
    other = opened(later, groups=written(work, tmp_path))
    assert_coded_right(other, later)
    assert other.only_groups
    assert descriptions(other) == descriptions(work)
    assert other.examples().empty
    other.save(tmp_path / "w.linklab")
    assert_coded_right(load_workspace(tmp_path / "w.linklab"), later)
    other.answer(0, "Travel")
    assert_coded_right(other, later)


def test_a_codebook_of_the_last_release_gives_them_too():
    other = opened(texts(), groups=SAMPLES / "v3-codebook.csv")
    # It does not say that these are all the groups, so some texts may stay out.
    table = other.table()
    is_in = ~table["cluster name"].str.startswith("Cluster")
    assert is_in.mean() > 0.9
    found = table[["cluster name", "subcluster name"]].fillna("")[is_in]
    assert found.to_numpy().tolist() == texts()[["theme", "part"]][is_in].to_numpy().tolist()
    assert set(descriptions(other).values()) == {"", "flight or train"}


def test_a_part_whose_line_she_deleted_does_not_fill_the_others(tmp_path):
    book = coded(texts()).codebook()
    book[book["name"] != "Rail"].to_csv(path := tmp_path / "book.csv", index=False)
    is_air = opened(texts(), groups=path).table()["subcluster name"] == "Air"
    assert set(texts()["part"][is_air]) == {"Air"}


def test_keywords_that_she_wrote_herself_are_the_description(tmp_path):
    (path := tmp_path / "book.csv").write_text("name,keywords\nOutside,rain wind\n")
    assert descriptions(opened(texts(), groups=path))["Outside"] == "rain wind"


def test_a_made_up_name_keeps_its_rows_when_she_asks_for_new_clusters(tmp_path):
    work = opened(texts(), k=4)
    work.lock(int(work.table()["cluster"][20]))
    other = opened(texts(), groups=written(work, tmp_path))
    other.configure(seed=1)
    assert (other.table()["cluster name"] == "Group A").equals(texts()["theme"] == "Money")


@pytest.mark.parametrize("is_quoted", [True, False])
def test_none_of_these_comes_along(tmp_path, is_quoted):
    work = coded(texts(odd=ODD))
    work.answer_page(dict.fromkeys([80, 81, 82]))
    later = texts(500, ODD if is_quoted else ["gate wind invoice"])
    other = opened(later, groups=written(work, tmp_path))
    assert_coded_right(other, later)
    assert any("begins with the oddest: T580" in note for note in other.notes) != is_quoted


def test_a_groups_file_says_that_these_are_all(tmp_path):
    work = Work("iris")
    work.answer_page({0: "Small", 149: "Large"})
    work.only_groups = True
    (path := tmp_path / "groups.csv").write_text(groups_file(work.analysis()))
    assert Work("iris", groups=path).only_groups
    # Names alone find no flowers, and must not send them all to None of these.
    assert Work("iris", groups=written(work, tmp_path)).table()["cluster"].min() == 1


def test_an_import_counts_what_it_took(tmp_path):
    content, workspace = written(coded(texts()), tmp_path).read_bytes(), opened(texts()).workspace
    for words in "3 groups, 2 parts and “These are all my groups”", "nothing new":
        before = workspace.state
        workspace.apply(Import(read_groups(content, workspace.dataset).items))
        assert what_came_in(before, workspace.state) == words


def test_carrying_over_to_wholly_new_rows_keeps_the_parts(tmp_path):
    work, later = coded(texts()), texts(500)
    work.inside("Travel").add_group("Air", "flight airport plane pilot gate")
    work.inside("Travel").rename("Rail", "Train station")
    other = carried(work, later)
    later["part"] = later["part"].replace("Rail", "Train station")
    assert_coded_right(other, later)
    other.save(tmp_path / "w.linklab")
    assert_coded_right(load_workspace(tmp_path / "w.linklab"), later)


def carried(work, frame):
    return work.carry_over(frame[["ticket", "message"]])


def test_parts_that_cannot_be_carried_over_are_named_before_any_answer():
    work = coded(texts())
    work.answer_page(dict(texts()["theme"][20:]))
    work.split("Money", nested=True)
    notes = " ".join(carried(work, texts(500)).notes)
    assert "for lack of a row: the parts of “Money”, T" in notes
    assert "and 31 more" in notes


@pytest.mark.parametrize("is_complete", [True, False])
def test_a_rewritten_description_sorts_its_texts_again(is_complete):
    frame = texts()
    work = opened(frame)
    work.add_group("Trips", "travel trip flight train")
    work.add_group("Topic", "money cash invoice")
    if is_complete:
        work.add_group("Other", "weather sky money cash")
        work.only_groups = True
    work.split("Trips", nested=True)  # an edit, after which the clusters are accepted
    before = work.table()["cluster name"]
    assert set(frame["theme"][before == "Topic"]) == {"Money"}
    work.add_group("Topic", "weather sky rain")
    after = work.table()["cluster name"]
    assert (after == "Topic").equals(frame["theme"] == "Weather")
    assert (after == "Trips").equals(before == "Trips")
    work.undo()
    assert work.table()["cluster name"].equals(before)
