// The menu of one cluster, and that of all of them.

import { button, chooser, counted, el, fill } from "./dom.js";
import { thumbnail } from "./pictures.js";

const PARTS = [2, 3, 4, 5].map((count) => [count, `${count} parts`]);

export class Menu {
  constructor(board) {
    this.board = board;
    this.root = el("div.ll-menu", { role: "dialog", hidden: true });
  }

  /** An action that closes the menu first. */
  closing(action) {
    return (...given) => {
      this.close();
      action(...given);
    };
  }

  item(label, type, details) {
    return button(label, this.closing(() => this.board.send(type, details)));
  }

  forCluster({ name, style, named, locked, suggested, parts }, opener) {
    const { board } = this;
    const { state } = board;
    const group = state.groups.find((each) => each.name === name);
    const [hasRows, chosen] = [style !== undefined, board.chosenRows.length];
    const mayEdit = style >= 0 && !state.onlyAnswers;
    const split = (nested) => this.closing((count) => board.send("split", { style, parts: Number(count), nested }));
    const others = state.clusters.filter((other) => other.style !== style && other.style >= 0 && !other.locked && !other.parts);
    const merge = this.closing((other) => board.send("merge", { style, other: Number(other) }));
    const take = hasRows ? () => board.sendChosen("move", { style }) : () => board.sendChosen("put", { name });
    const isReshapable = mayEdit && !locked && !parts;
    const unlock = group?.where ? "Drop the condition, keep the rows" : "Unlock";
    this.show(`Edit ${name}`, opener, [
      hasRows && button(board.filter === style ? "Show all clusters" : "Show only this", this.closing(() => board.setFilter(board.filter === style ? null : style))),
      mayEdit && !named && suggested && this.item(`Call it “${suggested}”`, "rename", { style, name: suggested }),
      chosen > 0 && !state.onlyAnswers && (!locked || group?.where) && button(`Move ${counted(chosen, "row")} here…`, this.closing(take)),
      hasRows && named && !locked && this.item("Check its least sure rows", "ask", { kind: "page", style }),
      isReshapable && chooser("Split into…", PARTS, split(false)),
      mayEdit && !parts && !state.inside && chooser("Split within this group…", PARTS, split(true)),
      parts && [this.item("Open its parts", "open", { name }), this.item("Remove its parts", "unsplit", { name })],
      isReshapable && others.length > 0 && chooser("Merge with…", others.map((other) => [other.style, other.name]), merge),
      mayEdit && this.item(locked ? unlock : "Lock its members", "lock", { style, on: !locked }),
      group && !group.isNone && !state.onlyAnswers && button(group.where ? "Change the condition…" : "Describe it…", this.closing(() => board.newGroup.open(group))),
      group && [this.item("Delete the group", "ungroup", { name }), this.examples(group)],
    ]);
  }

  examples({ name, count, examples }) {
    const chip = ([row, rowName]) =>
      button([thumbnail(this.board.state.pictures, row) ?? rowName, "×"], this.closing(() => this.board.send("delete", { pairs: [[row, name]] })), {
        class: "ll-chip",
        "aria-label": `Take ${rowName} out of ${name}`,
      });
    return count > 0 && el("div.ll-chips", {}, el("span.ll-small", {}, count > examples.length ? "Latest examples:" : "Examples:"), examples.map(chip));
  }

  forAll(opener) {
    const { board } = this;
    const { counting, groups, onlyAnswers } = board.state;
    const numbers = ["auto", ...Array.from({ length: counting.most }, (_, index) => index + 1)];
    const options = numbers.map((k) => el("option", { selected: k === counting.k }, String(k)));
    const onchange = this.closing(({ target }) => board.send("count", { k: Number(target.value) || "auto" }));
    const complete = el("input", { type: "checkbox", checked: counting.isComplete });
    complete.onchange = this.closing(() => board.send("define", { groups: [], complete: complete.checked }));
    const back = ([row, name]) => this.item(`↩ ${name}`, "include", { rows: [row] });
    this.show("The clusters", opener, [
      el("label.ll-row", {}, "Number of clusters", el("select", { onchange, disabled: !counting.mayChange || counting.isComplete }, options)),
      counting.standing && el("p.ll-small", {}, counting.standing),
      groups.length > 0 && !onlyAnswers && el("label.ll-row", {}, complete, "These are all my groups"),
      counting.nLeftOut > 0 && [
        this.item(`Bring back the ${counted(counting.nLeftOut, "row")} left out`, "include"),
        counting.nLeftOut > 1 && el("div.ll-chips", {}, counting.leftOut.map(back)),
      ],
    ]);
  }

  show(title, opener, items) {
    this.opener = opener;
    fill(this.root, items);
    Object.assign(this.root, { hidden: false, ariaLabel: title });
    const [box, place] = [this.board.root, opener].map((node) => node.getBoundingClientRect());
    const { offsetWidth: width, offsetHeight: height } = this.root;
    const top = Math.max(box.top, Math.min(place.bottom + 2, innerHeight - height - 8));
    Object.assign(this.root.style, { left: `${Math.max(0, place.right - box.left - width)}px`, top: `${top - box.top}px` });
    this.root.querySelector("button, select:enabled")?.focus({ preventScroll: true });
  }

  pressed(event) {
    if (!event.composedPath().includes(this.root)) this.root.hidden = true;
  }

  /** Whether it was open. */
  close() {
    const wasOpen = !this.root.hidden;
    this.root.hidden = true;
    if (wasOpen) this.opener.focus({ preventScroll: true });
    return wasOpen;
  }
}
