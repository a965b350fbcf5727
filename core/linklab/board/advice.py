"""What stands beside the scores: notes on the fit, and the one next step. An action is an event."""

from collections.abc import Iterable
from typing import Any

from linklab.board.board import Board
from linklab.errors import Remedy
from linklab.results.advise.asking import first_kind
from linklab.results.advise.next_step import NextStep
from linklab.results.describe.findings import findings
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.configuring import may_configure
from linklab.workspace.commands.naming_sets import sets_to_name
from linklab.workspace.notes import fit_notes
from linklab.workspace.workspace import Workspace

Said = dict[str, Any]
ROWS_OF_A_SET = 6


def said(text: str, kind: str = "info", actions: dict[str, dict[str, Any]] | None = None) -> Said:
    return {"text": text, "kind": kind, "actions": list((actions or {}).items())}


def notes(workspace: Workspace, analysis: Analysis) -> list[Said]:
    if analysis.refusal:
        return []
    found = []
    if failure := analysis.failure:
        advice = "Remove one of those pairs. " if failure.remedies else ""
        text = f"The pairs could not be used. {failure.problem} {advice}These are the clusters without them."
        found.append(said(text, "error", _ways_out(workspace, failure.remedies)))
    for note in fit_notes(analysis):
        ways_out = _ways_out(workspace, [note.remedy] if note.remedy else [])
        if note.doubted:
            label = "This is right" if len(note.doubted) == 1 else "These are right"
            ways_out[label] = {"type": "confirm", "pairs": note.doubted}
        found.append(said(note.text, "warning", ways_out))
    # In an assignment, each of the examples would cost her an answer.
    if not workspace.terms and (sets := sets_to_name(analysis)):
        found.append(_offer_to_name(analysis, sets))
    is_free = may_configure(workspace, ["k", "avoided"])
    for sentence, column, rows, compare in findings(analysis, analysis.dataset.row_name):
        actions: dict[str, dict[str, Any]] = {}
        if column and is_free:
            actions = {f"Rely less on “{column}”": {"type": "avoid", "column": column}}
        elif compare and not workspace.terms:
            actions = {f"Compare by {compare}": _configure({"compare": compare})}
        elif rows and not workspace.terms:
            actions = {"Leave out": {"type": "exclude", "rows": rows}}
        found.append(said(sentence, "info", actions))
    return found


def _offer_to_name(analysis: Analysis, sets: list[list[int]]) -> Said:
    shown = [
        {
            "rows": rows[:ROWS_OF_A_SET],
            "names": [analysis.dataset.row_name(row) for row in rows[:ROWS_OF_A_SET]],
            "size": len(rows),
            "cluster": int(analysis.labels[rows[0]]),
        }
        for rows in sets
    ]
    event = {"type": "name sets", "sets": shown}
    if len(sets) == 1:
        text = f"You have linked {len(sets[0]):,} rows that look like a further group."
        return said(text, "info", {"Name it…": event})
    text = f"You have linked {len(sets)} sets of rows that look like groups."
    return said(text, "info", {"Name them…": event})


def standing(analysis: Analysis) -> str:
    """Why there are just these clusters."""
    if analysis.guidance.is_complete:
        return "There is a cluster for each of your groups, and no other."
    if analysis.state.is_accepted:
        return (
            "The clusters stand as you chose or edited them, and answers change only what they disagree "
            "with. Another number, setting or preference makes new ones round your groups."
        )
    return "LinkLab chose the number." if analysis.settings.k == "auto" else ""


def first_step(board: Board, analysis: Analysis) -> Said | None:
    """Before any answer. Built-in data is for trying a pair, which the line above the plot says."""
    if analysis.guidance.n_answers or analysis.failure:
        return None
    if analysis.refusal:
        return None
    themes = offer_of_themes(analysis)
    if board.asking:  # perhaps since the data before
        return said("Or begin with the themes that you expect.", "step", themes) if themes else None
    if analysis.dataset.is_built_in and not themes:
        return None
    if analysis.guidance.is_complete and all(group.is_closed for group in analysis.guidance.groups):
        return None
    ask = {"type": "ask", "kind": first_kind(analysis)}
    if themes:
        words = "Type the themes that you expect, or let it ask about the texts that tell it most."
        return said(words, "step", themes | {"Ask me": ask})
    return said(
        "Teach it your groups: it asks about the rows that tell it most.", "step", {"Ask me": ask}
    )


def offer_of_themes(analysis: Analysis) -> dict[str, dict[str, Any]]:
    """For texts, until she has a group. An assignment, whose data has its own key, allows no themes."""
    dataset = analysis.dataset
    if not dataset.column_with("text") or analysis.guidance.groups or dataset.own_key:
        return {}
    return {"Type your themes…": {"type": "themes"}}


def next_step(
    board: Board, workspace: Workspace, analysis: Analysis, step: NextStep
) -> Said | None:
    """None if she is taking it already, or may not. After a failure, its note has the way out."""
    is_taken = step.action == "ask" and board.asking and step.details in (None, board.asking)
    is_barred = step.action == "configure" and not may_configure(workspace, step.details)
    if is_taken or is_barred or analysis.failure:
        return None
    events = {
        "configure": _configure(step.details),
        "ask": {"type": "ask", "kind": step.details or first_kind(analysis)},
        "review": {"type": "review"},
    }
    return said(step.reason, "step", {step.label: events[step.action]})


def _ways_out(workspace: Workspace, remedies: Iterable[Remedy]) -> dict[str, dict[str, Any]]:
    """Inside a group, "count" sets the number of its parts."""
    return {
        label: {"type": "count", **settings} if "k" in settings else _configure(settings)
        for label, settings in remedies
        if may_configure(workspace, settings)
    }


def _configure(settings: dict[str, Any]) -> dict[str, Any]:
    return {"type": "configure", "settings": settings}
