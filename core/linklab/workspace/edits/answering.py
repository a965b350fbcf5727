"""Giving and taking back answers: pairs, and examples of groups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linklab.errors import InputError
from linklab.guidance.answers import Answer, Example, Pair, as_pair_list
from linklab.guidance.contradictions import compatible
from linklab.guidance.groups import tidy_name
from linklab.guidance.guidance import Guidance
from linklab.guidance.sampling import sample_pairs
from linklab.workspace.edits.conflicts import Conflict, agreeing_guidance
from linklab.workspace.workspace import Workspace

GUESSES_KEPT = 20


def add_answers(
    workspace: Workspace, answers: Sequence[Answer], dropping: Sequence[Answer] = (), **parts: Any
) -> None:
    """All of them as one step, or none and a ConflictError. Other `parts` of the state change with it."""
    guidance = agreeing_guidance(workspace.guidance, workspace.dataset, answers, dropping)
    workspace.change(guidance=guidance, **parts)


def give_answer(workspace: Workspace, answer: Answer, *, asked: str | None = None) -> None:
    """Add one, noting whether the clusters already gave it. `asked` is the kind of question, if any."""
    if isinstance(answer, Example):
        answer = _spelled_as_known(answer, workspace.guidance)
    analysis, state = workspace.analyse().affordable(), workspace.state
    if analysis.refusal:  # there is no guess to note, but the answer must not be lost
        add_answers(workspace, [answer])
        return
    labels, names = analysis.labels, analysis.clusters.names
    if isinstance(answer, Pair):
        are_together = bool(labels[answer.a] == labels[answer.b])
        was_guessed, is_fair = are_together == (answer.kind == "must"), True
    else:
        guess = names[labels[answer.row]]
        was_guessed = guess == answer.group
        # Nobody could have guessed the name that an unnamed cluster is now given.
        is_fair = bool(guess or state.guidance.group(answer.group))
    if asked == "check":
        add_answers(workspace, [answer], spot_checks=(*state.spot_checks, was_guessed))
        return
    guesses = (*state.guesses, was_guessed)[-GUESSES_KEPT:] if is_fair else state.guesses
    add_answers(workspace, [answer], guesses=guesses, was_asked=state.was_asked or bool(asked))


def answer_page(
    workspace: Workspace, answers: Sequence[Answer], unsure: Sequence[int] = ()
) -> None:
    guidance = agreeing_guidance(workspace.guidance, workspace.dataset, answers)
    skipped = (*guidance.skipped_rows, *unsure)
    workspace.change(guidance=replace(guidance, skipped_rows=skipped), was_asked=True)


def resolve_conflict(workspace: Workspace, conflict: Conflict, drop: Answer) -> None:
    """Try the refused answers again in place of one link of the chain."""
    wanted = [answer for answer in conflict.wanted if answer != drop]
    add_answers(workspace, wanted, [*conflict.dropping, drop])


def flip_pair(workspace: Workspace, pair: Pair) -> None:
    if pair in workspace.guidance.pairs:
        add_answers(workspace, [pair.flipped()], dropping=[pair])


def remove_answers(workspace: Workspace, answers: Sequence[Answer]) -> None:
    workspace.change(guidance=workspace.guidance.with_answers(remove=answers))


def confirm_answer(workspace: Workspace, answer: Answer) -> None:
    guidance = workspace.guidance
    workspace.change(guidance=replace(guidance, confirmed=(*guidance.confirmed, answer)))


def skip_question(workspace: Workspace, *rows: int) -> None:
    """Say "not sure" about a row, or about a pair."""
    guidance = workspace.guidance
    if len(rows) == 1:
        guidance = replace(guidance, skipped_rows=(*guidance.skipped_rows, rows[0]))
    else:
        guidance = replace(guidance, skipped=(*guidance.skipped, (rows[0], rows[1])))
    workspace.change(guidance=guidance)


def start_spot_check(workspace: Workspace) -> None:
    workspace.change(spot_checks=())


def offers_true_pairs(workspace: Workspace) -> bool:
    is_allowed = workspace.terms is None or workspace.terms.offers_true_pairs
    return is_allowed and workspace.dataset.labels is not None


def add_true_pairs(workspace: Workspace, count: int) -> int:
    """Add up to `count` new random pairs from the true labels; return how many were added.

    One that would contradict the person's own pairs is passed over.
    """
    truth, guidance = workspace.dataset.label_codes, workspace.guidance
    if truth is None:
        raise InputError("This data has no true labels to draw pairs from.")
    if not offers_true_pairs(workspace):
        raise InputError("This assignment does not give away true pairs.")
    rng = np.random.default_rng([workspace.settings.seed, len(guidance.pairs)])
    known = np.flatnonzero(truth >= 0)
    n_drawn = min(2 * count + len(guidance.pairs), len(known) * (len(known) - 1) // 2)
    must, cannot = sample_pairs(truth[known], n_drawn, random_state=rng)
    drawn = as_pair_list(known[must], known[cannot])
    fresh = compatible(guidance, [drawn[i] for i in rng.permutation(n_drawn)], count)
    add_answers(workspace, fresh)
    return len(fresh)


def _spelled_as_known(example: Example, guidance: Guidance) -> Example:
    name = tidy_name(example.group)
    group = guidance.group(name)
    return Example(example.row, group.name if group else name)
