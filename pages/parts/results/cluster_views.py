"""What each cluster is, with the evidence for it."""

from collections.abc import Callable
from functools import partial
from textwrap import shorten

import streamlit as st

from pages.parts import shell
from pages.parts.gallery import picture_views
from pages.parts.results import by_column_view
from pages.parts.results.result_views import row_list
from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads, figures
from pages.parts.widgets.inputs import typed
from pages.parts.widgets.text import plain, plain_table

from linklab.results.advise.resampling import MOST_ROWS, UNSTABLE, stabilities
from linklab.results.describe.codebook import codebook_table
from linklab.results.describe.comparing import readable_cells
from linklab.results.describe.keywords import suggested_name
from linklab.results.describe.palette import colours_for, glyph_of
from linklab.results.describe.profiles import Profile, Profiles, profiles
from linklab.results.rule.short_rules import ShortRule, short_rules
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.regrouping import Rename

TYPICAL_TEXTS = 3
LONGEST_CONDITION = 200
STABILITY = (
    "How much of it comes together again when the method is run on four fifths of the rows. "
    f"Below {UNSTABLE:.0%}, do not rely on it."
)


def show(visitor: Visitor, analysis: Analysis) -> None:
    found = profiles(analysis)
    with st.container():
        by_column_view.show(visitor, analysis)
    with st.container():  # or a message would shift the fields, and empty the one being typed in
        visitor.show_problem()
    rules, cards = short_rules(analysis, found), st.container()
    # A new name changes no cluster, so it must not start this again.
    inputs = (
        analysis.features_key,
        analysis.settings,
        tuple(analysis.guidance.answers),
        hash(analysis.labels.tobytes()),
    )
    is_untouched = analysis.dataset.is_built_in and not analysis.state.says_anything
    work = partial(stabilities, analysis.detached())
    stable = jobs.computed(
        visitor,
        "stability",
        inputs,
        work,
        "Testing each cluster's stability",
        analysis.job_bytes(most_rows=MOST_ROWS),
        shared=is_untouched,
    )
    for h, profile in enumerate(found.clusters):
        if h % 3 == 0:
            columns = cards.columns(min(3, len(found.clusters)))
        with columns[h % 3].container(border=True, height="stretch"):
            _card(visitor, analysis, h, profile)
            _evidence(profile, rules[h], stable[h] if stable else None)
    folds = {}
    if found.columns:
        _differences(analysis, found)
        folds["Every column in figures"] = partial(_in_figures, found)
    if analysis.dataset.column_with("text"):
        _codebook(analysis)
    if analysis.dataset.pictures is None:
        folds["Typical and borderline rows"] = partial(_examples, analysis, found)
    shell.lazy_folds(folds)


def _card(visitor: Visitor, analysis: Analysis, h: int, profile: Profile) -> None:
    style, given = int(analysis.styles[h]), analysis.clusters.names[h] or ""
    glyph = f':color[{glyph_of(style)}]{{foreground="{colours_for(analysis.styles)[style]}"}}'
    size = f"{count(profile.size, 'row')} ({profile.size / len(analysis.labels):.0%})"
    number = int(analysis.numbers[h])
    rename = partial(_rename, visitor, number)
    st.markdown(f"{glyph} **Cluster {number}**: {size}")
    st.text_input(
        f"Name of cluster {number}",
        label_visibility="collapsed",
        placeholder="Give it a name",
        max_chars=200,
        **typed(f"name {analysis.dataset.key} {number}", given, rename),
    )
    if analysis.dataset.pictures is not None:
        picture_views.members(analysis, h, profile)
    if (group := analysis.guidance.group(given)) and group.where:
        st.caption(plain(f"Its condition: {shorten(group.where, LONGEST_CONDITION)}"))
    if profile.traits:
        st.markdown("\n".join(f"- {plain(trait)}" for trait in profile.traits))
    if column := analysis.dataset.column_with("text"):
        _texts(analysis, column, h, profile, None if given else rename)


def _texts(
    analysis: Analysis, column: str, h: int, profile: Profile, rename: Callable[[str], None] | None
) -> None:
    if profile.keywords:
        st.markdown(f"**Keywords:** {plain(', '.join(profile.keywords))}")
    if rename and (name := suggested_name(profile.keywords)):
        st.button(f"Call it “{plain(name)}”", key=f"call {h}", on_click=rename, args=(name,))
    for text in readable_cells(analysis.dataset, column, profile.typical[:TYPICAL_TEXTS]):
        st.text(f"“{text}”")


def _evidence(profile: Profile, rule: ShortRule | None, stability: float | None) -> None:
    if rule:
        st.markdown(
            f"**In short:** {plain(rule.words)}.  \n:small[That finds {rule.n_found:,} of its "
            f"{count(profile.size, 'row')}, and {count(rule.n_others, 'other')}.]"
        )
    flags = " :orange-badge[Tiny]" if profile.is_tiny else ""
    if stability is not None:
        flags += " :orange-badge[Unstable]" if stability < UNSTABLE else ""
        st.markdown(f":small[Stability {stability:.0%}]{flags}", help=STABILITY)
    elif flags:
        st.markdown(flags)


def _differences(analysis: Analysis, found: Profiles) -> None:
    st.markdown("**How they differ** from the whole table, in standard deviations")
    figure = figures.heat_map(found.departures.T, found.features, analysis.cluster_names)
    figures.show(figure, "How the clusters differ", 110 + 26 * len(found.features))


def _in_figures(found: Profiles) -> None:
    st.caption("The median and the middle half, or the shares. Gaps are left out.")
    plain_table(found.table, "Each column in each cluster")


def _codebook(analysis: Analysis) -> None:
    st.markdown("**Codebook.** Import it on the Data page to give another file these themes.")
    table = codebook_table(analysis)
    downloads.figures(table, analysis.dataset.table, "codebook", key="the codebook")
    plain_table(table.replace("\n", " ❙ ", regex=True), "The codebook")


def _examples(analysis: Analysis, found: Profiles) -> None:
    names = analysis.cluster_names
    h = st.selectbox(
        "Cluster",
        range(len(names)),
        format_func=lambda h: f"{analysis.numbers[h]}: {names[h]}",
        width=320,
    )
    typical, borderline = found.clusters[h].typical, found.clusters[h].borderline
    kinds = ["typical"] * len(typical) + ["borderline"] * len(borderline)
    row_list(analysis, typical + borderline, {"Kind": kinds})


def _rename(visitor: Visitor, number: int, name: str) -> None:
    visitor.attempt(lambda: visitor.do(Rename(number, name)))
