"""Making a rule's segments the clusters: each becomes a group that is a condition."""

from dataclasses import replace
from itertools import count

import numpy as np

from linklab.data.conditions.parsing import parsed
from linklab.data.conditions.writing import written
from linklab.errors import InputError
from linklab.guidance.answers import Answer, Example
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.results.rule.finding import TreeRule
from linklab.results.rule.tree import condition_for
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.terms import ONLY_ANSWERS
from linklab.workspace.workspace import Workspace


def answers_against(analysis: Analysis, rule: TreeRule) -> list[Answer]:
    """Those that taking the rule would take back."""
    labels = rule.labels

    def holds(answer: Answer) -> bool:
        if isinstance(answer, Example):
            return bool(labels[answer.row] == analysis.clusters.label_of(answer.group))
        return bool(labels[answer.a] == labels[answer.b]) == (answer.kind == "must")

    return [answer for answer in analysis.guidance.answers if not holds(answer)]


def take_rule(workspace: Workspace, rule: TreeRule) -> None:
    """One step. A group to which the rule gives no row goes."""
    if workspace.terms:
        raise InputError(ONLY_ANSWERS)
    analysis = workspace.analyse()
    for group in analysis.guidance.groups:
        ruled = np.flatnonzero(rule.labels == analysis.clusters.label_of(group.name))
        if group.lock and not group.where and not np.array_equal(ruled, group.locked_rows):
            raise InputError(
                f"“{group.name}” is locked, and this rule would change its members. Unlock it first."
            )
    guidance = analysis.guidance.with_answers(remove=answers_against(analysis, rule))
    groups = [group for group in guidance.groups if group.where]
    names = list(analysis.clusters.names)
    for h, number in enumerate(analysis.numbers):
        condition = condition_for(rule.tree, h) if rule.tree else False
        if condition is True:
            raise InputError("This rule has no test, so it makes no segments. Choose more leaves.")
        if condition is False or names[h] == NONE_OF_THESE:
            continue
        free = (f"Segment {n}" for n in count(number) if f"Segment {n}" not in names)
        name = names[h] = names[h] or next(free)
        where = written(condition)
        parsed(where, analysis.dataset.table.columns)  # it refuses one that is too long
        groups.append(replace(guidance.group(name) or Group(name), where=where))
    groups += [group for group in guidance.groups if group.is_none]
    guidance = replace(guidance.with_groups(groups), is_complete=True)
    # Rows that no condition takes are none of these.
    labels = np.where(rule.labels < 0, len(names), rule.labels)
    clusters = Clusters(labels, (*names, None)).tidied()
    state, kept = analysis.state, {group.name for group in groups}
    workspace.mark_shown(analysis)
    workspace.adopt(
        replace(
            state,
            guidance=guidance,
            edited_labels=clusters.packed(guidance.groups),
            accepted=None,
            settings=replace(state.settings, k="auto"),
            nested=tuple(each for each in state.nested if each.name in kept),
        )
    )
