"""A program over `Work` that makes the same work again. Its steps are tried before they are written."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from linklab.data.row_labels import RowLabels
from linklab.errors import InputError
from linklab.results.advise.offers import offers
from linklab.results.export.exports import added_columns
from linklab.results.export.program_opening import Opening
from linklab.results.export.program_text import Long, Source, call_text, is_literal
from linklab.workspace.fitting.cache import SideCache
from linklab.workspace.journal import Call, Journal, OfferWith, Rows
from linklab.workspace.state import State
from linklab.workspace.storage.packed_work import packed_work
from linklab.workspace.workspace import Workspace

# `Work.on`. It is handed in, since `Work` lies above this folder.
MakeWork = Callable[[Workspace], Any]

INDEX = "index"
PACKED = "# The answers, settings and clusters that no steps are known to give, packed."


def program(workspace: Workspace, make_work: MakeWork, *, is_read: bool) -> str:
    """It needs a variable `data`. With `is_read`, that is a data set, which takes no reading options."""
    opening, steps = _steps(workspace, make_work)
    keywords = opening.choices if is_read else opening.choices | opening.reading
    return "\n".join(["import linklab\n", _work_line(keywords), *steps, ""])


def script(workspace: Workspace, make_work: MakeWork) -> str:
    """The program, after the lines that load her file."""
    opening, steps = _steps(workspace, make_work)
    dataset, choices = opening.dataset, opening.choices
    lines = [
        '"""Makes your work again, and prints the table with its clusters."""\n',
        "# To install LinkLab, which is not on PyPI, get its source folder or its wheel, and run",
        "#     python -m pip install PATH",
        "# with the path or the git URL of that.",
    ]
    if dataset.is_built_in:
        lines.append("# The data comes with LinkLab, so no file is needed.\n")
    else:
        choices = {name: value for name, value in choices.items() if name != "roles"}
        # Through repr, a line break in the name cannot end the comment.
        lines += [
            f"# Put your data, {dataset.table.title!r}, in the folder that you run this script from,",
            "# or write its whole path in the line that starts with `data =`.\n",
        ]
    lines += ["import linklab\n", f"data = {opening.loading()}\n", _work_line(choices), *steps]
    return "\n".join([*lines, '\nprint(work.table().to_csv(index=False), end="")\n'])


def _work_line(keywords: dict[str, Any]) -> str:
    return call_text("work = linklab.Work", [Source("data")], keywords)


def _steps(workspace: Workspace, make_work: MakeWork) -> tuple[Opening, list[str]]:
    """Her steps if they give her table, and otherwise all the work as one value, which always does."""
    workspace = copy.copy(workspace)  # a download is made while she goes on clicking
    analysis = workspace.analyse()
    workspace.mark_shown(analysis)
    anchors = workspace.shown.anchors
    journal = workspace.journal or Journal(workspace.state, anchors)
    try:
        if found := _replayed(workspace, journal, make_work):
            return found
    except InputError:
        pass  # Work refuses what the board allowed, such as a row whose label repeats
    clusters = analysis.clusters.packed(workspace.dataset)
    text = packed_work(workspace.dataset, workspace.state, anchors, clusters)
    return Opening.nearest_to(workspace.state, workspace.dataset), _restoring(text)


def _replayed(
    workspace: Workspace, journal: Journal, make_work: MakeWork
) -> tuple[Opening, list[str]] | None:
    if not journal.calls and journal.start.says_anything:
        return None
    opening = Opening.nearest_to(journal.start, workspace.dataset)
    # The features and the prepared table are hers already, and are most of the cost.
    cache = SideCache()
    cache.follow(workspace.cache)
    work = make_work(Workspace(opening.dataset, opening.state, cache))
    work.analysis()
    lines = []
    is_renumbered = journal.anchors and work.workspace.shown.anchors != journal.anchors
    if work.workspace.state != journal.start or is_renumbered:
        if not journal.calls:
            return None
        work.restore(text := _packed_start(workspace, journal))
        lines += _restoring(text)
    replay = _Replay(work)
    steps = [replay.take(call) for call in journal.calls]
    if replay.needs_index:
        lines.append(f"{INDEX} = work.table().index")
    if _said(work.workspace.state) != _said(workspace.state):
        return None
    if not added_columns(work.analysis()).equals(added_columns(workspace.analyse())):
        return None
    return opening, lines + steps


def _said(state: State) -> tuple[object, ...]:
    """Without the record of how well questions were guessed, which no call repeats."""
    return state.cluster_inputs, [(name, inner.guidance) for name, inner in state.nested]


def _packed_start(workspace: Workspace, journal: Journal) -> str:
    held = copy.copy(workspace)
    held.state = journal.start
    dataset = workspace.dataset.with_schema(journal.start.schema)
    clusters = held.held.packed(dataset) if held.held else None
    return packed_work(dataset, journal.start, journal.anchors, clusters)


def _restoring(text: str) -> list[str]:
    return [PACKED, call_text("work.restore", [Long(text)], {})]


class _Replay:
    """Makes each call on a `Work`, and writes it."""

    def __init__(self, work: Any) -> None:
        self.work, self.needs_index = work, False
        self.labels = RowLabels(work.workspace.dataset.whole)

    def take(self, call: Call) -> str:
        work, name = self.work, "work"
        if call.inside is not None:
            work, name = work.inside(call.inside), f"work.inside({call.inside!r})"
        call = replace(call, arguments=tuple(self._resolved(work, a) for a in call.arguments))
        values = [self._with_rows(each, self.labels.labels) for each in call.arguments]
        if call.name == "only_groups":
            work.only_groups = values[0]
            return f"{name}.only_groups = {values[0]!r}"
        getattr(work, call.name)(*values, **call.keywords)
        written = [self._with_rows(each, self._written_labels) for each in call.arguments]
        return call_text(f"{name}.{call.name}", written, call.keywords)

    def _resolved(self, work: Any, argument: object) -> object:
        if not isinstance(argument, OfferWith):
            return argument
        for position, offer in enumerate(offers(work.analysis())):
            if position and offer.settings == argument.settings:
                return position
        raise InputError("That is not on offer.")

    def _with_rows(self, argument: object, named: Callable[[Sequence[int]], list[Any]]) -> object:
        if not isinstance(argument, Rows):
            return argument
        labels = named(argument.positions)
        if argument.values:
            return dict(zip(labels, argument.values, strict=True))
        return labels[0] if argument.is_single else labels

    def _written_labels(self, positions: Sequence[int]) -> list[Any]:
        labels = self.labels.labels(positions)
        if all(map(is_literal, labels)):
            return labels
        self.needs_index = True  # dates, for instance
        return [Source(f"{INDEX}[{position}]") for position in positions]
