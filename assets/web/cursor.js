// @ts-check
// The keyboard among the pictures: arrows go to a neighbour, and the focus stays with a picture that moves.

import { focusedNear } from "./dom.js";

/** @typedef {{ left: number, top: number }} Place */

const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"];
// Bands that stand side by side can be a few pixels out of line.
const SAME_LINE = 24;

/**
 * The index of the place that a key leads to. At an edge, it is `from`.
 * @param {Place[]} places
 * @param {number} from
 * @param {string} key
 * @returns {number}
 */
export function neighbour(places, from, key) {
  if (key === "Home") return 0;
  if (key === "End") return places.length - 1;
  const sign = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
  const offsets = places.map(({ left, top }, index) => ({ index, x: sign * (left - places[from].left), y: sign * (top - places[from].top) }));
  const least = (list, cost) => list.reduce((best, next) => (cost(next) < cost(best) ? next : best), list[0]);
  const beyond = offsets.filter(({ y }) => y > SAME_LINE);
  const nextLine = beyond.filter(({ y }) => y <= least(beyond, (each) => each.y).y + SAME_LINE);
  if (key === "ArrowUp" || key === "ArrowDown") return least(nextLine, ({ x }) => Math.abs(x))?.index ?? from;
  const ahead = offsets.filter(({ x, y }) => x > 0 && Math.abs(y) <= SAME_LINE);
  return least(ahead.length ? ahead : nextLine, ({ x }) => x)?.index ?? from;
}

/** @param {EventTarget} node @returns {node is HTMLElement} */
const isTile = (node) => node instanceof HTMLElement && node.matches(".ll-tile");
/** @param {Element} parent */
const tilesIn = (parent) => [...parent.querySelectorAll(".ll-tile")].filter(isTile);

export class Cursor {
  /** The picture that last had the focus. @type {HTMLElement | null} */
  tile = null;
  /** Whether the keyboard has been used on it since the pointer was last pressed. */
  isInUse = false;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.stage = stage;
    this.listening = new AbortController();
    stage.addEventListener("focusin", ({ target }) => {
      if (!isTile(target)) return;
      this.tile = target;
      this.setTabStops();
    });
    stage.addEventListener("keydown", (event) => this.key(event));
    document.addEventListener("pointerdown", () => (this.isInUse = false), { capture: true, signal: this.listening.signal });
  }

  destroy() {
    this.listening.abort();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (!isTile(event.target)) return;
    [this.tile, this.isInUse] = [event.target, true];
    if (!ARROWS.includes(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const tiles = tilesIn(this.stage).filter((tile) => tile.offsetParent);
    tiles[neighbour(tiles.map((tile) => tile.getBoundingClientRect()), tiles.indexOf(event.target), event.key)].focus();
  }

  /** Tab goes from band to band, and not through hundreds of pictures. */
  setTabStops() {
    for (const band of this.stage.children) {
      const tiles = tilesIn(band);
      const stop = band.contains(this.tile) ? this.tile : tiles[0];
      for (const tile of tiles) {
        const index = tile === stop ? "0" : "-1";
        if (tile.getAttribute("tabindex") !== index) tile.setAttribute("tabindex", index);
      }
    }
  }

  /**
   * Moving a node takes its focus, so that is given back afterwards.
   * @param {() => void} rearrange
   */
  through(rearrange) {
    const focused = focusedNear(this.stage);
    const wasHere = this.stage.contains(focused);
    rearrange();
    this.setTabStops();
    if (!wasHere || focusedNear(this.stage) === focused) return;
    this.orFirst(focused)?.focus({ preventScroll: !this.isInUse });
  }

  /** Where one cluster is shown alone, a picture that moves is gone. */
  orFirst(node) {
    return node.isConnected ? node : this.stage.querySelector(".ll-tile");
  }

  /**
   * The buttons that move a picture go once they are used, which leaves the focus nowhere.
   * @param {HTMLElement} board
   */
  recover(board) {
    if (!this.isInUse) return;
    const focused = focusedNear(this.stage) ?? document.activeElement;
    const isLost = focused === document.body || focused === board || (board.contains(focused) && !focused.getClientRects().length);
    if (isLost) this.orFirst(this.tile)?.focus({ preventScroll: true });
    else this.isInUse = board.contains(focused);
  }
}
