"""Several people's answers on one table: where they agree, and one set that can hold.

Every answer ends up in the combined set or in a dispute.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.caching import cached_property
from linklab.guidance.answers import Answer, Example, Pair, as_pair_list
from linklab.guidance.consistent_pairs import ConsistentPairs
from linklab.guidance.contradictions import compatible, contradiction
from linklab.guidance.group_pairs import implied_pairs
from linklab.guidance.guidance import Guidance
from linklab.measures.agreement import agreement_of_codes
from linklab.teaching.marking import Marker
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
    winner: Answer | None
    combined: Guidance = field(repr=False, compare=False)
    n_rows: int

    @property
    def against(self) -> tuple[Answer, ...]:
        """If the answer that won could not be kept, the kept answers that it contradicts."""
        return tuple(self._reasons[1])

    @property
    def forced(self) -> Answer | None:
        """None was kept, but this one follows from the kept answers in `against`."""
        return self._reasons[0]

    @cached_property
    def _reasons(self) -> tuple[Answer | None, list[Answer]]:
        """Found on demand: a large class has hundreds of disputes, and each takes a search."""
        if self.kept:
            return None, []
        if self.winner is None:
            return _forced(self.combined, self.question, self.n_rows)
        chain = contradiction(self.combined.with_answers([self.winner]), self.n_rows)
        return None, [answer for answer in chain if answer != self.winner]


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
    votes = _votes(people, share_names)
    settled = {question: each for question, each in (settled or {}).items() if question in votes}
    leads = {question: _lead(each) for question, each in votes.items()}
    winners = {
        question: _winner(each) if leads[question] else None for question, each in votes.items()
    }
    winners |= settled
    order = sorted(votes, key=lambda question: (question not in settled, -leads[question]))
    answers = compatible(Guidance(), filter(None, (winners[question] for question in order)))
    kept, combined = set(answers), Guidance().with_answers(answers)

    disputes = []
    for question in sorted(votes):
        winner, is_settled = winners[question], question in settled
        is_kept = winner in kept
        if is_settled or not is_kept or len(votes[question]) > 1:
            held = winner if is_kept else None
            disputes.append(
                Dispute(question, votes[question], held, is_settled, winner, combined, n_rows)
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


def _votes(people: Sequence[Guidance], share_names: bool) -> dict[Question, Votes]:
    votes: dict[Question, Votes] = {}
    spellings: dict[str, str] = {}
    # For each row, the higher rows that anyone has paired it with.
    asked: dict[int, set[int]] = {}
    said = []
    for person, guidance in enumerate(people):
        pairs = list(guidance.pairs)
        if guidance.groups:
            pairs += as_pair_list(*implied_pairs([np.array(g.given) for g in guidance.groups]))
        said.append(pairs)
        for a, b, _ in guidance.pairs if share_names else pairs:
            asked.setdefault(a, set()).add(b)
        if share_names:
            for row, name in guidance.group_of.items():
                example = Example(row, spellings.setdefault(name.casefold(), name))
                votes.setdefault((row,), {}).setdefault(example, []).append(person)
    for person, pairs in enumerate(said):
        for pair in _following_from(pairs, asked):
            votes.setdefault(pair[:2], {}).setdefault(pair, []).append(person)
    return votes


def _following_from(pairs: Sequence[Pair], asked: Mapping[int, set[int]]) -> list[Pair]:
    """The answers that one person's pairs give or imply to what was asked."""
    closure = ConsistentPairs()
    for a, b, kind in pairs:
        closure.accept(a, b, kind == "must")
    rows = {row for pair in pairs for row in pair[:2]}
    group = {row: closure.group_of(row) for row in rows}
    found = []
    for a in rows & asked.keys():
        for b in asked[a] & rows:
            if group[a] == group[b]:
                found.append(Pair(a, b, "must"))
            elif group[b] in closure.foes_of(group[a]):
                found.append(Pair(a, b, "cannot"))
    return sorted(found)


def _lead(votes: Votes) -> int:
    most, second, *_ = [*sorted(map(len, votes.values()), reverse=True), 0]
    return most - second


def _winner(votes: Votes) -> Answer:
    return max(votes, key=lambda answer: len(votes[answer]))


def together(marker: Marker, base: State, answers: Sequence[Answer]) -> Analysis:
    """The clustering from the combined answers. If they cannot all be obeyed, most are."""
    state = State(base.schema, base.settings, base.guidance.with_answers(answers))
    analysis = marker.analyse(state)
    if analysis.infeasible:
        return marker.analyse(replace(state, settings=replace(state.settings, method="pck")))
    return analysis
