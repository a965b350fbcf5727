// @ts-check
// Names the parts of the board that failed, here or in linklab/board/failures.py. The others go on.

import { el, fill } from "./dom.js";

/** @type {Record<string, string>} By the name of the part's class. */
const TITLES = {
  ClusterCards: "The clusters' cards",
  CoherenceView: "The grid of coherence",
  Grid: "The pictures",
  PairList: "The list of pairs",
  QuestionCard: "The question",
  RowTable: "The table",
  Scatter: "The plot",
  ScorePanel: "The scores",
};
const OUR_FAULT = "That is LinkLab's fault, and the details are in the browser's console.";

export class Failures {
  root = el("div.ll-failures", { role: "alert", hidden: true });
  /** @type {Map<string, string>} Why each part failed, by its title. */
  reasons = new Map();
  shown = "[]";

  /** @param {Record<string, string>} failed Python's, with which each update begins. */
  begin(failed = {}) {
    this.reasons = new Map(Object.entries(failed));
  }

  /**
   * @template {object} Part
   * @param {Part[]} parts
   * @param {(part: Part) => void} action
   */
  forEach(parts, action) {
    for (const part of parts) {
      try {
        action(part);
      } catch (error) {
        reportError(error);
        const title = TITLES[part.constructor.name] ?? "A part of the board";
        if (!this.reasons.has(title)) this.reasons.set(title, OUR_FAULT);
      }
    }
    this.show();
  }

  /** Only a change is drawn, since a screen reader reads out each drawing. */
  show() {
    const lines = [...this.reasons];
    if (JSON.stringify(lines) === this.shown) return;
    this.shown = JSON.stringify(lines);
    this.root.hidden = !lines.length;
    const said = lines.map(([title, reason]) => el("p", {}, el("b", {}, `${title} could not be shown.`), " ", reason));
    fill(this.root, said, lines.length > 0 && el("p.ll-small", {}, "Your work is kept, and the rest of the board works."));
  }
}
