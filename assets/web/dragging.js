// Dragging in the gallery: pictures onto a cluster or a group, or a box around pictures to select them.
// The browser's own drag starts after a few pixels, which would swallow hasty clicks.

import { counted, el, fill } from "./dom.js";
import { clusterMark } from "./marks.js";
import { thumbnail } from "./pictures.js";

const CLICK_PIXELS = 20;
const TARGETS = ".ll-band, .ll-target, li.ll-cluster";

export class Dragging {
  press = null;
  /** Whether the click that follows a release is only the end of a drag. */
  justDragged = false;

  constructor(board, stage) {
    Object.assign(this, { board, stage });
    this.ghost = el("div.ll-ghost", { hidden: true });
    this.box = el("div.ll-box", { hidden: true });
    this.tray = el("div.ll-tray", { hidden: true });
    this.root = el("div", {}, this.tray, this.box, this.ghost);
    stage.addEventListener("pointerdown", (event) => this.down(event));
    stage.addEventListener("pointermove", (event) => this.move(event));
    stage.addEventListener("pointerup", (event) => this.up(event));
    stage.addEventListener("pointercancel", () => this.stop());
  }

  down(event) {
    // A finger scrolls, and a press on the stage itself may be on its scroll bar.
    if (event.button !== 0 || event.pointerType === "touch" || event.target === this.stage) return;
    const tile = event.target.closest(".ll-tile");
    if (!tile && event.target.closest("button, textarea")) return;
    const row = tile && Number(tile.dataset.row);
    const isChosen = this.board.chosenRows.includes(row);
    const selects = this.board.selecting || event.shiftKey || event.ctrlKey || event.metaKey;
    const rows = isChosen ? this.board.chosenRows : [row];
    this.press = { x: event.clientX, y: event.clientY, tile, row, rows, isBox: !tile || (selects && !isChosen) };
    // The release, and so the click, then goes to this picture even if the pointer has slipped off it.
    (tile ?? event.target).setPointerCapture(event.pointerId);
  }

  move({ clientX: x, clientY: y, buttons }) {
    const { press } = this;
    if (!press) return;
    if (!buttons) return this.stop();
    const isOnTile = press.tile && overlap(press.tile.getBoundingClientRect(), { left: x, right: x, top: y, bottom: y });
    if (!press.moved && (isOnTile || Math.hypot(x - press.x, y - press.y) < CLICK_PIXELS)) return;
    if (!press.moved && !press.isBox) this.lift();
    press.moved = true;
    if (press.isBox) {
      this.box.hidden = false;
      place(this.box, { left: Math.min(x, press.x), top: Math.min(y, press.y), width: Math.abs(x - press.x), height: Math.abs(y - press.y) });
    } else {
      place(this.ghost, { left: x + 12, top: y + 12 });
      this.aimAt(this.board.root.getRootNode().elementFromPoint(x, y)?.closest(TARGETS));
    }
  }

  up() {
    const { press, target } = this;
    if (press?.moved) {
      this.justDragged = true;
      setTimeout(() => (this.justDragged = false));
      if (press.isBox) this.selectBoxed();
      else if (target && !press.cancelled) this.drop(press.rows, target.dataset);
    }
    this.stop();
  }

  /** Esc. The press goes on until the button is released, but comes to nothing. */
  cancel() {
    if (!this.press?.moved) return;
    this.press.cancelled = true;
    this.root.hidden = true;
  }

  stop() {
    this.press = null;
    this.aimAt(null);
    this.root.hidden = false;
    this.ghost.hidden = this.box.hidden = this.tray.hidden = true;
  }

  /** Show what is being carried, and the places for it that have no band on view. */
  lift() {
    const { board, press } = this;
    const { state } = board;
    fill(this.ghost, thumbnail(state.pictures, press.row), counted(press.rows.length, "picture"));
    const target = (attributes, ...label) => el("span.ll-target", attributes, label);
    fill(
      this.tray,
      "Drop on a cluster, or here:",
      state.clusters.map(({ name, style }, h) => !board.isShown(h) && target({ "data-style": style }, clusterMark(state, h), name)),
      state.groups.map(({ name, cluster }) => cluster === null && target({ "data-group": name }, name)),
      target({ "data-fresh": true }, "New group…"),
    );
    this.ghost.hidden = this.tray.hidden = false;
  }

  aimAt(target) {
    this.target?.classList.remove("aimed");
    this.target = this.press?.cancelled ? null : target;
    this.target?.classList.add("aimed");
  }

  selectBoxed() {
    if (this.press.cancelled) return;
    const [box, stage] = [this.box, this.stage].map((node) => node.getBoundingClientRect());
    const tiles = [...this.stage.querySelectorAll(".ll-tile")].filter((tile) => {
      const edges = tile.getBoundingClientRect();
      return overlap(edges, box) && overlap(edges, stage);
    });
    if (tiles.length) this.board.select(tiles.map((tile) => Number(tile.dataset.row)));
  }

  drop(rows, { style, group, fresh }) {
    const { board } = this;
    const { clusters, labels, mayEdit } = board.state;
    const h = clusters.findIndex((cluster) => cluster.style === Number(style));
    const isGone = style !== undefined && h < 0;
    if (isGone) return;
    if (!mayEdit) return board.set({ hint: "LinkLab is still warming up. Try that again in a moment." });
    board.set({ selection: new Set(rows), first: null });
    if (rows.every((row) => labels[row] === h)) board.sendChosen("example", { style: clusters[h].style });
    else if (fresh) board.toolbar.askForName();
    else if (group !== undefined) board.sendChosen("put", { name: group });
    else if (clusters[h].named) board.sendChosen("put", { name: clusters[h].name });
    else board.sendChosen("move", { style: clusters[h].style });
  }
}

function place(node, lengths) {
  for (const [name, pixels] of Object.entries(lengths)) node.style[name] = `${pixels}px`;
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
