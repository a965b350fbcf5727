"""Making a rule's segments the clusters: each becomes a group that is a condition."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from linklab.data.conditions.parsing import parsed
from linklab.data.conditions.writing import joined, written
from linklab.errors import InputError
from linklab.guidance.answers import Answer, Example
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.results.rule.finding import TreeRule
from linklab.results.rule.tree import condition_for, failing
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.draft import Draft
from linklab.workspace.journal import Call, Calls
from linklab.workspace.workspace import Change, Command, Workspace


def answers_against(analysis: Analysis, rule: TreeRule) -> list[Answer]:
    """Those that taking the rule would take back."""
    labels = rule.labels

    def holds(answer: Answer) -> bool:
        if isinstance(answer, Example):
            return bool(labels[answer.row] == analysis.clusters.label_of(answer.group))
        return bool(labels[answer.a] == labels[answer.b]) == (answer.kind == "must")

    return [answer for answer in analysis.guidance.answers if not holds(answer)]


@dataclass(frozen=True)
class TakeRule(Command):
    """A group to which the rule gives no row goes."""

    rule: TreeRule

    def change(self, workspace: Workspace) -> Change:
        draft, rule = Draft(workspace), self.rule
        analysis = draft.analysis
        for group in analysis.guidance.groups:
            ruled = np.flatnonzero(rule.labels == analysis.clusters.label_of(group.name))
            if group.lock and not np.array_equal(ruled, analysis.clusters.rows_of(group.name)):
                raise InputError(
                    f"“{group.name}” is locked, and this rule would change its members. Unlock it first."
                )
        guidance = analysis.guidance.with_answers(remove=answers_against(analysis, rule))
        groups, taken = (
            [g for g in guidance.groups if g.where],
            {n.casefold() for n in draft.names if n},
        )
        # Each must stand by itself, as in a codebook, and not lean on those that come before it.
        unstated = [failing(each.condition, rule.columns) for each in rule.stated]
        for h, number in enumerate(analysis.numbers):
            condition = condition_for(rule.tree, h, rule.columns) if rule.tree else False
            if condition is True:
                raise InputError(
                    "This rule has no test, so it makes no segments. Choose more leaves."
                )
            if condition is False or draft.names[h] == NONE_OF_THESE:
                continue
            free = (f"Segment {n}" for n in count(number) if f"segment {n}" not in taken)
            is_named, name = bool(draft.names[h]), draft.names[h] or next(free)
            draft.names[h] = name
            taken.add(name.casefold())
            where = written(joined("and", condition, *unstated))
            parsed(where, analysis.dataset.table.columns)  # it refuses one that is too long
            group = guidance.group(name) or Group(name, is_typed=is_named)
            groups.append(replace(group, where=where, lock=None))
        groups = [replace(group, outsiders=()) for group in groups]
        groups += [group for group in guidance.groups if group.is_none]
        draft.guidance = replace(guidance.with_groups(groups), is_complete=True)
        # Settling gives each row its condition's group, and the rows that meet none are none of these.
        draft.names = [
            name if name and draft.guidance.group(name) else None for name in draft.names
        ]
        state = draft.state()
        return Change(replace(state, settings=replace(state.settings, k="auto")))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("adopt_sql", (self.rule.n_leaves,))]
