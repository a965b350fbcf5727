// @ts-check
// A question's table: the rows' values, and beside them where they lie in each of some clusters.

import { el } from "./dom.js";
import { clusterMark, colourOf } from "./marks.js";

/**
 * @typedef {[words: string, span: [number, number] | null, holds: boolean[], shares: (number | null)[]]} Usual
 * @typedef {[title: string, values: string[] | null, places: (number | null)[], usual: Usual[]]} Among
 */

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * The first row's mark is filled, and the second one's hollow.
 * @param {number} index
 */
const pin = (index, attributes = {}) => el(index ? "b.ll-pin.second" : "b.ll-pin", attributes);

/**
 * @param {Usual} usual
 * @param {(number | null)[]} places
 * @param {string} colour
 */
function usualCell([words, span, holds, shares], places, colour) {
  const bar = (from, to) => el("i", { style: `left:${percent(from)};width:${percent(to - from)}` });
  const drawn = span
    ? el("span.ll-range", {}, bar(...span), places.map((place, index) => place !== null && pin(index, { style: `left:${percent(place)}` })))
    : shares.map((share) => el("span.ll-share", {}, share > 0 && bar(0, share)));
  const picture = el("span.ll-drawn", { "aria-hidden": true }, drawn);
  return el(holds.length && holds.every(Boolean) ? "td.ll-usual.holds" : "td.ll-usual", { style: `--ll-cluster:${colour}` }, picture, words);
}

/**
 * @param {object} state
 * @param {number[]} rows Those that are asked about.
 */
export function amongTable(state, rows) {
  const { names, lines, among } = state.asking;
  const plain = lines.filter(([, , , isText]) => !isText);
  if (!plain.length && lines.length) return null;
  // A proposal may be drawn in place of the clusters, so these bring their own names and styles.
  const { clusters, columns } = among;
  const { palette } = state;
  const hasPins = columns.some(([, , places]) => places.length > 0);
  const rowHead = (row, index) => el("th.ll-own", { scope: "col", "data-row": row }, hasPins && pin(index, { "aria-hidden": true }), `Row ${names[index]}`);
  const clusterHead = ({ name }, h) => el("th.ll-usual", { scope: "col" }, clusterMark({ palette, clusters }, h), name);
  const line = ([name, cells, differs], j) => {
    /** @type {Among} */
    const [title, values, places, usual] = columns[j] ?? [name, null, [], []];
    const own = (_, index) => el(differs[index] ? "td.ll-own.differs" : "td.ll-own", { title: differs[index] && "Notably different" }, (values ?? cells)[index] || "–");
    const others = usual.map((each, h) => usualCell(each, places, colourOf(palette, clusters[h].style)));
    return el("tr", {}, el("th", { scope: "row" }, title), rows.map(own), others);
  };
  const head = el("tr", {}, el("td"), rows.map(rowHead), clusters.map(clusterHead));
  const counts = `--ll-rows:${rows.length};--ll-clusters:${Math.max(clusters.length, 1)}`;
  const table = el("table.ll-among", { style: counts }, el("thead", {}, head), el("tbody", {}, plain.map(line)));
  return [table, columns.length > 0 && el("p.ll-small", {}, key(columns, rows.length))];
}

/**
 * @param {Among[]} columns
 * @param {number} nRows
 */
function key(columns, nRows) {
  const isAmount = columns.map(([, , places]) => places.length > 0);
  const amounts = "A range holds 8 in 10 of a cluster's rows.";
  const levels = `A share is how many have ${nRows > 1 ? "each row's" : "this row's"} value.`;
  return [isAmount.includes(true) && amounts, isAmount.includes(false) && levels].filter(Boolean).join(" ");
}
