// An edit that waits for a yes: the parts of a split, or how far a move should reach.

import { button, el, fill } from "./dom.js";

export class ProposalBar {
  constructor(board) {
    this.board = board;
    this.root = el("section.ll-proposal", { role: "alert", hidden: true });
  }

  update({ proposal }) {
    const key = JSON.stringify(proposal);
    if (key === this.key) return;
    this.key = key;
    this.root.hidden = !proposal;
    if (!proposal) return;
    const { board } = this;
    const options = proposal.options.map((option) => button(option, () => board.send("accept", { option })));
    fill(
      this.root,
      el("div.ll-row", {}, el("b", {}, proposal.title), options, button("Cancel", () => board.send("dismiss"))),
      proposal.details.map((line) => el("p.ll-small", {}, line)),
      proposal.ringed.length > 0 && el("p.ll-small", {}, "The similar rows are marked."),
    );
    this.root.scrollIntoView({ block: "nearest" });
  }
}
