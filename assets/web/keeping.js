// @ts-check
// Keeping the clusters as a column, to compare later ones with, and removing such columns.

import { button, el, fill } from "./dom.js";

const IN_APP = "choose this column under Colour by on Explore, or on the Results page";
const IN_NOTEBOOK = "choose this column under Colour by, or find it in work.table()";

/** @param {string} name */
const folded = (name) => name.trim().replace(/\s+/g, " ").toLowerCase();

export class KeepDialog {
  /** @type {string | null} The event that Python has yet to answer. */
  awaited = null;
  /** @type {string[]} */
  kept = [];

  constructor(board) {
    this.board = board;
    this.name = el("input", { maxlength: 200, oninput: () => this.nameButton() });
    this.field = el("label", {}, "Name of the column", this.name);
    this.words = el("p", { role: "status" });
    this.problem = el("p.ll-warning", { role: "alert" });
    this.list = el("div.ll-chips");
    this.submit = el("button.ll-primary");
    this.leave = button("", () => this.root.close());
    const buttons = el("div.ll-row", {}, this.submit, this.leave);
    const title = "Keep these clusters as a column";
    const form = el("form.ll-fields", { onsubmit: (event) => this.keep(event) }, el("h3", {}, title), this.words, this.field, this.problem, buttons, this.list);
    this.root = el("dialog.ll-dialog.ll-keeping", { "aria-label": title }, form);
  }

  open() {
    const { keeping } = this.board.state;
    this.awaited = null;
    this.name.value = keeping.suggested;
    this.problem.textContent = "";
    this.showStep("The column stays as it is when the clusters change, so you can compare the two. It is never clustered on.", false);
    this.showKept(keeping.kept);
    this.root.showModal();
    this.name.select();
  }

  /**
   * @param {string} words
   * @param {boolean} isDone
   */
  showStep(words, isDone) {
    this.words.textContent = words;
    this.field.hidden = this.submit.hidden = isDone;
    this.leave.textContent = isDone ? "Done" : "Close";
  }

  /** @param {string[]} kept */
  showKept(kept) {
    this.kept = kept;
    const chip = (name) => button([el("span", {}, name), "×"], () => this.send("drop kept", name), { "aria-label": `Remove the column ${name}` });
    fill(this.list, el("span.ll-small", {}, "Kept:"), kept.map(chip));
    this.list.hidden = !kept.length;
    this.nameButton();
  }

  nameButton() {
    this.submit.textContent = this.kept.map(folded).includes(folded(this.name.value)) ? "Replace it" : "Keep them";
  }

  /** @param {Event} event */
  keep(event) {
    event.preventDefault();
    this.send("keep", this.name.value);
  }

  /**
   * @param {string} type
   * @param {string} name
   */
  send(type, name) {
    if (this.awaited) return;
    this.awaited = type;
    this.board.send(type, { name });
  }

  /** @param {{keeping?: {kept: string[]}, notice: string}} state */
  update({ keeping, notice }) {
    if (!this.root.open || !this.board.isAnswered) return;
    if (!keeping) return this.root.close();
    const { awaited } = this;
    this.awaited = null;
    if (JSON.stringify(keeping.kept) !== JSON.stringify(this.kept)) this.showKept(keeping.kept);
    if (!awaited) return;
    this.problem.textContent = notice;
    if (notice) return;
    if (awaited === "keep") {
      const where = this.root.closest(".ll-notebook") ? IN_NOTEBOOK : IN_APP;
      this.showStep(`Kept as “${keeping.kept.at(-1)}”. Once the clusters have changed, ${where}, to compare.`, true);
    } else this.showStep("The column is removed. Undo brings it back.", this.field.hidden);
    this.leave.focus(); // the button that was pressed has gone
  }
}
