"""Groups from names, "none of these", and checking a page at a time, each with true answers.

python benchmarks/kinds_of_group.py [names] [none] [pages]
"""

import sys
import time
from functools import cache

import numpy as np
import pandas as pd
from auto_data import embedded
from common import SHARED_DATA, print_table
from guidance import VECTORS

import linklab
from linklab.data.dataset import Dataset

NONE = "None of these"
MOST_QUESTIONS = 400


@cache
def texts(path: str, column: str) -> Dataset:
    return linklab.read_table(pd.read_csv(SHARED_DATA / path)[[column]], text="meaning")


def answer(work: linklab.Work, truth: pd.Series, n: int) -> None:
    for _ in range(n):
        (row,) = work.ask()
        work.answer(row, truth[row])


def right(work: linklab.Work, truth: pd.Series) -> pd.Series:
    return work.table()["cluster name"] == truth


def by_name(name: str) -> dict[str, float]:
    """The share of texts in the right group."""
    path = f"texts/{name}.csv"
    truth = (
        pd.read_csv(SHARED_DATA / path)["class"].str.replace("[_-]", " ", regex=True).str.lower()
    )
    named, unnamed = (linklab.Work(texts(path, "text")) for _ in range(2))
    seconds = []
    for group in sorted(set(truth)):
        start = time.perf_counter()
        named.add_group(group)
        seconds.append(time.perf_counter() - start)
    figures = {"open list": right(named, truth).mean()}
    named.only_groups = True
    figures["complete list"] = right(named, truth).mean()
    start = time.perf_counter()
    answer(named, truth, 20)
    figures["a name / an answer"] = float(np.median(seconds)) / ((time.perf_counter() - start) / 20)
    answer(unnamed, truth, 20)
    figures |= {"+ 20 answers": right(named, truth).mean()}
    figures |= {"20 answers alone": right(unnamed, truth).mean()}
    answer(named, truth, 30)
    return figures | {"+ 50 answers": right(named, truth).mean()}


def none_of_these(seed: int) -> dict[str, float]:
    """Sixty answers to Ask me on the tickets, against calling the off-topic texts a group."""
    truth = pd.read_csv(SHARED_DATA / "real/tickets-truth.csv")["domain"].replace("other", NONE)
    work, plain = (linklab.Work(texts("real/tickets.csv", "message"), seed=seed) for _ in range(2))
    answer(work, truth, 60)
    answer(plain, truth.replace(NONE, "Other"), 60)
    is_off, found = truth == NONE, work.table()["cluster"] == 0
    return {
        "F1": 2 * (is_off & found).sum() / (is_off.sum() + found.sum()),
        "rest": right(work, truth)[~is_off].mean(),
        "rest, with a group Other": right(plain, truth)[~is_off].mean(),
    }


def pages(name: str) -> dict[str, float]:
    """Steps until 95% of the rows are right, after two questions for each class."""
    X, classes = embedded(name)
    frame, truth = pd.DataFrame(X).add_prefix("v"), pd.Series(classes).astype(str).radd("class ")
    figures = {}
    for kind in "questions", "pages":
        work = linklab.Work(frame, dict.fromkeys(frame, "embedding"))
        answer(work, truth, 2 * truth.nunique())
        steps = moved = 0
        while right(work, truth).mean() < 0.95 and steps < MOST_QUESTIONS:
            steps += 1
            if kind == "questions":
                answer(work, truth, 1)
            else:
                page = work.ask_page()
                moved += sum(group != truth[row] for row, group in page.items())
                work.answer_page({row: truth[row] for row in page})
        figures[kind] = steps if steps < MOST_QUESTIONS else np.nan
    return figures | {"rows moved on the pages": moved}


def main(wanted: list[str]) -> None:
    sets = sorted(path.stem for path in SHARED_DATA.glob("texts/*.csv"))
    plan = {"names": (by_name, sets), "none": (none_of_these, range(3)), "pages": (pages, VECTORS)}
    for title, (measure, cases) in plan.items():
        if title in wanted or not wanted:
            table = pd.DataFrame({case: measure(case) for case in cases}).T
            table.loc["mean"] = table.mean()
            print_table([title, *table], table.round(3).itertuples())


if __name__ == "__main__":
    main(sys.argv[1:])
