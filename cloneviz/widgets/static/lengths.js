// Help with r: what a scene is worth at each radius, a radius to start from, and remarks on one
// that does nothing. Python has the same in rules/lengths.py.

/** @import { Norm, Pane, Point, Scene } from "./protocol" */
import { distance, scrambled } from "./basics.js";
import { quoted } from "./checks.js";
import { meanOf } from "./layout.js";

const SIZEABLE = 10; // In a smaller scene, uniform weights are no surprise.
const NEARLY_UNIFORM = 0.1;
const FEW = 0.1; // If more of the points have a neighbour in reach, the length is doing its job.
const SWAMPING = 20; // Times the spread of the next column.
const [VOTERS, RADII] = [600, 40];
const WORK = 4e7; // The coordinates that we may look at for one curve. Large scenes get fewer voters.
const FLAT = 0.15; // On a plateau, the worth falls by less than this power of r,
const STEEPER = 1.5; // and it has fallen so many times as steeply before.

/** How far the nearest neighbours are, and the largest distance, from some of the points. @param {Point[]} places @param {Norm} norm */
export function scalesOf(places, norm) {
  const stride = Math.ceil((places.length ** 2 * places[0].length) / 2e5);
  const rows = places
    .filter((_, k) => k % stride === 0)
    .map((at) => places.map((other) => distance(at, other, norm)).filter(Boolean));
  const nearest = rows.map((row) => Math.min(...row)).sort((a, b) => a - b);
  const extent = Math.max(0, ...rows.map((row) => Math.max(...row)));
  const [close, typical] = [FEW, 0.5].map((share) => nearest[Math.floor(share * nearest.length)]);
  return { least: nearest[0], close, nearest: typical, extent };
}

/**
 * How many unrelated items the points are worth at each radius, which is the union's volume in
 * balls. That is their number, times the mean of 1 / depth over the voters of a random ball.
 * @param {Point[]} places @param {Norm} norm @param {number[]} radii
 */
export function worthAt(places, norm, radii) {
  const [n, dimension] = [places.length, places[0].length];
  const affordable = WORK / (n * dimension * (norm === 2 ? 1 : radii.length));
  const count = Math.min(n * Math.ceil(VOTERS / n), Math.max(Math.ceil(affordable), 20));
  const worth = radii.map(() => 0);
  for (let k = 0; k < count; k++) {
    const own = places[Math.floor((k * n) / count)];
    const offset = voter(k, dimension, norm);
    const reaches = places.map((other) => reachOf(offset, own, other, norm));
    for (const [j, r] of radii.entries()) {
      worth[j] += n / count / reaches.reduce((depth, reach) => depth + +reach(r), 0);
    }
  }
  return worth;
}

/** Says, for a radius, whether the voter at this offset in one ball lies in another too. */
function reachOf(offset, own, other, norm) {
  if (norm !== 2) {
    return (r) =>
      distance(
        own.map((x, k) => x + r * offset[k]),
        other,
        norm,
      ) <= r || own === other;
  }
  let [along, squared, room] = [0, 0, 1];
  for (let k = 0; k < own.length; k++) {
    along += offset[k] * (other[k] - own[k]);
    squared += (other[k] - own[k]) ** 2;
    room -= offset[k] ** 2;
  }
  return (r) => squared - 2 * r * along <= r * r * room;
}

/** The k-th of some fixed, evenly random places in the ball of radius 1. */
function voter(k, dimension, norm) {
  let draws = 0;
  const random = () => (scrambled(scrambled(k + 1) + draws++) + 0.5) / 2 ** 32;
  const several = (count, draw) => Array.from({ length: count }, draw);
  if (norm === "inf") return several(dimension, () => 2 * random() - 1);
  const laplace = () => Math.log(random() / random());
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  // Dropping `norm` coordinates of a point on the sphere leaves a uniform point in the ball.
  const direction = several(dimension + norm, norm === 1 ? laplace : normal);
  const length = distance(direction, [], norm);
  return direction.slice(0, dimension).map((x) => x / length);
}

/** In d dimensions, balls share a third of their voters only when they are about 2r/√d apart. */
const reachOfBalls = (r, dimension) => r * Math.min(1, 2 / Math.sqrt(dimension));

/** Radii at equal ratios. @param {number} low @param {number} high */
export const radiiBetween = (low, high) =>
  Array.from({ length: RADII }, (_, k) => low * (high / low) ** (k / (RADII - 1)));

/** A radius on the plateau of the scene's worth, or else halfway down. @param {Point[]} places @param {Norm} norm */
export function startingRadius(places, norm, hasVoters = true) {
  const { least, extent } = scalesOf(places, norm);
  if (!extent) return 1;
  const high = 2 * extent * Math.sqrt(places[0].length);
  const radii = radiiBetween(Math.max(least / 2, high / 1e5), high);
  const worth = worthAt(places, norm, radii);
  // We measure each slope over a doubling of r, which smooths the sampling's noise.
  const step = Math.log(radii[1] / radii[0]);
  const span = Math.min(Math.max(Math.floor(Math.LN2 / step / 2), 1), 5);
  let steepest = 0;
  const slopes = worth.map((here, k) => {
    const slope = Math.log(worth[k - span] / worth[k + span]) / (2 * span * step);
    steepest = Math.max(steepest, slope || 0);
    const isBetween = here > 1.8 && here < 0.9 * worth[0];
    return isBetween && steepest > STEEPER * slope ? slope : Infinity;
  });
  const fromHalfway = worth.map((here) => Math.abs(here - (worth[0] + 1) / 2));
  const merits = Math.min(...slopes) < FLAT ? slopes : fromHalfway;
  const r = radii[merits.indexOf(Math.min(...merits))];
  return +(hasVoters ? r : reachOfBalls(r, places[0].length)).toPrecision(2);
}

/** Says so if the weights are uniform only because r is far off the points' scale. @param {Scene} scene @param {Pane} pane */
export function aboutLength({ points, r }, { weights, length, norm, takesVoters }) {
  const n = points.length;
  if (!weights || !length || n < SIZEABLE) return "";
  if (!(weights.reduce((sum, w) => sum + Math.abs(w - 1 / n), 0) < NEARLY_UNIFORM)) return "";
  const { close, extent } = scalesOf(
    points.map(({ at }) => at),
    norm,
  );
  const reach = takesVoters ? reachOfBalls(r, points[0].at.length) : r;
  const fault = close > reach ? "small" : extent < reach ? "large" : "";
  return extent && fault ? `The weights are nearly uniform, because ${length} is so ${fault}.` : "";
}

/** Says so if one column decides all the distances. Without names, that may well be meant. @param {Scene} scene */
export function aboutUnits({ points, axes = [] }) {
  if (axes.length < 2 || points.length < 3) return "";
  const middle = meanOf(points.map(({ at }) => at));
  const spreadOf = (k) => Math.hypot(...points.map(({ at }) => at[k] - middle[k]));
  const columns = axes.map((name, k) => ({ name, spread: spreadOf(k) }));
  const [first, second] = columns.sort((a, b) => b.spread - a.spread);
  const times = Math.round(first.spread / second.spread);
  if (!(times > SWAMPING && times < Infinity)) return "";
  return `${quoted(first.name)} spreads ${times.toLocaleString("en")} times as far as any other column, so it decides the distances.`;
}
