"""Other ways to group the rows, side by side."""

from functools import partial

import numpy as np
import streamlit as st

from pages.parts import shell
from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures
from pages.parts.widgets.text import plain

from linklab.results.advise.offers import (
    Offer,
    described_offers,
    inputs_of,
    moves_in_words,
    stabilities_of,
)
from linklab.results.advise.resampling import UNSTABLE
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.configuring import TakeOffer

TITLE = "Other ways to group these"
IS_OPEN = "offers are open"


def open_dialog() -> None:
    st.session_state[IS_OPEN] = True


def dialog_if_open(visitor: Visitor) -> None:
    # In the session, since the run that brings the result would otherwise close it.
    if st.session_state.get(IS_OPEN):
        _dialog(visitor)


def _close() -> None:
    st.session_state[IS_OPEN] = False


@st.dialog(TITLE, width="large", on_dismiss=_close)
def _dialog(visitor: Visitor) -> None:
    with shell.guarded():
        shell.wait_for_method(visitor.workspace)
        analysis = visitor.analyse()
        inputs = inputs_of(analysis)
        work = partial(described_offers, analysis.detached())
        need = analysis.job_bytes([analysis.settings.method, "auto"])
        found = jobs.computed(visitor, "offers", inputs, work, "Looking", need)
        if found is None:
            return
        if len(found) == 1:
            st.info("LinkLab found no other way that really differs from the present one.")
            return
        cards, plain_offers = st.columns(len(found), border=True), [offer for offer, _ in found]
        test = partial(stabilities_of, analysis.detached(), plain_offers)
        stable = jobs.computed(
            visitor, "offers' stability", inputs, test, "Testing their stability", need
        )
        for index, (offer, parted_by) in enumerate(found):
            with cards[index]:
                _card(analysis, offer, parted_by, stable[index] if stable else None)
                if st.button(
                    "Use this" if index else "In use", key=f"offer {index}", disabled=not index
                ):
                    visitor.workspace.apply(TakeOffer(offer.settings, offer.clusters))
                    _close()
                    st.rerun()
        st.caption(
            "All of them follow your answers. Stability is how much of the clusters comes together again "
            "on four fifths of the rows. Undo takes a choice back."
        )


def _card(analysis: Analysis, offer: Offer, parted_by: str, stability: float | None) -> None:
    labels = offer.clusters.labels
    st.markdown(f"**{plain(offer.title)}**")
    figure = figures.clusters(analysis.projection.points, offer.row_styles)
    figures.show(figure, f"A picture of the offer: {offer.title}", 150)
    sizes = [f"{size:,}" for size in np.sort(np.bincount(labels))[::-1]]
    lines = [f"Rows: {' · '.join(sizes if len(sizes) <= 8 else [*sizes[:6], '…', sizes[-1]])}"]
    if parted_by:
        lines.append(f"Parted by {plain(parted_by)}")
    if stability is not None:
        flag = " :orange-badge[Unstable]" if stability < UNSTABLE else ""
        lines.append(f"Stability {stability:.0%}{flag}")
    st.markdown("  \n".join(lines))
    if offer.settings:
        moved, ways = moves_in_words(analysis, offer)
        st.markdown(moved)
        st.caption("  \n".join(map(plain, ways)))
    st.space("stretch")
