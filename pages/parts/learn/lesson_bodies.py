"""What each lesson draws, and its live check."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import streamlit as st

from pages.parts.board import surface
from pages.parts.learn import figures as pictures
from pages.parts.session import bridge
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures

from linklab.board.cluster_cards import DrawnClusters
from linklab.board.drawing import drawing
from linklab.board.updates import Update
from linklab.guidance.answers import Pair
from linklab.guidance.guidance import Guidance
from linklab.guidance.preferences import Preference
from linklab.teaching import demonstrations, lessons
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.scores import Scores
from linklab.workspace.settings import View
from linklab.workspace.workspace import Workspace

MOST_HARMFUL_PAIRS = 10
QUESTIONS_A_PRESS = 5

# A whole class asks for these at once. This cache makes the others wait for the first.
_random_gains = st.cache_resource(
    max_entries=MOST_HARMFUL_PAIRS, show_spinner="Trying 1,000 random sets"
)(lessons.random_gains)
_coherence_trial = st.cache_resource(show_spinner="Trying random sets")(
    demonstrations.coherence_trial
)
_question_trial = st.cache_resource(show_spinner="Preparing questions")(
    demonstrations.question_trial
)

# Draws the lesson in (left column, right column), and says which of its goals are met.
Body = Callable[[Visitor, Any, Any], list[bool]]


def _open(visitor: Visitor, number: str) -> tuple[Workspace, Analysis, dict[str, Any]]:
    key = f"lesson-{number}"
    if key not in visitor.lessons:
        visitor.lessons[key] = lessons.workspace_for(number)
    return visitor.lessons[key], *surface.receive(visitor, visitor.lessons[key])


def _draw(workspace: Workspace, analysis: Analysis, *how: Any) -> None:
    _mount(_drawing(workspace, analysis, *how))


def _drawing(workspace: Workspace, analysis: Analysis, *how: Any) -> Update:
    workspace.mark_shown(analysis)
    return drawing(Scores(analysis), *how)


def _mount(update: Update, **changes: Any) -> None:
    bridge.mount("in_app.js", surface.KEY, Update({**update.state, **changes}, update.parts))


def _try_out(workspace: Workspace, pairs: Sequence[Pair]) -> None:
    workspace.apply(TryOut(pairs))


def first_pairs(visitor: Visitor, left: Any, right: Any) -> list[bool]:
    workspace, analysis, state = _open(visitor, "1")
    steps = lessons.iterations(analysis)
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
    trails = [
        [step.centres[h].tolist() for step in steps[: shown + 1]]
        for h in range(len(steps[0].centres))
    ]
    numbers = np.arange(len(trails))
    colouring = DrawnClusters(steps[shown].labels, [f"Cluster {h + 1}" for h in numbers], numbers)
    moved = lessons.moved_by_pairs(analysis, steps, shown).tolist()
    with left:
        state |= {"trails": trails, "hidesClashes": True}  # lesson 3 teaches them
        update = _drawing(workspace, analysis, state, workspace.view, colouring)
        # The board's own rings are for the finished fit, and not for this round.
        _mount(update, moved=moved)
    if moved:
        n_followed = len(set(moved) - analysis.guidance.answered_rows)
        right.markdown(
            f"Your pairs moved **{count(len(moved), 'point')}**, ringed on the plot. "
            f"Moved without being clicked: **{n_followed}**."
        )
    elif shown == last and analysis.guidance.pairs:
        right.markdown("Your pairs moved no point. Try joining two points of different colours.")
    has_both = all(len(kind) for kind in analysis.guidance.links)
    return [has_both, has_both and shown == last]


def informative(visitor: Visitor, left: Any, right: Any) -> list[bool]:
    workspace, analysis, state = _open(visitor, "2")
    with left:
        _draw(workspace, analysis, state | {"hidesClashes": True}, workspace.view)
    score = Scores(analysis).report.informativeness
    right.metric("Informativeness", f"{score:.2f}" if analysis.guidance.pairs else "–")
    examples = {
        "Try: two near pairs joined": [Pair(0, 1, "must"), Pair(2, 3, "must")],
        "Try: far joined, near parted": [Pair(0, 4, "must"), Pair(2, 3, "cannot")],
    }
    with right.container(horizontal=True):
        for title, pairs in examples.items():
            st.button(title, on_click=_try_out, args=(workspace, pairs))
    return [score == 0.5]


def coherent(visitor: Visitor, left: Any, right: Any) -> list[bool]:
    effect = left.container()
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
        figures.show(pictures.shadows(shadows), "Two links and their shadows on each other", 360)
    if shows_effect := right.toggle("Show what it does to clusters"):
        with effect:
            _effect_of_coherence()
    return [shadows.coherence == 1, shows_effect]


def _effect_of_coherence() -> None:
    trial = _coherence_trial()
    st.markdown(
        "Here the true groups are top and bottom, and the method learns a distance from two "
        f"correct pairs. {lessons.ARI_MEANS}"
    )
    titles = "The links clash", "The links are coherent"
    for column, title, example in zip(st.columns(2), titles, trial.examples, strict=True):
        with column:
            st.markdown(f"**{title}:** ARI {example.ari:.2f}")
            figures.show(
                pictures.with_links(trial.points, example.labels, example.pairs), title, 200
            )
    clashing, coherent = trial.shares_solved
    verdict = (
        "So here coherence is no promise of good clusters, and a clash is no proof of bad ones."
    )
    st.markdown(
        f"**Those two were picked to show the idea.** Of {demonstrations.COHERENCE_SETS} random sets like "
        f"them, top and bottom are found by {coherent:.0%} of the {len(trial.coherent)} coherent ones, "
        f"and by {clashing:.0%} of the {len(trial.clashing)} that clash. {verdict}"
    )


def implied(visitor: Visitor, left: Any, right: Any) -> list[bool]:
    workspace, analysis, state = _open(visitor, "4")
    with left:
        _draw(workspace, analysis, state, workspace.view)
    implied, name = lessons.implied_pairs(analysis), analysis.dataset.row_name
    written = ", ".join(
        f"{name(a)} {'=' if kind == 'must' else '≠'} {name(b)}" for a, b, kind in implied
    )
    right.markdown(f"**Implied:** {written or 'nothing yet'}")
    return [
        bool(implied),
        visitor.board.conflict_in(workspace) is not None,
        visitor.board.unfitting is workspace.state,
    ]


def harmful(visitor: Visitor, left: Any, right: Any) -> list[bool]:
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
            figures.show(pictures.among_random(gains, gain), "Your set among random ones", 170)
            st.caption(lessons.gains_in_words(gains, size, gain))
        else:
            st.button("Find one for me", on_click=lambda: _try_out(workspace, _random_gains(1)[1]))
    return [done]


def distance(visitor: Visitor, left: Any, right: Any) -> list[bool]:
    workspace, analysis, state = _open(visitor, "6")
    prefer = right.toggle("Prefer: y matters much more than x")
    rescaled = right.toggle("Show the learned distance")
    preferences = (Preference("y", "x", "much"),) if prefer else ()
    analysis = analysis.variant(Purpose.SHOWN, Guidance(analysis.guidance.pairs, preferences))
    with left:
        update = _drawing(
            workspace, analysis, state, View("learned") if rescaled else workspace.view
        )
        # Otherwise the plot would stretch a squeezed x back to its full width.
        _mount(update, view=update.state["view"] | {"equal": "always"})
    accuracy = Scores(analysis).accuracy
    assert accuracy is not None
    ari, (x, y) = accuracy[1].ari, analysis.fit.model.weights_
    right.markdown(
        f"Weights: x **{x:.2f}**, y **{y:.2f}**. Match with the bands (ARI): **{ari:.2f}**"
    )
    is_found, has_pairs = ari >= lessons.GOOD_ARI, bool(analysis.guidance.pairs)
    used_pairs = ("6", 0) in visitor.notebook.reached
    if prefer and not used_pairs:
        right.info("Pairs come first. Turn the preference off, and join the two ends of one band.")
    elif prefer and has_pairs:
        right.info("Press Clear below the plot, to see what the preference does alone.")
    return [is_found and not prefer, is_found and prefer and used_pairs and not has_pairs]


def worth_asking(visitor: Visitor, left: Any, right: Any) -> list[bool]:
    workspace, analysis, state = _open(visitor, "7")
    trial = _question_trial()
    asked = st.session_state.setdefault("questions asked", dict.fromkeys(trial.questions, 0))

    def ask(way: str) -> None:
        asked[way] = min(asked[way] + QUESTIONS_A_PRESS, demonstrations.QUESTIONS)
        _try_out(workspace, trial.questions[way][: asked[way]])

    with left:
        _draw(workspace, analysis, state, workspace.view)
    with right:
        with st.container(horizontal=True):
            for way, number in asked.items():
                verb = (
                    "Show the" if number == demonstrations.QUESTIONS else f"Ask {QUESTIONS_A_PRESS}"
                )
                st.button(f"{verb} {way} ones", on_click=ask, args=(way,), key=f"ask {way}")
        if n_pairs := len(analysis.guidance.pairs):
            news = Scores(analysis).n_informative
            st.markdown(
                f"Of the {count(n_pairs, 'answer')} on show, **{news}** told it something new."
            )
        so_far = {way.capitalize(): trial.curves[way][: n + 1] for way, n in asked.items()}
        figures.show(
            pictures.curves(so_far, demonstrations.QUESTIONS), "The ARI after each answer", 210
        )
        are_done = [number == demonstrations.QUESTIONS for number in asked.values()]
        if all(are_done):
            best, ends = trial.curves["doubtful"][-1], trial.random_ends
            st.caption(
                f"The doubtful questions reach an ARI of {best:.2f}, which beats {(ends < best).sum()} "
                f"of {len(ends)} runs of random ones. The run on show is the middle one."
            )
    return are_done
