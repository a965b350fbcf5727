"""A piece of work at a glance, as text and as HTML: its clusters, its scores and its notes."""

import math
from dataclasses import dataclass
from html import escape

from linklab.results.describe.keywords import suggested_name
from linklab.results.describe.profiles import profiles
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.scores import Scores

CLUSTERS_LISTED = 30
HEADINGS = ("cluster", "name", "rows", "what sets it apart")


@dataclass(frozen=True)
class Overview:
    title: str
    clusters: list[tuple[str, str, str, str]]
    """The cells under HEADINGS."""
    scores: list[str]
    notes: list[str]

    @classmethod
    def of(cls, analysis: Analysis, notes: list[str]) -> "Overview":
        dataset = analysis.dataset
        title = (
            f"{dataset.table.title}: {count(len(dataset), 'row')} in "
            f"{count(len(analysis.clusters), 'cluster')}, by {analysis.method.estimator}"
        )
        return cls(title, _clusters(analysis), _scores(Scores(analysis)), notes)

    def text(self) -> str:
        lines = [HEADINGS, *self.clusters]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = [
            f"{number:>{widths[0]}}  {name:<{widths[1]}}  {size:>{widths[2]}}  {trait}".rstrip()
            for number, name, size, trait in lines
        ]
        return "\n".join([self.title, *table, *self.scores, *(f"Note: {n}" for n in self.notes)])

    def html(self) -> str:
        head = "".join(f'<th style="text-align:left">{name}</th>' for name in HEADINGS)
        body = ""
        for line in self.clusters:
            cells = "".join(f'<td style="text-align:left">{escape(cell)}</td>' for cell in line)
            body += f"<tr>{cells}</tr>"
        scores = "<br>".join(map(escape, self.scores))
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        # The class keeps Jupyter from reading the text between two dollar signs as mathematics.
        return (
            f'<div class="mathjax_ignore tex2jax_ignore"><p><b>{escape(self.title)}</b></p>'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<p>{scores}</p><ul>{notes}</ul></div>"
        )


def _clusters(analysis: Analysis) -> list[tuple[str, str, str, str]]:
    locked = {group.name for group in analysis.guidance.groups if group.is_closed}
    lines = []
    for number, name, profile in zip(
        analysis.numbers, analysis.clusters.names, profiles(analysis).clusters, strict=True
    ):
        trait = suggested_name(profile.keywords) or next(iter(profile.traits), "")
        shown = f"{name} (locked)" if name in locked else name or ""
        lines.append((str(number), shown, f"{profile.size:,}", trait))
    if (n_more := len(lines) - CLUSTERS_LISTED) > 0:
        return [*lines[:CLUSTERS_LISTED], ("…", "", "", f"and {n_more} more")]
    return lines


def _scores(scores: Scores) -> list[str]:
    guidance = scores.analysis.guidance
    if not guidance.n_scored:
        lines = ["Informativeness and coherence need a pair, or two examples."]
    else:
        report = scores.report
        coherence = f"{report.coherence:.2f}"
        if math.isnan(report.coherence):
            coherence = "needs a pair of each kind"
        lines = [
            f"Informativeness {report.informativeness:.2f}, coherence {coherence}.",
            f"Pairs satisfied: {scores.n_satisfied:,} of {guidance.n_scored:,}. "
            f"Rows moved: {len(scores.moved_rows):,}.",
        ]
    if scores.accuracy:
        before, after = scores.accuracy
        unguided = f", and {before.ari:.3f} without guidance" if guidance.n_answers else ""
        lines.append(f"Match with the true labels (ARI): {after.ari:.3f}{unguided}.")
    return lines
