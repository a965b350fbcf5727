// The named groups, each with its latest examples.

import { arrange, button, counted, el } from "./dom.js";
import { clusterMark } from "./legend.js";
import { thumbnail } from "./pictures.js";

export class GroupList {
  items = new Map();

  constructor(board) {
    this.board = board;
    this.heading = el("h3");
    this.list = el("ul.ll-groups", { "aria-label": "Your groups" });
    this.root = el("div.ll-list", { hidden: true }, this.heading, this.list);
  }

  update(state) {
    this.root.hidden = !state.groups.length;
    this.heading.textContent = `Groups (${state.groups.length})`;
    const items = new Map();
    for (const group of state.groups) {
      const key = JSON.stringify([state.data, { ...group, cluster: state.clusters[group.cluster]?.style }]);
      items.set(key, this.items.get(key) ?? this.item(group, state));
    }
    arrange(this.list, [...items.values()]);
    this.items = items;
  }

  item({ name, cluster, locked, count, examples }, state) {
    const { board } = this;
    const chip = ([row, rowName]) =>
      button([thumbnail(state.pictures, row) ?? rowName, "×"], () => board.send("delete", { pairs: [[row, name]] }), {
        class: "ll-chip",
        title: `Take ${rowName} out of the examples`,
        "aria-label": `Take ${rowName} out of ${name}`,
      });
    return el(
      "li",
      { "data-group": name },
      el("b", {}, state.clusters[cluster] && clusterMark(state, cluster), name),
      locked && el("span.ll-tag", {}, "locked"),
      el("span.ll-small", {}, count ? counted(count, "example") : "no examples yet"),
      el("span.ll-chips", {}, count > examples.length && "…", examples.map(chip)),
      button("Delete", () => board.send("ungroup", { name }), { "aria-label": `Delete the group ${name}` }),
    );
  }
}
