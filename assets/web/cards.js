// A card for each cluster: its name, its size and what sets it apart. Pointing at one lights up its rows.
// In the gallery a card is the heading of its band, and only groups without a row are listed here.

import { arrange, button, counted, el, fill, focusedNear } from "./dom.js";
import { KeepDialog } from "./keeping.js";
import { clusterMark, colourOf } from "./marks.js";
import { Menu } from "./menus.js";
import { thumbnail } from "./pictures.js";
import { needsNumbers } from "./traces.js";

const MANY = 12;
const LONGEST_CONDITION = 90;
const PARTS_LISTED = 6;

export class ClusterCards {
  cards = new Map();

  constructor(board) {
    this.board = board;
    this.menu = new Menu(board);
    this.count = button("", () => this.menu.forAll(this.count), { class: "ll-count", "aria-haspopup": "dialog" });
    this.add = button("New group…", () => board.newGroup.open());
    this.find = el("input", { type: "search", placeholder: "Find a cluster", "aria-label": "Find a cluster", oninput: () => this.refresh() });
    this.list = el("ul.ll-legend", { "aria-label": "The clusters" });
    this.head = el("div.ll-row", {}, this.count, el("span.ll-gap"), this.add);
    this.keeping = new KeepDialog(board);
    this.offers = button("Other ways to group these", () => board.send("request", { what: "offers" }));
    this.keep = button("", () => this.keeping.open(), { "aria-haspopup": "dialog", title: "Keep these clusters as a column, to compare later ones with" });
    this.others = el("div.ll-others", {}, this.offers, this.keep);
    this.root = el("div.ll-clusters", {}, this.head, this.find, this.list, this.others, this.keeping.root);
  }

  update(state) {
    const real = state.clusters.filter(({ style }) => style >= 0).length;
    const leftOut = state.counting?.nLeftOut ? `, ${state.counting.nLeftOut.toLocaleString("en")} left out` : "";
    this.count.textContent = `${counted(real, state.inside ? "part" : "cluster")}${leftOut} ▾`;
    this.head.hidden = !state.counting;
    this.add.hidden = state.onlyAnswers;
    this.showOthers(state);
    this.find.hidden = state.clusters.length <= MANY || !state.hasTools;
    const total = state.clusters.reduce((sum, { size }) => sum + size, 0);
    const numbered = !this.board.isGrid && needsNumbers(state);
    const empty = state.groups.filter(({ name }) => !state.clusters.some((each) => each.name === name));
    const entries = [...state.clusters.entries(), ...empty.map(({ name }) => [null, { name, named: true, size: 0, apart: [], typical: [] }])];
    // Hers come first, and what fits nowhere comes last.
    const rank = ([, { named, style }]) => (style < 0 ? 2 : Number(!named));
    const cards = new Map();
    for (const [h, cluster] of state.hasTools ? entries.sort((a, b) => rank(a) - rank(b)) : entries) {
      const key = JSON.stringify([state.data, cluster.style ?? cluster.name, numbered, state.mayEdit, state.onlyAnswers]);
      const card = this.cards.get(key) ?? this.card(cluster, h === null ? el("i.ll-mark", { "aria-hidden": true }, "○") : clusterMark(state, h, numbered), state);
      this.describe(card, cluster, total, state);
      cards.set(key, card);
    }
    if (![...cards.keys()].every((key) => this.cards.has(key))) this.board.lit = null;
    const focused = focusedNear(this.list);
    const roots = [...cards.values()].map(({ root }) => root);
    arrange(this.list, roots.filter((root) => root.matches("li")));
    if (this.board.isGrid) this.board.surface.takeHeadings(roots.filter((root) => !root.matches("li")));
    // A card that gets a name moves up, and moving takes its focus.
    if (this.list.contains(focused)) focused.focus({ preventScroll: true });
    this.cards = cards;
  }

  showOthers(state) {
    const { counting, keeping, inside, proposal, outcome } = state;
    this.offers.hidden = !counting?.mayChange || Boolean(inside);
    // What is drawn then need not be her clusters.
    this.keep.hidden = !keeping || Boolean(proposal) || Boolean(outcome?.isWithout);
    this.keep.textContent = keeping?.kept.length ? `Keep as a column (${keeping.kept.length})…` : "Keep as a column…";
    this.others.hidden = this.offers.hidden && this.keep.hidden;
    this.keeping.update(state);
  }

  card({ style }, mark, state) {
    const { board } = this;
    const card = { size: el("span.ll-size"), about: el("div.ll-about") };
    const mayRename = state.mayEdit && !state.onlyAnswers && style >= 0;
    card.name = mayRename ? this.nameField(card) : el("b.ll-title");
    card.more = state.mayEdit && button("⋯", () => this.menu.forCluster(card.cluster, card.more), { "aria-haspopup": "dialog" });
    const isHeading = board.isGrid && style !== undefined;
    card.root = el(isHeading ? "div.ll-cluster" : "li.ll-cluster", { "data-style": style }, el("div.ll-heading", {}, mark, card.name, card.size, card.more), card.about);
    if (style === undefined || isHeading) return card;
    card.root.style.setProperty("--ll-cluster", colourOf(state.palette, style));
    card.root.onclick = (event) => event.target.closest("button, textarea") || board.setFilter(board.filter === style ? null : style);
    card.root.onpointerenter = (event) => event.pointerType === "mouse" && board.light(style);
    card.root.onpointerleave = () => board.light(null);
    card.root.onkeyup = (event) => event.key === "Tab" && board.light(style);
    card.root.addEventListener("focusout", () => board.light(null));
    return card;
  }

  nameField(card) {
    const field = el("textarea.ll-title", { rows: 1, maxlength: 200, spellcheck: "false", title: "Type a name" });
    field.onchange = () => this.board.send("rename", { style: card.cluster.style, name: field.value });
    field.onkeydown = (event) => {
      if (event.key === "Escape") field.value = card.cluster.named ? card.cluster.name : "";
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      card.more.focus({ preventScroll: true });
    };
    return field;
  }

  describe(card, cluster, total, state) {
    const { name, named, size, style, apart, typical, parts, locked } = cluster;
    const group = state.groups.find((each) => each.name === name);
    card.cluster = cluster;
    if (style === undefined) card.root.dataset.group = name;
    card.root.dataset.name = name;
    if (!card.name.matches("textarea")) card.name.textContent = name;
    else if (!card.name.matches(":focus") && this.board.isAnswered) {
      Object.assign(card.name, { value: named ? name : "", placeholder: `${name} ✎`, ariaLabel: `Name of ${name}` });
    }
    if (card.more) card.more.ariaLabel = `Edit ${name}`;
    card.size.textContent = size.toLocaleString("en");
    card.size.title = `${Math.round((100 * size) / total)}% of the rows`;
    card.root.style.setProperty("--ll-share", `${(100 * size) / total}%`);
    const key = JSON.stringify([apart, typical, parts, locked, group?.where, group?.count, size === 0]);
    if (key === card.key) return;
    card.key = key;
    const isBrief = group?.where?.length <= LONGEST_CONDITION;
    const listed = parts?.slice(0, PARTS_LISTED).map(([part, rows]) => `${part} (${rows.toLocaleString("en")})`);
    fill(
      card.about,
      isBrief ? el("span.ll-tag", {}, group.where) : apart.length > 0 && el("span", {}, apart.join(state.hasTexts ? ", " : " · ")),
      size === 0 && el("span", {}, "No row yet."),
      !this.board.isGrid && typical.length > 0 && el("span.ll-faces", {}, typical.map((row) => thumbnail(state.pictures, row))),
      locked && !isBrief && el("span.ll-tag", { title: group?.where }, group?.where ? "by a condition" : "locked"),
      group?.count > 0 && el("span.ll-tag", {}, counted(group.count, "example")),
      parts && button(`${listed.join(" · ")}${parts.length > PARTS_LISTED ? " …" : ""} ›`, () => this.board.send("open", { name: card.cluster.name }), { class: "ll-parts", title: "Open its parts" }),
    );
  }

  refresh() {
    const wanted = this.find.hidden ? "" : this.find.value.toLowerCase();
    for (const { root, cluster } of this.cards.values()) {
      root.classList.toggle("only", cluster.style === this.board.filter);
      root.hidden = ![cluster.name, ...cluster.apart].join(" ").toLowerCase().includes(wanted);
    }
  }
}
