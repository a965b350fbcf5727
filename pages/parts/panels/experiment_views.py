"""Starting a paper's experiments, and showing what came of them."""

from functools import partial
from typing import Any

import streamlit as st

from pages.parts.panels.uploading import most_megabytes
from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor, built_in
from pages.parts.widgets import figures
from pages.parts.widgets.text import bullet_list, plain

from linklab.data.builtin import BUILT_IN
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.experiments import display, reproduce
from linklab.experiments.origin import Origin
from linklab.experiments.summary import Reproduction
from linklab.files.spreadsheets import csv_text
from linklab.files.tables import parse_table
from linklab.runtime.background import Job
from linklab.wording import count

QUICK_TRIALS = {"utility": 20, "preferences": 3, "faces": 20}
QUESTIONS = {
    "utility": "Do correct pairs always help? And can the two measures tell which sets will?",
    "preferences": "Does adding preferences between columns beat learning a distance from pairs alone?",
    "faces": "How far can just two pairs move a clustering of faces?",
}


@st.cache_resource(show_spinner=False)
def _quick_run(name: str) -> Job[Reproduction]:
    """The same for everyone, so it is run once."""
    return Job(partial(reproduce.reproduce, name, n_trials=QUICK_TRIALS[name]), "short")


def show(visitor: Visitor, name: str) -> None:
    st.markdown(f"**{QUESTIONS[name]}**")
    _starter(visitor, name)
    visitor.show_problem()
    own, about = jobs.find(visitor, name)
    if own and (result := jobs.result_of(own)):
        origin, title = about
        _result(visitor, result, origin, f"These are the results of your run on {title}.")
    elif not own or own.cancelled:
        if result := jobs.result_of(quick := _quick_run(name), may_cancel=False):
            data = "the built-in faces" if name == "faces" else "the paper's data"
            title = (
                f"This is a quick run of {QUICK_TRIALS[name]} trials on {data}. Press Run for more."
            )
            _result(visitor, result, None, title)
        elif quick.problem:
            st.button("Try again", on_click=_quick_run.clear, args=(name,))


def _starter(visitor: Visitor, name: str) -> None:
    dataset = visitor.workspace.dataset
    has_cmu = dataset.table.pictures is not None and "sunglasses" in dataset.table.columns

    def start() -> None:
        origin, data = None, dict[str, reproduce.Labelled]()
        if source == "own":
            analysis = visitor.analyse()
            origin, notes = (
                Origin.of_analysis(analysis),
                ["This is your data, scaled as on Explore."],
            )
            assert dataset.complete_labels is not None
            data[dataset.table.title] = analysis.X, dataset.complete_labels
        else:
            supplied = dict(map(_supplied, files)) if name == "preferences" else {}
            if name == "faces" and has_cmu:
                origin = Origin.of_cmu_faces(dataset)
                supplied["faces"] = dataset.with_schema(origin.schema)
            data, notes = reproduce.papers_data(name, supplied)
        run = partial(
            reproduce.run, name, data, notes, own_data=source == "own", n_trials=n_trials, seed=seed
        )
        title = f"**{plain(dataset.table.title)}**" if source == "own" else papers
        jobs.start(visitor, name, run, "long", (origin, title))

    full = reproduce.FULL_TRIALS[name]
    papers = "the paper's data"
    if name == "faces":
        papers = "the CMU faces" if has_cmu else "the built-in faces"
    sources = {"paper": papers, "own": "the data in the sidebar"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.selectbox(
            "Run on", sources, format_func=sources.__getitem__, key=f"source {name}", width=240
        )
        n_trials = st.number_input(
            "Trials", 2, full * (5 if full < 1000 else 1), full, key=f"trials {name}", width=130
        )
        seed = st.number_input("First seed", 0, 2**30, key=f"seed {name}", width=130)
        pressed, files = st.button("Run", type="primary"), list[Any]()
        if name == "preferences":
            with st.popover("Add the missing data"):
                label = "Files named pima-diabetes, soybean-small and protein"
                files = st.file_uploader(
                    label,
                    accept_multiple_files=True,
                    key="paper files",
                    max_upload_size=most_megabytes(),
                )
    if pressed:
        visitor.attempt(start)


def _supplied(file: Any) -> tuple[str, Dataset]:
    if (name := reproduce.known_as(file.name)) is None:
        raise InputError(
            f"Name “{file.name}” after its data set: {', '.join(reproduce.ELSEWHERE)}."
        )
    return name, Dataset.of(parse_table(file.getvalue(), file.name), Schema())


def _result(visitor: Visitor, result: Reproduction, origin: Origin | None, title: str) -> None:
    n_failed = int((result.trials["error"] != "").sum())
    st.caption(
        f"{title} Of its {count(len(result.trials), 'clustering')} in all, {n_failed:,} failed"
        + (" (see Failed trials)." if n_failed else ".")
    )
    sections = dict(display.sections(result))
    titles = {key: section.title for key, section in sections.items()}
    if result.name != "preferences":
        titles = {"gains": "Gain and loss, set by set (not in the paper)"} | titles
    choices = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = choices.selectbox(
        "Show", titles, format_func=titles.__getitem__, key=f"section {result.name}", width=430
    )
    if chosen == "gains":
        _gains(visitor, result, origin, choices)
    else:
        _section(sections[chosen])
    st.caption(bullet_list(result.notes))
    downloads = {
        "summary.csv": lambda: csv_text(result.summary),
        "trials.csv": lambda: csv_text(result.trials),
        "report.html": lambda: display.html_report(result),
    }
    with st.container(horizontal=True):
        for file_name, make in downloads.items():
            st.download_button(
                file_name, make, file_name, on_click="ignore", icon=":material/download:"
            )


def _section(section: display.Section) -> None:
    title, table, figure = section
    if figure:
        figures.show(figure, title, 320)
    st.table(
        table.map(lambda cell: plain(str(cell))), border="horizontal", hide_index=True, alt=title
    )
    st.caption("Cells give our figure ± half its 95% interval.")


def _gains(visitor: Visitor, result: Reproduction, origin: Origin | None, choices: Any) -> None:
    rows = display.gains(result.trials)
    names = list(dict.fromkeys(rows["dataset"]))
    if len(names) > 1:
        name = choices.segmented_control("Data set", names, default=names[-2], required=True)
        rows = rows[rows["dataset"] == name]
    clicked: Any = None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"{display.verdict(rows)} Click a point to open that trial on Explore.",
            width="stretch",
        )
        for title, pick in ("worst", rows["gain"].idxmin), ("best", rows["gain"].idxmax):
            if st.button(f"Open the {title}", disabled=rows.empty):
                clicked = pick()
    spread, *scatters = st.columns(3)
    with spread:
        figures.show(display.spread_of_gains(rows), "The spread of gain and loss", 320)
    for column, measure in zip(scatters, ("informativeness", "coherence"), strict=True):
        with column:
            figure = display.gain_against(rows, measure)
            event = figures.show(
                figure, f"Gain against {measure}", 320, on_select="rerun", selection_mode="points"
            )
            for point in event.selection.points[:1]:
                clicked = point["customdata"]
    if clicked is not None:
        _open_trial(visitor, result.trials.loc[clicked], origin)


def _open_trial(visitor: Visitor, trial: Any, origin: Origin | None) -> None:
    name = trial["dataset"]
    origin = origin or Origin.of_built_in(built_in("faces-10" if name == "faces" else name))
    if origin.key not in visitor.workspaces.keys() | BUILT_IN.keys():
        raise InputError("This trial's data is no longer open. Upload it again on the Data page.")
    visitor.open(origin.key)
    origin.open_trial(visitor.workspace, trial)
    visitor.toasts.append("These are the trial's pairs and settings. Undo brings back your own.")
    st.switch_page("pages/explore.py")
