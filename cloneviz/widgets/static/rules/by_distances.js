// The rules that need only the distances between the points, and so work in any dimension.
//
// The Python code is the reference. tests/data/page-scenes.json holds this file to it.

/** @import { Norm, Point } from "../protocol" */
import { distance } from "../basics.js";
import { betaCdf } from "./radii.js";
import { shares } from "./sites.js";

/** @param {Point[]} points @param {number} bandwidth */
export function inverseDensity(points, bandwidth) {
  const kernel = (x, y) => Math.exp(-((distance(x, y) / bandwidth) ** 2) / 2);
  return shares(points.map((x) => 1 / points.reduce((sum, y) => sum + kernel(x, y), 0)));
}

/** Each chain of points gets the same, and splits it. @param {Point[]} points @param {number} threshold */
export function clusterAverage(points, threshold) {
  const votes = points.map(() => 0);
  const reach = threshold * (1 + 1e-14); // Rounding must not part points that are just so far apart.
  const unclaimed = new Set(points.keys());
  for (const first of unclaimed) {
    const cluster = [first];
    unclaimed.delete(first);
    for (const member of cluster) {
      const linked = [...unclaimed].filter((k) => distance(points[member], points[k]) <= reach);
      for (const k of linked) unclaimed.delete(k);
      cluster.push(...linked);
    }
    for (const member of cluster) votes[member] = 1 / cluster.length;
  }
  return shares(votes);
}

/**
 * The class-uniform rule, and with `diffuses` one hop of diffusion after it.
 *
 * As the radius grows from 0 to α, the pairs of points are joined one by one. Points with the same
 * neighbours form a class. Until the next pair is joined, every class earns the same.
 * @param {Point[]} points @param {number} alpha @param {number[]} nu @param {Norm} norm
 */
export function graphWeights(points, alpha, nu, norm, diffuses) {
  /** By their neighbours, which are kept as the bits of a number. @type {Map<bigint, {size: number}>} */
  const classes = new Map();
  function enter(bits) {
    const found = classes.get(bits) ?? { size: 0 };
    classes.set(bits, found);
    found.size++;
    return { bits, ownClass: found };
  }
  // `given` is what a vertex has given so far to one that was its neighbour from the start, and
  // `missed` is what it did not get, because it was joined later.
  const vertices = points.map((_, k) => ({
    ...enter(1n << BigInt(k)),
    givesTo: [k],
    given: 0,
    missed: 0,
  }));

  let paid = 0;
  function payUpTo(level) {
    const each = (level - paid) / classes.size;
    for (const x of vertices) x.given += each / (x.ownClass.size * x.givesTo.length);
    paid = level;
  }
  function join(x, k) {
    if (--x.ownClass.size === 0) classes.delete(x.bits);
    Object.assign(x, enter(x.bits | (1n << BigInt(k))));
    if (!diffuses) return;
    x.givesTo.push(k);
    vertices[k].missed += x.given;
  }

  const levelOf = betaCdf(nu);
  for (const { i, j, apart } of pairsWithin(points, alpha, norm)) {
    payUpTo(levelOf(apart / alpha));
    join(vertices[i], j);
    join(vertices[j], i);
  }
  payUpTo(1);
  return vertices.map((x) => x.givesTo.reduce((sum, k) => sum + vertices[k].given, -x.missed));
}

/** The closest pair comes first. @param {Point[]} points @param {number} reach @param {Norm} norm */
export function pairsWithin(points, reach, norm) {
  const pairs = [];
  for (let j = 1; j < points.length; j++) {
    for (let i = 0; i < j; i++) {
      const apart = distance(points[i], points[j], norm);
      if (apart < reach) pairs.push({ i, j, apart });
    }
  }
  return pairs.sort((a, b) => a.apart - b.apart);
}
