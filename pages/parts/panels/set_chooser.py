"""Ranking candidate sets of pairs, with the visitor's own among them."""

import pandas as pd
import streamlit as st

from pages.parts.panels.uploading import most_megabytes
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures
from pages.parts.widgets.text import plain

from linklab.experiments.selecting import random_like, rank_pair_sets
from linklab.files.guidance import read_pairs
from linklab.pairs.pair import as_pair_list
from linklab.results.palette import COLOURS
from linklab.wording import count
from linklab.workspace.guidance import Guidance

N_RANDOM = 200
MOST_PAIRS = 500
USUAL_SIZE = 25
YOUR_SET = "Your pairs"


def show(visitor: Visitor) -> None:
    analysis = visitor.analyse()
    dataset, own = analysis.dataset, analysis.guidance
    st.markdown(f"**Which set of pairs promises most on {plain(dataset.table.title)}?**")
    sets = {YOUR_SET: own.links} if own.pairs else {}
    files = st.file_uploader(
        "More candidates, as pairs files",
        accept_multiple_files=True,
        max_upload_size=most_megabytes(),
    )
    for file in files:
        pairs, bad_lines = read_pairs(file.getvalue(), dataset)
        if bad_lines:
            st.warning(plain(f"{file.name} is left out. {bad_lines[0].problem}"))
        else:
            sets[file.name] = Guidance().with_answers(pairs).links
    n_named, size = len(sets), min(len(own.pairs), MOST_PAIRS) or USUAL_SIZE
    truth = dataset.complete_labels
    drawn = random_like(analysis.labels if truth is None else truth, own.links, size, N_RANDOM)
    sets |= {f"Random set {i + 1}": links for i, links in enumerate(drawn)}
    with st.spinner("Scoring the sets"):
        ranking = rank_pair_sets(analysis.X, analysis.baseline.labels, list(sets.values()))
    names = [list(sets)[index] for index in ranking.index]
    ranking = ranking.assign(
        name=names, rank=range(1, len(names) + 1), named=ranking.index < n_named
    )

    source = "agree with the present clusters" if truth is None else "are true pairs"
    place = (
        f"Your set ranks **{names.index(YOUR_SET) + 1} of {len(names)}**."
        if own.pairs
        else "You have no pairs yet."
    )
    st.markdown(
        f"{place} The {N_RANDOM} random sets have {count(size, 'pair')} each, and {source}."
    )
    left, right = st.columns(2, gap="large")
    with left:
        figures.show(_scatter(ranking), "Each set's informativeness and coherence", 330)
    with right:
        shown = ranking[ranking["named"] | (ranking["rank"] <= 6)]
        st.dataframe(
            shown[["rank", "name", "informativeness", "coherence"]].round(2),
            hide_index=True,
            alt="The best sets",
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = str(st.selectbox("Set", shown["name"].tolist()))
            if st.button("Open on Explore", help="In place of your pairs. Undo brings those back."):
                visitor.workspace.try_out(as_pair_list(*sets[chosen]))
                st.switch_page("pages/explore.py")
    st.caption("The rank is by both measures alike. Neither can tell a true pair from a mistake.")


def _scatter(ranking: pd.DataFrame) -> figures.Figure:
    traces = []
    for named, marker in (
        (False, {"color": "#999", "size": 6}),
        (True, {"color": COLOURS[0], "size": 15, "symbol": "star"}),
    ):
        rows = ranking[ranking["named"] == named]
        points = {
            "x": rows["informativeness"],
            "y": rows["coherence"].fillna(1),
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
        "layout": figures.axes("Informativeness", "Coherence") | {"showlegend": False},
    }
