import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage } from "./browser.js";

const RENAME = { type: "rename", data: "upload", style: 0, name: "Small" };

async function open(storages) {
  const page = await openPage("channel.js", storages);
  const channel = new page.module.Channel("unsent");
  const update = (data) => channel.receive({ session: "s1", acknowledged: [null, 0], parts: {}, ...data }, (message) => page.setStateValue("message", message));
  return { ...page, channel, update };
}

/** Python has taken the name, and has not got the upload. */
async function parked() {
  const page = await open();
  page.update();
  page.channel.send(RENAME);
  page.update({ acknowledged: [page.channel.client, 1], waitsFor: ["upload"] });
  assert.deepEqual(page.channel.outbox, []);
  return page;
}

test("a name that waits for its upload is sent again after another restart", async () => {
  const { update, messages } = await parked();
  update({ session: "s2" });
  assert.deepEqual(messages.at(-1), { ...messages.at(-1), session: "s2", events: [{ ...RENAME, number: 1 }] });
});

test("it outlives a refresh until it has been applied", async () => {
  for (const [waitsFor, kept] of [[["upload"], [{ ...RENAME, number: 1 }]], [[], []]]) {
    const { update, session, channel } = await parked();
    update({ acknowledged: [channel.client, 1], waitsFor });
    assert.deepEqual((await open({ session })).channel.outbox, kept);
  }
});
