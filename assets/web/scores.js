// The two scores, which open into their explanation, and below them the verdict, the next step and any notes.

import { button, el, fill } from "./dom.js";
import { VerdictPanel } from "./verdict.js";

export class ScorePanel {
  constructor(board) {
    this.board = board;
    this.summary = el("summary", { title: "What these mean" });
    this.explanation = el("div.ll-cards", { tabindex: 0, role: "region", "aria-label": "What the scores mean" });
    this.root = el("details.ll-scores", {}, this.summary, this.explanation);
    this.step = el("div.ll-step", { role: "status" });
    this.notes = el("div.ll-notes", { tabindex: 0, role: "region", "aria-label": "Notes" });
    this.verdict = new VerdictPanel(board, (said) => this.offers(said));
    this.advice = el("div.ll-advice", {}, this.verdict.root, this.step, this.notes);
  }

  update(state) {
    const { scores, notes = [], step } = state;
    this.verdict.update(state);
    this.root.hidden = !scores;
    // Python writes these, and puts no user's text in them.
    if (scores && scores.summary !== this.scores?.summary) this.summary.innerHTML = scores.summary;
    if (scores && scores.explanation !== this.scores?.explanation) this.explanation.innerHTML = scores.explanation;
    this.scores = scores;
    this.notes.hidden = !notes.length;
    const key = JSON.stringify(notes);
    if (key !== this.notesKey) fill(this.notes, notes.map((note) => this.said(note)));
    this.notesKey = key;
    this.showStep(step);
  }

  refresh() {
    this.verdict.refresh();
  }

  showStep(step) {
    const key = JSON.stringify(step);
    if (key !== this.stepKey) fill(this.step, step && this.said(step));
    this.stepKey = key;
  }

  said(said) {
    return el(`p.ll-said.${said.kind}`, {}, said.text, " ", this.offers(said));
  }

  offers({ actions }) {
    return actions.map(([label, event]) => button(label, () => this.act(event)));
  }

  act({ type, ...details }) {
    // The sets need their names before there is anything to send.
    if (type === "name sets") this.board.nameSets.open(details.sets);
    else if (type === "themes") this.board.newGroup.open(null, "names");
    else if (type === "review") this.board.list.showDoubted();
    else this.board.send(type, details);
  }
}
