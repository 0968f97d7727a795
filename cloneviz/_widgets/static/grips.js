// What can be taken hold of: a point, a corner of the box, or the whole box. A grip has a place,
// and gives the command that takes it to another.

/** @import { Command, DrawnScene, Point } from "./protocol" */
import { clamp } from "./basics.js";

/** @typedef {{at: Point, to: (at: Point) => Command}} Grip */

/** @param {DrawnScene} scene @param {number} id @returns {Grip} */
export function pointGrip({ points, box }, id) {
  const at = (points.find((p) => p.id === id) ?? points[0]).at.slice(0, 2);
  const inside = (x, k) => (box ? clamp(x, box[0][k], box[1][k]) : x);
  return { at, to: (place) => ({ do: "move", id, to: place.slice(0, at.length).map(inside) }) };
}

/**
 * `sides` picks, for each axis, the lower wall (0) or the upper (1); without it the whole box
 * moves. No wall passes a point.
 * @param {DrawnScene} scene @param {number[]} [sides] @returns {Grip}
 */
export function boxGrip({ points, box, r }, sides) {
  const corners = (box ?? []).map((corner) => corner.slice(0, 2));
  const at = corners[0].map((_, k) => corners[sides?.[k] ?? 0][k]);
  const walls = (place, k) => {
    const [low, high] = [corners[0][k], corners[1][k]];
    const along = points.map((p) => p.at[k]);
    const [first, last] = [Math.min(...along), Math.max(...along)];
    if (sides?.[k] === 0) return [Math.min(place[k], first, high - r / 10), high];
    if (sides?.[k] === 1) return [low, Math.max(place[k], last, low + r / 10)];
    const shift = clamp(place[k] - low, last - high, first - low);
    return [Math.min(tidy(low + shift), first), Math.max(tidy(high + shift), last)];
  };
  return {
    at,
    to: (place) => ({
      do: "set_box",
      box: [0, 1].map((end) => at.map((_, k) => walls(place, k)[end])),
    }),
  };
}

/** Drops the rounding error of a sum. */
export const tidy = (x) => +x.toPrecision(14);
