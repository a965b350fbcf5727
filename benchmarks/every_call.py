"""Every public method of `Work`, in processor time, against the nearest job in pandas or scikit-learn.

Each is timed once, since a second call may be cached. It follows a pair, on work
with three named groups and some pairs.
"""

import copy
import io
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import plotly.express as px
from every_input import Input, Timing, customers
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.metrics import cohen_kappa_score, silhouette_score
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier

import linklab
from linklab.errors import InputError

K = 6
REPEATS, ENOUGH_SECONDS = 3, 0.3
FOR_COLUMNS = "prefer", "rely_less", "rely_again", "sql", "sql_agreement", "adopt_sql"


class Plain:
    """The floors. Each method's docstring is its name in the tables."""

    def __init__(self, given: Input) -> None:
        script: dict[str, Any] = {}
        exec(given.kind.plain, script)
        self.read, self.encode = partial(script["read"], given.path), script["encode"]
        self.frame, self.column = self.read(), given.kind.column
        self.X = self.encode(self.frame)
        self.model = self.fit()
        self.labels, self.stored = self.model.labels_, self.frame.to_parquet()

    def run(self) -> object:
        """read, encode, KMeans"""
        return KMeans(K, random_state=0).fit(self.encode(self.read()))

    def refit(self) -> object:
        """encode, KMeans"""
        return KMeans(K, random_state=0).fit(self.encode(self.frame))

    def fit(self) -> KMeans:
        """KMeans"""
        return KMeans(K, random_state=0).fit(self.X)

    def four_fits(self) -> object:
        """KMeans for four k"""
        return [KMeans(k, random_state=0).fit(self.X) for k in range(K - 2, K + 2)]

    def ten_fits(self) -> object:
        """ten KMeans"""
        return KMeans(K, n_init=10, random_state=0).fit(self.X)

    def learn(self) -> LogisticRegression:
        return LogisticRegression().fit(self.X[:8000], self.labels[:8000])

    def predict(self) -> object:
        """LogisticRegression, read, encode, predict"""
        return self.learn().predict(self.encode(self.read()))

    def distances(self) -> object:
        """distances to the centres"""
        return self.model.transform(self.X).min(axis=1).argsort()

    def neighbours(self) -> object:
        """nearest neighbours"""
        return NearestNeighbors(algorithm="brute").fit(self.X).kneighbors(self.X[:1])

    def copy(self) -> object:
        """a copy of the frame"""
        return self.frame.copy().assign(cluster=self.labels)

    def groupby(self) -> object:
        """groupby"""
        return self.frame.groupby([self.labels, self.column]).size().unstack()

    def describe(self) -> object:
        """describe() by cluster"""
        return pd.DataFrame(self.X[:, :12]).groupby(self.labels).describe()

    def tree(self) -> object:
        """a decision tree"""
        return DecisionTreeClassifier(max_leaf_nodes=32).fit(self.X, self.labels)

    def silhouette(self) -> object:
        """a silhouette of 2,000 rows"""
        return silhouette_score(self.X[:2000], self.labels[:2000])

    def kappa(self) -> object:
        """cohen_kappa_score"""
        return cohen_kappa_score(self.labels, self.labels[::-1])

    def scatter(self) -> object:
        """px.scatter, after t-SNE for texts and pictures"""
        points = self.X
        if self.X.shape[1] >= 50:
            points = TSNE(max_iter=500, random_state=0).fit_transform(self.X[:3000, :50])
        colours = self.labels[: len(points)].astype(str)
        return px.scatter(x=points[:, 0], y=points[:, 1], color=colours)

    def write(self) -> object:
        """LogisticRegression, to_parquet"""
        return self.learn(), self.frame.to_parquet()

    def load(self) -> object:
        """read_parquet, encode"""
        return self.encode(pd.read_parquet(io.BytesIO(self.stored)))


class Scene:
    """The work, and rows that nothing has been said about."""

    def __init__(self, given: Input) -> None:
        self.path, self.column = given.path, given.kind.column
        self.saved = given.path.with_name("saved.linklab")
        self.work = work = linklab.Work(given.path, k=K)
        table = work.table()
        cells = work.workspace.dataset.table.text(self.column)
        self.value = cells.iloc[0]
        table = table[cells != self.value]  # or a condition would contradict the pairs
        by_size = table["cluster"].value_counts().index
        self.rows = [list(table.index[table["cluster"] == each]) for each in by_size[:3]]
        for name, rows in zip("ABC", self.rows, strict=True):
            work.answer_page(dict.fromkeys([rows.pop() for _ in range(3)], name))
        for _ in range(4):
            work.same(self.row(), self.row())
            work.different(self.row(1), self.row(2))
        self.example = work.examples()["row"].iloc[0]
        self.start = work.workspace

    def row(self, cluster: int = 0) -> Any:
        return self.rows[cluster].pop()

    def some(self, n: int, cluster: int = 0) -> list[Any]:
        """They can be used again, since each case has a copy of the work."""
        return self.rows[cluster][:n]

    def with_linked_sets(self) -> linklab.Work:
        work = linklab.Work(self.path, k=K)
        for cluster in 0, 1:
            first, *others = self.some(3, cluster)
            for other in others:
                work.same(first, other)
        work.different(*self.some(1), *self.some(1, 1))
        return work

    def save_anew(self) -> None:
        self.saved.unlink(missing_ok=True)
        self.work.save(self.saved)


class Case(NamedTuple):
    floor: Callable[[Plain], object]
    call: Callable[[Any, Scene], object]
    before: Callable[[Any, Scene], object] = lambda work, scene: None
    """What it returns is the scene's `given`."""


def set_only_groups(work: linklab.Work, scene: Scene) -> None:
    work.only_groups = True


def packed_work(work: linklab.Work, scene: Scene) -> str:
    scene.save_anew()
    taken: list[str] = []
    last_line = linklab.load_workspace(scene.saved).code().partition("work.restore(")[2]
    exec(f"take({last_line}", {"take": taken.append})
    work.undo()
    return taken[0]


def nest(work: linklab.Work, scene: Scene) -> None:
    work.split("A", nested=True)


CASES = {
    "Work": Case(Plain.run, lambda w, s: linklab.Work(s.path)),
    "load_workspace": Case(
        Plain.load, lambda w, s: linklab.load_workspace(s.saved).table(), lambda w, s: s.save_anew()
    ),
    "same": Case(Plain.fit, lambda w, s: w.same(*s.some(1), *s.some(1, 1))),
    "different": Case(Plain.fit, lambda w, s: w.different(*s.some(2))),
    "answer": Case(Plain.fit, lambda w, s: w.answer(*s.some(1), "B")),
    "answer_page": Case(Plain.fit, lambda w, s: w.answer_page(dict.fromkeys(s.some(6), "A"))),
    "forget": Case(Plain.fit, lambda w, s: w.forget(s.example)),
    "confirm": Case(Plain.fit, lambda w, s: w.confirm(s.example)),
    "skip": Case(Plain.fit, lambda w, s: w.skip(*s.some(1))),
    "not_in": Case(Plain.fit, lambda w, s: w.not_in(s.some(2), "A")),
    "put": Case(Plain.fit, lambda w, s: w.put(s.some(3), "D")),
    "add_group": Case(Plain.fit, lambda w, s: w.add_group("D", where=f"{s.column} is {s.value}")),
    "remove_group": Case(Plain.fit, lambda w, s: w.remove_group("C")),
    "only_groups": Case(Plain.fit, set_only_groups),
    "linked_sets": Case(
        Plain.fit, lambda w, s: s.given.linked_sets(), lambda w, s: s.with_linked_sets()
    ),
    "name_sets": Case(
        Plain.fit, lambda w, s: s.given.name_sets(["A", "B"]), lambda w, s: s.with_linked_sets()
    ),
    "rename": Case(Plain.fit, lambda w, s: w.rename("A", "D")),
    "split": Case(Plain.fit, lambda w, s: w.split("A")),
    "inside": Case(Plain.fit, lambda w, s: w.inside("A").table(), nest),
    "unsplit": Case(Plain.fit, lambda w, s: w.unsplit("A"), nest),
    "merge": Case(Plain.fit, lambda w, s: w.merge("A", "B")),
    "lock": Case(Plain.fit, lambda w, s: w.lock("A")),
    "unlock": Case(Plain.fit, lambda w, s: w.unlock("A"), lambda w, s: w.lock("A")),
    "undo": Case(Plain.fit, lambda w, s: (w.undo(), w.table())),
    "redo": Case(Plain.fit, lambda w, s: (w.redo(), w.table()), lambda w, s: (w.undo(), w.table())),
    "configure": Case(Plain.fit, lambda w, s: w.configure(k=K + 1)),
    "restore": Case(Plain.fit, lambda w, s: w.restore(s.given), packed_work),
    "prefer": Case(Plain.refit, lambda w, s: w.prefer("x3", "x4")),
    "rely_less": Case(Plain.refit, lambda w, s: w.rely_less(s.column)),
    "rely_again": Case(
        Plain.refit, lambda w, s: w.rely_again(s.column), lambda w, s: w.rely_less(s.column)
    ),
    "exclude": Case(Plain.refit, lambda w, s: w.exclude(s.some(2))),
    "include": Case(Plain.refit, lambda w, s: w.include(), lambda w, s: w.exclude(s.some(2))),
    "offers": Case(
        Plain.four_fits, lambda w, s: s.given.offers(), lambda w, s: linklab.Work(s.path)
    ),
    "choose": Case(
        Plain.fit,
        lambda w, s: s.given[0].choose(len(s.given[1]) - 1),
        lambda w, s: (new := linklab.Work(s.path), new.offers()),
    ),
    "ask": Case(Plain.distances, lambda w, s: w.ask()),
    "ask_pairs": Case(Plain.distances, lambda w, s: w.ask_pairs()),
    "ask_page": Case(Plain.distances, lambda w, s: w.ask_page()),
    "pairs": Case(Plain.ten_fits, lambda w, s: w.pairs()),
    "check": Case(Plain.ten_fits, lambda w, s: w.check()),
    "examples": Case(Plain.fit, lambda w, s: w.examples()),
    "scores": Case(Plain.fit, lambda w, s: w.scores()),
    "explain": Case(Plain.neighbours, lambda w, s: w.explain(*s.some(1))),
    "table": Case(Plain.distances, lambda w, s: w.table(confidence=True)),
    "keep_as": Case(Plain.copy, lambda w, s: w.keep_as("before")),
    "drop_kept": Case(Plain.copy, lambda w, s: w.drop_kept("a"), lambda w, s: w.keep_as("a")),
    "rows": Case(
        Plain.copy, lambda w, s: w.rows(s.given), lambda w, s: w.workspace.dataset.ids[:3]
    ),
    "selection": Case(Plain.copy, lambda w, s: w.selection),
    "sample_to_code": Case(Plain.copy, lambda w, s: w.sample_to_code()),
    "reliability": Case(Plain.kappa, lambda w, s: w.reliability(w)),
    "profile": Case(Plain.groupby, lambda w, s: w.profile(s.column)),
    "notes": Case(Plain.describe, lambda w, s: w.notes),
    "__repr__": Case(Plain.describe, lambda w, s: repr(w)),
    "codebook": Case(Plain.describe, lambda w, s: w.codebook()),
    "sql": Case(Plain.tree, lambda w, s: w.sql()),
    "sql_agreement": Case(Plain.tree, lambda w, s: w.sql_agreement()),
    "adopt_sql": Case(Plain.tree, lambda w, s: w.adopt_sql()),
    "methods": Case(Plain.silhouette, lambda w, s: w.methods()),
    "code": Case(Plain.run, lambda w, s: w.code()),
    "figure": Case(Plain.scatter, lambda w, s: w.figure()),
    "show": Case(Plain.copy, lambda w, s: w.show()),
    "save": Case(Plain.write, lambda w, s: w.save(s.saved), lambda w, s: s.saved.unlink(True)),
    "apply": Case(Plain.predict, lambda w, s: w.apply(s.path)),
    "carry_over": Case(Plain.run, lambda w, s: w.carry_over(s.path)),
}


def processor_seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def least_of(measure: Callable[[], float]) -> float:
    taken = [measure()]
    while len(taken) < REPEATS and sum(taken) < ENOUGH_SECONDS:
        taken.append(measure())
    return min(taken)


def once(case: Case, scene: Scene, timed: Callable = processor_seconds) -> float:
    scene.work = work = linklab.Work.on(copy.copy(scene.start))
    scene.rows[0].insert(0, scene.row())  # so that no cache has seen this pair
    work.same(*scene.some(8)[-2:])
    scene.given = case.before(work, scene)
    return timed(lambda: case.call(work, scene))


def calls(given: Input, only: list[str]) -> Iterator[Timing]:
    """Texts and pictures may refuse what is `FOR_COLUMNS`."""
    warnings.simplefilter("ignore")
    plain, scene = Plain(given), Scene(given)
    floors: dict[Callable, float] = {}
    for name, case in CASES.items():
        if only and name not in only:
            continue
        try:
            taken = once(case, scene)
        except InputError:
            if name not in FOR_COLUMNS or given.kind.write is customers:
                raise
            continue
        if case.floor not in floors:
            floors[case.floor] = least_of(partial(processor_seconds, partial(case.floor, plain)))
        yield Timing(name, taken, case.floor.__doc__, floors[case.floor])
