// Links and highlights, on a canvas over the plot so that they appear without waiting for it.

import { askedRows, pairKey } from "./dom.js";
import { HEIGHT } from "./labels.js";
import { drawThumbnails } from "./mappictures.js";
import { colourOf } from "./marks.js";

const NAMED_POINTS = 12;
const MOST_RINGED = 5000;

export function drawOverlay(canvas, { board, frame, locate, theme, pointer, hovered, loop, labels, redraw }) {
  const ratio = window.devicePixelRatio || 1;
  canvas.width = canvas.clientWidth * ratio;
  canvas.height = canvas.clientHeight * ratio;
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  pen.rect(frame.margin.l, frame.margin.t, ...frame.size);
  pen.clip();

  const stroke = (path, colour, width, dash = []) => {
    pen.beginPath();
    for (const point of path) pen.lineTo(...point);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    pen.setLineDash(dash);
    pen.stroke();
  };
  const ring = (row, radius, colour, width) => {
    const centre = locate(row);
    if (!centre) return;
    pen.beginPath();
    pen.arc(...centre, radius, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    pen.setLineDash([]);
    pen.stroke();
  };
  const link = (p, q, kind, width) => {
    if (!p || !q) return;
    if (kind === "must") return stroke([p, q], theme.text, width);
    stroke([p, q], theme.cannot, width, [6, 4]);
    const [x, y] = [(p[0] + q[0]) / 2, (p[1] + q[1]) / 2];
    for (const s of [4, -4]) stroke([[x - 4, y - s], [x + 4, y + s]], theme.cannot, width + 0.5);
  };

  const { state, links, spotlight, swayed } = board;
  const small = state.rows.rows.length > 1000;
  if ((state.view.isMap || state.view.chosen?.kind === "parted") && state.pictures) drawThumbnails(pen, board, frame, locate, redraw);
  if (board.lit !== null) lightUp(pen, board, locate, theme);
  board.movement.draw(pen, locate, small ? 5 : 9);
  pen.globalAlpha = swayed.length ? 0.15 : 0.55;
  for (const row of state.moved) ring(row, small ? 4 : 8.5, theme.text, 1);
  if (state.view.links === "hidden") pen.globalAlpha = 0;
  else if (spotlight.length || state.view.links === "faded") pen.globalAlpha = 0.18;
  else pen.globalAlpha = links.length > 60 ? 0.45 : 0.85;
  for (const { pair } of links) link(locate(pair[0]), locate(pair[1]), pair[2], links.length > 60 ? 1 : 1.8);
  pen.globalAlpha = 1;
  for (const pair of spotlight) {
    const chosen = pairKey(pair) === board.selected;
    link(locate(pair[0]), locate(pair[1]), pair[2], chosen ? 4 : 2.5);
    for (const row of pair.slice(0, 2)) ring(row, 10, theme.text, chosen ? 2.5 : 1.5);
  }
  // A lesson's centres, each with the way that it has come.
  state.trails?.forEach((trail, h) => {
    const path = trail.map(([x, y]) => [frame.x(x), frame.y(y)]);
    const [x, y] = path.at(-1);
    stroke(path, theme.text, 1.5, [2, 3]);
    for (const [colour, width] of [[theme.text, 9], [colourOf(state.palette, h), 5]]) {
      stroke([[x - 11, y], [x + 11, y]], colour, width);
      stroke([[x, y - 11], [x, y + 11]], colour, width);
    }
  });
  if (state.rows.rows.length <= NAMED_POINTS) {
    Object.assign(pen, { fillStyle: theme.text, font: `600 16px ${theme.font}` });
    for (const row of state.rows.rows) pen.fillText(board.rowName(row), locate(row)[0] + 10, locate(row)[1] - 8);
  }
  for (const [row, [, , , label]] of Object.entries(state.outside ?? {})) {
    ring(row, 1.5, colourOf(state.palette, state.clusters[label].style), 3);
  }
  for (const row of state.examples) ring(row, small ? 4.5 : 7, theme.text, 2.5);
  for (const row of state.proposal?.ringed ?? []) ring(row, small ? 4 : 8.5, theme.accent, 1.5);
  for (const row of [...board.selection].slice(0, MOST_RINGED)) ring(row, small ? 4 : 8.5, theme.accent, small ? 1.5 : 3);
  for (const row of swayed) ring(row, small ? 5 : 9, theme.accent, small ? 2 : 3);
  for (const row of state.marked) ring(row, 12, theme.cannot, 3);
  for (const row of askedRows(state)) {
    ring(row, 12, theme.background, 8);
    ring(row, 12, theme.text, 4);
  }
  drawLabels(pen, labels, state, theme);
  if (hovered !== null) ring(hovered, 10, theme.text, 1.5);
  if (board.first !== null) {
    ring(board.first, 11, theme.accent, 3.5);
    pen.globalAlpha = 0.5;
    link(locate(board.first), hovered === null ? pointer : locate(hovered), board.kind, 1.5);
  }
  pen.globalAlpha = 1;
  if (loop.length) stroke([...loop, loop[0]], theme.accent, 2, [4, 3]);
}

/** A veil over all the points, and those of one cluster again on top of it. */
function lightUp(pen, { state, lit }, locate, theme) {
  Object.assign(pen, { globalAlpha: 0.8, fillStyle: theme.background });
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  Object.assign(pen, { globalAlpha: 1, fillStyle: colourOf(state.palette, lit) });
  const radius = state.rows.rows.length > 1000 ? 2.5 : 5;
  pen.beginPath();
  state.rows.rows.forEach((row, index) => {
    if (state.clusters[state.labels[index]].style !== lit) return;
    const [x, y] = locate(row);
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  });
  pen.fill();
}

function drawLabels(pen, labels, state, theme) {
  pen.save();
  Object.assign(pen, { font: `600 13px ${theme.font}`, textAlign: "center", textBaseline: "middle", lineWidth: 1.5 });
  pen.setLineDash([]);
  const placed = labels(pen);
  for (const { h, x, y, at } of placed) {
    pen.strokeStyle = colourOf(state.palette, state.clusters[h].style);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(...at);
    pen.stroke();
  }
  for (const { h, text, half, at: [x, y] } of placed) {
    Object.assign(pen, { strokeStyle: colourOf(state.palette, state.clusters[h].style), fillStyle: theme.background, globalAlpha: 0.88 });
    pen.beginPath();
    pen.roundRect(x - half + 1, y - HEIGHT / 2 + 1, 2 * half - 2, HEIGHT - 2, 4);
    pen.fill();
    pen.stroke();
    Object.assign(pen, { fillStyle: theme.text, globalAlpha: 1 });
    pen.fillText(text, x, y);
  }
  pen.restore();
}
