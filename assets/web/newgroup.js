// The one way to a new group: from names, from a condition, or from the selected rows.

import { button, counted, el, fill } from "./dom.js";

const TYPING_MS = 250;
const ORDERED = [">", ">=", "<", "<="];
const ANY = ["is", "is not", "is empty", "is not empty"];

const quoted = (text, isPlain) => (isPlain.test(text) && !/\b(and|or|not)\b/i.test(text) ? text : `"${text.replaceAll('"', '""')}"`);

// What may part a name from its description, the surest first. A colon in 10:30 or https:// does not.
const PARTINGS = [/\t/, /(?<!\d)[:：](?!\/\/)|[:：](?![\d/])/, /\s[-–]+\s|—/];

/** A theme a line. A description follows a colon, a dash or a tab, as from two columns of a sheet. */
export function themesIn(text) {
  const lines = text.split("\n").map((line) => line.replace(/^\s*([-*•]|\d+[.)])\s+/, "").trim());
  return lines.filter(Boolean).map((line) => {
    const parting = PARTINGS.map((each) => each.exec(line)).find((found) => found?.index);
    if (!parting) return { name: line, about: "" };
    return { name: line.slice(0, parting.index).trim(), about: line.slice(parting.index + parting[0].length).trim() };
  });
}

export class NewGroup {
  constructor(board) {
    this.board = board;
    const labelled = (text, field) => el("label", {}, text, field);
    this.name = el("input", { maxlength: 200 });
    this.about = el("textarea", { rows: 2, maxlength: 1000 });
    this.themes = el("textarea", { rows: 7, placeholder: "Billing: charges, refunds and invoices\nDelivery: late or lost parcels" });
    this.complete = el("input", { type: "checkbox" });
    this.where = el("input", { placeholder: "Income > 70000 and Region is North", oninput: () => this.count() });
    this.counted = el("p.ll-small", { role: "status" });
    this.rowsHint = el("p");
    this.problem = el("p.ll-warning", { role: "alert" });
    this.fields = {
      name: labelled("Name", this.name),
      about: labelled("Description (optional)", this.about),
      themes: labelled("One theme a line. A short description after a colon or a dash helps.", this.themes),
      complete: el("label.ll-row", {}, this.complete, "These are all my groups: put every text in one"),
      where: el("div.ll-fields", {}, this.builder(), labelled("Condition", this.where), this.counted),
      rows: this.rowsHint,
    };
    const titles = { names: "From names", condition: "From a condition", rows: "From rows" };
    this.tabs = Object.entries(titles).map(([way, title]) => button(title, () => this.choose(way), { "data-way": way }));
    this.ways = el("div.ll-row.ll-tabs", { role: "group", "aria-label": "Kind of group" }, this.tabs);
    this.title = el("h3");
    this.submit = el("button.ll-primary");
    const buttons = el("div.ll-row", {}, this.submit, button("Cancel", () => this.root.close()));
    const form = el("form.ll-fields", { onsubmit: (event) => this.make(event) }, this.title, this.ways, Object.values(this.fields), this.problem, buttons);
    this.root = el("dialog.ll-dialog", { "aria-label": "New group" }, form);
    this.root.onclose = () => {
      clearTimeout(this.timer);
      if (board.state.defining || this.way === "condition") board.send("condition", { text: null });
    };
  }

  builder() {
    this.column = el("select", { "aria-label": "Column", onchange: () => this.showSigns() });
    this.sign = el("select", { "aria-label": "Comparison", onchange: () => this.showValue() });
    this.level = el("select", { "aria-label": "Value" });
    this.typed = el("input", { "aria-label": "Value", placeholder: "value" });
    this.typed.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.addPart();
    };
    return el("div.ll-row.ll-builder", {}, this.column, this.sign, this.level, this.typed, button("Add", () => this.addPart()));
  }

  /** With a group, to change its description or its condition. With a way, at that tab. */
  open(group = null, way = null) {
    const { state, chosenRows } = this.board;
    this.group = group;
    this.isSent = false;
    this.title.textContent = group?.name ?? "New group";
    [this.name.value, this.about.value, this.where.value] = [group?.name ?? "", group?.about ?? "", group?.where ?? ""];
    [this.themes.value, this.complete.checked] = ["", state.counting.isComplete];
    const isOffered = { names: state.hasTexts, condition: state.hasColumns, rows: true };
    for (const tab of this.tabs) tab.hidden = !isOffered[tab.dataset.way];
    this.ways.hidden = Boolean(group);
    this.root.showModal();
    if (group) this.choose(group.where ? "condition" : "about");
    else this.choose(way ?? (chosenRows.length ? "rows" : Object.keys(isOffered).find((each) => isOffered[each])));
  }

  choose(way) {
    const chosen = this.board.chosenRows.length;
    const shown = { names: ["themes", "complete"], condition: ["name", "where"], rows: chosen ? ["name", "rows"] : ["rows"], about: [] }[way];
    this.way = way;
    for (const [key, field] of Object.entries(this.fields)) field.hidden = this.group ? !["about", ...shown].includes(key) || key === "name" : !shown.includes(key);
    for (const tab of this.tabs) tab.setAttribute("aria-pressed", tab.dataset.way === way);
    this.rowsHint.textContent = chosen
      ? `It starts with the ${counted(chosen, "row")} that you selected, and you choose how many similar ones follow.`
      : "Select a few rows that belong in it first, and then come back here.";
    const action = this.group ? "Change it" : "Make it";
    // Saved work comes without its model, which has to read a theme.
    const megabytes = ["names", "about"].includes(way) && this.board.state.modelMegabytes;
    this.submit.textContent = way === "rows" && !chosen ? "Select rows" : `${action}${megabytes ? ` (downloads ${megabytes} MB)` : ""}`;
    this.problem.textContent = "";
    this.root.querySelector("label:not([hidden]) > :is(input, textarea)")?.focus();
    if (way === "condition") this.board.send("condition", { text: this.where.value });
  }

  get chosenColumn() {
    return this.columns?.find(({ name }) => name === this.column.value);
  }

  showSigns() {
    const { kind, levels } = this.chosenColumn;
    const signs = kind === "words" ? [...ANY, "contains"] : [...ORDERED, ...ANY];
    fill(this.sign, signs.map((sign) => el("option", {}, sign)));
    fill(this.level, levels.map((level) => el("option", { value: level }, level)));
    this.typed.placeholder = kind === "date" ? "2024-01-31" : "value";
    this.showValue();
  }

  showValue() {
    const [sign, hasLevels] = [this.sign.value, this.chosenColumn.levels.length > 0];
    this.level.hidden = sign.endsWith("empty") || sign === "contains" || !hasLevels;
    this.typed.hidden = sign.endsWith("empty") || !this.level.hidden;
  }

  addPart() {
    const value = [this.level, this.typed].find((field) => !field.hidden)?.value.trim();
    if (value === "") return this.typed.focus();
    const part = [quoted(this.column.value, /^[\w ]+$/), this.sign.value, value && quoted(value, /^[^"'`“()]+$/)].filter(Boolean).join(" ");
    const before = /\bor\b/i.test(this.where.value) ? `(${this.where.value})` : this.where.value.trim();
    [this.where.value, this.typed.value] = [before ? `${before} and ${part}` : part, ""];
    this.count();
  }

  count() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.board.send("condition", { text: this.where.value }), TYPING_MS);
  }

  make(event) {
    event.preventDefault();
    const { board, way } = this;
    const name = this.name.value;
    if (way === "rows") {
      if (board.chosenRows.length && !name.trim()) return this.name.focus();
      this.root.close();
      return board.chosenRows.length ? board.sendChosen("put", { name }) : board.set({ selecting: true });
    }
    if (way === "condition" && !this.where.value.trim()) this.addPart();
    if (way === "condition" && !this.where.value.trim()) return;
    clearTimeout(this.timer);
    const own = { name, about: this.about.value, where: way === "condition" ? this.where.value : null };
    this.isSent = true;
    board.send("define", way === "names" ? { groups: themesIn(this.themes.value), complete: this.complete.checked } : { groups: [own] });
  }

  update({ defining, notice }) {
    if (!this.root.open) return;
    // It stays open until Python has taken the group, so that a refusal loses nothing that was typed.
    if (this.isSent && this.board.isAnswered) {
      this.isSent = false;
      this.problem.textContent = notice;
      if (!notice) return this.root.close();
    }
    if (!defining) return;
    if (JSON.stringify(defining.columns) !== JSON.stringify(this.columns)) {
      this.columns = defining.columns;
      fill(this.column, this.columns.map(({ name }) => el("option", { value: name }, name)));
      if (this.columns.length) this.showSigns();
    }
    this.counted.textContent = defining.words;
    this.counted.classList.toggle("ll-warning", !defining.isGood);
  }
}
