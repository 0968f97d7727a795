// From a scene's coordinates to pixels, and back.

/** @import { DrawnScene, Point } from "./protocol" */
import { clamp } from "./basics.js";

const MARGIN = 6;

export class View {
  /** Shows the scene's view, from further away if a point or the box lies beyond it.
   * @param {DrawnScene} scene @param {number[]} size */
  constructor({ view, points, box }, [width, height]) {
    const [[left, bottom], [right, top]] = view;
    this.width = width;
    this.height = height;
    this.centre = [(left + right) / 2, (bottom + top) / 2];
    this.scale = Math.min(width / (right - left), height / (top - bottom));
    for (const [x, y = this.centre[1]] of [...points.map((p) => p.at), ...(box ?? [])]) {
      const [across, up] = [Math.abs(x - this.centre[0]), Math.abs(y - this.centre[1])];
      this.scale = Math.min(this.scale, (width / 2 - 2) / across, (height / 2 - 2) / up);
    }
  }

  /** @param {Point} at */
  toPixels([x, y = 0]) {
    const px = this.width / 2 + (x - this.centre[0]) * this.scale;
    const py = this.height / 2 - (y - this.centre[1]) * this.scale;
    return [Math.round(10 * px) / 10, Math.round(10 * py) / 10];
  }

  /** @param {number[]} pixels */
  fromPixels([px, py]) {
    const [x, y] = this.centre;
    return [x + (px - this.width / 2) / this.scale, y - (py - this.height / 2) / this.scale];
  }

  /** The nearest pixels that are in sight. @param {number[]} pixels */
  inSight([px, py]) {
    return [clamp(px, MARGIN, this.width - MARGIN), clamp(py, MARGIN, this.height - MARGIN)];
  }

  /** A round step of about a pixel, for readable coordinates. */
  get grain() {
    return 10 ** Math.floor(Math.log10(1.5 / this.scale));
  }
}
