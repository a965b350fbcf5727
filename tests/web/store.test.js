import assert from "node:assert/strict";
import { test } from "node:test";

import { FullStorage, openPage, smallStorage, Storage } from "./browser.js";

// Spelled out, because released versions have left these names in people's browsers.
const PREFIX = "linklab.v1.work.";
const LAST = "linklab.v1.last";

const holding = (entries) => Object.assign(new Storage(), entries);
const textOf = (local, key) => local.getItem(PREFIX + key)?.split(" ")[1];

/** A page that has asked its first question. An update answers the last question, unless told not to. */
async function open(storages) {
  const page = await openPage("store.js", storages);
  const update = (data = {}) =>
    page.module.render({
      data: { session: "s1", answered: page.messages.at(-1)?.number, current: "iris", work: {}, ...data },
      setStateValue: page.setStateValue,
    });
  update();
  return { ...page, update };
}

test("the first question holds the stored work and nothing else", async () => {
  const local = holding({ [`${PREFIX}iris`]: "5 abc", [LAST]: "iris", theme: "1 dark" });
  const { messages } = await open({ local });
  assert.deepEqual(messages.map(({ stored, last }) => [stored, last]), [[{ iris: "abc" }, "iris"]]);
});

test("this tab's last data set comes before another tab's", async () => {
  const { messages } = await open({ local: holding({ [LAST]: "wine" }), session: holding({ [LAST]: "iris" }) });
  assert.equal(messages[0].last, "iris");
});

test("a question is repeated, and nothing is written, until it is answered", async () => {
  const { update, wait, messages, local } = await open();
  update({ answered: 0, work: { iris: "abc" } });
  wait();
  assert.deepEqual(messages.map((message) => message.number), [1, 1]);
  assert.deepEqual(Object.keys(local), []);
  update();
  wait();
  assert.equal(messages.length, 2);
});

test("work is written when it changes, and only then", async () => {
  const { update, local, session } = await open();
  update({ work: { iris: "abc" } });
  const entry = local.getItem(`${PREFIX}iris`);
  assert.match(entry, /^\d+ abc$/);
  assert.deepEqual([local.getItem(LAST), session.getItem(LAST)], ["iris", "iris"]);
  update({ work: { iris: "abc" } });
  assert.equal(local.getItem(`${PREFIX}iris`), entry);
  update({ work: { iris: "abcd" } });
  assert.equal(textOf(local, "iris"), "abcd");
});

test("a new session is given the work again", async () => {
  const { update, messages } = await open();
  update({ work: { iris: "abc" } });
  update({ session: "s2", work: { iris: "empty" } });
  assert.deepEqual([messages[1].session, messages[1].stored], ["s2", { iris: "abc" }]);
});

const keysIn = (local) => Object.keys(local).filter((name) => name.startsWith(PREFIX)).map((name) => name.slice(PREFIX.length));

function nearlyFull() {
  const local = smallStorage(450);
  ["notebook", "old", "new", "settings"].forEach((key, time) => local.setItem(PREFIX + key, `${time} ${"x".repeat(98)}`));
  return local;
}

test("data that was only opened is not stored", async () => {
  const { update, local } = await open();
  update({ work: { iris: "" } });
  assert.deepEqual(keysIn(local), []);
});

test("a full store lets go of mere settings first, then of the oldest work, and says so", async () => {
  const { update, local, messages } = await open({ local: nearlyFull() });
  update({ work: { iris: "y".repeat(200) }, slight: ["settings"], lasting: ["notebook"] });
  assert.deepEqual(messages.at(-1).evicted, ["settings", "old"]);
  assert.deepEqual(keysIn(local), ["notebook", "new", "iris"]);
});

test("work that could never fit costs no other work", async () => {
  const { update, local, messages } = await open({ local: nearlyFull() });
  update({ work: { iris: "y".repeat(500) } });
  assert.deepEqual([messages.at(-1).unable, keysIn(local).length], [true, 4]);
});

test("a refresh gives a tab its own work, whatever another tab wrote since", async () => {
  const { update, local, session } = await open();
  update({ work: { iris: "mine" } });
  local.setItem(`${PREFIX}iris`, "9999999 theirs");
  const { messages } = await open({ local, session });
  assert.deepEqual(messages[0].stored, { iris: "mine" });
});

test("another tab's write is handed to Python before it is overwritten", async () => {
  const { update, messages, local } = await open();
  update({ work: { iris: "mine" } });
  local.setItem(`${PREFIX}iris`, "9 theirs");
  update({ work: { iris: "newer" } });
  assert.deepEqual(messages[1].merge, { key: "iris", before: "mine", now: "theirs" });
  assert.equal(textOf(local, "iris"), "theirs");
  // Even if the merge comes out as what this tab wrote before.
  update({ work: { iris: "mine" } });
  assert.equal(textOf(local, "iris"), "mine");
});

test("a browser that keeps nothing is reported once", async () => {
  for (const local of [null, new FullStorage()]) {
    const { update, messages } = await open({ local });
    if (local) update({ work: { iris: "abc" } });
    update({ work: { iris: "abc" }, unable: true });
    assert.equal(messages.filter((message) => message.unable).length, 1);
  }
});
