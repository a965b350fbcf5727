// A page of one group's least sure rows. She moves the wrong ones, and accepts them all in one step.

import { button, el, NONE } from "./dom.js";
import { thumbnail } from "./pictures.js";

// Her choices on each page that she has corrected. They outlive the board, which goes when she
// looks at another page of the app, and the page itself, which is built again when a group is renamed.
const corrections = new Map();

export class PageCheck {
  constructor(board) {
    this.board = board;
  }

  build({ asking, data, groups, pictures, onlyAnswers }) {
    const key = JSON.stringify([data, asking.rows]);
    const corrected = corrections.get(key) ?? new Map();
    const names = groups.filter(({ locked, isNone }) => !locked && !isNone).map(({ name }) => name);
    const choices = [...new Set([asking.group, ...names, ...(onlyAnswers ? [] : [NONE])])];
    const menu = (index) => {
      const node = el("select", { "aria-label": `Group of ${asking.names[index]}` }, choices.map((name) => el("option", { value: name }, name)), el("option", { value: "" }, "Not sure"));
      node.onchange = () => {
        if (node.selectedIndex) corrected.set(index, node.value);
        else corrected.delete(index);
        corrections.set(key, corrected);
        node.closest("li").classList.toggle("moved", node.value !== asking.group);
        if (!node.matches(":focus-visible")) this.board.root.focus({ preventScroll: true });
      };
      return node;
    };
    [this.rows, this.menus] = [asking.rows, asking.rows.map((_, index) => menu(index))];
    corrected.forEach((name, index) => {
      if (name === "" || choices.includes(name)) this.menus[index].value = name;
    });
    const shown = (row, index) => {
      if (pictures) return button(thumbnail(pictures, row), () => this.board.viewer.open(row), { class: "ll-zoomable", "aria-label": `Enlarge ${asking.names[index]}` });
      const cells = asking.lines.map(([name, values, , isText]) => (isText ? values[index] : `${name} ${values[index] || "–"}`));
      return el("span.ll-text", {}, cells.join(" · ") || `Row ${asking.names[index]}`);
    };
    const item = (row, index) => el(this.menus[index].selectedIndex ? "li.moved" : "li", { "data-row": row }, shown(row, index), this.menus[index]);
    return el(pictures ? "ul.ll-page.pictures" : "ul.ll-page", {}, asking.rows.map(item));
  }

  answers() {
    return this.rows.map((row, index) => [row, this.menus[index].value]).filter(([, name]) => name);
  }

  get unsure() {
    return this.rows.filter((_, index) => !this.menus[index].value);
  }
}
