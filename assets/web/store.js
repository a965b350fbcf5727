// Keeps the work in this browser, filed under the data's fingerprint. The text is opaque here.

const PREFIX = "linklab.v1.work.";
const LAST = "linklab.v1.last";
const FOLLOWED = "linklab.v1.followed";
const SESSION = "linklab.v1.session";
const RUNS = "linklab.v1.runs";
const RETRY_MS = 1500;

// For each entry, its text when this tab last read or wrote it, and the text that this tab last wrote.
let seen = {};
const written = {};
let session = null;
let asked = 0;
let question = null;
let transmit = null;
let timer = null;

/** The oldest first. */
function entries(store) {
  const found = [];
  for (const name of Object.keys(store)) {
    if (!name.startsWith(PREFIX)) continue;
    const [time, text] = store.getItem(name).split(" ");
    found.push({ key: name.slice(PREFIX.length), time: Number(time) || 0, text: text ?? "" });
  }
  return found.sort((a, b) => a.time - b.time);
}

function fits(store, { key, time, text }) {
  try {
    store.setItem(PREFIX + key, `${time} ${text}`);
    return true;
  } catch {
    return false;
  }
}

/** Returns the keys that had to go, or null if even that would not do. Then nothing has gone. */
function put(store, entry, { work, slight = [], lasting = [] }) {
  if (fits(store, entry)) return [];
  const others = entries(store).filter(({ key }) => !(key in work) && !lasting.includes(key));
  others.sort((a, b) => slight.includes(b.key) - slight.includes(a.key));
  for (const [index, old] of others.entries()) {
    store.removeItem(PREFIX + old.key);
    if (fits(store, entry)) return others.slice(0, index + 1).map(({ key }) => key);
  }
  for (const old of others) fits(store, old);
  return null;
}

/** The tab keeps a copy, since another tab may write other work on the same data. */
function write(key, text, data) {
  const entry = { key, time: Date.now(), text };
  if (!put(sessionStorage, entry, data)) sessionStorage.removeItem(PREFIX + key);
  const evicted = put(localStorage, entry, data);
  if (evicted) seen[key] = written[key] = text;
  return evicted;
}

function greeting() {
  seen = Object.fromEntries([localStorage, sessionStorage].flatMap(entries).map(({ key, text }) => [key, text]));
  return {
    stored: seen,
    followed: sessionStorage.getItem(FOLLOWED),
    // The session before a refresh may have left runs behind.
    previous: sessionStorage.getItem(SESSION),
    runs: JSON.parse(sessionStorage.getItem(RUNS)) ?? [],
    last: sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST),
  };
}

/** Returns what Python must be told, if anything. An empty text is work that holds nothing yet. */
function keep(data) {
  const evicted = [];
  let unable = false;
  for (const [key, text] of Object.entries(data.work)) {
    const now = localStorage.getItem(PREFIX + key)?.split(" ")[1];
    if (now !== undefined && now !== seen[key]) {
      // Another tab wrote this. Python takes in its changes before this tab writes again.
      const before = seen[key] ?? null;
      seen[key] = now;
      delete written[key];
      return { merge: { key, before, now }, evicted };
    }
    if (text && (text !== written[key] || now === undefined)) {
      const gone = write(key, text, data);
      unable ||= !gone;
      evicted.push(...(gone ?? []));
    }
  }
  return evicted.length || unable !== Boolean(data.unable) ? { evicted, unable } : null;
}

function noteWhereWeAre(data) {
  try {
    sessionStorage.setItem(SESSION, session);
    sessionStorage.setItem(RUNS, JSON.stringify(data.runs ?? []));
    if (data.followed) sessionStorage.setItem(FOLLOWED, data.followed);
    for (const store of [sessionStorage, localStorage]) store.setItem(LAST, data.current);
  } catch {
    // A full store is dealt with when there is work to write.
  }
}

/** Streamlit drops a message that meets a rerun, so it is repeated until Python has answered. */
function repeat() {
  clearTimeout(timer);
  if (!question) return;
  transmit("message", { ...question, time: Date.now() });
  timer = setTimeout(repeat, RETRY_MS);
}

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
      return tell(greeting());
    }
    if (question) return;
    noteWhereWeAre(data);
    const news = keep(data);
    if (news) tell(news);
  } catch {
    if (!data.unable) tell({ unable: true });
  }
}

export function unmount() {}
