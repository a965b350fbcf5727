// @ts-check
// A restarted server knows none of the page's fragments, and drops whatever is sent from inside one.
// So this stands outside them all, and has the whole page run as soon as the connection is back.

import { onReconnect } from "./streamlit_internals.js";

const RETRY_MS = 2000;

/** @type {((name: string, value: object) => void) | null} */
let transmit = null;
/** When the connection came back, until Python has repeated that or shown a new session. */
let since = 0;
let session = "";
let timer = 0;

/** A message can be lost while the connection is made. */
function repeat() {
  clearTimeout(timer);
  if (!since) return;
  transmit?.("message", { since, time: Date.now() });
  timer = setTimeout(repeat, RETRY_MS);
}

onReconnect(() => {
  since = Date.now();
  transmit?.("message", { since });
  timer = setTimeout(repeat, RETRY_MS);
});

/** @param {{ data: { since?: number, session: string }, setStateValue: (name: string, value: object) => void }} component */
export function render({ data, setStateValue }) {
  transmit = setStateValue;
  if (data.since === since || data.session !== session) since = 0;
  session = data.session;
}

export function unmount() {}
