// @ts-check
// Where coherence comes from: a grid of must-links against cannot-links, and the shadows of the chosen cell.
// Python sends it only while the scores are unfolded, so other clicks do not pay for it.

import { el, fill, focusedNear, pairKey } from "./dom.js";
import { thumbnail } from "./pictures.js";
import { drawShadow, scaleFor } from "./shadows.js";

/**
 * @typedef {object} Link
 * @property {number[]} rows
 * @property {number} length
 * @property {[number, number][][]} others The ends of each link of the other kind, when this one lies flat.
 * @property {number[]} covered The share of this link in the shadow of each.
 */
/** @typedef {{ must: Link[], cannot: Link[], totals: number[], names: Record<number, string> }} Combinations */

const WORDS = { must: "same", cannot: "different" };
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity] };
const PICTURE_SIDE = 36;
const [LETTER_WIDTH, LONGEST_NAME] = [6.5, 72];
const HOW = `Each line joins the two rows of a pair. One lies flat, and the other's shadow falls straight onto it. The overlap is the mean of the
  two shares. Lengths and angles are true to the whole data, not to a plot of it, but lines that cross here may pass one behind the other.`;

/** Only 0 is coherent, so a sliver must not read as 0%. */
const percent = (share) => `${share > 0 && share < 0.005 ? "under 1" : Math.round(100 * share)}%`;

export class CoherenceView {
  /** @type {Combinations | null} */
  grid = null;
  /** What Python was last asked for. */
  wish = "";
  wasWanted = false;
  /** @type {[number, number]} The places of the chosen must-link and cannot-link. */
  chosen = [0, 0];
  /** The keys of those that she chose, which stay chosen as pairs come and go. */
  kept = [];

  /** @param {import("./board.js").Board} board */
  constructor(board) {
    this.board = board;
    this.cells = el("div.ll-cells", { role: "grid", "aria-label": "Same-group pairs against different-groups pairs" });
    this.cells.onkeydown = (event) => this.key(event);
    this.legend = el("p.ll-small");
    this.finding = el("p.ll-finding");
    this.figures = el("div.ll-figures");
    const axis = (kind) => el(`span.ll-axis.${kind}`, { "aria-hidden": true }, WORDS[kind]);
    const matrix = el("div.ll-matrix", {}, axis("cannot"), axis("must"), this.cells);
    this.root = el("div.ll-coherence", { hidden: true }, el("div.ll-choosing", {}, matrix, this.legend), this.finding, this.figures, el("p.ll-small", {}, HOW));
    // The card is written anew at each change, which takes the focus before `update` can see it.
    this.root.addEventListener("focusin", () => (this.hadFocus = true));
    this.root.addEventListener("focusout", () => setTimeout(() => (this.hadFocus = this.cells.contains(focusedNear(this.root)))));
    this.toggled = () => this.refresh();
  }

  update({ coherence, data }) {
    const card = this.board.root.querySelector('[data-card="coherence"]');
    if (card && this.root.parentElement !== card) card.append(this.root);
    this.fold = card?.closest("details");
    this.fold?.addEventListener("toggle", this.toggled);
    const key = JSON.stringify([data, coherence]);
    if (key !== this.shownKey) {
      this.shownKey = key;
      this.show(coherence);
    }
    if (this.hadFocus) this.cellAt(this.chosen)?.focus({ preventScroll: true });
  }

  /** Tell Python whether the card is open, and which pair is selected, unless it knows. */
  refresh() {
    const { board } = this;
    const { scores, coherence, pairs, examples, session, data } = board.state;
    if (!scores || !this.fold) return;
    const isWanted = this.fold.open && pairs.length + examples.length > 0;
    const around = isWanted ? (pairs.find(({ pair }) => pairKey(pair) === board.selected)?.pair ?? []) : null;
    const wish = JSON.stringify([session, data, around]);
    const isKnown = board.isAnswered && JSON.stringify(coherence?.around ?? null) === JSON.stringify(around);
    const isNew = wish !== this.wish && (isWanted || this.wasWanted || Boolean(coherence));
    [this.wish, this.wasWanted] = [wish, isWanted];
    if (isNew && !isKnown) board.send("coherence", { around });
  }

  /** @param {{ around: (number | string)[], grid: Combinations | null } | null} coherence */
  show(coherence) {
    this.grid = coherence?.grid ?? null;
    this.root.hidden = !this.grid;
    if (!this.grid) return fill(this.cells);
    const { must, cannot, totals } = this.grid;
    this.root.style.setProperty("--ll-down", must.length);
    this.root.style.setProperty("--ll-across", cannot.length);
    fill(this.cells, must.map((_, i) => el("div", { role: "row" }, cannot.map((__, j) => this.cell([i, j])))));
    const [shown, total] = [must.length * cannot.length, totals[0] * totals[1]];
    const part = shown < total ? ` These are ${shown} of ${total.toLocaleString("en")}, among them the largest overlaps.` : "";
    this.legend.textContent = `Each cell is two of your pairs: choose one. The stronger its colour, the more they overlap. Coherence is the share of empty cells.${part}`;
    const around = pairKey(coherence.around);
    if (around && around !== this.around) this.kept = [around];
    this.around = around;
    this.choose(this.firstChoice());
  }

  keysAt([i, j]) {
    return [pairKey([...this.grid.must[i].rows, "must"]), pairKey([...this.grid.cannot[j].rows, "cannot"])];
  }

  /** The measure's overlap: the mean of the two shares. */
  overlapAt([i, j]) {
    return (this.grid.must[i].covered[j] + this.grid.cannot[j].covered[i]) / 2;
  }

  /** The largest overlap among the cells that have most of what she chose. */
  firstChoice() {
    const places = this.grid.must.flatMap((_, i) => this.grid.cannot.map((__, j) => [i, j]));
    const merit = (place) => 2 * this.keysAt(place).filter((key) => this.kept.includes(key)).length + this.overlapAt(place);
    return places.reduce((best, next) => (merit(next) > merit(best) ? next : best));
  }

  cellAt([i, j]) {
    return this.cells.children[i]?.children[j];
  }

  named({ rows }) {
    return rows.map((row) => this.grid.names[row]).join(" and ");
  }

  cell(place) {
    const overlap = this.overlapAt(place);
    const [must, cannot] = [this.grid.must[place[0]], this.grid.cannot[place[1]]];
    const title = `Same: ${this.named(must)}. Different: ${this.named(cannot)}. ${overlap ? `Overlap ${percent(overlap)}` : "No overlap"}.`;
    const attributes = { role: "gridcell", tabindex: -1, title, "aria-label": title, style: `--ll-overlap: ${overlap}`, onclick: () => this.pick(place) };
    return el(overlap ? "div.overlaps" : "div", attributes);
  }

  key(event) {
    if (!STEPS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const sizes = [this.grid.must.length, this.grid.cannot.length];
    this.pick(this.chosen.map((index, axis) => Math.min(Math.max(index + STEPS[event.key][axis], 0), sizes[axis] - 1)));
  }

  pick(place) {
    this.kept = this.keysAt(place);
    this.choose(place);
    // The grid may be the last thing in view, and a choice would then seem to do nothing.
    this.figures.firstChild.scrollIntoView({ block: "nearest" });
    this.cellAt(place).focus();
  }

  choose(place) {
    Object.assign(this.cellAt(this.chosen) ?? {}, { tabIndex: -1, ariaSelected: "false" });
    Object.assign(this.cellAt(place), { tabIndex: 0, ariaSelected: "true" });
    this.chosen = place;
    const [i, j] = place;
    const [must, cannot] = [this.grid.must[i], this.grid.cannot[j]];
    const views = [
      { kinds: ["must", "cannot"], flat: must, over: cannot, index: j },
      { kinds: ["cannot", "must"], flat: cannot, over: must, index: i },
    ];
    const scenes = views.map(({ flat, index }) => ({ length: flat.length, ends: flat.others[index] }));
    const scale = scaleFor(scenes);
    const figure = ({ kinds, flat, over, index }, number) => {
      const share = flat.covered[index];
      const links = { kinds, rows: [...flat.rows, ...over.rows], overlaps: share > 0 };
      const subject = ` of the “${WORDS[kinds[0]]}” line is in shadow.`;
      const caption = el("figcaption", {}, share ? el("mark", {}, percent(share)) : "None", subject);
      return el("figure", { "data-flat": kinds[0] }, caption, drawShadow(scenes[number], scale, links, (row) => this.label(row)));
    };
    fill(this.figures, views.map(figure));
    const overlap = this.overlapAt(place);
    const pair = (kind, link) => el("span", {}, el(`i.ll-swatch.${kind}`), ` ${WORDS[kind]}: ${this.named(link)}`);
    fill(this.finding, pair("must", must), pair("cannot", cannot), el("b", {}, overlap ? `Overlap ${percent(overlap)}` : "No overlap"));
  }

  /** @returns {{ node: HTMLElement, size: [number, number] }} */
  label(row) {
    const { pictures } = this.board.state;
    const name = this.grid.names[row];
    if (!pictures) return { node: el("span", { title: name }, name), size: [Math.min(LETTER_WIDTH * name.length + 6, LONGEST_NAME), 14] };
    const height = PICTURE_SIDE / Math.max(1, pictures.shape);
    return { node: el("span", { title: name, style: `--ll-side: ${height}px` }, thumbnail(pictures, row)), size: [height * pictures.shape + 2, height + 2] };
  }
}
