"""Where several experts disagree, with a way to settle each case."""

from functools import partial

import streamlit as st

from pages.parts.results.looking import look_at, paged, rows_in_words
from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import plain

from linklab.data.dataset import Dataset
from linklab.guidance.answers import Answer, Example, Pair
from linklab.results.coders.overlap import overlap
from linklab.teaching.pooling import Dispute, Pool, Question
from linklab.wording import count, listed

BY_VOTE = "By vote"
LEAVE_OUT = "Leave out"

Settled = dict[Question, Answer | None]


def show(dataset: Dataset, pool: Pool, names: list[str], settled: Settled) -> None:
    st.subheader(f"Disagreements ({len(pool.disputes):,})", anchor=False)
    if not pool.disputes:
        shared = count(overlap(pool.votes).n_questions, "question")
        st.markdown(f"No answer contradicts another, with {shared} in common.")
        return
    st.caption("An answer that follows from a person's other answers counts as her vote too.")
    paged(pool.disputes, partial(_dispute, dataset, names, settled), "dispute")


def _dispute(dataset: Dataset, names: list[str], settled: Settled, dispute: Dispute) -> None:
    question, said = dispute.question, {_verdict(answer): answer for answer in dispute.votes}
    if isinstance(first := next(iter(dispute.votes)), Pair):
        said.setdefault(_verdict(first.flipped()), first.flipped())
    votes = "; ".join(
        f"{_verdict(answer)}: {listed(sorted(names[person] for person in people), most=6)}"
        for answer, people in dispute.votes.items()
    )

    def settle(choice: str) -> None:
        if choice == BY_VOTE:
            settled.pop(question, None)
        else:
            settled[question] = said.get(choice)

    chosen = BY_VOTE
    if question in settled:
        chosen = next((words for words in said if said[words] == settled[question]), LEAVE_OUT)
    rows, outcome = rows_in_words(dataset, question), _outcome(dataset, dispute)
    words, look, choice = st.columns([6, 1, 3], vertical_alignment="center")
    words.markdown(f"**{plain(rows[0].upper() + rows[1:])}.** {plain(votes)}.  \n{plain(outcome)}")
    with look:
        look_at(dataset, question)
    choice.selectbox(
        plain(f"Settle {rows}"),
        [BY_VOTE, *said, LEAVE_OUT],
        label_visibility="collapsed",
        **mirror(f"settle experts {question}", chosen, settle),
    )


def _outcome(dataset: Dataset, dispute: Dispute) -> str:
    def in_words(answer: Answer) -> str:
        rows = [answer.row] if isinstance(answer, Example) else [answer.a, answer.b]
        return f"{rows_in_words(dataset, rows)} ({_verdict(answer)})"

    chain = listed(dispute.against, in_words)
    if dispute.kept:
        return f"Kept: {_verdict(dispute.kept)}."
    if dispute.forced:
        opening = "Left out, as you chose" if dispute.is_settled else "A tie"
        follows = f"{_verdict(dispute.forced)} follows from {chain}"
        return f"{opening}, but other answers decide it. {follows}."
    if dispute.against:
        return f"Left out, since it contradicts {chain}."
    return "Left out, as you chose." if dispute.is_settled else "A tie: left out until settled."


def _verdict(answer: Answer) -> str:
    if isinstance(answer, Example):
        return f"In “{answer.group}”"
    return "Same group" if answer.kind == "must" else "Different groups"
