"""Several people's answers on one table: where they agree, and one set that can hold.

Every answer ends up in the combined set or in a dispute.
"""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.guidance.answers import Answer, Example, Pair, as_pair_list
from linklab.guidance.contradictions import compatible, contradiction
from linklab.guidance.group_pairs import implied_pairs
from linklab.guidance.guidance import Guidance
from linklab.guidance.pairset import PairSet
from linklab.measures.agreement import agreement_of_codes
from linklab.teaching.marking import Mark, Marker
from linklab.workspace.analysis import Analysis
from linklab.workspace.state import State

# The two rows of a pair, or the one row of an example.
Question = tuple[int, ...]
# Each answer to a question, with the positions of the people who gave or implied it.
Votes = dict[Answer, list[int]]


@dataclass(frozen=True)
class Dispute:
    question: Question
    votes: Votes
    kept: Answer | None
    is_settled: bool
    against: tuple[Answer, ...] = ()
    """If the answer that won could not be kept, the kept answers that it contradicts."""
    forced: Answer | None = None
    """None was kept, but this one follows from the kept answers in `against`."""


@dataclass(frozen=True)
class Pool:
    answers: list[Answer]
    disputes: list[Dispute]
    votes: dict[Question, Votes]

    def agreement_of(self, person: int) -> tuple[int, int]:
        """How often someone else's answer to one of her questions is hers, and of how many."""
        agreed = compared = 0
        for votes in self.votes.values():
            for voters in votes.values():
                if person in voters:
                    agreed += len(voters) - 1
                    compared += sum(map(len, votes.values())) - 1
        return agreed, compared


def pool(
    people: Sequence[Guidance],
    n_rows: int,
    settled: Mapping[Question, Answer | None] | None = None,
    *,
    share_names: bool = False,
) -> Pool:
    """What is `settled` goes first, then the answers with the largest lead. A tie stays out.

    Unless the people `share_names` for their groups, each one's groups count as the pairs that they imply.
    """
    votes = _votes(people, n_rows, share_names)
    settled = {question: each for question, each in (settled or {}).items() if question in votes}
    winners = {question: settled.get(question, _winner(votes[question])) for question in votes}
    order = sorted(votes, key=lambda question: (question not in settled, -_lead(votes[question])))
    answers = compatible(Guidance(), filter(None, (winners[question] for question in order)))
    kept, combined = set(answers), Guidance().with_answers(answers)

    disputes = []
    for question in sorted(votes):
        winner, is_settled = winners[question], question in settled
        if winner and winner not in kept:
            chain = contradiction(combined.with_answers([winner]), n_rows)
            against = tuple(answer for answer in chain if answer != winner)
            disputes.append(Dispute(question, votes[question], None, is_settled, against))
        elif is_settled or len(votes[question]) > 1:
            forced, chain = (None, []) if winner else _forced(combined, question, n_rows)
            disputes.append(
                Dispute(question, votes[question], winner, is_settled, tuple(chain), forced)
            )
    return Pool(answers, disputes, votes)


def _forced(
    combined: Guidance, question: Question, n_rows: int
) -> tuple[Answer | None, list[Answer]]:
    """The only answer that the combined ones allow, if there is just one, and those that say so."""
    options: list[Answer]
    if len(question) == 2:
        options = [Pair.of(question[0], question[1], kind) for kind in ("must", "cannot")]
    else:  # no group has an empty name, so that stands for a new one
        options = [Example(question[0], name) for name in ("", *(g.name for g in combined.groups))]
    chains = {each: contradiction(combined.with_answers([each]), n_rows) for each in options}
    allowed = [answer for answer, chain in chains.items() if not chain]
    if len(allowed) != 1 or allowed[0] == Example(question[0], ""):
        return None, []
    ruled_out, chain = next((answer, chain) for answer, chain in chains.items() if chain)
    return allowed[0], [answer for answer in chain if answer != ruled_out]


def cluster_agreement(labellings: Sequence[Ints]) -> Floats:
    """For each of two or more people, the mean ARI between her clusters and the others'."""
    aris = np.zeros((len(labellings), len(labellings)))
    for i, j in combinations(range(len(labellings)), 2):
        aris[i, j] = aris[j, i] = agreement_of_codes(labellings[i], labellings[j]).ari
    return np.asarray(aris.sum(axis=1) / (len(labellings) - 1))


def _votes(people: Sequence[Guidance], n_rows: int, share_names: bool) -> dict[Question, Votes]:
    votes: dict[Question, Votes] = {}
    spellings: dict[str, str] = {}
    asked: set[Question] = set()
    closures = []
    for person, guidance in enumerate(people):
        implied = as_pair_list(*implied_pairs([np.array(g.given) for g in guidance.groups]))
        closures.append(PairSet(n_rows, *Guidance((*guidance.pairs, *implied)).links))
        asked |= {pair[:2] for pair in guidance.pairs}
        if not share_names:
            asked |= {pair[:2] for pair in implied}
            continue
        for row, name in guidance.group_of.items():
            example = Example(row, spellings.setdefault(name.casefold(), name))
            votes.setdefault((row,), {}).setdefault(example, []).append(person)
    for person, closure in enumerate(closures):
        answered_rows = people[person].answered_rows
        for a, b in sorted(question for question in asked if answered_rows.issuperset(question)):
            if kind := closure.relation(a, b):
                votes.setdefault((a, b), {}).setdefault(Pair(a, b, kind), []).append(person)
    return votes


def _lead(votes: Votes) -> int:
    most, second, *_ = [*sorted(map(len, votes.values()), reverse=True), 0]
    return most - second


def _winner(votes: Votes) -> Answer | None:
    return max(votes, key=lambda answer: len(votes[answer])) if _lead(votes) else None


def together(marker: Marker, base: State, answers: Sequence[Answer]) -> Analysis:
    """The clustering from the combined answers. If they cannot all be obeyed, most are."""
    state = State(base.schema, base.settings, base.guidance.with_answers(answers))
    analysis = marker.analyse(state)
    if analysis.infeasible:
        return marker.analyse(replace(state, settings=replace(state.settings, method="pck")))
    return analysis


def best_and_worst(marks: Sequence[Mark]) -> tuple[Mark, Mark] | None:
    """By ARI, or without labels by the forecast; then by fewer answers. Only sets within the rules."""
    fair = [mark for mark in marks if not mark.remark and not math.isnan(mark.merit)]
    if len(fair) < 2:
        return None
    ranked = sorted(fair, key=lambda mark: (mark.merit, -mark.guidance.n_answers))
    return ranked[-1], ranked[0]


def aliases(names: Sequence[str], noun: str) -> list[str]:
    """Numbers in an order that follows neither the alphabet nor the hand-ins."""
    everyone = "".join(sorted(names))
    order = sorted(names, key=lambda name: hashlib.sha256((name + everyone).encode()).digest())
    return [f"{noun} {order.index(name) + 1}" for name in names]
