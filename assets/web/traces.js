// What Plotly draws: the points and the axes.

import { colourOf, glyphOf, symbolOf } from "./marks.js";
import { ticksFor } from "./ticks.js";

// Above this many points Plotly draws only the axes, and the points go on a plain canvas. That is
// many times quicker than its WebGL traces, most of all on machines without a graphics card.
const SVG_POINTS = 1000;
const TINY_MARKS = 5000;
const FADED = "rgba(170,170,170,0.45)";

let loading;

/** Once for all the boards of a page. */
export function loadPlotly(address) {
  const load = (src) => new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
  loading ??= Promise.resolve(address()).then(load).then(() => window.Plotly);
  return loading;
}

/** One trace per cluster and shape, the faded ones first. The shape follows the true label when that is shown. */
export function traces({ points, labels, truth, shading, palette, clusters }, theme, isShown) {
  const size = markerSize(labels.length);
  const groups = new Map();
  for (let i = 0; i < labels.length; i++) {
    const { style } = clusters[labels[i]];
    const shape = (truth ? truth.codes[i] : style) % palette.symbols.length; // −1 stays
    const shade = shading ? shading.codes[i] : 0;
    const key = (shade * clusters.length + labels[i]) * (palette.symbols.length + 1) + shape + 1;
    let trace = groups.get(key);
    if (!trace) {
      const line = { width: 0.6, color: theme.background };
      const own = shading ? shading.colours[shade] : colourOf(palette, style);
      const color = isShown(labels[i]) ? own : FADED;
      const marker = { size, line, opacity: 0.88, color, symbol: symbolOf(palette, shape) };
      groups.set(key, (trace = { type: "scatter", mode: "markers", x: [], y: [], marker, meta: glyphOf(palette, shape) }));
    }
    trace.x.push(points[0][i]);
    trace.y.push(points[1][i]);
  }
  const rank = ([key, trace]) => (trace.marker.color === FADED ? -1 : key);
  return [...groups].sort((a, b) => rank(a) - rank(b)).map(([, trace]) => trace);
}

function markerSize(count) {
  if (count > TINY_MARKS) return 4;
  return count > 500 ? 6.5 : 9.5;
}

/** Whether shapes cannot tell the clusters apart, which would leave only colour. */
export const needsNumbers = ({ truth, labels }) => Boolean(truth) || labels.length > TINY_MARKS;

/** The median point of each cluster, where its number goes. Up to 100 of its points are enough to tell. */
export function middles({ points, labels, clusters }) {
  const members = clusters.map(() => []);
  for (let i = 0; i < labels.length; i++) members[labels[i]].push(i);
  const median = (indices, axis) => {
    const step = Math.ceil(indices.length / 100);
    const values = Float64Array.from({ length: Math.ceil(indices.length / step) }, (_, i) => axis[indices[i * step]]);
    return values.sort()[values.length >> 1];
  };
  return members.map((indices) => points.map((axis) => median(indices, axis)));
}

export const isCrowded = (state) => state.labels.length > SVG_POINTS;

/** Stamp each trace's marker on a canvas. The pixels are set directly: a call per point is too slow. */
export function paint(canvas, all, frame) {
  const ratio = Math.min(window.devicePixelRatio || 1, 2);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * ratio));
  Object.assign(canvas, { width, height });
  if (!all.length || !width || !height) return;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (const { x, y, marker, meta } of all) {
    const stamp = stampOf(meta, marker, ratio, width);
    for (let i = 0; i < x.length; i++) {
      const [px, py] = [frame.x(x[i]), frame.y(y[i])];
      if (!frame.contains(px, py)) continue;
      const at = Math.round(py * ratio) * width + Math.round(px * ratio);
      for (const [offset, colour] of stamp) pixels[at + offset] = colour;
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function stampOf(mark, { size, color }, ratio, width) {
  const side = 2 * Math.ceil(size * ratio);
  const pen = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  const font = `${1.25 * size * ratio}px sans-serif`;
  Object.assign(pen, { font, fillStyle: color, textAlign: "center", textBaseline: "middle" });
  pen.fillText(mark, side / 2, side / 2);
  const colours = [...new Uint32Array(pen.getImageData(0, 0, side, side).data.buffer)];
  const offset = (i) => (Math.floor(i / side) - side / 2) * width + (i % side) - side / 2;
  return colours.map((colour, i) => [offset(i), colour]).filter(([, colour]) => colour >>> 24 > 90);
}

export function layout(frame, { view: { axes: titles, isMap }, ticks }, theme) {
  // Plotly reads a few HTML tags in titles, and $…$ as TeX where a notebook has MathJax.
  const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("$", "&#36;");
  const marked = (index) => {
    if (!ticks[index]) return {};
    const { places, texts, angle } = ticksFor(ticks[index], index, frame);
    return { tickvals: places, ticktext: texts.map(literal), tickangle: angle };
  };
  const axis = (index) => ({
    ...marked(index),
    range: [...frame.ranges[index]],
    title: { text: literal(titles[index]), standoff: 6 },
    gridcolor: "rgba(128,128,128,0.14)",
    zeroline: false,
    visible: !isMap,
    automargin: false,
  });
  return {
    width: frame.size[0] + frame.margin.l + frame.margin.r,
    height: frame.size[1] + frame.margin.t + frame.margin.b,
    margin: { ...frame.margin, autoexpand: false },
    xaxis: axis(0),
    yaxis: axis(1),
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { color: theme.text, family: theme.font, size: 12 },
  };
}
