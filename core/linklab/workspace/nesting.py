"""Work on some of the rows: what is left when others are left out, and the work inside a group."""

from dataclasses import replace

import numpy as np

from linklab.arrays import Ints
from linklab.data.dataset import Dataset
from linklab.data.left_out import keeping_only, kept_rows
from linklab.errors import InputError
from linklab.guidance.moving import moved
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Cache, Key
from linklab.workspace.state import State

PART = "Part"

ROWS = Key[Dataset]()
INNER_CACHE = Key[Cache]()


def on_rows(state: State, positions: Ints, n_in_table: int) -> State:
    """The same work on these rows of the whole table. Answers about the others are dropped."""
    new_rows = np.full(n_in_table, -1)
    new_rows[positions] = np.arange(len(positions))
    return replace(
        state,
        schema=keeping_only(state.schema, positions, n_in_table),
        guidance=moved(state.guidance, new_rows[kept_rows(state.schema, n_in_table)]),
        base=state.base and replace(state.base, overruled=()),
    )


def members_of(outer: Analysis, name: str) -> Ints:
    """As positions in the whole table."""
    return np.asarray(outer.dataset.positions[outer.clusters.rows_of(name)])


def inside(outer: Analysis, name: str) -> Analysis:
    """The work inside a group, on the rows that the group has now. It follows the outer choices."""
    nested, whole = outer.state.nested_in(name), outer.dataset.whole
    if nested is None:
        raise InputError(f"“{name}” has no parts. Split it within itself first.")
    if len(members := members_of(outer, name)) < 2:
        raise InputError(f"“{name}” has too few rows for parts now.")
    state, schema = nested.state, keeping_only(outer.state.schema, members, len(whole))
    if schema.left_out != state.schema.left_out:
        state = on_rows(state, members, len(whole))
        # The rows that stay keep their parts, also after the next answer.
        state = replace(
            state, base=state.base and replace(state.base, is_accepted=True, is_chosen=True)
        )
    k = state.settings.k if state.settings.k == "auto" else min(state.settings.k, len(members))
    state = replace(
        state,
        schema=schema,
        settings=replace(outer.settings, k=k, min_size=None),
        guidance=replace(state.guidance, preferences=outer.guidance.preferences),
    )
    dataset = outer.cache.recall(
        ROWS, (whole.fingerprint, schema), lambda: whole.with_schema(schema), name
    )
    return Analysis(dataset, state, outer.cache.recall(INNER_CACHE, None, Cache, name), noun=PART)


def insides(outer: Analysis) -> dict[int, Analysis]:
    """By the label of each cluster that has parts."""
    if not outer.state.nested:
        return {}
    sizes = np.bincount(outer.labels)
    return {
        h: inside(outer, name)
        for h, name in enumerate(outer.clusters.names)
        if name and outer.state.nested_in(name) and sizes[h] > 1
    }
