"""Learn: six short lessons. They have their own data, and leave the visitor's work alone."""

import streamlit as st

from pages.parts import shell
from pages.parts.panels import lesson_views
from pages.parts.session import visitor

shell.ensure()
me = visitor.current()

titles = {number: f"{number}\\. {lesson.title}" for number, lesson in lesson_views.LESSONS.items()}
# Not bind="query-params", which would put the whole title in the address.
linked = st.query_params.get("lesson")
st.session_state.setdefault("lesson", linked if linked in titles else "1")
with st.sidebar:
    number = st.radio("Lesson", titles, format_func=titles.__getitem__, key="lesson")
    st.query_params["lesson"] = number
    st.caption(
        "The address of this page leads straight to this lesson. Your own pairs are not touched."
    )
    st.caption(
        "Lessons 2, 3 and 5 follow *Measuring Constraint-Set Utility for Partitional Clustering "
        "Algorithms*, by Davidson, Wagstaff and Basu."
    )

shell.wait_until_warm()
lesson_views.show(me, number)
