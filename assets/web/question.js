// The "Same group?" card: two rows side by side, and the answers.

import { button, el, fill, makePair } from "./dom.js";
import { thumbnail } from "./pictures.js";

const ANSWERS = [
  ["Y", "Same", "must"],
  ["N", "Different", "cannot"],
  ["X", "Not sure", null],
];

export class QuestionCard {
  constructor(board) {
    this.board = board;
    const keyed = (key, label, action) =>
      button([label, el("kbd", { "aria-hidden": true }, key)], action, { "aria-keyshortcuts": key });
    this.buttons = ANSWERS.map(([key, label, kind]) => keyed(key, label, () => this.answer(kind)));
    this.rows = el("div.ll-compared", { "aria-live": "polite" });
    this.progress = el("div.ll-movement");
    const answers = el("div.ll-row", {}, this.buttons, keyed("U", "Undo", () => board.send("undo")));
    const side = el("div.ll-answers", {}, el("h3", {}, "Same group?"), answers, this.progress);
    this.root = el("section.ll-question", { hidden: true }, this.rows, side);
  }

  /** Only the question on show can be answered, and only once. */
  get open() {
    return this.board.root.dataset.waiting === "0" && this.board.state.asking?.rows;
  }

  answer(kind) {
    if (!this.open) return;
    const [a, b] = this.open;
    if (kind) this.board.send("add", { pairs: [makePair(a, b, kind)] });
    else this.board.send("skip", { rows: [a, b] });
  }

  key(key) {
    const answer = ANSWERS.find(([shortcut]) => shortcut.toLowerCase() === key);
    if (answer) this.answer(answer[2]);
    else if (key === "u") this.board.send("undo");
  }

  update({ asking, pictures }) {
    this.root.hidden = !asking;
    this.board.root.classList.toggle("ll-asking", Boolean(asking));
    if (!asking) return;
    const { rows, names, columns, moved, settled } = asking;
    if (!rows) fill(this.rows, el("p", {}, "Nothing is left to ask: your answers settle every row, or you skipped it."));
    else if (pictures) fill(this.rows, rows.map((row) => thumbnail(pictures, row)));
    else {
      const line = ([name, a, b, differs]) =>
        el(differs ? "tr.differs" : "tr", {}, el("th", {}, name), [a || "–", differs ? "≠" : "", b || "–"].map((cell) => el("td", {}, cell)));
      const head = el("tr", {}, ["", `Row ${names[0]}`, "", `Row ${names[1]}`].map((text) => el("th", {}, text)));
      fill(this.rows, el("table", {}, el("thead", {}, head), el("tbody", {}, columns.map(line))));
      if (String(rows) !== this.shown) [this.rows.scrollTop, this.shown] = [0, String(rows)];
    }
    const most = Math.max(...moved, 1);
    const bars = moved.map((count) => el("i", { style: `height:${(100 * count) / most}%`, title: count }));
    const last = moved.length ? `The last answer moved ${moved.at(-1).toLocaleString("en")} of the rows.` : "Each answer's effect shows here.";
    fill(this.progress, el("span", { "aria-hidden": true }, bars), el("p.ll-small", {}, last, settled && el("b", {}, " It has settled: you can stop.")));
  }

  refresh() {
    for (const node of this.buttons) node.setAttribute("aria-disabled", !this.open);
  }
}
