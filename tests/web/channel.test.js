import assert from "node:assert/strict";
import { test } from "node:test";

import { FullStorage, openPage, Storage } from "./browser.js";

const add = (a, b) => ({ type: "add", data: "iris", pairs: [[a, b, "must"]] });
const numbers = (message) => message.events.map((event) => event.number);

async function open(storages) {
  const page = await openPage("channel.js", storages);
  const channel = new page.module.Channel("linklab.unsent.v1");
  const transmit = (message) => page.setStateValue("message", message);
  const update = (data = {}) => channel.receive({ session: "s1", acknowledged: [null, 0], parts: {}, ...data }, transmit);
  return { ...page, channel, update };
}

test("events are numbered, and each message repeats those not yet acknowledged", async () => {
  const { channel, update, messages } = await open();
  update();
  channel.send(add(0, 1));
  channel.send(add(2, 3));
  update({ acknowledged: [messages[0].client, 1] });
  channel.send({ type: "undo" });
  assert.deepEqual(messages.map(numbers), [[1], [1, 2], [2, 3]]);
});

test("a message is repeated until it is acknowledged, and never looks the same", async () => {
  const { channel, update, messages, wait } = await open();
  update();
  channel.send(add(0, 1));
  wait();
  wait();
  assert.deepEqual(messages.map(numbers), [[1], [1], [1]]);
  assert.notDeepEqual(messages[1], messages[2]);
  update({ acknowledged: [messages[0].client, 1] });
  wait();
  assert.equal(messages.length, 3);
});

test("an acknowledgement for another page drops nothing", async () => {
  const { channel, update } = await open();
  channel.send(add(0, 1));
  update({ acknowledged: ["another", 5] });
  assert.equal(channel.outbox.length, 1);
});

test("waiting events go out as soon as there is a new line or a new session", async () => {
  const { channel, update, messages } = await open();
  update();
  channel.disconnect();
  channel.send(add(0, 1));
  assert.deepEqual(messages, []);
  update();
  update();
  update({ session: "s2" });
  assert.deepEqual(messages.map((message) => message.session), ["s1", "s2"]);
});

test("after a refresh only the unsent pairs are sent again, numbered from 1", async () => {
  const before = await open();
  before.update();
  for (const event of [add(0, 1), { ...add(0, 1), type: "remove" }, add(2, 3)]) before.channel.send(event);
  before.update({ acknowledged: [before.messages[0].client, 1] });

  const { channel, update, messages } = await open({ session: before.session });
  update();
  assert.deepEqual(messages[0].events, [{ ...add(2, 3), number: 1 }]);
  channel.send(add(4, 5));
  assert.deepEqual(numbers(messages[1]), [1, 2]);
});

test("damaged or full storage does not stop events", async () => {
  const damaged = new Storage();
  damaged.setItem("linklab.unsent.v1", '[{"type": "add"');
  for (const session of [damaged, new FullStorage()]) {
    const { channel, update, messages } = await open({ session });
    update();
    channel.send(add(0, 1));
    assert.deepEqual(messages.map(numbers), [[1]]);
  }
});

test("a part is kept by its tag, and Python is told which are cached", async () => {
  const { channel, update, messages } = await open();
  const first = update({ parts: { points: { tag: "a", value: [1] } } });
  assert.deepEqual(first.points, [1]);
  // The very same array: the plot redraws only what is not identical.
  assert.equal(update({ parts: { points: { tag: "a" } } }).points, first.points);
  assert.equal(update({ parts: { points: { tag: "a", value: [1] } } }).points, first.points);
  assert.deepEqual(update({ parts: { points: { tag: "b", value: [2] } } }).points, [2]);
  channel.send(add(0, 1));
  assert.deepEqual(messages.map((message) => message.cached), [{ points: "b" }]);
});

test("a part that is not cached is asked for until it comes", async () => {
  const { update, messages, wait } = await open();
  assert.equal(update({ parts: { points: { tag: "a" } } }), false);
  wait();
  assert.deepEqual(messages.map((message) => message.cached), [{}, {}]);
  assert.deepEqual(update({ parts: { points: { tag: "a", value: [1] } } }).points, [1]);
  wait();
  assert.equal(messages.length, 2);
});
