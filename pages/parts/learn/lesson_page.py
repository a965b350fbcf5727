"""The lessons' words, and the frame around each: its task, its goals and why."""

from typing import NamedTuple

import streamlit as st

from pages.parts.learn import lesson_bodies as bodies
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.inputs import kept

from linklab.teaching.lessons import ARI_MEANS, GOALS

DONE = ":green[:material/check_circle:] Done:"
TO_DO = ":material/radio_button_unchecked: Goal:"


class Lesson(NamedTuple):
    title: str
    task: str
    why: str
    body: bodies.Body


LESSONS = {
    "1": Lesson(
        "Your first pairs",
        "Make one “same group” pair and one “different groups” pair. Then step through the rounds.",
        "Each round, every point joins its nearest centre, and each centre moves to the middle of"
        " its points. A *must-link* makes two points join together, and a *cannot-link* makes "
        "them join different centres. They tug at the centres, so other points can follow.",
        bodies.first_pairs,
    ),
    "2": Lesson(
        "Informative or redundant",
        "Left alone, k-means finds {a, b} and {c, d, e}. Make pairs of which exactly half are news to it.",
        "A pair that the method would have got right anyway is no news to it. *Informativeness*"
        " is the share that it would have got wrong. Joining far points or parting near ones "
        "scores 1, and so does a mistake. After your first click, point at another point to see "
        "whether that pair would be news.",
        bodies.informative,
    ),
    "3": Lesson(
        "Coherence",
        "These links lie side by side. Move them until they no longer clash, and see what that is worth.",
        "A must-link says “this stretch is short”, and a cannot-link says “this stretch is long”. Drop each "
        "line straight onto the other: where a shadow lands, they disagree about the same stretch. With no "
        "shadow either way they are *coherent*. Try both ways out: apart, and at a right angle.",
        bodies.coherent,
    ),
    "4": Lesson(
        "What pairs imply",
        "There are 2 clusters. Find out what a few pairs can lead to.",
        "If a goes with b, and b with c, then a goes with c; and whatever is apart from one is "
        "apart from all three. That is the *closure*. Parting a from c would be a "
        "*contradiction*. Three points that are all apart contradict nothing, but they need three"
        " clusters.",
        bodies.implied,
    ),
    "5": Lesson(
        "Correct, yet harmful",
        "Shapes are the true species, colours the clusters. With at most 10 correct pairs, make "
        "the match worse.",
        f"{ARI_MEANS}\n\n"
        "Where two species share a cluster, part a flower of each. The method moves whichever is cheaper to "
        "move, and that may be the one that was in the right place. Here, with five pairs or fewer, more "
        "sets harm than help. Of sets of 25, most help, but you only ever have one set. "
        "On Explore, the list says of each pair whether it helped or harmed.",
        bodies.harmful,
    ),
    "6": Lesson(
        "Learning the distance",
        "K-means cuts these two bands across. Get it to find them, in two ways.",
        "Join two far ends of one band. They differ in x but hardly in y, so x cannot matter "
        "much, and its weight falls. That changes the distance for every point, not only the two."
        " If you already know which column matters, a *preference* says so directly.",
        bodies.distance,
    ),
    "7": Lesson(
        "Questions worth asking",
        "Each answer costs someone's time. Let the true groups answer two kinds of question, and compare.",
        "Two random points usually lie deep inside their clusters, so the answer is no news. A point on a "
        "border could go either way, and its answer can settle it. *Ask me* on Explore picks such "
        f"questions. They are also the hardest for a person, so expect more mistakes. "
        f"The verdict on Explore says whether your answers still follow a pattern.\n\n{ARI_MEANS}",
        bodies.worth_asking,
    ),
}


def _choose() -> str:
    """In the sidebar. The address follows the choice."""
    titles = {number: f"{number}\\. {lesson.title}" for number, lesson in LESSONS.items()}
    # Not bind="query-params", which would put the whole title in the address.
    linked = st.query_params.get("lesson")
    st.session_state.setdefault("lesson", linked if linked in titles else "1")
    number = str(st.radio("Lesson", titles, format_func=titles.__getitem__, **kept("lesson")))
    st.query_params["lesson"] = number
    return number


def show(visitor: Visitor) -> None:
    with st.sidebar:
        number = _choose()
    lesson, reached = LESSONS[number], visitor.notebook.reached
    # The task has a row of its own, so that on a phone it comes before the plot.
    task, goals = st.columns([13, 7], vertical_alignment="bottom")
    task.subheader(f"{number}. {lesson.title}", anchor=False)
    task.markdown(f"**{lesson.task}**")
    left, right = st.columns([13, 7])
    ending, controls = right.container(), right.container()
    right.markdown(lesson.why)
    for index, is_met in enumerate(lesson.body(visitor, left, controls)):
        if is_met:
            reached.add((number, index))
    goals.markdown(
        "  \n".join(
            f"{DONE if (number, index) in reached else TO_DO} {goal}"
            for index, goal in enumerate(GOALS[number])
        )
    )
    done = visitor.notebook.lessons_done
    if number in done:
        with ending.container(horizontal=True, vertical_alignment="center"):
            st.success("Lesson done.", icon=":material/check_circle:")
            if (following := str(int(number) + 1)) in LESSONS:
                st.button(
                    "Next lesson", on_click=st.session_state.update, kwargs={"lesson": following}
                )
    with st.sidebar:
        st.markdown(f"Lessons done: **{', '.join(done) or 'none yet'}**")
        st.caption(
            "This browser remembers them. The address of this page leads straight to this lesson. "
            "Your own pairs are not touched."
        )
        st.caption(
            "Lessons 2, 3 and 5 follow *Measuring Constraint-Set Utility for Partitional Clustering "
            "Algorithms*, by Davidson, Wagstaff and Basu."
        )
