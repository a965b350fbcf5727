// @ts-check
// Watches a live class's signal, which costs the server no run. Its other end is pages/parts/session/rooms.py.

import { isRunning } from "./streamlit_internals.js";

const EVERY_MS = 2000;

/** @type {{ address: string, signal: string, rerun: () => void } | null} */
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
 * @param {{ data: { path: string, signal: string }, setStateValue: (name: string, value: object) => void }} component
 * @param {(path: string) => string} url
 */
export function render({ data, setStateValue }, url) {
  const isNew = !watched;
  watched = { address: url(data.path), signal: data.signal, rerun: () => setStateValue("message", { time: Date.now() }) };
  if (isNew) timer = setTimeout(look, EVERY_MS);
}

export function unmount() {
  watched = null;
}
