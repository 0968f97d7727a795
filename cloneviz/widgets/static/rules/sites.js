// What local voting and the Voronoi rule have in common.

/** @import { Point } from "../protocol" */

/** A place on which one or more exact clones sit. @typedef {{at: Point, count: number}} Site */

/**
 * Merges exact clones, whose balls and regions would lie exactly on top of each other.
 * `siteOf` gives each point's index in `sites`.
 * @param {Point[]} points
 */
export function sitesOf(points) {
  /** @type {Site[]} */
  const sites = [];
  const siteOf = points.map((point) => {
    let site = sites.findIndex(({ at }) => at[0] === point[0] && at[1] === point[1]);
    if (site === -1) site = sites.push({ at: point, count: 0 }) - 1;
    sites[site].count++;
    return site;
  });
  return { sites, siteOf };
}

/** Each amount as a share of their total. @param {number[]} amounts */
export function shares(amounts) {
  const total = amounts.reduce((sum, amount) => sum + amount);
  return amounts.map((amount) => amount / total);
}
