// The verdicts on positivity, symmetry and invariance, which need no limit. bench.js explains the words.

/** @import { ScenePoint, Step, Verdict } from "../protocol" */
/** @import { Bench } from "./bench.js" */
import { GOLDEN_ANGLE, Refusal } from "../basics.js";
import { bounds } from "../edits.js";
import { liesInPlane } from "../rules/weigh.js";
import { along, SAFETY } from "./bench.js";
import { amount, gapInWords } from "./words.js";

// If two points are exactly a rule's threshold apart, rounding decides their weights, and the rule
// is not to blame. So we take a scene off any threshold by shrinking it by this share.
const HAIR = 1e-6;
const MOST_SWAPS_TRIED = 10;
// A rule may depend on the place only here and there, as one with a grid does. So the steps are small.
const PERCENTS = Array.from({ length: 51 }, (_, k) => 2 * k);
const DEGREES = Array.from({ length: 13 }, (_, k) => 15 * k);
const ZEROS = [0, 1, 2, 5, 10, 20, 30];

// Axiom 1

/** @param {Bench} bench @returns {Promise<Verdict>} */
export async function positivity(bench) {
  const { weights, error } = await bench.weighOnScreen();
  const least = Math.min(...weights);
  const lightest = bench.points[weights.indexOf(least)];
  const isBroken = least + (error > 1e-9 ? SAFETY * error : 0) <= 0;
  const text = least
    ? `The lightest point is ${bench.nameOf(lightest)}, which weighs ${amount(least)}.`
    : `${bench.nameOf(lightest)} gets no weight at all.`;
  return { status: isBroken ? "broken" : "holds", text, ids: [lightest.id] };
}

// Axiom 2

/** @param {Bench} bench @returns {Promise<Verdict>} */
export async function symmetry(bench) {
  const { points } = bench;
  const { weights } = await bench.weighOnScreen();
  const swap = findSwap(bench, weights);
  if (!swap) throw new Refusal("No two points can trade places here and keep every distance.");
  const pair = swap[0].map(({ id }) => id);
  const images = new Map(swap.map(([point, image]) => [point, image]));
  const imageAt = (point) => (images.get(point) ?? point).at;
  const isKept = (p, q) => bench.distance(p.at, q.at) === bench.distance(imageAt(p), imageAt(q));
  const isExact = swap.every(([p]) => points.every((q) => isKept(p, q)));
  const scenes = [points, isExact ? points : contracted(points, () => HAIR)];
  const [gap, second] = await bench.measure(scenes.map((each) => ({ points: each, pair })));
  if (!gap) throw new Refusal("The points lie outside the box.");
  const isBroken = gap.isOpen && second?.isOpen;
  const [x, y] = swap[0].map((point) => bench.nameOf(point));
  const story = `${x} can take ${y}'s place with every distance kept`;
  const text = `${story}. ${gapInWords(isBroken || !gap.isOpen ? gap : (second ?? gap))}.`;
  const arrows = swap.map((ends) => ends.map(({ id }) => id));
  return { status: isBroken ? "broken" : "holds", text, ids: pair, arrows, gap: gap.size };
}

/**
 * A permutation that keeps the distances, as the pairs of a point and its image. The first pair is
 * the one whose weights differ most.
 * @param {Bench} bench @param {number[]} weights
 */
function findSwap(bench, weights) {
  const { points } = bench;
  const isSame = (a, b) => Math.abs(a - b) <= 10 * bench.smallest;
  const distances = points.map((p) => points.map((q) => bench.distance(p.at, q.at)));
  // A point and its image must have the same distances to the others, which rules out most pairs.
  const sorted = distances.map((row) => Float64Array.from(row).sort());
  const alike = sorted.map((a) => sorted.map((b) => a.every((x, k) => isSame(x, b[k]))));

  /** Gives the next point of the queue each image that fits those so far. @param {number[]} images */
  function extended(queue, images) {
    const x = queue[images.length];
    if (x === undefined) return images;
    const fits = (y) =>
      alike[x][y] &&
      !images.includes(y) &&
      images.every((image, k) => isSame(distances[x][queue[k]], distances[y][image]));
    const tried = [];
    for (const y of [x, ...points.keys()]) {
      // Exact clones are interchangeable, so one of them stands for all.
      if (tried.some((other) => isSame(distances[other][y], 0)) || !fits(y)) continue;
      tried.push(y);
      const whole = extended(queue, [...images, y]);
      if (whole) return whole;
    }
    return undefined;
  }

  const pairs = alike.flatMap((row, i) => row.flatMap((is, j) => (is && i < j ? [[i, j]] : [])));
  /** @param {number[]} pair */
  const difference = ([i, j]) => Math.abs(weights[i] - weights[j]);
  pairs.sort((a, b) => difference(b) - difference(a));
  for (const [i, j] of pairs.slice(0, MOST_SWAPS_TRIED)) {
    // Once a far point has its image, the distances leave the others little choice.
    const others = [...points.keys()].filter((k) => k !== i);
    const queue = [i, ...others.sort((a, b) => distances[i][b] - distances[i][a])];
    const images = extended(queue, [j]);
    if (!images) continue;
    return queue.map((k, at) => [points[k], points[images[at]]]).filter(([p, q]) => p !== q);
  }
  return undefined;
}

/** Moves each point a share of the way to the middle. @param {ScenePoint[]} points */
function contracted(points, shareAt) {
  const middle = middleOf(points);
  const inwards = (at) => middle.map((x, axis) => x - at[axis]);
  return points.map((p) => ({ ...p, at: along(p.at, inwards(p.at), shareAt(p.at)) }));
}

/** @param {ScenePoint[]} points */
function middleOf(points) {
  const [low, high] = bounds(points.map(({ at }) => at.slice(0, 2)));
  return low.map((x, axis) => (x + high[axis]) / 2);
}

// Axiom 8

/** @param {Bench} bench @returns {Promise<Verdict>} */
export async function invariance(bench) {
  const swapped = await symmetry(bench).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  // An uneven shrinking also makes equal distances unequal, which matters to a rule that picks the
  // nearest neighbour. Exact clones stay exact.
  const firstAt = (at) => bench.points.findIndex((point) => !bench.distance(point.at, at));
  const before = contracted(
    bench.points,
    (at) => HAIR * (2 + Math.sin(firstAt(at) * GOLDEN_ANGLE)),
  );
  let example;
  for (const { story, axis, values, at, now } of changesOf(bench, before)) {
    const gaps = await bench.measure(values.map(at));
    /** @type {Step[]} */
    const steps = gaps.flatMap((gap, k) => (gap ? [{ value: values[k], gap }] : []));
    if (steps.length < 2) continue;
    const open = steps.filter(({ gap }) => gap.isOpen).sort((a, b) => b.gap.size - a.gap.size);
    const shown = open.find(({ value }) => value === now) ?? open[0] ?? steps.at(-1);
    const outcome = open.length ? gapInWords(shown.gap) : "No weight changes";
    const curve = { story, axis, steps, shown: steps.indexOf(shown), isLog: false };
    const verdict = {
      text: `${story}. ${outcome}.`,
      ids: shown.gap.ids,
      gap: shown.gap.size,
      curve,
    };
    if (open.length) return { ...verdict, status: "broken" };
    // Unequal weights at equal distances break this axiom too, and are plainer to see than zeros.
    if (swapped?.status === "broken") return swapped;
    example ??= verdict;
  }
  if (!example) throw new Refusal("The box leaves no room to move the scene.");
  return { ...example, status: "holds" };
}

/** Changes that keep all the distances. @param {Bench} bench @param {ScenePoint[]} before */
function changesOf(bench, before) {
  const placed = (place) => ({ before, points: before.map((p) => ({ ...p, at: place(p.at) })) });
  const [middle, [low, high]] = [middleOf(before), bounds(before.map(({ at }) => at))];
  // Along each axis, the scene slides towards the wall that leaves it more room.
  const slide = middle.map((_, k) => {
    if (!bench.box) return bench.r;
    const [down, up] = [bench.box[0][k] - low[k], bench.box[1][k] - high[k]];
    return 0.99 * (up > -down ? up : down);
  });
  const turned = (at, degrees) => {
    const [x, y = 0] = middle.map((centre, axis) => at[axis] - centre);
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    return along(at, [cos * x - sin * y - x, sin * x + cos * y - y], 1);
  };
  // Only discs stay the same under every turn, and a line can only be turned right round.
  const turnStep = middle.length === 1 ? 180 : bench.norm === 2 ? 15 : 90;

  const dimension = before[0].at.length;
  const kept = liesInPlane(before.map(({ at }) => at)) ? Math.min(dimension, 2) : dimension;
  const padded = (zeros) =>
    bench.points.map((p) => ({ ...p, at: [...p.at.slice(0, kept), ...Array(zeros).fill(0)] }));
  const bare = padded(0);
  const padding = {
    story: "Every point gets zeros as further coordinates",
    axis: "zeros",
    now: dimension - kept,
    values: [...new Set([...ZEROS, dimension - kept])].sort((a, b) => a - b),
    at: (zeros) => ({ before: bare, points: padded(zeros) }),
  };
  const motions = [
    {
      story: "The whole scene slides",
      axis: "%",
      now: 0,
      values: PERCENTS,
      at: (percent) => placed((at) => along(at, slide, percent / 100)),
    },
    {
      story: "The whole scene turns",
      axis: "degrees",
      now: 0,
      values: DEGREES.filter((degrees) => degrees % turnStep === 0),
      at: (degrees) => placed((at) => turned(at, degrees)),
    },
  ];
  // If the scene has its zeros already, they are what the reader is looking at.
  return padding.now ? [padding, ...motions] : [...motions, padding];
}
