// From an axiom's experiments to its verdict. bench.js explains the words.

/** @import { Experiment, Gap, Jump, Step, Verdict } from "../protocol" */
/** @import { Bench } from "./bench.js" */
import { Refusal, tidy } from "../basics.js";
import { logGamma } from "../rules/radii.js";
import { findJumps } from "./jumps.js";
import {
  classContinuity,
  classContinuityAtJump,
  cloneFairness,
  continuity,
  continuityAtJump,
  fairnessAtJump,
  locality,
  localityAtJump,
} from "./with_delta.js";
import { invariance, positivity, symmetry } from "./without_delta.js";
import { sizeInWords } from "./words.js";

const CURVE = [1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.003, 0.001, 0.0001];
const PLAIN_GAP = 0.002; // A gap this wide shows in the bars.

const WITHOUT_DELTA = { positivity, symmetry, invariance };
// `crescents` says how many of them g_r's gap can be at most. docs/maths.md has the proofs.
const WITH_DELTA = {
  clone_fairness: {
    nearby: cloneFairness,
    atJump: fairnessAtJump,
    gap: "The gap between the two weights",
    crescents: 1,
  },
  continuity: {
    nearby: continuity,
    atJump: continuityAtJump,
    gap: "The largest change in a weight",
    crescents: 2,
  },
  class_continuity: {
    nearby: classContinuity,
    atJump: classContinuityAtJump,
    gap: "The largest change in a family's total",
    crescents: 0,
  },
  locality: {
    nearby: locality,
    atJump: localityAtJump,
    gap: "The largest change in a far weight",
    crescents: 1,
  },
};

/** @type {WeakMap<Bench, Promise<Jump[]>>} */
const jumpsOn = new WeakMap();

/** @param {Bench} bench @param {string} key @returns {Promise<Verdict>} */
export async function verdictOn(bench, key) {
  /** @returns {Verdict} */
  const untested = (text) => ({ status: "idle", text, ids: [] });
  bench.failure = "";
  try {
    const verdict = await (WITHOUT_DELTA[key]?.(bench) ?? inTheLimit(bench, WITH_DELTA[key]));
    return bench.failure && verdict.status !== "broken" ? untested(bench.failure) : verdict;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return untested(bench.failure || error.message);
  }
}

/** @param {Bench} bench @param {(typeof WITH_DELTA)["locality"]} axiom @returns {Promise<Verdict>} */
async function inTheLimit(bench, axiom) {
  if (bench.smallest > 1e-5 * bench.unit) {
    throw new Refusal("The points are too far from the origin for so small a δ to move them.");
  }
  let found = await mostTelling(bench, await axiom.nearby(bench));
  if (!found?.isBroken) {
    if (!jumpsOn.has(bench)) jumpsOn.set(bench, findJumps(bench));
    const jumps = (await jumpsOn.get(bench)) ?? [];
    const atJumps = await mostTelling(
      bench,
      jumps.flatMap((jump) => axiom.atJump(bench, jump)),
    );
    if (atJumps?.isBroken) found = atJumps;
  }
  if (!found) throw new Refusal("The points are too near the wall of the box for this test.");

  const { experiment, limit, isBroken } = found;
  const steps = await curveOf(bench, experiment, limit);
  // A gap that is on its way to zero needs no more digits than the bars have.
  for (const { gap } of steps) gap.isOpen &&= isBroken;
  const last = steps[steps.length - 1].gap;
  const now = steps.find(({ value }) => value === experiment.now);
  const hasFallen = steps.some(({ gap }) => gap.size > PLAIN_GAP / 2);
  const fate = hasFallen ? "falls to zero" : "stays at zero";
  const status = isBroken ? "broken" : isUnsure(limit) ? "idle" : "holds";
  const doubt = limit.noise > PLAIN_GAP ? ", as far as an estimate can tell" : "";
  const outcome = {
    broken: `ends at ${sizeInWords(last)}, and not at zero`,
    idle: `ends at ${sizeInWords(last)}, but these estimates are too rough to be sure of that`,
    holds: fate + doubt,
  }[status];
  const atPresent = now && hasFallen ? ` is ${sizeInWords(now.gap)} in your scene. It` : "";
  const crescents = axiom.crescents * (experiment.clones ?? 1);
  return {
    status,
    text: `${experiment.story}. ${axiom.gap}${atPresent} ${outcome}.`,
    ids: last.ids,
    gap: limit.size,
    curve: {
      story: experiment.story,
      axis: "δ",
      isLog: true,
      steps,
      shown: steps.length - 1,
      now: now?.value,
      slope: crescents * crescentPerLength(bench),
    },
  };
}

/**
 * The first experiment whose gap stays open and is plain to see, or else the one with the widest
 * that stays open. Failing that, it is the first that is in doubt, or that fits in the box.
 * @param {Bench} bench @param {Experiment[]} experiments
 */
async function mostTelling(bench, experiments) {
  const limits = await bench.measure(experiments.map(({ at }) => at(bench.smallest)));
  const tried = limits.flatMap((limit, k) =>
    limit ? [{ experiment: experiments[k], limit }] : [],
  );
  const plainness = ({ limit }) => Math.min(limit.size, PLAIN_GAP);
  const open = tried
    .filter(({ limit }) => limit.isOpen)
    .sort((a, b) => plainness(b) - plainness(a));
  for (const each of open) {
    if (await staysOpen(bench, each.experiment, each.limit)) return { ...each, isBroken: true };
  }
  const first = tried.find(({ limit }) => isUnsure(limit)) ?? tried.at(0);
  return first && { ...first, isBroken: false };
}

/** Whether a gap is plain to see, although sampling alone could explain it. @param {Gap} gap */
const isUnsure = ({ size, isOpen }) => size > PLAIN_GAP && !isOpen;

/**
 * As in Python, the gap must keep nine tenths of its size over the last three powers of ten. One
 * that is still shrinking may yet close.
 * @param {Bench} bench @param {Experiment} experiment @param {Gap} limit
 */
async function staysOpen(bench, { at }, limit) {
  const earlier = await bench.measure([10, 100, 1000].map((factor) => at(factor * bench.smallest)));
  return earlier.every((gap) => gap?.isOpen && limit.size >= 0.9 * gap.size - limit.noise);
}

/**
 * The gap at ever smaller δ, until it has come to its limit.
 * @param {Bench} bench @param {Experiment} experiment @param {Gap} limit @returns {Promise<Step[]>}
 */
async function curveOf(bench, { at, now = 0 }, limit) {
  const top = +bench.unit.toPrecision(1);
  const usual = CURVE.map((share) => tidy(share * top));
  const isNowAmongThem = now > usual[usual.length - 1];
  const apart = (delta) => !isNowAmongThem || Math.abs(Math.log(delta / now)) > 0.15;
  let deltas = [...usual.filter(apart), ...(isNowAmongThem ? [now] : [])].sort((a, b) => b - a);
  const tolerance = limit.noise + (limit.isOpen ? Math.min(limit.size / 10, 0.0004) : 0.0004);
  const steps = [];
  while (true) {
    const gaps = await bench.measure(deltas.map(at));
    steps.push(...gaps.flatMap((gap, k) => (gap ? [{ value: deltas[k], gap }] : [])));
    const [delta, gap] = [deltas[deltas.length - 1], gaps.at(-1)];
    if (gap && Math.abs(gap.size - limit.size) <= tolerance) return steps;
    if (delta <= bench.smallest) return steps;
    deltas = [Math.max(tidy(delta / 10), bench.smallest)];
  }
}

/**
 * Of a ball, the crescent that a ball δ away leaves uncovered is at most δ times this. We know no
 * such number for the other norms in space, and then it is 0.
 * @param {Bench} bench
 */
function crescentPerLength({ points, norm, r }) {
  const d = points[0].at.length;
  if (norm !== 2 && d > 1) return d === 2 ? 1 / r : 0;
  return Math.exp(logGamma(d / 2 + 1) - logGamma(d / 2 + 0.5)) / Math.sqrt(Math.PI) / r;
}
