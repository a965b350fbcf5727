// How to fit a band of every cluster into the gallery, and which pictures a band shows.

// In pixels, as in app.css: the heights of a picture, and what surrounds pictures and bands.
export const SIDES = [88, 66, 54, 44, 32];
const [GAP, COLOUR_BAR, BAND_PADDING, HEADING] = [3, 4, 8, 22];
const NARROWEST_BAND = 130;
// Narrow bands cut names short, so another column must show this many times the pictures.
const WORTH_NARROWING = 1.25;
const ENOUGH = 12;
const MOST_PICTURES = 600;

/** The largest pictures with which every band shows enough of its cluster. If nothing fits, the bands scroll. */
export function fitBands({ width, height, shape, sizes }) {
  const mostColumns = Math.max(1, Math.min(sizes.length, Math.floor(width / NARROWEST_BAND)));
  const plan = (side, columns) => {
    const across = Math.max(1, Math.floor((width / columns - BAND_PADDING + GAP) / (side * shape + GAP)));
    const room = height / Math.ceil(sizes.length / columns) - BAND_PADDING - HEADING;
    const down = Math.floor((room + GAP) / (side + COLOUR_BAR + GAP));
    return { side, columns, across, capacity: Math.min(across * Math.max(0, down), Math.ceil(MOST_PICTURES / sizes.length)) };
  };
  const fullest = (side) =>
    Array.from({ length: mostColumns }, (_, index) => plan(side, index + 1)).reduce((best, next) =>
      next.capacity > WORTH_NARROWING * best.capacity ? next : best,
    );
  const plans = SIDES.map(fullest);
  const largest = Math.max(...sizes);
  const legible = plans.slice(0, -1);
  const chosen =
    legible.find(({ capacity }) => capacity >= largest) ??
    legible.slice(1).find(({ capacity }) => capacity >= ENOUGH) ??
    plans.slice(-2).find(({ capacity }) => capacity > 0);
  if (chosen) return chosen;
  const tightest = plan(SIDES.at(-1), mostColumns);
  return { ...tightest, capacity: tightest.across };
}

/**
 * At most `capacity` of `rows`: some `wanted` ones, then those `onView` already, then a spread of the rest.
 * The first rows alone would often all be from one subfolder.
 */
export function bandRows(rows, capacity, wanted, onView) {
  if (rows.length <= capacity) return rows;
  const members = new Set(rows);
  const urgent = [...new Set(wanted)].filter((row) => members.has(row)).slice(0, Math.ceil(capacity / 2));
  const spread = [...rows].sort((a, b) => scattered(a) - scattered(b));
  const chosen = new Set([...urgent, ...spread.filter((row) => onView.has(row)), ...spread]);
  return [...chosen].slice(0, capacity).sort((a, b) => a - b);
}

/** Multiples of the golden ratio fall evenly between 0 and 1. */
const scattered = (row) => (row * 0.6180339887) % 1;
