// How to fit a band of every cluster into the gallery, and which pictures a band shows.

// In pixels, as in board.css and gallery.css: the heights of a picture, and what surrounds pictures and bands.
const [LARGEST_SIDE, SMALLEST_SIDE] = [160, 52];
export const USUAL_SIDE = 72;
const [GAP, COLOUR_BAR, BAND_PADDING, HEADING] = [3, 4, 8, 22];
// A narrower band has no room for its name.
const NARROWEST_BAND = 170;
const ENOUGH = 8;
const MOST_PICTURES = 600;

/** The largest pictures with which all of them fit, or else enough of each cluster. Failing that, the bands scroll. */
export function fitBands({ width, height, shape, sizes }) {
  const mostColumns = Math.max(1, Math.min(sizes.length, Math.floor(width / NARROWEST_BAND)));
  const plan = (side, columns) => {
    const across = Math.max(1, Math.floor((width / columns - BAND_PADDING + GAP) / (side * shape + GAP)));
    const room = height / Math.ceil(sizes.length / columns) - BAND_PADDING - HEADING;
    const down = Math.floor((room + GAP) / (side + COLOUR_BAR + GAP));
    return { side, columns, across, capacity: Math.min(across * Math.max(0, down), Math.ceil(MOST_PICTURES / sizes.length)) };
  };
  const fullest = (side) =>
    Array.from({ length: mostColumns }, (_, index) => plan(side, index + 1)).reduce((best, next) => (next.capacity > best.capacity ? next : best));
  const plans = [];
  for (let side = LARGEST_SIDE; side >= SMALLEST_SIDE; side -= 4) plans.push(fullest(side));
  const largest = Math.max(...sizes);
  const some = plans.filter(({ side }) => side <= USUAL_SIDE);
  const chosen = plans.find(({ capacity }) => capacity >= largest) ?? some.find(({ capacity }) => capacity >= ENOUGH);
  if (chosen) return chosen;
  const scrolling = plan(USUAL_SIDE - 8, Math.max(1, Math.min(mostColumns, Math.floor(width / (4 * USUAL_SIDE * shape)))));
  return { ...scrolling, capacity: scrolling.across };
}

/**
 * At most `capacity` of `rows`: the `needed` ones, some `wanted` ones, then those `onView` already, then a spread of the rest.
 * The first rows alone would often all be from one subfolder.
 */
export function bandRows(rows, capacity, wanted, onView, needed = []) {
  if (rows.length <= capacity) return rows;
  const members = new Set(rows);
  const urgent = [...new Set(wanted)].filter((row) => members.has(row)).slice(0, Math.ceil(capacity / 2));
  const spread = [...rows].sort((a, b) => scattered(a) - scattered(b));
  const chosen = new Set([...needed.filter((row) => members.has(row)), ...urgent, ...spread.filter((row) => onView.has(row)), ...spread]);
  return [...chosen].slice(0, capacity).sort((a, b) => a - b);
}

/** Multiples of the golden ratio fall evenly between 0 and 1. */
const scattered = (row) => (row * 0.6180339887) % 1;
