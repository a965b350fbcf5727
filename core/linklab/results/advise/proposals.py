"""Edits that are shown before they are made."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import as_codes
from linklab.results.advise.offers import described_offers, moves_in_words
from linklab.results.describe.keywords import keywords, suggested_name
from linklab.results.describe.profiles import part_traits
from linklab.wording import count, listed
from linklab.workspace.commands.configuring import Configure, TakeOffer, may_configure
from linklab.workspace.commands.putting import Move, Put
from linklab.workspace.commands.regrouping import Split
from linklab.workspace.commands.several import Several
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.state import State
from linklab.workspace.workspace import Change, Command, ConsentError, MethodError, Workspace

TRAITS_OF_A_PART = 2
SLIDER_STOPS = 80
SIZES_LISTED = 5


class Slider(NamedTuple):
    """How many similar rows are to follow."""

    move: Move
    stops: list[int]
    value: int


@dataclass(frozen=True)
class Proposal:
    base: State
    """It lapses when the workspace leaves this state."""
    title: str
    options: dict[str, Command]
    details: list[str] = field(default_factory=list)
    drawn: Clusters | None = None
    """To be drawn meanwhile."""
    ringed: list[int] = field(default_factory=list)
    slider: Slider | None = None
    about: dict[str, str] = field(default_factory=dict)
    """For options that need words of their own."""


def consent_proposal(workspace: Workspace, asked: ConsentError) -> Proposal:
    details = asked.moves.largest()
    title = f"That gives your groups new borders, and moves {count(asked.moves.n_rows, 'row')}."
    return Proposal(workspace.state, title, {"Go ahead": asked.change}, details, asked.moves.after)


def remedy_proposal(workspace: Workspace, refusal: MethodError) -> Proposal | None:
    """The refused step again, under settings that allow it."""
    options: dict[str, Command] = {
        label: Several([refusal.command, Configure(settings)])
        for label, settings in refusal.remedies
        if may_configure(workspace, settings)
    }
    ringed = refusal.infeasible.rows if refusal.infeasible else []
    if not options:
        return None
    details = ["Or delete a pair between the rows that are ringed."] if ringed else []
    return Proposal(workspace.state, "To make it possible:", options, details, ringed=ringed)


def offers_proposal(workspace: Workspace) -> Proposal:
    analysis, options, about = workspace.analyse(), dict[str, Command](), {}
    for offer, parted_by in described_offers(analysis, lambda share: None)[1:]:
        options[offer.title] = TakeOffer(offer.settings, offer.clusters)
        sizes = [f"{size:,}" for size in np.sort(np.bincount(offer.clusters.labels))]
        rows = listed(sizes[::-1]) if len(sizes) <= SIZES_LISTED else f"{sizes[0]} to {sizes[-1]}"
        moved, ways = moves_in_words(analysis, offer)
        sentence = f"Clusters of {rows} rows{f', parted by {parted_by}' if parted_by else ''}."
        about[offer.title] = f"{sentence} {moved}{': ' if ways else ''}{listed(ways)}."
    title = (
        "Other ways to group these:" if options else "No other way really differs from this one."
    )
    return Proposal(workspace.state, title, options, about=about)


def split_proposal(workspace: Workspace, number: int, n_parts: int) -> Proposal:
    analysis, state = workspace.analyse(), Split(number, n_parts).change(workspace).state
    cluster = analysis.cluster_numbered(number)
    after, whole = replace(analysis, state=state), np.flatnonzero(analysis.labels == cluster)
    words, details = keywords(analysis, after.labels), []
    for h in np.unique(after.labels[whole]):
        part = np.flatnonzero(after.labels == h)
        traits = part_traits(analysis.dataset, after.labels, part, whole, "in the cluster")
        traits = traits[:TRAITS_OF_A_PART]
        if words[h]:
            traits.append(suggested_name(words[h]))
        details.append("; ".join([f"{after.cluster_names[h]}: {count(len(part), 'row')}", *traits]))
    name = analysis.cluster_names[cluster]
    group_of = analysis.guidance.group_of
    if leaving := [row for row, now in state.guidance.group_of.items() if now != group_of[row]]:
        rows = listed(leaving, analysis.dataset.row_name, most=5)
        details.append(
            f"{len(leaving):,} of your examples would leave {name} with their part: {rows}."
        )
    title = f"Split {name} like this?"
    split = Change(state, command=Split(number, n_parts))
    return Proposal(workspace.state, title, {"Split": split}, details, drawn=after.clusters)


def move_proposal(workspace: Workspace, move: Move, n_followers: int | None = None) -> Proposal:
    """With as many followers as the person has chosen, or else the usual number."""
    order, n_usual = move.following
    n_followers = n_usual if n_followers is None else int(np.clip(n_followers, 0, len(order)))
    analysis, state = workspace.analyse(), move.state(n_followers)
    after = replace(analysis, state=state)
    cluster, n_given = after.labels[move.rows[0]], len(move.rows)
    members = np.flatnonzero(after.labels == cluster)
    # Pairs can keep a follower out, or bring a partner along.
    was_there = analysis.labels == (-1 if move.cluster is None else move.cluster)
    similar = np.setdiff1d(members[~was_there[members]], move.rows)

    joining, everything = np.union1d(move.rows, similar), np.arange(len(after.labels))
    is_joining = as_codes(np.isin(everything, joining))
    traits = part_traits(analysis.dataset, is_joining, joining, everything, "overall")
    traits = traits[: TRAITS_OF_A_PART + 1]
    if words := keywords(analysis, is_joining)[is_joining[joining[0]]]:
        traits.append(suggested_name(words))
    share = f"{len(members) / len(everything):.0%}"
    details = [f"{move.name} would have {count(len(members), 'row')}, {share} of all."]
    if traits:
        details.append(f"What those that join share: {'; '.join(traits)}.")

    these = "this row" if n_given == 1 else f"these {n_given:,} rows"
    options: dict[str, Command] = {f"Only {these}": Put(move.rows, move.target, similar=False)}
    if len(similar):
        how_many = True if n_followers == n_usual else n_given + n_followers
        change = Change(state, command=Put(move.rows, move.target, how_many))
        options = {f"With {count(len(similar), 'similar row')}": change, **options}
    stops = np.geomspace(1, len(order) + 1, SLIDER_STOPS).round().astype(int) - 1
    return Proposal(
        workspace.state,
        f"Put in {move.name}:",
        options,
        details,
        drawn=after.clusters,
        ringed=similar.tolist(),
        slider=Slider(move, np.union1d(stops, [n_usual, n_followers]).tolist(), n_followers),
    )
