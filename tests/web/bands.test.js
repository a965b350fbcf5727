import assert from "node:assert/strict";
import { test } from "node:test";

import { bandRows, fitBands } from "../../assets/web/bands.js";

const range = (length) => Array.from({ length }, (_, index) => index);

test("the bands of up to 30 clusters fit a laptop's gallery", () => {
  for (let k = 2; k <= 30; k++) {
    const { side, columns, across, capacity } = fitBands({ width: 715, height: 475, shape: 1, sizes: Array(k).fill(200) });
    const bandHeight = 8 + 22 + Math.ceil(capacity / across) * (side + 7) - 3;
    assert.ok(capacity >= 2 && Math.ceil(k / columns) * bandHeight <= 475, `${k} clusters`);
  }
});

test("with too many clusters to fit, each still shows a row", () => {
  assert.equal(fitBands({ width: 715, height: 475, shape: 1, sizes: Array(100).fill(9) }).capacity, 3);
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
