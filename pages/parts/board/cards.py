"""The live scores, and what else is to be said about the fit."""

import streamlit as st

from pages.parts import shell
from pages.parts.widgets import problems
from pages.parts.widgets.text import plain

from linklab.board.score_cards import score_cards
from linklab.results.describe.findings import findings
from linklab.wording import count
from linklab.workspace.edits.configuring import may_configure
from linklab.workspace.edits.preferring import relying_less
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace


def show(workspace: Workspace, scores: Scores) -> None:
    analysis = scores.analysis
    if analysis.refusal:
        problems.refused(analysis.refusal, workspace)
        return
    if analysis.preview:
        shell.warmup_notice()
    if analysis.failure:
        problems.failed_fit(analysis.failure, workspace)
    st.html(score_cards(scores))
    if analysis.accepted:
        st.caption(
            "The clusters stand as you chose or edited them, and answers change only what they disagree "
            "with. Another setting or preference makes new ones round your groups."
        )
    elif analysis.state.edited_labels:
        st.caption("The clusters are as they were saved, until the next answer or setting.")
    elif analysis.settings.k == "auto" and not analysis.preview:
        advice = (
            "" if workspace.terms else " Split or merge them in their menus (⋯), or set a number."
        )
        st.caption(f"LinkLab chose {count(len(analysis.clusters), 'cluster')}.{advice}")
    for note in analysis.notes:
        st.warning(plain(note))
    for sentence, column in findings(analysis, analysis.dataset.row_name):
        st.info(plain(sentence))
        is_free = may_configure(workspace, ["k", "avoided"])
        if column and is_free and st.button(plain(f"Rely less on “{column}”")):
            workspace.change(settings=relying_less(analysis, [column], None))
            st.rerun()
