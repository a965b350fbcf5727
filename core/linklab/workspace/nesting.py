"""Work on some of the rows: what is left when others are left out, and the work inside a group."""

from dataclasses import replace

import numpy as np

from linklab.arrays import Ints
from linklab.auto.numerics import nearest_of
from linklab.data.dataset import Dataset, keeping_only, kept_rows
from linklab.errors import InputError
from linklab.guidance.moving import moved
from linklab.guidance.per_row import PerRow
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Cache, Key
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.stated import with_conditions
from linklab.workspace.shown import Shown
from linklab.workspace.state import Accepted, Nested, State

PART = "Part"
MOST_COMPARED = 2000

ROWS = Key[Dataset]()
INNER_CACHE = Key[Cache]()


def on_rows(state: State, whole: Dataset, positions: Ints) -> State:
    """The same work on these rows of the whole table. A newcomer starts in its nearest row's cluster."""
    before = kept_rows(state.schema, len(whole))
    new_rows, old_rows = np.full(len(whole), -1), np.full(len(whole), -1)
    new_rows[positions], old_rows[before] = np.arange(len(positions)), np.arange(len(before))
    like = old_rows[positions]
    if (state.accepted or state.edited_labels) and (like < 0).any():
        locked = [row for group in state.guidance.groups for row in group.locked_rows]
        others = (
            np.delete(np.arange(len(before)), locked)
            if len(locked) < len(before)
            else np.arange(len(before))
        )
        others = others[:: 1 + len(others) // MOST_COMPARED]
        X = whole.scaler(state.settings.scaling, before).transform(whole.X)
        points = np.subtract(X, X[before[0]], dtype=np.float32)
        like[like < 0] = others[
            nearest_of(points[positions[like < 0]], points[before[others]], 1)[0][:, 0]
        ]

    guidance = moved(state.guidance, new_rows[before], len(positions))
    edited, accepted = None, state.accepted
    if state.edited_labels:
        old = Clusters.unpacked(state.edited_labels, state.guidance.groups)
        edited = Clusters(old.labels[like], old.names).packed(guidance.groups)
    if accepted:
        names = tuple(name if guidance.group(name) else "" for name in accepted.names)
        accepted = accepted._replace(labels=PerRow.of(accepted.labels.values()[like]), names=names)
    schema = keeping_only(state.schema, positions, len(whole))
    return replace(state, schema=schema, guidance=guidance, edited_labels=edited, accepted=accepted)


def members_of(outer: Analysis, name: str) -> Ints:
    """As positions in the whole table."""
    return np.asarray(outer.dataset.positions[outer.labels == outer.clusters.label_of(name)])


def inside(outer: Analysis, name: str) -> Analysis:
    """The work inside a group, on the rows that the group has now. It follows the outer choices."""
    nested, members, whole = (
        outer.state.nested_in(name),
        members_of(outer, name),
        outer.dataset.whole,
    )
    if nested is None:
        raise InputError(f"“{name}” has no parts. Split it within itself first.")
    if len(members) < 2:
        raise InputError(f"“{name}” has too few rows for parts now.")
    state, schema = nested.state, keeping_only(outer.state.schema, members, len(whole))
    assert state.edited_labels is not None
    styles = np.array(nested.numbers)[state.edited_labels.values()] - 1
    named = {
        g.name: n - 1 for g, n in zip(state.guidance.groups, nested.numbers, strict=False) if n
    }
    shown = Shown(styles, named)
    if schema.left_out != state.schema.left_out:
        # The rows that stay keep their parts, now and after the next answer.
        names = tuple(group.name for group in state.guidance.groups)
        state = replace(
            state, accepted=state.accepted or Accepted(state.edited_labels, names, True)
        )
        old_rows = np.full(len(whole), -1)
        old_rows[kept_rows(state.schema, len(whole))] = np.arange(len(styles))
        state, shown = on_rows(state, whole, members), shown.on_rows(old_rows[members])

    dataset = outer.cache.recall(
        ROWS, (whole.fingerprint, schema), lambda: whole.with_schema(schema), name
    )
    cache = outer.cache.recall(INNER_CACHE, None, Cache, name)
    k = state.settings.k if state.settings.k == "auto" else min(state.settings.k, len(members))
    guidance = replace(state.guidance, preferences=outer.guidance.preferences)
    state = replace(
        state,
        schema=schema,
        settings=replace(outer.settings, k=k, min_size=None),
        guidance=with_conditions(guidance, dataset, cache),
    )
    return Analysis(dataset, state, cache, shown, outer.preview, noun=PART)


def insides(outer: Analysis) -> dict[int, Analysis]:
    """By the label of each cluster that has parts."""
    sizes = np.bincount(outer.labels)
    return {
        h: inside(outer, name)
        for h, name in enumerate(outer.clusters.names)
        if name and outer.state.nested_in(name) and sizes[h] > 1
    }


def as_nested(name: str, inner: Analysis) -> Nested:
    labels = inner.clusters.packed(inner.guidance.groups)
    numbers = np.zeros(labels.values().max() + 1, dtype=np.int64)
    numbers[labels.values()] = inner.numbers[inner.labels]
    return Nested(
        name, replace(inner.state.as_stated(), edited_labels=labels), tuple(numbers.tolist())
    )
