// The part of the data that is in view, and the way between data and pixels.

export const MARGIN = { l: 52, r: 8, t: 8, b: 40 };
// Equal units on both axes keep distances honest, unless that would flatten the picture this much.
const MOST_FLATTENING = 3;

export class Frame {
  ranges = [[0, 1], [0, 1]];
  size = [1, 1];
  zoomed = false;
  margin = MARGIN;

  resize(width, height, margin = MARGIN) {
    this.margin = margin;
    this.size = [Math.max(width - this.margin.l - this.margin.r, 1), Math.max(height - this.margin.t - this.margin.b, 1)];
  }

  fit(points, equalUnits) {
    const extents = points.map((values) => [
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    ]);
    let units = extents.map(([low, high], axis) => (1.16 * (high - low) || 1) / this.size[axis]);
    const coarse = Math.max(...units);
    if (equalUnits === "always" || (equalUnits && coarse < MOST_FLATTENING * Math.min(...units))) units = [coarse, coarse];
    this.ranges = extents.map(([low, high], axis) =>
      [-1, 1].map((side) => (low + high + side * units[axis] * this.size[axis]) / 2),
    );
    this.zoomed = false;
  }

  x(value) {
    const [low, high] = this.ranges[0];
    return this.margin.l + ((value - low) / (high - low)) * this.size[0];
  }

  y(value) {
    const [low, high] = this.ranges[1];
    return this.margin.t + ((high - value) / (high - low)) * this.size[1];
  }

  get box() {
    return { left: this.margin.l, top: this.margin.t, right: this.margin.l + this.size[0], bottom: this.margin.t + this.size[1] };
  }

  contains(x, y) {
    return x >= this.margin.l && x <= this.margin.l + this.size[0] && y >= this.margin.t && y <= this.margin.t + this.size[1];
  }

  pan(dx, dy) {
    const shares = [-dx / this.size[0], dy / this.size[1]];
    this.ranges = this.ranges.map(([low, high], axis) => [low, high].map((end) => end + shares[axis] * (high - low)));
    this.zoomed = true;
  }

  /** Scale the view about a pixel, or about its middle. */
  zoom(pixel, factor) {
    const shares = pixel ? [(pixel[0] - this.margin.l) / this.size[0], 1 - (pixel[1] - this.margin.t) / this.size[1]] : [0.5, 0.5];
    this.ranges = this.ranges.map(([low, high], axis) => {
      const anchor = low + shares[axis] * (high - low);
      return [low, high].map((end) => anchor + (end - anchor) * factor);
    });
    this.zoomed = true;
  }
}
