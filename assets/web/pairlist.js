// A contradiction if there is one, typing a pair, and the list of pairs.

import { arrange, button, el, fill, focusedNear, isPair, KIND_WORDS, pairKey } from "./dom.js";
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
    this.random = this.randomForm();
    this.list = el("ul.ll-pairs", { "aria-label": "Your pairs" });
    this.footer = el("p.ll-small");
    this.typing = el("details", {}, el("summary", {}, "Type a pair"), el("div.ll-row", {}, this.typingForm(), this.random));
    /** The board puts this below the plot, or beside the pictures. */
    this.pairs = el("div.ll-paired", {}, el("div.ll-row", {}, this.heading, el("span.ll-gap"), this.clear), this.list, this.footer);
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

    const entries = state.pairs.slice(-this.shown).reverse();
    const items = new Map();
    for (const entry of entries) {
      const key = state.data + this.describe(entry.pair) + JSON.stringify(entry);
      items.set(key, this.items.get(key) ?? this.item(entry));
    }
    const focused = this.list.contains(focusedNear(this.list)) && placeOf(focusedNear(this.list));
    arrange(this.list, [...items.values()]);
    if (focused && !this.list.contains(focusedNear(this.list))) this.refocus(focused);
    this.items = items;

    const more = () => {
      this.shown += 5 * PAGE;
      this.update(this.board.state);
    };
    if (entries.length < state.pairs.length) fill(this.footer, button("Show earlier pairs", more));
    else fill(this.footer, entries.length < state.pairCount && "Earlier pairs count too, but are not shown.");
  }

  /** After Flip or Delete, the same button of the pair that now stands there. Otherwise the pair itself. */
  refocus([line, action]) {
    const item = this.list.children[Math.min(line, this.list.children.length - 1)];
    (item?.querySelector(`[data-action="${action}"]`) ?? item?.firstChild ?? this.typing.firstChild).focus();
  }

  refresh() {
    this.kind.value = this.board.kind;
    const lit = new Set(this.board.selected ? this.board.spotlight.map(pairKey) : []);
    for (const node of this.list.children) {
      node.classList.toggle("lit", lit.has(node.dataset.pair));
      node.firstChild.setAttribute("aria-pressed", node.dataset.pair === this.board.selected);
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
      informative
        ? el("span.ll-tag.new", { title: "The method gets this wrong without your pairs" }, "informative")
        : el("span.ll-tag", { title: "The method gets this right without your pairs" }, "already so"),
      broken && el("span.ll-tag.bad", { title: "The clustering breaks this pair" }, "violated"),
      doubted && el("span.ll-tag.clash", { title: "It goes against your other answers. It holds, but nothing was learned from it" }, "doubted"),
      !broken && board.isGrid && el("span.ll-tag", {}, "satisfied"),
      unusual.length > 0 && el("span.ll-tag.clash", {}, `clashes with ${sized(unusual)}`),
      board.isGrid && unusual.length > 0 && el("span.ll-clashing", {}, unusual.map(([other]) => this.faces(other))),
      usual.length > 0 && el("span.ll-detail", {}, `ordinary overlap with ${sized(usual)}`),
    ];
    const select = () => board.set({ selected: board.selected === key ? null : key });
    const action = (label, type) =>
      button(label, () => board.send(type, { pairs: [pair] }), { "data-action": type, "aria-label": `${label} ${this.describe(pair)}` });
    const main = button([this.label(pair), tags], select, { class: "ll-pair" });
    return el("li", { "data-pair": key }, main, doubted && action("Confirm", "confirm"), action("Flip", "flip"), action("Delete", "delete"));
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
      existing.length > CHAIN_SHOWN && el("p", {}, `The chain has ${existing.length - CHAIN_SHOWN} more links.`),
    );
  }
}
