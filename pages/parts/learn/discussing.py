"""The class on the projector, or several experts side by side. No name shows until it is asked for."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.learn import figures as pictures
from pages.parts.learn import marking
from pages.parts.learn.marking import Marked
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads, figures
from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import plain, plain_table

from linklab.arrays import Floats
from linklab.data.dataset import Dataset
from linklab.data.table import as_text
from linklab.files.guidance_files import groups_text, pairs_text
from linklab.guidance.answers import Answer, Example, Pair
from linklab.measures.agreement import renumber_like
from linklab.results.describe.comparing import visible_columns
from linklab.results.describe.views import picture
from linklab.teaching import pooling
from linklab.teaching.pooling import Dispute, Pool, Question
from linklab.wording import count, listed, plural
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.settings import View

DISPUTES_PER_PAGE = 10
COLUMNS_SHOWN = 40
BY_VOTE = "By vote"
LEAVE_OUT = "Leave out"
LEGEND = "Solid lines say “same group”, dashed ones “different groups”, and rings are examples."

Settled = dict[Question, Answer | None]


def show(visitor: Visitor) -> None:
    marked = marking.current(visitor)
    if not (marked and marked.counted):
        st.info("Give the hand-ins, or several people's work, under Mark first.")
        return
    is_class = marked.assignment is not None
    names = [marked.name_of(mark) for mark in marked.counted]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{count(len(names), 'set')} of answers**")
        if not st.toggle("Show names"):
            names = pooling.aliases(names, "Student" if is_class else "Person")
        share_names = any(mark.guidance.groups for mark in marked.counted) and st.toggle(
            "A group's name means the same for everyone",
            not is_class,
            help="If not, each person's groups count as the pairs that they imply.",
        )
        if marked.notes:
            st.caption(f"Mark lists {count(len(marked.notes), 'thing')} to look at.")
    settled: Settled = marked.choices("settled")
    people, n_rows = [mark.guidance for mark in marked.counted], len(marked.marker.dataset)
    pool = pooling.pool(people, n_rows, settled, share_names=share_names)
    analysis = pooling.together(marked.marker, marked.base, pool.answers)

    _scores(marked, names)
    _best_and_worst(marked, names, analysis)
    _disputes(marked.marker.dataset, pool, names, settled)
    left, right = st.columns(2, gap="large")
    with left:
        _together(visitor, marked, pool, analysis)
    with right:
        _agreement(marked, pool, names)


def _scores(marked: Marked, names: list[str]) -> None:
    st.subheader("Do the scores foretell the gain?", anchor=False)
    marks, has_truth = marked.counted, marked.marker.truth is not None
    gains = [mark.gain if has_truth else mark.forecast for mark in marks]
    if all(map(math.isnan, gains)):
        st.caption("There are no true labels, and the forecast cannot judge the method Automatic.")
        return
    scores = {
        "Informativeness": [mark.informativeness for mark in marks],
        "Coherence": [mark.coherence for mark in marks],
    }
    if has_truth and not all(math.isnan(mark.forecast) for mark in marks):
        scores["Forecast"] = [mark.forecast for mark in marks]
    up = "Gain in ARI" if has_truth else "Forecast gain in ARI"
    for column, (title, values) in zip(st.columns(len(scores)), scores.items(), strict=True):
        with column:
            figure = pictures.score_against_gain(values, gains, names, title, up)
            figures.show(figure, f"{title} against the gain", 240)
            if n_missing := sum(map(math.isnan, values)):
                st.caption(f"It is undefined for {count(n_missing, 'set')}.")


def _best_and_worst(marked: Marked, names: list[str], analysis: Analysis) -> None:
    if not (found := pooling.best_and_worst(marked.counted)):
        return
    st.subheader("The best and the worst set", anchor=False)
    like = analysis.labels
    for column, title, mark in zip(st.columns(2), ["Best", "Worst"], found, strict=True):
        like = renumber_like(mark.labels, like)  # so that a cluster has one colour in both
        score = f"ARI {mark.ari:.3f}"
        if math.isnan(mark.ari):
            score = f"forecast {mark.forecast:+.3f}"
        wrong = "" if mark.wrong is None else f", {len(mark.wrong)} wrong"
        with column:
            st.markdown(
                f"**{title}: {plain(names[marked.counted.index(mark)])}**, {score}, "
                f"{count(mark.guidance.n_answers, 'answer')}{wrong}"
            )
            figure = pictures.with_links(_points(analysis), like, mark.guidance.answers)
            figures.show(figure, f"The clusters of the {title.lower()} set", 320)
    st.caption(LEGEND)


def _points(analysis: Analysis) -> Floats:
    """Two columns are drawn as the students saw them."""
    view = View("columns" if analysis.dataset.X.shape[1] == 2 else "pca")
    return picture(analysis, view, None).points


def _disputes(dataset: Dataset, pool: Pool, names: list[str], settled: Settled) -> None:
    st.subheader(f"Disagreements ({len(pool.disputes):,})", anchor=False)
    if not pool.disputes:
        st.markdown("No answer contradicts another.")
        return
    st.caption("An answer that follows from a person's other answers counts as her vote too.")
    rows = st.container()
    n_pages = math.ceil(len(pool.disputes) / DISPUTES_PER_PAGE)
    page = st.pagination(n_pages, key=f"dispute page {n_pages}") if n_pages > 1 else 1
    with rows:
        for dispute in pool.disputes[(page - 1) * DISPUTES_PER_PAGE : page * DISPUTES_PER_PAGE]:
            _dispute(dataset, dispute, names, settled)


def _dispute(dataset: Dataset, dispute: Dispute, names: list[str], settled: Settled) -> None:
    question, said = dispute.question, {_verdict(answer): answer for answer in dispute.votes}
    if isinstance(first := next(iter(dispute.votes)), Pair):
        said.setdefault(_verdict(first.flipped()), first.flipped())
    votes = "; ".join(
        f"{_verdict(answer)}: {listed(sorted(names[person] for person in people), most=6)}"
        for answer, people in dispute.votes.items()
    )
    chain = listed(dispute.against, lambda each: f"{_rows(dataset, each[:-1])} ({_verdict(each)})")
    if dispute.kept:
        outcome = f"Kept: {_verdict(dispute.kept)}."
    elif dispute.forced:
        opening = "Left out, as you chose" if dispute.is_settled else "A tie"
        outcome = f"{opening}, but other answers decide it. {_verdict(dispute.forced)} follows from {chain}."
    elif dispute.against:
        outcome = f"Left out, since it contradicts {chain}."
    else:
        outcome = (
            "Left out, as you chose." if dispute.is_settled else "A tie: left out until settled."
        )

    def settle(choice: str) -> None:
        if choice == BY_VOTE:
            settled.pop(question, None)
        else:
            settled[question] = said.get(choice)

    chosen = BY_VOTE
    if question in settled:
        chosen = next((words for words in said if said[words] == settled[question]), LEAVE_OUT)
    words, look, choice = st.columns([6, 2, 3], vertical_alignment="center")
    with look.popover("Look"):
        _look_at(dataset, list(question))
    rows = _rows(dataset, question)
    words.markdown(f"**{plain(rows[0].upper() + rows[1:])}.** {plain(votes)}.  \n{plain(outcome)}")
    choice.selectbox(
        plain(f"Settle {rows}"),
        [BY_VOTE, *said, LEAVE_OUT],
        label_visibility="collapsed",
        **mirror(f"settle {question}", chosen, settle),
    )


def _look_at(dataset: Dataset, rows: list[int]) -> None:
    names = [dataset.row_name(row) for row in rows]
    if dataset.pictures is not None:
        captions = [plain(name) for name in names]
        st.image([dataset.pictures[row] for row in rows], captions, width=140)
        return
    # The true labels stay off the projector.
    columns = [name for name in visible_columns(dataset) if name != dataset.column_with("label")]
    cells = dataset.table.frame[columns[:COLUMNS_SHOWN]].iloc[rows].apply(as_text)
    st.dataframe(cells.set_axis(names).T, alt=f"The values of {_rows(dataset, rows)}")


def _rows(dataset: Dataset, rows: Sequence[Any]) -> str:
    return f"{plural('row', len(rows))} {listed(rows, dataset.row_name)}"


def _verdict(answer: Answer) -> str:
    if isinstance(answer, Example):
        return f"In “{answer.group}”"
    return "Same group" if answer.kind == "must" else "Different groups"


def _together(visitor: Visitor, marked: Marked, pool: Pool, analysis: Analysis) -> None:
    st.subheader("Everyone's answers together", anchor=False)
    dataset, guidance, ari = analysis.dataset, analysis.guidance, marked.marker.ari(analysis.labels)
    n_out = sum(not (dispute.kept or dispute.forced) for dispute in pool.disputes)
    st.markdown(
        f"{count(len(pool.answers), 'answer')} combined, {n_out:,} left out."
        + ("" if math.isnan(ari) else f" **ARI {ari:.3f}**.")
    )
    if analysis.failure:
        st.warning(f"{plain(analysis.failure.problem)} These are the clusters without answers.")
    elif analysis.settings.method != marked.base.settings.method:
        st.warning(
            "Together the pairs need more clusters than there are, so this is the method "
            f"“{METHODS[analysis.settings.method].title}”."
        )
    figure = pictures.with_links(_points(analysis), analysis.labels, pool.answers)
    figures.show(figure, "The clusters from everyone's answers", 320)
    examples = [answer for answer in pool.answers if isinstance(answer, Example)]
    with st.container(horizontal=True):
        pairs = partial(pairs_text, guidance.pairs, dataset)
        downloads.offer("Pairs", "combined-pairs.csv", pairs, ready=guidance.pairs)
        if examples:
            groups = partial(groups_text, examples, dataset)
            downloads.offer("Groups", "combined-groups.csv", groups)
        can_take = not marked.assignment and visitor.workspace.dataset.key == dataset.key
        if can_take and st.button("Use in place of my answers", help="Undo brings yours back."):
            visitor.do(
                replace(visitor.workspace.changed(guidance=guidance), is_from_elsewhere=True)
            )
            st.switch_page("pages/explore.py")


def _agreement(marked: Marked, pool: Pool, names: list[str]) -> None:
    if len(names) < 2:
        return
    st.subheader("Agreement", anchor=False)
    likeness = pooling.cluster_agreement([mark.labels for mark in marked.counted])
    lines = []
    for person, name in enumerate(names):
        agreed, compared = pool.agreement_of(person)
        answers = f"{agreed:,} of {compared:,}" if compared else "no question in common"
        lines.append((name, answers, f"{likeness[person]:.2f}"))
    # By name, since the order of the hand-ins would tell who is who.
    lines.sort(key=lambda line: (len(line[0]), line[0]))
    columns = ["Who", "Others' answers that agree", "Mean ARI with others' clusters"]
    plain_table(pd.DataFrame(lines, columns=columns), "How far each agrees with the others")
