// @ts-check
// What the lists say of one answer: the rows that it moves, whether that helps, and how much it is doubted.

import { counted, el, fill } from "./dom.js";

/** From here on, the other answers rather expect the opposite. */
export const DOUBTFUL = 0.5;
// A smaller change of the ARI would be shown as 0.00.
const NOTABLE = 0.005;
const CELLS_SHOWN = 4;

/** @type {Record<string, [string, (review: import("./review.js").Review, key: string) => number]>} The largest come first. */
export const ORDERS = {
  newest: ["Newest first", () => 0],
  moved: ["Most rows moved", (review, key) => review.effectOf(key)?.moved ?? -1],
  doubt: ["Most doubted", (review, key) => review.doubtOf(key) ?? -1],
};

/** Fill the node, unless it says just that already. */
export function showEffect(node, review, key, doubt) {
  const { moved, gain } = review.effectOf(key) ?? {};
  const isPending = moved === undefined && review.isPending;
  const shown = JSON.stringify([moved, gain, doubt, isPending]);
  if (shown === node.shown) return;
  node.shown = shown;
  const [word, sign, look] = gain > 0 ? ["helped", "+", "good"] : ["harmed", "−", "bad"];
  const title = "How many rows would be in another cluster without it";
  fill(
    node,
    isPending && el("span.ll-quiet", { title: "Its effect is being found" }, "…"),
    moved !== undefined && el(moved ? "span.ll-moves" : "span.ll-quiet", { title }, `moves ${moved ? counted(moved, "row") : "no row"}`),
    Math.abs(gain) >= NOTABLE &&
      el(`span.ll-tag.${look}`, { title: "The ARI with it, less that without it" }, word, el("span.ll-gain", {}, ` ${sign}${Math.abs(gain).toFixed(2)}`)),
    doubt !== undefined &&
      el(
        doubt >= DOUBTFUL ? "span.ll-tag.clash" : "span.ll-quiet.ll-trusted",
        { title: "How strongly your other answers expect the opposite. It may be a mistake, or just hard" },
        `doubt ${Math.round(100 * doubt)}%`,
      ),
  );
}

/** Pointing at the node, or focusing something in it, rings the rows that the answer moves. */
export function ringsItsRows(node, board, answer) {
  node.onpointerenter = ({ pointerType }) => pointerType === "mouse" && board.pointAtAnswer(answer);
  node.onpointerleave = () => board.pointAtAnswer(null);
  node.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && board.pointAtAnswer(answer));
  node.addEventListener("focusout", () => board.pointAtAnswer(null));
  return node;
}

/** Enough of a row to judge an answer by: its text, or its first columns. Empty if the row is not drawn. */
export function glimpse({ state: { rows, pictures }, position }, row) {
  const index = position.get(row);
  if (index === undefined || pictures) return "";
  const text = rows.texts.indexOf(true);
  if (text >= 0) return rows.cells[text][index] || "–";
  return rows.columns.slice(0, CELLS_SHOWN).map((name, column) => `${name} ${rows.cells[column][index] || "–"}`).join(" · ");
}
