// @ts-check
// Under the two scores: whether her answers follow a pattern, and what they did to the clusters.

import { button, counted, el, fill } from "./dom.js";

const LABELS = { pattern: "Pattern", "no pattern": "No pattern", "too early": "Too early" };
const WITHOUT_ONE = {
  working: "Checking whether your answers follow a pattern…",
  done: "Checking whether your answers follow a pattern…",
  busy: "The server is busy. Your answers will be checked when it has room.",
  "on demand": "With so many rows, checking your answers takes a while.",
  failed: "Your answers could not be checked. The details are in the log.",
};
const ARI = "Adjusted Rand index: how well the clusters match the true labels. 1 is perfect, and chance gives 0.";

export class VerdictPanel {
  /** @param {(said: object) => Node[]} offers Makes the buttons of a next step. */
  constructor(board, offers) {
    this.board = board;
    this.offers = offers;
    this.verdict = el("p.ll-verdict", { role: "status" });
    this.ari = el("p.ll-ari", { title: ARI });
    this.moved = el("p.ll-moved");
    this.compare = button("Without", () => board.send("compare", { without: !board.state.outcome.isWithout }), {
      "aria-label": "Show without your answers",
      title: "The clusters as they would be without your answers (W)",
      "aria-keyshortcuts": "W",
    });
    this.root = el("div.ll-outcome", {}, this.verdict, el("div.ll-changes", {}, el("div", {}, this.ari, this.moved), this.compare));
  }

  update({ outcome }) {
    this.root.hidden = !outcome || !(outcome.hasAnswers || outcome.ari);
    if (!outcome) return;
    const { hasAnswers, ari, nMoved, isWithout } = outcome;
    this.verdict.hidden = this.moved.hidden = this.compare.hidden = !hasAnswers;
    this.ari.hidden = !ari;
    const [before, after] = (ari ?? []).map((value) => el("b", {}, value.toFixed(2).replace(/^-(0\.00)/, "$1").replace("-", "−")));
    fill(this.ari, hasAnswers ? ["ARI ", after, " with answers, ", before, " without"] : ["Match with the true labels (ARI) ", before]);
    const { lastMoved } = this.board.movement;
    const rows = (number) => (number ? counted(number, "row") : "no row");
    this.moved.textContent =
      lastMoved === null || !(lastMoved || nMoved) ? `Your answers move ${rows(nMoved)}.` : `Last step moved ${rows(lastMoved)}; ${nMoved.toLocaleString("en")} in all.`;
    this.moved.title = `Without any of your answers, ${rows(nMoved)} would be in another cluster`;
    this.compare.setAttribute("aria-pressed", isWithout);
  }

  refresh() {
    const { review } = this.board;
    const { verdict, step, status = "working" } = review.found ?? {};
    this.root.dataset.review = review.sent ? status : "";
    const key = JSON.stringify([verdict ?? status, step]);
    if (key === this.key) return;
    this.key = key;
    this.verdict.dataset.verdict = verdict?.kind ?? "";
    this.verdict.ariaBusy = !verdict && status === "working";
    if (verdict) fill(this.verdict, el("b", {}, LABELS[verdict.kind]), ` ${verdict.sentence} `, step && el("span.ll-next", {}, step.text, " ", this.offers(step)));
    else fill(this.verdict, WITHOUT_ONE[status], " ", status === "on demand" && button("Check them", () => review.insist()));
  }
}
