// @ts-check
// A restarted server knows none of the page's fragments, and drops whatever is sent from inside one.
// So this stands outside them all, and has the whole page run as soon as the connection is back.

import "./links.js";
import { keepWatch, watch } from "./outage.js";
import { isRunning, onReconnect } from "./streamlit_internals.js";

const RETRY_MS = 2000;

/** @type {((name: string, value: object) => void) | null} */
let transmit = null;
/** When the run was asked for, until Python has repeated that or shown a new session. */
let since = 0;
let session = "";
let timer = 0;

/** A message can be lost while the connection is made. */
function repeat(isFirst = false) {
  clearTimeout(timer);
  if (!since) return;
  // A run under way may be the answer, and another request would begin it again.
  if (isFirst || !isRunning()) transmit?.("message", { since, time: Date.now() });
  timer = setTimeout(repeat, RETRY_MS);
}

function wake() {
  since ||= Date.now();
  repeat(true);
}

onReconnect(wake);
watch(() => since);

/**
 * @param {{ data: { since?: number, session: string }, setStateValue: (name: string, value: object) => void }} component
 * @param {(path: string) => string} url
 */
export function render({ data, setStateValue }, url) {
  if (!transmit) keepWatch(url("_stcore/health"), wake);
  transmit = setStateValue;
  if (data.since === since || data.session !== session) since = 0;
  session = data.session;
}

export function unmount() {}
