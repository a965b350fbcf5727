// The pictures, in a band for each cluster. A click on one picks it, as a click on a point does.

import { bandRows, fitBands, USUAL_SIDE } from "./bands.js";
import { Cursor } from "./cursor.js";
import { arrange, askedRows, button, counted, el, focusedNear, isTouch, isTyping, keyedButton } from "./dom.js";
import { Dragging } from "./dragging.js";
import { colourOf } from "./marks.js";
import { thumbnail } from "./pictures.js";

// How many pictures are added at a time where one cluster is shown alone.
const PAGE = 500;
// Pictures change places only after this long without the pointer moving, or the next click would miss.
const CALM_MS = 1000;
const BADGES = { must: "same", cannot: "differs" };
const RELATIONS = { must: "Same group as", cannot: "Different group from" };
const PARTNERS_NAMED = 8;
const HELP = {
  mouse: "Double-click to enlarge. Drag a picture to the cluster that it belongs in, also its own. Shift and drag selects many.",
  touch: "Tap a picture, and then Enlarge, or Put in to move it. Select takes several.",
};
const KEY = "“same” and “differs” mark your pairs, and ★ an example.";

export class Grid {
  tiles = new Map();
  marked = [];
  partners = new Map();
  onView = new Set();
  /** The clusters' cards, by style. */
  headings = new Map();
  pages = 1;
  lastActive = 0;
  /** The row under the pointer, or null. */
  pointed = null;

  constructor(board) {
    this.board = board;
    this.stage = el("div.ll-stage.ll-grid");
    this.dragging = new Dragging(board, this.stage);
    this.cursor = new Cursor(this.stage);
    this.viewer = board.viewer;
    this.enlarge = keyedButton("Enlarge", "E", () => this.viewer.open(board.chosenRows.at(-1)), { title: "The picked picture" });
    this.help = el("p.ll-small");
    this.root = el("div.ll-surface", {}, this.dragging.root, this.stage, el("div.ll-caption", {}, this.help, this.enlarge));
    this.stage.onpointermove = this.stage.onpointerdown = () => (this.lastActive = performance.now());
    this.stage.onpointerover = (event) => this.pointAt(rowOf(event.target));
    this.stage.onpointerleave = (event) => {
      if (event.pointerType === "mouse") this.lastActive = 0;
      this.pointAt(null);
    };
    this.resizing = new ResizeObserver(() => this.state && this.regroup(false));
    this.resizing.observe(this.stage);
  }

  destroy() {
    clearTimeout(this.timer);
    this.resizing.disconnect();
    this.cursor.destroy();
  }

  update(state) {
    const isNew = state.data !== this.state?.data;
    const isRefiltered = this.board.filter !== this.filter;
    if (isNew) [this.tiles, this.onView] = [new Map(), new Set()];
    if (isNew || isRefiltered) [this.pages, this.stage.scrollTop] = [1, 0];
    [this.state, this.filter] = [state, this.board.filter];
    for (const [row, tile] of this.tiles) this.tint(tile, row);
    this.regroup(isNew || isRefiltered);
    this.stage.dataset.ready = state.data;
  }

  key(event) {
    if (event.key === "Escape") this.dragging.cancel();
    if (event.key.toLowerCase() !== "e" || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = (this.cursor.isInUse ? rowOf(event.target) : null) ?? this.pointed ?? rowOf(event.target) ?? this.board.chosenRows.at(-1);
    if (row !== undefined) this.viewer.open(row);
  }

  /** @param {HTMLElement[]} cards */
  takeHeadings(cards) {
    this.headings = new Map(cards.map((card) => [card.dataset.style, card]));
    this.cursor.through(() => this.placeHeadings());
  }

  placeHeadings() {
    for (const band of this.stage.children) {
      const [title, ...buttons] = band.fixtures;
      // A band outlives its cluster until the pointer rests.
      arrange(band.firstChild, [title, this.headings.get(band.dataset.style), ...buttons].filter(Boolean));
    }
  }

  tint(tile, row) {
    const { labels, clusters, palette } = this.state;
    const colour = colourOf(palette, clusters[labels[row]].style);
    if (tile.colour !== colour) tile.style.setProperty("--ll-cluster", (tile.colour = colour));
  }

  /** The rows that a band should not leave out, the most pressing first. */
  get wanted() {
    const { state } = this;
    const latest = [state.examples, state.pairs.flatMap(({ pair }) => pair.slice(0, 2))].map((rows) => rows.slice(-PAGE).reverse());
    return [...askedRows(state), ...(state.proposal?.ringed ?? []), ...latest.flat()];
  }

  /** The rows of the selected pair and its clashes, or of a contradiction. */
  get spotlit() {
    const { selected, spotlight } = this.board;
    return selected || this.state.conflict ? spotlight.flatMap(([a, b]) => [a, b]) : [];
  }

  regroup(now) {
    clearTimeout(this.timer);
    const { labels, clusters, pictures } = this.state;
    const { wanted, spotlit, filter } = this;
    // One pixel is left over for rounding.
    const [width, height] = [this.stage.offsetWidth, this.stage.offsetHeight].map((length) => length - 3);
    const layout = [labels, JSON.stringify([clusters.map(({ name, style }) => [name, style]), this.pages, filter, wanted, spotlit, width, height])];
    if (!now && layout.every((part, index) => part === this.layout[index])) return;
    if (!now && (this.board.first !== null || this.dragging.press || performance.now() - this.lastActive < CALM_MS)) {
      this.timer = setTimeout(() => this.regroup(false), 150);
      return;
    }
    this.layout = layout;
    const members = clusters.map(() => []);
    labels.forEach((label, row) => members[label].push(row));
    const sizes = members.map((rows) => rows.length);
    const plan = filter === null ? fitBands({ width, height, shape: pictures.shape, sizes }) : { side: USUAL_SIDE, columns: 1 };
    this.stage.style.setProperty("--ll-side", `${plan.side}px`);
    this.stage.style.setProperty("--ll-columns", plan.columns);
    const { tile, isInUse } = this.cursor;
    const focused = tile && (isInUse || tile === focusedNear(this.stage)) ? [rowOf(tile)] : [];
    const shown = members.map((rows, h) => {
      if (filter === null) return bandRows(rows, plan.capacity, wanted, this.onView, [...focused, ...spotlit]);
      return this.board.isShown(h) ? rows.slice(0, this.pages * PAGE) : [];
    });
    if (filter === null) this.onView = new Set(shown.flat());
    this.cursor.through(() => {
      while (this.stage.children.length > clusters.length) this.stage.lastChild.remove();
      shown.forEach((rows, h) => this.fillBand(h, rows, sizes[h]));
      this.placeHeadings();
    });
  }

  fillBand(h, rows, size) {
    const { board, filter } = this;
    const { name, style } = this.state.clusters[h];
    const band = this.stage.children[h] ?? this.stage.appendChild(el("section.ll-band", {}, el("header"), el("div.ll-tiles")));
    band.hidden = !board.isShown(h);
    band.dataset.style = style;
    const total = size.toLocaleString("en");
    const about = JSON.stringify([name, style, size, filter, rows.length < size]);
    // An unchanged heading is left alone, so that its button keeps the focus.
    if (band.about !== about) {
      band.about = about;
      const all = { class: "ll-all", "aria-label": `See all ${total} of ${name}` };
      band.fixtures = [
        el("h3", {}, name),
        filter === null && rows.length < size && button(`All ${total}`, () => board.setFilter(style), all),
        filter !== null && button("Back to all clusters", () => board.setFilter(null)),
      ];
    }
    const nodes = rows.map((row) => this.tile(row));
    const more = () => {
      this.pages += 1;
      this.regroup(true);
    };
    if (filter !== null && !band.hidden && rows.length < size) nodes.push(button("Show more", more));
    arrange(band.lastChild, nodes);
  }

  tile(row) {
    if (!this.tiles.has(row)) {
      const name = this.board.rowName(row);
      const attributes = { class: "ll-tile", title: name, "aria-label": `Picture ${name}`, "data-row": row };
      this.tiles.set(row, button(thumbnail(this.state.pictures, row), (event) => this.click(row, event), attributes));
      this.tint(this.tiles.get(row), row);
    }
    return this.tiles.get(row);
  }

  click(row, event) {
    if (this.dragging.justDragged) return;
    // Two quick clicks may also end one pair and begin the next. Those are no double click.
    const isDouble = event.detail === 2 && this.board.first === row;
    this.board.pick(row, event.ctrlKey || event.metaKey || event.shiftKey);
    if (isDouble) this.viewer.open(row);
  }

  pointAt(row) {
    this.pointed = row;
    for (const tile of this.stage.querySelectorAll(".partner")) tile.classList.remove("partner");
    for (const [other] of this.partners.get(row) ?? []) if (this.tiles.get(other)?.isConnected) this.tile(other).classList.add("partner");
  }

  refresh() {
    const { board, state } = this;
    for (const tile of this.marked) {
      tile.classList.remove("picked", "lit", "partner");
      tile.title = board.rowName(Number(tile.dataset.row));
      delete tile.dataset.badge;
      delete tile.dataset.example;
    }
    this.marked = [];
    const mark = (row) => this.marked[this.marked.push(this.tile(row)) - 1];
    this.partners = partnersOf(board.links);
    for (const [row, partners] of this.partners) {
      const tile = mark(row);
      tile.dataset.badge = partners.length === 1 ? BADGES[partners[0][1]] : counted(partners.length, "pair");
      const lines = partners.slice(-PARTNERS_NAMED).map(([other, kind]) => `${RELATIONS[kind]} ${board.rowName(other)}`);
      tile.title = [board.rowName(row), ...lines].join("\n");
    }
    for (const row of state.examples) mark(row).dataset.example = "★";
    const similar = state.proposal?.ringed ?? [];
    for (const row of [...board.spotlight.flatMap(([a, b]) => [a, b]), ...state.marked, ...similar]) {
      mark(row).classList.add("lit");
    }
    for (const row of [...askedRows(state), ...board.chosenRows]) mark(row).classList.add("picked");
    this.pointAt(this.pointed);
    this.enlarge.disabled = !board.chosenRows.length;
    if (board.selected !== this.selected) {
      this.selected = board.selected;
      this.regroup(false);
    }
    // Later, because the tools and the proposal may yet take the focus or lose it.
    queueMicrotask(() => this.cursor.recover(board.root));
    const help = HELP[isTouch() ? "touch" : "mouse"];
    this.help.textContent = this.partners.size || state.examples.length ? `${help} ${KEY}` : help;
  }
}

function rowOf(node) {
  const tile = node.closest?.(".ll-tile");
  return tile ? Number(tile.dataset.row) : null;
}

/** For each row in a pair, its [partner, kind]s. */
function partnersOf(links) {
  const partners = new Map();
  const add = (row, entry) => {
    if (!partners.has(row)) partners.set(row, []);
    partners.get(row).push(entry);
  };
  for (const { pair: [a, b, kind] } of links) {
    add(a, [b, kind]);
    add(b, [a, kind]);
  }
  return partners;
}
