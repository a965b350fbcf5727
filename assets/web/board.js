// The board: turns picked rows into pairs, and keeps the plot, tools and list in step.
// The first click of a pair never leaves the browser, so a slow server cannot mispair clicks.

import * as channel from "./channel.js";
import { el, isTyping, KIND_WORDS, makePair, pairKey } from "./dom.js";
import { Grid } from "./grid.js";
import { usePictures } from "./pictures.js";
import { PairList } from "./pairlist.js";
import { QuestionCard } from "./question.js";
import { Scatter } from "./scatter.js";
import { Toolbar } from "./toolbar.js";

let board = null;
let stickyKind = "must";

export function render(component, url) {
  if (board?.parent !== component.parentElement || board.isGrid !== !component.data.view) {
    board?.destroy();
    board = new Board(component.parentElement, component.data.view && url(component.data.plotly));
  }
  const parts = channel.receive(component);
  if (parts) board.update({ ...component.data, ...parts });
  else board.root.dataset.waiting = "parts";
}

export function unmount(component) {
  if (board?.parent !== component.parentElement) return;
  board.destroy();
  board = null;
}

class Board {
  first = null;
  selected = null;
  lasso = false;
  hint = "";
  state = null;

  constructor(parent, plotlyUrl) {
    this.parent = parent;
    this.isGrid = !plotlyUrl;
    this.toolbar = new Toolbar(this);
    this.surface = this.isGrid ? new Grid(this) : new Scatter(this, plotlyUrl);
    this.list = new PairList(this);
    this.question = new QuestionCard(this);
    this.root = el("div.ll-board", {}, this.toolbar.root, this.question.root, this.surface.root, this.list.root);
    this.root.classList.toggle("ll-gallery", this.isGrid);
    parent.append(this.root);
    this.onKey = (event) => this.key(event);
    document.addEventListener("keydown", this.onKey);
  }

  destroy() {
    document.removeEventListener("keydown", this.onKey);
    channel.disconnect();
    this.surface.destroy();
    this.root.remove();
  }

  update(state) {
    if (state.data !== this.state?.data) this.first = this.selected = null;
    if (state.rows !== this.state?.rows) this.position = new Map(state.rows.rows.map((row, index) => [row, index]));
    if (state.pictures !== this.state?.pictures) usePictures(this.root, state.pictures);
    this.state = state;
    this.question.update(state);
    this.surface.update(state);
    this.list.update(state);
    this.refresh();
  }

  refresh() {
    if (!this.state) return;
    this.root.dataset.waiting = this.state.session ? channel.unacknowledged().length : "store";
    this.toolbar.refresh();
    this.question.refresh();
    this.list.refresh();
    this.surface.refresh();
  }

  get kind() {
    return stickyKind;
  }

  /** The pairs to draw: Python's, and those still on their way there. */
  get links() {
    const sent = channel.unacknowledged().filter((e) => e.type === "add" && e.data === this.state.data);
    return [...this.state.pairs, ...sent.flatMap((event) => event.pairs.map((pair) => ({ pair })))];
  }

  /** The pairs to bring forward: the selected one and its clashes, or a contradiction. */
  get spotlight() {
    const chosen = this.state.pairs.find((entry) => pairKey(entry.pair) === this.selected);
    if (chosen) return [chosen.pair, ...chosen.clashes.map(([other]) => other)];
    return this.state.conflict?.chain ?? [];
  }

  get prompt() {
    if (this.lasso) return "Draw a loop around points that belong together.";
    if (this.first !== null) {
      return `Row ${this.rowName(this.first)} picked. Now click its partner (${KIND_WORDS[this.kind]}). Esc cancels.`;
    }
    return `Click two ${this.isGrid ? "pictures" : "points"} that belong ${this.kind === "must" ? "together" : "apart"}.`;
  }

  rowName(row) {
    return this.state.rows.names?.[this.position.get(row)] ?? String(row + 1);
  }

  send(type, details = {}) {
    if (!this.state) return;
    this.hint = "";
    channel.send({ type, data: this.state.data, ...details });
    this.refresh();
  }

  set(changes) {
    Object.assign(this, { hint: "" }, changes);
    this.refresh();
  }

  setKind(kind) {
    stickyKind = kind;
    this.set({ lasso: false });
  }

  pick(row) {
    const first = this.first;
    this.set({ first: first === null ? row : null, selected: null });
    if (first !== null && first !== row) this.send("add", { pairs: [makePair(first, row, this.kind)] });
  }

  /** Must-link rows to the first of them. */
  group([hub, ...others]) {
    this.set({ lasso: false, first: null, hint: others.length ? "" : "A loop needs at least two points." });
    if (others.length) this.send("add", { pairs: others.map((row) => makePair(hub, row, "must")) });
  }

  key(event) {
    if (event.key === "Escape") return this.set({ first: null, selected: null, lasso: false });
    if (isTyping(event) || event.altKey) return;
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      this.send(key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (key === "s" || key === "d") this.setKind(key === "s" ? "must" : "cannot");
    else if (key === "l" && !this.isGrid) this.set({ lasso: !this.lasso, first: null });
    else if (key === "a") this.toggleAsking();
    else if (this.state?.asking && !event.repeat) this.question.key(key);
  }

  toggleAsking() {
    if (this.state?.mayAsk) this.send("ask", { on: !this.state.asking });
  }
}
