// Each cluster's colour and shape. None of these has the style −1.

import { el } from "./dom.js";

const cycle = (list, index) => list[index % list.length];
export const colourOf = (palette, style) => palette.colours[style] ?? palette.none.colour;
export const glyphOf = (palette, style) => (style < 0 ? palette.none.glyph : cycle(palette.glyphs, style));
export const symbolOf = (palette, style) => (style < 0 ? palette.none.symbol : cycle(palette.symbols, style));

export function clusterMark({ palette, clusters }, h, numbered = false) {
  const { style } = clusters[h];
  const attributes = { style: `color:${colourOf(palette, style)}`, "aria-hidden": true };
  return el("i.ll-mark", attributes, numbered ? `[${style + 1}]` : glyphOf(palette, style));
}
