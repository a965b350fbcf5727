import assert from "node:assert/strict";
import { test } from "node:test";

import { inPixels, scaleFor } from "../../assets/web/shadows.js";

const span = ([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const near = (value, wanted) => assert.ok(Math.abs(value - wanted) < 1e-9, `${value} is not ${wanted}`);

test("lengths keep their ratio, and the overlap is the part of the shadow that is on the link", () => {
  const scene = { length: 10, ends: [[-1, 1], [2, 5]] };
  const { flat, over, shadow, overlap } = inPixels(scene, scaleFor([scene]));
  near(span(over) / span(flat), 0.5);
  near(span(shadow) / span(flat), 0.3);
  near(span(overlap) / span(flat), 0.2);
  assert.ok(over[1][1] < flat[0][1], "up is up");
});

test("four equal rows can still be drawn", () => {
  const scene = { length: 0, ends: [[0, 0], [0, 0]] };
  assert.ok(Object.values(inPixels(scene, scaleFor([scene]))).flat(2).every(Number.isFinite));
});
