// The search for places at which a rule's weights jump. Several axioms have experiments there.

/** @import { Jump, ScenePoint } from "../protocol" */
/** @import { Bench } from "./bench.js" */
import { clamp, GOLDEN_ANGLE } from "../basics.js";
import { along, moved, SAFETY, SMALLEST_GAP } from "./bench.js";

const JIGGLE = 0.04; // In units of r.
const MOST_MOVERS = 3; // For each jump.

/** @param {Bench} bench @returns {Promise<Jump[]>} */
export async function findJumps(bench) {
  const jumps = [];
  for (const [from, to] of pathsOn(bench)) {
    const points = await narrowDown(bench, from, to);
    if (points) jumps.push(...(await singleMoves(bench, points, from, to)));
  }
  return jumps;
}

/**
 * A path is two scenes, between which the points move in straight lines. On two paths the selected
 * point goes to its neighbour and away from it. On two more all the points move a little, which
 * crosses any jump that the scene stands close to.
 * @param {Bench} bench @returns {ScenePoint[][][]}
 */
function pathsOn(bench) {
  const { points, selected, box } = bench;
  const inside = (at) => at.map((x, k) => (box ? clamp(x, box[0][k], box[1][k]) : x));
  const jiggled = (turn, length) =>
    points.map((point, k) => {
      const angle = turn + k * GOLDEN_ANGLE;
      return { ...point, at: inside(along(point.at, [Math.cos(angle), Math.sin(angle)], length)) };
    });
  const reach = JIGGLE * bench.unit;
  // The two ends differ in reach, so that no sample falls exactly on the scene itself.
  const paths = [0.5, 2].map((turn) => [jiggled(turn, -reach), jiggled(turn, 0.9 * reach)]);
  const neighbour = bench.neighbourOf(selected);
  if (!neighbour) return paths;
  const away = bench.wayBetween(neighbour.at, selected.at);
  const beside = along(neighbour.at, away, 100 * bench.smallest);
  const ends = [beside, along(selected.at, away, bench.locality)];
  return [...paths, ...ends.map((end) => [points, moved(points, selected, inside(end))])];
}

/**
 * The scene at a jump on this path, if it has one.
 *
 * We cut the path into pieces, and go on with the one whose change is least like the others'. On a
 * smooth slope that oddness shrinks quickly with the pieces, but a jump keeps its height.
 * @param {Bench} bench @param {ScenePoint[]} from @param {ScenePoint[]} to
 */
async function narrowDown(bench, from, to) {
  const length = () => Math.max(...from.map(({ at }, k) => bench.distance(at, to[k].at)));
  let [oddness, smoothRounds] = [0, 0];
  for (let round = 0; length() > bench.smallest / 100; round++) {
    // Most paths are soon found to be smooth. The others need many rounds, unless these are fine.
    const count = round < 3 ? 4 : 16;
    const inner = Array.from({ length: count - 1 }, (_, k) => between(from, to, (k + 1) / count));
    const scenes = [from, ...inner, to];
    const found = (await bench.weigh(scenes)).filter((each) => each !== undefined);
    if (found.length < scenes.length) return undefined;
    const odd = oddestPiece(found);
    if (odd.oddness < oddness / 2) smoothRounds++;
    if (odd.oddness < SMALLEST_GAP || smoothRounds === 2) return undefined;
    [from, to, oddness] = [scenes[odd.piece], scenes[odd.piece + 1], odd.oddness];
  }
  return between(from, to, 0.5);
}

/** @param {{weights: number[], error: number}[]} found The weights at the ends of the pieces. */
function oddestPiece(found) {
  const noise = 4 * SAFETY * Math.max(...found.map(({ error }) => error));
  let oddest = { piece: 0, oddness: 0 };
  for (const point of found[0].weights.keys()) {
    const changes = found
      .slice(1)
      .map(({ weights }, k) => weights[point] - found[k].weights[point]);
    const usual = changes.toSorted((a, b) => a - b)[changes.length / 2];
    for (const [piece, change] of changes.entries()) {
      const oddness = Math.abs(change - usual) - noise;
      if (oddness > oddest.oddness) oddest = { piece, oddness };
    }
  }
  return oddest;
}

/** @param {ScenePoint[]} from @param {ScenePoint[]} to @param {number} share */
function between(from, to, share) {
  return from.map((point, k) => ({
    ...point,
    at: point.at.map((x, axis) => x + share * (to[k].at[axis] - x)),
  }));
}

/** The points that cross the jump even when they move alone. @param {Bench} bench @param {ScenePoint[]} points */
async function singleMoves(bench, points, from, to) {
  const jumps = points
    .map((point, k) => ({ points, point, way: bench.wayBetween(from[k].at, to[k].at) }))
    .filter((_, k) => bench.distance(from[k].at, to[k].at) > 0)
    .sort((a, b) => +(b.point.id === bench.selected.id) - +(a.point.id === bench.selected.id));
  const gaps = await bench.measure(jumps.map((jump) => across(jump, bench.smallest)));
  return jumps.filter((_, k) => gaps[k]?.isOpen).slice(0, MOST_MOVERS);
}

/** The scenes δ/2 before a jump and δ/2 after it. @param {Jump} jump @param {number} delta */
export function across({ points, point, way }, delta) {
  const [start, end] = [-0.5, 0.5].map((side) => along(point.at, way, side * delta));
  return {
    before: moved(points, point, start),
    points: moved(points, point, end),
    spot: [start, end],
  };
}
