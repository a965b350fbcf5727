"""Learn: six short lessons. They have their own data, and leave the visitor's work alone."""

import streamlit as st

from pages.parts import lesson_views, shell, visitor

shell.ensure()
me = visitor.current()

with st.sidebar:
    number = st.radio(
        "Lesson",
        list(lesson_views.LESSONS),
        captions=[lesson.title for lesson in lesson_views.LESSONS.values()],
        key="lesson",
        bind="query-params",
    )
    st.caption(
        "The address of this page leads straight to this lesson. Your own pairs are not touched."
    )

shell.wait_until_warm()
lesson_views.show(me, number)
