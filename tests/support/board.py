"""A browser tab without the browser: it sends the board's events, and reads what comes back."""

import json
import time

from linklab.board import controls, reviews
from linklab.board.board import Board
from linklab.board.drawing import drawing
from linklab.board.events import apply_events
from linklab.board.reviewer import Reviewer
from linklab.board.score_cards import score_cards
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace


class Tab:
    def __init__(self, dataset, **settings):
        self.workspace, self.board = Workspace(dataset), Board()
        self.workspace.apply(Configure(settings))
        self.n_sent, self.parts, self.reviewer = 0, {}, Reviewer()
        self.draw()

    def message(self, *events):
        return {"session": self.board.session, "client": "test", "events": list(events)}

    def event(self, type, **details):
        self.n_sent += 1
        return {"type": type, "data": self.state["data"], "number": self.n_sent, **details}

    def deliver(self, message, **options):
        apply_events(self.board, message, {self.workspace.dataset.key: self.workspace}, **options)
        return self.draw()

    def send(self, type, **details):
        return self.deliver(self.message(self.event(type, **details)))

    def type_pair(self, a, b, kind="must"):
        return self.send("type", rows=[str(a), str(b)], kind=kind)

    def draw(self):
        """What the browser is sent, as it would parse it."""
        workspace, board = self.workspace, self.board
        analysis = workspace.analyse()
        workspace.mark_shown(analysis)
        analysis = board.viewed(workspace).analyse() if board.inside else analysis
        state = controls.status(board, workspace) | controls.tools(
            board, workspace, Scores(analysis)
        )
        state["review"] = reviews.known(self.reviewer, board, workspace, analysis)
        proposed = controls.proposed_clusters(board, analysis)
        update = drawing(Scores(analysis), state, workspace.view, proposed)
        cached = {name: part["tag"] for name, part in self.parts.items()}
        self.state = json.loads(json.dumps(update.as_json(cached)))
        self.parts |= {name: part for name, part in self.state["parts"].items() if "value" in part}
        self.cards = "".join(score_cards(Scores(analysis)))
        return self.state

    def ask_for_review(self, **question):
        question = {"tag": self.state["review"]["tag"], **question}
        found = reviews.answer(self.reviewer, self.board, self.workspace, question)
        return json.loads(json.dumps(found))

    def review(self, **question):
        """Keeps asking, as the browser does, until nothing more is coming."""
        deadline = time.monotonic() + 120
        while (found := self.ask_for_review(**question))["status"] in ("working", "busy"):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return found

    def pairs(self):
        return [tuple(entry["pair"]) for entry in self.state["pairs"]]

    def numbers(self):
        """Of each drawn row's cluster."""
        styles = [cluster["style"] for cluster in self.state["clusters"]]
        return [styles[ord(letter) - ord("A")] + 1 for letter in self.parts["labels"]["value"]]
