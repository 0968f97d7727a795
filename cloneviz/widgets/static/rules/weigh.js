// Weighing by the built-in rules, with no help from Python.

/** @import { Point, Rule, Settings, Weighing } from "../protocol" */
import { clusterAverage, graphWeights, inverseDensity, pairsWithin } from "./by_distances.js";
import { votesOf } from "./local_voting.js";
import { meanOverRadii } from "./radii.js";
import { shares } from "./sites.js";
import { voronoi } from "./voronoi.js";

// The work for a mean over the radii. To weigh n points at one radius takes about n² + 30 of it.
const CAREFUL = 150_000;
export const QUICK = 6000;
const WITH_VOTERS = ["g_r", "f_nu", "voronoi"];

/** Python's `_page_weighs` must agree with this. @param {Rule} rule @param {Point[]} places */
export function canWeigh({ name, own }, places) {
  return !own && (!WITH_VOTERS.includes(name) || liesInPlane(places));
}

/** Whether the points differ only in the coordinates that are drawn. @param {Point[]} places */
export function liesInPlane(places) {
  return places.every((at) => at.every((x, axis) => axis < 2 || x === places[0][axis]));
}

/**
 * Only for a rule that the page `canWeigh`.
 * @param {Rule} rule @param {Settings} settings @param {Point[]} places @returns {Weighing}
 */
export function weigh({ name, nu = [1, 1] }, settings, places, work = CAREFUL) {
  const { r, norm, box } = settings;
  const calls = work / (places.length ** 2 + 30);
  switch (name) {
    case "g_r":
      return atOneRadius(places, settings, calls);
    case "f_nu":
      return overAllRadii(places, settings, nu, calls);
    case "voronoi":
      return voronoi(drawn(places, box?.[0].length), drawn(box ?? []));
    case "inverse_density":
      return { weights: inverseDensity(places, r) };
    case "cluster_average":
      return { weights: clusterAverage(places, r) };
    case "class_uniform":
    case "diffusion":
      return { weights: graphWeights(places, r, nu, norm, name === "diffusion") };
    default:
      return { weights: places.map(() => 1 / places.length) };
  }
}

/** @param {Point[]} places */
const drawn = (places, most = 2) => places.map((at) => at.slice(0, Math.min(most, 2)));

/**
 * g_r. If the plane lies in a larger space, we cut the balls into slices parallel to it. In each
 * slice they are smaller balls of one size, so the votes are a mean over that size.
 * @param {Point[]} places @param {Settings} settings @param {number} calls
 */
function atOneRadius(places, { r, norm }, calls) {
  const further = places[0].length - 2;
  if (further <= 0) return { weights: shares(votesOf(places, r, norm)), error: 0 };
  const flat = drawn(places);
  // Every slice of a cube is the same square.
  if (norm === "inf") return { weights: shares(votesOf(flat, r, norm)), error: 0 };
  // For a random voter, (the radius of its slice / r)^norm has this Beta distribution.
  const shape = [2 / norm + 1, further / norm];
  const kinks = meetings(flat, r, norm).map((share) => share ** norm);
  const votesAt = (t) => votesOf(flat, r * t ** (1 / norm), norm);
  const { mean, error } = meanOverRadii(votesAt, shape, kinks, calls);
  return { weights: shares(mean), error: error / mean.reduce((sum, vote) => sum + vote) };
}

/** f_ν. @param {Point[]} places @param {Settings} settings @param {number[]} nu @param {number} calls */
function overAllRadii(places, settings, nu, calls) {
  // In a larger space, each g_r is itself a mean.
  const callsEach = places[0].length > 2 ? Math.sqrt(calls) : calls;
  let innerError = 0;
  function weightsAt(share) {
    const { weights, error } = atOneRadius(
      places,
      { ...settings, r: share * settings.r },
      callsEach,
    );
    innerError = Math.max(innerError, error);
    return weights;
  }
  const kinks = meetings(places, settings.r, settings.norm);
  const { mean, error } = meanOverRadii(weightsAt, nu, kinks, callsEach);
  return { weights: mean, error: error + innerError };
}

/** The radii at which two balls begin to meet, as shares of r. */
function meetings(places, r, norm) {
  return pairsWithin(places, 2 * r, norm).map(({ apart }) => apart / (2 * r));
}
