// @ts-check
// The examples that her other answers doubt most.

import { button, el, fill, focusedNear, pairKey } from "./dom.js";
import { DOUBTFUL, glimpse, ringsItsRows, showEffect } from "./effects.js";
import { thumbnail } from "./pictures.js";

export class ExampleList {
  constructor(board) {
    this.board = board;
    this.list = el("ul.ll-examples", { "aria-label": "The most doubted examples" });
    this.note = el("p.ll-small");
    this.summary = el("summary", {}, "Check your examples");
    this.root = el("details", {}, this.summary, this.note, this.list);
  }

  update(state) {
    this.root.hidden = !state.review || !state.examples.length;
  }

  refresh() {
    const { review, state } = this.board;
    const examples = review.found?.examples ?? [];
    const key = JSON.stringify([state.data, examples]);
    if (key !== this.key) {
      if (this.list.contains(focusedNear(this.list))) this.summary.focus({ preventScroll: true });
      fill(this.list, examples.map((each) => this.item(each)));
    }
    this.key = key;
    const without = review.found?.doubts ? "No example is left to check." : "They have not been checked yet.";
    this.note.textContent = examples.length ? "Your other answers expect these least. They may be mistakes, or just hard." : without;
    examples.forEach(({ example, doubt }, index) => showEffect(this.list.children[index].querySelector(".ll-effect"), review, pairKey(example), doubt));
  }

  item({ example, name, doubt, likelier }) {
    const { board } = this;
    const [row, group] = example;
    const action = (label, type) => button(label, () => board.send(type, { pairs: [example] }), { "aria-label": `${label} ${name} in ${group}` });
    const about = el(
      "div",
      {},
      thumbnail(board.state.pictures, row),
      el("span", {}, el("b", {}, `Row ${name}`), " in ", el("b", {}, group), likelier && doubt >= DOUBTFUL && `. It looks more like ${likelier}.`),
      el("span.ll-effect"),
      el("span.ll-glimpse", {}, glimpse(board, row)),
    );
    return ringsItsRows(el("li", {}, about, action("Confirm", "confirm"), action("Delete", "delete")), board, example);
  }
}
