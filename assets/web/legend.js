// The clusters by name. A click on one shows only it, and each has a menu of edits.

import { arrange, button, chooser, counted, el, fill, nameForm } from "./dom.js";
import { cycle, glyph, needsNumbers } from "./traces.js";

const MOST_PARTS = 5;

export function clusterMark({ palette, clusters }, h, numbered = false) {
  const { style } = clusters[h];
  return el("i.ll-mark", { style: `color:${cycle(palette.colours, style)}` }, numbered ? `[${style + 1}]` : glyph(palette, style));
}

export class Legend {
  entries = new Map();

  constructor(board) {
    this.board = board;
    this.list = el("div.ll-legend");
    this.keys = el("div.ll-keys");
    this.menu = el("div.ll-menu", { role: "dialog", hidden: true });
    this.table = button("Table", () => board.table.toggle(), { title: "All the rows, to search, sort and select (T)" });
    this.root = el("div.ll-clusters", {}, this.list, this.keys, this.menu);
    this.onPress = (event) => this.menu.contains(event.target) || this.close();
    document.addEventListener("pointerdown", this.onPress);
  }

  destroy() {
    document.removeEventListener("pointerdown", this.onPress);
  }

  update(state) {
    const numbered = !this.board.isGrid && needsNumbers(state);
    const entries = new Map();
    const hasMenu = state.mayEdit && !state.onlyAnswers;
    state.clusters.forEach((cluster, h) => {
      const key = JSON.stringify([cluster.name, cluster.style, cluster.locked, cluster.suggested, h, numbered, hasMenu]);
      const entry = this.entries.get(key) ?? this.entry(cluster, clusterMark(state, h, numbered), hasMenu);
      entry.querySelector(".ll-size").textContent = ` (${cluster.size.toLocaleString("en")})`;
      entries.set(key, entry);
    });
    arrange(this.list, [...entries.values()]);
    this.entries = entries;

    const key = (mark, text) => el("span", {}, el("i.ll-mark", {}, mark), text);
    const shade = (name, index) => el("span", {}, el("i.ll-mark", { style: `color:${state.shading.colours[index]}` }, "■"), name);
    const inPlot = [
      state.shading && [el("b", {}, `Coloured by ${state.shading.column}:`), state.shading.names.map(shade)],
      state.truth?.names.slice(0, 20).map((name, index) => key(glyph(state.palette, index), name)),
      state.trails && key("✚", "centres"),
      state.examples.length > 0 && key("◉", "examples"),
      state.moved.length > 0 && key("◯", `moved by the ${state.examples.length ? "answers" : "pairs"}`),
    ];
    fill(this.keys, !this.board.isGrid && inPlot);
    this.table.hidden = !state.hasTools;
    this.table.setAttribute("aria-pressed", Boolean(state.table));
  }

  entry({ name, style, locked, named, suggested }, mark, mayEdit) {
    const { board } = this;
    const filter = () => board.setFilter(board.filter === style ? null : style);
    const label = el("span", {}, (!named && suggested) || name, el("span.ll-size"), locked && el("span.ll-tag", {}, "locked"));
    const only = button([mark, label], filter, { title: `Show only ${name}`, "data-style": style });
    const menu = mayEdit && button("⋯", (event) => this.open(style, event.currentTarget), { "aria-label": `Edit ${name}` });
    return el("span.ll-entry", {}, only, menu);
  }

  refresh() {
    for (const { firstChild: node } of this.list.children) {
      node.setAttribute("aria-pressed", Number(node.dataset.style) === this.board.filter);
    }
  }

  open(style, opener) {
    const { board } = this;
    const { name, named, locked, suggested } = board.state.clusters.find((cluster) => cluster.style === style);
    const send = (type, details) => {
      this.close();
      board.send(type, { style, ...details });
    };
    const move = () => {
      this.close();
      board.sendChosen("move", { style });
    };
    const others = board.state.clusters.filter((other) => other.style !== style && !other.locked);
    const parts = Array.from({ length: MOST_PARTS - 1 }, (_, index) => [index + 2, `${index + 2} parts`]);
    const chosen = board.chosenRows.length;
    const edits = [
      chooser("Split into…", parts, (count) => send("split", { parts: Number(count) })),
      others.length > 0 &&
        chooser("Merge with…", others.map((other) => [other.style, other.name]), (other) => send("merge", { other: Number(other) })),
      button(chosen ? `Move ${counted(chosen, "row")} here…` : "Move rows here (select some first)", move, { disabled: !chosen }),
    ];
    fill(
      this.menu,
      nameForm("Name", "Rename", (text) => send("rename", { name: text }), named ? name : suggested),
      !locked && edits,
      button(locked ? "Unlock" : "Lock its members", () => send("lock", { on: !locked })),
    );
    this.menu.hidden = false;
    this.menu.setAttribute("aria-label", `Edit ${name}`);
    const [box, place] = [this.root, opener].map((node) => node.getBoundingClientRect());
    this.menu.style.left = `${Math.max(0, Math.min(place.left - box.left, box.width - this.menu.offsetWidth))}px`;
    this.menu.style.bottom = `${box.bottom - place.top + 4}px`;
    this.menu.querySelector("input").select();
  }

  /** Whether the menu was open. */
  close() {
    const wasOpen = !this.menu.hidden;
    this.menu.hidden = true;
    return wasOpen;
  }
}
