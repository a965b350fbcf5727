"""Pictures outside the board: typical ones, the pixels that count, and helpful and harmful sets."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from html import escape
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from pages.parts.session import jobs
from pages.parts.session.trying import open_data
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.inputs import kept, refusable
from pages.parts.widgets.text import plain

from linklab.data.dataset import Dataset
from linklab.data.pictures.features import Pixels, pixel_weights
from linklab.data.table import Table
from linklab.experiments.pictures import MethodOutcomes, ScoredSet, label_columns, try_sets
from linklab.experiments.subsets import of_classes
from linklab.results.describe.profiles import Profile
from linklab.results.describe.thumbnails import are_aligned, data_url, heat_over_mean, mean_picture
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.fitting.methods import METHODS

SET_LOADED = "set loaded"
SETS_SHOWN = 3
USUAL_TRIALS = 100
KIND_WORDS = {"must": "same group", "cannot": "different groups"}


class Search(NamedTuple):
    """What a search for sets was about."""

    started_on: str
    tried: Dataset
    """The pictures of the chosen classes."""
    column: str
    settings: dict[str, Any]
    caption: str

    def is_about(self, dataset: Dataset) -> bool:
        return dataset.key in (self.started_on, self.tried.key)


def members(analysis: Analysis, h: int, profile: Profile) -> None:
    dataset = analysis.dataset
    assert dataset.pictures is not None
    figures = [
        ("Typical", _images(dataset, profile.typical)),
        ("Borderline", _images(dataset, profile.borderline)),
    ]
    if are_aligned(dataset.pictures):
        mean = data_url(mean_picture(dataset.pictures, analysis.labels, h))
        figures.insert(0, ("Mean", f'<img src="{mean}" alt="The mean picture">'))
    _show(figures)


def weights(analysis: Analysis) -> None:
    dataset, stretch = analysis.dataset, analysis.unscaled_stretch
    assert dataset.pictures is not None
    if stretch is None:
        st.info(
            "This method weighs all pixels alike. Choose one that learns a distance, such as MPCKMeans."
        )
    elif (
        weights := pixel_weights(dataset.pictures, dataset.schema.features or "pixels", stretch)
    ) is None:
        st.info(
            "These features are not tied to single pixels. Compare by raw pixels or eigenfaces to see this."
        )
    else:
        heat = data_url(heat_over_mean(dataset.pictures, weights), lossless=True)
        image = f'<img src="{heat}" alt="Pixel weights on the mean picture" style="height:18rem">'
        _show([("The brighter the glow, the more a change there counts.", image)])


def sets(visitor: Visitor, analysis: Analysis) -> None:
    if analysis.dataset.pictures is None:
        st.info(
            "This is about pictures. Choose the faces or the digits in the sidebar, or upload your own."
        )
        return
    dataset, columns = analysis.dataset, label_columns(analysis.dataset)
    if not columns:
        st.info(
            "This needs true labels. Put the pictures of each class in a subfolder, and upload them again."
        )
        return
    st.markdown(
        "Even correct pairs can do harm. Try many small random sets of them, and see the best and the worst."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "“Same group” means the same value in this column. The paper uses two classes."
        column = st.selectbox(
            "Truth", list(columns), width=150, help=hint, **kept(f"sets truth {dataset.key}")
        )
        classes = st.multiselect(
            "Classes",
            columns[column],
            columns[column][:2],
            **kept(f"sets classes {dataset.key} {column}"),
        )
        n_trials = st.number_input("Trials", 2, 1000, USUAL_TRIALS, width=90, **kept("sets trials"))
        n_must = st.number_input("Same pairs", 1, 10, 1, width=90, **kept("sets must"))
        n_cannot = st.number_input("Different pairs", 1, 10, 1, width=100, **kept("sets cannot"))
        run = st.button("Find helpful and harmful sets", type="primary")

    def start() -> None:
        tried = of_classes(dataset, column, classes)
        work = partial(try_sets, analysis.detached(), column, classes, n_trials, n_must, n_cannot)
        caption = (
            f"{n_trials:,} sets of {n_must} same and {n_cannot} different pairs, "
            f"by “{column}”, on the {len(tried):,} pictures of {tried.table.title}."
        )
        settings = asdict(analysis.settings) | {"k": len(classes)}
        search = Search(dataset.key, tried, column, settings, caption)
        jobs.start_again(
            visitor,
            "sets",
            work,
            "short" if n_trials <= USUAL_TRIALS else "long",
            search,
            analysis.job_bytes(),
        )

    if run:
        visitor.attempt(start)
    visitor.show_problem()
    latest = jobs.find(visitor, "sets")[1]
    if latest and latest.is_about(dataset):
        results, search = jobs.latest_result(visitor, "sets")
        if results and search.is_about(dataset):
            _findings(visitor, results, search)


def _findings(visitor: Visitor, results: dict[str, MethodOutcomes], search: Search) -> None:
    st.caption(plain(search.caption))
    table = pd.DataFrame(
        {METHODS[name].estimator: result.summary() for name, result in results.items()}
    ).T
    st.dataframe(table, alt="The range of results for each method")  # a phone scrolls it
    method = st.segmented_control(
        "Show the sets for",
        results,
        default="mpck",
        required=True,
        format_func=lambda name: METHODS[name].estimator,
        **kept("sets method"),
    )
    result = results[method]
    tried = search.tried
    if tried.key != visitor.workspace.dataset.key:
        st.caption("Load opens these pictures as a data set of their own.")

    def load(outcome: ScoredSet) -> None:
        way_back = open_data(visitor, tried.key, tried)
        settings = search.settings | {"method": method}
        visitor.do(TryOut(outcome.pairs, settings, search.column, tried.schema))
        visitor.toasts.append(f"These are the set's pairs and settings. {way_back}")
        st.session_state[SET_LOADED] = True

    if st.session_state.pop(SET_LOADED, False):
        st.switch_page("pages/gallery.py")

    if result.outcomes and all(outcome.rand == result.rand for outcome in result.outcomes):
        st.info(
            "No set changed the result of this method. Try more pairs in each, or other classes."
        )
        return
    n = min(SETS_SHOWN, len(result.outcomes) // 2)
    ends = {"The best sets": result.outcomes[:n], "The worst sets": result.outcomes[::-1][:n]}
    for side, (title, outcomes) in zip(st.columns(2, border=True), ends.items(), strict=True):
        side.markdown(f"**{title}**")
        for index, outcome in enumerate(outcomes):
            with side.container(horizontal=True, vertical_alignment="center"):
                _show((KIND_WORDS[kind], _images(tried, (a, b))) for a, b, kind in outcome.pairs)
                st.markdown(
                    f"Rand **{outcome.rand - result.rand:+.3f}**, ARI {outcome.ari - result.ari:+.2f}  \n"
                    f":small[informativeness {outcome.informativeness:.2f}]  \n"
                    f":small[coherence {outcome.coherence:.2f}]",
                    width="content",
                )
                st.button("Load", key=f"{title} {index}", on_click=refusable(load), args=(outcome,))


def show_new_pictures(table: Table, rows: Iterable[int]) -> None:
    assert table.pictures is not None
    _show(
        [("", "".join(_image(table.pictures[row], table.frame["path"].iloc[row]) for row in rows))]
    )


def _images(dataset: Dataset, rows: Iterable[int]) -> str:
    assert dataset.pictures is not None
    return "".join(_image(dataset.pictures[row], dataset.row_name(row)) for row in rows)


def _image(picture: Pixels, name: str) -> str:
    return f'<img src="{data_url(picture)}" alt="{escape(name)}" title="{escape(name)}">'


def _show(figures: Iterable[tuple[str, str]]) -> None:
    body = "".join(
        f"<figure>{images}<figcaption>{caption}</figcaption></figure>"
        for caption, images in figures
    )
    st.html(f'<div class="ll-pictures">{body}</div>', width="content")
