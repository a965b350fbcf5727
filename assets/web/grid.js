// The pictures, grouped by cluster. A click on one picks it, as a click on a point does.

import { arrange, askedRows, button, el, fill } from "./dom.js";
import { clusterMark } from "./legend.js";
import { thumbnail } from "./pictures.js";
import { cycle } from "./traces.js";

const TILES = 1000;
// Pictures change places only after this long without the pointer moving, or the next click would miss.
const CALM_MS = 1000;

export class Grid {
  tiles = new Map();
  marked = [];
  extra = {};
  lastActive = 0;

  constructor(board) {
    this.board = board;
    this.stage = el("div.ll-stage.ll-grid");
    const caption = el("div.ll-caption", {}, board.legend.root, el("div.ll-zoom", {}, board.legend.table));
    this.root = el("div.ll-surface", {}, this.stage, caption);
    this.stage.onpointermove = this.stage.onpointerdown = () => (this.lastActive = performance.now());
    this.stage.onpointerleave = (event) => event.pointerType === "mouse" && (this.lastActive = 0);
  }

  destroy() {
    clearTimeout(this.timer);
  }

  update(state) {
    const isNew = state.data !== this.state?.data;
    if (isNew) [this.tiles, this.extra] = [new Map(), {}];
    this.state = state;
    for (const [row, tile] of this.tiles) this.tint(tile, row);
    this.stage.style.setProperty("--ll-side", state.labels.length > 150 ? "3rem" : "4.4rem");
    this.regroup(isNew);
    this.stage.dataset.ready = state.data;
  }

  tint(tile, row) {
    const { labels, clusters, palette } = this.state;
    const colour = cycle(palette.colours, clusters[labels[row]].style);
    if (tile.colour !== colour) tile.style.setProperty("--ll-cluster", (tile.colour = colour));
  }

  regroup(now) {
    clearTimeout(this.timer);
    const { labels, clusters } = this.state;
    const layout = [labels, JSON.stringify([clusters, this.extra, this.board.filter])];
    if (!now && layout.every((part, index) => part === this.layout[index])) return;
    if (!now && (this.board.first !== null || performance.now() - this.lastActive < CALM_MS)) {
      this.timer = setTimeout(() => this.regroup(false), 150);
      return;
    }
    this.layout = layout;
    const members = clusters.map(() => []);
    labels.forEach((label, row) => members[label].push(row));
    const share = labels.length <= TILES ? TILES : Math.ceil(TILES / 3 / clusters.length);
    while (this.stage.children.length > clusters.length) this.stage.lastChild.remove();
    members.forEach((rows, h) => {
      const section = this.stage.children[h] ?? this.stage.appendChild(el("section", {}, el("h3"), el("div.ll-tiles")));
      section.hidden = !this.board.isShown(h);
      fill(section.firstChild, clusterMark(this.state, h), `${clusters[h].name} (${rows.length.toLocaleString("en")})`);
      const nodes = rows.slice(0, share + (this.extra[h] ?? 0)).map((row) => this.tile(row));
      const more = () => {
        this.extra[h] = (this.extra[h] ?? 0) + TILES / 2;
        this.regroup(true);
      };
      if (nodes.length < rows.length) nodes.push(button("Show more", more));
      arrange(section.lastChild, nodes);
    });
  }

  tile(row) {
    if (!this.tiles.has(row)) {
      const name = this.board.rowName(row);
      const attributes = { class: "ll-tile", title: name, "aria-label": `Picture ${name}`, "data-row": row };
      const pick = (event) => this.board.pick(row, event.ctrlKey || event.metaKey || event.shiftKey);
      this.tiles.set(row, button(thumbnail(this.state.pictures, row), pick, attributes));
      this.tint(this.tiles.get(row), row);
    }
    return this.tiles.get(row);
  }

  /** Both pictures of a pair carry its number, with = for the same group and ≠ for different ones. An example has ★. */
  refresh() {
    for (const tile of this.marked) {
      tile.classList.remove("picked", "lit");
      delete tile.dataset.marks;
    }
    this.marked = [];
    const mark = (row) => this.marked[this.marked.push(this.tile(row)) - 1];
    this.board.links.forEach(({ pair: [a, b, kind] }, index) => {
      for (const { dataset } of [mark(a), mark(b)]) {
        dataset.marks = `${kind === "must" ? "=" : "≠"}${index + 1} ${dataset.marks ?? ""}`;
      }
    });
    for (const row of this.state.examples) mark(row).dataset.marks = `★ ${this.tile(row).dataset.marks ?? ""}`;
    const similar = this.state.proposal?.ringed ?? [];
    for (const row of [...this.board.spotlight.flatMap(([a, b]) => [a, b]), ...this.state.marked, ...similar]) {
      mark(row).classList.add("lit");
    }
    for (const row of [...askedRows(this.state), ...this.board.chosenRows]) mark(row).classList.add("picked");
  }
}
