// @ts-check
// Why the one chosen row is in its cluster. Its other end is linklab/board/why_card.py.

import { el, fill } from "./dom.js";
import { clusterMark } from "./marks.js";
import { thumbnail } from "./pictures.js";

// A pair that is clicked quickly asks nothing.
const DWELL_MS = 250;
const CROWDED_DWELL_MS = 2000;
const RETRY_MS = 1500;

/** @typedef {{ label: number, words: string[], near: [number, string, string][] }} Side */
/**
 * @typedef {object} Why
 * @property {number} number The question's.
 * @property {number} row
 * @property {string} name
 * @property {number | null} confidence None for a row that she placed.
 * @property {string[]} causes
 * @property {Side[]} sides Its cluster, and the runner-up if there is one.
 * @property {string[][]} deciding Each a column, the row's value, and the usual ones on both sides.
 * @property {string[][]} odd
 * @property {string} answers
 * @property {string} [failed] Why there are no reasons. Only the number and the row come with it.
 */

export class WhyCard {
  /** @type {number | null} */
  row = null;
  /** Of the question that is open. */
  number = 0;
  timer = 0;
  root = el("section.ll-why", { hidden: true, "aria-label": "Why this row is here", "aria-live": "polite" });

  /** @param {(question: object) => boolean | void} transmit */
  constructor(board, transmit) {
    this.board = board;
    this.transmit = transmit;
  }

  destroy() {
    clearTimeout(this.timer);
  }

  /** Any update may have changed the reasons. */
  update() {
    this.row = null;
  }

  refresh() {
    const { state, chosenRows, review } = this.board;
    const isCurrent = state.mayEdit && !review.isOutdated && !state.proposal && !state.outcome?.isWithout;
    const row = isCurrent && chosenRows.length === 1 ? chosenRows[0] : null;
    if (row === null || String(row) !== this.root.dataset.row) this.root.hidden = true;
    if (row === this.row) return;
    [this.row, this.number] = [row, 0];
    this.askIn(state.isCrowded ? CROWDED_DWELL_MS : DWELL_MS);
  }

  /** @param {number} delay */
  askIn(delay) {
    clearTimeout(this.timer);
    if (this.row !== null) this.timer = setTimeout(() => this.ask(), delay);
  }

  ask() {
    const question = { row: this.row, data: this.board.state.data, number: Date.now() };
    if (!this.board.isAnswered || this.transmit(question) === false) return this.askIn(DWELL_MS / 2);
    this.number ||= question.number;
    this.askIn(RETRY_MS);
  }

  /** @param {Why | null} why */
  receive(why) {
    if (!why || why.row !== this.row || !this.number || why.number < this.number) return;
    clearTimeout(this.timer);
    if (why.failed) fill(this.root, el("p", {}, el("b", {}, "Why this row is here could not be shown."), " ", why.failed));
    else this.show(why);
    [this.root.hidden, this.root.dataset.row] = [false, String(why.row)];
  }

  /** @param {Why} why */
  show(why) {
    const [own, other] = why.sides;
    fill(
      this.root,
      el("p.ll-why-head", {}, el("b", {}, `Row ${why.name}`), " is in ", this.named(own), why.confidence !== null && `, ${Math.round(100 * why.confidence)}% sure`),
      other && el("p", {}, "Runner-up: ", this.named(other)),
      why.causes.map((cause) => el("p.ll-why-cause", {}, cause)),
      this.table(why),
      why.sides.map((side) => this.likenesses(side)),
      why.answers !== "" && el("p.ll-small", {}, why.answers),
    );
  }

  /** @param {Side} side */
  named({ label }) {
    return el("span", {}, clusterMark(this.board.state, label), this.board.state.clusters[label].name);
  }

  /** @param {Why} why */
  table({ sides, deciding, odd }) {
    if (!deciding.length && !odd.length) return null;
    const usual = sides.map(({ label }) => el("th", { scope: "col", "aria-label": `Usual in ${this.board.state.clusters[label].name}` }, clusterMark(this.board.state, label), "usual"));
    const line = ([column, ...cells]) => el("tr", {}, el("th", { scope: "row" }, column), cells.map((cell) => el("td", {}, cell)));
    const head = el("thead", {}, el("tr", {}, el("th", { scope: "col" }, deciding.length ? "What decides" : "Column"), el("th", { scope: "col" }, "This row"), usual));
    const others = el("tr", {}, el("th.ll-why-part", { colspan: 4, scope: "rowgroup" }, "More like the runner-up"));
    return el("table", {}, head, el("tbody", {}, deciding.map(line)), odd.length > 0 && el("tbody", {}, others, odd.map(line)));
  }

  /** @param {Side} side */
  likenesses(side) {
    const { pictures } = this.board.state;
    const neighbour = ([row, name, text]) => el("li", { title: `Row ${name}`, "aria-label": text ? null : `Row ${name}` }, thumbnail(pictures, row) ?? (text || `Row ${name}`));
    return [
      side.words.length > 0 && el("p", {}, "Words for ", this.named(side), ": ", el("b", {}, side.words.join(", "))),
      side.near.length > 0 && [el("p", {}, "Nearest in ", this.named(side)), el(pictures ? "ul.ll-why-faces" : "ul", {}, side.near.map(neighbour))],
    ];
  }
}
