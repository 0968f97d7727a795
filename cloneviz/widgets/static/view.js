// From a scene's coordinates to pixels, and back.

/** @import { Scene, Point } from "./protocol" */
import { clamp } from "./basics.js";
import { PLAIN } from "./layout.js";

const MARGIN = 12; // No point comes nearer than this to the picture's edge, in pixels.

export class View {
  /** Shows the scene's view, from further away if a point or the box lies beyond it.
   * @param {Scene} scene @param {number[]} size @param {number} sink How far a line lies below the middle, in pixels. */
  constructor(scene, [width, height], sink = 0, layout = PLAIN) {
    const { points } = scene;
    // A box that is seen at a slant is not drawn.
    const box = layout.isTurned ? null : scene.box;
    const [[left, bottom], [right, top]] = layout.isTurned ? layout.frame(scene) : scene.view;
    this.layout = layout;
    this.width = width;
    this.height = height;
    this.centre = [(left + right) / 2, (bottom + top) / 2];
    const isOnLine = points[0].at.length === 1;
    this.scale = Math.min(width / (right - left), isOnLine ? Infinity : height / (top - bottom));
    // A point that was dragged to the margin, and then rounded, must not move the view.
    for (const { at } of points) this.stepBackToShow(layout.project(at), box ? 2 : MARGIN - 2);
    for (const corner of box ?? []) this.stepBackToShow(corner, 2);
    if (isOnLine) this.centre[1] = sink / this.scale;
  }

  /** This view enlarged, with `at` drawn at these pixels. @param {Point} at @param {number[]} pixels */
  magnified(at, [px, py], zoom) {
    /** @type {View} */
    const lens = Object.create(this);
    lens.scale = this.scale * zoom;
    lens.centre = [
      at[0] - (px - this.width / 2) / lens.scale,
      at[1] + (py - this.height / 2) / lens.scale,
    ];
    return lens;
  }

  /** @param {Point} at @param {number} margin */
  stepBackToShow([x, y = this.centre[1]], margin) {
    const [across, up] = [Math.abs(x - this.centre[0]), Math.abs(y - this.centre[1])];
    const [roomAcross, roomUp] = [this.width / 2 - margin, this.height / 2 - margin];
    this.scale = Math.min(this.scale, roomAcross / across, roomUp / up);
  }

  /** @param {Point} at A point of the scene, or a place in the plane that is drawn. */
  toPixels(at) {
    const [x, y = 0] = at.length > 2 ? this.layout.project(at) : at;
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
