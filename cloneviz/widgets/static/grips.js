// What can be taken hold of: a point, a corner of the box, or the whole box. A grip has a place,
// and gives the edit that takes it to another.

/** @import { Edit, Figure, Point, Scene } from "./protocol" */
import { clamp, tidy } from "./basics.js";
import { move, setBox } from "./edits.js";
import { editing, editingAsDrawn } from "./figure.js";
import { layoutOf } from "./layout.js";

/** @typedef {{at: Point, to: (at: Point) => Edit}} Grip */

/** @param {Figure} figure @param {number} id @returns {Grip} */
export function pointGrip(figure, id) {
  const { points } = figure.scene;
  const at = layoutOf(figure).project((points.find((p) => p.id === id) ?? points[0]).at);
  return { at, to: (place) => editingAsDrawn(move, id, place) };
}

/**
 * `sides` picks, for each axis, the lower wall (0) or the upper (1); without it the whole box
 * moves. No wall passes a point.
 * @param {Scene} scene @param {number[]} [sides] @returns {Grip}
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
  const cornersFor = (place) => [0, 1].map((end) => at.map((_, k) => walls(place, k)[end]));
  return { at, to: (place) => editing(setBox, cornersFor(place)) };
}
