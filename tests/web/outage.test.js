import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage } from "./browser.js";

/** A tab whose connection, run, oldest unanswered event and server can be set. */
async function open() {
  const tab = { isConnected: true, isRunning: false, oldest: null, isUp: true, notice: null, nWoken: 0 };
  const element = () => ({
    classList: { add() {} },
    setAttribute() {},
    replaceChildren(first) {
      Object.assign(this, { firstChild: first, textContent: first });
    },
    remove: () => (tab.notice = null),
  });
  globalThis.document = {
    querySelector: (selector) => (selector.includes("CONNECTED") ? tab.isConnected : !tab.isRunning),
    createElement: element,
    body: { append: (node) => (tab.notice = node.firstChild.textContent) },
  };
  globalThis.fetch = async () => ({ status: tab.isUp ? 200 : 502 });
  const { module, wait } = await openPage("outage.js");
  module.watch(() => tab.oldest);
  module.keepWatch("health", () => tab.nWoken++);
  tab.after = async (seconds, changes = {}) => {
    Object.assign(tab, changes);
    for (let second = 0; second < seconds; second++) {
      wait();
      await new Promise(setImmediate);
    }
    return tab.notice;
  };
  return tab;
}

test("a lost connection is told after two seconds, and until it is back", async () => {
  const tab = await open();
  assert.equal(await tab.after(1, { isConnected: false }), null);
  assert.equal(await tab.after(1), "Not connected to the server.");
  assert.equal(await tab.after(1, { isConnected: true }), null);
});

test("an event that starts no run wakes the page, and if that fails she is told", async () => {
  const tab = await open();
  assert.equal(await tab.after(4, { oldest: 1 }), null);
  assert.equal(tab.nWoken, 1);
  assert.equal(await tab.after(3), "The server is not answering.");
  assert.equal(await tab.after(1, { oldest: null }), null);
});

test("a long fit is no outage, unless its server goes silent", async () => {
  const tab = await open();
  assert.equal(await tab.after(120, { oldest: 1, isRunning: true }), null);
  assert.equal(tab.nWoken, 0);
  assert.equal(await tab.after(2, { isUp: false }), "The server is not answering.");
});

test("nor is steady clicking, with always some event on its way", async () => {
  const tab = await open();
  for (let oldest = 1; oldest < 20; oldest++) assert.equal(await tab.after(1, { oldest }), null);
  assert.equal(tab.nWoken, 0);
});
