// Thumbnails on the map: as many as have room, so that zooming in shows more of them.

import { colourOf } from "./marks.js";

const [SIDE, SPACING] = [28, 40];
const sprites = new WeakMap();

export function drawThumbnails(pen, board, frame, locate, redraw) {
  const { pictures, rows, labels, clusters, palette } = board.state;
  if (!sprites.has(pictures)) sprites.set(pictures, Object.assign(new Image(), { src: pictures.url }));
  const sprite = Object.assign(sprites.get(pictures), { onload: redraw });
  if (!sprite.complete) return;
  const [width, height] = [sprite.width / pictures.across, sprite.height / pictures.down];
  const [across, down] = [width, height].map((side) => (SIDE * side) / Math.max(width, height));
  const drawn = [];
  rows.rows.forEach((row, index) => {
    const [x, y] = locate(row);
    if (!frame.contains(x, y) || !board.isShown(labels[index])) return;
    if (drawn.some(([a, b]) => Math.abs(a - x) < SPACING && Math.abs(b - y) < SPACING)) return;
    drawn.push([x, y]);
    const box = [x - across / 2, y - down / 2, across, down];
    Object.assign(pen, { strokeStyle: colourOf(palette, clusters[labels[index]].style), lineWidth: 4 });
    pen.strokeRect(...box);
    pen.drawImage(sprite, (row % pictures.across) * width, Math.floor(row / pictures.across) * height, width, height, ...box);
  });
}
