import assert from "node:assert/strict";
import { test } from "node:test";

import { MARGIN } from "../../assets/web/frame.js";
import { marginFor, ticksFor } from "../../assets/web/ticks.js";

const levels = (...words) => [words.map((word, place) => [place, word])];
const frame = (range, width, margin = MARGIN) => ({ ranges: [range, range], size: [width, 300], margin });

test("zooming in brings the finer ticks", () => {
  const years = [0, 12, 24].map((place) => [place, `year ${place / 12}`]);
  const months = Array.from({ length: 25 }, (_, place) => [place, `month ${place}`]);
  assert.deepEqual(ticksFor([years, months], 0, frame([0, 24], 400)).places, [0, 12, 24]);
  assert.deepEqual(ticksFor([years, months], 0, frame([2.5, 5.5], 400)).texts, ["month 3", "month 4", "month 5"]);
});

test("levels slant only where they have no room, and all are named", () => {
  const ticks = levels("Divorced", "Married", "Single", "Together", "Widow", "Alone");
  assert.deepEqual(marginFor([ticks, null], 800, 400), MARGIN);
  const margin = marginFor([ticks, null], 300, 400);
  assert.ok(margin.b > MARGIN.b);
  const { texts, angle } = ticksFor(ticks, 0, frame([-0.5, 5.5], 240, margin));
  assert.deepEqual([texts, angle], [ticks[0].map(([, word]) => word), -35]);
});

test("a long level is cut, and leaves most of the width to the points", () => {
  const ticks = levels("short", "x".repeat(200));
  const margin = marginFor([null, ticks], 400, 400);
  assert.equal(margin.l, 120);
  assert.deepEqual(ticksFor(ticks, 1, frame([-0.5, 1.5], 272, margin)).texts, ["short", `${"x".repeat(13)}…`]);
});
