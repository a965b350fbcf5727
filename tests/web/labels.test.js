import assert from "node:assert/strict";
import { test } from "node:test";

import { HEIGHT, placeLabels } from "../../assets/web/labels.js";
import { themesIn } from "../../assets/web/newgroup.js";

const BOX = { left: 0, top: 0, right: 600, bottom: 400 };

test("every cluster gets a label inside the frame, and no two overlap", () => {
  for (const k of [3, 12, 60, 200]) {
    const wanted = Array.from({ length: k }, (_, h) => ({ x: (h * 37) % 600, y: 190 + (h % 5), texts: [`a long name for ${h}`, `[${h}]`] }));
    const placed = placeLabels(wanted, BOX, (text) => 7 * text.length);
    assert.equal(placed.length, k);
    if (k <= 12) assert.ok(placed.every(({ text }) => text.startsWith("a long")));
    placed.forEach(({ at: [x, y], half }, index) => {
      assert.ok(x - half >= 0 && x + half <= 600 && y >= HEIGHT / 2 && y <= 400 - HEIGHT / 2);
      for (const other of placed.slice(index + 1)) assert.ok(Math.abs(other.at[0] - x) >= half + other.half || Math.abs(other.at[1] - y) >= HEIGHT);
    });
  }
});

test("a pasted list of themes loses its bullets, and keeps its descriptions", () => {
  assert.deepEqual(themesIn("- Billing: fees: all kinds\n\n2. 10:30 calls\nA: b\tfrom a sheet"), [
    { name: "Billing", about: "fees: all kinds" },
    { name: "10:30 calls", about: "" },
    { name: "A: b", about: "from a sheet" },
  ]);
});

test("a description follows a colon without a space too, or a dash", () => {
  const lines = {
    "Flights:booking": ["Flights", "booking"],
    "Weather - rain at 10:30": ["Weather", "rain at 10:30"],
    "Weather – rain": ["Weather", "rain"],
    "Weather—rain": ["Weather", "rain"],
    "Check - in: desks": ["Check - in", "desks"],
    "Tier 2:calls": ["Tier 2", "calls"],
    "Billing:": ["Billing", ""],
    "E-mail": ["E-mail", ""],
    "https://example.org": ["https://example.org", ""],
  };
  for (const [line, [name, about]] of Object.entries(lines)) assert.deepEqual(themesIn(line), [{ name, about }]);
});
