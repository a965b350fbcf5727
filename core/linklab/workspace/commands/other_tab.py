"""Taking in what another tab changed."""

from dataclasses import replace

from linklab.guidance.contradictions import compatible
from linklab.guidance.guidance import Guidance
from linklab.workspace.state import MOST_KEPT, Nested, State


def merged_state(here: State, before: State, after: State) -> State:
    """`here`, with the change from `before` to `after` as far as that contradicts nothing."""
    if here == before:
        return after
    kept = {each.name: each for each in here.kept if each in after.kept or each not in before.kept}
    kept |= {each.name: each for each in after.kept if each not in before.kept}
    nested = _merged_nested(here, before, after)
    here = replace(here, nested=nested, kept=tuple(kept.values())[-MOST_KEPT:])
    guidance = merged_guidance(here.guidance, before.guidance, after.guidance)
    if guidance == here.guidance:
        return here
    base = here.base if after.base == before.base else after.base
    return here.changed(guidance=guidance, base=base)


def _merged_nested(here: State, before: State, after: State) -> tuple[Nested, ...]:
    """Inside a group that both have changed, the work here stands."""
    names = dict.fromkeys(each.name for each in (*here.nested, *after.nested))
    found = (
        (after if here.nested_in(name) == before.nested_in(name) else here).nested_in(name)
        for name in names
    )
    return tuple(filter(None, found))


def merged_guidance(here: Guidance, before: Guidance, after: Guidance) -> Guidance:
    known = set(before.answers)
    guidance = here.with_answers(remove=known - set(after.answers))
    gone = {group.name for group in before.groups if not after.group(group.name)}
    guidance = guidance.with_groups(g for g in guidance.groups if g.given or g.name not in gone)
    added = (answer for answer in after.answers if answer not in known)
    guidance = guidance.with_answers(compatible(guidance, added))

    # What a rename, a split, a merge or a lock did to a group, other than to its examples.
    groups = {group.name: group for group in guidance.groups}
    for theirs in after.groups:
        old = before.group(theirs.name)
        bare = replace(theirs, examples=(), placed=())
        if not old or replace(old, examples=(), placed=()) != bare:
            mine = guidance.group(theirs.name) or bare
            groups[mine.name] = replace(
                bare, name=mine.name, examples=mine.examples, placed=mine.placed
            )

    dropped = set(before.preferences) - set(after.preferences)
    guidance = replace(
        guidance,
        preferences=tuple(each for each in here.preferences if each not in dropped),
        skipped=tuple(dict.fromkeys(here.skipped + after.skipped)),
        skipped_rows=tuple(dict.fromkeys(here.skipped_rows + after.skipped_rows)),
        confirmed=tuple(dict.fromkeys(here.confirmed + after.confirmed)),
        is_complete=(here if after.is_complete == before.is_complete else after).is_complete,
    )
    new = (each for each in after.preferences if each not in before.preferences)
    return guidance.with_groups(groups.values()).with_preferences(new)
