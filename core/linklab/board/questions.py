"""The card of "Ask me": the question, and what is known of the progress."""

from typing import Any

from linklab.board.board import Board
from linklab.results.advise import asking, progress
from linklab.results.describe.comparing import Line, comparison, rest_of_row
from linklab.results.describe.usual import among_clusters
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.shown import Shown

NAMES_LISTED = 3


def card(analysis: Analysis, board: Board, shown: Shown) -> dict[str, Any]:
    dataset, kind = analysis.dataset, board.asking
    if kind == "page":
        return _page(analysis, board)
    rows: list[int] = []
    offers: list[str] = []
    is_checked = kind == "check" and len(analysis.state.spot_checks) >= progress.SPOT_CHECK_ROWS
    if kind == "pairs":
        rows = list(asking.next_pair(analysis) or ())
    elif not is_checked:
        pick = asking.random_row if kind == "check" else asking.next_row
        if question := pick(analysis):
            # In the groups' own order, so that a key keeps its meaning as far as it can.
            order = [group.name for group in analysis.guidance.groups]
            examples = sorted(question.offers, key=lambda example: order.index(example.group))
            rows = [question.row, *(example.row for example in examples)]
            offers = [example.group for example in examples]
    lines = comparison(analysis, rows) if rows else []
    asked = rows if kind == "pairs" else rows[:1]
    return {
        "kind": kind,
        "rows": rows,
        "names": [dataset.row_name(row) for row in rows],
        "offers": offers,
        "lines": lines,
        "among": _among(analysis, asked, offers, lines),
        "rest": [rest_of_row(dataset, row, lines) for row in asked],
        "unoffered": _unoffered(analysis, offers) if rows and kind != "pairs" else "",
        "ending": _ending(analysis, is_checked),
        "moved": shown.movements,
        "progress": _spot_check(analysis) if kind == "check" else _last_move(shown),
    }


def without_question(kind: str) -> dict[str, Any]:
    """The card stays when its question fails, so that she can choose another kind."""
    empty: dict[str, Any] = {"rows": [], "offers": [], "moved": [], "unoffered": "", "progress": ""}
    return empty | {"kind": kind, "ending": "Try another kind of question."}


def _among(
    analysis: Analysis, rows: list[int], offers: list[str], lines: list[Line]
) -> dict[str, Any]:
    columns = [line.column for line in lines if not line.is_text]
    clusters = asking.clusters_to_show(analysis, rows, offers) if columns else []
    return {
        "clusters": [
            {"name": analysis.cluster_names[h], "style": int(analysis.styles[h])} for h in clusters
        ],
        "columns": among_clusters(analysis, rows, clusters, columns) if clusters else [],
    }


def _unoffered(analysis: Analysis, offers: list[str]) -> str:
    """Why some of her groups have no key."""
    groups = [each for each in analysis.guidance.real_groups if each.name not in offers]
    sentences = []
    if len(offers) == asking.GROUPS_OFFERED and not all(each.is_closed for each in groups):
        sentences.append("The keys are for the likeliest groups, in the order that you made them.")
    if locked := _locked(analysis):
        sentences.append(locked)
    if defined := [each.name for each in groups if each.where is not None]:
        sentences.append(
            f"This row does not meet the condition of {_quoted(defined)}. "
            "“Other group…” puts it there anyway."
        )
    return " ".join(sentences)


def _locked(analysis: Analysis) -> str:
    names = [each.name for each in analysis.guidance.groups if each.lock and each.where is None]
    if not names:
        return ""
    if len(names) == 1:
        return f"{_quoted(names)} is locked, so it takes no rows until you unlock it."
    return f"{_quoted(names)} are locked, so they take no rows until you unlock them."


def _quoted(names: list[str]) -> str:
    return listed(names, lambda name: f"“{name}”", most=NAMES_LISTED)


def _page(analysis: Analysis, board: Board) -> dict[str, Any]:
    """Once a chosen group has no row left to check, the least sure group follows."""
    dataset, styles = analysis.dataset, analysis.styles.tolist()
    style = board.page_of
    is_named = style in styles and analysis.clusters.names[styles.index(style)]
    page = _open_page(analysis, board.page_rows)
    if is_named and not page:
        page = asking.page_to_check(analysis, styles.index(style))
    page = page or asking.page_to_check(analysis)
    rows = board.page_rows = page.rows if page else []
    return {
        "kind": "page",
        "group": page and analysis.cluster_names[page.cluster],
        "rows": rows,
        "names": [dataset.row_name(row) for row in rows],
        "offers": [],
        "lines": comparison(analysis, rows) if rows else [],
        "unoffered": _locked(analysis) if rows else "",
        "ending": "No group has a row left to check.",
        "moved": [],
        "progress": "These are the rows that it is least sure of. Move any that are wrong, and accept.",
    }


def _open_page(analysis: Analysis, rows: list[int]) -> asking.Page | None:
    """She may be in the middle of correcting it, so it stays for as long as it is a fair question."""
    guidance = analysis.guidance
    settled = {*guidance.group_of, *guidance.skipped_rows}
    if not rows or max(rows) >= len(analysis.labels) or not settled.isdisjoint(rows):
        return None
    label, *others = set(analysis.labels[rows].tolist())
    group = guidance.group(analysis.clusters.names[label] or "")
    return None if others or not group or group.is_closed else asking.Page(label, rows)


def _ending(analysis: Analysis, is_checked: bool) -> str:
    if is_checked:
        return "The spot check is done."
    if analysis.settings.k == 1:
        return "With one cluster, every answer would be “same”. Ask for more clusters."
    return "Nothing is left to ask."


def _last_move(shown: Shown) -> str:
    if not shown.movements:
        return ""
    return f"It asks the hardest. Your last answer moved {count(shown.movements[-1], 'row')}."


def _spot_check(analysis: Analysis) -> str:
    checks = analysis.state.spot_checks
    if not checks:
        return (
            f"Say where {progress.SPOT_CHECK_ROWS} random rows belong, to see how many are right."
        )
    return progress.spot_check_words(analysis)
