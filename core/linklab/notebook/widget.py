"""The widget. Scripts and messages all go through the kernel, so it needs no server and no CDN.

Its other end is assets/web/in_notebook.js.
"""

import gzip
import json
import re
from functools import cache
from typing import Any

import anywidget
import traitlets

from linklab.board.board import Board
from linklab.board.updates import tag_of
from linklab.errors import InputError
from linklab.notebook.line import Line
from linklab.paths import ASSETS, BOARD_STYLES, plotly_folder
from linklab.workspace.front import Held

WEB = ASSETS / "web"
ENTRY = "in_notebook.js"
STYLES = *BOARD_STYLES, "notebook.css"
# A page that is reloaded or closed does not say so.
MOST_LINES = 8


class BoardWidget(anywidget.AnyWidget):
    _esm = (WEB / "notebook_loader.js").read_text(encoding="utf-8")
    _css = "".join((WEB / name).read_text(encoding="utf-8") for name in STYLES)
    scripts: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, held: Held, group: str | None, view: str) -> None:
        dataset = held.workspace.dataset
        if view == "gallery" and dataset.pictures is None:
            raise InputError('This data has no pictures. Leave out view="gallery".')
        super().__init__(scripts=_scripts())
        self._held, self._inside = held, (dataset.key, group) if group else None
        self._is_gallery = view == "gallery" or (
            view == "auto" and dataset.table.pictures is not None
        )
        self._lines: dict[str, Line] = {}
        held.watchers.append(self._changed)
        self.on_msg(self._received)

    def _received(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        client = message["client"]
        if message.get("wants") == "plotly":
            self.send({"client": client}, [_plotly()])
            return
        with self._held.lock:
            if "selected" in message and client in self._lines:
                self._held.selection = self._lines[client].selection(self._held.workspace, message)
                return
            if question := message.get("why"):
                asker = self._lines.get(client)
                found = asker and asker.why(self._held.workspace, question)
                self.send({"client": client, "why": json.dumps(found)})
                return
            if question := message.get("review"):
                asker = self._lines.get(client)
                found = asker and asker.review(self._held.workspace, question)
                self.send({"client": client, "review": json.dumps(found), "tag": question["tag"]})
                return
            line = self._lines.pop(client, None) or Line(
                Board(inside=self._inside), self._is_gallery
            )
            self._lines = dict(list(self._lines.items())[1 - MOST_LINES :]) | {client: line}
            workspace = self._held.workspace
            before = workspace.state, workspace.view
            update = line.answer(workspace, message)
            self.send({"client": client, "update": json.dumps(update)})
            if workspace.state is not before[0] or workspace.view != before[1]:
                line.is_current = False  # so that it is not told
                for watcher in self._held.watchers:
                    watcher()
                line.is_current = True

    def _changed(self) -> None:
        """The browser then asks for the update, so a loop of a thousand steps is not drawn at each."""
        for client, line in self._lines.items():
            if line.is_current:
                line.is_current = False
                self.send({"client": client, "changed": True})

    def __repr__(self) -> str:
        return "LinkLab's board. Run this cell in a notebook to see it."


@cache
def _scripts() -> dict[str, Any]:
    """The entry's source, and that of all that it imports."""
    sources: dict[str, str] = {}
    wanted = [ENTRY]
    while wanted:
        if (name := wanted.pop()) not in sources:
            sources[name] = (WEB / name).read_text(encoding="utf-8")
            wanted += re.findall(r'from "\./(\w+\.js)"', sources[name])
    return {"entry": ENTRY, "sources": sources, "tag": tag_of(sources)}


@cache
def _plotly() -> bytes:
    return gzip.compress((plotly_folder() / "plotly.min.js").read_bytes(), 3)
