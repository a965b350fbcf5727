import assert from "node:assert/strict";
import { test } from "node:test";

import { movesBetween } from "../../assets/web/movement.js";
import { newsOf } from "../../assets/web/news.js";
import { Review } from "../../assets/web/review.js";

const found = (tag, status) => ({ tag, status, effects: [[[0, 1, "must"], 2, [4, 5], null]], doubts: [[[0, 1, "must"], 0.3]] });

function reviewing(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const [asked, board] = [[], { channel: { outbox: [] }, isAnswered: true, refresh() {} }];
  return { asked, board, review: new Review(board, (question) => asked.push(question.tag)) };
}

test("it asks until the review is done, and takes no reply about other clusters", (context) => {
  const { asked, review } = reviewing(context);
  review.update({ review: found("new", "working") });
  context.mock.timers.tick(200);
  review.receive(found("old", "done"), "old");
  assert.equal(review.isPending, true);
  review.receive(found("new", "done"), "new");
  context.mock.timers.tick(60_000);
  assert.deepEqual([asked, review.isPending], [["new"], false]);
});

test("nothing is shown while an answer is on its way", (context) => {
  const { board, review } = reviewing(context);
  review.update({ review: found("a", "done") });
  board.channel.outbox = [{ type: "table" }];
  assert.deepEqual([review.effectOf("0 1 must").rows, review.doubtOf("0 1 must")], [[4, 5], 0.3]);
  board.channel.outbox = [{ type: "add" }];
  assert.deepEqual([review.found, review.effectOf("0 1 must"), review.doubtOf("0 1 must")], [null, undefined, undefined]);
});

test("a pair is news if the clusters without answers break it", () => {
  const board = { state: { unguided: "AAB" }, first: 10, position: new Map([[10, 0], [20, 1], [30, 2]]) };
  const news = (kind) => [10, 20, 30, 40].map((row) => newsOf({ ...board, kind }, row)?.text);
  const [together, apart] = ["together", "apart"].map((how) => `on its own, the method puts them ${how}.`);
  assert.deepEqual(news("must"), [undefined, `No news: ${together}`, `News: ${apart}`, undefined]);
  assert.deepEqual(news("cannot"), [undefined, `News: ${together}`, `No news: ${apart}`, undefined]);
});

test("a row has moved if its colour has changed, whatever its label", () => {
  const state = (styles, labels) => ({ rows: { rows: [10, 20, 30] }, clusters: styles.map((style) => ({ style })), labels });
  assert.deepEqual(movesBetween(state([0, 1, 2], [0, 1, 2]), state([0, 2], [0, 0, 1])), [{ row: 20, from: 1 }]);
});
