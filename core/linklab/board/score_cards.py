"""The live scores as HTML, each with a sentence on what it means here."""

import math
from typing import NamedTuple

from linklab.arrays import Floats
from linklab.measures.chance import has_collapsed, standing
from linklab.measures.report import PairReport
from linklab.wording import count
from linklab.workspace.scores import Scores

INFORMATIVENESS = (
    "The share of your pairs that the same method gets wrong without them. "
    "A mistaken pair scores high too, so this is not a mark of quality."
)


COHERENCE = (
    "Take one same-group pair and one different-groups pair. They pull against each other if "
    "either line casts a shadow on the other. Coherence is the share that do not."
)
HARDEST = "Ask me picks the hardest rows, whose pairs overlap even when every answer is right."


class Card(NamedTuple):
    term: str
    question: str
    value: float
    lead: str
    """A few words, always in view."""
    body: str
    aside: str = ""


class ScoreCards(NamedTuple):
    """None of it is a user's text."""

    summary: str
    explanation: str


def score_cards(scores: Scores) -> ScoreCards:
    cards = {INFORMATIVENESS: _informativeness(scores), COHERENCE: _coherence(scores)}
    sections = (
        f'<section class="ll-card" data-card="{card.term}"><h3>{card.question}</h3>{card.body}'
        f'<p class="ll-small">{meaning}</p></section>'
        for meaning, card in cards.items()
    )
    return ScoreCards("".join(map(_summary, cards.values())), "".join(sections) + _effect(scores))


def _summary(card: Card) -> str:
    value = "–" if math.isnan(card.value) else f"{card.value:.2f}"
    return (
        f'<span class="ll-measure" data-score="{card.term}"><span>{card.term.capitalize()}{card.aside}</span>'
        f'<strong class="ll-score">{value}</strong><span class="ll-small">{card.lead}</span></span>'
    )


def _informativeness(scores: Scores) -> Card:
    analysis = scores.analysis
    report, total = scores.report, analysis.guidance.n_scored
    card = Card("informativeness", "Anything new?", report.informativeness, "Needs a pair.", "")
    if not total:
        return card._replace(body="<p>Make your first pair to find out.</p>")
    if new := scores.n_informative:
        these = "your pair" if total == 1 else f"{new:,} of your {total:,} pairs"
        lead = f"{new:,} of {count(total, 'pair')} {'was' if new == 1 else 'were'} news to it."
        if total > len(analysis.guidance.pairs):  # most are pairs that she never made
            these = f"{new:,} of the {count(total, 'pair')} that your answers imply"
            lead = f"{_share(new / total).capitalize()} what you said was news."
        body = f"<p>On its own, the method gets {these} wrong: that is news to it.</p>"
    else:
        these, lead = (
            "your pair" if total == 1 else f"all {total:,} pairs",
            "Nothing new to it yet.",
        )
        body = f"<p>The method already gets {these} right. Try rows near a border.</p>"
    if implied := total - len(analysis.guidance.pairs):
        body += f'<p class="ll-small">The examples of your groups count as {count(implied, "pair")}.</p>'
    if not analysis.state.was_asked:
        reference = (
            "true pairs" if analysis.dataset.complete_labels is not None else "guessed pairs"
        )
        body += _standing(report.informativeness, report.random_sets.informativeness, reference)
    return card._replace(lead=lead, body=body)


def _coherence(scores: Scores) -> Card:
    analysis, report = scores.analysis, scores.report
    aside = " (estimate)" if report.is_estimate else ""
    if analysis.settings.learned_coherence and analysis.method.learns_metric:
        aside = f", learned distance{aside}"
    card = Card("coherence", "Do they agree?", report.coherence, "", "", aside)
    kinds = {"same group": len(report.must_link), "different groups": len(report.cannot_link)}
    if needed := [f"one “{kind}”" for kind, number in kinds.items() if not number]:
        return card._replace(
            lead="Needs a pair of each kind.", body=f"<p>Needs {' and '.join(needed)} pair.</p>"
        )

    overlapping, total = scores.overlap_counts
    about = "About " if report.is_estimate else ""
    counted = f"{about}{overlapping:,} of {total:,} same/different combinations overlap"
    chance = report.random_sets
    reference = (
        "true pairs"
        if analysis.dataset.complete_labels is not None
        else "pairs that fit the clusters"
    )
    if has_collapsed(chance.coherence):
        body = _by_mean_overlap(report, reference, len(analysis.X.T))
        return card._replace(lead="Near 0 for any set: cannot tell here.", body=body)
    if analysis.state.was_asked:
        return card._replace(
            lead="Cannot tell: low for hard questions.", body=f"<p>{counted}. {HARDEST}</p>"
        )
    unusual = sum(clash.unusual for clash in report.clashes)
    lead, sentence = (
        "No pair pulls against another.",
        "No “same” pair pulls against a “different” pair.",
    )
    if overlapping:
        lead = (
            f"{unusual:,} unusual {'clash' if unusual == 1 else 'clashes'}."
            if unusual
            else "No unusual clash."
        )
        sentence = f"{counted}, {f'{unusual:,}' if unusual else 'none'} unusually much."
    body = f"<p>{sentence}</p>{_standing(report.coherence, chance.coherence, reference)}"
    if len(chance.mean_overlap):
        body += (
            f'<p class="ll-small">Mean overlap (our own measure): {report.mean_overlap:.0%}; '
            f"random sets have {standing(report.mean_overlap, chance.mean_overlap).median:.0%}.</p>"
        )
    return card._replace(lead=lead, body=body)


def _by_mean_overlap(report: PairReport, reference: str, n_columns: int) -> str:
    place = standing(report.mean_overlap, report.random_sets.mean_overlap)
    how = "about as much as"
    if not place.low <= report.mean_overlap <= place.high:
        how = "more than" if report.mean_overlap > place.high else "less than"
    return (
        f"<p>With {count(n_columns, 'column')}, nearly any two links overlap a little. So coherence "
        "is near 0 for any set, and cannot tell good pairs from bad ones here.</p>"
        f'<p class="ll-small">Yours overlap {how} random {reference} do: the mean overlap is '
        f"{report.mean_overlap:.0%}, against {place.low:.0%} to {place.high:.0%}.</p>"
    )


def _effect(scores: Scores) -> str:
    analysis = scores.analysis
    total = analysis.guidance.n_scored
    applied = total and not analysis.refusal and not analysis.failure
    source = "answers" if analysis.guidance.group_of else "pairs"
    lines = {
        "Pairs satisfied": f"{scores.n_satisfied:,} of {total:,}" if applied else "–",
        f"Moved by the {source}": count(len(scores.moved_rows), "row") if applied else "–",
    }
    if scores.accuracy:
        before, after = scores.accuracy
        for title, name in ("Match with truth (ARI)", "ari"), ("Rand index", "rand"):
            old, new = getattr(before, name), getattr(after, name)
            lines[title] = f"{old:.3f} → {new:.3f}" if applied else f"{old:.3f}"
    rows = "".join(f"<dt>{title}</dt><dd>{value}</dd>" for title, value in lines.items())
    legend = (
        f'<p class="ll-small">Without {source} → with them, same seed. 1 is a perfect match.</p>'
    )
    return (
        f'<section class="ll-card" data-card="effect"><h3>What the {source} did</h3>'
        f"<dl>{rows}</dl>{legend if applied and scores.accuracy else ''}</section>"
    )


def _share(share: float) -> str:
    return "all" if share == 1 else f"{min(max(share, 0.01), 0.99):.0%} of"


def _standing(value: float, random_scores: Floats, reference: str) -> str:
    """A 0-to-1 strip with the band in which most random sets lie, and the same in words."""
    if not len(random_scores):
        return ""
    place = standing(value, random_scores)
    if place.above > 0.5:
        words = f"Higher than {_share(place.above)}"
    elif place.below > 0.5:
        words = f"Lower than {_share(place.below)}"
    else:
        words = "Typical of"
    return (
        f'<div class="ll-strip" aria-hidden="true">'
        f'<i style="left:{place.low:.1%};width:{place.high - place.low:.1%}"></i>'
        f'<b style="left:{value:.1%}"></b></div>'
        f'<p class="ll-small">{words} random sets of as many {reference} '
        f"(grey band: {place.low:.2f} to {place.high:.2f}).</p>"
    )
