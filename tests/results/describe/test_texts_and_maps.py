import io

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import KNeighborsClassifier

from tests.support.tables import CLEAN, read
from tests.support.texts import MESSAGES, TOPICS

import linklab
from linklab.cli import main
from linklab.data import vectors
from linklab.data.maps import neighbour_map
from linklab.results.describe.comparing import comparison
from linklab.results.describe.keywords import keywords
from linklab.results.describe.shading import shading
from linklab.results.export.report import clustering_report
from linklab.workspace.commands.configuring import ClusterAnew, Configure, take_vectors
from linklab.workspace.commands.putting import Put
from linklab.workspace.commands.regrouping import Rename
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.storage.workspace_file import open_workspace, save_workspace
from linklab.workspace.workspace import Workspace

TABLE = pd.DataFrame({"message": MESSAGES}).to_csv(index=False)


def test_keywords_are_what_sets_a_cluster_apart_and_questions_show_whole_texts():
    analysis = Workspace(read(TABLE)).analyse()
    assert keywords(analysis, np.array(TOPICS)) == [["parcel"], ["invoice"], ["password"]]
    assert [line.cells for line in comparison(analysis, [4, 0])] == [[MESSAGES[4], MESSAGES[0]]]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_texts(method):
    work = Workspace(read(TABLE))
    work.apply(Configure({"method": method, "k": 3}))
    for topic in range(3):
        work.apply(Put([3 * topic, 3 * topic + 1], f"Topic {topic}"))
    assert "Keywords: parcel" in clustering_report(work.analyse())


def test_words_stand_in_until_the_vectors_come_and_a_workspace_keeps_them(monkeypatch):
    monkeypatch.setattr(vectors, "work_for", None)  # no model may run
    work = Workspace(read(TABLE, schema={"text": "meaning"}))
    [need] = work.dataset.awaited
    assert pytest.approx(read(TABLE).X) == work.dataset.X
    work.dataset.table.vectors[need.key] = np.eye(3, dtype=np.float16)[TOPICS]
    take_vectors(work)
    for each in work, open_workspace(save_workspace(work)):
        assert (each.dataset.awaited, each.dataset.X.argmax(axis=1).tolist()) == ((), TOPICS)


def test_a_cluster_named_while_words_stand_in_keeps_its_rows_and_the_rest_follow_the_vectors():
    work = Workspace(read(TABLE, schema={"text": "meaning"}))
    work.apply(Configure({"k": 3}))
    [need] = work.dataset.awaited
    work.apply(ClusterAnew())
    assert work.state.base is None
    work.apply(Rename(1, "Mine"))
    by_words = work.analyse().fit.labels
    unnamed = by_words != work.analyse().cluster_numbered(1)
    by_meaning = np.zeros(len(MESSAGES), int)
    by_meaning[unnamed] = 1 + np.arange(unnamed.sum()) // 2 % 2
    assert adjusted_rand_score(by_words, by_meaning) < 1

    work.dataset.table.vectors[need.key] = np.eye(3, dtype=np.float16)[by_meaning]
    take_vectors(work)
    work.apply(ClusterAnew())
    assert adjusted_rand_score(work.analyse().fit.labels, by_meaning) == 1
    assert work.guidance.group("Mine")


def test_meaning_joins_texts_that_share_no_word(model_hub, tmp_path, capsys):
    model_hub("meaning")
    texts = ["my dog barks loudly", "puppies need walks", "cats love milk", "kittens purr softly"]
    texts += [
        "stocks fell today",
        "investors sold shares",
        "banks raised rates",
        "bond yields rose",
    ]
    (path := tmp_path / "texts.txt").write_text("\n".join(texts))
    assert main(["cluster", str(path), "--k=2", "--text=meaning"]) == 0
    clusters = pd.read_csv(io.StringIO(capsys.readouterr().out))["cluster"]
    assert linklab.agreement(np.arange(8) // 4, clusters).ari == 1


def test_rows_beyond_the_maps_sample_land_on_their_own_island(monkeypatch):
    monkeypatch.setattr(neighbour_map, "MAPPED_ROWS", 200)
    X, y = make_blobs(600, 20, centers=8, random_state=0)
    points = neighbour_map.neighbour_map(X, lambda share: None)
    assert KNeighborsClassifier(3).fit(points[::2], y[::2]).score(points[1::2], y[1::2]) == 1


def test_colouring_by_a_column():
    data, rows = read(CLEAN), np.arange(6)
    assert shading(data, "city", rows)[:2] == ([0, 0, 1, 0, 1, 1], ["Köln", "Nîmes"])
    codes, names, *_ = shading(data, "income", rows)
    assert [names[code] for code in codes] == [
        "1234.5",
        "-980",
        "other or empty",
        "15000.75",
        "20",
        "3",
    ]
