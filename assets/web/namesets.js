// @ts-check
// Naming the sets of rows that her pairs have linked, which makes them groups.

import { button, counted, el, fill } from "./dom.js";
import { clusterMark } from "./marks.js";
import { thumbnail } from "./pictures.js";

/**
 * @typedef {object} LinkedSet
 * @property {number[]} rows Its first few.
 * @property {string[]} names Those rows' names.
 * @property {number} size
 * @property {number} cluster The label of the cluster that it lies in.
 */

export class NameSets {
  /** @param {import("./board.js").Board} board */
  constructor(board) {
    this.board = board;
    this.fields = el("div.ll-fields");
    this.problem = el("p.ll-warning", { role: "alert" });
    const about = el("p", {}, "Each set that you name becomes a group, with its rows as examples. Your pairs stay. Leave a name empty to skip that set.");
    const buttons = el("div.ll-row", {}, el("button.ll-primary", {}, "Make the groups"), button("Cancel", () => this.root.close()));
    const form = el("form.ll-fields", { onsubmit: (event) => this.make(event) }, el("h3", {}, "Name your linked sets"), about, this.fields, this.problem, buttons);
    this.root = el("dialog.ll-dialog", { "aria-label": "Name your linked sets" }, form);
  }

  /** @param {LinkedSet[]} sets */
  open(sets) {
    this.sets = sets;
    this.isSent = false;
    this.problem.textContent = "";
    fill(this.fields, sets.map((set) => this.field(set)));
    this.root.showModal();
  }

  /**
   * @param {LinkedSet} set
   * @returns {HTMLElement}
   */
  field({ rows, names, size, cluster }) {
    const { state } = this.board;
    const { name, apart } = state.clusters[cluster];
    const listed = `${counted(size, "row")}: ${names.join(", ")}${size > rows.length ? " …" : ""}`;
    return el(
      "label",
      {},
      el("span", {}, clusterMark(state, cluster), " ", el("b", {}, `In ${name}`), ` · ${listed}`),
      state.pictures ? el("span.ll-faces", {}, rows.map((row) => thumbnail(state.pictures, row))) : apart.length > 0 && el("span.ll-small", {}, apart.join(state.hasTexts ? ", " : " · ")),
      el("input", { maxlength: 200, placeholder: "Name" }),
    );
  }

  /** @param {SubmitEvent} event */
  make(event) {
    event.preventDefault();
    if (this.isSent) return;
    this.isSent = true;
    const names = [...this.fields.querySelectorAll("input")].map(({ value }) => value);
    this.board.send("name sets", { rows: this.sets.map(({ rows }) => rows[0]), names });
  }

  /**
   * It stays open until Python has taken the names, so that a refusal loses nothing that was typed.
   * @param {{notice: string}} state
   */
  update({ notice }) {
    if (!(this.isSent && this.board.isAnswered)) return;
    this.isSent = false;
    this.problem.textContent = notice;
    if (!notice) this.root.close();
  }
}
