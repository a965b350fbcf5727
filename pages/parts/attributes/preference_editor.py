"""Adding, editing and deleting preferences."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.parts import shell
from pages.parts.attributes import weight_views
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import problems
from pages.parts.widgets.inputs import mirror, refusable
from pages.parts.widgets.text import plain

from linklab.guidance.preferences import Preference
from linklab.results.advise import weighting
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.preferring import ClearPreferences, EditPreference, Prefer, Rank
from linklab.workspace.notes import fit_notes

WORDS = {
    "little": "a little more",
    "clearly": "clearly more",
    "much": "much more",
    "same": "about the same",
}
PER_PAGE = 6


def show(visitor: Visitor, analysis: Analysis) -> None:
    if len(analysis.dataset.attributes) < 2:
        st.info("Preferences compare columns, and this data has only one to compare.")
        return
    if analysis.failure:
        problems.failed_fit(analysis.failure, visitor.workspace, visitor.configure)
    left, right = st.columns([6, 4], gap="large")
    with left:
        adding(visitor)
        slack = weighting.slack_of(analysis)
        listing(visitor, analysis, slack)
        if any(slack.values()):
            st.caption(
                "A preference misses when your pairs or other preferences pull against it. "
                "To give preferences more say, raise λ under Fine-tune."
            )
        if analysis.preferences and not analysis.method.takes_preferences:
            st.warning(f"The method “{analysis.method.title}” ignores preferences.")
            st.button(
                "Switch to Automatic",
                on_click=refusable(partial(visitor.configure, method="auto")),
            )
        if weighting.units_differ(analysis) and not analysis.method.knows_groups:
            st.info(
                "These columns differ widely in size. Scale them in the settings, so that weights compare."
            )
    with right:
        weight_views.weights(analysis)
        for note in fit_notes(analysis):
            st.warning(plain(note.text))
    folds = {
        "Before and after": lambda: weight_views.before_and_after(analysis),
        "What helps most": lambda: weight_views.comparison(analysis),
        "Fine-tune (λ, α)": lambda: weight_views.strength(visitor, analysis),
    }
    shell.lazy_folds(folds)


def adding(visitor: Visitor) -> None:
    workspace, state = visitor.workspace, st.session_state
    names = workspace.dataset.attributes.names
    more, less, ranked = (
        f"{part} {workspace.dataset.fingerprint}" for part in ("more", "less", "ranked")
    )

    def add() -> None:
        visitor.do(Prefer([Preference(state[more], state[less], _margin(state.strength))]))

    def rank() -> None:
        visitor.do(Rank(state[ranked]))
        state[ranked] = []

    two, several = st.tabs(["Compare two columns", "Rank several"])
    with two.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("This column", names, key=more, on_change="ignore")
        _strength("matters", list(WORDS), index=1, key="strength", on_change="ignore")
        st.selectbox("than this one", names, index=1, key=less, on_change="ignore")
        st.button("Add", type="primary", on_click=visitor.attempt, args=(add,))
    with several.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "Pick columns, the most important first", names, key=ranked, select_all=False
        )
        st.button("Add the ranking", on_click=visitor.attempt, args=(rank,))
    visitor.show_problem()


def listing(visitor: Visitor, analysis: Analysis, slack: dict[Preference, float]) -> None:
    workspace = visitor.workspace
    preferences = workspace.guidance.preferences
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**Your preferences ({len(preferences)})**", width="stretch")
        shared = "Pairs, preferences, names and settings share one history."
        st.button(
            "Undo", on_click=workspace.undo, disabled=not workspace.history.can_undo, help=shared
        )
        st.button("Redo", on_click=workspace.redo, disabled=not workspace.history.can_redo)
        st.button(
            "Clear",
            on_click=refusable(visitor.do),
            args=(ClearPreferences(),),
            disabled=not preferences,
        )
    if not preferences:
        st.caption("None yet. Choose two columns above and press Add.")
    rows = st.container(gap="xsmall")
    n_pages = -(-len(preferences) // PER_PAGE)
    page = st.pagination(n_pages, key=f"preference page {n_pages}") if n_pages > 1 else 1
    idle = weighting.idle_preferences(analysis)
    with rows:
        for preference in preferences[(page - 1) * PER_PAGE : page * PER_PAGE]:
            why = idle.get(preference)
            if preference not in analysis.preferences:
                state, why = ":gray-badge[not in use]", "One of the two is not clustered on."
            elif not analysis.method.takes_preferences:
                state = ":gray-badge[not in use]"
            else:
                state = _badge(slack.get(preference), is_idle=why is not None)
            _row(visitor, preference, state)
            if why:
                st.caption(plain(why))


def _badge(slack: float | None, *, is_idle: bool) -> str:
    if slack:
        return f":orange-badge[:material/close: misses by {slack:.2g}]"
    if slack is not None:
        return ":green-badge[:material/check: holds]"
    return ":orange-badge[no gain]" if is_idle else ":green-badge[in use]"


def _row(visitor: Visitor, preference: Preference, state: str) -> None:
    more, less, margin = preference
    key = f"preference {preference[:2]}"

    def edit(new: Callable[[], Preference | None]) -> None:
        visitor.attempt(lambda: visitor.do(EditPreference(preference, new())))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        joint = "and" if margin == "same" else "over"
        st.markdown(f"**{plain(more)}** {joint} **{plain(less)}** {state}", width="stretch")
        _strength(
            plain(f"How much more {more} matters than {less}"),
            list(dict.fromkeys([*WORDS, str(margin)])),
            label_visibility="collapsed",
            **mirror(
                key, str(margin), lambda new: edit(lambda: Preference(more, less, _margin(new)))
            ),
        )
        swapped = (lambda: Preference(less, more, margin),)
        st.button("Swap", key=f"swap {key}", type="tertiary", on_click=edit, args=swapped)
        st.button(
            "Delete", key=f"delete {key}", type="tertiary", on_click=edit, args=(lambda: None,)
        )


def _strength(label: str, options: list[str], **arguments: object) -> None:
    st.selectbox(  # type: ignore[call-overload]
        label,
        options,
        format_func=lambda option: WORDS.get(option, f"more, by {option} of the weight"),
        accept_new_options=True,
        help="Or type a number: how far the first weight should be above the second. Weights sum to 1.",
        width=200,
        **arguments,
    )


def _margin(text: str | None) -> float | str:
    try:
        return float(str(text).replace(",", "."))
    except ValueError:
        return str(text)
