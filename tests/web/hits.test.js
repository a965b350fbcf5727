import assert from "node:assert/strict";
import { test } from "node:test";

import { Frame, MARGIN } from "../../assets/web/frame.js";
import { encloses, nearestPoint, pointsInside } from "../../assets/web/hits.js";

/** Shows 0 to 8 on both axes, at 10 pixels a unit. */
function square() {
  const frame = new Frame();
  frame.resize(80 + MARGIN.l + MARGIN.r, 80 + MARGIN.t + MARGIN.b);
  frame.ranges = [[0, 8], [0, 8]];
  return frame;
}
const pixel = (x, y) => [MARGIN.l + 10 * x, MARGIN.t + 80 - 10 * y];
const spans = (frame) => frame.ranges.map(([low, high]) => Math.round(100 * (high - low)) / 100);

test("y points up, and the margins are outside the frame", () => {
  const frame = square();
  assert.deepEqual([frame.x(2), frame.y(2)], [MARGIN.l + 20, MARGIN.t + 60]);
  for (const [x, y] of [[0, 0], [8, 8]]) assert.ok(frame.contains(...pixel(x, y)));
  for (const [x, y] of [[-0.1, 4], [8.1, 4], [4, -0.1], [4, 8.1]]) assert.ok(!frame.contains(...pixel(x, y)));
});

test("a fit keeps units equal, unless that would flatten the picture", () => {
  const frame = square();
  frame.fit([[0, 100], [0, 50]], true);
  assert.deepEqual(spans(frame), [116, 116]);
  frame.fit([[0, 100], [0, 50]], false);
  assert.deepEqual(spans(frame), [116, 58]);
  frame.fit([[0, 100], [0, 10]], true);
  assert.deepEqual(spans(frame), [116, 11.6]);
});

test("a lone point is put in the middle", () => {
  const frame = square();
  frame.fit([[3], [7]], true);
  assert.deepEqual([frame.x(3), frame.y(7)], pixel(4, 4));
});

test("a zoom holds the point under the pointer still, and a pan follows the pointer", () => {
  const frame = square();
  frame.zoom(pixel(2, 6), 0.5);
  assert.deepEqual(frame.ranges, [[1, 5], [3, 7]]);
  frame.pan(20, 20);
  assert.deepEqual([frame.x(2), frame.y(6)], pixel(4, 4));
});

test("a click means the nearest point within reach", () => {
  const points = [[1, 2, 2], [1, 1, 1]];
  assert.equal(nearestPoint(square(), points, pixel(1.4, 1), 18), 0);
  assert.equal(nearestPoint(square(), points, pixel(1.6, 1), 18), 1, "the first of two that coincide");
  assert.equal(nearestPoint(square(), points, pixel(2, 3), 18), null);
  assert.equal(nearestPoint(square(), points, pixel(2, 3), 30), 1);
});

test("a point outside the frame cannot be clicked", () => {
  assert.equal(nearestPoint(square(), [[-0.1, 1], [4, 4]], pixel(0, 4), 18), 1);
});

test("a loop closes itself and leaves out its hollows", () => {
  const cup = [[0, 0], [6, 0], [6, 6], [4, 6], [4, 2], [2, 2], [2, 6], [0, 6]];
  for (const [x, y] of [[1, 5], [5, 5], [3, 1], [1, 2]]) assert.ok(encloses(cup, x, y), `${x}, ${y}`);
  for (const [x, y] of [[3, 4], [-1, 2], [7, 1], [1, 7]]) assert.ok(!encloses(cup, x, y), `${x}, ${y}`);
  const triangle = [[0, 0], [0, 6], [6, 6]];
  assert.deepEqual([encloses(triangle, 2, 3), encloses(triangle, 3, 2)], [true, false]);
});

test("a loop takes the visible points in it, the most central first", () => {
  const points = [[1, 4, 2, -1, 7], [4, 4, 4, 4, 4]];
  const loop = [pixel(-2, 3), pixel(5, 3), pixel(5, 5), pixel(-2, 5)];
  assert.deepEqual(pointsInside(square(), points, loop), [2, 0, 1]);
  assert.deepEqual(pointsInside(square(), points, []), [], "a cancelled loop");
});
