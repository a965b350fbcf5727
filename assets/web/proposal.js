// An edit that waits for a yes: the parts of a split, or how many similar rows follow a move.

import { button, el, fill } from "./dom.js";

export class ProposalBar {
  constructor(board) {
    this.board = board;
    this.choices = el("div.ll-row");
    this.details = el("div");
    // The slider is never built anew, or it would lose the pointer and the focus at each step.
    this.slider = el("input", { type: "range", min: 0, oninput: () => this.slide() });
    this.count = el("output", { "aria-hidden": true });
    this.sliding = el("label.ll-row.ll-slider", {}, "Similar rows", this.slider, this.count);
    this.root = el("section.ll-proposal", { role: "alert", hidden: true }, this.choices, this.sliding, this.details);
  }

  update({ proposal }) {
    const key = JSON.stringify(proposal);
    if (key === this.key) return;
    const isNew = this.root.hidden || proposal?.title !== this.proposal?.title;
    [this.key, this.proposal] = [key, proposal];
    this.root.hidden = !proposal;
    if (!proposal) return clearTimeout(this.timer);
    const { board } = this;
    const take = (option) => button(option, () => board.send("accept", { option }));
    const options = proposal.options.filter((option) => !proposal.about[option]).map(take);
    const described = Object.entries(proposal.about).map(([option, words]) => [take(option), el("p.ll-small", {}, words)]);
    fill(this.choices, el("b", {}, proposal.title), options, button("Cancel", () => board.send("dismiss")));
    fill(this.details, proposal.details.map((line) => el("p.ll-small", {}, line)), described.length > 0 && el("div.ll-described", {}, described));
    this.sliding.hidden = !(proposal.slider?.stops.length > 1);
    if (proposal.slider && (isNew || !this.slider.matches(":focus"))) {
      const { stops, value } = proposal.slider;
      Object.assign(this.slider, { max: stops.length - 1, value: stops.indexOf(value) });
      this.stops = stops;
      this.showCount();
    }
    if (isNew) this.choices.querySelector("button").focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
  }

  showCount() {
    const count = this.stops[this.slider.valueAsNumber];
    this.count.textContent = count.toLocaleString("en");
    this.slider.setAttribute("aria-valuetext", this.count.textContent);
    return count;
  }

  slide() {
    const count = this.showCount();
    this.choices.querySelector("button").disabled = count !== this.proposal.slider.value;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.board.send("resize", { count }), 80);
  }
}
