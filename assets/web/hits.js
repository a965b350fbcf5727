// Which points a click or a loop means. Points are [xs, ys] in the data's units; the rest is pixels.

/** The index of the visible point nearest to a pixel, or null if none is within reach. */
export function nearestPoint(frame, [xs, ys], [x, y], reach) {
  let [best, least] = [null, reach ** 2];
  for (let i = 0; i < xs.length; i++) {
    const [px, py] = [frame.x(xs[i]), frame.y(ys[i])];
    const distance = (px - x) ** 2 + (py - y) ** 2;
    if (distance < least && frame.contains(px, py)) [best, least] = [i, distance];
  }
  return best;
}

/** The indices of the points that are drawn in the same place as this one, itself among them. */
export function pointsAt(frame, [xs, ys], index) {
  const [x, y] = [frame.x(xs[index]), frame.y(ys[index])];
  return [...xs.keys()].filter((i) => Math.hypot(frame.x(xs[i]) - x, frame.y(ys[i]) - y) < 1);
}

/** The indices of the visible points inside a loop, from the middle of them outwards. */
export function pointsInside(frame, [xs, ys], path) {
  const inside = [];
  for (let index = 0; index < xs.length; index++) {
    const [x, y] = [frame.x(xs[index]), frame.y(ys[index])];
    if (frame.contains(x, y) && encloses(path, x, y)) inside.push({ index, x, y });
  }
  const mean = (axis) => inside.reduce((sum, point) => sum + point[axis], 0) / inside.length;
  const [middleX, middleY] = [mean("x"), mean("y")];
  const fromMiddle = ({ x, y }) => Math.hypot(x - middleX, y - middleY);
  return inside.sort((p, q) => fromMiddle(p) - fromMiddle(q)).map(({ index }) => index);
}

/** A pixel is inside if a ray from it to the right crosses the closed path an odd number of times. */
export function encloses(path, x, y) {
  let inside = false;
  for (let i = 0, j = path.length - 1; i < path.length; j = i++) {
    const [[xi, yi], [xj, yj]] = [path[i], path[j]];
    if (yi > y !== yj > y && x < ((xj - xi) * (y - yi)) / (yj - yi) + xi) inside = !inside;
  }
  return inside;
}
