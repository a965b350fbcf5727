// The line to Python. Streamlit may merge or drop updates while it is busy, so events are
// numbered and every message repeats those that are not yet acknowledged. This module outlives
// the component, and so do unsent events.

const UNSENT = "linklab.unsent.v1";
const RETRY_MS = 4000;

const client = Math.random().toString(36).slice(2);
const cached = {};
let session = null;
let transmit = null;
let retry = null;
let complete = true;
let outbox = unsentPairs().map((event, index) => ({ ...event, number: index + 1 }));
let numbered = outbox.length;

/** Pairs that were clicked before a refresh, but never reached the server. Adding twice is harmless. */
function unsentPairs() {
  try {
    return JSON.parse(sessionStorage.getItem(UNSENT)).filter((event) => event.pairs.length && event.data);
  } catch {
    return [];
  }
}

function remember() {
  try {
    sessionStorage.setItem(UNSENT, JSON.stringify(outbox.filter((event) => event.type === "add")));
  } catch {
    // The browser keeps nothing for this page; store.js says so.
  }
  clearTimeout(retry);
  if (outbox.length || !complete) retry = setTimeout(flush, RETRY_MS);
}

function flush() {
  const tags = Object.fromEntries(Object.entries(cached).map(([name, part]) => [name, part.tag]));
  // The time makes each message differ from the last, or Streamlit would not pass it on.
  transmit?.("message", { client, session, events: outbox, cached: tags, time: Date.now() });
  remember();
}

export function send(event) {
  outbox = [...outbox, { ...event, number: ++numbered }];
  flush();
}

export const unacknowledged = () => outbox;

/** Take an update from Python. Returns its parts, or false if one has to be asked for again. */
export function receive({ data, setStateValue }) {
  // Python names its session only once it has the stored work, and takes no events before that.
  const isNewLine = transmit === null || data.session !== session;
  [transmit, session] = [setStateValue, data.session];
  const [who, upTo] = data.acknowledged;
  if (who === client) outbox = outbox.filter((event) => event.number > upTo);

  complete = true;
  for (const [name, part] of Object.entries(data.parts)) {
    if (cached[name]?.tag === part.tag) continue;
    if ("value" in part) cached[name] = part;
    else complete = false;
  }
  if (!complete || (isNewLine && outbox.length)) flush();
  else remember();
  return complete && Object.fromEntries(Object.keys(data.parts).map((name) => [name, cached[name].value]));
}

export function disconnect() {
  transmit = null;
}
