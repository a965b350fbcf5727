// @ts-check
// The rows that the last step moved. Each sheds the colour of the cluster that it left.

import { colourOf } from "./marks.js";

const LASTS_MS = 1400;
// With more, the colours themselves show it.
const MOST_SHOWN = 1500;

const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * The drawn rows whose cluster differs between two states of the same rows.
 * @returns {{row: number, from: number}[]} `from` is the style that it had.
 */
export function movesBetween(before, after) {
  const moves = [];
  after.rows.rows.forEach((row, index) => {
    const from = before.clusters[before.labels[index]].style;
    if (from !== after.clusters[after.labels[index]].style) moves.push({ row, from });
  });
  return moves;
}

export class Movement {
  moves = [];
  began = 0;
  /** How many rows the last step moved, or null if that is not known. */
  lastMoved = null;

  constructor(board) {
    this.board = board;
  }

  destroy() {
    cancelAnimationFrame(this.request);
    clearTimeout(this.timer);
  }

  update(state) {
    const before = this.state;
    this.state = state;
    if (before?.data !== state.data || before.labels.length !== state.labels.length) {
      [this.moves, this.lastMoved, this.settled] = [[], null, state];
      return;
    }
    // Clusters that are only previewed are no step, and a sample gives no count.
    if (!state.proposal && !state.outcome?.isWithout) {
      const isStep = state.review?.tag !== this.settled.review?.tag;
      if (isStep) this.lastMoved = state.outside ? null : movesBetween(this.settled, state).length;
      this.settled = state;
    }
    if (before.letters !== state.letters) this.start(movesBetween(before, state));
  }

  start(moves) {
    this.destroy();
    [this.moves, this.began] = [moves.length > MOST_SHOWN ? [] : moves, performance.now()];
    if (!this.moves.length) return;
    const frame = () => {
      this.board.surface.refresh();
      this.request = requestAnimationFrame(frame);
    };
    if (this.board.isGrid) this.flashTiles();
    else if (!isStill()) this.request = requestAnimationFrame(frame);
    this.timer = setTimeout(() => {
      this.start([]);
      this.board.surface.refresh();
    }, LASTS_MS);
  }

  flashTiles() {
    for (const { row, from } of this.moves) {
      const boxShadow = `0 0 0 5px ${colourOf(this.state.palette, from)}`;
      // Longer than in the plot, since pictures wait for the pointer to rest before they change places.
      this.board.surface.tiles.get(row)?.animate([{ boxShadow }, { boxShadow, offset: 0.7 }, isStill() ? { boxShadow } : {}], 2 * LASTS_MS);
    }
  }

  /** A disc in the old colour shrinks away over the point. With reduced motion, a ring stands for as long. */
  draw(pen, locate, radius) {
    const left = 1 - Math.min((performance.now() - this.began) / LASTS_MS, 1) ** 2;
    const still = isStill();
    pen.save();
    pen.setLineDash([]);
    for (const { row, from } of this.moves) {
      const centre = locate(row);
      if (!centre) continue;
      const colour = colourOf(this.state.palette, from);
      Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 3, globalAlpha: 0.85 });
      pen.beginPath();
      pen.arc(...centre, still ? radius : 1.4 * radius * left, 0, 2 * Math.PI);
      if (still) pen.stroke();
      else pen.fill();
    }
    pen.restore();
  }
}
