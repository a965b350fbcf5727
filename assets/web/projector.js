// @ts-check
// The projector's frame, keys and line. Its other end is core/linklab/teaching/projector/projector.py.

import { button, counted, el, fill, isTyping } from "./dom.js";
import { drawScreen } from "./projector_screens.js";

const RETRY_MS = 700;
const TURNS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };

/** @typedef {import("./projector_screens.js").Screen} Screen */
/** @typedef {{ screen?: string, pair?: number[], vote?: number[] | null }} Wish */

class Projector {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    /** @type {Screen | null} */
    this.data = null;
    /** @type {Wish | null} What Python has not yet answered. */
    this.wish = null;
    /** @type {(message: object) => void} */
    this.transmit = () => {};
    this.number = this.timer = 0;
    this.showsNames = false;
    this.drawn = "";

    // The buttons outlast each update, which would otherwise take a click or the focus from them.
    this.back = button("←", () => this.turn(-1), { "aria-label": "Previous screen" });
    this.on = button("→", () => this.turn(1), { "aria-label": "Next screen" });
    this.names = button("", () => this.toggleNames());
    this.full = button("Full screen", () => this.toggleFull(), { "aria-keyshortcuts": "F" });
    this.other = button("Next pair", () => this.turnPair("next"), { "aria-keyshortcuts": "ArrowDown" });
    this.vote = button("", () => this.toggleVote());
    this.place = el("span");
    this.status = el("span.ll-headcount");
    this.question = el("h2", { "aria-live": "polite" });
    this.answer = el("p.ll-answer");
    this.body = el("div.ll-body", { tabindex: 0, role: "group", "aria-label": "The screen" });
    this.note = el("p.ll-note");
    const footer = el("footer", {}, this.back, this.place, this.on, this.status, this.other, this.vote, this.names, this.full);
    this.root = el("section.ll-projector", { "aria-label": "The projector", tabindex: -1 }, this.question, this.answer, this.body, this.note, footer);
    parent.append(this.root);

    this.ending = new AbortController();
    const { signal } = this.ending;
    document.addEventListener("keydown", (event) => this.onKey(event), { signal });
    document.addEventListener("fullscreenchange", () => this.draw(), { signal });
    this.sizes = new ResizeObserver(() => this.draw());
    this.sizes.observe(this.body);
  }

  destroy() {
    clearTimeout(this.timer);
    this.ending.abort();
    this.sizes.disconnect();
    this.root.remove();
  }

  /** @param {Screen} data */
  receive(data) {
    const before = this.data;
    this.data = data;
    if (data.line !== before?.line) {
      [this.number, this.wish, this.showsNames] = [data.answered, null, false];
      // The tab or the menu that led here would take the arrow keys.
      this.root.focus({ preventScroll: true });
      // After a restart of the server, she stays on her screen.
      if (before || data.names) this.ask({ screen: before?.screen ?? data.screen });
    } else if (data.answered >= this.number) {
      this.wish = null;
    }
    this.draw();
  }

  /** @param {Wish} wish */
  ask(wish) {
    this.wish = { ...this.wish, ...wish };
    this.number += 1;
    this.repeat();
    this.draw();
  }

  /** Streamlit may drop a message that meets a rerun. */
  repeat() {
    clearTimeout(this.timer);
    if (!this.wish) return;
    this.transmit({ ...this.wish, line: this.data.line, number: this.number, names: this.showsNames, time: Date.now() });
    this.timer = setTimeout(() => this.repeat(), RETRY_MS);
  }

  /** @param {number} step */
  turn(step) {
    const { screens, screen } = this.data;
    const next = screens[screens.indexOf(this.wish?.screen ?? screen) + step];
    if (next) this.ask({ screen: next });
  }

  /** @param {"previous" | "next"} way */
  turnPair(way) {
    if (this.data.pair) this.ask({ pair: this.data.pair[way] });
  }

  toggleVote() {
    const { pair } = this.data;
    this.ask({ vote: pair.isVotedOn ? null : pair.rows });
  }

  toggleNames() {
    this.showsNames = !this.showsNames;
    this.ask({});
  }

  toggleFull() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) this.root.requestFullscreen();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const isForOthers = event.target instanceof Element && event.target.closest('[role="tab"], [role="dialog"]');
    if (isForOthers || isTyping(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in TURNS) this.turn(TURNS[event.key]);
    else if (event.key === "ArrowDown" && this.data.pair) this.turnPair("next");
    else if (event.key === "ArrowUp" && this.data.pair) this.turnPair("previous");
    else if (event.key.toLowerCase() === "f") this.toggleFull();
    else return;
    event.preventDefault();
  }

  draw() {
    if (!this.data) return;
    // Hiding the names does not wait for the server.
    const data = { ...this.data, names: this.showsNames ? this.data.names : null };
    const { pair, screens } = data;
    const place = screens.indexOf(data.screen);
    Object.assign(this.root.dataset, { screen: data.screen, waiting: String(Boolean(this.wish)) });
    write(this.question, data.question);
    write(this.answer, data.answer);
    write(this.place, `${place + 1} of ${screens.length}`);
    write(this.status, pair ? `Pair ${pair.place} of ${pair.of}` : statusOf(data));
    write(this.names, this.showsNames ? "Hide names" : "Show names");
    write(this.full, document.fullscreenElement ? "Leave full screen" : "Full screen");
    write(this.vote, pair?.isVotedOn ? "Close the vote" : "Put to the vote");
    this.back.setAttribute("aria-disabled", place === 0);
    this.on.setAttribute("aria-disabled", place === screens.length - 1);
    this.other.hidden = !(pair?.of > 1);
    this.vote.hidden = !(pair && data.isLive);
    this.full.hidden = !document.fullscreenEnabled;

    const { clientWidth, clientHeight } = this.body;
    const drawn = JSON.stringify([{ ...data, answers: 0, answered: 0 }, clientWidth, clientHeight]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    fill(this.note, data.note);
    drawScreen(this.body, data);
  }
}

/**
 * Only if it is new, or a screen reader would say it again.
 * @param {HTMLElement} node
 * @param {string} text
 */
function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {Screen} data */
function statusOf({ students, answers, isVoting }) {
  return isVoting ? "A vote is open" : `${counted(students, "student")}, ${counted(answers, "answer")}`;
}

/** @type {Projector | null} */
let projector = null;

/** @param {{ parentElement: HTMLElement, data: Screen, setStateValue: (name: string, value: object) => void }} component */
export function render({ parentElement, data, setStateValue }) {
  if (projector?.root.parentElement !== parentElement) {
    projector?.destroy();
    projector = new Projector(parentElement);
  }
  projector.transmit = (message) => setStateValue("message", message);
  projector.receive(data);
}

/** @param {{ parentElement: HTMLElement }} component */
export function unmount({ parentElement }) {
  if (projector?.root.parentElement !== parentElement) return;
  projector.destroy();
  projector = null;
}
