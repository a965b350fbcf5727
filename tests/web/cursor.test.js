import assert from "node:assert/strict";
import { test } from "node:test";

import { neighbour } from "../../assets/web/cursor.js";

// Two bands side by side, the second a little lower:   0 1   3 4
//                                                      2     5
const places = [[0, 0], [60, 0], [0, 70], [200, 4], [260, 4], [200, 74]].map(([left, top]) => ({ left, top }));

test("arrows go to the picture that is seen there, also in another band", () => {
  const moves = [[1, "ArrowRight", 3], [3, "ArrowLeft", 1], [1, "ArrowDown", 2], [4, "ArrowDown", 5], [5, "ArrowUp", 3], [2, "End", 5], [4, "Home", 0]];
  for (const [from, key, to] of moves) assert.equal(neighbour(places, from, key), to, `${key} from ${from}`);
});

test("a line's end leads to the next line, and the grid's edge nowhere", () => {
  const moves = [[4, "ArrowRight", 2], [2, "ArrowLeft", 4], [0, "ArrowLeft", 0], [3, "ArrowUp", 3], [5, "ArrowRight", 5]];
  for (const [from, key, to] of moves) assert.equal(neighbour(places, from, key), to, `${key} from ${from}`);
});
