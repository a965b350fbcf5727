// The card of "Ask me": "Same group?" about two rows, or "Which group is this?" about one.

import { amongTable } from "./among.js";
import { askedRows, button, chooser, counted, el, fill, keyedButton, makePair, nameForm, NONE } from "./dom.js";
import { clusterMark } from "./marks.js";
import { PageCheck } from "./page.js";
import { thumbnail } from "./pictures.js";

const KINDS = { pairs: "Same group?", groups: "Which group is this?", page: "A page at a time", check: "Spot check" };
const isText = (line) => line[3];

export class QuestionCard {
  actions = {};

  constructor(board) {
    this.board = board;
    this.tabs = Object.entries(KINDS).map(([kind, title]) => button(title, () => board.send("ask", { kind }), { "data-kind": kind }));
    this.page = new PageCheck(board);
    this.tabs[3].title = "Random rows, to measure how many are in the right group";
    this.answers = el("div.ll-row.ll-answers");
    this.unoffered = el("p.ll-small.ll-unoffered");
    this.rows = el("div.ll-compared", { "aria-live": "polite" });
    this.progress = el("div.ll-movement");
    const tabs = el("div.ll-row.ll-tabs", { role: "group", "aria-label": "Kind of question" }, this.tabs);
    // The answers are above the rows, so that they stay under the pointer whatever the rows' height.
    this.root = el("section.ll-question", { hidden: true }, tabs, this.answers, this.unoffered, this.rows, this.progress);
  }

  /** Only the question on show can be answered, and only once. */
  get isOpen() {
    return this.board.root.dataset.waiting === "0" && this.board.state.asking?.rows.length > 0;
  }

  key(key, event) {
    if (!this.actions[key]) return;
    event.preventDefault(); // or N would be typed into the field that it opens
    this.actions[key]();
  }

  update(state) {
    const { asking } = state;
    this.root.hidden = !asking;
    this.board.root.classList.toggle("ll-asking", Boolean(asking));
    if (!asking) return;
    for (const tab of this.tabs) tab.setAttribute("aria-pressed", tab.dataset.kind === asking.kind);
    for (const tab of this.tabs.slice(2)) tab.hidden = state.groups.every(({ locked }) => locked) && asking.kind !== tab.dataset.kind;
    const question = JSON.stringify([state.data, asking.kind, asking.rows, asking.offers, asking.group, state.groups.map(({ name }) => name)]);
    const isNew = question !== this.shown;
    if (isNew) this.showAnswers(state); // or a name being typed would be lost
    this.shown = question;
    Object.assign(this.unoffered, { textContent: asking.unoffered, hidden: !asking.unoffered });
    if (!asking.rows.length) fill(this.rows, el("p", {}, asking.ending));
    else if (asking.kind !== "page") fill(this.rows, state.pictures ? pictures(this.board) : [texts(state), amongTable(state, askedRows(state)), rest(asking)]);
    else if (isNew) fill(this.rows, this.page.build(state));

    const most = Math.max(...asking.moved, 1);
    const bars = asking.moved.map((count) => el("i", { style: `height:${(100 * count) / most}%`, title: `${counted(count, "row")} moved` }));
    const text = el("p.ll-small", {}, asking.progress);
    fill(this.progress, bars.length > 0 && el("span", { "aria-hidden": true }, bars), text);
  }

  showAnswers(state) {
    const { board } = this;
    const { kind, rows, offers } = state.asking;
    const say = (answer) => this.isOpen && board.send("add", { pairs: [answer], asked: kind });
    const putIn = (name) => name.trim() && say([rows[0], name]);
    const naming = () => {
      fill(this.answers, nameForm("Name of the new group", "Put in", putIn), button("Back", () => this.showAnswers(board.state)));
      this.answers.querySelector("input").focus();
    };
    this.actions = { u: () => board.send("undo") };
    if (!rows.length) return fill(this.answers);
    const keyed = (label, key, action) => keyedButton(label, key, (this.actions[key.toLowerCase()] = action), { class: "ll-answer" });
    if (kind === "page") {
      const accept = () => this.isOpen && board.send("add", { pairs: this.page.answers(), rows: this.page.unsure, asked: kind });
      return fill(this.answers, el("b", {}, `Are these all ${state.asking.group}?`), keyed("Accept the page", "Y", accept));
    }
    const offer = (name, index) => keyed([groupMark(state, name), el("span", {}, name)], String(index + 1), () => putIn(name));
    const others = state.groups.filter(({ name, locked, where, isNone }) => (!locked || where) && !isNone && !offers.includes(name)).map(({ name }) => [name, name]);
    const asked = askedRows(state);
    const choices =
      kind === "pairs"
        ? [keyed("Same", "Y", () => say(makePair(...rows, "must"))), keyed("Different", "N", () => say(makePair(...rows, "cannot")))]
        : [offers.map(offer), others.length > 0 && chooser("Other group…", others, putIn), keyed("New group…", "N", naming)];
    if (kind !== "pairs" && !state.onlyAnswers) choices.push(keyed(NONE, "0", () => putIn(NONE)));
    if (kind !== "pairs" && state.inside) {
      choices.push(keyed("Not in this group", "B", () => this.isOpen && board.send("not in", { rows: asked, name: state.inside })));
    }
    const skip = keyed("Not sure", "X", () => this.isOpen && board.send("skip", { rows: asked }));
    fill(this.answers, choices, skip);
  }

  refresh() {
    for (const node of this.answers.querySelectorAll(".ll-answer")) node.setAttribute("aria-disabled", !this.isOpen);
  }
}

function groupMark(state, name) {
  const { cluster } = state.groups.find((group) => group.name === name);
  return state.clusters[cluster] && clusterMark(state, cluster);
}

/** A group goes by its mark, since a number before it would read as a rank. */
function heading(state, index) {
  const { names, offers } = state.asking;
  const group = offers[index - 1];
  return group ? [groupMark(state, group), group, el("span.ll-small", {}, `e.g. row ${names[index]}`)] : `Row ${names[index]}`;
}

function pictures({ state, viewer }) {
  const { asking, pictures: sprite } = state;
  const large = (row, name) => button(thumbnail(sprite, row), () => viewer.open(row), { class: "ll-zoomable", "aria-label": `Enlarge ${name}` });
  // A picture's name often holds its true label, as its folder.
  const unnamed = (group) => group && [groupMark(state, group), group];
  const caption = (index) => (state.hasTruth ? unnamed(asking.offers[index - 1]) : heading(state, index));
  const figure = (row, index) => el("figure", {}, large(row, asking.names[index]), el("figcaption", {}, caption(index)));
  return el("div.ll-row", {}, asking.rows.map(figure));
}

/** Texts go under each other, since columns would leave them a few words a line. */
function texts(state) {
  const { asking } = state;
  const lines = asking.lines.filter(isText);
  const entry = (row, index) => [el("dt", { "data-row": row }, heading(state, index)), el("dd.ll-text", {}, lines.map(([, cells]) => el("p", {}, cells[index] || "–")))];
  return lines.length > 0 && el("dl", {}, asking.rows.map(entry));
}

/** The columns that the table leaves out. */
function rest(asking) {
  const cells = (pairs) => pairs.map(([name, value]) => el("span", {}, `${name}: `, el("b", {}, value)));
  return asking.rest.map(
    (pairs, index) => pairs.length > 0 && el("p.ll-small.ll-rest", {}, `Row ${asking.names[index]} also has `, cells(pairs)),
  );
}
