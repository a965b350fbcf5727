// @ts-check
// The projector's plot: rows, links and a disputed pair, large enough for the back of a room.

/** @typedef {[number, number]} Point */
/**
 * @typedef {object} Plot
 * @property {Point} size
 * @property {{ colour: string, symbol: string, points: Point[] }[]} clusters
 * @property {[Point, Point, string][]} links
 * @property {Point[]} rings
 * @property {Point[]} [ends] The two rows of a disputed pair.
 */

/** @type {(corners: number, radii: number[], turn?: number) => Point[]} */
const polygon = (corners, radii, turn = 0) =>
  Array.from({ length: corners }, (_, index) => {
    const [angle, radius] = [(2 * Math.PI * (index + turn)) / corners, radii[index % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

// By the names in core/linklab/results/describe/palette.py.
const SHAPES = {
  circle: polygon(12, [1]),
  square: polygon(4, [1.25], 0.5),
  "triangle-up": polygon(3, [1.4]),
  diamond: polygon(4, [1.3]),
  cross: polygon(12, [1.3, 0.6, 1.3], 0.5),
  "triangle-down": polygon(3, [1.4], 0.5),
  star: polygon(10, [1.5, 0.65]),
};

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @param {Element} box
 * @param {Plot} plot
 * @param {string[]} [names] Of the ends.
 */
export function drawPlot(box, { size, clusters, links, rings, ends }, names) {
  const { clientWidth: width, clientHeight: height } = box;
  const em = parseFloat(getComputedStyle(box).fontSize);
  const margin = em * (ends ? 1.8 : 0.7);
  const scale = Math.min((width - 2 * margin) / (size[0] || 1), (height - 2 * margin) / (size[1] || 1));
  /** @type {(point: Point) => Point} */
  const at = ([x, y]) => [width / 2 + scale * (x - size[0] / 2), height / 2 - scale * (y - size[1] / 2)];
  const line = (from, to, kind) => svg("path", { d: `M${at(from)}L${at(to)}`, class: `ll-line-${kind}` });
  const ring = (point, kind) => svg("circle", { cx: at(point)[0], cy: at(point)[1], r: 0.42 * em, class: `ll-line-${kind}` });

  const radius = em * (clusters.reduce((sum, { points }) => sum + points.length, 0) > 500 ? 0.13 : 0.23);
  const nodes = clusters.map(({ colour, symbol, points }) => {
    const outline = ([x, y]) => `M${SHAPES[symbol].map(([dx, dy]) => [(x + radius * dx).toFixed(1), (y + radius * dy).toFixed(1)]).join("L")}Z`;
    return svg("path", { d: points.map(at).map(outline).join(""), fill: colour });
  });
  nodes.push(...links.map((link) => line(...link)), ...rings.map((point) => ring(point, "must")));
  if (ends) {
    nodes.push(line(ends[0], ends[1], "asked"));
    const upper = ends[0][1] >= ends[1][1] ? 0 : 1;
    ends.forEach((end, side) => {
      // One name above and one below, so that they stay apart however close the rows are.
      const [x, y] = at(end);
      const anchor = ["start", "middle", "end"][Math.min(2, Math.floor((3 * x) / width))];
      nodes.push(ring(end, "end"), svg("text", { x, y: y + em * (side === upper ? -0.7 : 1.45), "text-anchor": anchor }, names[side]));
    });
  }
  box.replaceChildren(svg("svg", { width, height, "aria-hidden": "true" }, ...nodes));
}
