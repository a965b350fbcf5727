// The board as an anywidget. Each view has a channel of its own, and takes only its own messages.

import { Board } from "./board.js";
import { Channel } from "./channel.js";
import { el } from "./dom.js";

export function render({ model, el: parent }) {
  const channel = new Channel();
  const { client } = channel;
  const transmit = (message) => model.send(message);
  // The attribute keeps JupyterLab from taking our keys for its own commands.
  const host = el("div.ll-notebook", { "data-lm-suppress-shortcuts": true }, "Waiting for the kernel…");
  let board = null;
  let takePlotly = null;
  let told = "";

  async function plotly() {
    transmit({ client, wants: "plotly" });
    const packed = await new Promise((resolve) => (takePlotly = resolve));
    const script = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  }

  function tellSelection() {
    const selected = board.chosenRows;
    if (String(selected) !== told) transmit({ client, selected, data: board.state.data });
    told = String(selected);
  }

  function receive(message, buffers) {
    if (message.client !== client) return;
    if (message.changed) return channel.flush();
    if (message.review) return board?.review.receive(JSON.parse(message.review), message.tag);
    if (message.why) return board?.why.receive(JSON.parse(message.why));
    if (!message.update) return takePlotly(buffers[0]);
    const data = JSON.parse(message.update);
    if (!board) {
      host.replaceChildren();
      const [askForReview, askWhy] = [(review) => transmit({ client, review }), (why) => transmit({ client, why })];
      board = new Board(host, channel, { isGrid: !data.view, plotly, askForReview, askWhy });
      board.parts.push({ refresh: tellSelection });
    }
    board.receive(data, transmit);
  }

  // The canvases hold the theme's colours, so they are drawn again when that changes.
  const themes = new MutationObserver(() => board?.state && board.surface.update(board.state));
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-name", "data-theme", "class"] });
  host.addEventListener("keydown", (event) => event.stopPropagation());
  model.on("msg:custom", receive);
  parent.append(host);
  transmit({ client });
  return () => {
    themes.disconnect();
    model.off("msg:custom", receive);
    board?.destroy();
  };
}
