// A contradiction if there is one, typing a pair, and the list of pairs.

import { arrange, button, counted, el, fill, focusedNear, isPair, KIND_WORDS, pairKey } from "./dom.js";
import { DOUBTFUL, glimpse, ORDERS, ringsItsRows, showEffect } from "./effects.js";
import { thumbnail } from "./pictures.js";

const PAGE = 30;
const CHAIN_SHOWN = 12;

function placeOf(node) {
  const item = node.parentElement;
  return [[...item.parentElement.children].indexOf(item), node.dataset.action];
}

export class PairList {
  shown = PAGE;
  items = new Map();

  constructor(board) {
    this.board = board;
    this.conflict = el("div.ll-conflict", { role: "alert", hidden: true });
    this.heading = el("h3");
    this.clear = button("Clear", () => board.send("clear"), { title: "Remove all pairs. Undo brings them back." });
    const orders = Object.entries(ORDERS).map(([value, [title]]) => el("option", { value }, title));
    this.order = el("select", { "aria-label": "Order of the pairs", onchange: () => this.sort() }, orders);
    this.random = this.randomForm();
    this.list = el("ul.ll-pairs", { "aria-label": "Your pairs" });
    this.footer = el("p.ll-small");
    this.typing = el("details", {}, el("summary", {}, "Type a pair"), el("div.ll-row", {}, this.typingForm(), this.random));
    /** The board puts this below the plot, or beside the pictures. */
    this.pairs = el("div.ll-paired", {}, el("div.ll-row", {}, this.heading, el("span.ll-gap"), this.order, this.clear), this.list, this.footer);
    this.root = el("div.ll-list", {}, this.typing);
  }

  typingForm() {
    const field = (label) => el("input", { "aria-label": label, placeholder: "row", required: true, size: 4 });
    const rows = [field("First row"), field("Second row")];
    this.firstField = Object.assign(rows[0], { title: "Press R to get here" });
    const options = Object.keys(KIND_WORDS).map((kind) =>
      el("option", { value: kind }, kind === "must" ? "same" : "different"),
    );
    this.kind = el("select", { "aria-label": "Kind of typed pair" }, options);
    this.kind.onchange = () => this.board.setKind(this.kind.value);
    const onsubmit = (event) => {
      event.preventDefault();
      this.board.send("type", { rows: rows.map((input) => input.value), kind: this.board.kind });
      for (const input of rows) input.value = "";
      rows[0].focus();
    };
    return el("form.ll-row", { onsubmit }, rows, this.kind, el("button", {}, "Add pair"));
  }

  startTyping(event) {
    event.preventDefault();
    this.typing.open = true;
    this.firstField.focus();
  }

  randomForm() {
    const count = el("input", {
      type: "number", min: 1, max: 1000, value: 10, required: true, title: "How many", "aria-label": "Number of random true pairs",
    });
    const onsubmit = (event) => {
      event.preventDefault();
      this.board.send("random", { count: count.valueAsNumber });
    };
    const title = "Random pairs that agree with the true labels";
    return el("form.ll-row", { onsubmit }, count, el("button", { title }, "Add true pairs"));
  }

  describe([a, b]) {
    return `${this.board.rowName(a)} and ${this.board.rowName(b)}`;
  }

  faces(pair) {
    const [a, b] = pair.slice(0, 2).map((row) => thumbnail(this.board.state.pictures, row));
    return el("span.ll-faces", {}, a, el(`i.ll-swatch.${pair[2]}`), b);
  }

  label(pair) {
    return [this.faces(pair), el("b", {}, this.describe(pair)), el("span", {}, KIND_WORDS[pair[2]])];
  }

  update(state) {
    this.heading.textContent = `Pairs (${state.pairCount.toLocaleString("en")})`;
    this.pairs.hidden = !state.pairCount;
    this.random.hidden = !state.hasTruth;
    this.showConflict(state.conflict);

    this.order.hidden = !state.review || state.pairCount < 2;
    this.showPairs(state);
  }

  sort() {
    this.showPairs(this.board.state);
    this.refresh();
    this.list.scrollTop = this.pairs.scrollTop = 0;
  }

  showDoubted() {
    const { examples, state } = this.board;
    this.order.value = "doubt";
    this.sort();
    examples.root.open = !examples.root.hidden;
    const [box, first] = state.pairCount ? [this.pairs, this.list.querySelector(".ll-pair")] : [examples.root, examples.summary];
    first.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
  }

  /** While the review is under way the pairs keep their places, or they would jump from under the pointer. */
  inOrder(pairs) {
    const { review } = this.board;
    const order = this.order.hidden ? "newest" : this.order.value;
    const keys = pairs.map(({ pair }) => pairKey(pair));
    // An effect that she asked for by pointing must not move its pair either.
    if (order !== this.sortedBy || (!review.isPending && review.sent?.tag !== this.sortedFor)) {
      this.ranks = new Map(keys.map((key) => [key, ORDERS[order][1](review, key)]));
      [this.sortedBy, this.sortedFor] = [order, review.isPending ? null : review.sent?.tag];
    }
    const rank = (index) => (order === "newest" ? 0 : (this.ranks.get(keys[index]) ?? Number.MAX_VALUE));
    return [...keys.keys()].sort((a, b) => rank(b) - rank(a) || b - a).map((index) => pairs[index]);
  }

  showPairs(state) {
    const entries = this.inOrder(state.pairs).slice(0, this.shown);
    const items = new Map();
    for (const entry of entries) {
      const key = state.data + this.describe(entry.pair) + JSON.stringify(entry);
      items.set(key, this.items.get(key) ?? this.item(entry));
    }
    const node = focusedNear(this.list);
    const focused = this.list.contains(node) && placeOf(node);
    arrange(this.list, [...items.values()]);
    if (focused && node.isConnected) node.focus({ preventScroll: true }); // sorting may have moved it
    else if (focused) this.refocus(focused);
    this.items = items;

    const more = () => {
      this.shown += 5 * PAGE;
      this.showPairs(this.board.state);
      this.refresh();
    };
    if (entries.length < state.pairs.length) fill(this.footer, button(this.sortedBy === "newest" ? "Show earlier pairs" : "Show more pairs", more));
    else fill(this.footer, entries.length < state.pairCount && "Earlier pairs count too, but are not shown.");
  }

  /** After Flip or Delete, the same button of the pair that now stands there. Otherwise the pair itself. */
  refocus([line, action]) {
    const item = this.list.children[Math.min(line, this.list.children.length - 1)];
    (item?.querySelector(`[data-action="${action}"]:not([hidden])`) ?? item?.firstChild ?? this.typing.firstChild).focus();
  }

  refresh() {
    const { review, state } = this.board;
    if (this.sortedBy !== "newest" && !review.isPending && review.sent?.tag !== this.sortedFor) this.showPairs(state);
    this.kind.value = this.board.kind;
    const lit = new Set(this.board.selected ? this.board.spotlight.map(pairKey) : []);
    for (const node of this.list.children) {
      node.classList.toggle("lit", lit.has(node.dataset.pair));
      node.firstChild.setAttribute("aria-pressed", node.dataset.pair === this.board.selected);
      if (!state.review) continue;
      const doubt = review.doubtOf(node.dataset.pair);
      showEffect(node.querySelector(".ll-effect"), review, node.dataset.pair, doubt);
      const confirm = node.querySelector('[data-action="confirm"]');
      const isNeedless = !node.isDoubted && !(doubt >= DOUBTFUL);
      if (isNeedless && confirm === focusedNear(node)) node.firstChild.focus();
      confirm.hidden = isNeedless;
    }
  }

  item({ pair, informative, broken, doubted, clashes }) {
    const { board } = this;
    const key = pairKey(pair);
    const sized = (list) =>
      list.map(([other, overlap]) => `${this.describe(other)} (${Math.round(100 * overlap) || "<1"}%)`).join(", ");
    const unusual = clashes.filter((clash) => clash[2]);
    const usual = clashes.filter((clash) => !clash[2]);
    const tags = [
      !board.isGrid && el("span.ll-effect"),
      informative && el("span.ll-tag.new", { title: "The method gets this wrong without your answers" }, "informative"),
      broken && el("span.ll-tag.bad", { title: "The clustering breaks this pair" }, "violated"),
      doubted && el("span.ll-tag.clash", { title: "It goes against your other answers. It holds, but nothing was learned from it" }, "doubted"),
      !broken && board.isGrid && el("span.ll-tag", {}, "satisfied"),
      board.isGrid && el("span.ll-effect"), // on a line of its own
      unusual.length > 0 && el("span.ll-tag.clash", {}, `clashes with ${sized(unusual)}`),
      board.isGrid && unusual.length > 0 && el("span.ll-clashing", {}, unusual.map(([other]) => this.faces(other))),
      informative === false && el("span.ll-detail", {}, "not informative: the method gets it right without any answer"),
      usual.length > 0 && el("span.ll-detail", {}, `ordinary overlap with ${sized(usual)}`),
      pair.slice(0, 2).map((row) => el(board.state.hasTexts ? "span.ll-glimpse.ll-words" : "span.ll-glimpse", {}, glimpse(board, row))),
    ];
    const select = () => {
      board.review.want(pair);
      board.set({ selected: board.selected === key ? null : key });
    };
    const action = (label, type) =>
      button(label, () => board.send(type, { pairs: [pair] }), { "data-action": type, "aria-label": `${label} ${this.describe(pair)}` });
    const main = button([this.label(pair), tags], select, { class: "ll-pair" });
    const confirm = Object.assign(action("Confirm", "confirm"), { hidden: !doubted, title: "This is right: doubt it no more" });
    const item = el("li", { "data-pair": key }, main, confirm, action("Flip", "flip"), action("Delete", "delete"));
    return ringsItsRows(Object.assign(item, { isDoubted: doubted }), board, pair);
  }

  showConflict(conflict) {
    const key = JSON.stringify(conflict);
    if (key === this.conflictKey) return;
    this.conflictKey = key;
    this.conflict.hidden = !conflict;
    if (!conflict) return;
    const wanted = new Set(conflict.wanted.map(pairKey));
    const existing = conflict.chain.filter((pair) => !wanted.has(pairKey(pair)));
    const inWords = (answer) => {
      if (!isPair(answer)) return `row ${this.board.rowName(answer[0])} in ${answer[1]}`;
      return `${this.describe(answer)} in ${answer[2] === "must" ? "the " : ""}${KIND_WORDS[answer[2]]}`;
    };
    const refused = conflict.wanted.map(inWords);
    const link = (answer) => {
      const replace = button("Replace this one", () => this.board.send("replace", { pairs: [answer] }));
      return el("li.ll-row", {}, isPair(answer) ? this.label(answer) : el("b", {}, inWords(answer)), replace);
    };
    fill(
      this.conflict,
      el(
        "div.ll-row",
        {},
        el("p", {}, el("b", {}, "Not added. "), `Putting ${refused.slice(0, 3).join(", ")} contradicts what you said before:`),
        button("Keep what I had", () => this.board.send("dismiss")),
      ),
      el("ul", {}, existing.slice(-CHAIN_SHOWN).map(link)),
      existing.length > CHAIN_SHOWN && el("p", {}, `The chain has ${counted(existing.length - CHAIN_SHOWN, "more link")}.`),
    );
  }
}
