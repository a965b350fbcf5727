// @ts-check
// What is on the projector's screens. core/linklab/teaching/projector/ says what each holds.

import { counted, el, fill } from "./dom.js";
import { drawPlot } from "./projector_plot.js";

/** @typedef {import("./projector_plot.js").Plot} Plot */
/** @typedef {Record<number, string> | null} Names */
/** @typedef {{ title: string, tone: string, numbers: number[] }} Group */
/** @typedef {{ title: string, caption: string, plot: Plot, number?: number, equals?: number }} Panel */
/** @typedef {{ qr: string | null, code: string | null, address: string }} Invitation */
/**
 * @typedef {object} Grid
 * @property {{ title: string, tone: string }[]} rows
 * @property {string[]} columns
 * @property {[number, number, number[]][]} cells
 * @property {string} across
 * @property {string} up
 */
/**
 * @typedef {object} Pair
 * @property {number[]} rows
 * @property {string[]} names
 * @property {number} place
 * @property {number} of
 * @property {number[]} previous
 * @property {number[]} next
 * @property {boolean} isVotedOn
 * @property {Plot} [plot]
 * @property {{ url: string, coarse: boolean }[]} [pictures]
 * @property {string[]} [texts]
 */
/**
 * @typedef {object} Screen
 * @property {string} line
 * @property {number} answered
 * @property {string[]} screens
 * @property {string} screen
 * @property {string} question
 * @property {string} answer
 * @property {number} students
 * @property {number} answers
 * @property {boolean} isLive
 * @property {boolean} isVoting
 * @property {Names} names
 * @property {string} [note]
 * @property {number[]} [numbers]
 * @property {Invitation} [invitation]
 * @property {Group[]} [groups]
 * @property {Grid} [grid]
 * @property {Panel[]} [panels]
 * @property {Pair} [pair]
 */

/**
 * @param {HTMLElement} body
 * @param {Screen} data
 */
export function drawScreen(body, data) {
  const { invitation, groups, grid, panels, pair, names } = data;
  const scrolling = () => [body, ...body.querySelectorAll(".ll-seats")];
  const tops = scrolling().map(({ scrollTop }) => scrollTop);
  if (invitation) fill(body, joining(invitation, data.numbers ?? [], names));
  else if (pair) fill(body, el("div.ll-halves", {}, pairShown(pair), tallies(groups, names)));
  else if (groups) fill(body, tallies(groups, names));
  else if (grid) fill(body, counts(grid, names));
  else if (panels) fill(body, el("div.ll-halves", {}, panels.map((each) => panel(each, names))));
  else fill(body);
  // A plot is drawn in pixels, so only once its box has a size.
  const plots = panels?.map(({ plot }) => plot) ?? [pair?.plot];
  body.querySelectorAll(".ll-drawing").forEach((box, index) => drawPlot(box, plots[index], pair?.names));
  scrolling().forEach((node, index) => (node.scrollTop = tops[index] ?? 0));
}

/**
 * @param {number} number
 * @param {Names} names
 */
const called = (number, names) => (names?.[number] ? `${number} ${names[number]}` : String(number));

/**
 * @param {number[]} numbers
 * @param {Names} names
 */
function chips(numbers, names) {
  return el("ul.ll-seats", {}, numbers.map((number) => el("li", {}, called(number, names))));
}

/**
 * @param {Invitation} invitation
 * @param {number[]} numbers
 * @param {Names} names
 */
function joining({ qr, code, address }, numbers, names) {
  const how = code
    ? [el("p", {}, "Scan, or go to ", el("strong", {}, address.replace(/^https?:\/\//, "")), " and type"), el("p.ll-code", {}, code)]
    : el("p", {}, "Scan it, or open the link that your teacher sends.");
  return el("div.ll-joining", {}, qr && el("img", { src: qr, alt: "The link as a QR code" }), el("div", {}, how, chips(numbers, names)));
}

/**
 * @param {Group[]} groups
 * @param {Names} names
 */
function tallies(groups, names) {
  const total = groups.reduce((sum, { numbers }) => sum + numbers.length, 0) || 1;
  const tally = ({ title, tone, numbers }) => {
    const bar = el("span.ll-portion", {}, el("span", { style: `width: ${(100 * numbers.length) / total}%` }));
    return el("div.ll-tally", { "data-tone": tone }, el("h3", {}, el("span", {}, `${title}: ${numbers.length}`), bar), chips(numbers, names));
  };
  return el("div.ll-tallies", {}, groups.map(tally));
}

/**
 * @param {Grid} grid
 * @param {Names} names
 */
function counts({ rows, columns, cells, across, up }, names) {
  const most = Math.max(...cells.map(([, , numbers]) => numbers.length));
  const circle = (row, column) => {
    const numbers = cells.find((cell) => cell[0] === row && cell[1] === column)?.[2];
    if (!numbers) return null;
    const title = `Students ${numbers.map((number) => called(number, names)).join(", ")}`;
    return el("span.ll-circle", { title, style: `--ll-weight: ${Math.sqrt((numbers.length - 1) / (most - 1 || 1))}` }, String(numbers.length));
  };
  const line = ({ title, tone }, row) =>
    el("tr", { "data-tone": tone }, el("th", { scope: "row" }, title), columns.map((_, column) => el("td", {}, circle(row, column))));
  const head = el("tr", {}, el("td"), el("th", { colspan: columns.length }, across));
  const ticks = el("tr", {}, el("th", { scope: "col" }, up), columns.map((title) => el("th", { scope: "col" }, title)));
  return el("table.ll-counts", {}, el("thead", {}, head, ticks), el("tbody", {}, rows.map(line)));
}

/**
 * @param {Panel} shown
 * @param {Names} names
 */
function panel({ title, caption, number, equals }, names) {
  const who = number ? `: number ${called(number, names)}` : "";
  const tie = equals ? `, tied with ${counted(equals, "other")}` : "";
  const drawing = el("div.ll-drawing", { role: "img", "aria-label": `The clusters: ${title}` });
  return el("div.ll-panel", {}, el("h3", {}, title + who + tie), el("p", {}, caption), drawing);
}

/** @param {Pair} pair */
function pairShown({ names, pictures, texts }) {
  if (pictures) {
    const figure = ({ url, coarse }, side) =>
      el("div.ll-panel", {}, el("h3", {}, names[side]), el("img", { src: url, alt: `Picture ${names[side]}`, "data-coarse": coarse }));
    return el("div.ll-halves", {}, pictures.map(figure));
  }
  if (texts) return el("div.ll-tallies", {}, texts.map((text, side) => el("div", {}, el("h3", {}, names[side]), el("p", {}, text))));
  return el("div.ll-drawing", { role: "img", "aria-label": `Rows ${names.join(" and ")} on the plot` });
}
