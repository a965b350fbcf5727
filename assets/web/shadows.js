// @ts-check
// The first paper's Figure 2: one link lying flat, another over it, and the shadow that this one casts.
// Python gives the true geometry. Here it is only scaled, by the same factor in both directions.

import { el } from "./dom.js";

/** @typedef {[number, number]} Point */
/** @typedef {{ length: number, ends: Point[] }} Scene The flat link runs from (0, 0) to (length, 0), and the other between `ends`. */

const WIDTH = 260;
const TALLEST = 104;
/** Room for the labels, at the sides and above and below. */
const [SIDE, EDGE] = [42, 20];
const HEIGHT = TALLEST + 2 * EDGE;
const DIRECTIONS = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

/** @param {Scene} scene */
function boundsOf({ length, ends }) {
  const [xs, ys] = [[0, length, ...ends.map(([x]) => x)], [0, ...ends.map(([, y]) => y)]];
  const [left, top] = [Math.min(...xs), Math.max(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: top - Math.min(...ys) };
}

/**
 * The pixels for a unit of length with which all the scenes fit, so that a link is as long in each.
 * @param {Scene[]} scenes
 * @returns {number}
 */
export function scaleFor(scenes) {
  const scale = Math.min(...scenes.map(boundsOf).flatMap(({ width, height }) => [(WIDTH - 2 * SIDE) / width, TALLEST / height]));
  return Number.isFinite(scale) ? scale : 1;
}

/**
 * In pixels: the ends of both links, of the shadow, and of its part on the flat link.
 * @param {Scene} scene
 * @param {number} scale
 * @returns {Record<"flat" | "over" | "shadow" | "overlap", Point[]>}
 */
export function inPixels(scene, scale) {
  const { left, top, width, height } = boundsOf(scene);
  /** @type {(point: number[]) => Point} */
  const place = ([x, y]) => [WIDTH / 2 + scale * (x - left - width / 2), EDGE + TALLEST / 2 + scale * (top - y - height / 2)];
  return {
    flat: [[0, 0], [scene.length, 0]].map(place),
    over: scene.ends.map(place),
    shadow: scene.ends.map(([x]) => place([x, 0])),
    overlap: scene.ends.map(([x]) => place([Math.min(Math.max(x, 0), scene.length), 0])),
  };
}

/**
 * The middle of a label beside `point`, where it hides the least of the lines and the other labels.
 * @param {Point} point
 * @param {Point} size
 * @param {Point[]} inked
 * @param {{ middle: Point, size: Point }[]} labels
 * @returns {Point}
 */
function beside(point, size, inked, labels) {
  const cost = (middle) => {
    const shared = (other, extent) => [0, 1].reduce((area, axis) => area * Math.max(0, (size[axis] + extent[axis]) / 2 - Math.abs(middle[axis] - other[axis])), 1);
    const onLabels = labels.reduce((sum, label) => sum + shared(label.middle, label.size), 0);
    return 3 * onLabels + 30 * inked.filter((dot) => shared(dot, [4, 4]) > 0).length;
  };
  const within = (value, axis) => Math.min(Math.max(value, size[axis] / 2), [WIDTH, HEIGHT][axis] - size[axis] / 2);
  const places = DIRECTIONS.map((direction) => point.map((value, axis) => within(value + direction[axis] * (size[axis] / 2 + 5), axis)));
  const [x, y] = places.reduce((best, next) => (cost(next) < cost(best) ? next : best));
  return [x, y];
}

/** @returns {SVGElement} */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @type {(name: string, ends: Point[]) => SVGElement} */
const line = (name, [[x1, y1], [x2, y2]]) => shape("line", { class: name, x1, y1, x2, y2 });
/** @type {(ends: Point[]) => Point[]} */
const dotsAlong = ([[x1, y1], [x2, y2]]) => Array.from({ length: 21 }, (_, step) => [x1 + ((x2 - x1) * step) / 20, y1 + ((y2 - y1) * step) / 20]);

/**
 * @param {Scene} scene
 * @param {number} scale
 * @param {{ kinds: string[], rows: number[], overlaps: boolean }} links The flat link comes first.
 * @param {(row: number) => { node: HTMLElement, size: Point }} labelOf
 * @returns {HTMLElement}
 */
export function drawShadow(scene, scale, { kinds, rows, overlaps }, labelOf) {
  const { flat, over, shadow, overlap } = inPixels(scene, scale);
  const ends = [...flat, ...over];
  const level = flat[0][1];
  const drawing = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}` },
    line("ground", [[0, level], [WIDTH, level]]),
    shape("polygon", { class: "shade", points: [...over, shadow[1], shadow[0]].join(" ") }),
    ...over.map((end, index) => line("ray", [end, shadow[index]])),
    line("shadow", shadow),
    ...(overlaps ? [line("overlap", overlap)] : []),
    line(`flat ${kinds[0]}`, flat),
    line(`over ${kinds[1]}`, over),
    ...ends.map(([cx, cy], index) => shape("circle", { class: kinds[index >> 1], cx, cy, r: 3 })),
  );
  const [inked, labels] = [[flat, over, shadow].flatMap(dotsAlong), []];
  rows.forEach((row, index) => {
    // The two links may share a row.
    if (rows.indexOf(row) < index) return;
    const { node, size } = labelOf(row);
    const middle = beside(ends[index], size, inked, labels);
    const style = `left: ${(100 * middle[0]) / WIDTH}%; top: ${(100 * middle[1]) / HEIGHT}%`;
    labels.push({ middle, size, node: el(`span.ll-end.${kinds[index >> 1]}`, { style, "data-end": row }, node) });
  });
  return el("div.ll-scene", { "aria-hidden": true }, drawing, labels.map(({ node }) => node));
}
