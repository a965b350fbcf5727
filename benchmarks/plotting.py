"""The figure for print and the board's changes of view, against plotly.express.scatter.

python benchmarks/plotting.py

The floor draws two columns of all the rows, coloured by cluster. Everything is timed up to its JSON.
The board and the figure draw at most 20,000 rows, so the floor is also given for just as many.
"""

import json
import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import plotly.express as px
from common import median_seconds, print_table, seconds

import linklab
from linklab.board.board import Board
from linklab.data.maps.projection import drawn_rows
from linklab.notebook.line import Line
from linklab.results.describe import parting
from linklab.results.describe.views import picture
from linklab.results.export.figure import figure
from linklab.workspace.settings import View

REPEATS = 7


def table(n_rows: int) -> pd.DataFrame:
    """Five groups that the overview hides under two wide directions."""
    rng = np.random.default_rng(0)
    groups = rng.normal(0, 2, (5, 6))[rng.integers(5, size=n_rows)]
    wide = np.repeat(rng.normal(size=(n_rows, 2)), 5, axis=1)
    frame = pd.DataFrame(np.hstack([groups, 3 * wide]) + rng.normal(size=(n_rows, 16)))
    towns = rng.choice([f"Town {letter}" for letter in "ABCDEFGH"], n_rows)
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(900, size=n_rows), "D")
    return frame.add_prefix("c").assign(town=towns, day=days)


class Browser:
    """It holds the large parts that it was sent, as the real one does."""

    def __init__(self, work: linklab.Work) -> None:
        self.work, self.line, self.numbers = work, Line(Board(), False), count(1)
        self.cached: dict[str, str] = {}

    def send(self, type: str, **details: object) -> None:
        workspace = self.work.workspace
        event = {"type": type, "data": workspace.dataset.key, "number": next(self.numbers)}
        message = {"session": self.line.board.session, "client": "", "cached": self.cached}
        update = self.line.answer(workspace, message | {"events": [event | details]})
        json.dumps(update)
        self.cached = {name: part["tag"] for name, part in update["parts"].items()}

    def show(self, view: View) -> None:
        self.send("view", changes=vars(view))


def timings(work: linklab.Work) -> Iterator[tuple[str, float]]:
    """Before each run, another view takes the place of what the last run left in the cache."""
    browser, overview = Browser(work), View("pca")
    other = View("columns", ("c2", "c3"), measure="placed by")
    views = {
        "overview": overview,
        "two numbers": View("columns", ("c0", "c1")),
        "a category and a date": View("columns", ("town", "day")),
        "by confidence": replace(overview, measure="confidence"),
        "clusters apart": View("parted"),
    }

    def afresh(action: Callable[[], object], before: View = overview) -> float:
        def once() -> float:
            browser.show(other)
            browser.show(before)
            for key in parting.ON_SHOW, parting.BEST:
                work.workspace.cache.recall(key, object(), lambda: None)
            return seconds(action)

        return statistics.median(once() for _ in range(REPEATS))

    for name, view in views.items():
        yield f"figure: {name}", afresh(lambda v=view: figure(work.analysis(), v).to_json())
    for name, view in views.items():
        before = other if view == overview else overview
        yield f"change of view: {name}", afresh(lambda v=view: browser.show(v), before)

    rows = count(0, 2)
    for name in "two numbers", "overview", "clusters apart", "by confidence":
        browser.show(views[name])

        def click() -> None:
            row = next(rows)
            browser.send("add", pairs=[[row, row + 1, "cannot"]])
            browser.send("undo")

        yield f"a pair and its undo: {name}", median_seconds(click, REPEATS)

    analysis = work.analysis()
    flat = picture(analysis, overview, None)

    def judge() -> None:
        analysis.cache.recall(parting.BEST, object(), lambda: None)
        parting.hides_clusters(analysis, flat.points, flat.key)

    yield "judging the offer, when clusters change", median_seconds(judge, REPEATS)


def rows_for(n_rows: int) -> Iterator[tuple[str, ...]]:
    work = linklab.Work(table(n_rows), {"town": "shown", "day": "shown"}, k=5)
    whole = work.table().astype({"cluster": str})
    floor, same_rows = (
        median_seconds(lambda f=frame: px.scatter(f, "c0", "c1", color="cluster").to_json())
        for frame in (whole, whole.iloc[drawn_rows(n_rows)])
    )
    floors = [("px.scatter, all rows", floor), ("px.scatter, the drawn rows", same_rows)]
    for name, taken in [*floors, *timings(work)]:
        yield f"{n_rows:,}", name, f"{1000 * taken:.0f}", f"{taken / floor:.2f}×"


if __name__ == "__main__":
    print_table(
        ["rows", "what", "ms", "ratio"], (row for n in (2000, 200_000) for row in rows_for(n))
    )
