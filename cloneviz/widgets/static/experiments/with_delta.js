// The experiments of the four axioms that have a δ. bench.js explains the words.
//
// Each function lists the most natural experiment first, because that is the one which the reader
// sees if all of them pass. A comparison's `spot` holds the places that need a magnifier.

/** @import { Experiment, Jump, ScenePoint } from "../protocol" */
/** @import { Bench } from "./bench.js" */
import { counted, Refusal } from "../basics.js";
import { pairsWithin } from "../rules/by_distances.js";
import { along, cloned, moved } from "./bench.js";
import { across } from "./jumps.js";

const NEAR = 0.35; // Points that are closer than this count as clones, in units of r.

// Axiom 3, clone fairness

/** @param {Bench} bench @returns {Promise<Experiment[]>} */
export async function cloneFairness(bench) {
  const { points, selected, ways } = bench;
  const experiments = [];
  for (const [x, y] of await nearPairs(bench)) {
    const story = `${bench.nameOf(y)} closes in on ${bench.nameOf(x)}`;
    const now = bench.distance(x.at, y.at);
    experiments.push({ ...closingIn(points, x, y, bench.wayBetween(x.at, y.at)), story, now });
    for (const way of ways) experiments.push({ ...closingIn(points, x, y, way), story });
    experiments.push({
      story: `${bench.nameOf(x)}'s crowd shrinks`,
      at: (delta) => ({
        ...shrunk(bench, points, x, crowdOf(bench, x), delta),
        pair: [x.id, y.id],
      }),
    });
  }
  const withClone = cloned(points, selected, [selected.at]);
  const story = `A new clone closes in on ${bench.nameOf(selected)}`;
  const fresh = ways.map((way) => ({
    ...closingIn(withClone, selected, withClone.at(-1), way),
    story,
  }));
  return [...experiments, ...fresh];
}

/** @param {Bench} bench @param {Jump} jump @returns {Experiment[]} */
export function fairnessAtJump(bench, jump) {
  const at = (delta) => {
    const { before, spot } = across(jump, delta);
    const points = cloned(before, jump.point, [spot[1]]);
    return { points, spot, pair: [jump.point.id, points[before.length].id] };
  };
  return [
    { story: `${bench.nameOf(jump.point)} and a clone close in on a jump from both sides`, at },
  ];
}

function closingIn(points, x, y, way) {
  const at = (delta) => {
    const place = along(x.at, way, delta);
    return { points: moved(points, y, place), pair: [x.id, y.id], spot: [x.at, place] };
  };
  return { at };
}

/** The selected point with its nearest clone, and the clones whose weights differ most. @param {Bench} bench */
async function nearPairs(bench) {
  const { points, selected } = bench;
  const places = points.map(({ at }) => at);
  const pairs = pairsWithin(places, NEAR * bench.unit, bench.norm);
  const { weights } = await bench.weighOnScreen();
  const difference = ({ i, j }) => Math.abs(weights[i] - weights[j]);
  const own = pairs.find(({ i, j }) => points[i] === selected || points[j] === selected);
  const mostUnequal = pairs.reduce((a, b) => (difference(b) > difference(a) ? b : a), pairs[0]);
  const chosen = [...new Set([own, mostUnequal])];
  return chosen.flatMap((pair) => (pair ? [[points[pair.i], points[pair.j]]] : []));
}

/** A point with all that are near it, and with its family as far as the locality. @param {Bench} bench */
function crowdOf(bench, x) {
  const reach = ({ family }) => (family === x.family ? bench.locality : NEAR * bench.unit);
  return bench.points.filter((point) => bench.distance(point.at, x.at) < reach(point));
}

/** Draws a crowd in to within δ of x, and keeps its shape. @param {Bench} bench @param {ScenePoint[]} crowd */
function shrunk(bench, points, x, crowd, delta) {
  const factor = delta / (extentOf(bench, x, crowd) || 1);
  const inwards = ({ at }) => at.map((value, axis) => x.at[axis] + factor * (value - x.at[axis]));
  const places = new Map(crowd.map((point) => [point.id, inwards(point)]));
  return {
    points: points.map((point) => ({ ...point, at: places.get(point.id) ?? point.at })),
    spot: [...places.values()],
  };
}

const extentOf = (bench, x, crowd) => Math.max(...crowd.map(({ at }) => bench.distance(at, x.at)));

// Axiom 4, continuity

/** @param {Bench} bench @returns {Promise<Experiment[]>} */
export async function continuity(bench) {
  const { points, selected, ways } = bench;
  const pairs = await nearPairs(bench);
  const neighbour = bench.neighbourOf(selected);
  const nudge = nudging(points, selected, ways[0], `${bench.nameOf(selected)} takes a step of δ`);
  if (pairs.length) return [...pairs.flatMap(([x, y]) => hops(bench, x, y)), nudge];
  return neighbour ? [nudge, ...hops(bench, neighbour, selected)] : [nudge];
}

/** @param {Bench} bench @param {Jump} jump @returns {Experiment[]} */
export function continuityAtJump(bench, jump) {
  const story = `${bench.nameOf(jump.point)} takes a step of δ across a jump`;
  return [{ story, at: (delta) => across(jump, delta) }];
}

/** @param {ScenePoint[]} before @param {ScenePoint} x @returns {Experiment} */
function nudging(before, x, way, story) {
  const at = (delta) => {
    const place = along(x.at, way, delta);
    return { before, points: moved(before, x, place), spot: [x.at, place] };
  };
  return { story, at };
}

/** y stands δ/2 from x, and hops over it or onto it. @param {Bench} bench @returns {Experiment[]} */
function hops(bench, x, y) {
  const crowd = crowdOf(bench, x);
  function hop(way, landing, story, isCrowdShrunk = false) {
    const at = (delta) => {
      const { points } = isCrowdShrunk ? shrunk(bench, bench.points, x, crowd, delta / 3) : bench;
      const [start, end] = [0.5, landing].map((side) => along(x.at, way, side * delta));
      return { before: moved(points, y, start), points: moved(points, y, end), spot: [start, end] };
    };
    return { story: `${bench.nameOf(y)} ${story} ${bench.nameOf(x)}`, at };
  }
  const [way, over] = [bench.wayBetween(x.at, y.at), "takes a step of δ over"];
  return [
    ...[way, ...bench.ways.slice(0, 2)].map((each) => hop(each, -0.5, over)),
    hop(way, 0, "steps from δ/2 away onto"),
    ...(crowd.length > 2 ? [hop(way, -0.5, `${over} the shrinking crowd of`, true)] : []),
  ];
}

// Axiom 5, class continuity, and Axiom 6, locality. Both add clones. The first watches every
// family, and the second watches only the far points.

/** @param {Bench} bench @returns {Promise<Experiment[]>} */
export async function classContinuity(bench) {
  const experiments = cloning(bench).filter(({ before }) => areApart(bench, before));
  if (experiments.length) return experiments;
  throw new Refusal(
    "This axiom starts from distinct points. Select the point that has an exact clone.",
  );
}

/** A family may have just one member, so a step away from a jump counts too. @param {Bench} bench @param {Jump} jump */
export function classContinuityAtJump(bench, { points, point, way }) {
  const story = `${bench.nameOf(point)} stands right at a jump, and takes a step of δ`;
  const ways = areApart(bench, points) ? [way, way.map((x) => -x)] : [];
  return ways.map((each) => nudging(points, point, each, story));
}

/** @param {Bench} bench @returns {Promise<Experiment[]>} */
export async function locality(bench) {
  const experiments = cloning(bench).flatMap(({ before, x, at, ...rest }) => {
    const watched = farFrom(bench, before, x);
    return watched.length ? [{ ...rest, at: (delta) => ({ ...at(delta), watched }) }] : [];
  });
  if (experiments.length) return experiments;
  throw new Refusal(
    `No point is far from ${bench.nameOf(bench.selected)}. Move one beyond the dashed ring.`,
  );
}

/** @param {Bench} bench @param {Jump} jump @returns {Experiment[]} */
export function localityAtJump(bench, jump) {
  const { points, point, way } = jump;
  const watched = farFrom(bench, points, point, 1.001);
  const bridge = (side) => (delta) => {
    const { before, spot } = across({ ...jump, way: way.map((x) => side * x) }, delta);
    return { before, points: cloned(before, point, [spot[1]]), original: point.id, watched, spot };
  };
  const story = `${bench.nameOf(point)} gets a clone δ away, across a jump`;
  return watched.length ? [1, -1].map((side) => ({ story, at: bridge(side) })) : [];
}

/** The clones that the selected point has on screen, and then new ones. @param {Bench} bench */
function cloning(bench) {
  const { points, selected, ways } = bench;
  function adding(story, offsets) {
    const at = (delta) => {
      const places = offsets.map((offset) => along(selected.at, ways[0], offset * delta));
      const after = cloned(points, selected, places);
      return {
        before: points,
        points: after,
        original: selected.id,
        spot: [selected.at, ...places],
      };
    };
    return { story: `${bench.nameOf(selected)} gets ${story}`, before: points, x: selected, at };
  }
  const fresh = [
    adding("a clone δ away", [1]),
    adding("an exact clone", [0]),
    adding("two clones δ away", [1, -1]),
  ];
  const crowd = crowdOf(bench, selected);
  return crowd.length > 1 ? [flooding(bench, crowd), ...fresh] : fresh;
}

/** The first of the crowd stands alone, and then the others join it. @param {Bench} bench @param {ScenePoint[]} crowd */
function flooding(bench, crowd) {
  const [x, ...clones] = crowd;
  const before = bench.points.filter((point) => !clones.includes(point));
  const related = bench.points.map((p) => (clones.includes(p) ? { ...p, family: x.family } : p));
  const now = extentOf(bench, x, crowd);
  const company = clones.length === 1 ? "clone" : counted(clones.length, "clone");
  return {
    story: `${bench.nameOf(x)} gets its ${company}${now ? " within δ" : ""}`,
    clones: clones.length,
    before,
    x,
    now,
    at: (delta) => ({ ...shrunk(bench, related, x, crowd, delta), before, original: x.id }),
  };
}

/** @param {Bench} bench @param {ScenePoint[]} points */
function farFrom(bench, points, x, factor = 1) {
  const far = points.filter(({ at }) => bench.distance(at, x.at) >= factor * bench.locality);
  return far.map(({ id }) => id);
}

/** Whether no two points are nearly as close as the δ at which we judge. @param {Bench} bench */
function areApart(bench, points) {
  const places = points.map(({ at }) => at);
  return pairsWithin(places, 1e4 * bench.smallest, bench.norm).length === 0;
}
