// The bench on which an axiom's experiments are run. These are the words that we use.
//
// A *comparison* is one scene with two points that should weigh the same, or two scenes that should
// have the same weights. Its *gap* is how far they are from that. A gap is *open* if neither
// rounding nor sampling can explain it. An *experiment* makes a comparison for each δ, and it breaks
// its axiom if the gap stays open as δ shrinks. A *way* is a direction in the picture, of length 1.
//
// Python's `check_axioms` is the thorough search. A test holds these files to its witnesses.

/** @import { About, Comparison, Gap, Point, Scene, ScenePoint, WeighAll, Weighing } from "../protocol" */
import { distance, Refusal, shortName } from "../basics.js";
import { selectedPoint } from "../edits.js";

export const SMALLEST_GAP = 1e-5;
// An estimate misses its 95% error bar now and then, and we make hundreds of comparisons.
export const SAFETY = 2.5;

export class Bench {
  /** @type {WeakMap<ScenePoint[], Weighing>} */
  weighed = new WeakMap();
  /** Why the rule last gave no weights. It may still break an axiom elsewhere, but cannot keep it. */
  failure = "";

  /** @param {Scene} scene @param {About} about @param {WeighAll} weighAll */
  constructor(scene, about, weighAll) {
    const { points, r, box, view } = scene;
    this.points = points;
    this.r = r;
    this.box = box;
    this.weighAll = weighAll;
    this.selected = selectedPoint(scene);
    this.norm = scene.norm;
    this.locality = about.locality * r;
    const [low, high] = box ?? view;
    /** The largest δ that is worth showing. */
    this.unit = Math.min(r, high[0] - low[0]);
    // We cannot take δ to 0. It must still count for something beside the largest coordinate.
    const largest = Math.max(...points.flatMap(({ at }) => at.slice(0, 2).map(Math.abs)));
    // It is no round number, because a rule's threshold is likely to be one.
    this.smallest = Math.max(0.83e-9 * this.unit, 1e-12 * largest);

    const inwards = this.selected.at.slice(0, 2).map((x, k) => (2 * x < low[k] + high[k] ? 1 : -1));
    const [x, y] = inwards;
    /** The ways in which a new clone is tried. The first leads away from the nearest wall. */
    this.ways = (y ? [[x, 0], [0, y], inwards] : [[x], [-x]]).map((way) => this.unitWay(way));
  }

  /** @param {ScenePoint} point */
  nameOf(point) {
    return shortName(point, this.points);
  }

  /** @param {Point} a @param {Point} b */
  distance(a, b) {
    return distance(a, b, this.norm);
  }

  /** @param {number[]} step */
  unitWay(step) {
    const length = this.distance(step, []);
    return step.map((x) => x / length);
  }

  /** For exact clones, any way will do. @param {Point} from @param {Point} to */
  wayBetween(from, to) {
    return this.distance(from, to) ? this.unitWay(to.map((x, k) => x - from[k])) : this.ways[0];
  }

  /** The nearest point that does not lie right on this one. @param {ScenePoint} point */
  neighbourOf(point) {
    const away = (other) => this.distance(point.at, other.at);
    return this.points.filter(away).sort((a, b) => away(a) - away(b))[0];
  }

  /** @param {ScenePoint[]} points */
  hasRoomFor(points) {
    const [low, high] = this.box ?? [[], []];
    return points.every(({ at }) => low.every((wall, k) => !(at[k] < wall || at[k] > high[k])));
  }

  /** Weighs no scene twice. One on which the rule fails gets nothing. @param {ScenePoint[][]} scenes */
  async weigh(scenes) {
    const unknown = [...new Set(scenes)].filter((points) => !this.weighed.has(points));
    const found = await this.weighAll(unknown.map((points) => points.map(({ at }) => at)));
    for (const [k, points] of unknown.entries()) this.weighed.set(points, found[k]);
    return scenes.map((points) => {
      const { weights, error = 0, problem } = this.weighed.get(points) ?? {};
      if (problem) this.failure = problem;
      return weights && { weights, error };
    });
  }

  /** No experiment can do without the weights of the scene on screen. */
  async weighOnScreen() {
    const [found] = await this.weigh([this.points]);
    if (!found) throw new Refusal(this.failure);
    return found;
  }

  /**
   * The gap of each comparison, or nothing for one that leaves the box or makes the rule fail.
   * @param {Comparison[]} comparisons @returns {Promise<(Gap | undefined)[]>}
   */
  async measure(comparisons) {
    /** @param {Comparison} comparison */
    const scenesOf = ({ points, before = points }) => [points, before];
    const possible = comparisons.filter((x) => scenesOf(x).every((y) => this.hasRoomFor(y)));
    const found = await this.weigh(possible.flatMap(scenesOf));
    return comparisons.map((comparison) => {
      const k = possible.indexOf(comparison);
      const [now, earlier] = [found[2 * k], found[2 * k + 1]];
      return now && earlier && gapOf(comparison, now, earlier);
    });
  }
}

/**
 * `values` are the two weights whose difference is the gap, and `ids` are the points that have them.
 * @param {Comparison} comparison @returns {Gap}
 */
function gapOf(comparison, now, earlier) {
  const { points, before = points, pair, watched, original } = comparison;
  const weightOf = new Map(points.map(({ id }, k) => [id, now.weights[k]]));
  const was = new Map(before.map(({ id }, k) => [id, earlier.weights[k]]));
  const clones = points.map(({ id }) => id).filter((id) => !was.has(id));
  const changeOf = (id) => {
    const ids = id === original ? [id, ...clones] : [id];
    return { ids, values: [was.get(id), ids.reduce((sum, k) => sum + weightOf.get(k), 0)] };
  };
  const candidates = pair
    ? [{ ids: pair, values: pair.map((id) => weightOf.get(id)) }]
    : (watched ?? [...was.keys()]).map(changeOf);
  const sizeOf = ({ values }) => Math.abs(values[0] - values[1]);
  // The first of several equal gaps is kept, so that rounding does not choose among them.
  const widest = candidates.reduce((a, b) => (sizeOf(b) > sizeOf(a) + 1e-12 ? b : a));
  const noise = SAFETY * (earlier.error + widest.ids.length * now.error);
  const size = sizeOf(widest);
  const isOpen = size > noise + SMALLEST_GAP;
  return { ...widest, ...now, comparison, size, noise, isOpen, was: pair ? undefined : was };
}

/** The place that lies so far along a way. @param {Point} at @param {number[]} way */
export const along = (at, way, length) => at.map((x, axis) => x + length * (way[axis] ?? 0));

/** The points, with one of them in another place. @param {ScenePoint[]} points @param {ScenePoint} point */
export const moved = (points, { id }, at) => points.map((p) => (p.id === id ? { ...p, at } : p));

/** The points, and after them a clone at each place. @param {ScenePoint[]} points @param {ScenePoint} original */
export function cloned(points, { label, family }, places) {
  const first = Math.max(...points.map(({ id }) => id)) + 1;
  const clone = (at, k) => ({ id: first + k, label: label + "′".repeat(k + 1), family, at });
  return [...points, ...places.map(clone)];
}
