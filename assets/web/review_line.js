// @ts-check
// The review's line in the app. It is a component of its own, so that a question does not draw the board again.

import { connectReview } from "./in_app.js";
import { isRunning } from "./streamlit_internals.js";

// A question that crossed a click on a link would be taken to the page that she has left.
const QUIET_MS = 500;
let lastElsewhere = -Infinity;

for (const type of ["pointerdown", "pointerup", "keydown"]) {
  document.addEventListener(type, ({ target }) => target instanceof Element && target.closest("a") && (lastElsewhere = performance.now()), true);
}

export function render({ data, setStateValue }) {
  const transmit = (question) => {
    if (isRunning() || performance.now() - lastElsewhere < QUIET_MS) return false;
    setStateValue("message", question);
    return true;
  };
  connectReview(transmit, data);
}

export function unmount() {}
