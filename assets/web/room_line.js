// @ts-check
// Watches a live class's signal, which costs the server no run. Its other end is pages/parts/session/rooms.py.

import { isRunning } from "./streamlit_internals.js";

const EVERY_MS = 2000;

/** @type {{ address: string, signal: string, parent: Element, rerun: () => void } | null} */
let watched = null;
let timer = 0;

async function look() {
  clearTimeout(timer);
  if (!watched) return;
  timer = setTimeout(look, EVERY_MS);
  if (document.hidden) return;
  const reply = await fetch(watched.address).catch(() => null);
  const signal = reply?.ok ? await reply.text() : null;
  if (watched && signal !== null && signal !== watched.signal && !isRunning()) watched.rerun();
}

document.addEventListener("visibilitychange", look);

/**
 * @param {{ data: { path: string, signal: string }, parentElement: Element, setStateValue: (name: string, value: object) => void }} component
 * @param {(path: string) => string} url
 */
export function render({ data, parentElement, setStateValue }, url) {
  watched = { address: url(data.path), signal: data.signal, parent: parentElement, rerun: () => setStateValue("message", { time: Date.now() }) };
  clearTimeout(timer);
  timer = setTimeout(look, EVERY_MS);
}

/**
 * The last page's may go after the next page's has come.
 * @param {{ parentElement: Element }} component
 */
export function unmount({ parentElement }) {
  if (watched?.parent === parentElement) watched = null;
}
