"""The panels of the Columns page."""

from functools import partial

import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.sidebar import setting
from pages.parts.widgets import figures
from pages.parts.widgets.inputs import refusable
from pages.parts.widgets.text import plain

from linklab.data.avoiding import avoidable_columns, is_like_a_batch
from linklab.guidance.guidance import Guidance
from linklab.results.advise import weighting
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.configuring import Configure, relying_again
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.scores import Scores


def weights(analysis: Analysis) -> None:
    """Of the clustering that Explore shows."""
    names, title = analysis.dataset.attributes.names, analysis.method.title
    are_weights, series = weighting.bars(analysis)
    if are_weights:
        st.markdown(f"**Column weights** of the method “{title}”")
        measure = "Weight (they sum to 1)"
    else:
        st.markdown(f"**How far the clusters follow each column**, with the method “{title}”")
        measure = "Share of its variance explained"
    height = max(260, 110 + 19 * min(len(names), figures.MOST_BARS))
    figures.show(
        figures.weight_bars(names, series, measure), "The part that each column plays", height
    )
    if len(names) > figures.MOST_BARS:
        st.caption(f"The top {figures.MOST_BARS} of {len(names):,} columns.")


def before_and_after(analysis: Analysis) -> None:
    unguided = analysis.variant(Purpose.UNGUIDED, Guidance())
    after = analysis.learned_projection if analysis.fit.metric else analysis.projection
    weighted = ", with each column times its weight" if analysis.fit.metric else ""
    plots = {
        "Before: no answers and no preferences": (analysis.projection, unguided),
        f"Now, as on Explore{weighted}": (
            after,
            analysis,
        ),
    }
    for column, (title, (projection, way)) in zip(
        st.columns(2, border=True), plots.items(), strict=True
    ):
        with column:
            st.markdown(f"**{title}**")
            figures.show(figures.clusters(projection.points, way.row_styles), title, 340)
            st.caption(f"A projection that shows {projection.variance_kept:.0%} of the spread.")


def comparison(analysis: Analysis) -> None:
    total = len(analysis.guidance.pairs)
    ways = weighting.four_ways(analysis)
    for column, (title, way) in zip(st.columns(4, border=True), ways.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            figures.show(figures.clusters(analysis.projection.points, way.row_styles), title, 240)
            lines = []
            if accuracy := Scores(way).accuracy:
                lines.append(f"ARI **{accuracy[1].ari:.3f}** · Rand {accuracy[1].rand:.3f}")
            if total:
                kept = total - len(Scores(analysis).broken_by(way.labels))
                lines.append(f"{kept:,} of {count(total, 'pair')} satisfied")
            st.markdown("  \n".join(lines))
    caption = f"All four by the method “{ways['Both'].method.title}”."
    if not analysis.guidance.n_answers:
        caption += " There are no answers yet. Add some on Explore to tell them apart."
    st.caption(caption)


def alternative(visitor: Visitor, analysis: Analysis) -> None:
    dataset, key = analysis.dataset, f"avoided {analysis.dataset.fingerprint}"
    for name, is_traced in analysis.settings.avoided:
        with st.container(horizontal=True, vertical_alignment="center"):
            how = "and its trace in the other columns are" if is_traced else "is"
            st.markdown(f"**{plain(name)}** {how} left out.", width="content")
            again = refusable(partial(visitor.configure, **relying_again(visitor.workspace, name)))
            st.button("Rely on it again", key=f"again {name}", on_click=again)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        avoided = st.multiselect(
            "Keep my method and answers, but rely less on",
            avoidable_columns(dataset),
            key=key,
            max_selections=5,
            select_all=False,
        )
        if not avoided:
            st.caption("Any column will do, also one that is only shown, such as a batch.")
            return
        trace = st.toggle(
            "Take out its trace too",
            any(is_like_a_batch(dataset, name) for name in avoided),
            key=f"trace {avoided}",
            help="Removes from every other column what this one explains of it.",
        )
    found = weighting.alternative(analysis, avoided, trace)

    def keep() -> None:
        # Without asking, since the preview beside the button has said which rows move.
        visitor.workspace.apply(Configure(vars(found.result.settings)))
        st.session_state[key] = []

    now, new, words_column = st.columns([3, 3, 4], border=True)
    for column, title, way in (now, "Now", analysis), (new, "The alternative", found.result):
        with column:
            st.markdown(f"**{title}**")
            figures.show(figures.clusters(analysis.projection.points, way.row_styles), title, 300)
    with words_column:
        lines = {plain(name): shares for name, shares in found.follows.items()}
        lines["The other columns"] = found.others
        st.markdown(
            "**How far the clusters follow each column**\n\n"
            + "".join(
                f"- {name}: {old:.0%} → **{now:.0%}**\n" for name, (old, now) in lines.items()
            )
        )
        st.caption(
            "The share of the column's variance that the clusters explain. "
            f"The two clusterings agree with an ARI of {found.similarity:.2f}."
        )
        for warning in found.warnings:
            st.warning(plain(warning))
        st.button("Keep", on_click=refusable(keep), type="primary")


def strength(visitor: Visitor, analysis: Analysis) -> None:
    if not analysis.method.takes_strength:
        st.markdown("λ and α belong to the second paper's method, “Pairs + preferences”.")
        st.button(
            "Switch to it",
            on_click=refusable(partial(visitor.configure, method="combined")),
        )
        return
    controls, plot = st.columns([2, 5], gap="medium")
    with controls:
        strength_controls(visitor)
        st.caption(f"λ is now {analysis.fit.model.lam_:.4g}.")
    with plot:
        if not analysis.preferences:
            st.caption("Add a preference to see how it gives way as λ falls.")
            return
        figure = figures.slack_against_lam(
            weighting.slack_curve(analysis), analysis.settings.lam_factor
        )
        figures.show(figure, "How far the preferences miss, against λ")


def strength_controls(visitor: Visitor) -> None:
    st.select_slider(
        "Preferences against pairs (λ)",
        weighting.LAM_FACTORS,
        format_func=lambda factor: f"{factor:g}×",
        help="At 0 preferences count for nothing. 1× is the paper's balance.",
        **setting(visitor, "lam_factor"),
    )
    st.select_slider(
        "Enlarge the margins (α)",
        [1.0, 0.5, 0.2, 0.1, 0.05],
        format_func=lambda alpha: f"{alpha:g}",
        help="Margins are divided by α. The paper uses 0.1 for tables with many columns.",
        **setting(visitor, "alpha"),
    )
