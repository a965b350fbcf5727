"""The live scores as HTML, each with a sentence on what it means here."""

import math
from html import escape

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


def score_cards(scores: Scores) -> str:
    return f'<div class="ll-cards">{_informativeness(scores)}{_coherence(scores)}{_effect(scores)}</div>'


def _informativeness(scores: Scores) -> str:
    analysis = scores.analysis
    report, total = scores.report, analysis.guidance.n_scored
    if not total:
        body = "<p>Make your first pair to find out.</p>"
    else:
        if new := scores.n_informative:
            these = "your pair" if total == 1 else f"{new:,} of your {total:,} pairs"
            sentence = f"On its own, the method gets {these} wrong: that is news to it."
        else:
            these = "your pair" if total == 1 else f"all {total:,} pairs"
            sentence = f"The method already gets {these} right. Try rows near a border."
        reference = (
            "true pairs" if analysis.dataset.complete_labels is not None else "guessed pairs"
        )
        body = f"<p>{sentence}</p>"
        if implied := total - len(analysis.guidance.pairs):
            body += f'<p class="ll-small">Your groups count as {count(implied, "pair")}.</p>'
        body += _standing(report.informativeness, report.random_sets.informativeness, reference)
    return _card("informativeness", "Anything new?", INFORMATIVENESS, report.informativeness, body)


def _coherence(scores: Scores) -> str:
    analysis = scores.analysis
    report = scores.report
    n_must, n_cannot = len(report.must_link), len(report.cannot_link)
    if not (n_must and n_cannot):
        kinds = {"same group": n_must, "different groups": n_cannot}
        needed = [f"one “{kind}”" for kind, number in kinds.items() if not number]
        body = f"<p>Needs {' and '.join(needed)} pair.</p>"
    else:
        overlapping, total = scores.overlap_counts
        unusual = sum(clash.unusual for clash in report.clashes)
        if not overlapping:
            sentence = "No “same” pair pulls against a “different” pair."
        else:
            about = "About " if report.is_estimate else ""
            sentence = (
                f"{about}{overlapping:,} of {total:,} same/different "
                f"combinations overlap, {f'{unusual:,}' if unusual else 'none'} unusually much."
            )
        chance = report.random_sets
        reference = (
            "true pairs"
            if analysis.dataset.complete_labels is not None
            else "pairs that fit the clusters"
        )
        body = f"<p>{sentence}</p>{_standing(report.coherence, chance.coherence, reference)}"
        if has_collapsed(chance.coherence):
            body = _by_mean_overlap(report, reference, len(analysis.X.T))
        elif len(chance.mean_overlap):
            body += (
                f'<p class="ll-small">Mean overlap (our own measure): {report.mean_overlap:.0%}; '
                f"random sets have {standing(report.mean_overlap, chance.mean_overlap).median:.0%}.</p>"
            )
    aside = ""
    if analysis.settings.learned_coherence and analysis.method.learns_metric:
        aside += ", learned distance"
    if report.is_estimate:
        aside += " (estimate)"
    return _card("coherence", "Do they agree?", COHERENCE, report.coherence, body, aside)


def _by_mean_overlap(report: PairReport, reference: str, n_columns: int) -> str:
    place = standing(report.mean_overlap, report.random_sets.mean_overlap)
    how = "about as much as"
    if not place.low <= report.mean_overlap <= place.high:
        how = "more than" if report.mean_overlap > place.high else "less than"
    return (
        f"<p>They pull against each other {how} random {reference} do: the mean overlap is "
        f"{report.mean_overlap:.0%}, against {place.low:.0%} to {place.high:.0%}.</p>"
        f'<p class="ll-small">With {count(n_columns, "column")}, nearly any two links overlap a little, '
        "so coherence cannot tell one set from another.</p>"
    )


def _effect(scores: Scores) -> str:
    analysis = scores.analysis
    total = analysis.guidance.n_scored
    applied = total and not analysis.preview and not analysis.failure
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


def _card(term: str, question: str, meaning: str, value: float, body: str, aside: str = "") -> str:
    return (
        f'<section class="ll-card" data-card="{term}"><header><h3>{question}'
        f'<abbr title="{escape(meaning)}">{term.capitalize()}{aside}</abbr></h3>'
        f'<strong class="ll-score">{"–" if math.isnan(value) else f"{value:.2f}"}</strong>'
        f"</header>{body}</section>"
    )


def _share(share: float) -> str:
    return "all" if share == 1 else f"{min(share, 0.99):.0%} of"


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
