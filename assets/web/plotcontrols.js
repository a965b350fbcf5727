// @ts-check
// The strip under the plot: the view, its axes, the colouring, and the figure for print.

import { button, el, fill } from "./dom.js";
import { saveFigure } from "./download.js";

/** @typedef {[string, string][]} Options Values with their words. */

// Before a value of the menu of colours, so that a column may have any name.
const [MEASURE, COLUMN] = ["measure:", "column:"];

/** @param {Options} options */
const optionsOf = (options) => options.map(([value, text]) => el("option", { value }, text));

export class PlotControls {
  /** @type {string | null} The format of the figure that Python has been asked for. */
  format = null;
  byPointer = false;
  /** @type {object | null} What the menus were last filled from. */
  choices = null;
  menusKey = "";
  /** @type {object | null} */
  figure = null;

  /**
   * @param {any} board
   * @param {() => Promise<any>} plotly
   */
  constructor(board, plotly) {
    this.board = board;
    this.plotly = plotly;
    this.kind = this.menu("View", (kind) => ({ kind }));
    const columns = () => ({ columns: this.axes.map(({ value }) => value) });
    this.axes = ["Across", "Up"].map((name) => this.menu(name, columns));
    this.colour = this.menu("Colour by", (value) => ({
      measure: value.startsWith(MEASURE) ? value.slice(MEASURE.length) : null,
      colour_by: value.startsWith(COLUMN) ? value.slice(COLUMN.length) : null,
    }));
    this.links = this.menu("Links", (links) => ({ links }));
    this.truth = el("input", { type: "checkbox", onchange: () => this.change({ show_truth: this.truth.checked }) });
    const part = () => {
      this.kind.focus(); // the button is about to go
      this.change({ kind: "parted" });
    };
    this.offer = button("Show the clusters apart", part, { class: "ll-offer", title: "The clusters overlap in this view, and far less in another" });
    this.downloads = ["svg", "png"].map((format) => button(`Download ${format.toUpperCase()}`, () => this.askForFigure(format)));
    const truthLabel = el("label", {}, this.truth, "Show the true labels");
    const panel = el("div.ll-plot-panel", {}, this.links.parentElement, truthLabel, el("span.ll-small", {}, "A figure for print"), el("div.ll-row", {}, this.downloads));
    this.summary = el("summary", { title: "Links, true labels, and the figure for print" }, "More");
    this.more = el("details.ll-plot-more", {}, this.summary, panel);
    const menus = [this.kind, ...this.axes, this.colour].map((menu) => menu.parentElement);
    this.root = el("div.ll-plot-controls", { role: "group", "aria-label": "The plot's controls", hidden: true }, menus, this.offer, this.more);

    this.root.addEventListener("keydown", (event) => this.key(event));
    this.listening = new AbortController();
    document.addEventListener("pointerdown", (event) => this.pressed(event), { signal: this.listening.signal });
  }

  destroy() {
    this.listening.abort();
  }

  /**
   * A select inside its label.
   * @param {string} name
   * @param {(value: string) => object} changes
   * @returns {HTMLSelectElement}
   */
  menu(name, changes) {
    const select = el("select", { "aria-label": name, onchange: () => this.change(changes(select.value)) });
    el("label", {}, el("span", {}, name), select);
    return select;
  }

  /** @param {object} changes */
  change(changes) {
    // A menu that kept the focus would take S, D and the other keys for its own entries.
    if (this.byPointer) this.board.root.focus({ preventScroll: true });
    this.board.send("view", { changes });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    this.byPointer = false;
    if (event.key !== "Escape" || !this.more.open) return;
    event.stopPropagation();
    this.more.open = false;
    this.summary.focus();
  }

  /** @param {PointerEvent} event */
  pressed(event) {
    this.byPointer = true;
    if (!event.composedPath().includes(this.more)) this.more.open = false;
  }

  /** @param {any} state */
  update(state) {
    const { chosen, links } = state.view;
    this.root.hidden = !chosen;
    // An update from before her last choice would flip the menu back.
    if (!chosen || (!this.board.isAnswered && state.choices === this.choices)) return;
    this.fillMenus(state.choices, chosen);
    this.kind.value = chosen.kind;
    this.axes.forEach((menu, side) => {
      menu.parentElement.hidden = !chosen.columns;
      menu.value = chosen.columns?.[side] ?? "";
    });
    this.colour.value = "";
    if (chosen.colourBy !== null) this.colour.value = COLUMN + chosen.colourBy;
    if (chosen.measure) this.colour.value = MEASURE + chosen.measure;
    this.links.value = links;
    this.truth.checked = Boolean(chosen.showsTruth);
    this.truth.parentElement.hidden = chosen.showsTruth === null;
    this.offer.hidden = !chosen.hidesClusters;
    // The figure is of her clusters, and these are others.
    for (const node of this.downloads) node.disabled = Boolean(state.proposal || state.outcome?.isWithout);
    if (state.figure && this.board.isAnswered) this.receive(state.figure);
  }

  /**
   * Only when they change, or an open menu would close under the pointer.
   * @param {{ axes: string[], colours: string[], measures: Options, links: Options }} choices
   * @param {{ kinds: Options, columns: string[] | null }} chosen
   */
  fillMenus(choices, { kinds, columns }) {
    // A pixel or a word's weight is drawn where the table has no column to draw.
    const unlisted = (columns ?? []).filter((name) => !choices.axes.includes(name));
    const key = JSON.stringify([kinds, unlisted]);
    if (choices === this.choices && key === this.menusKey) return;
    [this.choices, this.menusKey] = [choices, key];
    fill(this.kind, optionsOf(kinds));
    fill(this.links, optionsOf(choices.links));
    for (const menu of this.axes) fill(menu, optionsOf([...new Set([...unlisted, ...choices.axes])].map((name) => [name, name])));
    const measures = optionsOf(choices.measures.map(([name, title]) => [MEASURE + name, title]));
    const own = optionsOf(choices.colours.map((name) => [COLUMN + name, name]));
    fill(this.colour, optionsOf([["", "Cluster"]]), measures, own.length > 0 && el("optgroup", { label: "Columns" }, own));
  }

  /** @param {string} format */
  askForFigure(format) {
    this.format = format;
    this.more.open = false;
    this.summary.focus();
    this.board.send("request", { what: "figure" });
  }

  /**
   * Python sends it until the request is taken back.
   * @param {any} figure
   */
  receive(figure) {
    const { format, board } = this;
    if (figure === this.figure) return; // a resize repeats the last update
    [this.format, this.figure] = [null, figure];
    queueMicrotask(() => board.send("request", { what: null }));
    if (!format) return;
    this.plotly()
      .then((Plotly) => saveFigure(Plotly, figure, format))
      .catch(() => board.set({ hint: "The figure could not be made. Try the other format." }));
  }
}
