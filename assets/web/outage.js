// @ts-check
// Says so when the server is gone or silent. The board goes on taking clicks, and would look alive.

import { el } from "./dom.js";
import { isConnected, isRunning } from "./streamlit_internals.js";

const EVERY_MS = 1000;
// In looks. A connection that comes back at once is not worth a word.
const AWAY = 2;
const DROPPED = 3;
const SILENT = 6;
const HEALTH_MS = 10000;

const KEPT = "LinkLab keeps trying. What you enter on the board waits in this tab, so keep it open.";
const WORDS = { away: "Not connected to the server.", silent: "The server is not answering." };

/** @type {(() => unknown)[]} */
const lines = [];
/** @type {unknown[]} */
let awaited = [];
/** For how many looks it has been away, the same answers have been awaited, and that with no run under way. */
let [away, waited, idle] = [0, 0, 0];
let [isAsking, isAlive] = [false, true];
/** @type {HTMLElement | null} */
let notice = null;

/** @param {() => unknown} oldest Names the oldest message of a line that Python has not answered, if there is one. */
export function watch(oldest) {
  lines.push(oldest);
}

/**
 * @param {string} health The address at which the server says that it is up.
 * @param {() => void} wake Has the whole page run.
 */
export function keepWatch(health, wake) {
  setTimeout(() => keepWatch(health, wake), EVERY_MS);
  const now = lines.map((oldest) => oldest() || null);
  away = isConnected() ? 0 : away + 1;
  waited = !away && now.some((each, index) => each && each === awaited[index]) ? waited + 1 : 0;
  idle = waited && !isRunning() ? idle + 1 : 0;
  awaited = now;
  // The server drops, without a word, what is sent from a fragment that it does not know.
  if (idle === DROPPED) wake();
  // A long fit answers nothing either, but its server still takes other requests.
  if (waited >= DROPPED && !idle) ask(health);
  if (!waited) isAlive = true;
  if (away) say(away >= AWAY ? WORDS.away : "");
  else say(idle >= SILENT || !isAlive ? WORDS.silent : "");
}

/** @param {string} health */
async function ask(health) {
  if (isAsking) return;
  isAsking = true;
  const reply = await fetch(health, { cache: "no-store", signal: AbortSignal.timeout(HEALTH_MS) }).catch(() => null);
  [isAsking, isAlive] = [false, reply !== null && reply.status < 500];
}

/** @param {string} words None takes the notice away. */
function say(words) {
  if (words === (notice?.firstChild.textContent ?? "")) return;
  notice?.remove();
  notice = words ? el("p.ll-outage", { role: "alert" }, el("b", {}, words), " ", KEPT) : null;
  if (notice) document.body.append(notice);
}
