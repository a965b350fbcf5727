// Places for the clusters' names on the plot, so that none covers another.

export const HEIGHT = 18;
const PADDING = 8;
const STEP = 10;
// A name that would have to go farther than this from its cluster gives way to its number.
const FARTHEST = 130;

/** Offsets from the middle outwards. Names are wide, so going up or down is the nearer way. */
const OFFSETS = [];
for (let dx = -40; dx <= 40; dx++) for (let dy = -40; dy <= 40; dy++) OFFSETS.push([STEP * dx, STEP * dy]);
OFFSETS.sort((p, q) => Math.hypot(...p) - Math.hypot(...q));

/**
 * Each of `wanted` has a place `x`, `y` and `texts`, the best first. The earlier ones choose first.
 * If the names leave some cluster without room even for its number, all get their numbers.
 */
export function placeLabels(wanted, box, widthOf) {
  const named = place(wanted, box, widthOf);
  if (named.length === wanted.length) return named;
  return place(wanted.map((each) => ({ ...each, texts: each.texts.slice(-1) })), box, widthOf);
}

function place(wanted, box, widthOf) {
  const placed = [];
  for (const label of wanted) {
    for (const text of label.texts) {
      const half = (widthOf(text) + PADDING) / 2;
      const isFree = ([dx, dy]) => {
        const [x, y] = [label.x + dx, label.y + dy];
        if (x - half < box.left || x + half > box.right || y - HEIGHT / 2 < box.top || y + HEIGHT / 2 > box.bottom) return false;
        return placed.every((other) => Math.abs(other.at[1] - y) >= HEIGHT || Math.abs(other.at[0] - x) >= other.half + half);
      };
      const offset = OFFSETS.find(isFree);
      if (!offset || (text !== label.texts.at(-1) && Math.hypot(...offset) > FARTHEST)) continue;
      placed.push({ ...label, text, half, at: [label.x + offset[0], label.y + offset[1]] });
      break;
    }
  }
  return placed;
}
