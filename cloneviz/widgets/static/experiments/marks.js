// What an experiment adds to the picture: its moves, its swaps, and a magnifier.

/** @import { Comparison, DrawnScene, Marks, Pane, Point } from "../protocol" */
/** @import { Attributes } from "../dom.js" */
/** @import { View } from "../view.js" */
import { distance, shorten } from "../basics.js";
import { dot } from "../dom.js";
import { bounds } from "../edits.js";
import { regionShapes } from "../pictures.js";
import { voronoi } from "../rules/voronoi.js";

const TOO_CLOSE = 22; // Pixels between two points that then need the magnifier.

/** An arrow between two points, which stops short of both. `bend` lifts its middle to one side. */
function arrow(from, to, clearance, bend = 0) {
  if (distance(from, to) < 2 * clearance + 4) return "";
  const [dx, dy] = to.map((x, axis) => x - from[axis]);
  const middle = [from[0] + dx / 2 + bend * dy, from[1] + dy / 2 - bend * dx];
  const towardsMiddle = (end) => end.map((x, axis) => (middle[axis] - x) / distance(end, middle));
  const [start, tip] = [from, to].map((end) =>
    towardsMiddle(end).map((x, k) => end[k] + clearance * x),
  );
  const [u, v] = towardsMiddle(to);
  const barb = (side) => [tip[0] + 7 * u + 4 * side * v, tip[1] + 7 * v - 4 * side * u];
  return `M${start}Q${middle} ${tip}M${barb(1)}L${tip}L${barb(-1)}`;
}

/** Who takes whose place. @param {View} view @param {DrawnScene} scene @param {number[][]} arrows */
export function swaps(view, { points }, arrows) {
  const placeOf = new Map(points.map(({ id, at }) => [id, view.toPixels(at)]));
  const drawn = arrows.filter((ends) => ends.every((id) => placeOf.has(id)));
  const d = drawn.map(([from, to]) => arrow(placeOf.get(from), placeOf.get(to), 14, 0.25));
  return [{ d: d.join(""), class: "cv-arrow" }];
}

/**
 * A hollow dot wherever a point stood before, and an arrow to where it stands now.
 * @param {View} view @param {DrawnScene} scene @param {Comparison} comparison @returns {Attributes[]}
 */
export function moves(view, { points }, { before = [] }) {
  const earlier = new Map(before.map(({ id, at }) => [id, view.toPixels(at)]));
  return points.flatMap(({ id, at, colour }) => {
    const [from, to] = [earlier.get(id), view.toPixels(at)];
    if (!from || distance(from, to) < 6) return [];
    return [
      { d: dot(from, 6), class: "cv-ghost", stroke: colour },
      { d: arrow(from, to, 10), class: "cv-arrow" },
    ];
  });
}

/**
 * If the places that matter are too close to tell apart, this shows them enlarged in a corner.
 * @param {View} view @param {DrawnScene} scene @param {Pane} pane @param {Comparison} comparison
 * @returns {Marks}
 */
export function magnifier(view, scene, pane, comparison) {
  /** @param {Point} at */
  const flat = (at) => (at.length > 2 ? view.layout.project(at) : [at[0], at[1] ?? 0]);
  const [low, high] = bounds((comparison.spot ?? [[0]]).map(flat));
  const extent = distance(low, high, "inf");
  if (extent === 0 || extent * view.scale > TOO_CLOSE) return { shapes: [], tags: [] };

  const centre = low.map((x, axis) => (x + high[axis]) / 2);
  const spot = view.toPixels(centre);
  const half = Math.min(75, 0.23 * view.height);
  const middle = freestCorner(view, scene, spot, half);
  const zoom = +((0.85 * half) / (extent * view.scale)).toPrecision(1);
  const lens = view.magnified(centre, middle, zoom);
  const seen = [-1, 1].map((side) => centre.map((x) => x + (side * half) / lens.scale));
  const isSeen = ({ at }) => distance(flat(at), centre, "inf") * lens.scale < half - 4;
  const inside = scene.points.filter(isSeen);

  const [left, top] = middle.map((x) => x - half);
  const square = `M${left},${top}h${2 * half}v${2 * half}h${-2 * half}z`;
  // The beam's edges go to the two corners that are furthest apart, as seen from the spot.
  const [dx, dy] = middle.map((x, axis) => x - spot[axis]);
  /** @param {number[]} corner */
  const bearing = ([x, y]) =>
    Math.atan2(dx * (y - spot[1]) - dy * (x - spot[0]), dx * (x - spot[0]) + dy * (y - spot[1]));
  const corners = [left, left + 2 * half].flatMap((x) => [top, top + 2 * half].map((y) => [x, y]));
  corners.sort((a, b) => bearing(a) - bearing(b));
  const places = scene.points.map(({ at }) => flat(at));
  const regions = pane.regions ? regionShapes(lens, scene, voronoi(places, seen).regions) : [];
  const named = inside.length <= 3 ? inside : [];
  return {
    shapes: [
      { d: `M${corners[0]}L${spot}L${corners[3]}`, class: "cv-beam" },
      { d: square, class: "cv-lens" },
      ...regions,
      { d: square, class: "cv-rim" },
      ...moves(lens, { ...scene, points: inside }, comparison),
      ...inside.map(({ at, colour }) => ({
        d: dot(lens.toPixels(at), inside.length > 4 ? 4 : 6.5),
        class: "cv-core",
        fill: colour,
      })),
    ],
    tags: [
      { x: left + 5, y: top + 13, class: "cv-zoom", text: `×${zoom.toLocaleString("en")}` },
      ...named.map(({ at, label }) => {
        const [x, y] = lens.toPixels(at);
        const place = { x, y: y + (y > middle[1] + 4 ? 20 : -11), "text-anchor": "middle" };
        return { ...place, class: "cv-name-tag", text: shorten(label, 8) };
      }),
    ],
  };
}

/** The middle of the corner that hides the fewest points, and is then nearest to the spot. */
function freestCorner(view, { points }, spot, half) {
  const ends = (size) => [half + 5, size - half - 5];
  const middles = ends(view.width).flatMap((x) => ends(view.height).map((y) => [x, y]));
  const covers = (middle, pixels, margin) => distance(middle, pixels, "inf") < half + margin;
  const harm = (middle) =>
    points.filter(({ at }) => covers(middle, view.toPixels(at), 8)).length +
    points.filter(({ at }) => covers(middle, view.toPixels(at), 28)).length / 4 +
    (covers(middle, spot, 30) ? points.length : 0) +
    distance(middle, spot) / 1e4;
  return middles.reduce((a, b) => (harm(b) < harm(a) ? b : a));
}
