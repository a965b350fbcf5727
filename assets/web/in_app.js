// The board as a Streamlit component. This module outlives the component, and so do unsent events.

import { Board } from "./board.js";
import { Channel } from "./channel.js";
import { watch } from "./outage.js";
import { leaveSidebarMenu } from "./streamlit_internals.js";

const channel = new Channel("linklab.unsent.v1");
let board = null;
let kind = "must";
let askForReview = () => false;

watch(() => board && channel.outbox[0]?.number);

// Streamlit keeps the focus in a menu after a choice by pointer, where our keys would be typed.
document.addEventListener("pointerup", (event) => event.target.closest?.('[role="option"]') && setTimeout(leaveSidebarMenu, 100), true);

export function render({ parentElement, data, setStateValue }, url) {
  if (board?.root.parentElement !== parentElement || board.isGrid !== !data.view) {
    close();
    const ask = (question) => askForReview(question);
    board = new Board(parentElement, channel, { isGrid: !data.view, plotly: () => url(data.plotly), keysFrom: document, kind, askForReview: ask, askWhy: ask });
  }
  board.receive(data, (message) => setStateValue("message", message));
}

/** From review_line.js, with Python's reply to the last question. */
export function connectReview(transmit, { review, tag, why }) {
  askForReview = transmit;
  board?.review.receive(review, tag);
  board?.why.receive(why);
}

export function unmount({ parentElement }) {
  if (board?.root.parentElement === parentElement) close();
}

function close() {
  kind = board?.kind ?? kind;
  board?.destroy();
  board = null;
}
