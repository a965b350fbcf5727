// The board: turns picked rows into pairs, and keeps the plot, tools and list in step.
// The first click of a pair never leaves the browser, so a slow server cannot mispair clicks.

import { ClusterCards } from "./cards.js";
import { CoherenceView } from "./coherence.js";
import { counted, el, isPair, isTouch, isTyping, KIND_WORDS, makePair, pairKey } from "./dom.js";
import { ExampleList } from "./examplelist.js";
import { Failures } from "./failures.js";
import { Grid } from "./grid.js";
import { Movement } from "./movement.js";
import { NameSets } from "./namesets.js";
import { NewGroup } from "./newgroup.js";
import { newsOf } from "./news.js";
import { PairList } from "./pairlist.js";
import { usePictures } from "./pictures.js";
import { ProposalBar } from "./proposal.js";
import { QuestionCard } from "./question.js";
import { Review } from "./review.js";
import { Scatter } from "./scatter.js";
import { ScorePanel } from "./scores.js";
import { RowTable } from "./table.js";
import { Toolbar } from "./toolbar.js";
import { Viewer } from "./viewer.js";
import { WhyCard } from "./why.js";

const FIRST_LETTER = "A".charCodeAt(0);

export class Board {
  first = null;
  selected = null;
  selecting = false;
  selection = new Set();
  /** The style of the only cluster to show, or null. */
  filter = null;
  /** The style of the cluster whose card is pointed at, or null. */
  lit = null;
  /** The key of the answer that is pointed at in a list, or null. */
  pointedAnswer = null;
  /** The row of the picture that is pointed at or has the focus, or null. */
  pointedTile = null;
  hint = "";
  state = null;

  /** `plotly` gives the address of that script. Without `keysFrom`, keys act only while the board has the focus. */
  constructor(parent, channel, { isGrid, plotly, keysFrom, askForReview, askWhy, kind = "must" }) {
    Object.assign(this, { channel, isGrid, kind });
    this.failures = new Failures();
    this.review = new Review(this, askForReview);
    this.why = new WhyCard(this, askWhy);
    this.movement = new Movement(this);
    this.examples = new ExampleList(this);
    this.toolbar = new Toolbar(this);
    this.cards = new ClusterCards(this);
    this.scores = new ScorePanel(this);
    this.viewer = new Viewer(this);
    this.surface = isGrid ? new Grid(this) : new Scatter(this, plotly);
    this.list = new PairList(this);
    this.question = new QuestionCard(this);
    this.table = new RowTable(this);
    this.proposal = new ProposalBar(this);
    this.newGroup = new NewGroup(this);
    this.nameSets = new NameSets(this);
    // The surface comes before the cards, which may light it up as they change.
    this.parts = [this.toolbar, this.question, this.surface, this.cards, this.scores, this.table, this.proposal, this.list, this.newGroup, this.nameSets, this.viewer];
    this.parts.unshift(this.review, this.why, this.movement, this.examples);
    this.list.root.prepend(this.examples.root);
    // After the scores, into whose card it goes.
    this.parts.push(new CoherenceView(this));
    const main = el("div.ll-main", {}, this.question.root, this.proposal.root, this.surface.root, this.list.conflict);
    const side = el("div.ll-side", {}, this.why.root, this.scores.advice, isGrid && this.list.pairs, this.cards.root);
    if (!isGrid) this.list.root.prepend(this.list.pairs);
    const layout = el("div.ll-layout", {}, this.toolbar.root, this.scores.root, main, side, this.table.root, this.list.root);
    this.root = el("div.ll-board", { tabindex: -1 }, this.failures.root, layout, this.cards.menu.root, this.newGroup.root, this.nameSets.root, this.viewer.root);
    this.root.classList.toggle("ll-gallery", isGrid);
    parent.append(this.root);
    this.listening = new AbortController();
    const { signal } = this.listening;
    (keysFrom ?? this.root).addEventListener("keydown", (event) => this.key(event), { signal });
    // A button that was pressed may go, and the keys would go with its focus.
    if (!keysFrom) this.root.addEventListener("focusout", () => setTimeout(() => this.keepFocus()), { signal });
    for (const type of isGrid ? ["pointerover", "focusin"] : []) this.root.addEventListener(type, (event) => this.pointAtTile(event), { signal });
    document.addEventListener("pointerdown", (event) => this.cards.menu.pressed(event), { signal });
  }

  destroy() {
    this.listening.abort();
    this.channel.disconnect();
    this.review.destroy();
    this.why.destroy();
    this.movement.destroy();
    this.surface.destroy();
    this.viewer.destroy();
    this.root.remove();
  }

  keepFocus() {
    if (document.activeElement === document.body && this.root.matches(":hover")) this.root.focus({ preventScroll: true });
  }

  receive(data, transmit) {
    const sent = this.channel.receive(data, transmit);
    if (sent) this.update(sent);
    else this.root.dataset.waiting = "parts";
  }

  /** Whether Python has answered every event. */
  get isAnswered() {
    return !this.channel.outbox.length;
  }

  update(sent) {
    const before = this.state;
    const labels = sent.labels === before?.letters ? before.labels : numbersOf(sent.labels);
    const state = { ...sent, labels, letters: sent.labels };
    if (state.data !== before?.data) Object.assign(this, { first: null, selected: null, selection: new Set(), filter: null, lit: null, hint: "" });
    if (state.rows !== before?.rows) this.position = new Map(state.rows.rows.map((row, index) => [row, index]));
    if (state.pictures !== before?.pictures) usePictures(this.root, state.pictures);
    if (before && state.found && state.found[0] !== before.found?.[0]) this.selection = new Set(state.found[1]);
    if (!state.clusters.some(({ style }) => style === this.filter)) this.filter = null;
    this.state = state;
    this.root.classList.toggle("ll-bare", !state.hasTools);
    this.failures.begin(state.failed);
    this.failures.forEach(this.parts, (part) => part.update?.(state));
    this.refresh();
  }

  refresh() {
    if (!this.state) return;
    this.root.dataset.waiting = this.state.session ? this.channel.outbox.length : "store";
    // An entry that has been deleted never reports that the pointer left it.
    if (!this.root.querySelector(":is(.ll-pairs, .ll-examples) li:is(:hover, :focus-within)")) this.pointedAnswer = null;
    this.failures.forEach(this.parts, (part) => part.refresh?.());
    this.ringTiles();
  }

  /** The rows that would move without the answer that is pointed at, or else the chosen one. */
  get swayed() {
    return this.review.effectOf(this.pointedAnswer ?? this.selected)?.rows ?? [];
  }

  pointAtAnswer(answer) {
    this.pointedAnswer = answer && pairKey(answer);
    if (answer) this.review.want(answer);
    this.surface.refresh();
    this.ringTiles();
  }

  ringTiles() {
    if (!this.isGrid) return;
    const swayed = new Set(this.swayed);
    for (const [row, tile] of this.surface.tiles) tile.classList.toggle("swayed", swayed.has(row));
  }

  /** A picture has no tooltip of ours, so the line above says whether it would make news. */
  pointAtTile({ target }) {
    const tile = target.closest(".ll-tile");
    this.pointedTile = tile && Number(tile.dataset.row);
    if (this.first !== null) this.toolbar.refresh();
  }

  /** The pairs to draw: Python's, and those still on their way there. */
  get links() {
    const sent = this.channel.outbox.filter((e) => e.type === "add" && e.data === this.state.data);
    return [...this.state.pairs, ...sent.flatMap((event) => event.pairs.filter(isPair).map((pair) => ({ pair })))];
  }

  /** The pairs to bring forward: the selected one and its clashes, or a contradiction. */
  get spotlight() {
    const chosen = this.state.pairs.find((entry) => pairKey(entry.pair) === this.selected);
    if (chosen) return [chosen.pair, ...chosen.clashes.map(([other]) => other)];
    const pointed = this.state.pairs.find((entry) => pairKey(entry.pair) === this.pointedAnswer);
    if (pointed) return [pointed.pair];
    return this.state.conflict?.chain.filter(isPair) ?? [];
  }

  get prompt() {
    if (this.selection.size) return `${counted(this.selection.size, "row")} selected.`;
    const click = isTouch() ? "Tap" : "Click";
    if (this.selecting && this.isGrid) return isTouch() ? "Tap pictures to select them." : "Click pictures, or drag a box around them.";
    if (this.selecting) return `${click} points, or draw a loop around them.`;
    if (this.first !== null) {
      const news = newsOf(this, this.pointedTile);
      if (news) return news.text;
      return `Row ${this.rowName(this.first)} picked. ${click} its partner (${KIND_WORDS[this.kind]}), or it again to cancel.`;
    }
    if (this.state.outcome?.isWithout) return "These are the clusters without your answers.";
    return `${click} two ${this.isGrid ? "pictures" : "points"} that belong ${this.kind === "must" ? "together" : "apart"}.`;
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
    this.channel.send({ type, data: this.state.data, ...details });
    this.refresh();
  }

  set(changes) {
    Object.assign(this, { hint: "" }, changes);
    this.refresh();
  }

  setKind(kind) {
    this.set({ kind, selecting: false });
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

  light(lit) {
    this.lit = lit;
    this.surface.refresh();
  }

  toggleSelecting() {
    this.set({ selecting: !this.selecting, first: null });
  }

  toggleAsking() {
    if (this.state?.hasTools) this.send("ask", { kind: this.state.asking ? null : this.state.firstAsked });
  }

  key(event) {
    if (event.target.closest?.("dialog")) return;
    this.surface.key?.(event);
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
    else if (key === "w" && this.state?.outcome?.hasAnswers) this.scores.verdict.compare.click();
    else if (key === "t") this.table.toggle();
    else if (key === "r") this.list.startTyping(event);
    else if (this.state?.asking && !event.repeat) this.question.key(key, event);
  }

  escape() {
    if (this.cards.menu.close()) return;
    this.scores.root.open = false;
    if (this.state?.proposal) this.send("dismiss");
    else if (this.state?.outcome?.isWithout && this.first === null) this.send("compare", { without: false });
    this.set({ first: null, selected: null, selecting: false, selection: new Set() });
  }
}

/** Labels come as a letter a row. */
function numbersOf(letters) {
  const numbers = new Uint16Array(letters.length);
  for (let index = 0; index < letters.length; index++) numbers[index] = letters.charCodeAt(index) - FIRST_LETTER;
  return numbers;
}
