// Keeps the work in this browser, filed under the data's fingerprint. The text is opaque here.

import { onReconnect } from "./streamlit_internals.js";

const PREFIX = "linklab.v1.work.";
const LAST = "linklab.v1.last";
const FOLLOWED = "linklab.v1.followed";
const SESSION = "linklab.v1.session";
const MOST_ENTRIES = 40;
const RETRY_MS = 1500;

// For each entry, its text when this tab last read or wrote it, and the text that this tab last wrote.
let seen = {};
const written = {};
let session = null;
let asked = 0;
let question = null;
let transmit = null;
let timer = null;

function entries() {
  const found = [];
  for (const name of Object.keys(localStorage)) {
    if (!name.startsWith(PREFIX)) continue;
    const [time, text] = localStorage.getItem(name).split(" ");
    found.push({ key: name.slice(PREFIX.length), time: Number(time) || 0, text: text ?? "" });
  }
  return found.sort((a, b) => b.time - a.time);
}

function write(key, text) {
  const others = entries().filter((entry) => entry.key !== key);
  for (const old of others.slice(MOST_ENTRIES - 1)) localStorage.removeItem(PREFIX + old.key);
  localStorage.setItem(PREFIX + key, `${Date.now()} ${text}`);
  seen[key] = written[key] = text;
}

/** Streamlit drops a message that meets a rerun, so it is repeated until Python has answered. */
function repeat() {
  clearTimeout(timer);
  if (!question) return;
  transmit("message", { ...question, time: Date.now() });
  timer = setTimeout(repeat, RETRY_MS);
}

// A restarted server knows none of the page's controls, and would drop the first change. So wake it first.
onReconnect(() => transmit?.("message", { time: Date.now() }));

export function render({ data, setStateValue }) {
  transmit = setStateValue;
  if (data.session === session && data.answered === asked) question = null;
  const tell = (message) => {
    question = { ...message, session: data.session, number: ++asked };
    repeat();
  };
  try {
    if (session !== data.session) {
      session = data.session;
      seen = Object.fromEntries(entries().map(({ key, text }) => [key, text]));
      const followed = sessionStorage.getItem(FOLLOWED);
      // The session before a refresh may have left runs behind.
      const previous = sessionStorage.getItem(SESSION);
      const last = sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST);
      return tell({ stored: seen, followed, previous, last });
    }
    if (question) return;
    for (const store of [sessionStorage, localStorage]) store.setItem(LAST, data.current);
    sessionStorage.setItem(SESSION, session);
    if (data.followed) sessionStorage.setItem(FOLLOWED, data.followed);
    for (const [key, text] of Object.entries(data.work)) {
      const now = localStorage.getItem(PREFIX + key)?.split(" ")[1];
      if (now !== undefined && now !== seen[key]) {
        // Another tab wrote this. Python takes in its changes before this tab writes again.
        const before = seen[key] ?? null;
        seen[key] = now;
        delete written[key];
        return tell({ merge: { key, before, now } });
      }
      if (text !== written[key]) write(key, text);
    }
  } catch {
    if (!data.unable) tell({ unable: true });
  }
}

export function unmount() {}
