// All the rows, a page at a time. Python searches and sorts; the selection is the board's.

import { button, chooser, counted, el, fill } from "./dom.js";
import { clusterMark } from "./marks.js";
import { thumbnail } from "./pictures.js";

const TYPING_MS = 250;
const MOST_ON_TOP = 1000;
// Narrower than this, a text would begin beyond the edge, so it comes straight after the row's name.
const NARROW_PX = 640;
const PLACED = { example: "your example", hand: "by hand", lock: "locked", condition: "by condition", pair: "by a pair" };

export class RowTable {
  /** Null while the table is closed. */
  query = null;

  constructor(board) {
    this.board = board;
    const label = "Search, paste IDs, or type a condition";
    this.search = el("input", { type: "search", "aria-label": label, placeholder: label });
    this.search.oninput = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.ask({ search: this.search.value, first: [], like: null }), TYPING_MS);
    };
    this.search.onpaste = (event) => {
      event.preventDefault(); // a field of one line would run a pasted column together
      const text = event.clipboardData.getData("text").trim().replace(/[\r\n\t]+/g, ", ");
      this.search.setRangeText(text, this.search.selectionStart, this.search.selectionEnd, "end");
      this.search.oninput();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      this.ask({ search: this.search.value }, "find");
    };
    this.body = el("div.ll-scroll");
    this.footer = el("div.ll-row");
    const byMeaning = el("input", { type: "checkbox", checked: true, onchange: () => this.ask({ by_meaning: byMeaning.checked }) });
    this.meaning = el("label.ll-row", {}, byMeaning, "By meaning too");
    this.fetch = button("", () => board.send("request", { what: "search model" }), { title: "A pretrained model, which runs on this server" });
    this.fetching = el("p.ll-small", { role: "status" });
    this.odd = button("Oddest first", () => this.ask({ sort: this.query.sort === "odd" ? "row" : "odd", column: "", descending: false, first: [], like: null }), {
      title: "The rows that are least like any others",
    });
    this.only = el("select", { "aria-label": "Which rows", onchange: () => this.ask({ only: this.only.value, first: [] }) });
    this.further = el("span");
    const form = el("form.ll-row", { onsubmit }, this.search, this.meaning, this.fetch, this.only, this.further, this.odd, el("button", {}, "Select all"));
    this.root = el("section.ll-table", { hidden: true, "aria-label": "All rows" }, form, this.fetching, this.body, this.footer);
  }

  toggle() {
    if (!this.board.state?.hasTools) return;
    const first = [...this.board.selection].slice(0, MOST_ON_TOP);
    this.query = this.query ? null : { search: this.search.value, style: this.board.filter, first, by_meaning: this.meaning.firstChild.checked };
    this.board.send("table", { query: this.query });
  }

  showLike(like) {
    this.query ??= { by_meaning: this.meaning.firstChild.checked };
    this.search.value = "";
    this.ask({ like, search: "", sort: "row", column: "", descending: false, first: [] });
  }

  ask(changes, type = "table") {
    clearTimeout(this.timer);
    if (!this.query) return;
    this.query = { ...this.query, page: 0, ...changes };
    this.board.send(type, { query: this.query });
  }

  bringToTop(rows) {
    this.ask({ first: rows.slice(0, MOST_ON_TOP) });
  }

  update(state) {
    const { table } = state;
    if (state.data !== this.data) {
      [this.data, this.query] = [state.data, table?.query ?? null];
      this.search.value = table?.query.search ?? "";
    }
    this.root.hidden = !table;
    this.board.root.classList.toggle("ll-tabled", Boolean(table));
    if (!table) return;
    this.meaning.hidden = !state.byMeaning;
    const { label: offer, words } = state.modelOffer ?? {};
    Object.assign(this.fetch, { hidden: !offer, textContent: offer });
    Object.assign(this.fetching, { hidden: !words, textContent: words });
    this.odd.setAttribute("aria-pressed", table.query.sort === "odd");
    if (!this.only.length) fill(this.only, Object.entries(table.filters).map(([value, text]) => el("option", { value }, text)));
    this.only.value = this.query?.only ?? "";
    this.offerFurther(table.further);
    const isTextFirst = table.texts.includes(true) && this.root.clientWidth < NARROW_PX;
    const inOrder = (name, ours, theirs) => {
      const leads = (_, j) => isTextFirst && table.texts[j];
      return [name, theirs.filter(leads), ours, theirs.filter((cell, j) => !leads(cell, j))];
    };
    const line = (row, index) => {
      const label = table.labels[index];
      const tick = el("input", { type: "checkbox", "aria-label": `Select ${table.names[index]}` });
      const like = button("Like this", () => this.showLike(row), { "aria-label": `Rows like ${table.names[index]}` });
      const mark = () => state.clusters[label] && clusterMark(state, label);
      const cells = inOrder(
        el("td", {}, tick, isTextFirst && mark(), thumbnail(state.pictures, row), table.names[index]),
        [
          el("td", {}, mark(), state.clusters[label]?.name),
          el("td", {}, `${Math.round(100 * table.confidence[index])}%`, PLACED[table.placed_by[index]] && el("span.ll-small", {}, ` ${PLACED[table.placed_by[index]]}`)),
          el("td", {}, like),
        ],
        table.cells.map((column, j) => el(table.texts[j] ? "td.ll-text" : "td", { title: column[index] }, column[index])),
      );
      return el("tr", { "data-row": row, onclick: (event) => event.target === like || this.board.toggle(row, false) }, cells);
    };
    const head = inOrder(
      this.sorter(table.query, "row", "Row"),
      [this.sorter(table.query, "cluster", "Cluster"), this.sorter(table.query, "confidence", "Confidence"), el("th", { "aria-label": "Similar rows" })],
      table.columns.map((name) => this.sorter(table.query, "column", name, name)),
    );
    this.root.classList.toggle("text-first", isTextFirst);
    fill(this.body, el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, table.rows.map(line))));
    const asked = JSON.stringify(table.query);
    if (asked !== this.answered) [this.body.scrollTop, this.answered] = [0, asked];
    this.showFooter(table);
  }

  sorter(query, sort, title, column = "") {
    const isOn = query.sort === sort && query.column === column;
    const [order, arrow] = query.descending ? ["descending", "↓ "] : ["ascending", "↑ "];
    const resort = () => this.ask({ sort, column, descending: isOn && !query.descending, first: [], like: null });
    return el("th", { "aria-sort": isOn && order, title }, button([isOn && arrow, title], resort));
  }

  /** A wide table shows only its first columns, but sorts by any. */
  offerFurther(names) {
    if (String(names) === this.offered) return;
    this.offered = String(names);
    const sortBy = (column) => this.ask({ sort: "column", column, descending: true, first: [], like: null });
    fill(this.further, names.length > 0 && chooser("Sort by another column", names.map((name) => [name, name]), sortBy));
  }

  showFooter({ number, n_matching: total, rows, pageRows, unknown, remark }) {
    const start = number * pageRows;
    const range = total > pageRows ? `${(start + 1).toLocaleString("en")} to ${(start + rows.length).toLocaleString("en")} of ` : "";
    const missing = unknown.length ? ` Not found: ${unknown.slice(0, 5).join(", ")}${unknown.length > 5 ? "…" : "."}` : "";
    fill(
      this.footer,
      el("span.ll-small.ll-gap", {}, `${range}${counted(total, "row")}.${missing} ${remark}`),
      button("‹", () => this.ask({ page: number - 1 }), { "aria-label": "Previous page", disabled: number === 0 }),
      button("›", () => this.ask({ page: number + 1 }), { "aria-label": "Next page", disabled: start + rows.length >= total }),
    );
  }

  refresh() {
    if (this.root.hidden) return;
    const chosen = new Set(this.board.chosenRows);
    for (const line of this.body.querySelectorAll("tr[data-row]")) {
      const on = chosen.has(Number(line.dataset.row));
      line.classList.toggle("lit", on);
      line.querySelector("input").checked = on;
    }
  }
}
