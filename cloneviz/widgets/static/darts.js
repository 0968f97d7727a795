// Algorithm 1 as a game of darts. darts.py throws the very same darts, and explains the error bars.

/** @import { Point, Scene } from "./protocol" */
import { distance, scrambled } from "./basics.js";

const MOST_DRAWN = 2400; // More would hide the discs.

/**
 * The newest darts of each point, and its estimate with the half-width of the error bar.
 * @param {Scene} scene @param {number} seed @param {number} throws
 */
export function throwDarts({ points, r }, seed, throws) {
  const thrown = points.map(({ id, at }) => dartsOf(seed, id, throws, at.length));
  const tallies = points.map(({ at }, k) => {
    const inRadii = points.map((other) => other.at.map((x, axis) => (x - at[axis]) / r));
    const rivals = inRadii.filter((offset, j) => j !== k && distance(offset, []) < 2);
    const shares = thrown[k].map((dart) => {
      let depth = 1;
      for (const rival of rivals) if (distance(dart, rival) <= 1) depth++;
      return 1 / depth;
    });
    const vote = shares.reduce((sum, share) => sum + share) / throws;
    const squares = shares.reduce((sum, share) => sum + (share - vote) ** 2, 0);
    const isCertain = rivals.every((offset) => distance(offset, []) === 0);
    return { vote, variance: isCertain ? 0 : (squares + 0.25) / throws ** 2 };
  });
  const total = tallies.reduce((sum, { vote }) => sum + vote, 0);
  const allVariance = tallies.reduce((sum, { variance }) => sum + variance, 0);
  const reach = Math.sqrt(2 * Math.log(points.length / 0.05));
  const estimates = tallies.map(({ vote, variance }) => {
    const weight = vote / total;
    const spread = (1 - weight) ** 2 * variance + weight ** 2 * (allVariance - variance);
    return [weight, Math.min((reach * Math.sqrt(spread)) / total, 1)];
  });
  const drawn = Math.floor(MOST_DRAWN / points.length);
  return { estimates, darts: thrown.map((darts) => darts.slice(-drawn)) };
}

/** Where a point's darts land, measured from it in units of r. @returns {Point[]} */
function dartsOf(seed, id, throws, dimension) {
  const stream = scrambled(scrambled(seed) + id);
  const random = (k) => scrambled(scrambled(k) + stream) / 2 ** 32;
  return Array.from({ length: throws }, (_, k) => {
    const [u, v] = [random(2 * k), random(2 * k + 1)];
    if (dimension === 1) return [2 * u - 1, 0];
    return [Math.sqrt(u) * Math.cos(2 * Math.PI * v), Math.sqrt(u) * Math.sin(2 * Math.PI * v)];
  });
}
