// The scatter plot. Plotly draws it; zooming and clicks are handled here.

import { button, counted, el, fill } from "./dom.js";
import { Frame } from "./frame.js";
import { watchGestures } from "./gestures.js";
import { nearestPoint, pointsAt, pointsInside } from "./hits.js";
import { placeLabels } from "./labels.js";
import { glyphOf } from "./marks.js";
import { newsOf } from "./news.js";
import { drawOverlay } from "./overlay.js";
import { thumbnail } from "./pictures.js";
import { PlotControls } from "./plotcontrols.js";
import { marginFor } from "./ticks.js";
import { isCrowded, layout, loadPlotly, middles, needsNumbers, paint, traces } from "./traces.js";

// How far from a point, in pixels, a click still means it.
const REACH = { mouse: 18, pen: 18, touch: 30 };
const TOUCH_TOOLTIP_MS = 2500;
const LONGEST_NAME = 30;

export class Scatter {
  frame = new Frame();
  state = null;
  pointer = null;
  hovered = null;
  loop = [];

  constructor(board, plotlyAddress) {
    this.board = board;
    this.plot = el("div.ll-plotly");
    this.crowd = el("canvas.ll-overlay");
    this.canvas = el("canvas.ll-overlay", { role: "img" });
    this.tooltip = el("div.ll-tooltip", { hidden: true });
    this.note = el("p.ll-small");
    const zoom = (factor) => () => this.move(() => this.frame.zoom(null, factor));
    const zoomButtons = el(
      "div.ll-zoom",
      {},
      button("+", zoom(1 / 1.5), { "aria-label": "Zoom in" }),
      button("−", zoom(1.5), { "aria-label": "Zoom out" }),
      button("Fit", () => this.move(() => this.fit()), { "aria-label": "Fit all points" }),
    );
    this.stage = el("div.ll-stage", {}, this.plot, this.crowd, this.canvas, zoomButtons, this.tooltip);
    this.keys = el("div.ll-keys");
    this.controls = new PlotControls(board, () => loadPlotly(plotlyAddress));
    this.root = el("div.ll-surface", {}, this.stage, this.controls.root, el("div.ll-caption", {}, this.note, this.keys));

    watchGestures(this.canvas, {
      wantsLoop: () => board.selecting,
      target: (point, pointerType) => ({ row: this.nearest(point, REACH[pointerType]), data: this.state?.data, pointerType }),
      tap: (target, point, adds) => this.tap(target, point, adds),
      hover: (point) => this.hover(point),
      pan: (dx, dy) => this.move(() => this.frame.pan(dx, dy)),
      zoom: (point, factor) => this.move(() => this.frame.zoom(point, factor)),
      loop: (path, finished) => this.lasso(path, finished),
    });
    this.observer = new ResizeObserver(() => this.state && this.update(board.state));
    this.observer.observe(this.stage);
    loadPlotly(plotlyAddress).then(
      (Plotly) => {
        [this.Plotly, this.layoutKey] = [Plotly, null];
        this.draw();
      },
      () => board.set({ hint: "The plot could not be loaded. Reload the page." }),
    );
  }

  destroy() {
    this.observer.disconnect();
    this.controls.destroy();
    clearTimeout(this.tooltipTimer);
    this.Plotly?.purge(this.plot);
    this.state = null;
  }

  update(state) {
    const before = this.state;
    const sameFrame = before?.view.frame === state.view.frame;
    // Under a learned distance each pair moves the points. They hold still while one is being made.
    this.heldBack = sameFrame && this.board.first !== null && before.rows === state.rows && before.points !== state.points;
    this.state = this.heldBack ? { ...state, points: before.points } : state;
    if (before?.rows !== state.rows) this.hover(null);
    const style = getComputedStyle(this.root);
    const variable = (name) => style.getPropertyValue(name).trim();
    this.theme = {
      text: variable("--st-text-color"),
      background: variable("--st-background-color"),
      accent: variable("--st-primary-color"),
      cannot: variable("--ll-cannot"),
      font: style.fontFamily,
    };
    this.controls.update(state);
    const size = [this.stage.clientWidth, this.stage.clientHeight];
    const moved = before?.points !== this.state.points || String(size) !== this.sizeKey;
    // A notebook hides itself while its theme changes. If that ends within a frame, the observer would see nothing.
    if (!size[0] && String(size) !== this.sizeKey) {
      this.observer.disconnect();
      this.observer.observe(this.stage);
    }
    this.sizeKey = String(size);
    this.frame.resize(...size, marginFor(state.ticks, ...size));
    if (!sameFrame || (moved && !this.frame.zoomed)) this.fit();
    this.describe();
    this.draw();
    if (this.hovered !== null) this.showTooltip(this.hovered); // its cluster may have changed
  }

  fit() {
    this.frame.fit(this.state.points, this.state.view.equal);
  }

  move(change) {
    if (!this.state) return;
    change();
    this.frameRequest ??= requestAnimationFrame(() => {
      this.frameRequest = null;
      this.draw();
    });
  }

  draw() {
    const { state, theme } = this;
    if (!state) return;
    const styles = String(state.clusters.map(({ style }) => style));
    const inputs = [state.points, state.labels, state.truth, state.shading, theme.background, styles, this.board.filter];
    const changed = inputs.some((input, index) => input !== this.traceInputs?.[index]);
    if (changed) {
      const isShown = (label) => this.board.isShown(label);
      [this.traces, this.traceInputs] = [traces(state, theme, isShown), inputs];
      this.badges = needsNumbers(state) || state.view.isMap ? middles(state) : [];
      // A point that a filter has faded cannot be hit.
      const reachable = (x, index) => (isShown(state.labels[index]) ? x : NaN);
      this.targets = this.board.filter === null ? state.points : [state.points[0].map(reachable), state.points[1]];
    }
    const wanted = layout(this.frame, state, theme);
    const layoutKey = JSON.stringify(wanted);
    // Until Plotly has loaded, the canvas shows the points, so they can be clicked at once.
    const [reframed, crowded] = [layoutKey !== this.layoutKey, isCrowded(state) || !this.Plotly];
    if (changed || reframed) paint(this.crowd, crowded ? this.traces : [], this.frame);
    if (this.Plotly && (reframed || (changed && !(crowded && this.wasCrowded)))) {
      this.Plotly.react(this.plot, crowded ? [] : this.traces, wanted, { staticPlot: true, showSendToCloud: false });
    }
    [this.layoutKey, this.wasCrowded] = [layoutKey, crowded];
    this.stage.dataset.ready = state.data;
    this.refresh();
  }

  refresh() {
    if (!this.traces || !this.state) return;
    if (this.heldBack && this.board.first === null) return this.update(this.board.state);
    const making = `${this.board.first} ${this.board.kind}`;
    if (making !== this.making && this.hovered !== null) this.showTooltip(this.hovered); // it says whether the pair is news
    this.making = making;
    this.canvas.style.cursor = this.cursor();
    drawOverlay(this.canvas, { ...this, labels: (pen) => this.labels(pen), locate: (row) => this.locate(row), redraw: () => this.refresh() });
  }

  locate(row) {
    const outside = this.state.outside?.[row];
    return outside ? [this.frame.x(outside[0]), this.frame.y(outside[1])] : this.pixel(this.board.position.get(row));
  }

  cursor() {
    if (this.board.selecting) return "crosshair";
    return this.hovered === null ? "grab" : "pointer";
  }

  pixel(index) {
    const [xs, ys] = this.state.points;
    return index === undefined ? null : [this.frame.x(xs[index]), this.frame.y(ys[index])];
  }

  /** The visible row nearest to a pixel, or null. */
  nearest(pixel, reach = REACH.mouse) {
    if (!this.traces) return null;
    const index = nearestPoint(this.frame, this.targets, pixel, reach);
    return index === null ? null : this.state.rows.rows[index];
  }

  /** The next of the rows that hide each other where this one is, or null if it is alone there. */
  rowUnder(row) {
    const index = this.board.position.get(row);
    if (!this.targets || index === undefined) return null;
    const stack = pointsAt(this.frame, this.targets, index);
    return stack.length > 1 ? this.state.rows.rows[stack[(stack.indexOf(index) + 1) % stack.length]] : null;
  }

  tap({ row, data, pointerType }, point, adds) {
    if (data !== this.state?.data) return;
    // A finger never leaves, so its tooltip has to go by itself.
    const isDone = pointerType === "touch" && (this.board.first !== null || adds);
    this.hover(isDone ? null : point);
    clearTimeout(this.tooltipTimer);
    if (pointerType === "touch") this.tooltipTimer = setTimeout(() => this.hover(null), TOUCH_TOOLTIP_MS);
    if (row !== null) this.board.pick(row, adds);
    else if (this.board.first !== null) this.board.set({ hint: "No point there. Pick the partner, or the first point again to cancel." });
    else this.board.set({ selected: null });
  }

  lasso(path, finished) {
    this.loop = finished ? [] : path;
    if (!finished || !this.traces) return this.refresh();
    const inside = pointsInside(this.frame, this.targets, path);
    this.board.select(inside.map((index) => this.state.rows.rows[index]));
  }

  hover(point) {
    const row = point && this.nearest(point);
    const changed = row !== this.hovered;
    [this.pointer, this.hovered] = [point, row];
    this.tooltip.hidden = row === null;
    if (row !== null) this.showTooltip(row);
    if (changed || this.board.first !== null) this.refresh();
  }

  showTooltip(row) {
    const { rows, onAxes, labels, truth, shading, clusters } = this.state;
    const index = this.board.position.get(row);
    const cells = rows.columns.map((name, column) => [name, rows.cells[column][index] || "–"]);
    const [texts, others] = [true, false].map((isText) => cells.filter((_, column) => rows.texts[column] === isText));
    const lines = [...new Map([...onAxes.map(([name, column]) => [name, column[index] || "–"]), ...others])];
    const more = rows.more - (lines.length - others.length);
    if (shading && !lines.some(([name]) => name === shading.title)) lines.unshift([shading.title, shading.names[shading.codes[index]]]);
    if (truth) lines.unshift(["true label", truth.names[truth.codes[index]]]);
    const news = newsOf(this.board, row);
    fill(
      this.tooltip,
      el("b", {}, `Row ${this.board.rowName(row)} · ${clusters[labels[index]].name}`),
      news && el(news.isNews ? "span.ll-news.ll-tag.new" : "span.ll-news.ll-tag", {}, news.text),
      thumbnail(this.state.pictures, row),
      texts.map(([, text]) => el("p.ll-text", {}, text)),
      el("dl", {}, lines.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)])),
      more > 0 && el("span.ll-small", {}, `and ${counted(more, "more column")}`),
    );
    const [x, y] = this.pixel(index);
    const { offsetWidth: width, offsetHeight: height } = this.tooltip;
    const fitsRight = x + width + 24 <= this.stage.clientWidth;
    this.tooltip.style.left = `${fitsRight ? x + 18 : Math.max(0, x - width - 18)}px`;
    this.tooltip.style.top = `${Math.max(0, Math.min(y + 14, this.stage.clientHeight - height))}px`;
  }

  showKeys({ shading, truth, trails, examples, moved, palette, pairCount }) {
    const key = (mark, text, style) => el("span", {}, el("i.ll-mark", { style, "aria-hidden": true }, mark), text);
    fill(
      this.keys,
      shading && [el("b", {}, `${shading.title}:`), shading.names.map((name, index) => key("■", name, `color:${shading.colours[index]}`))],
      truth?.names.slice(0, 20).map((name, index) => key(glyphOf(palette, index), name)),
      trails && key("✚", "centres"),
      examples.length > 0 && key("◉", "examples"),
      moved.length > 0 && key("◯", `moved by the ${examples.length || !pairCount ? "answers" : "pairs"}`),
    );
  }

  /** Where each cluster's name or number goes. They are placed anew only when something has moved. */
  labels(pen) {
    const { state, frame, badges } = this;
    const texts = state.clusters.map(({ name, named, suggested, style }) => {
      const words = (!named && suggested) || name;
      return [state.view.isMap && (words.length > LONGEST_NAME ? `${words.slice(0, LONGEST_NAME - 1)}…` : words), `[${style + 1}]`].filter(Boolean);
    });
    const key = JSON.stringify([texts, frame.ranges, frame.size, badges]);
    if (key !== this.labelsKey) {
      const wanted = badges.map(([x, y], h) => ({ h, x: frame.x(x), y: frame.y(y), texts: texts[h], size: state.clusters[h].size }));
      const inView = wanted.filter(({ x, y }) => frame.contains(x, y)).sort((a, b) => b.size - a.size);
      [this.placed, this.labelsKey] = [placeLabels(inView, frame.box, (text) => pen.measureText(text).width), key];
    }
    return this.placed;
  }

  describe() {
    const { clusters, view } = this.state;
    this.note.textContent = view.note;
    this.showKeys(this.state);
    const description = `Scatter plot of ${counted(clusters.length, "cluster")}. Pairs can also be typed below it.`;
    this.canvas.setAttribute("aria-label", description);
  }
}
