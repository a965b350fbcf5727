// @ts-check
// The verdict and each answer's effect take further fits, which Python makes only while this keeps asking.
// Its other end is linklab/board/reviews.py.

import { pairKey } from "./dom.js";

// The first wait lets quick clicks pass without any review. Later ones grow, so a slow review costs few questions.
const FIRST_MS = 120;
const LONGEST_MS = 2500;
const GROWTH = 1.25;
const RETRY_MS = 4000;
// On a crowded server even the questions add up.
const CROWDED_MS = 6000;
// These events change no cluster.
const HARMLESS = new Set(["ask", "compare", "condition", "enlarge", "request", "skip", "table"]);

/** @typedef {{moved: number, rows: number[], gain: number | null}} Effect */
/** @typedef {[number, number, string] | [number, string]} Answer */

export class Review {
  sent = null;
  /** @type {Map<string, Effect>} */
  effects = new Map();
  /** @type {Map<string, number>} */
  doubts = new Map();
  /** @type {Answer[]} Those whose effect she has asked for. */
  wanted = [];
  insists = false;

  /** @param {(question: object) => boolean | void} transmit */
  constructor(board, transmit) {
    this.board = board;
    this.transmit = transmit;
  }

  destroy() {
    clearTimeout(this.timer);
  }

  /** Whether the clusters on show are about to change, so that nothing found of them may be shown. */
  get isOutdated() {
    return this.board.channel.outbox.some(({ type }) => !HARMLESS.has(type));
  }

  /** What is known of the answers as they stand, or null. */
  get found() {
    return this.isOutdated ? null : this.sent;
  }

  get isPending() {
    return this.isOutdated || this.sent?.status === "working";
  }

  /** @returns {Effect | undefined} */
  effectOf(key) {
    return this.isOutdated ? undefined : this.effects.get(key);
  }

  /** @returns {number | undefined} */
  doubtOf(key) {
    return this.isOutdated ? undefined : this.doubts.get(key);
  }

  update({ review = null }) {
    if (review?.tag !== this.sent?.tag) Object.assign(this, { wanted: [], insists: false });
    this.wait = FIRST_MS;
    this.take(review);
  }

  /** Python's reply to a question about `tag`. It has none if it no longer knows those clusters. */
  receive(review, tag) {
    if (!this.sent || tag !== this.sent.tag) return;
    if (!review) return this.board.isAnswered && this.board.channel.flush();
    this.take(review);
    this.board.refresh();
  }

  take(review) {
    this.sent = review;
    this.effects = new Map(review?.effects.map(([answer, moved, rows, gain]) => [pairKey(answer), { moved, rows, gain }]));
    this.doubts = new Map(review?.doubts?.map(([answer, doubt]) => [pairKey(answer), doubt]));
    clearTimeout(this.timer);
    if (review?.status === "working") this.askIn(this.wait);
    else if (review?.status === "busy") this.askIn(this.board.state?.isCrowded ? CROWDED_MS : Math.max(this.wait, LONGEST_MS / 4));
  }

  askIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.ask(), delay);
  }

  ask() {
    const question = { tag: this.sent.tag, wanted: this.wanted, insists: this.insists, time: Date.now() };
    // A host that cannot take a question just now says so.
    if (!this.board.isAnswered || this.transmit(question) === false) return this.askIn(FIRST_MS);
    this.wait = Math.min(GROWTH * this.wait, LONGEST_MS);
    this.askIn(RETRY_MS);
  }

  /** Ask for one answer's effect, which long lists do not get unasked. @param {Answer} answer */
  want(answer) {
    const key = pairKey(answer);
    if (!this.found || this.effects.has(key) || this.wanted.some((each) => pairKey(each) === key)) return;
    [this.wanted, this.wait] = [[answer], FIRST_MS];
    this.askIn(FIRST_MS);
  }

  insist() {
    this.insists = true;
    this.askIn(0);
  }
}
