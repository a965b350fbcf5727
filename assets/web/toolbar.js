// The same/different switch, the lasso, undo and redo, and the line that says what to do next.

import { button, el } from "./dom.js";

export class Toolbar {
  constructor(board) {
    this.board = board;
    const keyed = (label, key, action, title, swatch) =>
      button([swatch && el(`i.ll-swatch.${swatch}`), label, el("kbd", { "aria-hidden": true }, key)], action, {
        title,
        "aria-keyshortcuts": key,
      });
    this.kinds = {
      must: keyed("Same group", "S", () => board.setKind("must"), "A must-link", "must"),
      cannot: keyed("Different groups", "D", () => board.setKind("cannot"), "A cannot-link", "cannot"),
    };
    const toggleLasso = () => board.set({ lasso: !board.lasso, first: null });
    this.lasso = keyed("Lasso", "L", toggleLasso, "Put many points in the same group (or Shift and drag)");
    this.lasso.hidden = board.isGrid;
    this.ask = keyed("Ask me", "A", () => board.toggleAsking(), "LinkLab picks the pairs that would teach it most");
    this.undo = button("Undo", () => board.send("undo"), { title: "Ctrl+Z" });
    this.redo = button("Redo", () => board.send("redo"), { title: "Ctrl+Shift+Z" });
    this.status = el("p.ll-status", { role: "status" });
    const kinds = el("div.ll-switch", { role: "group", "aria-label": "Kind of pair" }, Object.values(this.kinds));
    const tools = el("div.ll-row", {}, kinds, this.lasso, this.ask, el("span.ll-gap"), this.undo, this.redo);
    this.root = el("div", {}, tools, this.status);
  }

  refresh() {
    const { board } = this;
    for (const [kind, node] of Object.entries(this.kinds)) {
      node.setAttribute("aria-pressed", kind === board.kind && !board.lasso);
    }
    this.lasso.setAttribute("aria-pressed", board.lasso);
    this.ask.hidden = !board.state.mayAsk;
    this.ask.setAttribute("aria-pressed", Boolean(board.state.asking));
    const waiting = board.root.dataset.waiting !== "0";
    this.undo.disabled = !board.state.canUndo && !waiting;
    this.redo.disabled = !board.state.canRedo && !waiting;
    const idle = board.first === null && !board.lasso && !waiting;
    const refusal = board.state.conflict && "A pair was not added: it contradicts others. See below.";
    const warning = board.hint || (idle && (board.state.notice || refusal));
    this.status.textContent = this.status.title = warning || board.prompt;
    this.status.classList.toggle("warning", Boolean(warning));
  }
}
