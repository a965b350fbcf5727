// One picture, large. Its thumbnail stands in until Python has sent something better.

import { button, el, fill } from "./dom.js";
import { thumbnail } from "./pictures.js";

// Leafing quickly must not have the server decode every picture on the way.
const REST_MS = 200;

export class Viewer {
  row = null;

  constructor(board) {
    this.board = board;
    this.frame = el("div.ll-frame");
    this.caption = el("p");
    this.source = el("p.ll-small");
    const bar = el(
      "div.ll-row",
      {},
      el("div.ll-gap", {}, this.caption, this.source),
      button("←", () => this.step(-1), { "aria-label": "Previous picture" }),
      button("→", () => this.step(1), { "aria-label": "Next picture" }),
      button("Close", () => this.root.close(), { autofocus: true }),
    );
    this.root = el("dialog.ll-viewer", { "aria-label": "Enlarged picture" }, el("div", {}, this.frame, bar));
    this.root.onclick = (event) => event.target === this.root && this.root.close();
    this.root.onkeydown = (event) => {
      event.stopPropagation(); // the board's keys would act unseen
      if (event.key === "ArrowLeft") this.step(-1);
      if (event.key === "ArrowRight") this.step(1);
    };
  }

  destroy() {
    clearTimeout(this.timer);
  }

  open(row) {
    const { board } = this;
    const { pictures, clusters, labels } = board.state;
    this.row = row;
    this.url = null;
    fill(this.frame, thumbnail(pictures, row));
    this.caption.textContent = `${board.rowName(row)}, in ${clusters[labels[board.position.get(row)]]?.name}`;
    this.source.textContent = "Loading…";
    clearTimeout(this.timer);
    this.timer = setTimeout(() => board.send("enlarge", { rows: [row] }), this.root.open ? REST_MS : 0);
    if (!this.root.open) this.root.showModal();
  }

  /** To a neighbour in the same cluster. */
  step(by) {
    const { labels } = this.board.state;
    const rows = [...labels.keys()].filter((row) => labels[row] === labels[this.row]);
    this.open(rows.at((rows.indexOf(this.row) + by) % rows.length));
  }

  update({ enlarged, pictures }) {
    if (!this.root.open || enlarged?.row !== this.row || enlarged.url === this.url) return;
    this.url = enlarged.url;
    const style = pictures.coarse && "image-rendering: pixelated";
    fill(this.frame, el("img", { src: enlarged.url, alt: this.board.rowName(this.row), style }));
    this.source.textContent = enlarged.note;
  }
}
