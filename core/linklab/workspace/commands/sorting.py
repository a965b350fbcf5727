"""Sorting texts into groups that have clusters already, or by more than their names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Bools, Floats
from linklab.data.phrases import phrase_vectors, text_features
from linklab.guidance.answers import Example
from linklab.guidance.groups import NONE_OF_THESE, Group, Listed, Misfits, is_made_up
from linklab.wording import listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.conflicts import fitting_answers
from linklab.workspace.commands.draft import Draft
from linklab.workspace.fitting import themes
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.misfits import misfit_odds
from linklab.workspace.workspace import Change, Command, Workspace

MOST_STAND_INS = 5


@dataclass(frozen=True)
class SortAgain(Command):
    """Only rows that join or leave these groups move. Her own rows and the locks hold, as in any edit."""

    names: Sequence[str]
    codes: Sequence[Listed] = ()
    """A codebook's keywords and quotes, which count beside the names."""
    all_fit: bool = False
    """Every text goes to some group."""

    def change(self, workspace: Workspace) -> Change:
        groups = [group for group in workspace.guidance.real_groups if not group.is_closed]
        is_sorted = np.array([group.name in self.names for group in groups], dtype=bool)
        if not (is_sorted.any() and len(text_features(workspace.dataset))):
            return Change(workspace.state)
        draft, names = Draft(workspace), [group.name for group in groups]
        analysis = draft.analysis
        vectors = themes.name_vectors(analysis.dataset, groups)
        for each in self.codes:
            if each.name in names:
                vectors[names.index(each.name)] = _vector(analysis, each)
        won = analysis.sorted_texts(groups, vectors, all_fit=self.all_fit)

        clusters = analysis.clusters.with_names(names)
        had = np.isin(
            clusters.labels, [clusters.names.index(names[j]) for j in np.flatnonzero(is_sorted)]
        )
        moves = (had | np.append(is_sorted, False)[won]) & (analysis.members < 0)
        moves &= clusters.labels != clusters.label_of(NONE_OF_THESE)
        labels = np.where(
            moves, np.array([*map(clusters.names.index, names), -1])[won], clusters.labels
        )
        draft.labels, draft.names = labels, list(clusters.names)
        _place_the_rest(draft, labels < 0)
        for group in groups:
            # Such a name would draw in the wrong texts when she asks for new clusters.
            has_rows = draft.names.index(group.name) in draft.labels
            if has_rows and group.name in self.names and is_made_up(group.name) and not group.about:
                shaped = replace(group, about=None, origin="shaped", is_typed=False)
                draft.put(draft.names.index(group.name), shaped)
        return Change(draft.state())


def _vector(analysis: Analysis, code: Listed) -> Floats:
    """The name with its words weighs as much as all the quotes."""
    parts = ["" if is_made_up(code.name) else code.name, code.words]
    phrases = [": ".join(filter(None, parts)), *code.quotes]
    name, *quotes = phrase_vectors(analysis.dataset, phrases, keep=False)
    return np.asarray((name + np.mean(quotes, axis=0)) / 2 if quotes else name)


def _place_the_rest(draft: Draft, is_homeless: Bools) -> None:
    """Texts that fit no theme any more join the nearest unnamed cluster, or become one."""
    if not is_homeless.any():
        return
    is_unnamed = np.array([name is None for name in draft.names] + [False])[draft.labels]
    if is_unnamed.any():
        clusters = Clusters(draft.labels, tuple(draft.names))
        draft.labels = clusters.filled(is_homeless, is_unnamed, draft.analysis.X).labels
    else:
        draft.labels[is_homeless] = draft.new_cluster()


@dataclass(frozen=True)
class TakeMisfits(Command):
    """The rows that a codebook quotes as None of these go there. If none is here, the oddest stand in."""

    misfits: Misfits

    def change(self, workspace: Workspace) -> Change:
        analysis, dataset, guidance = workspace.analyse(), workspace.dataset, workspace.guidance
        if guidance.group(NONE_OF_THESE) or not dataset.column_with("text"):
            return Change(workspace.state)
        order = np.argsort(-analysis.oddness, kind="stable")
        is_free = (analysis.members[order] < 0) & ~np.isin(order, list(guidance.answered_rows))
        free = order[is_free].tolist()
        row_of = dict(zip(themes.quotes_of(dataset, free), free, strict=True))
        quoted = [row for text, row in row_of.items() if text in self.misfits.quotes]
        said = [Example(row, NONE_OF_THESE) for row in quoted or free[:MOST_STAND_INS]]
        if not (rows := [each[0] for each in fitting_answers(workspace, said)]):
            return Change(workspace.state)
        n = _n_examples(analysis, rows, self.misfits.share)
        if not quoted:
            n = max(n, 1)
        group = Group(NONE_OF_THESE, tuple(rows[:n]), tuple(rows[n:]) if quoted else ())
        note = (
            f"No text that the codebook quotes under “{NONE_OF_THESE}” is here, so it begins with the "
            f"oddest: {listed(rows[:n], dataset.row_name)}. Move any that belongs in a group."
        )
        return workspace.changed(*([] if quoted else [note]), guidance=guidance.with_group(group))


def _n_examples(analysis: Analysis, rows: list[int], share: float) -> int:
    """Each example draws more rows in. So many of them come nearest to that share of all rows."""
    members = [row for group in analysis.guidance.real_groups for row in group.examples]
    shares = [
        np.mean(misfit_odds(analysis.X, analysis.oddness, rows[:n], members) > 0)
        for n in range(1, len(rows) + 1)
    ]
    return int(np.abs(np.append(0, shares) - share).argmin())
