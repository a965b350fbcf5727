"""The six lessons. Each has a task, a live check and a few sentences on why."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from pages.parts.board import surface
from pages.parts.panels import lesson_figures
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures

from linklab.metric.preferences import Preference
from linklab.pairs.pair import Pair
from linklab.teaching import lessons
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.cache import Purpose
from linklab.workspace.editing import Workspace
from linklab.workspace.guidance import Guidance
from linklab.workspace.scores import Scores
from linklab.workspace.settings import View

GOOD_ARI = 0.95
MOST_HARMFUL_PAIRS = 10

# A whole class asks for these at once. This cache makes the others wait for the first.
_random_gains = st.cache_resource(
    max_entries=MOST_HARMFUL_PAIRS, show_spinner="Trying 1,000 random sets"
)(lessons.random_gains)

# Draws the lesson in (left column, right column), and says which parts of the task are done.
Body = Callable[[Visitor, Any, Any], dict[str, bool]]


class Lesson(NamedTuple):
    title: str
    task: str
    why: str
    body: Body


def _open(visitor: Visitor, number: str) -> tuple[Workspace, Analysis, dict[str, Any]]:
    key = f"lesson-{number}"
    if key not in visitor.lessons:
        visitor.lessons[key] = lessons.workspace_for(number)
    return visitor.lessons[key], *surface.receive(visitor, visitor.lessons[key])


def _draw(workspace: Workspace, analysis: Analysis, *drawing: Any) -> None:
    workspace.mark_shown(analysis)
    surface.show(Scores(analysis), *drawing)


def _first_pairs(visitor: Visitor, left: Any, right: Any) -> dict[str, bool]:
    workspace, analysis, state = _open(visitor, "1")
    steps = (
        lessons.iterations(analysis)
        if not analysis.failure
        else lessons.iterations(analysis.variant(Purpose.UNGUIDED, Guidance()))
    )
    pairs, shown = st.session_state.get("round", ((), 0))
    shown = shown if pairs == analysis.guidance.pairs else 0

    def go(to: int) -> None:
        st.session_state["round"] = analysis.guidance.pairs, to

    last = len(steps) - 1
    with right.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", on_click=go, args=(shown - 1,), disabled=shown == 0)
        st.button(
            "Next round", on_click=go, args=(shown + 1,), disabled=shown == last, type="primary"
        )
        st.markdown(f"Round {shown} of {last}" if shown else "The start")
    if analysis.failure:
        right.warning(analysis.failure.problem)
    trails = [
        [step.centres[h].tolist() for step in steps[: shown + 1]]
        for h in range(len(steps[0].centres))
    ]
    numbers = np.arange(len(trails))
    colouring = surface.Colouring(
        steps[shown].labels, [f"Cluster {h + 1}" for h in numbers], numbers
    )
    with left:
        _draw(workspace, analysis, state | {"trails": trails}, workspace.view, colouring)
    has_both = all(len(kind) for kind in analysis.guidance.links)
    return {
        "A pair of each kind": has_both,
        "Step to the last round with them": has_both and shown == last,
    }


def _informative(visitor: Visitor, left: Any, right: Any) -> dict[str, bool]:
    workspace, analysis, state = _open(visitor, "2")
    with left:
        _draw(workspace, analysis, state, workspace.view)
    score = Scores(analysis).report.informativeness
    right.metric("Informativeness", f"{score:.2f}" if analysis.guidance.pairs else "–")
    examples = {
        "Try: two near pairs joined": [Pair(0, 1, "must"), Pair(2, 3, "must")],
        "Try: far joined, near parted": [Pair(0, 4, "must"), Pair(2, 3, "cannot")],
    }
    with right.container(horizontal=True):
        for title, pairs in examples.items():
            st.button(title, on_click=workspace.try_out, args=(pairs,))
    return {"Informativeness is 0.50": score == 0.5}


def _coherent(visitor: Visitor, left: Any, right: Any) -> dict[str, bool]:
    with right:
        shadows = lessons.shadows(
            st.slider("Slide the must-link", -2.0, 2.0, 0.0, 0.25),
            st.slider("Slide the cannot-link", -2.0, 2.0, 0.0, 0.25),
            st.slider("Turn the cannot-link (degrees)", -90, 90, 0, 15),
        )
    with left:
        with st.container(horizontal=True):
            st.metric("Coherence", f"{shadows.coherence:.0f}")
            st.metric("Overlap", f"{shadows.overlap:.0%}")
        figures.show(
            lesson_figures.shadows(shadows), "Two links and their shadows on each other", 420
        )
    return {"Coherence is 1": shadows.coherence == 1}


def _implied(visitor: Visitor, left: Any, right: Any) -> dict[str, bool]:
    workspace, analysis, state = _open(visitor, "4")
    with left:
        _draw(workspace, analysis, state, workspace.view)
    implied, name = lessons.implied_pairs(analysis), analysis.dataset.row_name
    written = ", ".join(
        f"{name(a)} {'=' if kind == 'must' else '≠'} {name(b)}" for a, b, kind in implied
    )
    right.markdown(f"**Implied:** {written or 'nothing yet'}")
    if analysis.failure:
        right.warning(analysis.failure.problem)
    return {
        "Imply a pair that you did not click": bool(implied),
        "Try a pair that contradicts others": workspace.conflict is not None,
        "Make pairs that need more than 2 clusters": analysis.infeasible is not None,
    }


def _harmful(visitor: Visitor, left: Any, right: Any) -> dict[str, bool]:
    workspace, analysis, state = _open(visitor, "5")
    with left:
        _draw(workspace, analysis, state, workspace.view)
    size, gain, wrong = (
        len(analysis.guidance.pairs),
        lessons.gain(analysis),
        lessons.wrong_pairs(analysis),
    )
    done = 0 < size <= MOST_HARMFUL_PAIRS and not wrong and gain < 0
    with right:
        st.metric("Change in ARI", f"{gain:+.3f}")
        if wrong:
            a, b = map(analysis.dataset.row_name, min(wrong)[:2])
            st.warning(f"Delete or flip the pair {a} and {b}: the shapes say otherwise.")
        elif size > MOST_HARMFUL_PAIRS:
            st.warning("Use fewer pairs.")
        if done:
            gains = _random_gains(size)[0]
            figures.show(
                lesson_figures.among_random(gains, gain), "Your set among random ones", 170
            )
            st.caption(
                f"Of 1,000 random correct sets of {count(size, 'pair')}, {(gains < 0).sum()} do harm, "
                f"and {(gains < gain).sum()} do more than yours."
            )
        else:
            st.button("Find one for me", on_click=lambda: workspace.try_out(_random_gains(1)[1]))
    return {"Correct pairs that lower the ARI": done}


def _distance(visitor: Visitor, left: Any, right: Any) -> dict[str, bool]:
    workspace, analysis, state = _open(visitor, "6")
    prefer = right.toggle("Prefer: y matters much more than x")
    rescaled = right.toggle("Show the learned distance")
    preferences = (Preference("y", "x", "much"),) if prefer else ()
    analysis = analysis.variant(Purpose.SHOWN, Guidance(analysis.guidance.pairs, preferences))
    with left:
        _draw(workspace, analysis, state, View("learned") if rescaled else workspace.view)
    accuracy = Scores(analysis).accuracy
    assert accuracy is not None
    ari, (x, y) = accuracy[1].ari, analysis.fit.model.weights_
    right.markdown(
        f"Weights: x **{x:.2f}**, y **{y:.2f}**. Match with the bands (ARI): **{ari:.2f}**"
    )
    return {
        "Find the bands with pairs alone": ari >= GOOD_ARI and not prefer,
        "Clear the pairs, and find them with the preference": ari >= GOOD_ARI
        and not analysis.guidance.pairs,
    }


LESSONS = {
    "1": Lesson(
        "Your first pairs",
        "Make one “same group” pair and one “different groups” pair. Then step through the rounds.",
        "Each round, every point joins its nearest centre, and each centre moves to the middle of"
        " its points. A *must-link* makes two points join together, and a *cannot-link* makes "
        "them join different centres. They tug at the centres, so other points can follow.",
        _first_pairs,
    ),
    "2": Lesson(
        "Informative or redundant",
        "Left alone, k-means finds {a, b} and {c, d, e}. Make pairs of which exactly half are news to it.",
        "A pair that the method would have got right anyway teaches it nothing. *Informativeness*"
        " is the share that it would have got wrong. Joining far points or parting near ones "
        "scores 1, and so does a mistake.",
        _informative,
    ),
    "3": Lesson(
        "Coherence",
        "These links lie side by side. Move them until they no longer clash.",
        "A must-link says “this stretch is short”, and a cannot-link says “this stretch is long”. Drop each "
        "line straight onto the other: where a shadow lands, they disagree about the same stretch. With no "
        "shadow either way they are *coherent*. Try both ways out: apart, and at a right angle.",
        _coherent,
    ),
    "4": Lesson(
        "What pairs imply",
        "There are 2 clusters. Find out what a few pairs can lead to.",
        "If a goes with b, and b with c, then a goes with c; and whatever is apart from one is "
        "apart from all three. That is the *closure*. Parting a from c would be a "
        "*contradiction*. Three points that are all apart contradict nothing, but they need three"
        " clusters.",
        _implied,
    ),
    "5": Lesson(
        "Correct, yet harmful",
        "Shapes are the true species, colours the clusters. With at most 10 correct pairs, make "
        "the match worse.",
        "Where two species share a cluster, part a flower of each. The method moves whichever is cheaper to "
        "move, and that may be the one that was in the right place. On average pairs help, but you only ever "
        "have one set.",
        _harmful,
    ),
    "6": Lesson(
        "Learning the distance",
        "K-means cuts these two bands across. Get it to find them, in two ways.",
        "Join two far ends of one band. They differ in x but hardly in y, so x cannot matter "
        "much, and its weight falls. That changes the distance for every point, not only the two."
        " If you already know which column matters, a *preference* says so directly.",
        _distance,
    ),
}


def show(visitor: Visitor, number: str) -> None:
    lesson = LESSONS[number]
    left, right = st.columns([13, 7])
    right.subheader(f"{number}. {lesson.title}", anchor=False)
    right.markdown(f"**{lesson.task}**")
    checks, controls = right.container(), right.container()
    right.markdown(lesson.why)
    # What has once been done stays done.
    reached = st.session_state.setdefault("reached", {}).setdefault(number, {})
    for part, done in lesson.body(visitor, left, controls).items():
        reached[part] = reached.get(part) or done
    marks = {
        True: ":green[:material/check_circle:] Done:",
        False: ":material/radio_button_unchecked:",
    }
    if all(reached.values()):
        with checks.container(horizontal=True, vertical_alignment="center"):
            st.success("Lesson done.", icon=":material/check_circle:")
            if (following := str(int(number) + 1)) in LESSONS:
                st.button(
                    "Next lesson", on_click=st.session_state.update, kwargs={"lesson": following}
                )
    else:
        checks.markdown(
            "  \n".join(f"{marks[bool(done)]} {part}" for part, done in reached.items())
        )
