// The line to Python. Streamlit may merge or drop updates while it is busy, so events are
// numbered and every message repeats those that are not yet acknowledged. This module outlives
// the component, and so do unsent events.

const client = Math.random().toString(36).slice(2);
const held = {};
let outbox = [];
let numbered = 0;
let transmit = null;

function flush() {
  const tags = Object.fromEntries(Object.entries(held).map(([name, part]) => [name, part.tag]));
  // The time makes each message differ from the last, or Streamlit would not pass it on.
  transmit?.("message", { client, events: outbox, held: tags, time: Date.now() });
}

export function send(event) {
  outbox = [...outbox, { ...event, number: ++numbered }];
  flush();
}

export const unacknowledged = () => outbox;

/** Take an update from Python. Returns its parts, or false if one has to be asked for again. */
export function receive({ data, setStateValue }) {
  const isNewMount = transmit === null;
  transmit = setStateValue;
  const [who, upTo] = data.acknowledged;
  if (who === client) outbox = outbox.filter((event) => event.number > upTo);

  let complete = true;
  for (const [name, part] of Object.entries(data.parts)) {
    if (held[name]?.tag === part.tag) continue;
    if ("value" in part) held[name] = part;
    else complete = false;
  }
  if (!complete || (isNewMount && outbox.length)) flush();
  return complete && Object.fromEntries(Object.keys(data.parts).map((name) => [name, held[name].value]));
}

export function disconnect() {
  transmit = null;
}
