import assert from "node:assert/strict";
import { test } from "node:test";

import { bandRows, fitBands } from "../../assets/web/bands.js";

const range = (length) => Array.from({ length }, (_, index) => index);

test("pictures are never tiny, and bands leave room for a name", () => {
  for (const k of [2, 5, 20, 40, 200]) {
    const { side, columns, capacity } = fitBands({ width: 620, height: 500, shape: 1, sizes: Array(k).fill(200) });
    assert.ok(side >= 52 && 620 / columns >= 170 && capacity >= 4, `${k} clusters`);
  }
});

test("few pictures grow to fill the room, and still all fit", () => {
  const { side, columns, across, capacity } = fitBands({ width: 620, height: 500, shape: 1, sizes: [6, 5] });
  const bandHeight = 8 + 22 + Math.ceil(6 / across) * (side + 7) - 3;
  assert.ok(side > 100 && capacity >= 6 && Math.ceil(2 / columns) * bandHeight <= 500);
});

test("a band shows a spread, not the first subfolder", () => {
  const quarters = bandRows(range(400), 8, [], new Set()).map((row) => Math.floor(row / 100));
  assert.deepEqual([...new Set(quarters)], [0, 1, 2, 3]);
});

test("a wanted row comes into view, and the others stay", () => {
  const before = [10, 20, 30, 40];
  const after = bandRows(range(400), 4, [7, 999], new Set(before));
  assert.deepEqual(after.filter((row) => !before.includes(row)), [7]);
  assert.equal(after.length, 4);
});

test("the rows of a clash all come into view, even before the wanted ones", () => {
  assert.deepEqual(bandRows(range(400), 4, [7, 8], new Set([10, 20, 30, 40]), [1, 2, 3, 999]), [1, 2, 3, 7]);
});
