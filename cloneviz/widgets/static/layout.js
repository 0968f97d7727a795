// Which plane of a scene is drawn. For points that lie in no plane, it is that of the two
// principal axes of the scene as it was opened. So it does not turn while a point is dragged.

/** @import { Figure, Point, Scene } from "./protocol" */
import { liesInPlane } from "./rules/weigh.js";

const ROUNDS = 60; // Of the power iteration that finds an axis.

const dot = (a, b) => a.reduce((sum, x, k) => sum + x * b[k], 0);
const minus = (a, b, factor = 1) => a.map((x, k) => x - factor * b[k]);

/** The first two coordinates, or the only one. */
export const PLAIN = {
  isTurned: false,
  /** Where a point is drawn. @param {Point} at */
  project: (at) => at.slice(0, 2),
  /** The point that is drawn at `place`, and agrees with `like` in all that is not drawn. @param {Point} place @param {Point} like */
  lift: (place, like) => like.map((x, axis) => (axis < 2 ? place[axis] : x)),
  /** The lower and the upper corner of what is drawn. @param {Scene} scene */
  frame: ({ box, view }) => box ?? view,
};

/** @typedef {typeof PLAIN} Layout */

/** @type {WeakMap<object, Layout>} */
const layouts = new WeakMap();

/** @param {Pick<Figure, "start" | "scene">} figure @returns {Layout} */
export function layoutOf({ start: { points }, scene }) {
  if (points[0].at.length !== scene.points[0].at.length) return PLAIN;
  if (!layouts.has(points)) {
    const places = points.map(({ at }) => at);
    layouts.set(points, liesInPlane(places) ? PLAIN : alongPrincipalAxes(places));
  }
  return layouts.get(points) ?? PLAIN;
}

/** @param {Point[]} places @returns {Layout} */
function alongPrincipalAxes(places) {
  const middle = meanOf(places);
  const centred = places.map((at) => minus(at, middle));
  const across = widestAxis(centred, []);
  const axes = [across, widestAxis(centred, [across])];
  const project = (at) => {
    const offset = minus(at, middle);
    return axes.map((axis) => dot(offset, axis));
  };
  const drawn = places.map(project);
  const ends = [Math.min, Math.max].map((end) => [0, 1].map((k) => end(...drawn.map((x) => x[k]))));
  const margin = 0.12 * (ends[1][0] - ends[0][0]);
  return {
    isTurned: true,
    project,
    lift(place, like) {
      const [x, y] = minus(place, project(like));
      return like.map((value, k) => value + x * axes[0][k] + y * axes[1][k]);
    },
    // A remark stands at the foot of the picture.
    frame: () => [minus(ends[0], [1, 2], margin), ends[1].map((x) => x + margin)],
  };
}

/** The direction of the largest spread, at right angles to the `earlier` ones. @param {Point[]} centred */
function widestAxis(centred, earlier) {
  const square = (vector) => earlier.reduce((x, axis) => minus(x, axis, dot(x, axis)), vector);
  const unit = (vector) => {
    const length = Math.hypot(...vector);
    return vector.map((x) => x / length);
  };
  const rest = centred.map(square);
  const size = (rows) => rows.reduce((sum, row) => sum + dot(row, row), 0);
  let axis = unit(square(centred[0].map((_, k) => Math.sin(1 + k * k))));
  // For points on a line, any second axis will do.
  const rounds = size(rest) > 1e-20 * size(centred) ? ROUNDS : 0;
  for (let round = 0; round < rounds; round++) {
    const next = axis.map(() => 0);
    for (const row of rest) {
      const along = dot(row, axis);
      for (let k = 0; k < row.length; k++) next[k] += along * row[k];
    }
    axis = unit(square(next));
  }
  const largest = axis.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
  return axis.map((x) => x * Math.sign(largest));
}

/** @param {Point[]} places */
export function meanOf(places) {
  return places[0].map((_, k) => places.reduce((sum, at) => sum + at[k], 0) / places.length);
}

/** The share of the points' variance that the picture shows. @param {Layout} layout @param {Point[]} places */
export function shareShown({ project }, places) {
  const variance = (rows) => {
    const middle = meanOf(rows);
    return rows.reduce((sum, row) => sum + Math.hypot(...minus(row, middle)) ** 2, 0);
  };
  return variance(places.map(project)) / variance(places);
}
