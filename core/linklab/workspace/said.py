"""What a state says, as single statements that can be looked for in another state of the same table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from linklab.data.left_out import kept_rows
from linklab.workspace.state import State

Statement = tuple[object, ...]
# Past this, the older ones are forgotten. That only makes `save` keep a file that it need not.
MOST_TAKEN_BACK = 200_000


def statements(state: State, n_in_table: int) -> set[Statement]:
    """Settings are none. Rows go by their positions in the whole table."""
    left_out = state.schema.left_out_by_her().tolist()
    return _on_its_rows(state, n_in_table).union(("left out", row) for row in left_out)


def _on_its_rows(state: State, n_in_table: int) -> set[Statement]:
    found: set[Statement] = set()
    found.update(("kept", each) for each in state.kept)
    if state.base and state.base.is_chosen:
        found.add(("offer taken",))
    found.update(_guidance(state, n_in_table))
    for name, inner in state.nested:
        found.add(("has parts", name))
        found.update(("inside", name, each) for each in _guidance(inner, n_in_table))
    return found


def with_taken_back(
    earlier: frozenset[Statement], before: State, after: State, n_in_table: int
) -> frozenset[Statement]:
    """Adds what `before` says and `after` does not."""
    if before.schema.left_out == after.schema.left_out:
        # A click changes little, and must not pay for all the rest.
        gone = _on_its_rows(_without_shared(before, after), n_in_table)
        gone -= _on_its_rows(_without_shared(after, before), n_in_table)
    else:
        gone = statements(before, n_in_table) - statements(after, n_in_table)
    if not gone:
        return earlier
    return frozenset(gone) if len(earlier) > MOST_TAKEN_BACK else earlier | gone


def _without_shared(state: State, other: State) -> State:
    own, theirs = state.guidance, other.guidance
    groups = []
    for group in own.groups:
        if (twin := theirs.group(group.name)) is None or twin.name != group.name:
            groups.append(group)
        elif twin != group:
            examples, placed = (
                _past(group.examples, twin.examples),
                _past(group.placed, twin.placed),
            )
            groups.append(replace(group, examples=examples, placed=placed))
    guidance = replace(own, pairs=_past(own.pairs, theirs.pairs), groups=tuple(groups))
    nested = tuple(each for each in state.nested if each not in other.nested)
    return replace(state, guidance=guidance, nested=nested)


def _past(own: tuple[Any, ...], theirs: tuple[Any, ...]) -> tuple[Any, ...]:
    """If one of them only goes on from the other, what is left of `own` after that."""
    n_shared = min(len(own), len(theirs))
    return own[n_shared:] if own[:n_shared] == theirs[:n_shared] else own


def _guidance(state: State, n_in_table: int) -> Iterator[Statement]:
    guidance = state.guidance
    yield from (("preference", each) for each in guidance.preferences)
    if not (guidance.pairs or guidance.groups):
        return
    at = kept_rows(state.schema, n_in_table)
    yield from ((kind, int(at[a]), int(at[b])) for a, b, kind in guidance.pairs)
    for group in guidance.groups:
        yield "group", group.name
        yield from (("in", group.name, row) for row in at[list(group.given)].tolist())
        yield from (("not in", group.name, row) for row in at[list(group.outsiders)].tolist())
        for what, value in ("lock", group.lock), ("about", group.about), ("where", group.where):
            if value:
                yield what, group.name, value
