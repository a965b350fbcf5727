// What Plotly draws: the points and the axes.

import { MARGIN } from "./frame.js";

// Above this many points SVG is slow, so WebGL takes over where the browser has it.
const SVG_POINTS = 2000;
const GLYPHS = { circle: "●", square: "■", "triangle-up": "▲", diamond: "◆", cross: "✚", "triangle-down": "▼", star: "★" };

let hasWebGl;
let loading;

export function loadPlotly(url) {
  loading ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: url, onload, onerror }));
  }).then(() => window.Plotly);
  return loading;
}

export const cycle = (list, index) => list[index % list.length];
export const glyph = (palette, index) => GLYPHS[cycle(palette.symbols, index)];

/** One trace per cluster and shape. The shape follows the true label when that is shown. */
export function traces({ points, labels, truth, palette }, theme) {
  const many = labels.length > SVG_POINTS;
  if (many) hasWebGl ??= Boolean(document.createElement("canvas").getContext("webgl"));
  const size = many ? 4.5 : labels.length > 700 ? 6.5 : 9.5;
  const groups = new Map();
  labels.forEach((label, i) => {
    const shape = (truth ? truth.codes[i] : label) % palette.symbols.length;
    const key = label * palette.symbols.length + shape;
    if (!groups.has(key)) {
      const line = { width: many ? 0 : 0.6, color: theme.background };
      const marker = { size, line, opacity: 0.88, color: cycle(palette.colours, label), symbol: palette.symbols[shape] };
      groups.set(key, { type: many && hasWebGl ? "scattergl" : "scatter", mode: "markers", x: [], y: [], marker });
    }
    groups.get(key).x.push(points[0][i]);
    groups.get(key).y.push(points[1][i]);
  });
  return [...groups].sort(([a], [b]) => a - b).map(([, trace]) => trace);
}

export function layout(frame, titles, theme) {
  // Plotly reads a few HTML tags in titles.
  const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const axis = (index) => ({
    range: [...frame.ranges[index]],
    title: { text: literal(titles[index]), standoff: 6 },
    gridcolor: "rgba(128,128,128,0.14)",
    zeroline: false,
    automargin: false,
  });
  return {
    width: frame.size[0] + MARGIN.l + MARGIN.r,
    height: frame.size[1] + MARGIN.t + MARGIN.b,
    margin: { ...MARGIN, autoexpand: false },
    xaxis: axis(0),
    yaxis: axis(1),
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { color: theme.text, family: theme.font, size: 12 },
  };
}
