"""Ranking candidate sets of pairs, with the visitor's own among them."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.parts.session import jobs
from pages.parts.session.upload import most_megabytes
from pages.parts.session.uploaded_files import present
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures
from pages.parts.widgets.text import plain

from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.experiments.choosing import MustAndCannot, RankedSets, choose_among
from linklab.files.guidance_files import read_pairs
from linklab.guidance.answers import as_pair_list
from linklab.guidance.guidance import Guidance
from linklab.results.describe.palette import COLOURS, Figure
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.other_work import TryOut

JOB = "choose a set"
YOUR_SET = "Your pairs"
HEADINGS = {
    "rank": "Rank",
    "name": "Set",
    "forecast": "Forecast (ours)",
    "tested": "Foreseen (ours)",
    "informativeness": "Informativeness",
    "coherence": "Coherence",
}
BY_FORECAST = (
    "The rank is by our forecast: the change in ARI that Automatic expects, without any labels, when "
    "your method gets the set. Like the paper's two measures, it cannot tell a true pair from a mistake."
)
BY_MEASURES = (
    "Our forecast cannot judge Automatic itself, so the rank is by the paper's two measures alike. "
    "Neither can tell a true pair from a mistake. *Foreseen* is the share of a set's pairs that "
    "Automatic gets right before it learns from them."
)


def show(visitor: Visitor) -> None:
    analysis = visitor.analyse()
    title, method = plain(analysis.dataset.table.title), analysis.method
    st.markdown(f"**Which set of pairs promises most on {title}, with {method.estimator}?**")
    named = {YOUR_SET: analysis.guidance.links} if analysis.guidance.pairs else {}
    named |= _uploaded(analysis.dataset)

    pairs = {name: as_pair_list(*links) for name, links in named.items()}
    inputs = analysis.dataset.fingerprint, analysis.state, pairs
    job, made_from = jobs.find(visitor, JOB)
    if job is None or made_from != inputs:
        work = partial(choose_among, analysis.detached(), named)
        job = jobs.start(visitor, JOB, work, "short", inputs)
    if choice := jobs.result_of(job, may_cancel=False, doing="Trying the sets"):
        _ranking(visitor, analysis, choice)
    elif job.problem and st.button("Try again"):
        del visitor.jobs[JOB]
        st.rerun()


def _uploaded(dataset: Dataset) -> dict[str, MustAndCannot]:
    files = st.file_uploader(
        "More candidates, as pairs files",
        accept_multiple_files=True,
        max_upload_size=most_megabytes(),
    )
    sets = {}
    for file in present(files):
        try:
            pairs, bad_lines, *_ = read_pairs(file.getvalue(), dataset)
        except InputError as error:
            pairs, bad_lines = [], [error]
        if pairs and not bad_lines:
            sets[file.name] = Guidance().with_answers(pairs).links
        else:
            _left_out(file.name, bad_lines[0].problem if bad_lines else "It holds no pairs.")
    return sets


def _left_out(name: str, problem: str) -> None:
    st.warning(plain(f"“{name}” is left out. {problem}"))


def _ranking(visitor: Visitor, analysis: Analysis, choice: RankedSets) -> None:
    for name, problem in choice.problems.items():
        _left_out(name, problem)
    ranking = choice.ranking
    if ranking.empty:
        st.info("Your method could use none of the sets. Ask for more clusters on Explore.")
        return
    place = "" if analysis.guidance.pairs else "You have no pairs yet."
    for rank in ranking["rank"][ranking["name"] == YOUR_SET]:
        place = f"Your set ranks **{rank} of {len(ranking)}**."
    source = "are true pairs"
    if analysis.dataset.complete_labels is None:
        source = "agree with the present clusters"
    size = count(choice.random_size, "pair")
    st.markdown(f"{place} The {choice.n_random} random sets have {size} each, and {source}.")

    left, right = st.columns([2, 3], gap="large")
    with left:
        figures.show(_scatter(ranking), "Each set's measures", 330)
    with right:
        listed = ranking[ranking["listed"]]
        table = listed[[column for column in HEADINGS if column in listed]].rename(columns=HEADINGS)
        st.dataframe(table.round(3), hide_index=True, placeholder="undefined", alt="The best sets")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = str(st.selectbox("Set", listed["name"].tolist()))
            if st.button("Open on Explore", help="In place of your pairs. Undo brings those back."):
                visitor.do(TryOut(as_pair_list(*choice.links[chosen])))
                st.switch_page("pages/explore.py")
    st.caption(BY_FORECAST if "forecast" in ranking else BY_MEASURES)


def _scatter(ranking: pd.DataFrame) -> Figure:
    up = "forecast" if "forecast" in ranking else "coherence"
    traces = []
    for named, marker in (
        (False, {"color": "#999", "size": 6}),
        (True, {"color": COLOURS[0], "size": 15, "symbol": "star"}),
    ):
        rows = ranking[ranking["named"] == named]
        points = {
            "x": rows["informativeness"],
            "y": rows[up].fillna(0),
            "text": rows["name"].map(figures.literal),
        }
        traces.append(
            {
                **points,
                "mode": "markers+text" if named else "markers",
                "marker": marker,
                "textposition": "top center",
                "cliponaxis": False,
            }
        )
    return {
        "data": traces,
        "layout": figures.axes("Informativeness", HEADINGS[up]) | {"showlegend": False},
    }
