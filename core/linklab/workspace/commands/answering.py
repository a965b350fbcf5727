"""Giving and taking back answers: pairs, and examples of groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linklab.errors import InputError
from linklab.guidance.answers import Answer, Example, Pair, as_pair_list
from linklab.guidance.groups import NONE_OF_THESE, tidy_name
from linklab.guidance.sampling import sample_pairs
from linklab.runtime.budget import OverBudgetError
from linklab.workspace.commands.conflicts import Conflict, agreeing_guidance, fitting_answers
from linklab.workspace.journal import Call, Calls, Rows
from linklab.workspace.workspace import Change, Command, Workspace

GUESSES_KEPT = 20


@dataclass(frozen=True)
class Say(Command):
    """All of these answers, or none and a ConflictError."""

    answers: Sequence[Answer]
    dropping: Sequence[Answer] = ()
    """Earlier answers that they replace."""
    asked: str | None = None
    """The kind of question that they answer, if LinkLab asked."""
    unsure: Sequence[int] = ()
    """The rows of a page that got no answer."""

    @classmethod
    def instead_of(cls, drop: Answer, conflict: Conflict) -> "Say":
        """The refused answers again, in place of one link of the chain."""
        return cls([each for each in conflict.wanted if each != drop], [*conflict.dropping, drop])

    def change(self, workspace: Workspace) -> Change:
        answers = [
            e if isinstance(e, Pair) else Example(e.row, tidy_name(e.group)) for e in self.answers
        ]
        state = workspace.state
        if answers and not (self.dropping or self.unsure) and _has_said(workspace, answers):
            return Change(state, ("You have said that already.",))
        guidance = agreeing_guidance(workspace, answers, self.dropping)
        guidance = replace(guidance, skipped_rows=(*guidance.skipped_rows, *self.unsure))
        is_single = len(answers) == 1 and not self.dropping and self.asked != "page"
        guessed = _was_guessed(workspace, answers[0], self.asked) if is_single else ()
        if self.asked == "check":
            return workspace.changed(guidance=guidance, spot_checks=state.spot_checks + guessed)
        return workspace.changed(
            guidance=guidance,
            guesses=(state.guesses + guessed)[-GUESSES_KEPT:],
            was_asked=state.was_asked or self.asked is not None,
        )

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        dataset, pairs = before.dataset, [each for each in self.answers if isinstance(each, Pair)]
        examples = [each for each in self.answers if isinstance(each, Example)]
        calls = [*_forgetting(before, self.dropping), *_linking(before, pairs)]
        names = [None if each.group == NONE_OF_THESE else each.group for each in examples]
        rows = [each.row for each in examples]
        if len(examples) == 1:
            calls.append(Call("answer", (*Rows.each(dataset, rows), names[0])))
        elif examples:
            calls.append(Call("answer_page", (Rows.of(dataset, rows, names),)))
        return calls + [Call("skip", (row,)) for row in Rows.each(dataset, self.unsure)]


@dataclass(frozen=True)
class Forget(Command):
    answers: Sequence[Answer]

    def change(self, workspace: Workspace) -> Change:
        return workspace.changed(guidance=workspace.guidance.with_answers(remove=self.answers))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return _forgetting(before, self.answers)


@dataclass(frozen=True)
class Confirm(Command):
    """“This is right.” The answer is not doubted again."""

    answer: Answer

    def change(self, workspace: Workspace) -> Change:
        confirmed = tuple(dict.fromkeys([*workspace.guidance.confirmed, self.answer]))
        return workspace.changed(guidance=replace(workspace.guidance, confirmed=confirmed))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("confirm", Rows.each(before.dataset, self.answer[:-1]))]


@dataclass(frozen=True)
class Skip(Command):
    """“Not sure”, about a row or about a pair."""

    rows: Sequence[int]

    def change(self, workspace: Workspace) -> Change:
        guidance, rows = workspace.guidance, self.rows
        if len(rows) == 1:
            guidance = replace(guidance, skipped_rows=(*guidance.skipped_rows, rows[0]))
        else:
            guidance = replace(guidance, skipped=(*guidance.skipped, (rows[0], rows[1])))
        return workspace.changed(guidance=guidance)

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("skip", Rows.each(before.dataset, self.rows[:2]))]


class StartSpotCheck(Command):
    def change(self, workspace: Workspace) -> Change:
        return workspace.changed(spot_checks=())

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return []


@dataclass(frozen=True)
class AddTruePairs(Command):
    """New random pairs from the true labels. One that would contradict her own is passed over."""

    count: int

    def change(self, workspace: Workspace) -> Change:
        truth, n_pairs = workspace.dataset.label_codes, len(workspace.guidance.pairs)
        if truth is None:
            raise InputError("This data has no true labels to draw pairs from.")
        if not offers_true_pairs(workspace):
            raise InputError("This assignment does not give away true pairs.")
        rng = np.random.default_rng([workspace.settings.seed, n_pairs])
        known = np.flatnonzero(truth >= 0)
        n_drawn = min(2 * self.count + n_pairs, len(known) * (len(known) - 1) // 2)
        must, cannot = sample_pairs(truth[known], n_drawn, random_state=rng)
        drawn = as_pair_list(known[must], known[cannot])
        fresh = fitting_answers(workspace, [drawn[i] for i in rng.permutation(n_drawn)], self.count)
        notes = (
            [f"Only {len(fresh)} new true pairs could be added."] if len(fresh) < self.count else []
        )
        return workspace.changed(*notes, guidance=workspace.guidance.with_answers(fresh))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return _linking(before, after.guidance.pairs[len(before.guidance.pairs) :])


def offers_true_pairs(workspace: Workspace) -> bool:
    is_allowed = workspace.terms is None or workspace.terms.offers_true_pairs
    return is_allowed and workspace.dataset.labels is not None


def _linking(before: Workspace, pairs: Sequence[Pair]) -> list[Call]:
    names = {"must": "same", "cannot": "different"}
    return [Call(names[pair.kind], Rows.each(before.dataset, pair[:2])) for pair in pairs]


def _forgetting(before: Workspace, answers: Sequence[Answer]) -> list[Call]:
    return [Call("forget", Rows.each(before.dataset, each[:-1])) for each in answers]


def _has_said(workspace: Workspace, answers: list[Answer]) -> bool:
    """A row that was only placed can still become an example."""
    guidance = workspace.guidance
    examples = {Example(row, group.name) for group in guidance.groups for row in group.examples}
    return set(answers) <= examples.union(guidance.pairs)


def _was_guessed(workspace: Workspace, answer: Answer, asked: str | None) -> tuple[bool, ...]:
    """Whether the clusters already gave the answer. Nothing, if there was no fair guess."""
    analysis = workspace.analyse()
    try:
        with analysis.room_to_begin():
            labels, names = analysis.labels, analysis.clusters.names
    except OverBudgetError:
        return ()
    if isinstance(answer, Pair):
        return (bool(labels[answer.a] == labels[answer.b]) == (answer.kind == "must"),)
    guess, group = names[labels[answer.row]], workspace.guidance.group(answer.group)
    # Nobody could have guessed the name that an unnamed cluster is now given.
    if not (guess or group or asked == "check"):
        return ()
    return (guess == (group.name if group else answer.group),)
