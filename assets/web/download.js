// @ts-check
// Saving the figure that Python has made for print. The browser's plotly.js renders it.

import { el } from "./dom.js";

// About 370 dots an inch across a page.
const PNG_SCALE = 3;
const KEPT_MS = 60_000;

/**
 * @param {{ toImage: (figure: object, options: object) => Promise<string> }} Plotly
 * @param {{ data: object[], layout: { width: number, height: number } }} figure
 * @param {string} format "svg" or "png".
 */
export async function saveFigure(Plotly, figure, format) {
  const { width, height } = figure.layout;
  const options = { format, width, height, scale: format === "png" ? PNG_SCALE : 1, imageDataOnly: true };
  const image = await Plotly.toImage(structuredClone(figure), options);
  const content = format === "png" ? Uint8Array.from(atob(image), (letter) => letter.charCodeAt(0)) : image;
  const href = URL.createObjectURL(new Blob([content], { type: format === "png" ? "image/png" : "image/svg+xml" }));
  el("a", { href, download: `clusters.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
