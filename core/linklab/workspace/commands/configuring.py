"""Changing the settings and the columns' roles, and what an assignment lets a student change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from linklab.data import vectors
from linklab.data.avoiding import is_like_a_batch
from linklab.data.schema import Schema
from linklab.errors import InputError, OptionError
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.draft import base_of
from linklab.workspace.commands.leaving_out import for_its_roles
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.journal import Call, Calls, OfferWith
from linklab.workspace.settings import MOST_CLUSTERS
from linklab.workspace.workspace import Change, Command, Workspace


@dataclass(frozen=True)
class Configure(Command):
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The fields of `Settings` that change, and `compare`."""
    schema: Schema | None = None

    def change(self, workspace: Workspace) -> Change:
        schema, chosen = self.schema or workspace.state.schema, dict(self.settings)
        schema = replace(schema, compare=chosen.pop("compare", schema.compare))
        if not chosen.keys() <= vars(workspace.settings).keys():
            raise InputError("There is no such setting.")
        settings = replace(workspace.settings, **chosen)
        n_groups = len(workspace.guidance.real_groups)
        if "k" in self.settings and settings.k != "auto" and settings.k < n_groups:
            way_out = f"Raise it to {n_groups} or more, or merge or delete a group."
            raise OptionError("k", f"is less than the {n_groups} groups. {way_out}")
        change = workspace.changed(settings=settings, schema=schema)
        if schema == workspace.state.schema or workspace.terms:
            return change
        return replace(change, state=for_its_roles(change.state, workspace.dataset))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return _configuring(before, after, chose_k="k" in self.settings)


@dataclass(frozen=True)
class Relabel(Command):
    """Change the true label. A k that was the number of classes stays that."""

    schema: Schema

    def change(self, workspace: Workspace) -> Change:
        old, new = workspace.dataset.labels, workspace.dataset.with_schema(self.schema).labels
        settings = workspace.settings
        if old and new and settings.k == len(old[1]):
            settings = replace(settings, k=min(len(new[1]), MOST_CLUSTERS))
        return workspace.changed(schema=self.schema, settings=settings)

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return _configuring(before, after, chose_k=True)


@dataclass(frozen=True)
class Reread(Command):
    """Answer a question about how a column that is only shown is written. No row moves for it."""

    options: Mapping[str, Any]

    def change(self, workspace: Workspace) -> Change:
        state = workspace.state
        return Change(replace(state, schema=replace(state.schema, **self.options)))


@dataclass(frozen=True)
class TakeOffer(Command):
    """The clusters are accepted, so later answers change only what they dispute."""

    settings: Mapping[str, Any]
    clusters: Clusters

    def change(self, workspace: Workspace) -> Change:
        change = Configure(self.settings).change(workspace)
        if workspace.terms:  # a hand-in holds only settings and answers
            return change
        base = replace(
            base_of(workspace.analyse(), self.clusters), is_accepted=True, is_chosen=True
        )
        return replace(change, state=replace(change.state, base=base))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("choose", (OfferWith(self.settings),))]


class ClusterAnew(Command):
    """Let go of edited clusters, as a new setting does."""

    def change(self, workspace: Workspace) -> Change:
        return Change(workspace.state.moved_on(anew=True), is_anew=True)


def _configuring(before: Workspace, after: Workspace, *, chose_k: bool) -> Calls:
    old, new = (vars(each.state.schema) | vars(each.settings) for each in (before, after))
    changed = {name: value for name, value in new.items() if value != old[name]}
    changed.pop("left_out", None)  # other roles make other rows blank
    if not chose_k:
        changed.pop("k", None)
    calls = []
    if changed.pop("avoided", None) is not None:
        gone = dict(old["avoided"]).keys() - dict(new["avoided"]).keys()
        added = [each for each in new["avoided"] if each not in old["avoided"]]
        calls += [Call("rely_again", (name,)) for name in sorted(gone)]
        calls += [Call("rely_less", (name,), {"trace": trace}) for name, trace in added]
        if added:  # that call sets k itself
            changed.pop("k", None)
    if not changed.keys() <= {"roles", "k", "method", "seed", "scaling", "min_size", "compare"}:
        return None
    if "roles" in changed:
        changed["roles"] = {n: role for n, role in new["roles"].items() if role != old["roles"][n]}
    if "min_size" in changed:
        changed["min_size"] = new["min_size"] or 0
    return [*calls, Call("configure", (), changed)] if changed else calls


def relying_less(analysis: Analysis, names: Sequence[str], trace: bool | None) -> dict[str, Any]:
    """The settings that do, with as many clusters as now. See `Work.rely_less` for `trace`."""
    dataset = analysis.dataset
    avoided = dict(analysis.settings.avoided)
    avoided |= {name: is_like_a_batch(dataset, name) if trace is None else trace for name in names}
    if avoided.keys() >= set(dataset.attributes.names):
        raise InputError("Leave at least one column to rely on.")
    k = max(analysis.clusters.n_real, len(analysis.guidance.real_groups), 1)
    return {"avoided": tuple(avoided.items()), "k": k}


def relying_again(workspace: Workspace, name: str) -> dict[str, Any]:
    return {"avoided": tuple(each for each in workspace.settings.avoided if each[0] != name)}


def may_configure(workspace: Workspace, names: Iterable[str]) -> bool:
    """Whether these fields of `Settings` are all unlocked."""
    return workspace.terms is None or workspace.terms.locked_settings.isdisjoint(names)


def may_change_data(workspace: Workspace) -> bool:
    return workspace.terms is None or "data" not in workspace.terms.locked


def take_vectors(workspace: Workspace) -> None:
    """Use those that the table has been given since. The state asked for them, so it is no step."""
    workspace.dataset = workspace.dataset.with_schema(workspace.state.schema)


def run_models(workspace: Workspace) -> None:
    """Here and now, any that the state asks for and that have not been run."""
    vectors.fill(workspace.dataset.whole.table, workspace.state.schema)
    take_vectors(workspace)
