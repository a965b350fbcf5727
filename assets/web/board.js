// The board: turns picked rows into pairs, and keeps the plot, tools and list in step.
// The first click of a pair never leaves the browser, so a slow server cannot mispair clicks.

import * as channel from "./channel.js";
import { counted, el, isPair, isTyping, KIND_WORDS, makePair, pairKey } from "./dom.js";
import { Grid } from "./grid.js";
import { GroupList } from "./grouplist.js";
import { Legend } from "./legend.js";
import { usePictures } from "./pictures.js";
import { PairList } from "./pairlist.js";
import { ProposalBar } from "./proposal.js";
import { QuestionCard } from "./question.js";
import { Scatter } from "./scatter.js";
import { leaveSidebarMenu } from "./streamlit_internals.js";
import { RowTable } from "./table.js";
import { Toolbar } from "./toolbar.js";

const FIRST_LETTER = "A".charCodeAt(0);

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
  selecting = false;
  selection = new Set();
  /** The style of the only cluster to show, or null. */
  filter = null;
  hint = "";
  state = null;

  constructor(parent, plotlyUrl) {
    this.parent = parent;
    this.isGrid = !plotlyUrl;
    this.toolbar = new Toolbar(this);
    this.legend = new Legend(this);
    this.surface = this.isGrid ? new Grid(this) : new Scatter(this, plotlyUrl);
    this.list = new PairList(this);
    this.question = new QuestionCard(this);
    this.table = new RowTable(this);
    this.groups = new GroupList(this);
    this.proposal = new ProposalBar(this);
    this.parts = [this.toolbar, this.question, this.legend, this.surface, this.table, this.proposal, this.groups, this.list];
    const main = el("div.ll-main", {}, this.surface.root, this.table.root, this.proposal.root);
    this.root = el("div.ll-board", {}, this.toolbar.root, this.question.root, main, this.list.conflict, this.groups.root, this.list.root);
    this.root.classList.toggle("ll-gallery", this.isGrid);
    parent.append(this.root);
    this.onKey = (event) => this.key(event);
    document.addEventListener("keydown", this.onKey);
    document.addEventListener("pointerup", leaveMenu, true);
  }

  destroy() {
    document.removeEventListener("keydown", this.onKey);
    document.removeEventListener("pointerup", leaveMenu, true);
    channel.disconnect();
    this.surface.destroy();
    this.legend.destroy();
    this.root.remove();
  }

  update(sent) {
    const before = this.state;
    const labels = sent.labels === before?.letters ? before.labels : numbersOf(sent.labels);
    const state = { ...sent, labels, letters: sent.labels };
    if (state.data !== before?.data) Object.assign(this, { first: null, selected: null, selection: new Set(), filter: null });
    if (state.rows !== before?.rows) this.position = new Map(state.rows.rows.map((row, index) => [row, index]));
    if (state.pictures !== before?.pictures) usePictures(this.root, state.pictures);
    if (before && state.found && state.found[0] !== before.found?.[0]) this.selection = new Set(state.found[1]);
    if (!state.clusters.some(({ style }) => style === this.filter)) this.filter = null;
    this.state = state;
    for (const part of this.parts) part.update?.(state);
    this.refresh();
  }

  refresh() {
    if (!this.state) return;
    this.root.dataset.waiting = this.state.session ? channel.unacknowledged().length : "store";
    for (const part of this.parts) part.refresh?.();
  }

  get kind() {
    return stickyKind;
  }

  /** The pairs to draw: Python's, and those still on their way there. */
  get links() {
    const sent = channel.unacknowledged().filter((e) => e.type === "add" && e.data === this.state.data);
    return [...this.state.pairs, ...sent.flatMap((event) => event.pairs.filter(isPair).map((pair) => ({ pair })))];
  }

  /** The pairs to bring forward: the selected one and its clashes, or a contradiction. */
  get spotlight() {
    const chosen = this.state.pairs.find((entry) => pairKey(entry.pair) === this.selected);
    if (chosen) return [chosen.pair, ...chosen.clashes.map(([other]) => other)];
    return this.state.conflict?.chain.filter(isPair) ?? [];
  }

  get prompt() {
    if (this.selection.size) return `${counted(this.selection.size, "row")} selected.`;
    if (this.selecting) return this.isGrid ? "Click pictures, or drag a box around them." : "Click points, or draw a loop around them.";
    if (this.first !== null) {
      return `Row ${this.rowName(this.first)} picked. Click its partner (${KIND_WORDS[this.kind]}), or it again to cancel.`;
    }
    return `Click two ${this.isGrid ? "pictures" : "points"} that belong ${this.kind === "must" ? "together" : "apart"}.`;
  }

  rowName(row) {
    return this.state.outside?.[row]?.[2] ?? this.state.rows.names?.[this.position.get(row)] ?? String(row + 1);
  }

  /** The rows that "Put in" and "Move" are about. A picked row counts, so one click is enough. */
  get chosenRows() {
    return this.first === null ? [...this.selection] : [this.first];
  }

  isShown(label) {
    return this.filter === null || this.state.clusters[label].style === this.filter;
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
    this.set({ selecting: false });
  }

  pick(row, adds) {
    if (this.selecting || adds) return this.toggle(row, true);
    const first = this.first;
    this.set({ first: first === null ? row : null, selected: null, selection: new Set() });
    if (first !== null && first !== row) this.send("add", { pairs: [makePair(first, row, this.kind)] });
  }

  toggle(row, fromPlot) {
    const selection = new Set(this.chosenRows);
    if (!selection.delete(row)) selection.add(row);
    this.set({ selection, first: null });
    if (fromPlot) this.table.bringToTop([...selection]);
  }

  select(rows) {
    this.set({ selection: new Set([...this.selection, ...rows]), first: null, hint: rows.length ? "" : "No point is in that loop." });
    this.table.bringToTop([...this.selection]);
  }

  /** Send something about the chosen rows, and let go of them. */
  sendChosen(type, details) {
    const rows = this.chosenRows;
    this.set({ selection: new Set(), first: null, selecting: false });
    if (rows.length) this.send(type, { rows, ...details });
  }

  /** Must-link the selected rows to the first of them. */
  linkSelection() {
    const [hub, ...others] = this.selection;
    this.set({ selection: new Set(), selecting: false });
    this.send("add", { pairs: others.map((row) => makePair(hub, row, "must")) });
  }

  setFilter(filter) {
    this.filter = filter;
    this.surface.update(this.state);
    this.table.ask({ style: filter });
    this.refresh();
  }

  toggleSelecting() {
    this.set({ selecting: !this.selecting, first: null });
  }

  toggleAsking() {
    if (this.state?.hasTools) this.send("ask", { kind: this.state.asking ? null : this.state.firstAsked });
  }

  key(event) {
    if (event.key === "Escape") return this.escape();
    const key = event.key.toLowerCase();
    // In an empty field of ours there is no typing to undo.
    const isUndo = (event.ctrlKey || event.metaKey) && this.root.contains(event.target) && !event.target.value;
    if ((isTyping(event) && !isUndo) || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      this.send(key === "y" || event.shiftKey ? "redo" : "undo");
    } else if (key === "s" || key === "d") this.setKind(key === "s" ? "must" : "cannot");
    else if (key === "l") this.toggleSelecting();
    else if (key === "a") this.toggleAsking();
    else if (key === "t") this.table.toggle();
    else if (key === "r") this.list.startTyping(event);
    else if (this.state?.asking && !event.repeat) this.question.key(key, event);
  }

  escape() {
    if (this.legend.close()) return;
    if (this.state?.proposal) this.send("dismiss");
    this.set({ first: null, selected: null, selecting: false, selection: new Set() });
  }
}

/** Streamlit keeps the focus in a menu after a choice by pointer, where our keys would be typed. */
function leaveMenu(event) {
  if (!event.target.closest?.('[role="option"]')) return;
  setTimeout(leaveSidebarMenu, 100);
}

/** Labels come as a letter a row. */
function numbersOf(letters) {
  const numbers = new Uint16Array(letters.length);
  for (let index = 0; index < letters.length; index++) numbers[index] = letters.charCodeAt(index) - FIRST_LETTER;
  return numbers;
}
