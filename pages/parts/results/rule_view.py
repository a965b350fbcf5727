"""One rule for all rows: as a picture, in words and in SQL."""

import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads
from pages.parts.widgets.inputs import kept
from pages.parts.widgets.text import bullet_list, file_stem, plain

from linklab.errors import InputError
from linklab.results.rule.adopting import TakeRule, answers_against
from linklab.results.rule.dialects import DIALECTS, database_for
from linklab.results.rule.finding import TreeRule, tree_rule, tree_rules
from linklab.results.rule.showing import agreement_in_words, rule_picture, segments, standing
from linklab.results.rule.sql import has_names_to_fold, rule_sql
from linklab.wording import count
from linklab.workspace.analysis import Analysis


def show(visitor: Visitor, analysis: Analysis) -> None:
    st.markdown("One rule that gives **every** row a cluster, for a database or a colleague.")
    visitor.show_problem()
    try:
        rule = _of_chosen_length(analysis)
    except InputError as error:
        st.info(plain(error.problem))
        return
    st.markdown(plain(standing(analysis, rule)))
    left, right = st.columns(2, gap="large")
    with left:
        st.html(rule_picture(analysis, rule))
        if rule.n_leaves > 1 and not visitor.workspace.terms:
            _adopting(visitor, analysis, rule)
    with right:
        _in_sql(analysis, rule)
        for segment in segments(analysis, rule):
            ways = [f"{words} ({count(n_rows, 'row')})" for words, n_rows in segment.ways]
            st.markdown(f"**{plain(segment.name)}**\n{bullet_list(ways)}")


def _in_sql(analysis: Analysis, rule: TreeRule) -> None:
    """None is chosen for her: SQL for another database may run without an error, and be wrong."""
    top = st.container(horizontal=True, vertical_alignment="bottom")
    dialect = top.selectbox(
        "Database",
        sorted(DIALECTS, key=lambda name: DIALECTS[name].title.lower()),
        None,
        lambda name: DIALECTS[name].title,
        placeholder="Choose yours to get the SQL",
        **kept("sql"),
    )
    if dialect is None:
        return
    unquoted = has_names_to_fold(rule, DIALECTS[dialect]) and st.checkbox(
        "My table was created without quotes round its column names",
        help="The database has then changed their case. Tick this if it cannot find a column.",
        **kept("unquoted names"),
    )
    sql, notes = rule_sql(analysis, rule, database_for(dialect, unquoted_names=unquoted))
    with top:
        downloads.offer("SQL", f"{file_stem(analysis.dataset.name)}-rule.sql", lambda: f"{sql}\n")
    for note in notes:
        st.warning(plain(note))
    st.code(sql, language="sql", wrap_lines=True, height=300 if sql.count("\n") > 12 else "content")
    st.caption("It expects numbers and dates in columns of those types.")


def _of_chosen_length(analysis: Analysis) -> TreeRule:
    usual, rules = tree_rule(analysis), {rule.n_leaves: rule for rule in tree_rules(analysis)}
    if len(rules) < 2:
        return usual
    titles = {n: f"{n} ({agreement_in_words(rule)})" for n, rule in rules.items()}
    leaves = st.select_slider(
        "Leaves, and agreement: a longer rule follows the clusters more closely",
        list(rules),
        usual.n_leaves,
        titles.__getitem__,
        **kept(f"leaves {list(titles.values())}"),
    )
    return rules[leaves]


def _adopting(visitor: Visitor, analysis: Analysis, rule: TreeRule) -> None:
    def adopt() -> None:
        visitor.attempt(lambda: visitor.do(TakeRule(rule)))

    st.button("Make these segments my clusters", on_click=adopt)
    moved = count(int((rule.labels != analysis.labels).sum()), "row")
    against = answers_against(analysis, rule)
    lost = f" It takes back {len(against):,} of your answers." if against else ""
    st.caption(
        f"That moves {moved}, and the two then agree exactly.{lost} Undo on Explore reverses it."
    )
