// The tools, the line that says what to do next, and what can be done with the chosen rows.

import { button, chooser, el, fill, keyedButton, nameForm, NONE } from "./dom.js";

const NEW_GROUP = "\n"; // which no name holds

export class Toolbar {
  constructor(board) {
    this.board = board;
    const kind = (name, label, key, title) =>
      keyedButton([el(`i.ll-swatch.${name}`), label], key, () => board.setKind(name), { title });
    this.kinds = {
      must: kind("must", "Same group", "S", "A must-link"),
      cannot: kind("cannot", "Different groups", "D", "A cannot-link"),
    };
    this.select = keyedButton("Select", "L", () => board.toggleSelecting(), {
      title: "Select rows to put in a named group (or Ctrl+click, or Shift and draw a loop)",
    });
    this.ask = keyedButton("Ask me", "A", () => board.toggleAsking(), {
      title: "LinkLab picks the questions that would teach it most",
    });
    this.table = keyedButton("Table", "T", () => board.table.toggle(), { title: "All the rows, to search, sort and select" });
    this.back = button("", () => board.send("open", { name: null }), { class: "ll-back" });
    this.undo = button("Undo", () => board.send("undo"), { title: "Ctrl+Z" });
    this.redo = button("Redo", () => board.send("redo"), { title: "Ctrl+Shift+Z" });
    this.status = el("p.ll-status", { role: "status" });
    this.actions = el("div.ll-row.ll-actions");
    const kinds = el("div.ll-switch", { role: "group", "aria-label": "Kind of pair" }, Object.values(this.kinds));
    const history = el("div.ll-row.ll-history", {}, this.undo, this.redo);
    const tools = el("div.ll-row", {}, kinds, this.select, this.ask, this.table, history);
    this.root = el("div.ll-tools", {}, tools, el("div.ll-line", {}, this.back, this.status, this.actions));
  }

  refresh() {
    const { board } = this;
    for (const [kind, node] of Object.entries(this.kinds)) {
      node.setAttribute("aria-pressed", kind === board.kind && !board.selecting);
    }
    this.select.setAttribute("aria-pressed", board.selecting);
    this.ask.hidden = this.table.hidden = !board.state.hasTools;
    this.table.setAttribute("aria-pressed", Boolean(board.state.table));
    this.back.hidden = !board.state.inside;
    this.back.textContent = `‹ Leave ${board.state.inside}`;
    this.ask.setAttribute("aria-pressed", Boolean(board.state.asking));
    const waiting = board.root.dataset.waiting !== "0";
    this.undo.disabled = !board.state.canUndo && !waiting;
    this.redo.disabled = !board.state.canRedo && !waiting;
    this.undo.parentElement.classList.toggle("unused", !board.state.canUndo && !board.state.canRedo && !waiting);
    const idle = !board.chosenRows.length && !board.selecting && !waiting;
    const refusal = board.state.conflict && "That was not added: it contradicts other answers. See below.";
    const warning = board.hint || (idle && (board.state.notice || refusal));
    this.status.textContent = this.status.title = warning || board.prompt;
    this.status.classList.toggle("warning", Boolean(warning));
    this.status.parentElement.classList.toggle("idle", idle && !warning);
    this.showActions();
  }

  putIn(name) {
    if (name.trim()) this.board.sendChosen("put", { name });
  }

  askForName() {
    fill(this.actions, nameForm("Name of the new group", "Put in", (name) => this.putIn(name)));
    this.actions.querySelector("input").focus();
  }

  /** Built anew only when they change, or an open menu would close under the pointer. */
  showActions() {
    const { board } = this;
    const names = board.state.groups.filter((group) => (!group.locked || group.where) && !group.isNone).map((group) => group.name);
    const [any, size] = [board.chosenRows.length > 0, Math.min(board.selection.size, 2)];
    const hidden = board.first === null ? null : (board.surface.rowUnder?.(board.first) ?? null);
    const key = JSON.stringify([any, size, names, board.state.mayEdit, board.state.inside, hidden]);
    if (key === this.actionsKey) return;
    this.actionsKey = key;
    const choose = (name) => (name === NEW_GROUP ? this.askForName() : this.putIn(name));
    const options = [...names.map((name) => [name, name]), [NEW_GROUP, "New group…"]];
    const isFree = any && board.state.mayEdit && !board.state.onlyAnswers;
    if (isFree) options.push([NONE, NONE]);
    fill(
      this.actions,
      any && board.state.mayEdit && chooser("Put in…", options, choose),
      hidden !== null && button(`Row ${board.rowName(hidden)} is here too`, () => board.set({ first: hidden }), { title: "Pick it instead" }),
      size > 1 && button("Link them", () => board.linkSelection(), { title: "Same group, without a name" }),
      size < 2 && isFree && button("Rows like this", () => board.table.showLike(board.chosenRows[0])),
      isFree && board.state.inside && button("Not in this group", () => board.sendChosen("not in", { name: board.state.inside })),
      isFree && button("Leave out", () => board.sendChosen("exclude"), { title: "Out of the clusters and the figures. The export keeps them." }),
      size > 0 && button("Deselect", () => board.set({ selection: new Set() })),
    );
  }
}
