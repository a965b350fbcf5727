"""Explore: click pairs, and see the clustering and the scores change."""

import streamlit as st

from pages.parts import board, cards, controls, keeping, shell, visitor

shell.ensure()
me = visitor.current()

with st.sidebar:
    controls.data_picker(me)
    controls.clustering_settings(me)
    view = controls.view_settings(me)


@st.fragment
def live() -> None:
    with shell.guarded():
        keeping.receive_in_fragment(me)
        analysis, state = board.receive(me)
        plot, scores = st.columns([7, 3])
        with plot:
            board.show(analysis, state, view)
        with scores:
            keeping.reminder(me)
            cards.show(analysis)
    keeping.store(me)


live()
