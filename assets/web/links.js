// @ts-check
// Streamlit's fields send a change a moment after she makes it, and send nothing once she has left their page.
// So a link to another page waits for that moment. From there on, pages/parts/ordering.py keeps the order.

import { FIELD_DELAY_MS, isField, pageLinkAt } from "./streamlit_internals.js";

/** How many of her last touches of a field may not have been sent yet. */
let unsent = 0;
/** @type {HTMLElement | null} */
let held = null;

/**
 * It goes by timers and not by the clock: on a busy computer, ours is as late as the field's own.
 * @param {number} delay
 */
function holdLinks(delay) {
  unsent++;
  const release = () => {
    if (--unsent) return;
    held?.click();
    held = null;
  };
  requestAnimationFrame(() => setTimeout(release, delay));
}

for (const type of ["pointerup", "keydown"]) {
  document.addEventListener(type, ({ target }) => isField(target) && holdLinks(FIELD_DELAY_MS), true);
}
// What she typed is sent as the field loses the focus, which the link itself takes from it.
document.addEventListener("focusout", ({ target }) => isField(target) && holdLinks(0), true);

document.addEventListener(
  "click",
  (event) => {
    const link = pageLinkAt(event.target);
    if (!link || !unsent || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    held = link;
  },
  true,
);
