"""The line on which the browser asks for the review, and why a row is where it is. Only this reruns."""

import streamlit as st

from pages.parts import shell
from pages.parts.session import bridge
from pages.parts.session.visitor import Visitor

from linklab.board import reviews, why_card
from linklab.board.reviewer import Reviewer
from linklab.board.updates import Update

KEY = "review"


def reviewer_of(visitor: Visitor) -> Reviewer:
    reviewer: Reviewer = visitor.bulky.get(KEY) or visitor.bulky.setdefault(KEY, Reviewer())
    return reviewer


@st.fragment
def line(visitor: Visitor) -> None:
    question, found, why = bridge.message_from(KEY), None, None
    with shell.guarded():
        with visitor.lock:
            if "row" in question:
                why = why_card.answer(visitor.board, visitor.workspace, question)
            elif question:
                reviewer = reviewer_of(visitor)
                found = reviews.answer(reviewer, visitor.board, visitor.workspace, question)
        # With the question's time, or Streamlit would not pass on a reply that is like the last.
        reply = {"review": found, "asked": question.get("time"), "tag": question.get("tag")}
        bridge.mount("review_line.js", KEY, Update(reply | {"why": why}, {}))
