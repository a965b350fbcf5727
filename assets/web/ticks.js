// @ts-check
// Marks for an axis that shows levels, dates or a log scale, and the room that they need.

import { MARGIN } from "./frame.js";

/** @typedef {[number, string][][]} Ticks Sets of places with their words, from the coarsest to the finest. */

/** In pixels, at the axes' font size. */
const [LETTER, LINE, TITLE] = [6.4, 14, 26];
const SLANT = 35;
const RISE = Math.sin((SLANT * Math.PI) / 180);

/** @param {[number, string][]} ticks */
const widest = (ticks) => LETTER * Math.max(0, ...ticks.map(([, text]) => text.length));

/**
 * Levels are one set, and must all be named. So they slant where they have no room side by side.
 * @param {Ticks} sets
 * @param {number} width
 */
const slants = (sets, width) => sets.length === 1 && (widest(sets[0]) + 4) * sets[0].length * 1.1 > width;

/**
 * @param {(Ticks | null)[]} ticks Across and up.
 * @param {number} width
 * @param {number} height
 * @returns {typeof MARGIN}
 */
export function marginFor([across, up], width, height) {
  const margin = { ...MARGIN };
  if (up) margin.l = Math.round(Math.max(MARGIN.l, Math.min(widest(up.flat()) + TITLE + 4, 0.3 * width)));
  if (across && slants(across, width - margin.l - margin.r)) {
    margin.b = Math.round(Math.max(MARGIN.b, Math.min(RISE * widest(across[0]) + TITLE + LINE, 0.3 * height)));
  }
  return margin;
}

/**
 * The finest set whose words do not touch at this zoom, cut to the margin.
 * @param {Ticks} sets
 * @param {number} side 0 for across, 1 for up.
 * @param {{ ranges: number[][], size: number[], margin: typeof MARGIN }} frame
 * @returns {{ places: number[], texts: string[], angle: number }}
 */
export function ticksFor(sets, side, { ranges, size, margin }) {
  const [low, high] = ranges[side];
  const isSlanted = side === 0 && slants(sets, size[0]);
  const inView = sets.map((ticks) => ticks.filter(([place]) => low <= place && place <= high));
  /** @type {(before: [number, string], tick: [number, string]) => boolean} */
  const areApart = (before, tick) => {
    const upright = sets.length > 1 ? 1.5 * LINE : LINE - 3;
    let room = side === 0 ? (LETTER * (before[1].length + tick[1].length)) / 2 + (sets.length > 1 ? 12 : 0) : upright;
    if (isSlanted) room = upright;
    return ((tick[0] - before[0]) / (high - low)) * size[side] >= room;
  };
  const chosen = inView.findLast((ticks) => ticks.length > 1 && ticks.every((tick, i) => i === 0 || areApart(ticks[i - 1], tick))) ?? inView.at(-1) ?? [];
  const kept = [];
  for (const tick of chosen) if (!kept.length || areApart(kept[kept.length - 1], tick)) kept.push(tick);

  let most = side === 0 ? Infinity : (margin.l - TITLE) / LETTER;
  if (isSlanted) most = (margin.b - TITLE - LINE + 1) / RISE / LETTER;
  most = Math.max(4, Math.floor(most));
  const texts = kept.map(([, text]) => (text.length > most ? `${text.slice(0, most - 1)}…` : text));
  return { places: kept.map(([place]) => place), texts, angle: isSlanted ? -SLANT : 0 };
}
