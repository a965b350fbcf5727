"""The line on which the browser asks for the review. A question reruns only this, and fits nothing."""

import streamlit as st

from pages.parts import shell
from pages.parts.session import bridge
from pages.parts.session.visitor import Visitor

from linklab.board import reviews
from linklab.board.reviewer import Reviewer
from linklab.board.updates import Update

KEY = "review"


def reviewer_of(visitor: Visitor) -> Reviewer:
    reviewer: Reviewer = visitor.bulky.get(KEY) or visitor.bulky.setdefault(KEY, Reviewer())
    return reviewer


@st.fragment
def line(visitor: Visitor) -> None:
    question, found = bridge.message_from(KEY), None
    with shell.guarded():
        if question:
            with visitor.lock:
                reviewer = reviewer_of(visitor)
                found = reviews.answer(reviewer, visitor.board, visitor.workspace, question)
        # With the question's time, or Streamlit would not pass on a reply that is like the last.
        reply = {"review": found, "asked": question.get("time"), "tag": question.get("tag")}
        bridge.mount("review_line.js", KEY, Update(reply, {}))
