"""Several experts on one table: taking their work, how far they agree, and their answers combined."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd
import streamlit as st

from pages.parts.results import disputes_view
from pages.parts.results.disputes_view import Settled
from pages.parts.session import uploaded_files
from pages.parts.session.upload import most_megabytes
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads, figures
from pages.parts.widgets.inputs import typed
from pages.parts.widgets.text import bullet_list, plain, plain_table

from linklab.files.guidance_files import groups_text, pairs_text
from linklab.guidance.answers import Example
from linklab.guidance.guidance import Guidance
from linklab.results.coders.codings import Coding
from linklab.results.coders.overlap import overlap
from linklab.results.coders.reliability import reliability
from linklab.teaching import pooling
from linklab.teaching.collecting import PASTED, NamedFile, collect_work
from linklab.teaching.handin import LONGEST_NAME, HandIn
from linklab.teaching.marking import Mark, Marker
from linklab.teaching.pooling import Pool
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.state import State

KEY = "several experts"
ME = "Me"
MOST_NOTES = 1000


@dataclass
class Panel:
    """What she has given and chosen for one table. It outlives a refresh."""

    sources: list[NamedFile] = field(default_factory=list)
    own: Guidance | None = None
    """Her answers as they were when she counted them in, since the combined ones may replace them."""
    names: dict[str, str] = field(default_factory=dict)
    settled: Settled = field(default_factory=dict)


@dataclass
class Fitted:
    about: object
    marker: Marker
    marks: list[Mark]
    notes: list[str]


def show(visitor: Visitor) -> None:
    workspace = visitor.workspace
    # Answers go by position, so what was settled holds only for the same rows.
    rows = workspace.dataset.key, workspace.state.schema.left_out
    panel: Panel = st.session_state.setdefault(KEY, {}).setdefault(rows, Panel())
    visitor.remember(KEY)
    _ask_for_work(visitor, panel)
    if not panel.sources:
        return
    preferences = Guidance(preferences=workspace.guidance.preferences)
    base = State(workspace.state.schema, workspace.settings, preferences)
    fitted = _fitted(visitor, panel, base)
    if fitted.notes:
        st.warning(bullet_list(fitted.notes, MOST_NOTES), title="To look at")
    if not fitted.marks:
        return
    names = _names(panel, fitted.marks)
    people = [mark.guidance for mark in fitted.marks]
    share_names = any(guidance.groups for guidance in people) and st.toggle(
        "A group's name means the same for everyone",
        True,
        help="If not, each person's groups count as the pairs that they imply.",
    )
    pool = pooling.pool(people, len(workspace.dataset), panel.settled, share_names=share_names)
    _agreement(fitted, pool, names, share_names)
    disputes_view.show(workspace.dataset, pool, names, panel.settled)
    _together(visitor, fitted.marker, base, pool)


def _ask_for_work(visitor: Visitor, panel: Panel) -> None:
    def add_links() -> None:
        if (text := st.session_state["experts' links"]).strip():
            panel.sources.append((PASTED, text.encode()))

    def count_mine() -> None:
        panel.own = visitor.workspace.guidance if panel.own is None else None

    def forget() -> None:
        vars(panel).update(vars(Panel()))

    st.markdown(
        f"Combine several people's answers on **{plain(visitor.workspace.dataset.table.title)}**. "
        "They are fitted under your settings."
    )
    files, links = st.columns(2, gap="large")
    key = uploaded_files.uploader_key("experts")
    files.file_uploader(
        "Their saved workspaces",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: panel.sources.extend(uploaded_files.take_batch(key)),
        max_upload_size=most_megabytes(),
    )
    with links.form("experts", border=False, clear_on_submit=True):
        st.text_area("Or their share links, each after a name", key="experts' links", height=68)
        st.form_submit_button("Add the links", on_click=add_links)
    if not panel.sources:
        return
    with files.container(horizontal=True):
        if panel.own is not None:
            st.button("Leave my answers out", on_click=count_mine)
        elif visitor.workspace.guidance.n_answers:
            st.button("Count my answers too", on_click=count_mine)
        st.button("Remove everyone", on_click=forget, type="tertiary")


def _fitted(visitor: Visitor, panel: Panel, base: State) -> Fitted:
    dataset = visitor.workspace.dataset
    about = dataset.key, base, list(panel.sources), panel.own
    fitted: Fitted | None = visitor.bulky.get(KEY)
    if fitted and fitted.about == about:
        return fitted
    with st.spinner("Fitting each person's answers"):
        pile, marker = (
            collect_work(panel.sources, dataset, base),
            Marker(dataset, dataset.label_codes),
        )
        everyone = list(pile.handins)
        if panel.own is not None:
            taken = {each.name for each in everyone}
            own = replace(base, guidance=base.guidance.with_answers(panel.own.answers))
            everyone.insert(0, HandIn(f"{ME} (here)" if ME in taken else ME, own))
        marks, failures = marker.mark_all(everyone)
    fitted = visitor.bulky[KEY] = Fitted(about, marker, marks, pile.notes + failures)
    return fitted


def _names(panel: Panel, marks: Sequence[Mark]) -> list[str]:
    listed_as = [mark.handin.name for mark in marks]
    with st.expander("Name them"):
        for name in listed_as:
            store = partial(panel.names.__setitem__, name)
            field_of = typed(f"expert {name}", panel.names.get(name, ""), store)
            st.text_input(plain(name), max_chars=LONGEST_NAME, width=320, **field_of)
    return [panel.names.get(name) or name for name in listed_as]


def _agreement(fitted: Fitted, pool: Pool, names: list[str], share_names: bool) -> None:
    marks, dataset = fitted.marks, fitted.marker.dataset
    st.subheader("Agreement", anchor=False)
    if len(marks) < 2:
        st.info("This is one person's work. Add another's, to compare them.")
        return
    if warning := overlap(pool.votes).warning:
        st.warning(warning)
    elif len(marks) == 2 and share_names:
        first, second = (Coding.of(mark.guidance, dataset) for mark in marks)
        if (found := reliability(first, second, dataset)).is_enough:
            st.markdown(plain(str(found)))
    table = pd.DataFrame(
        {
            "Who": names,
            "Answers": [mark.guidance.n_answers for mark in marks],
            "Others' answers that agree": [
                overlap(pool.votes, person).in_words(*pool.agreement_of(person))
                for person in range(len(marks))
            ],
            "Mean ARI with others' clusters": pooling.cluster_agreement([m.labels for m in marks]),
            "Informativeness": [mark.informativeness for mark in marks],
            "Coherence": [mark.coherence for mark in marks],
            "Forecast": [mark.forecast for mark in marks],
            "Wrong answers": [None if mark.wrong is None else len(mark.wrong) for mark in marks],
            "ARI with the true labels": [mark.ari for mark in marks],
            "Remark": [mark.remark or None for mark in marks],
        }
    ).dropna(axis=1, how="all")
    plain_table(table.map(_cell), "How far each agrees with the others")
    downloads.figures(table.round(3), dataset.table, "experts", key="experts")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "–" if math.isnan(value) else f"{value:.2f}"
    return str(value)


def _together(visitor: Visitor, marker: Marker, base: State, pool: Pool) -> None:
    st.subheader("Everyone's answers together", anchor=False)
    analysis = pooling.together(marker, base, pool.answers)
    n_out = sum(not (dispute.kept or dispute.forced) for dispute in pool.disputes)
    ari = marker.ari(analysis.labels)
    words, plot = st.columns(2, gap="large")
    with words:
        st.markdown(
            f"{count(len(pool.answers), 'answer')} combined, {n_out:,} left out."
            + ("" if math.isnan(ari) else f" **ARI {ari:.3f}**.")
        )
        if analysis.failure:
            st.warning(f"{plain(analysis.failure.problem)} These are the clusters without answers.")
        elif analysis.settings.method != base.settings.method:
            st.warning(
                "Together the pairs need more clusters than there are, so this is the method "
                f"“{METHODS[analysis.settings.method].title}”."
            )
        _take_away(visitor, analysis)
    with plot:
        figure = figures.clusters(analysis.projection.points, analysis.row_styles)
        figures.show(figure, "The clusters from everyone's answers", 300)


def _take_away(visitor: Visitor, analysis: Analysis) -> None:
    dataset, guidance = analysis.dataset, analysis.guidance
    examples = [answer for answer in guidance.answers if isinstance(answer, Example)]
    with st.container(horizontal=True):
        pairs = partial(pairs_text, guidance.pairs, dataset)
        downloads.offer("Pairs", "combined-pairs.csv", pairs, ready=guidance.pairs)
        groups = partial(groups_text, examples, dataset)
        downloads.offer("Groups", "combined-groups.csv", groups, ready=examples)
        if st.button("Use in place of my answers", help="Undo brings yours back."):
            change = visitor.workspace.changed(guidance=guidance)
            visitor.do(replace(change, is_from_elsewhere=True))
            st.switch_page("pages/explore.py")
