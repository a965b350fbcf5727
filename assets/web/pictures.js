// Thumbnails, all cut from one sprite image.

import { el } from "./dom.js";

const addresses = new WeakMap();

export function usePictures(root, pictures) {
  if (!pictures) return;
  // A short address for the sprite: styles that carry megabytes of text are slow to apply.
  const bytes = Uint8Array.from(atob(pictures.url.split(",")[1]), (letter) => letter.charCodeAt(0));
  if (addresses.has(root)) URL.revokeObjectURL(addresses.get(root));
  addresses.set(root, URL.createObjectURL(new Blob([bytes])));
  root.style.setProperty("--ll-sprite", `url(${addresses.get(root)})`);
  root.style.setProperty("--ll-shape", pictures.shape);
  root.style.setProperty("--ll-sheet", `${100 * pictures.across}% ${100 * pictures.down}%`);
  root.style.setProperty("--ll-rendering", pictures.coarse ? "pixelated" : "auto");
}

export function thumbnail(pictures, row) {
  if (!pictures) return null;
  const { across, down } = pictures;
  const [x, y] = [(row % across) / (across - 1 || 1), Math.floor(row / across) / (down - 1 || 1)];
  return el("span.ll-thumb", { style: `background-position: ${100 * x}% ${100 * y}%` });
}
