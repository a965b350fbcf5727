"""Starting a paper's experiments, and showing what came of them."""

from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from pages.parts.session import jobs
from pages.parts.session.trying import open_data
from pages.parts.session.upload import most_megabytes
from pages.parts.session.uploaded_files import present
from pages.parts.session.visitor import Visitor, built_in
from pages.parts.widgets import figures
from pages.parts.widgets.inputs import choose, kept
from pages.parts.widgets.text import bullet_list, plain, plain_table

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.experiments import display, reproduce
from linklab.experiments.foresight import MEASURES
from linklab.experiments.origin import Origin
from linklab.experiments.summary import Reproduction
from linklab.files.delimited.writing import csv_text
from linklab.files.tables import parse_table
from linklab.runtime.background import Job
from linklab.wording import count

QUICK_TRIALS = {"utility": 20, "preferences": 3, "faces": 20}
QUESTIONS = {
    "utility": "Do correct pairs always help? And can the two measures tell which sets will?",
    "preferences": "Does adding preferences between columns beat learning a distance from pairs alone?",
    "faces": "How far can just two pairs move a clustering of faces?",
}
PROTOCOLS = {"authors": "As published", "ours": "Our defaults"}
PROTOCOL_HINT = (
    "As published, each method makes one start, and often a poor one. With our defaults it keeps the "
    "best of ten. Switch to see how much of the gain and the harm comes from the start."
)


class About(NamedTuple):
    """What a result is of. The form above it may have been changed since."""

    caption: str
    protocol: str
    origin: Origin | None = None
    """None for the built-in data of the paper."""


@st.cache_resource(show_spinner=False)
def _quick_run(name: str, protocol: str) -> Job[Reproduction]:
    """The same for everyone, so it is run once."""
    run = partial(reproduce.reproduce, name, n_trials=QUICK_TRIALS[name], protocol=protocol)
    return Job(run, "short")


def show(visitor: Visitor, name: str) -> None:
    st.markdown(f"**{QUESTIONS[name]}**")
    protocol = _starter(visitor, name)
    visitor.show_problem()
    result, about = jobs.latest_result(visitor, f"{name} {protocol}")
    own = jobs.find(visitor, f"{name} {protocol}")[0]
    if result:
        _result(visitor, result, about)
    elif not (own and own.is_running):
        if result := jobs.result_of(quick := _quick_run(name, protocol), may_cancel=False):
            data = "the built-in faces" if name == "faces" else "the paper's data"
            caption = (
                f"This is a quick run of {QUICK_TRIALS[name]} trials on {data}. "
                f"The paper has {reproduce.FULL_TRIALS[name]:,}: raise Trials and press Run."
            )
            _result(visitor, result, About(caption, protocol))
        elif quick.problem:
            st.button("Try again", on_click=_quick_run.clear, args=(name, protocol))


def _starter(visitor: Visitor, name: str) -> str:
    """Returns the chosen protocol. Each has its own results, so that they can be compared."""
    dataset = visitor.workspace.dataset
    has_cmu = dataset.table.pictures is not None and "sunglasses" in dataset.table.columns

    def start() -> None:
        origin, data = None, dict[str, reproduce.LabelledData]()
        if source == "own":
            analysis = visitor.analyse()
            origin, notes = (
                Origin.of_analysis(analysis),
                ["This is your data, scaled as on Explore."],
            )
            assert dataset.complete_labels is not None
            data[dataset.table.title] = analysis.X, dataset.complete_labels
        else:
            supplied = dict(map(_supplied, present(files))) if name == "preferences" else {}
            if name == "faces" and has_cmu:
                supplied["faces"] = dataset
                origin = Origin.of_split_faces(reproduce.split_faces(dataset))
            data, notes = reproduce.papers_data(name, supplied)
        options: dict[str, Any] = {"n_trials": n_trials, "seed": seed, "protocol": protocol}
        run = partial(reproduce.run, name, data, notes, own_data=source == "own", **options)
        title = f"**{plain(dataset.table.title)}**" if source == "own" else papers
        caption = (
            f"These are the results of your run on {title}: {n_trials:,} trials from seed {seed}."
        )
        about = About(caption, protocol, origin)
        jobs.start_again(visitor, f"{name} {protocol}", run, "long", about)

    full, protocol = reproduce.FULL_TRIALS[name], "authors"
    papers = "the paper's data"
    if name == "faces":
        papers = "the CMU faces" if has_cmu else "the built-in faces"
    sources = {"paper": papers, "own": "the data in the sidebar"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if name != "preferences":
            st.session_state.setdefault(f"protocol {name}", protocol)
            protocol = st.segmented_control(
                "Protocol",
                PROTOCOLS,
                required=True,
                format_func=PROTOCOLS.__getitem__,
                help=PROTOCOL_HINT,
                **kept(f"protocol {name}"),
            )
            visitor.remember(f"protocol {name}")
        source = choose("Run on", sources, width=220, **kept(f"source {name}"))
        most = full * (5 if full < 1000 else 1)
        n_trials = st.number_input(
            "Trials", 2, most, QUICK_TRIALS[name], width=130, **kept(f"trials {name}")
        )
        seed = st.number_input("First seed", 0, 2**30, width=130, **kept(f"seed {name}"))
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
    return protocol


def _supplied(file: Any) -> tuple[str, Dataset]:
    if (name := reproduce.known_as(file.name)) is None:
        raise InputError(
            f"Name “{file.name}” after its data set: {', '.join(reproduce.ELSEWHERE)}."
        )
    return name, Dataset.of(parse_table(file.getvalue(), file.name), Schema())


def _result(visitor: Visitor, result: Reproduction, about: About) -> None:
    n_failed = int((result.trials["error"] != "").sum())
    st.caption(
        f"{about.caption} Of its {count(len(result.trials), 'clustering')} in all, {n_failed:,} failed"
        + (" (see Failed trials)." if n_failed else ".")
    )
    sections = dict(display.sections(result))
    titles = {key: section.title for key, section in sections.items()}
    if result.name != "preferences":
        titles = {"gains": "Gain and loss, set by set (not in the paper)"} | titles
    choices = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = choices.selectbox(
        "Show", titles, format_func=titles.__getitem__, width=470, **kept(f"section {result.name}")
    )
    if chosen == "gains":
        _gains(visitor, result, about, choices)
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
    plain_table(table, title)
    if table.map(lambda cell: "±" in str(cell)).any(axis=None):
        st.caption("Cells give our figure ± half its 95% interval.")


def _gains(visitor: Visitor, result: Reproduction, about: About, choices: Any) -> None:
    rows = display.gains(result.trials)
    names = list(dict.fromkeys(rows["dataset"]))
    if len(names) > 1:
        name = choices.segmented_control(
            "Data set", names, default=names[-2], required=True, **kept(f"data {result.name}")
        )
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
    for column, measure in zip(st.columns(len(MEASURES)), MEASURES, strict=True):
        with column:
            figure = display.gain_against(rows, measure)
            event = figures.show(
                figure, f"Gain against {measure}", 320, on_select="rerun", selection_mode="points"
            )
            st.caption(display.foretelling(rows, measure), text_alignment="center")
            for point in event.selection.points[:1]:
                clicked = point["customdata"]
    figures.show(display.spread_of_gains(rows), "The spread of gain and loss", 200)
    if clicked is not None:
        _open_trial(visitor, result.trials.loc[clicked], about)


def _open_trial(visitor: Visitor, trial: Any, about: About) -> None:
    origin = about.origin
    if origin is None and trial["dataset"] == "faces":
        origin = Origin.of_split_faces(reproduce.split_faces(None))
    origin = origin or Origin.of_built_in(built_in(trial["dataset"]))
    way_back = open_data(visitor, origin.key, origin.subset)
    origin.open_trial(visitor.workspace, trial, about.protocol)
    visitor.toasts.append(f"These are the trial's pairs and settings. {way_back}")
    st.switch_page("pages/explore.py")
